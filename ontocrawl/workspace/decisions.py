"""Every decision that was ever taken in a workspace. None is deleted: undoing only marks it.

They have a file of their own, which no crawl locks or rewrites.
"""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from ontocrawl.errors import InputError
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
from ontocrawl.workspace.database import now, reading, writing

FORMAT_VERSION = 2
"""Version 1 has the same tables, without rules and advice."""
FILE_NAME = "decisions.db"
_TABLES = (
    """CREATE TABLE decisions (
        id INTEGER PRIMARY KEY, time TEXT NOT NULL, host TEXT NOT NULL, ontology TEXT NOT NULL,
        summary TEXT NOT NULL, is_undone INTEGER NOT NULL
    )""",
    "CREATE TABLE lessons (decision INTEGER PRIMARY KEY, lessons TEXT NOT NULL)",
    # What each lessons file said when it was last saved or taken.
    """CREATE TABLE files (
        path TEXT, host TEXT, ontology TEXT, lessons TEXT, PRIMARY KEY (path, host, ontology)
    )""",
)
_KEYS = EntityKey, CollectionKey, ClassKey, Rule
_NOTED = "SELECT lessons FROM files WHERE path = ? AND host = ? AND ontology = ?"
_EVER_TAUGHT = (
    "SELECT lessons FROM lessons JOIN decisions ON decision = id WHERE host = ? AND ontology = ?"
)


class Decision(NamedTuple):
    """One action of a user's, with all the lessons that it taught."""

    id: int
    time: str
    host: str
    ontology: str
    summary: str
    is_undone: bool


class DecisionStatus(NamedTuple):
    """How other decisions overrule or uphold a decision."""

    overruled_by: Decision | None = None
    """A later decision that has another answer to one of its questions."""
    is_wholly_overruled: bool = False
    upheld_by: Decision | None = None
    """For a decision that is undone, another that says the same."""


