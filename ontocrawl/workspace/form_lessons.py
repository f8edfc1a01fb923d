"""The search forms that crawls have met, and the labels and options that they matched."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from ontocrawl.workspace.database import reading, writing

FORMAT_VERSION = 1
FILE_NAME = "forms.db"
_TABLES = (
    """CREATE TABLE lessons (
        ontology TEXT, text TEXT, property TEXT, PRIMARY KEY (ontology, text, property)
    ) WITHOUT ROWID""",
    "CREATE TABLE sources (ontology TEXT, url TEXT, source TEXT, PRIMARY KEY (ontology, url))",
)
# A text that was seen under two properties tells neither.
_UNAMBIGUOUS = (
    "SELECT text, property FROM lessons WHERE ontology = ? GROUP BY text HAVING count(*) = 1"
)


class KnownSource(NamedTuple):
    """A page with a search form."""

    url: str
    arguments: dict[str, Any]
    """The arguments that a search of it needs, besides the address and the query."""
    concepts: dict[str, list[str]]
    """The properties that its forms ask about, each with the options offered."""


def remember(
    workspace: Path,
    ontology: str,
    lessons: Iterable[tuple[str, str]],
    sources: Iterable[KnownSource] = (),
) -> None:
    rows = [(ontology, *lesson) for lesson in sorted(lessons)]
    pages = [(ontology, source.url, json.dumps(source)) for source in sources]
    if rows or pages:
        with writing(workspace / FILE_NAME, FORMAT_VERSION, _TABLES) as db:
            db.executemany("INSERT OR IGNORE INTO lessons VALUES (?, ?, ?)", rows)
            db.executemany("REPLACE INTO sources VALUES (?, ?, ?)", pages)


def recall(workspace: Path, ontology: str) -> dict[str, str]:
    with reading(workspace / FILE_NAME, FORMAT_VERSION) as db:
        return dict(db.execute(_UNAMBIGUOUS, (ontology,))) if db else {}


def known_sources(workspace: Path) -> dict[str, list[KnownSource]]:
    """Return the pages with search forms that crawls have met, by ontology."""
    found: dict[str, list[KnownSource]] = {}
    with reading(workspace / FILE_NAME, FORMAT_VERSION) as db:
        for ontology, _, source in db.execute("SELECT * FROM sources ORDER BY 1, 2") if db else ():
            found.setdefault(ontology, []).append(KnownSource._make(json.loads(source)))
    return found
