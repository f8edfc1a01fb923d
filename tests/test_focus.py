"""What a crawl leaves alone, and what it must not."""

import json
import re

import pytest
from mockportal import COURSES, S, bullets, labels, link, page, slug
from sites import ORIGIN, classes, vocabulary

from ontocrawl.navigation.frontier import EXPLORE, PAGES_PER_FIND, Lead
from ontocrawl.navigation.sampler import SAMPLE, STRIDE
from ontocrawl.navigation.scores import PageScores, site_name
from ontocrawl.navigation.wanted import Wanted
from ontocrawl.page.parser import parse_page

WINDS = ["Mistral", "Sirocco", "Bora", "Levante", "Gregale", "Ostro", "Libeccio", "Pampero"]
COASTS = ["Skagen", "Ushant", "Finisterre", "Lindesnes", "Dursey", "Sumburgh", "Texel", "Hel"]
CRAFTS = ["Oar Carving", "Net Mending", "Hull Caulking", "Buoy Painting"]
ENTRIES = [f"{wind} off {coast}" for wind in WINDS for coast in COASTS]


def add_diary(portal, content=lambda name: f"<p>The {name} blew all day.</p>", more=""):
    """Its list looks relevant by one heading, and so all its entries look worth a request."""
    portal.pages["/"] = page("Welcome", link("Harbour diary", "/diary/"))
    entries = bullets(link(name, f"/diary/{slug(name)}") for name in ENTRIES)
    portal.pages["/diary/"] = page("Diary", f"{entries}<h2>Courses</h2><p>None today.{more}</p>")
    for name in ENTRIES:
        portal.pages[f"/diary/{slug(name)}"] = page(name, content(name))


def entries_read(portal):
    return {name for name in ENTRIES if f"/diary/{slug(name)}" in portal.log}


def test_links_that_name_nothing_and_give_nothing_are_soon_given_up(run, portal):
    portal.pages["/"] = page("Welcome", link("Harbour diary", "/diary/"))
    portal.pages["/diary/"] = page(
        "Diary", bullets(link(f"Day {n}", f"/diary/{n}") for n in range(99))
    )
    portal.fallback = lambda path: page(f"Weather on {path}", "<p>Fog.</p>")
    done = run.crawl("-s", "CONCURRENT_REQUESTS=1")
    tried, folder = (
        sum(path.startswith("/diary/") for path in portal.log) - 1,
        portal.url[7:] + "/diary/",
    )
    assert 10 < tried <= PAGES_PER_FIND
    assert f" {99 - tried}  {folder}\n" in done.output
    assert labels(run.graph(allow=folder), S.Course) == sorted(COURSES)
    assert {f"/diary/{n}" for n in range(99)} <= set(portal.log)


@pytest.mark.parametrize("address", ["/Our Diary, 1/{}", "/diary.php?day={}"])
def test_the_folder_that_the_summary_names_can_be_allowed_as_printed(run, portal, address):
    portal.pages["/"] = page("Welcome", link("Harbour diary", "/all"))
    portal.pages["/all"] = page("Diary", bullets(link(n, address.format(slug(n))) for n in ENTRIES))
    portal.fallback = lambda path: page(path, f"<p>Fog over {path}.</p>")
    (folder,) = re.findall(r"to place:\n +\d+  (\S+)\n", run.crawl().output)
    assert "were left" not in run.crawl(allow=folder).output
    assert all(any(path.endswith(slug(name)) for path in portal.log) for name in ENTRIES)


@pytest.mark.parametrize("count", [12, 48])
def test_categories_that_name_nothing_are_all_read_for_what_they_lead_to(run, portal, count):
    kinds, wanted = ENTRIES[:count], []
    portal.pages["/"] = page("Welcome", link("Browse", "/browse"))
    portal.pages["/browse"] = page("Browse", bullets(link(k, f"/c/{slug(k)}") for k in kinds))
    for kind in kinds:
        wanted += (own := [f"{craft} in a {kind}" for craft in CRAFTS])
        portal.pages[f"/c/{slug(kind)}"] = page(
            kind, bullets(link(n, f"/p/{slug(n)}") for n in own)
        )
        for name in own:
            add_course(portal, f"/p/{slug(name)}", name)
    assert labels(run.graph(), S.Course) == sorted([*COURSES, *wanted])


def add_feed(portal, is_course):
    """Sixteen pages of entries that nothing marks as relevant."""
    names = [f"{entry} {when}" for when in ("at Dawn", "at Noon", "at Dusk") for entry in ENTRIES]
    portal.pages["/"] = page("Welcome", link("Harbour diary", "/diary/0"))
    for number in range(16):
        entries = bullets(link(name, f"/p/{slug(name)}") for name in names[12 * number :][:12])
        further = f'<a rel="next" href="/diary/{number + 1}">Next</a>' * (number < 15)
        portal.pages[f"/diary/{number}"] = page("Diary", entries + further)
    for number, name in enumerate(names):
        portal.pages[f"/p/{slug(name)}"] = page(name, f"<p>The {name} blew all day.</p>")
        if is_course(number):
            add_course(portal, f"/p/{slug(name)}", name)
    return [name for number, name in enumerate(names) if is_course(number)]


