"""The lessons file, and the workspace's history of decisions."""

import sqlite3
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontocrawl.errors import InputError, StorageError
from ontocrawl.lessons.file import read_lessons, write_lessons
from ontocrawl.lessons.model import CollectionKey, EntityKey, Lesson, Subject, standing
from ontocrawl.workspace.decisions import Decisions

SITE = Subject("site.example", "http://terms.example/#")
ADA, BO = (Lesson(EntityKey(name), "verdict", "rejected") for name in ("ada", "bo"))
TEXT = st.text(min_size=1, max_size=12)
TERM = st.sampled_from(
    [SITE.ontology + name for name in ("Course", "name", "rejected")] + ["urn:x:y"]
)
ENTITY = TEXT.map(lambda text: EntityKey(text, text.upper(), "/" + text))
COLLECTION = TEXT.map(lambda text: CollectionKey(text, "list", text, "/", "1f", "", (text, "b")))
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


def test_a_crawls_file_is_followed_without_overruling_later_reviews(tmp_path):
    decisions, own = Decisions(tmp_path), ADA._replace(about=EntityKey("cy"))
    decisions.add(SITE, "", [own])
    decisions.follow("lessons.toml", SITE, [ADA, BO])
    decisions.add(SITE, "", [accepted := ADA._replace(answer="accepted")])
    decisions.follow("lessons.toml", SITE, [ADA, BO])
    assert decisions.lessons(SITE) == [accepted, BO, own]
    decisions.follow("lessons.toml", SITE, [])
    assert decisions.lessons(SITE) == [accepted, own]


def test_decisions_of_a_newer_release_are_left_untouched(tmp_path):
    with closing(sqlite3.connect(path := tmp_path / "decisions.db")) as db:
        db.execute("PRAGMA user_version = 99")
    before = path.read_bytes()
    with pytest.raises(StorageError, match="newer ontocrawl"):
        Decisions(tmp_path).add(SITE, "", [ADA])
    assert path.read_bytes() == before
