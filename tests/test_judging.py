"""A decision does what it says, or is refused."""

import shutil

import pytest
from mockportal import COURSES, SCHOOL, Commands, Portal, S, school_pages, slug

from ontocrawl.errors import InputError
from ontocrawl.graph.rdf import prefixes_of
from ontocrawl.ontology.crop import Crop
from ontocrawl.review.engine import Query, QueryEngine
from ontocrawl.sources import load_ontology
from ontocrawl.workspace.curation.judging import EntityJudge
from ontocrawl.workspace.curation.listing import Listing
from ontocrawl.workspace.curation.workspace import Workspace

ROPES, SAILS, OONA = (
    f"urn:ontocrawl:127.0.0.1:{slug(x)}" for x in ("Rope Making", "Sail Repair", "Oona Trevisick")
)
CREDITS, TAUGHT_BY = str(S.credits), str(S.taughtBy)


@pytest.fixture(scope="module")
def crawled(tmp_path_factory):
    folder = tmp_path_factory.mktemp("judging")
    (folder / "o.ttl").write_text(SCHOOL.read_text() + ":credits a owl:FunctionalProperty .")
    with Portal().start() as site:
        site.pages = school_pages(COURSES | {"Lighthouse Optiks": (1, "Zoë Marchetti")})
        Commands(site, folder).graph(ontology=folder / "o.ttl")
        site.shutdown()
    return folder / ".ontocrawl"


@pytest.fixture
def stored(crawled, tmp_path):
    (portal,) = Workspace(shutil.copytree(crawled, tmp_path / "workspace")).portals()
    return portal


def credits(portal):
    (ropes,) = (each for each in portal.graph() if each.iri == ROPES)
    return [each.value for each in ropes.attributes if each.property == CREDITS]


def test_the_latest_value_of_a_single_property_is_published(stored):
    EntityJudge(stored).state(ROPES, "credits", "5", "3")
    EntityJudge(stored).state(ROPES, "credits", "7")
    assert credits(stored) == ["7"]
    assert stored.decisions.history()[0].summary.endswith("credits 7, in place of 5")
    with pytest.raises(InputError, match="changed since you saw it"):
        EntityJudge(stored).state(ROPES, "credits", "9", "5")
    EntityJudge(stored).state(ROPES, "credits", "1", "7")
    assert credits(stored) == ["1"]


def test_clearing_verdicts_leaves_what_was_typed(stored):
    EntityJudge(stored).state(ROPES, "credits", "5", "3")
    EntityJudge(stored).judge_statements([(SAILS, CREDITS, "2")], "rejected")
    EntityJudge(stored).judge_statements(
        [x.claim for x in Listing(stored).select_statements({}).rows], ""
    )
    assert credits(stored) == ["5"]
    assert (SAILS, CREDITS, "2") not in stored.validation.statement_verdicts
    with pytest.raises(InputError, match="no verdict to clear"):
        EntityJudge(stored).judge_statements([(ROPES, CREDITS, "5")], "")


@pytest.mark.parametrize(
    "edit", [("credits", " 3 ", "3"), ("credits", "3"), ("taughtBy", "Oona Trevisick", OONA)]
)
def test_an_unchanged_edit_is_no_decision(stored, edit):
    with pytest.raises(InputError, match="change nothing"):
        EntityJudge(stored).state(ROPES, *edit)
    assert stored.decisions.history() == []


def test_separating_takes_back_the_verdict_that_a_merge_lent(stored):
    EntityJudge(stored).judge_entities([ROPES], "accepted")
    EntityJudge(stored).merge(ROPES, "Sail Repair")
    assert stored.validation.verdicts[SAILS] == "accepted"
    EntityJudge(stored).unmerge(ROPES)
    assert stored.validation.verdicts == {ROPES: "accepted"}


