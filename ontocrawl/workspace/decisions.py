"""Every decision that was ever taken in a workspace. None is deleted: undoing only marks it.

They have a file of their own, which no crawl locks or rewrites.
"""

import json
import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ontocrawl.errors import InputError
from ontocrawl.lessons.model import CollectionKey, EntityKey, Lesson, Subject, standing
from ontocrawl.workspace.database import now, reading, writing

FORMAT_VERSION = 1
FILE_NAME = "decisions.db"
_TABLES = (
    """CREATE TABLE decisions (
        id INTEGER PRIMARY KEY, time TEXT NOT NULL, host TEXT NOT NULL, ontology TEXT NOT NULL,
        summary TEXT NOT NULL, is_undone INTEGER NOT NULL
    )""",
    "CREATE TABLE lessons (decision INTEGER PRIMARY KEY, lessons TEXT NOT NULL)",
    # What each lessons file said when a crawl last took it.
    """CREATE TABLE files (
        name TEXT, host TEXT, ontology TEXT, lessons TEXT, PRIMARY KEY (name, host, ontology)
    )""",
)


class Decision(NamedTuple):
    """One action of a user's, with all the lessons that it taught."""

    id: int
    time: str
    host: str
    ontology: str
    summary: str
    is_undone: bool


class Decisions:
    def __init__(self, workspace: Path) -> None:
        self._path = workspace / FILE_NAME
        self._taught: dict[int, list[Lesson]] = {}
        self._standing: dict[Subject, tuple[list[int], list[Lesson]]] = {}

    def history(self) -> list[Decision]:
        """The latest first."""
        with reading(self._path, FORMAT_VERSION) as db:
            rows = db.execute("SELECT * FROM decisions ORDER BY id DESC") if db else ()
            return list(map(Decision._make, rows))

    def lessons(self, subject: Subject) -> list[Lesson]:
        """Those that stand. It is the same list for as long as they do not change."""
        with reading(self._path, FORMAT_VERSION) as db:
            return self._lessons(db, subject)

    def all_lessons(self) -> dict[Subject, list[Lesson]]:
        subjects = {Subject(each.host, each.ontology) for each in self.history()}
        return {subject: self.lessons(subject) for subject in sorted(subjects)}

    def unseen(self, subject: Subject, lessons: Iterable[Lesson]) -> list[Lesson]:
        """Those that no decision here has ever taught."""
        query = (
            "SELECT lessons FROM lessons JOIN decisions ON decision = id "
            "WHERE host = ? AND ontology = ?"
        )
        with reading(self._path, FORMAT_VERSION) as db:
            rows = db.execute(query, subject) if db else ()
            seen = {each.content for (data,) in rows for each in _unpack(data)}
        return [each for each in lessons if each.content not in seen]

    def add(self, subject: Subject, summary: str, lessons: Sequence[Lesson]) -> int:
        with writing(self._path, FORMAT_VERSION, _TABLES) as db:
            return _insert(db, subject, summary, lessons)

    def set_undone(self, decision: int, is_undone: bool) -> None:
        with writing(self._path, FORMAT_VERSION, _TABLES) as db:
            update = "UPDATE decisions SET is_undone = ? WHERE id = ?"
            if not 0 < decision < 2**63 or not db.execute(update, (is_undone, decision)).rowcount:
                raise InputError(f"there is no decision {decision}")

    def load(self, name: str, content: Mapping[Subject, Sequence[Lesson]]) -> int:
        """Take over what a file says. Returns the number of lessons that were new."""
        with writing(self._path, FORMAT_VERSION, _TABLES) as db:
            return sum(self._take(db, name, *each) for each in content.items())

    def follow(self, name: str, subject: Subject, lessons: Sequence[Lesson]) -> None:
        """Take over what has changed in a file since a crawl last took it.

        So a lesson that is deleted from the file is withdrawn, and one that was overruled in a
        review since then does not come back with every crawl.
        """
        with writing(self._path, FORMAT_VERSION, _TABLES) as db:
            query = "SELECT lessons FROM files WHERE name = ? AND host = ? AND ontology = ?"
            before = {x for (data,) in db.execute(query, (name, *subject)) for x in _unpack(data)}
            asked = {lesson.question for lesson in lessons}
            deleted = before.intersection(self._lessons(db, subject))
            withdrawn = [x._replace(answer="") for x in deleted if x.question not in asked]
            self._take(db, name, subject, [*withdrawn, *(x for x in lessons if x not in before)])
            db.execute("REPLACE INTO files VALUES (?, ?, ?, ?)", (name, *subject, _pack(lessons)))

    def _take(
        self, db: sqlite3.Connection, name: str, subject: Subject, lessons: Sequence[Lesson]
    ) -> int:
        held = {each.content for each in self._lessons(db, subject)}
        if new := [each for each in lessons if each.content not in held]:
            _insert(db, subject, f"Took {len(new)} of the lessons in {name}", new)
        return len(new)

    def _lessons(self, db: sqlite3.Connection | None, subject: Subject) -> list[Lesson]:
        query = "SELECT id FROM decisions WHERE host = ? AND ontology = ? AND NOT is_undone"
        ids = sorted(each for (each,) in db.execute(query, subject)) if db else []
        if subject not in self._standing or self._standing[subject][0] != ids:
            for each in set(ids) - self._taught.keys():
                assert db
                row = db.execute("SELECT lessons FROM lessons WHERE decision = ?", (each,))
                self._taught[each] = _unpack(row.fetchone()[0])
            self._standing[subject] = ids, standing(x for each in ids for x in self._taught[each])
        return self._standing[subject][1]


def _insert(
    db: sqlite3.Connection, subject: Subject, summary: str, lessons: Sequence[Lesson]
) -> int:
    row = now(), *subject, summary
    decision = db.execute("INSERT INTO decisions VALUES (NULL, ?, ?, ?, ?, 0)", row).lastrowid or 0
    db.execute("INSERT INTO lessons VALUES (?, ?)", (decision, _pack(lessons)))
    return decision


def _pack(lessons: Iterable[Lesson]) -> str:
    return json.dumps([(isinstance(each.about, CollectionKey), *each) for each in lessons])


def _unpack(data: str) -> list[Lesson]:
    lessons = []
    for is_collection, about, *rest, other in json.loads(data):
        key = (
            CollectionKey._make((*about[:-1], tuple(about[-1])))
            if is_collection
            else EntityKey._make(about)
        )
        lessons.append(Lesson._make((key, *rest, other and EntityKey._make(other))))
    return lessons