@pytest.mark.parametrize(
    "is_course", [lambda n: n % 7 == 5, lambda n: 36 <= n < 66], ids=["scattered", "in one block"]
)
def test_wanted_pages_in_a_feed_of_others_are_all_found(run, portal, is_course):
    wanted = add_feed(portal, is_course)
    assert labels(run.graph(), S.Course) == sorted([*COURSES, *wanted])


def test_a_long_list_whose_sample_holds_nothing_is_thinned_out_and_the_user_is_told(run, portal):
    add_diary(portal)
    done = run.crawl("-s", "CONCURRENT_REQUESTS=1")
    assert entries_read(portal) == {*ENTRIES[:SAMPLE], *ENTRIES[::STRIDE]}
    folder, left = f"{portal.url[7:]}/diary/", len(ENTRIES) - len(entries_read(portal))
    assert f" {left}  {folder}\n" in done.output
    told = run.ontocrawl("explain", f"{portal.url}/diary/{slug(ENTRIES[-1])}").output
    assert f"gave nothing to place (--allow {folder} has them read)" in told
    run.graph(allow=folder)
    assert entries_read(portal) == set(ENTRIES)


def test_a_link_that_names_a_class_is_followed_into_a_barren_list(run, portal):
    add_diary(portal)
    late, last = ENTRIES[SAMPLE + STRIDE], f"/diary/{slug(ENTRIES[-1])}"
    portal.pages[f"/diary/{slug(late)}"] = page(late, link("Evening courses", last))
    portal.pages[last] = page("Evening courses", bullets(CRAFTS))
    assert labels(run.graph(), S.Course) == sorted([*COURSES, *CRAFTS])
    assert len(entries_read(portal)) < len(ENTRIES) / 2


def add_course(portal, path, name):
    markup = json.dumps({"@context": "https://schema.org", "@type": "Course", "name": name})
    content = f"<dl><dt>Credits<dd>{len(name)}<dt>Taught by<dd>Oona Trevisick</dl>"
    portal.pages[path] = page(
        name, f'{content}<script type="application/ld+json">{markup}</script>'
    )


@pytest.mark.parametrize("first", [SAMPLE + 2, 49])
def test_a_list_that_turns_to_wanted_things_further_down_is_read_whole(run, portal, first):
    add_diary(portal)
    for name in (later := ENTRIES[first : first + 3 * STRIDE]):
        add_course(portal, f"/diary/{slug(name)}", name)
    assert set(labels(run.graph(), S.Course)) >= set(later)
    assert entries_read(portal) == set(ENTRIES)


def test_another_list_into_the_same_folder_is_not_left_with_the_barren_one(run, portal):
    add_diary(portal)
    late = ENTRIES[-4]
    portal.pages[f"/diary/{slug(late)}"] = page(late, link("What we offer", "/offer"))
    offer = bullets(link(name, f"/diary/{slug(name)}") for name in CRAFTS)
    portal.pages["/offer"] = page("What we offer", offer)
    for name in CRAFTS:
        add_course(portal, f"/diary/{slug(name)}", name)
    assert labels(run.graph(), S.Course) == sorted([*COURSES, *CRAFTS])
    assert len(entries_read(portal)) < len(ENTRIES) / 2


def test_pages_with_like_fields_are_all_read_though_the_ontology_lacks_their_words(run, portal):
    add_diary(portal, lambda name: f"<dl><dt>Force<dd>{len(name)}<dt>Logged at<dd>{name[-5:]}</dl>")
    assert labels(run.graph(), S.Course) == sorted(COURSES)
    assert entries_read(portal) == set(ENTRIES)


@pytest.mark.parametrize("kind", ["list", "pages"])
def test_teaching_a_collection_of_a_barren_list_has_it_crawled(run, portal, kind):
    add_diary(portal)
    run.graph()
    listed = map(
        json.loads, run.ontocrawl("collections", "--json", "--limit", 0).output.splitlines()
    )
    found = next(c for c in listed if c["kind"] == kind and set(c["names"]) <= set(ENTRIES))
    assert run.ontocrawl("teach", found["id"], "--class", "Course").returncode == 0
    assert labels(run.graph(), S.Course) == sorted([*COURSES, *ENTRIES])
    assert entries_read(portal) == set(ENTRIES)


def test_a_page_that_gave_something_last_time_is_not_left(run, portal):
    last = f"/diary/{slug(ENTRIES[-1])}"
    add_diary(portal, more=link("Evening courses", last))
    portal.pages[last] = page("Evening courses", bullets(CRAFTS))
    expected = labels(run.graph(), S.Course)
    assert set(CRAFTS) < set(expected)
    add_diary(portal)
    portal.pages[last] = page("Evening courses", bullets(CRAFTS))
    assert labels(run.graph(), S.Course) == expected


@pytest.mark.parametrize(
    ("text", "names_a_class"),
    [
        ("Norvik University", False),
        ("Departments of Norvik University", True),
        ("Universities", True),
    ],
)
def test_the_sites_own_name_does_not_make_a_link_promising(text, names_a_class):
    html = f"<title>Welcome | Norvik University</title><p>{link(text, '/x')}</p>"
    start = parse_page(html, ORIGIN).observation
    words, lead = vocabulary(classes("University", "Department")), Lead(ORIGIN, ORIGIN, 1.0)
    score, _ = PageScores(start, lead, words, Wanted([]), site_name(start)).score(start.links[0])
    assert (score > EXPLORE) == names_a_class
