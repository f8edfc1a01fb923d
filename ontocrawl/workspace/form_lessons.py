"""The labels and options that crawls have matched, shared by all the portals of a workspace."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from ontocrawl.errors import StorageError

FORMAT_VERSION = 1
FILE_NAME = "forms.db"
_TABLE = """CREATE TABLE IF NOT EXISTS lessons (
    ontology TEXT, text TEXT, property TEXT, PRIMARY KEY (ontology, text, property)
) WITHOUT ROWID"""
# A text that was seen under two properties tells neither.
_UNAMBIGUOUS = (
    "SELECT text, property FROM lessons WHERE ontology = ? GROUP BY text HAVING count(*) = 1"
)


def remember(workspace: Path, ontology: str, lessons: Iterable[tuple[str, str]]) -> None:
    if rows := [(ontology, *lesson) for lesson in sorted(lessons)]:
        with _opened(workspace / FILE_NAME, "rwc") as db, db:
            db.execute("BEGIN IMMEDIATE")
            db.execute(_TABLE)
            db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
            db.executemany("INSERT OR IGNORE INTO lessons VALUES (?, ?, ?)", rows)


def recall(workspace: Path, ontology: str) -> dict[str, str]:
    """Changes nothing."""
    if not (path := workspace / FILE_NAME).exists():
        return {}
    with _opened(path, "ro") as db:
        return dict(db.execute(_UNAMBIGUOUS, (ontology,))) if _version(db) else {}


def _version(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


@contextmanager
def _opened(path: Path, mode: str) -> Iterator[sqlite3.Connection]:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode={mode}", uri=True)) as db:
            if _version(db) > FORMAT_VERSION:
                raise StorageError(f"{path} was written by a newer ontocrawl; upgrade to use it")
            yield db
    except (OSError, sqlite3.Error) as error:
        raise StorageError(f"cannot use {path}: {error}") from None