class Decisions:
    def __init__(self, workspace: Path) -> None:
        self._path = workspace / FILE_NAME
        self._taught: dict[int, list[Lesson]] = {}
        self._standing: dict[Subject, tuple[list[int], list[Lesson]]] = {}

    def history(self) -> list[Decision]:
        """Return all decisions, the latest first."""
        with reading(self._path, FORMAT_VERSION) as db:
            rows = db.execute("SELECT * FROM decisions ORDER BY id DESC") if db else ()
            return list(map(Decision._make, rows))

    def lessons(self, subject: Subject) -> list[Lesson]:
        """Return the lessons that stand.

        It is the same list object for as long as they do not change.
        """
        with reading(self._path, FORMAT_VERSION) as db:
            return self._lessons(db, subject)

    def all_lessons(self) -> dict[Subject, list[Lesson]]:
        subjects = {Subject(each.host, each.ontology) for each in self.history()}
        return {subject: self.lessons(subject) for subject in sorted(subjects)}

    def taught_by(self, decision: Decision) -> list[Lesson]:
        if decision.id not in self._taught:
            with reading(self._path, FORMAT_VERSION) as db:
                assert db
                self._read(db, decision.id, decision.time)
        return self._taught[decision.id]

    def effect_of(self, decision: Decision) -> DecisionStatus:
        own = {lesson.question: lesson for lesson in self.taught_by(decision)}
        last: dict[tuple[str, ...], tuple[Decision, Lesson]] = {}
        for other in self.history():
            if other.id == decision.id and not decision.is_undone:
                break
            if other[2:4] == decision[2:4] and not other.is_undone:
                said = {x.question: (other, x) for x in self.taught_by(other) if x.question in own}
                last = said | last
        against = [other for key, (other, x) in last.items() if x.content != own[key].content]
        if not decision.is_undone:
            return DecisionStatus(next(iter(against), None), len(against) == len(own))
        is_upheld = len(last) == len(own) and not against
        return DecisionStatus(upheld_by=next(iter(last.values()))[0] if is_upheld and own else None)

    def add(self, subject: Subject, summary: str, lessons: Sequence[Lesson]) -> int:
        with writing(self._path, FORMAT_VERSION, _TABLES) as db:
            insert = "INSERT INTO decisions VALUES (NULL, ?, ?, ?, ?, 0)"
            decision = db.execute(insert, (now(), *subject, summary)).lastrowid or 0
            db.execute("INSERT INTO lessons VALUES (?, ?)", (decision, _pack(lessons)))
        return decision

    def set_undone(self, decision: int, is_undone: bool) -> None:
        with writing(self._path, FORMAT_VERSION, _TABLES) as db:
            update = "UPDATE decisions SET is_undone = ? WHERE id = ?"
            if not 0 < decision < 2**63 or not db.execute(update, (is_undone, decision)).rowcount:
                raise InputError(f"there is no decision {decision}")

    def noted(self, file: str) -> dict[Subject, list[Lesson]]:
        """Return what a file said when it was last saved or taken."""
        query = "SELECT host, ontology, lessons FROM files WHERE path = ?"
        with reading(self._path, FORMAT_VERSION) as db:
            rows = db.execute(query, (file,)) if db else ()
            return {Subject(host, ontology): _unpack(data) for host, ontology, data in rows}

    def news_in(self, file: str, subject: Subject, lessons: Sequence[Lesson]) -> list[Lesson]:
        """Return what has changed in a file since it was last saved or taken, deletions included.

        Of a file that is new here, only the lessons count that no decision has ever taught. So a
        lesson that was overruled in a review does not come back from an older file.
        """
        with reading(self._path, FORMAT_VERSION) as db:
            held = {each.content: each for each in self._lessons(db, subject)}
            noted = db.execute(_NOTED, (file, *subject)).fetchall() if db else []
            rows = noted or (db.execute(_EVER_TAUGHT, subject) if db else ())
            before = {each.content for (data,) in rows for each in _unpack(data)}
        asked = {lesson.question for lesson in lessons}
        deleted = [
            x
            for content, x in held.items()
            if noted and content in before and x.question not in asked
        ]
        added = [x for x in lessons if x.content not in before and x.content not in held]
        return [*(lesson._replace(answer="") for lesson in deleted), *added]

    def note(self, file: str, subject: Subject, lessons: Sequence[Lesson]) -> None:
        """Record what a file says now."""
        row = file, *subject, _pack(lessons)
        with writing(self._path, FORMAT_VERSION, _TABLES) as db:
            db.execute("REPLACE INTO files VALUES (?, ?, ?, ?)", row)

    def _lessons(self, db: sqlite3.Connection | None, subject: Subject) -> list[Lesson]:
        query = "SELECT id, time FROM decisions WHERE host = ? AND ontology = ? AND NOT is_undone"
        times = dict(db.execute(query, subject)) if db else {}
        ids = sorted(times)
        if subject not in self._standing or self._standing[subject][0] != ids:
            for each in set(ids) - self._taught.keys():
                assert db
                self._read(db, each, times[each])
            self._standing[subject] = ids, standing(x for each in ids for x in self._taught[each])
        return self._standing[subject][1]

    def _read(self, db: sqlite3.Connection, decision: int, time: str) -> None:
        row = db.execute("SELECT lessons FROM lessons WHERE decision = ?", (decision,))
        self._taught[decision] = [
            lesson if lesson.shapes_reading else lesson._replace(time=time)
            for lesson in _unpack(row.fetchone()[0])
        ]


def _pack(lessons: Iterable[Lesson]) -> str:
    """Return lessons as JSON, without their time, which is their decision's."""
    return json.dumps([(_KEYS.index(type(each.about)), *each[:-1]) for each in lessons])


def _unpack(data: str) -> list[Lesson]:
    lessons = []
    for kind, about, topic, answer, part, value, other, *by in json.loads(data):
        key = _KEYS[kind](*about)
        if isinstance(key, CollectionKey):
            key = key._replace(examples=tuple(key.examples))
        elif isinstance(key, Rule):
            key = key._replace(fields=tuple((role, Pick(*pick)) for role, pick in key.fields))
        lessons.append(Lesson(key, topic, answer, part, value, other and EntityKey(*other), *by))
    return lessons
