"""What a crawl leaves alone, and what it must not."""

import json
import math
import random
import re
from collections import Counter
from urllib.parse import quote

import pytest
from mockportal import COURSES, S, bullets, labels, link, page, slug
from sites import ORIGIN, classes, vocabulary

from ontocrawl.navigation.focus import Focus
from ontocrawl.navigation.frontier import EXPLORE, Lead
from ontocrawl.navigation.navigator import Navigator
from ontocrawl.navigation.sampler import MIN_SAVING, SAMPLE, Sampler
from ontocrawl.navigation.scope import Scope
from ontocrawl.navigation.scores import PageScores, site_name
from ontocrawl.navigation.wanted import Wanted
from ontocrawl.navigation.withheld import Withheld
from ontocrawl.page.parser import parse_page

WINDS = ["Mistral", "Sirocco", "Bora", "Levante", "Gregale", "Ostro", "Libeccio", "Pampero"]
COASTS = ["Skagen", "Ushant", "Finisterre", "Lindesnes", "Dursey", "Sumburgh", "Texel", "Hel"]
CRAFTS = ["Oar Carving", "Net Mending", "Hull Caulking", "Buoy Painting"]
ENTRIES = [f"{wind} off {coast}" for wind in WINDS for coast in COASTS]


YEARS = [f"{entry} in {coast} Roads" for entry in ENTRIES for coast in (*COASTS, "Dover", "Kiel")]


def add_diary(portal, names=YEARS, address="/diary/{}", content="<p>The {} blew all day.</p>"):
    portal.pages["/"] = page("Welcome", link("Harbour diary", "/all"))
    portal.pages["/all"] = page("Diary", bullets(link(n, address.format(slug(n))) for n in names))
    for name in names:
        portal.pages[quote(address, "/?=,{}").format(slug(name))] = page(name, content.format(name))


def entries_read(portal):
    return {path for path in portal.log if "-off-" in path}


def test_a_set_of_a_few_hundred_pages_that_nothing_recognises_is_read_whole(run, portal):
    add_diary(portal, names := YEARS[: SAMPLE + MIN_SAVING - 1])
    assert "were left" not in run.crawl().output
    assert len(entries_read(portal)) == len(names)
    assert portal.log.index("/courses/sail-repair") < 20


@pytest.mark.parametrize("address", ["/Our Diary, 1/{}", "/diary.php?day={}"])
def test_the_rest_of_a_larger_one_is_left_and_can_be_allowed_as_printed(run, portal, address):
    add_diary(portal, address=address)
    ((left, folder),) = re.findall(r"to place:\n +(\d+)  (\S+)\n", run.crawl().output)
    read = entries_read(portal)
    assert (SAMPLE <= len(read) <= SAMPLE + 2, int(left) + len(read)) == (True, len(YEARS))
    unread = next(path for path in portal.pages if "-off-" in path and path not in read)
    assert (
        f"(--allow {folder} has them read)" in run.ontocrawl("explain", portal.url + unread).output
    )
    assert "were left" not in run.crawl(allow=folder).output
    assert len(entries_read(portal)) == len(YEARS)


def test_years_of_news_in_monthly_archives_are_one_set(run, portal):
    months = {f"/news/{2000 + n // 12}/{n % 12 + 1}/": YEARS[n::128] for n in range(128)}
    portal.pages["/"] = page("Welcome", link("Harbour diary", "/all"))
    portal.pages["/all"] = page("Diary", bullets(link(m.replace("/", " "), m) for m in months))
    for month, names in months.items():
        portal.pages[month] = page(month, bullets(link(n, month + slug(n)) for n in names))
        portal.pages |= {month + slug(n): page(n, f"<p>The {n} blew.</p>") for n in names}
    assert "gave nothing to place" in run.crawl().output
    assert len(entries_read(portal)) < len(YEARS) - MIN_SAVING


def test_a_maze_of_new_folders_ends(run, portal):
    def room(path):
        doors = ["".join(random.Random(path + n).choices("abcdefghij", k=8)) for n in "ab"]
        return page(path, bullets(link(door, f"/{door}/in") for door in doors))

    portal.pages["/about"], portal.fallback = room(""), room
    assert labels(run.graph(), S.Course) == sorted(COURSES)
    assert len(portal.log) < 3 * SAMPLE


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


def add_course(portal, path, name):
    markup = json.dumps({"@context": "https://schema.org", "@type": "Course", "name": name})
    content = f"<dl><dt>Credits<dd>{len(name)}<dt>Taught by<dd>Oona Trevisick</dl>"
    portal.pages[path] = page(
        name, f'{content}<script type="application/ld+json">{markup}</script>'
    )


def test_another_list_into_the_same_folder_is_not_left_with_the_barren_one(run, portal):
    add_diary(portal)
    portal.pages["/about"] = page("About", link("Onward", "/yard"))
    portal.pages["/yard"] = page("Yard", link("What we offer", "/offer"))
    offer = bullets(link(name, f"/diary/{slug(name)}") for name in CRAFTS)
    portal.pages["/offer"] = page("What we offer", offer)
    for name in CRAFTS:
        add_course(portal, f"/diary/{slug(name)}", name)
    assert labels(run.graph(), S.Course) == sorted([*COURSES, *CRAFTS])
    assert len(entries_read(portal)) < len(YEARS)


def test_pages_with_like_fields_are_all_read_though_the_ontology_lacks_their_words(run, portal):
    add_diary(portal, content="<dl><dt>Force<dd>7 {0:.4}<dt>Logged at<dd>{0:.12}</dl>")
    assert labels(run.graph(), S.Course) == sorted(COURSES)
    assert len(entries_read(portal)) == len(YEARS)


