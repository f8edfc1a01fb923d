"""One portal's database: its crawls, their link trees and observations, and its last graph."""

import hashlib
import json
import re
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock, Timeout

from ontocrawl.errors import StorageError
from ontocrawl.items import Entity
from ontocrawl.knowledge.relations import Suggestion
from ontocrawl.navigation.frontier import Lead
from ontocrawl.page.model import Observation
from ontocrawl.workspace import codec

FORMAT_VERSION = 1
RESUME_DAYS = 7
_SCHEMA = f"""
BEGIN;
CREATE TABLE crawls (
    id INTEGER PRIMARY KEY, start_url TEXT NOT NULL, inputs TEXT NOT NULL, began TEXT NOT NULL,
    arguments TEXT NOT NULL, base_iri TEXT NOT NULL, ended TEXT, outcome TEXT
);
-- The link tree: each row is a request, with the page and the link that led to it.
CREATE TABLE visits (
    id INTEGER PRIMARY KEY, crawl INTEGER NOT NULL REFERENCES crawls, key TEXT NOT NULL,
    url TEXT NOT NULL,
    parent TEXT NOT NULL, link_text TEXT NOT NULL, score REAL NOT NULL, reason TEXT NOT NULL,
    final_url TEXT NOT NULL, problem TEXT NOT NULL, observation BLOB
);
CREATE INDEX visits_by_crawl ON visits (crawl, key);
-- One row, about the last good crawl's graph.
CREATE TABLE graph (
    crawl INTEGER NOT NULL REFERENCES crawls, aim TEXT NOT NULL, recipe TEXT NOT NULL,
    entity_count INTEGER NOT NULL, value_count INTEGER NOT NULL
);
CREATE TABLE iris (identity TEXT PRIMARY KEY, name TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE entities (id INTEGER PRIMARY KEY, entity TEXT NOT NULL);
-- Relations that the ontology allows and the portal does not state; they belong to the graph.
CREATE TABLE suggestions (
    subject TEXT NOT NULL, property TEXT NOT NULL, value TEXT NOT NULL, reason TEXT NOT NULL
);
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


_VISITS = "SELECT * FROM visits WHERE crawl = ? ORDER BY id"


class Visit(NamedTuple):
    lead: Lead
    final_url: str
    problem: str = ""
    observation: Observation | None = None


class GraphInfo(NamedTuple):
    crawl: int
    aim: str
    """A digest of what was asked for. Only graphs with the same aim can be compared in size."""
    recipe: str
    """A digest of all that shaped it, pipelines included."""
    entities: int
    values: int


class StoredCrawl(NamedTuple):
    id: int
    began: str
    outcome: str | None
    base_iri: str
    arguments: dict[str, Any]


class StoreReader:
    """Takes no lock and changes nothing, so it can be used while a crawl runs."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with self._failures():
            self._db = sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)
            self._db.execute("BEGIN")  # one snapshot, even if a crawl ends meanwhile

    def close(self) -> None:
        self._db.close()

    def kept_crawl(self) -> StoredCrawl | None:
        """The crawl that gave the stored graph, or else the latest."""
        query = (
            "SELECT id, began, outcome, base_iri, arguments FROM crawls "
            "ORDER BY id IN (SELECT crawl FROM graph) DESC, id DESC LIMIT 1"
        )
        rows = self._rows(query) if self._check_version() else []
        return next((StoredCrawl._make((*row[:-1], json.loads(row[-1]))) for row in rows), None)

    def visits(self, crawl: int) -> Iterator[Visit]:
        """In the order in which they were made."""
        for _, _, key, url, parent, text, score, *rest in self._rows(_VISITS, crawl):
            reason, final_url, problem, data = rest
            with self._failures():
                page = data and codec.unpack_observation(data)
            yield Visit(Lead(url, key, score, None, parent, text, reason), final_url, problem, page)

    def observation(self, crawl: int, key: str) -> Observation | None:
        query = (
            "SELECT observation FROM visits WHERE crawl = ? AND key = ? AND observation NOT NULL"
        )
        with self._failures():
            return next(
                (codec.unpack_observation(r[0]) for r in self._rows(query, crawl, key)), None
            )

    def minted_iris(self) -> dict[str, str]:
        return dict(self._rows("SELECT identity, name FROM iris"))

    def graph_info(self) -> GraphInfo | None:
        return next(map(GraphInfo._make, self._rows("SELECT * FROM graph")), None)

    def graph(self) -> list[Entity]:
        rows = self._rows("SELECT entity FROM entities ORDER BY id")
        return [codec.unpack_entity(data) for (data,) in rows]

    def suggestions(self) -> list[Suggestion]:
        return list(map(Suggestion._make, self._rows("SELECT * FROM suggestions ORDER BY rowid")))

    def _check_version(self) -> int:
        version: int = self._rows("PRAGMA user_version")[0][0]
        if version > FORMAT_VERSION:
            self.close()
            raise StorageError(f"{self.path} was written by a newer ontocrawl; upgrade to use it")
        return version

    def _rows(self, query: str, *parameters: object) -> list[Any]:
        with self._failures():
            return self._db.execute(query, parameters).fetchall()

    @contextmanager
    def _failures(self) -> Iterator[None]:
        try:
            yield
        except Timeout:
            raise StorageError(f"another crawl of this portal is using {self.path}") from None
        except (OSError, sqlite3.Error, zlib.error) as error:
            cause = getattr(error, "strerror", None) or error
            raise StorageError(f"cannot use the workspace file {self.path}: {cause}") from None


