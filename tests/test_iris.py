"""An IRI follows its thing through a site's changes, and passes to no other."""

import pytest
from sites import (
    COURSES,
    ORIGIN,
    PEOPLE,
    TERMS,
    Result,
    Website,
    attribute,
    bullets,
    classes,
    fields,
    observe,
    table,
    vocabulary,
)

from ontocrawl.graph.index import EntityIndex, Origin
from ontocrawl.items import Entity
from ontocrawl.lessons import EntityKey

SCHOOL = classes("Course", "Person") + attribute("code", "Course") + attribute("email", "Person")
ROWS = [(name, f"CS{100 + n}") for n, name in enumerate(COURSES)]


def read(site, minted):
    return Result(observe(site.html()), vocabulary(SCHOOL), minted=minted)


def by_value(result):
    return {each.value: entity.iri for entity in result.entities for each in entity.attributes}


def listing(rows):
    return Website().section("Courses", table(["Course", "Code"], rows))


def people(names, folder="/people/", mail="p"):
    site = Website()
    for n, name in enumerate(names):
        site.page(f"{folder}{n}", name, fields({"Email": f"{mail}{n}@site.example"}))
    entries = (f'<a href="{folder}{n}">{name}</a>' for n, name in enumerate(names))
    return site.section("People", bullets(entries), "/all")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (listing(ROWS), listing([("Life in the Sea", "CS100"), *ROWS[1:]])),
        (listing(ROWS), listing([(COURSES[0], "AR490"), *ROWS])),
        (people(PEOPLE), people(["Helena Lund", *PEOPLE[1:]])),
        (people([PEOPLE[0], *PEOPLE]), people([PEOPLE[0], *PEOPLE], "/staff/")),
    ],
    ids=["renamed row", "new namesake", "renamed page", "namesakes moved"],
)
def test_an_iri_follows_its_thing(before, after):
    minted = {}
    then, now = by_value(read(before, minted)), by_value(read(after, minted))
    assert {value: now[value] for value in then} == then
    assert len(set(now.values())) == len(now)


@pytest.mark.parametrize(
    ("before", "after", "value"),
    [
        (listing(ROWS), listing([(COURSES[0], "AR490"), *ROWS[1:]]), "AR490"),
        (people(PEOPLE), people(["Yusuf Ilunga", *PEOPLE[1:]]), "p0@site.example"),
        (people(PEOPLE), people(["Helen Ilunga", *PEOPLE[1:]], mail="q"), "q0@site.example"),
    ],
    ids=["a namesake with another code", "another person at the address", "one with a like name"],
)
def test_an_iri_does_not_pass_to_a_successor(before, after, value):
    minted = {}
    then = by_value(read(before, minted))
    assert by_value(read(after, minted))[value] not in then.values()


def test_a_verdict_passes_neither_to_a_namesake_nor_to_another_portal():
    law = [Entity("urn:t:methods", TERMS + "Course", "Methods", sources=[ORIGIN + "/law/"])]
    index = EntityIndex(law, "urn:t:", Origin(ORIGIN + "/law/", {"methods", "methods-1a"}))
    assert index.find(EntityKey("methods", "Methods", "/law")) == "urn:t:methods"
    assert index.find(EntityKey("from-elsewhere", "Methods", "/law")) == "urn:t:methods"
    assert index.find(EntityKey("methods", "Methods", "/physics")) is None
    assert index.find(EntityKey("methods-1a", "Methods", "/law")) is None


def test_a_key_beats_a_name_for_known_instances():
    terms = classes("Person") + attribute("email", "Person", more="a owl:InverseFunctionalProperty")
    known = f""":married a :Person ; rdfs:label "Helena Lund" ; :email "p0@site.example" .
        :other a :Person ; rdfs:label "{PEOPLE[1]}" ; :email "other@site.example" ."""
    result = people(PEOPLE).read(terms, known)
    assert result[PEOPLE[0]].iri == TERMS + "married"
    assert result[PEOPLE[1]].iri != TERMS + "other"