@pytest.mark.parametrize("kind", ["list", "pages"])
def test_teaching_a_collection_of_a_barren_set_has_it_crawled(run, portal, kind):
    add_diary(portal)
    run.graph()
    listed = map(
        json.loads, run.ontocrawl("collections", "--json", "--limit", 0).output.splitlines()
    )
    found = next(c for c in listed if c["kind"] == kind and set(c["names"]) <= set(YEARS))
    assert run.ontocrawl("teach", found["id"], "--class", "Course").returncode == 0
    assert labels(run.graph(), S.Course) == sorted([*COURSES, *YEARS])
    assert len(entries_read(portal)) == len(YEARS)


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


def first_folders(sections, count, budget=math.inf):
    """How many of a crawl's first pages lie in each folder. A section gives its pages' content."""
    pages = {"/": "".join(f"<p>{link(title, f'/{slug(title)}')}</p>" for title in sections)}
    for number, (title, content_of) in enumerate(sections.items()):
        names = {f"/{slug(title)}/{slug(name)}": name for name in YEARS[number::10]}
        pages[f"/{slug(title)}"] = bullets(link(name, path) for path, name in names.items())
        pages |= {path: f"<h1>{name}</h1>{content_of(name)}" for path, name in names.items()}
    words, sampler = vocabulary(classes("Course", "Vessel")), Sampler(lambda *_: True, bool)
    given = Scope(ORIGIN + "/"), words, Wanted(), sampler, Withheld()
    navigator, read = Navigator(*given, is_logged_in=False, focus=Focus(budget)), []
    while len(read) < count:
        lead = navigator.frontier.take(navigator.frontier.peek().key)
        if (path := lead.url.removeprefix(ORIGIN)) in pages:
            read.append(path.split("/")[1])
            html = f"<html lang=en><title>{path}</title>{pages[path]}"
            navigator.learn(lead, parse_page(html, lead.url).observation)
    return Counter(read)


def data_sheet(name):
    fields = "".join(f"<dt>{label}<dd>{label} of {name}" for label in ("Force", "Tide", "Berth"))
    return f"<p>{f'Much can be said about the {name}. ' * 12}</p><dl>{fields}</dl>"


@pytest.mark.parametrize(("rich", "poor"), [("Courses", "Vessels"), ("Vessels", "Courses")])
def test_of_two_lists_that_promise_as_much_the_one_whose_pages_say_more_comes_first(rich, poor):
    sections = {rich: data_sheet, poor: lambda _: link("Back to the start", "/")}
    read = first_folders(dict(sorted(sections.items())), 60)
    assert read[slug(rich)] >= 50


def test_a_small_budget_is_shared_with_a_class_that_is_named_less_plainly():
    sections = {"Courses": data_sheet, "Sailing vessels": data_sheet}
    assert first_folders(sections, 60)["sailing-vessels"] <= 2
    assert min(first_folders(sections, 60, budget=60)[slug(title)] for title in sections) >= 6


@pytest.mark.parametrize(
    "listed",
    [
        "<ul><li>{}<li>{}</ul>",
        "<p>{}, {}</p>",
        "<p><img src=a.png> {}<p><img src=b.png> {}",
        "<ul>" + "<li>New: {}, on two evenings a week in the old net loft" * 2 + "</ul>",
    ],
)
def test_the_links_of_a_small_list_are_scored_by_its_heading_but_not_those_of_a_sentence(listed):
    listed = listed.format(*(link(name, f"/x/{slug(name)}") for name in CRAFTS[:2]))
    told = f"<div>Before you sail, ask {link('the harbour', '/y/1')} or {link('the pilot', '/y/2')}"
    html = f"<h1>Welcome</h1><h2>Courses</h2>{listed}{told} about the tides and the winds.</div>"
    seen, lead = parse_page(html, ORIGIN).observation, Lead(ORIGIN, ORIGIN, 1.0)
    scores = PageScores(seen, lead, vocabulary(classes("Course")), Wanted([]), "")
    reasons = [scores.score(each)[1] for each in seen.links]
    assert reasons == ["its list names a class"] * 2 + ["exploring"] * 2


def test_a_list_is_read_to_its_end_though_its_first_pages_show_only_known_things(run, portal):
    names = [f"{craft} off {coast}" for coast in COASTS for craft in (*CRAFTS, "Knotting")]
    links = [link(name, f"/courses/{slug(name)}") for name in names]
    portal.pages = {f"/courses/{slug(name)}": page(name) for name in names}
    portal.pages["/"] = page("Welcome", link("Courses", "/courses/1") + bullets(links[:35]))
    for n in range(1, 9):
        more = f'<a rel="next" href="/courses/{n + 1}">Next</a>' * (n < 8)
        portal.pages[f"/courses/{n}"] = page("Courses", bullets(links[5 * n - 5 : 5 * n]) + more)
    assert set(names) <= set(labels(run.graph(), S.Course))


def test_a_pager_whose_rows_only_change_their_dates_is_left(run, portal):
    portal.pages["/"] = page(
        "Welcome", link("Courses", "/courses/") + link("Courses today", "/day/1")
    )
    for n in range(1, 60):
        rows = bullets(f"{link(name, f'/courses/{slug(name)}')} on day {n}" for name in COURSES)
        more = f'<a rel="next" href="/day/{n + 1}">More courses</a>'
        portal.pages[f"/day/{n}"] = page("Courses", rows + more)
    run.crawl()
    assert 2 < sum(path.startswith("/day/") for path in portal.log) < 12
