"""Verdicts and corrections, applied to a graph."""

from hypothesis import given
from hypothesis import strategies as st
from sites import TERMS, attribute, classes, relation, vocabulary

from ontocrawl.graph.consistency import make_consistent
from ontocrawl.graph.index import EntityIndex
from ontocrawl.graph.schema import JointSchema
from ontocrawl.graph.validation import Validation
from ontocrawl.items import Attribute, Entity, Relation
from ontocrawl.lessons import ACCEPTED, ADDED, REJECTED, EntityKey, Lesson, standing
from ontocrawl.ontology.model import local_name

CROP = vocabulary(
    classes("Course", "Person", "Offer")
    + classes("Teacher", under="Person")
    + ":Course owl:disjointWith :Person ."
    + attribute("credits", "Course", "integer", "a owl:FunctionalProperty")
    + attribute("email", "Person")
    + attribute("price", "Offer", "decimal")
    + relation("offers", "Course", "Offer")
    + relation("taughtBy", "Course", "Person", "a owl:FunctionalProperty ; owl:inverseOf :teaches")
    + relation("teaches", "Person", "Course")
).crop
INTEGER = "http://www.w3.org/2001/XMLSchema#integer"
PAGE = "https://site.example/list"


def entity(name, cls, values=(), links=(), base="urn:t:"):
    attributes = [Attribute(TERMS + p, v, INTEGER if v.isdigit() else None) for p, v in values]
    relations = [Relation(TERMS + p, base + target) for p, target in links]
    return Entity(base + name, TERMS + cls, name.title(), [], attributes, relations, [PAGE])


def graph():
    return [
        entity("knots", "Course", [("credits", "5")], [("taughtBy", "ada"), ("offers", "deal")]),
        entity("ropes", "Course", [("credits", "3")], [("taughtBy", "bo")]),
        entity("deal", "Offer", [("price", "9")]),
        entity("ada", "Person", [("email", "a@x")], [("teaches", "knots")]),
        entity("bo", "Teacher", [("email", "b@x")], [("teaches", "ropes")]),
    ]


def judged(*lessons, entities=None, accepted_only=False):
    index = EntityIndex(entities or graph(), "urn:t:")
    return Validation(index, standing(lessons), CROP).graph(accepted_only=accepted_only)


def said(entities):
    """Each entity's class and statements, by short names."""
    return {
        local_name(e.iri): {local_name(e.type)}
        | {f"{local_name(a.property)} {local_name(a.value)}" for a in e.attributes}
        | {f"{local_name(r.property)} {local_name(r.target)}" for r in e.relations}
        for e in entities
    }


def verdict(name, answer):
    return Lesson(EntityKey(name), "verdict", answer)


def statement(name, prop, answer, value="", target=None):
    other = target and EntityKey(target)
    return Lesson(EntityKey(name), "statement", answer, TERMS + prop, value, other)


def test_a_rejected_entity_takes_its_parts_and_the_links_to_it_along():
    result = said(judged(verdict("knots", REJECTED)))
    assert result.keys() == {"ropes", "ada", "bo"}
    assert result["ada"] == {"Person", "email a@x"}


def test_a_rejected_relation_takes_its_inverse_along():
    result = said(judged(statement("bo", "teaches", REJECTED, target="ropes")))
    assert (result["ropes"], result["bo"]) == ({"Course", "credits 3"}, {"Teacher", "email b@x"})


def test_an_added_value_displaces_its_rival_on_both_sides():
    result = said(judged(statement("ropes", "taughtBy", ADDED, target="ada")))
    assert result["ropes"] == {"Course", "credits 3", "taughtBy ada"}
    assert result["bo"] == {"Teacher", "email b@x"}
    assert result["ada"] >= {"teaches knots", "teaches ropes"}


def test_a_corrected_value_is_typed_by_the_range():
    lessons = (
        statement("ropes", "credits", REJECTED, "3"),
        statement("ropes", "credits", ADDED, "4"),
    )
    (credits,) = judged(*lessons)[1].attributes
    assert (credits.value, credits.datatype, credits.source) == (
        "4",
        INTEGER,
        "urn:ontocrawl:review",
    )


