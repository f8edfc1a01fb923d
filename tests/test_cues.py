"""Layouts in which one cue alone decides a name, a class or a subclass."""

import json

import pytest
from sites import (
    BOOKS,
    COURSES,
    PEOPLE,
    Result,
    Website,
    attribute,
    bullets,
    card,
    classes,
    fields,
    grid,
    link,
    observe,
    slug,
    table,
    vocabulary,
)

SCHOOL = classes("Course") + attribute("credits", "Course", "integer")
RANKS = classes("Person") + classes("Professor", "Student", under="Person")
RANKS += attribute("email", "Person")
CARDS = grid(card(name, f"Email: {slug(name)}@site.example") for name in PEOPLE)


def profiles(folder, trail=""):
    site = Website().section("People", bullets(link(name, folder) for name in PEOPLE))
    for name in PEOPLE:
        site.page(folder + slug(name), name, trail + fields({"Email": f"{slug(name)}@s.example"}))
    return site


def under_a_menu_entry():
    site = profiles("/p/")
    site.menu.append(f"<a href=#>Professors</a>{bullets(link(name, '/p/') for name in PEOPLE)}")
    return site


TRAIL = "<nav class=breadcrumb><a href=/people/>People</a> <a href=/x>Professors</a></nav>"
SUBCLASS_CUES = {
    "column header": lambda: Website().section(
        "People", table(["Professor", "Room"], ([name, n] for n, name in enumerate(PEOPLE)))
    ),
    "outer heading": lambda: Website().section(
        "People", f"<h2>Professors</h2><h3>People</h3>{bullets(PEOPLE)}"
    ),
    "folder": lambda: profiles("/professors/"),
    "breadcrumb": lambda: profiles("/p/", TRAIL),
    "menu entry": under_a_menu_entry,
}


@pytest.mark.parametrize("cue", SUBCLASS_CUES)
def test_what_stands_over_a_set_gives_its_subclass(cue):
    assert SUBCLASS_CUES[cue]().read(RANKS).instances() == {"Professor": sorted(PEOPLE)}


def headless(title, content, path="/a"):
    return observe({path: f"<html lang=en><title>{title}</title><main>{content}</main>"})


def test_a_title_gives_the_subclass():
    result = Result(headless("Professors", f"<h2>People</h2>{CARDS}"), vocabulary(RANKS))
    assert result.instances() == {"Professor": sorted(PEOPLE)}


def test_the_title_heads_a_list_that_fills_a_page_without_headings():
    cards = "".join(f"<div><b>{name}</b><p>Room {len(name)}</p></div>" for name in COURSES)
    result = Result(headless("Courses", cards, "/courses"), vocabulary(SCHOOL))
    assert result.instances() == {"Course": sorted(COURSES)}


def test_what_a_page_is_called_says_little_of_a_small_list_on_it():
    prose = "".join(f"<p>{name}: {'we meet on the quay and set out, ' * 9}</p>" for name in "AB")
    shelf = grid(card(link(name, "/b/"), f"Shelf {len(name)}") for name in BOOKS)
    site = Website().section("Courses", f"{prose * 9}<h2>On the shelf</h2>{shelf}")
    assert site.read(SCHOOL).instances() == {}


@pytest.mark.parametrize(
    "template",
    [
        "<td>{code}</td><td>{name}</td>",
        "<td>{teaser}</td><td>{name}</td>",
        "<td>{day}</td><td><b>{name}</b></td>",
    ],
    ids=["after a code", "after a sentence", "in bold"],
)
def test_the_name_need_not_come_first(template):
    days = ["Mondays", "Tuesdays", "Wednesdays", "Thursdays", "Fridays", "Saturdays"]
    rows = "".join(
        "<tr>"
        + template.format(
            name=name, code=name[:3].upper(), day=day, teaser=f"We meet on {day} down at the quay."
        )
        for name, day in zip(COURSES, days, strict=True)
    )
    site = Website().section("Courses", f"<table>{rows}</table>")
    assert site.read(SCHOOL).instances() == {"Course": sorted(COURSES)}


@pytest.mark.parametrize(
    "template",
    [
        "<li><b>{word}</b> <code>{name}</code></li>",
        "<dl><dt id={name}><em><span>{word}</span></em> <span><span>{name}</span></span>"
        "<a href=#{name}>¶</a></dt>"
        "<dd><p>Use it wherever a {name} of any size must be dealt with.</p></dd></dl>",
    ],
    ids=["items", "terms in pieces"],
)
def test_a_word_before_each_name_parts_one_list_into_classes(template):
    stems = ["Anchor", "Buoy", "Chart", "Harbour", "Route", "Tide"]
    names = {"Class": [s + "Reader" for s in stems], "Exception": [s + "Error" for s in stems]}
    site = Website()
    for part in range(3):  # so that the words recur from page to page, as labels do
        own = ((cls.lower(), name) for cls, each in names.items() for name in each[part::3])
        entries = "".join(template.format(word=word, name=name) for word, name in own)
        site.section(f"Part {part}", f"<ul>{entries}</ul>", f"/reference/{part}")
    assert site.read(classes(*names)).instances() == names


def test_markup_gives_the_class_where_no_word_on_the_pages_does():
    script = '<script type="application/ld+json">{}</script>'
    things = {n: {"@context": "https://schema.org", "@type": "Course", "name": n} for n in COURSES}
    heads = {name: script.format(json.dumps(thing)) for name, thing in things.items()}
    site = Website().catalogue("Autumn", dict.fromkeys(COURSES, ""), heads=heads)
    assert site.read(SCHOOL).instances() == {"Course": sorted(COURSES)}


def test_cards_with_many_labelled_fields_are_things_and_not_sections_around_lists():
    labels = ["Credits", "Room", "Term", "Level", "Fee", "Hours"]
    terms = SCHOOL + "".join(attribute(label.lower(), "Course") for label in labels[1:])
    sheets = (fields({label: f"{n}{k}" for k, label in enumerate(labels)}) for n in range(1, 7))
    cards = (
        f"<div><h3>{name}</h3>{each}</div>" for name, each in zip(COURSES, sheets, strict=True)
    )
    assert Website().section("Autumn", grid(cards)).read(terms).instances() == {
        "Course": sorted(COURSES)
    }
