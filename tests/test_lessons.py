"""The lessons file, and the workspace's history of decisions."""

import sqlite3
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sites import attribute, classes, vocabulary

from ontocrawl.errors import InputError, StorageError
from ontocrawl.lessons import (
    ClassKey,
    CollectionKey,
    EntityKey,
    Lesson,
    Pick,
    Rule,
    Subject,
    standing,
)
from ontocrawl.portals import Portal
from ontocrawl.workspace.curation import lessons_file
from ontocrawl.workspace.decisions import Decisions
from ontocrawl.workspace.lessons_format import read_lessons, write_lessons

SITE = Subject("site.example", "http://terms.example/#")
ADA, BO = (Lesson(EntityKey(name), "verdict", "rejected") for name in ("ada", "bo"))
TEXT = st.text(min_size=1, max_size=12)
TERM = st.sampled_from(
    [SITE.ontology + name for name in ("Course", "name", "rejected")] + ["urn:x:y"]
)
ENTITY = TEXT.map(lambda text: EntityKey(text, text.upper(), "/" + text))
COLLECTION = TEXT.map(lambda text: CollectionKey(text, "list", text, "/", "1f", "", (text, "b")))
FIELDS = st.dictionaries(TERM | st.just("name"), st.builds(Pick, TEXT, st.just("") | TEXT))
RULE = st.builds(
    Rule, TEXT, st.just("/a/*"), TEXT, FIELDS.map(lambda x: tuple(sorted(x.items()))), st.booleans()
)
VERDICT = st.sampled_from(["accepted", "rejected"])
LESSON = st.one_of(
    st.builds(
        lambda *parts: Lesson(*parts), COLLECTION, st.just("class"), TERM | st.just("rejected")
    ),
    st.builds(
        lambda *parts: Lesson(*parts), COLLECTION, st.just("column"), TERM | st.just("name"), TEXT
    ),
    st.builds(lambda *parts: Lesson(*parts), ENTITY, st.just("verdict"), VERDICT),
    st.builds(lambda *parts: Lesson(*parts), ENTITY, st.just("class"), TERM),
    st.builds(lambda *parts: Lesson(*parts), ENTITY, st.just("label"), TEXT),
    st.builds(lambda *parts: Lesson(*parts), ENTITY, st.just("split"), TEXT, TEXT, TEXT),
    st.builds(
        lambda *parts: Lesson(*parts),
        ENTITY,
        st.just("statement"),
        VERDICT | st.just("added"),
        TERM,
        TEXT,
    ),
    st.builds(lambda rule, cls: Lesson(rule, "rule", cls), RULE, TERM),
    st.builds(
        lambda cls, topic, answer, part: Lesson(ClassKey(cls), topic, answer, part, "1f", by="owl"),
        TERM,
        st.sampled_from(["column", "subclass", "relation", "field"]),
        TERM | TERM.map("^{}".format) | st.just("ignored"),
        TEXT,
    ),
    st.builds(
        lambda key, cls: Lesson(key, "class", cls, value="1f", by="owl"),
        COLLECTION,
        TERM | TERM.map("{}?".format) | st.just("rejected"),
    ),
    st.builds(lambda one, other: Lesson(one, "merge", "accepted", other=other), ENTITY, ENTITY),
    st.builds(lambda a, p, b: Lesson(a, "statement", "added", p, other=b), ENTITY, TERM, ENTITY),
)
HEAD = f'format = 1\n[[site]]\nhost = "site.example"\nontology = "{SITE.ontology}"\n'
ENTRY = '[[site.entity]]\nid = "ada"\nverdict = "rejected"\n'


@given(st.lists(LESSON, min_size=1, max_size=8))
def test_a_file_gives_back_what_was_written(lessons):
    text = write_lessons({SITE: lessons})
    assert read_lessons(text.encode(), "f") == {SITE: standing(lessons)}