def test_another_class_leaves_out_what_it_cannot_have():
    result = said(judged(Lesson(EntityKey("bo"), "class", TERMS + "Course")))
    assert (result["bo"], result["ropes"]) == ({"Course"}, {"Course", "credits 3"})


def test_a_merge_keeps_all_of_both_and_the_narrower_class():
    merged = judged(Lesson(EntityKey("bo"), "merge", ACCEPTED, other=EntityKey("ada")))
    both = {"email a@x", "email b@x", "teaches knots", "teaches ropes", "sameAs bo"}
    assert said(merged)["ada"] == {"Teacher", *both}
    assert "taughtBy ada" in said(merged)["ropes"]
    assert [e.alt_labels for e in merged if e.label in ("Ada", "Bo")] == [["Bo"]]


def test_the_strict_graph_has_what_was_accepted_and_the_ends_that_it_needs():
    lessons = verdict("knots", ACCEPTED), statement("ropes", "taughtBy", ACCEPTED, target="bo")
    assert said(judged(*lessons, accepted_only=True)) == {
        "knots": {"Course", "credits 5", "offers deal"},
        "deal": {"Offer", "price 9"},
        "ropes": {"Course", "taughtBy bo"},
        "bo": {"Teacher", "teaches ropes"},
    }


def test_a_verdict_finds_its_entity_under_another_iri():
    lesson = Lesson(EntityKey("ada-91f0c2", "Ada", "/list"), "verdict", REJECTED)
    assert "ada" not in said(judged(lesson))
    assert "ada" in said(judged(lesson._replace(about=lesson.about._replace(page="/elsewhere"))))


NAMES = st.sampled_from(["knots", "ropes", "ada", "bo"])
ANSWERS = st.sampled_from([ACCEPTED, REJECTED, ADDED])
LESSONS = st.one_of(
    st.builds(verdict, NAMES, st.sampled_from([ACCEPTED, REJECTED])),
    st.builds(statement, NAMES, st.just("credits"), ANSWERS, st.sampled_from(["3", "5", "x"])),
    st.builds(statement, NAMES, st.sampled_from(["taughtBy", "teaches"]), ANSWERS, target=NAMES),
    st.builds(
        lambda a, b: Lesson(EntityKey(a), "merge", ACCEPTED, other=EntityKey(b)), NAMES, NAMES
    ),
    st.builds(
        lambda a, c: Lesson(EntityKey(a), "class", TERMS + c),
        NAMES,
        st.sampled_from(["Course", "Teacher"]),
    ),
)


@given(st.lists(LESSONS, max_size=6), st.booleans())
def test_no_lessons_make_the_graph_contradict_the_ontology_or_bring_back_the_rejected(
    lessons, strict
):
    entities = judged(*lessons, accepted_only=strict)
    iris = {each.iri for each in entities}
    assert all(link.target in iris for each in entities for link in each.relations)
    rejected = (x for x in standing(lessons) if (x.topic, x.answer) == ("verdict", REJECTED))
    assert iris.isdisjoint(f"urn:t:{lesson.about.id}" for lesson in rejected)
    assert make_consistent(entities, JointSchema([CROP])) == []


def test_a_verdict_follows_an_entity_that_is_renamed_on_its_own_page():
    renamed = Entity("urn:t:ada-k-byron", TERMS + "Person", "Ada K. Byron", sources=[PAGE])
    assert (
        judged(
            Lesson(EntityKey("ada-byron", "Ada Byron", "/list"), "verdict", REJECTED),
            entities=[renamed],
        )
        == []
    )
    assert judged(
        Lesson(EntityKey("bo-lund", "Bo Lund", "/list"), "verdict", REJECTED), entities=[renamed]
    ) == [renamed]


def test_a_number_is_rejected_however_it_is_written():
    assert "credits 3" not in said(judged(statement("ropes", "credits", REJECTED, "3.0")))["ropes"]
