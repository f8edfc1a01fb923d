"""One portal's database: its crawls, their link trees and observations, and its last graphs."""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal, NamedTuple

from filelock import FileLock, Timeout

from ontocrawl.errors import StorageError
from ontocrawl.items import Entity
from ontocrawl.knowledge.relations import Suggestion
from ontocrawl.navigation.frontier import Lead
from ontocrawl.page.model import Observation
from ontocrawl.workspace import codec
from ontocrawl.workspace.database import connect, failures, now, version_of

FORMAT_VERSION = 1
RESUME_DAYS = 7
_SCHEMA = f"""
BEGIN;
CREATE TABLE crawls (
    id INTEGER PRIMARY KEY, inputs TEXT NOT NULL, began TEXT NOT NULL, arguments TEXT NOT NULL,
    base_iri TEXT NOT NULL, pipelines TEXT NOT NULL, ended TEXT, outcome TEXT, report TEXT
);
-- The link tree: each row is a request, with the page and the link that led to it.
CREATE TABLE visits (
    id INTEGER PRIMARY KEY, crawl INTEGER NOT NULL REFERENCES crawls, key TEXT NOT NULL,
    url TEXT NOT NULL,
    parent TEXT NOT NULL, link_text TEXT NOT NULL, score REAL NOT NULL, reason TEXT NOT NULL,
    final_url TEXT NOT NULL, problem TEXT NOT NULL, validators TEXT, read TEXT NOT NULL,
    observation BLOB
);
CREATE INDEX visits_by_crawl ON visits (crawl, key);
CREATE INDEX unchanging ON visits (crawl, final_url) WHERE validators NOT NULL;
-- One row, about the last good crawl's graph. The tables after `iris` belong to that graph.
CREATE TABLE graph (
    crawl INTEGER NOT NULL REFERENCES crawls, aim TEXT NOT NULL, recipe TEXT NOT NULL,
    reader TEXT NOT NULL, reading TEXT NOT NULL,
    entity_count INTEGER NOT NULL, value_count INTEGER NOT NULL
);
CREATE TABLE iris (identity TEXT PRIMARY KEY, name TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE entities (id INTEGER PRIMARY KEY, stage TEXT NOT NULL, entity TEXT NOT NULL);
-- Relations that the ontology allows and the portal does not state.
CREATE TABLE suggestions (
    subject TEXT NOT NULL, property TEXT NOT NULL, value TEXT NOT NULL, reason TEXT NOT NULL
);
-- The pages that search forms gave, each with the class that it answers a search for.
CREATE TABLE harvest (answers_for TEXT NOT NULL, observation BLOB NOT NULL);
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""
_VISITS = (
    "SELECT key, url, parent, link_text, score, reason, final_url, problem, validators, read, {} "
    "FROM visits WHERE crawl = ?"
)
Stage = Literal["found", "written", "earlier"]
"""Before verdicts and users' pipelines, if those had a say; after them; and one crawl before."""
Validators = tuple[str, str]
"""A response's `ETag` and `Last-Modified`."""
Harvest = list[tuple[str, Observation]]


class Visit(NamedTuple):
    lead: Lead
    final_url: str
    problem: str = ""
    observation: Observation | None = None
    validators: Validators | None = None
    read: str = ""
    """When the observation was last confirmed, if that was not in this crawl."""


class GraphInfo(NamedTuple):
    crawl: int
    aim: str
    """A digest of what was asked for. Only graphs with the same aim can be compared in size."""
    recipe: str
    """A digest of all that shaped it, pipelines included."""
    reader: str
    """A digest of all that decided what its pages were seen to show."""
    reading: str
    """A digest of the ontology and the lessons by which its pages were interpreted."""
    entities: int
    values: int


class StoredCrawl(NamedTuple):
    id: int
    began: str
    ended: str | None
    outcome: str | None
    base_iri: str
    pipelines: str
    """The user's own, if there were any."""
    arguments: dict[str, Any]
    report: dict[str, Any]