class PortalStore(StoreReader):
    """Holds a lock until closed: portals can share a workspace, two crawls of one cannot."""

    def __init__(self, workspace: Path, portal: str) -> None:
        readable = re.sub(r"[^A-Za-z0-9.]+", "-", portal)[:60].strip("-.")
        digest = hashlib.sha256(portal.encode()).hexdigest()[:8]
        self.path = workspace / f"{readable}-{digest}.sqlite"
        self._lock = FileLock(self.path.with_suffix(".lock"), blocking=False)
        with self._failures():
            workspace.mkdir(parents=True, exist_ok=True)
            self._lock.acquire()
            self._db = sqlite3.connect(self.path)
            version = self._check_version()
            self._db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")
            if not version:
                self._db.executescript(_SCHEMA)

    def close(self) -> None:
        self._db.close()
        self._lock.release()

    def unfinished_crawl(self, inputs: str) -> int | None:
        """The latest crawl, if it had these inputs, was cut off, and is not stale by now."""
        latest = self._rows("SELECT id, inputs, began, ended FROM crawls ORDER BY id DESC LIMIT 1")
        for crawl, had, began, ended in latest:
            age = datetime.now(UTC) - datetime.fromisoformat(began)
            if had == inputs and not ended and age.days < RESUME_DAYS:
                return int(crawl)
        return None

    def begin_crawl(
        self, start_url: str, inputs: str, base_iri: str, arguments: Mapping[str, object]
    ) -> int:
        """`arguments` are kept so that its pages can be interpreted again."""
        row = start_url, inputs, _now(), json.dumps(arguments), base_iri
        with self._failures(), self._db:
            # Only the crawl that gave the stored graph keeps its pages.
            self._db.execute("DELETE FROM visits WHERE crawl NOT IN (SELECT crawl FROM graph)")
            insert = "INSERT INTO crawls VALUES (NULL, ?, ?, ?, ?, ?, NULL, NULL)"
            return self._db.execute(insert, row).lastrowid or 0

    def end_crawl(self, crawl: int, outcome: str) -> None:
        with self._failures(), self._db:
            update = "UPDATE crawls SET ended = ?, outcome = ? WHERE id = ?"
            self._db.execute(update, (_now(), outcome, crawl))

    def add_visit(self, crawl: int, visit: Visit) -> None:
        lead, page = visit.lead, visit.observation
        row = crawl, lead.key, lead.url, lead.parent, lead.text, lead.score, lead.reason
        with self._failures(), self._db:
            self._db.execute(
                "INSERT INTO visits VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                (*row, visit.final_url, visit.problem, page and codec.pack_observation(page)),
            )

    def save_graph(
        self,
        info: GraphInfo,
        entities: Iterable[Entity],
        minted: Mapping[str, str],
        suggestions: Iterable[Suggestion],
    ) -> None:
        with self._failures(), self._db:
            self._db.execute("DELETE FROM entities")
            rows = ((codec.pack_entity(entity),) for entity in entities)
            self._db.executemany("INSERT INTO entities (entity) VALUES (?)", rows)
            self._db.executemany("REPLACE INTO iris VALUES (?, ?)", minted.items())
            self._db.execute("DELETE FROM suggestions")
            self._db.executemany("INSERT INTO suggestions VALUES (?, ?, ?, ?)", suggestions)
            self._db.execute("DELETE FROM graph")
            self._db.execute("INSERT INTO graph VALUES (?, ?, ?, ?, ?)", info)
            self._db.execute("DELETE FROM visits WHERE crawl != ?", (info.crawl,))


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