def test_the_order_of_decisions_does_not_show_in_the_file():
    assert write_lessons({SITE: [ADA, BO]}) == write_lessons({SITE: [BO, ADA]})


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(encoding):
    content = (HEAD + ENTRY).replace("\n", "\r\n").encode(encoding)
    assert read_lessons(content, "f") == {SITE: [ADA]}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no lessons file"),
        ("format = 2", "newer ontocrawl"),
        (HEAD + "<<<<<<< HEAD\n", "line 5"),
        (HEAD + ENTRY.replace("verdict", "verdikt"), "did you mean verdict"),
        (HEAD + ENTRY.replace("rejected", "maybe"), "accepted or rejected"),
        (HEAD + '[[site.collection]]\nid = "a"\nkind = "lists"', "a kind here is list or"),
        (HEAD + ENTRY.replace('"ada"', "7"), "id must be given"),
        (HEAD + ENTRY + ENTRY.replace("rejected", "accepted"), "two answers"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(text, cause):
    with pytest.raises(InputError, match=f"cannot read my.toml: .*{cause}"):
        read_lessons(text.encode(), "my.toml")


def test_any_decision_can_be_undone_and_redone(tmp_path):
    decisions, accepted = Decisions(tmp_path), ADA._replace(answer="accepted")
    first, second = decisions.add(SITE, "", [ADA, BO]), decisions.add(SITE, "", [accepted])
    decisions.set_undone(second, True)
    assert decisions.lessons(SITE) == [ADA, BO]
    decisions.set_undone(second, False)
    decisions.set_undone(first, True)
    assert Decisions(tmp_path).lessons(SITE) == [accepted]
    assert decisions.lessons(SITE._replace(ontology="urn:other:")) == []


def followed(decisions, path, *lessons):
    path.parent.mkdir(exist_ok=True)
    path.write_text(write_lessons({SITE: lessons}))
    crop = vocabulary(classes("Course") + attribute("credits", "Course", "integer")).crop
    lessons_file.follow(Portal("https://site.example/", "", lessons=str(path)), crop, decisions)
    return decisions.lessons(SITE)


def test_a_crawls_file_is_followed_without_overruling_later_reviews(tmp_path):
    decisions, own, path = (
        Decisions(tmp_path),
        ADA._replace(about=EntityKey("cy")),
        tmp_path / "l.toml",
    )
    decisions.add(SITE, "", [own, ADA])
    decisions.add(SITE, "", [accepted := ADA._replace(answer="accepted")])
    assert followed(decisions, path, ADA, BO) == [accepted, BO, own]
    assert followed(decisions, path, ADA, BO) == [accepted, BO, own]
    assert followed(decisions, tmp_path / "other" / "l.toml") == [accepted, BO, own]
    assert followed(decisions, path) == [accepted, own]
    assert followed(decisions, path, ADA) == [ADA, own]


def test_decisions_of_format_1_stay_beside_a_new_rule(tmp_path):
    Decisions(tmp_path).add(SITE, "", [ADA])
    released = '[[0, ["ada", "", ""], "verdict", "rejected", "", "", null]]'
    with closing(sqlite3.connect(tmp_path / "decisions.db")) as db, db:
        db.execute("UPDATE lessons SET lessons = ?", [released])
        db.execute("PRAGMA user_version = 1")
    rule = Lesson(Rule("mine", "/a", "li", (), False), "rule", SITE.ontology + "Course")
    Decisions(tmp_path).add(SITE, "", [rule])
    assert set(Decisions(tmp_path).lessons(SITE)) == {ADA, rule}


def test_saving_keeps_a_colleagues_edit_even_to_an_answer_that_was_given_here_before(tmp_path):
    decisions, path = Decisions(tmp_path), tmp_path / "l.toml"
    decisions.add(SITE, "", [ADA])
    decisions.add(SITE, "", [ADA._replace(answer="accepted")])
    lessons_file.save(path, decisions)
    path.write_text(path.read_text().replace("accepted", "rejected") + ENTRY.replace("ada", "bo"))
    with pytest.raises(InputError, match=r"not taken \(2\)"):
        lessons_file.save(path, decisions)
    lessons_file.load(path, decisions, {})
    assert decisions.lessons(SITE) == [ADA, BO]


def test_loading_follows_a_colleague_and_says_what_it_did(tmp_path):
    def loaded(*lessons, crops=None):
        path.write_text(write_lessons({SITE: lessons}))
        taken = lessons_file.load(path, decisions, {SITE: crop} if crops is None else crops)
        return decisions.lessons(SITE), taken and decisions.history()[0].summary.partition(": ")[2]

    decisions, path, accepted = Decisions(tmp_path), tmp_path / "l", ADA._replace(answer="accepted")
    crop, cy = vocabulary(classes("Course")).crop, ADA._replace(about=EntityKey("cy"))
    decisions.add(SITE, "", [accepted])
    assert loaded(ADA, BO) == ([ADA, BO], "1 new, 1 in place of what was decided here")
    assert loaded(ADA, BO) == ([ADA, BO], [])
    assert loaded(accepted) == ([accepted], "1 withdrawn, 1 changed")
    assert loaded(ADA, BO) == ([ADA, BO], "1 new, 1 changed")
    lessons, said = loaded(cy, crops={})  # someone else's file
    assert (lessons, "No portal here is site.example" in said) == ([ADA, BO, cy], True)
    assert loaded() == ([ADA, BO], "1 withdrawn")


@pytest.mark.parametrize(
    ("topic", "answer", "more", "cause"),
    [
        ("class", SITE.ontology + "Cours", (), "unknown class"),
        ("statement", "added", (SITE.ontology + "credit", "3"), "unknown property"),
        ("statement", "added", (SITE.ontology + "credits", "many"), "does not fit"),
        ("statement", "added", (SITE.ontology + "credits", "", BO.about), "takes a value"),
    ],
)
def test_a_slip_in_a_term_stops_the_crawl_and_takes_nothing(tmp_path, topic, answer, more, cause):
    with pytest.raises(InputError, match=cause):
        followed(
            Decisions(tmp_path), tmp_path / "l.toml", BO, Lesson(ADA.about, topic, answer, *more)
        )
    assert Decisions(tmp_path).history() == []


def test_decisions_of_a_newer_release_are_left_untouched(tmp_path):
    with closing(sqlite3.connect(path := tmp_path / "decisions.db")) as db:
        db.execute("PRAGMA user_version = 99")
    before = path.read_bytes()
    with pytest.raises(StorageError, match="newer ontocrawl"):
        Decisions(tmp_path).add(SITE, "", [ADA])
    assert path.read_bytes() == before


def test_a_graph_that_format_1_stored_is_still_known_by_its_digest():
    lesson = Lesson(CollectionKey("1", "list", "Staff", "/", "a"), "class", "rejected")
    portal = Portal(url="http://x.test/", ontology="university")
    stored = "2fb17f74e1dae3cff731f3c070131ff45280d19ebc8c7ed755bd657374d3681a"
    assert portal.reading([lesson]) == stored
    assert portal.reading([lesson._replace(by="a model")]) != stored