def test_nothing_is_accepted_or_added_about_a_rejected_entity(stored):
    EntityJudge(stored).judge_entities([OONA], "rejected")
    for decide in (
        lambda judge: judge.judge_statements([(ROPES, TAUGHT_BY, OONA)], "accepted"),
        lambda judge: judge.state(SAILS, "taughtBy", "Oona Trevisick"),
        lambda judge: judge.state(OONA, "email", "o@school.example"),
    ):
        with pytest.raises(InputError, match="Oona Trevisick is rejected"):
            decide(EntityJudge(stored))


def test_an_undone_decision_that_another_repeats_is_told_to_hold(stored):
    decisions = stored.decisions
    for _ in range(2):
        decisions.set_undone(EntityJudge(stored).judge_entities([ROPES], "rejected"), False)
    decisions.set_undone(2, True)
    second, first = decisions.history()
    assert decisions.effect_of(second).upheld_by == first
    decisions.set_undone(1, True)
    assert decisions.effect_of(second).upheld_by is None


def test_entities_are_found_by_any_words_old_names_and_several_values(stored):
    def found(**wanted):
        return [entity.label for entity in Listing(stored).select_entities(wanted).rows]

    EntityJudge(stored).correct(ROPES, str(S.Course), "Cordage")
    assert found(text="making rope") == ["Cordage"]
    assert found(text="Trevisick, Oona") == ["Oona Trevisick"]
    assert found(**{"class": f"{S.Course} {S.Teacher}"}) == found() != found(**{"class": S.Course})
    assert found(sort="most statements first")[0] in ("Oona Trevisick", "Zoë Marchetti")


def test_a_likely_duplicate_is_offered_until_it_is_merged(stored):
    ((one, other),) = Listing(stored).duplicates()
    assert {one.label, other.label} == {"Lighthouse Optics", "Lighthouse Optiks"}
    EntityJudge(stored).merge(one.iri, other.iri)
    assert Listing(stored).duplicates() == []


def test_a_faulty_query_is_told_in_plain_words():
    engine = QueryEngine()
    try:
        for text, told in [
            ("SELECT * {\n ?a a ?c\n ?d a ?f }", "line 2, column 9: a dot is missing"),
            ("SELECT * { ?a a ?c ", "column 19: a closing brace is missing"),
            ("SELECT * { ?a foaf:name ?c }", "column 15: the prefix foaf: is not set"),
            ("SELECT * { ?a a Course }", "column 17: Course is no keyword here"),
            ('SELECT * { ?a :b "x }', "column 18: this text has no closing quote"),
            ("SELECT ?a (COUNT(?c) AS ?n) { ?a a ?c }", "variable that is unbound"),
            ("SELEC * {}", "cannot be read"),
        ]:
            with pytest.raises(InputError, match=told):
                engine.ask(Query(text, {"": "urn:x:"}), None)
    finally:
        engine.close()


def test_each_ontology_has_a_prefix():
    prefixes = prefixes_of(Crop(load_ontology(str(x))) for x in (SCHOOL, "books", "education"))
    assert (prefixes[""], prefixes["books"], prefixes["education"]) == (
        str(S),
        "urn:ontocrawl:ontology:books#",
        "urn:ontocrawl:ontology:education#",
    )


def test_the_ticked_mention_is_the_new_thing(stored):
    EntityJudge(stored).correct(ROPES, str(S.Course), "Cordage")
    own_page, *_ = EntityJudge(stored).mentions(ROPES)
    EntityJudge(stored).split(ROPES, [own_page])
    old, new = (x for x in stored.graph() if x.iri.startswith(ROPES))
    assert (old.iri, old.label, new.label) == (ROPES, "Cordage", "Rope Making")
    assert new.sources[0].endswith(own_page[0])


def test_a_page_that_only_names_a_person_is_split_off(stored):
    place = "/courses/rope-making", "Oona Trevisick"
    assert place in EntityJudge(stored).mentions(OONA)
    EntityJudge(stored).split(OONA, [place])
    teachers = {
        x.label: r.target for x in stored.graph() for r in x.relations if r.property == TAUGHT_BY
    }
    assert teachers["Bell Founding"] == OONA != teachers["Rope Making"]
    assert stored.reading.index.by_iri[teachers["Rope Making"]].label == "Oona Trevisick"
