"""What a thing with a page of its own is called."""

import pytest
from sites import (
    BOOKS,
    Result,
    Website,
    attribute,
    bullets,
    classes,
    fields,
    link,
    observe,
    pairs,
    slug,
    table,
    vocabulary,
)

MANUAL = classes("Entry") + classes("Class", "Module", under="Entry") + attribute("since", "Entry")
CLASSES = ["Parser", "TideTable", "Buoy", "ChartReader", "Logbook", "Sextant"]
MODULES = ["moorings", "tides", "charts", "beacons", "logbook", "winds"]


def manual(section, names, heading, title):
    """A page for each name, with a heading and a title that may say more than its link does."""
    site = Website().catalogue(
        section, {c: fields({"Since": f"v{n}"}) for n, c in enumerate(names)}
    )
    pages = site.html()
    for n, name in enumerate(names, 1):
        path = f"/{slug(section)}/{slug(name)}"
        html = pages[path].replace(f"<h1>{name}</h1>", heading.format(name, n))
        pages[path] = html.replace(f"<title>{name}", "<title>" + title.format(name, n))
    return Result(observe(pages), vocabulary(MANUAL))


def test_a_title_in_a_plain_division_gives_name_and_class():
    title = "{0} Class Reference"
    result = manual("Contents", CLASSES, f'<div class="top">{title}</div><h2>Details</h2>', title)
    assert result.instances() == {"Class": sorted(CLASSES)}
    assert result.values("since") == pairs(CLASSES, (f"v{n}" for n in range(6)))


@pytest.mark.parametrize(
    "form", ["Module {0}", "53.{1}. {0}", "F.{1}. {0}", "{0} ¶", "{0} (stable)", "The {0} library"]
)
def test_what_decorates_every_name_is_no_part_of_it(form):
    result = manual("Modules", MODULES, f"<h1>{form}</h1>", form)
    assert result.instances() == {"Module": sorted(MODULES)}
    assert result.values("since") == pairs(MODULES, (f"v{n}" for n in range(6)))


def test_what_only_one_heading_adds_is_part_of_its_name():
    site = Website().catalogue("Books", dict.fromkeys(BOOKS, ""))
    site.page(f"/books/{slug(BOOKS[0])}", BOOKS[0] + " Revisited")
    found = site.read(classes("Book")).instances()
    assert found == {"Book": sorted([BOOKS[0] + " Revisited", *BOOKS[1:]])}


def test_a_qualified_name_is_the_same_thing():
    site = Website().catalogue("Classes", dict.fromkeys(CLASSES, ""))
    rows = ((f"org.norvik.sea.{name}", f"v{n}") for n, name in enumerate(CLASSES))
    result = site.section("History", table(["Class", "Since"], rows)).read(MANUAL)
    assert result.instances() == {"Class": sorted(CLASSES)}
    assert result.about("Buoy") == {"since": "v2"}


def test_a_language_switch_is_no_name():
    entries = [link(name, "/modules/") for name in MODULES] + ['<a href="/fr/modules/">fr</a>']
    site = Website().section("Modules", bullets(entries))
    assert site.read(MANUAL).instances() == {"Module": sorted(MODULES)}