class StoreReader:
    """Takes no lock and changes nothing, so it can be used while a crawl runs."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with failures(path):
            self._db = connect(path, writable=False)
            self._db.execute("BEGIN")  # one snapshot, even if a crawl ends meanwhile

    def close(self) -> None:
        self._db.close()

    def crawls(self) -> list[StoredCrawl]:
        """The latest first."""
        query = f"SELECT {', '.join(StoredCrawl._fields)} FROM crawls ORDER BY id DESC"
        rows = self._rows(query) if self._version() else []
        return [
            StoredCrawl._make((*r[:-2], *(json.loads(x or "{}") for x in r[-2:]))) for r in rows
        ]

    def kept_crawl(self) -> StoredCrawl | None:
        """The crawl that gave the stored graph, or else the latest."""
        crawls = self.crawls()
        info = self.graph_info() if crawls else None
        return next((each for each in crawls if not info or each.id == info.crawl), None)

    def visits(self, crawl: int, *, with_pages: bool = True) -> Iterator[Visit]:
        """In the order in which they were made."""
        query = f"{_VISITS.format('observation' if with_pages else 'NULL')} ORDER BY id"
        with failures(self.path):
            yield from map(_visit, self._db.execute(query, (crawl,)).fetchall())

    def visit_count(self, crawl: int) -> int:
        return int(self._rows("SELECT count(*) FROM visits WHERE crawl = ?", crawl)[0][0])

    def page(self, crawl: int, column: Literal["key", "final_url"], value: str) -> Visit | None:
        """A visit that has an observation."""
        known = "observation" if column == "key" else "validators"
        query = f"{_VISITS.format('observation')} AND {column} = ? AND {known} NOT NULL"
        with failures(self.path):
            return next(map(_visit, self._rows(query, crawl, value)), None)

    def validators(self, crawl: int) -> dict[str, Validators]:
        query = "SELECT final_url, validators FROM visits WHERE crawl = ? AND validators NOT NULL"
        return {url: _validators(text) for url, text in self._rows(query, crawl)}

    def harvest(self) -> Harvest:
        rows = self._rows("SELECT * FROM harvest ORDER BY rowid")
        with failures(self.path):
            return [(cls, codec.unpack_observation(data)) for cls, data in rows]

    def minted_iris(self) -> dict[str, str]:
        return dict(self._rows("SELECT identity, name FROM iris"))

    def graph_info(self) -> GraphInfo | None:
        return next(map(GraphInfo._make, self._rows("SELECT * FROM graph")), None)

    def graph(self, stage: Stage = "written") -> list[Entity]:
        rows = self._rows("SELECT entity FROM entities WHERE stage = ? ORDER BY id", stage)
        if not rows and stage == "found":
            return self.graph()
        with failures(self.path):
            return [codec.unpack_entity(data) for (data,) in rows]

    def suggestions(self) -> list[Suggestion]:
        return list(map(Suggestion._make, self._rows("SELECT * FROM suggestions ORDER BY rowid")))

    def copy_to(self, path: Path) -> None:
        with failures(self.path), closing(connect(path, writable=True)) as copy:
            self._db.backup(copy)

    def _version(self) -> int:
        with failures(self.path):
            return version_of(self._db, self.path, FORMAT_VERSION)

    def _rows(self, query: str, *parameters: object) -> list[Any]:
        with failures(self.path):
            return self._db.execute(query, parameters).fetchall()


def _visit(row: tuple[Any, ...]) -> Visit:
    key, url, parent, text, score, reason, final_url, problem, validators, read, data = row
    lead, page = (
        Lead(url, key, score, None, parent, text, reason),
        data and codec.unpack_observation(data),
    )
    return Visit(lead, final_url, problem, page, validators and _validators(validators), read)


def _validators(text: str) -> Validators:
    etag, _, modified = text.partition("\n")
    return etag, modified


def store_name(portal_key: str) -> str:
    readable = re.sub(r"[^A-Za-z0-9.]+", "-", portal_key)[:60].strip("-.")
    return f"{readable}-{hashlib.sha256(portal_key.encode()).hexdigest()[:8]}"


class PortalStore(StoreReader):
    """Holds a lock until closed: portals can share a workspace, two crawls of one cannot."""

    def __init__(self, workspace: Path, portal: str) -> None:
        self.path = workspace / f"{store_name(portal)}.sqlite"
        self._lock = FileLock(self.path.with_suffix(".lock"), blocking=False)
        with failures(self.path):
            workspace.mkdir(parents=True, exist_ok=True)
            try:
                self._lock.acquire()
            except Timeout:
                raise StorageError(f"another crawl of this portal is using {self.path}") from None
        try:
            with failures(self.path):
                self._db = connect(self.path, writable=True)
                version = self._version()
                self._db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")
                if not version:
                    self._db.executescript(_SCHEMA)
        except StorageError:
            self._lock.release()
            raise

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
        self,
        resumed: int | None,
        inputs: str,
        arguments: Mapping[str, object],
        base_iri: str,
        pipelines: str,
    ) -> int:
        """The last three are kept so that its pages can be interpreted again."""
        described = json.dumps(arguments), base_iri, pipelines
        with failures(self.path), self._db:
            if resumed:
                update = "UPDATE crawls SET arguments = ?, base_iri = ?, pipelines = ? WHERE id = ?"
                self._db.execute(update, (*described, resumed))
                return resumed
            # Only the crawl that gave the stored graph keeps its pages.
            self._db.execute("DELETE FROM visits WHERE crawl NOT IN (SELECT crawl FROM graph)")
            insert = "INSERT INTO crawls VALUES (NULL, ?, ?, ?, ?, ?, NULL, NULL, NULL)"
            return self._db.execute(insert, (inputs, now(), *described)).lastrowid or 0

    def end_crawl(self, crawl: int, outcome: str, report: Mapping[str, object]) -> None:
        with failures(self.path), self._db:
            update = "UPDATE crawls SET ended = ?, outcome = ?, report = ? WHERE id = ?"
            self._db.execute(update, (now(), outcome, json.dumps(report), crawl))

    def add_visit(self, crawl: int, visit: Visit) -> None:
        lead, page = visit.lead, visit.observation
        row = crawl, lead.key, lead.url, lead.parent, lead.text, lead.score, lead.reason
        validators = visit.validators and "\n".join(visit.validators)
        result = visit.final_url, visit.problem, validators, visit.read or now()
        with failures(self.path), self._db:
            self._db.execute(
                "INSERT INTO visits VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                (*row, *result, page and codec.pack_observation(page)),
            )

    def replace_with(self, path: Path, arguments: Mapping[str, object]) -> None:
        """Take over a copy that a crawl elsewhere has added to, where files had other paths."""
        with failures(path), closing(connect(path, writable=True)) as copy:
            version_of(copy, path, FORMAT_VERSION)
            (known,) = self._rows("SELECT coalesce(max(id), 0) FROM crawls WHERE ended NOT NULL")
            with copy:
                update = "UPDATE crawls SET arguments = ? WHERE id > ?"
                copy.execute(update, (json.dumps(arguments), *known))
            copy.backup(self._db)

    def save_graph(
        self,
        info: GraphInfo,
        graphs: Mapping[Stage, Iterable[Entity]],
        minted: Mapping[str, str],
        suggestions: Iterable[Suggestion],
        harvest: Harvest,
    ) -> None:
        db = self._db
        with failures(self.path), db:
            db.execute("DELETE FROM entities WHERE stage != 'written'")
            db.execute("UPDATE entities SET stage = 'earlier'")
            rows = ((stage, codec.pack_entity(e)) for stage, each in graphs.items() for e in each)
            db.executemany("INSERT INTO entities VALUES (NULL, ?, ?)", rows)
            db.executemany("REPLACE INTO iris VALUES (?, ?)", minted.items())
            for table in ("suggestions", "harvest", "graph"):
                db.execute(f"DELETE FROM {table}")
            db.executemany("INSERT INTO suggestions VALUES (?, ?, ?, ?)", suggestions)
            pages = ((cls, codec.pack_observation(page)) for cls, page in harvest)
            db.executemany("INSERT INTO harvest VALUES (?, ?)", pages)
            db.execute("INSERT INTO graph VALUES (?, ?, ?, ?, ?, ?, ?)", info)
            db.execute("DELETE FROM visits WHERE crawl != ?", (info.crawl,))
