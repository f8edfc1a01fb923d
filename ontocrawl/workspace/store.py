"""One portal's database: its crawls, their link trees and observations, and its last graph."""

import hashlib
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
from ontocrawl.navigation.frontier import Lead
from ontocrawl.page.model import Observation
from ontocrawl.page.urls import page_key
from ontocrawl.workspace import codec

FORMAT_VERSION = 1
_SCHEMA = f"""
BEGIN;
CREATE TABLE crawls (
    id INTEGER PRIMARY KEY, start_url TEXT NOT NULL, inputs TEXT NOT NULL, began TEXT NOT NULL,
    ended TEXT, outcome TEXT, entities INTEGER
);
-- The link tree: each row is a request, with the page and the link that led to it.
CREATE TABLE visits (
    id INTEGER PRIMARY KEY, crawl INTEGER NOT NULL REFERENCES crawls, url TEXT NOT NULL,
    parent TEXT NOT NULL, link_text TEXT NOT NULL, score REAL NOT NULL, reason TEXT NOT NULL,
    final_url TEXT NOT NULL, problem TEXT NOT NULL, observation BLOB
);
CREATE INDEX visits_by_crawl ON visits (crawl);
CREATE TABLE iris (identity TEXT PRIMARY KEY, name TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE entities (id INTEGER PRIMARY KEY, entity TEXT NOT NULL);
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


class Visit(NamedTuple):
    lead: Lead
    final_url: str
    problem: str = ""
    observation: Observation | None = None


class PortalStore:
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
            (version,) = self._db.execute("PRAGMA user_version").fetchone()
            if version > FORMAT_VERSION:
                self.close()
                raise StorageError(
                    f"{self.path} was written by a newer ontocrawl; upgrade to use it"
                )
            self._db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")
            if not version:
                self._db.executescript(_SCHEMA)

    def close(self) -> None:
        self._db.close()
        self._lock.release()

    def unfinished_crawl(self, inputs: str) -> int | None:
        """The latest crawl, if it had these inputs and was cut off."""
        rows = self._rows("SELECT id, inputs, ended FROM crawls ORDER BY id DESC LIMIT 1")
        return next((id_ for id_, had, ended in rows if had == inputs and not ended), None)

    def begin_crawl(self, start_url: str, inputs: str) -> int:
        with self._failures(), self._db:
            # Only the crawl that gave the stored graph keeps its pages.
            self._db.execute(
                "DELETE FROM visits WHERE crawl IS NOT "
                "(SELECT max(id) FROM crawls WHERE entities IS NOT NULL)"
            )
            insert = "INSERT INTO crawls (start_url, inputs, began) VALUES (?, ?, ?)"
            return self._db.execute(insert, (start_url, inputs, _now())).lastrowid or 0

    def end_crawl(self, crawl: int, outcome: str) -> None:
        with self._failures(), self._db:
            update = "UPDATE crawls SET ended = ?, outcome = ? WHERE id = ?"
            self._db.execute(update, (_now(), outcome, crawl))

    def add_visit(self, crawl: int, visit: Visit) -> None:
        lead, page = visit.lead, visit.observation
        row = crawl, lead.url, lead.parent, lead.text, lead.score, lead.reason
        with self._failures(), self._db:
            self._db.execute(
                "INSERT INTO visits VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                (*row, visit.final_url, visit.problem, page and codec.pack_observation(page)),
            )

    def visits(self, crawl: int) -> Iterator[Visit]:
        """In the order in which they were made."""
        with self._failures():
            for (
                _,
                _,
                url,
                parent,
                text,
                score,
                reason,
                final_url,
                problem,
                data,
            ) in self._db.execute("SELECT * FROM visits WHERE crawl = ? ORDER BY id", (crawl,)):
                lead = Lead(url, page_key(url), score, None, parent, text, reason)
                yield Visit(lead, final_url, problem, data and codec.unpack_observation(data))

    def minted_iris(self) -> dict[str, str]:
        return dict(self._rows("SELECT identity, name FROM iris"))

    def graph_size(self, inputs: str) -> int:
        """How many entities the last successful crawl found, if it had these inputs."""
        last = "SELECT inputs, entities FROM crawls WHERE entities IS NOT NULL ORDER BY id DESC"
        return next((size if had == inputs else 0 for had, size in self._rows(last)), 0)

    def save_graph(
        self, crawl: int, found: int, entities: Iterable[Entity], minted: Mapping[str, str]
    ) -> None:
        with self._failures(), self._db:
            self._db.execute("DELETE FROM entities")
            rows = ((codec.pack_entity(entity),) for entity in entities)
            self._db.executemany("INSERT INTO entities (entity) VALUES (?)", rows)
            self._db.executemany("REPLACE INTO iris VALUES (?, ?)", minted.items())
            self._db.execute("UPDATE crawls SET entities = ? WHERE id = ?", (found, crawl))
            self._db.execute("DELETE FROM visits WHERE crawl != ?", (crawl,))

    def graph(self) -> list[Entity]:
        rows = self._rows("SELECT entity FROM entities ORDER BY id")
        return [codec.unpack_entity(data) for (data,) in rows]

    def _rows(self, query: str) -> list[Any]:
        with self._failures():
            return self._db.execute(query).fetchall()

    @contextmanager
    def _failures(self) -> Iterator[None]:
        try:
            yield
        except Timeout:
            raise StorageError(f"another crawl of this portal is using {self.path}") from None
        except (OSError, sqlite3.Error, zlib.error) as error:
            cause = getattr(error, "strerror", None) or error
            raise StorageError(f"cannot use the workspace file {self.path}: {cause}") from None


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
