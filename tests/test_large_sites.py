"""A template with more pages than its sample gives all that a small one does."""

import pytest
from sites import (
    ORIGIN,
    TERMS,
    Website,
    attribute,
    bullets,
    classes,
    fields,
    observe,
    relation,
    table,
    vocabulary,
)

from ontocrawl.cli.demo.site import pages as university
from ontocrawl.graph.interpret import interpret
from ontocrawl.graph.stages import entities_of
from ontocrawl.lessons import Lesson
from ontocrawl.mapping.keys import key_of
from ontocrawl.mapping.survey import Survey
from ontocrawl.site import sorting
from ontocrawl.site.shelf import Shelf
from ontocrawl.site.site import Site
from ontocrawl.sources import bundled_ontologies

TOPICS = [
    f"{a} {b}"
    for a in ("Applied", "Modern", "Marine", "Urban")
    for b in ("Optics", "Logic", "Law", "Design", "Ecology")
]
GIVEN = "Ana", "Tomas", "Helena", "Marco", "Ingrid", "Pedro", "Laura", "Jonas"
FAMILY = "Ferreira", "Lindqvist", "Okafor", "Moreau", "Kowalski"
PEOPLE = [f"{given} {family}" for family in FAMILY for given in GIVEN]
TERMS_OF_COURSES = classes("Course", "Student") + attribute("credits", "Course", "integer")


def courses(heading):
    """Each page has two lists of one build, and the students are on no other page."""
    details = {
        topic: fields({"Credits": n + 1})
        + f"<h2>{heading}</h2>{bullets(PEOPLE[2 * n : 2 * n + 2])}"
        + f"<h2>Keywords</h2>{bullets([f'part {n} a', f'part {n} b'])}"
        for n, topic in enumerate(TOPICS)
    }
    return Website().catalogue("Courses", details)


def named(result, cls):
    return sorted(each.label for each in result.entities if each.type == TERMS + cls)


@pytest.fixture(autouse=True)
def small_samples(monkeypatch):
    monkeypatch.setattr(sorting, "SAMPLED_PAGES", 8)
    monkeypatch.setattr(Site, "is_large", True)


def test_a_list_on_every_page_is_read_beyond_the_sample():
    result = courses("Students").read(TERMS_OF_COURSES)
    assert sum(len(page.template.unsampled) for page in result.findings.site.pages.values()) > 0
    assert (named(result, "Course"), named(result, "Student")) == (sorted(TOPICS), sorted(PEOPLE))


def test_a_list_that_few_pages_have_is_found_and_kept_apart():
    site, teachers = courses("Students"), [f"{given} Haugland" for given in GIVEN[:6]]
    left_out = site.read(TERMS_OF_COURSES).findings.site.page_at(ORIGIN + "/courses/urban-law")
    for n, unsampled in enumerate(left_out.template.unsampled[:3]):
        shown = site.pages[path := unsampled.url.removeprefix(ORIGIN)]
        more = f"<h2>Teachers</h2>{bullets(teachers[2 * n : 2 * n + 2])}"
        site.page(path, shown.title, shown.content + more)
    result = site.read(TERMS_OF_COURSES + classes("Teacher"))
    assert (named(result, "Teacher"), named(result, "Student")) == (
        sorted(teachers),
        sorted(PEOPLE),
    )


def test_a_list_that_one_page_has_in_a_place_of_its_own_is_found():
    site = courses("Students")
    one = site.read(TERMS_OF_COURSES).findings.site.page_at(ORIGIN + "/courses/urban-law")
    shown = site.pages[path := one.template.unsampled[0].url.removeprefix(ORIGIN)]
    more = [f"Advanced {topic}" for topic in TOPICS]
    rows = table(("Course", "Credits"), [(name, 5) for name in more])
    site.page(path, shown.title, shown.content + rows)
    assert named(site.read(TERMS_OF_COURSES), "Course") == sorted([*TOPICS, *more])


def test_a_list_that_a_user_gives_its_class_is_read_beyond_the_sample():
    site, terms = courses("Zork"), classes("Course", "Frob")
    listed = next(x for x in site.read(terms).findings.candidates if x.title == "Zork")
    assert len(listed.names) == 16
    result = site.read(terms, lessons=[Lesson(key_of(listed), "class", TERMS + "Frob")])
    assert named(result, "Frob") == sorted(PEOPLE)


def test_a_column_that_a_user_maps_to_a_relation_makes_its_targets():
    terms = classes("Course", "Person") + classes("Backer", under="Person")
    terms += relation("backer", "Course", "Backer")
    details = {x: fields({"Zork": f"{x.split()[1]} Holdings Ltd"}) for x in TOPICS[:5]}
    site = Website().catalogue("Courses", details)
    listed = next(x for x in site.read(terms).findings.tables if x.cls)
    result = site.read(terms, lessons=[Lesson(key_of(listed), "column", TERMS + "backer", "zork")])
    assert named(result, "Backer") == sorted(f"{x.split()[1]} Holdings Ltd" for x in TOPICS[:5])


def test_a_things_own_page_beats_a_list_that_mostly_agrees_with_it():
    site = Website().catalogue(
        "Courses", {x: fields({"Credits": n + 1}) for n, x in enumerate(TOPICS)}
    )
    rows = [
        (f'<a href="/courses/{x.lower().replace(" ", "-")}">{x}</a>', n + 1 if n else 30)
        for n, x in enumerate(TOPICS)
    ]
    site.page("/courses/", "Courses", table(("Course", "Credits"), rows))
    assert [x.value for x in site.read(TERMS_OF_COURSES)[TOPICS[0]].attributes] == ["1"]


def test_what_a_large_site_lets_go_of_changes_nothing_in_its_graph(monkeypatch):
    def statements(is_large):
        monkeypatch.setattr(Site, "is_large", is_large)
        shelf = Shelf(observations.__getitem__)
        for number, observation in enumerate(observations):
            shelf.add(number, observation.url)
        survey = Survey(Site(shelf, ORIGIN + "/", {}), terms, is_read_once=is_large)
        return entities_of(interpret(survey, base_iri="urn:t:", minted={}))

    observations = observe(university())
    terms = vocabulary(bundled_ontologies()["education"].read_text("utf-8"))
    usual = statements(is_large=False)
    assert sum(len(entity.relations) for entity in usual) > 50
    assert statements(is_large=True) == usual
