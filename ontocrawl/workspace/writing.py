"""Writing to one portal's database, which only the crawl that holds its lock may do."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, nullcontext
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock, Timeout

from ontocrawl.errors import BusyError, StorageError
from ontocrawl.graph.relations import Suggestion
from ontocrawl.items import Entity
from ontocrawl.workspace import codec
from ontocrawl.workspace.database import connect, failures, now, version_of
from ontocrawl.workspace.locating import store_path, undelivered_mark
from ontocrawl.workspace.store import (
    FORMAT_VERSION,
    GraphInfo,
    GraphKind,
    Harvest,
    StoreReader,
    Visit,
)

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
    observation BLOB, html BLOB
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
_ADD_VISIT = f"INSERT INTO visits VALUES (NULL, {'?, ' * 12} ?)"
_REPEAT_VISIT = (
    f"INSERT INTO visits SELECT NULL, {'?, ' * 11} observation, html FROM visits WHERE id = ?"
)
_FROM_VERSION_1 = f"""
BEGIN;
ALTER TABLE visits ADD COLUMN html BLOB;
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


class PortalStore(StoreReader):
    """A writable store.

    It holds a lock until closed: portals can share a workspace, but two crawls of one portal
    cannot.
    """

    def __init__(self, workspace: Path, key: str, name: str = "") -> None:
        self.path = store_path(workspace, key, name)
        self.mark = undelivered_mark(self.path)
        self._lock = FileLock(self.path.with_suffix(".lock"), blocking=False)
        with failures(self.path):
            workspace.mkdir(parents=True, exist_ok=True)
            try:
                self._lock.acquire()
            except Timeout:
                raise BusyError(f"another crawl of this portal is using {self.path}") from None
        try:
            with failures(self.path):
                self._db = connect(self.path, writable=True)
                version = self._version()
                self._db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")
                if not version:
                    self._db.executescript(_SCHEMA)
                elif version < FORMAT_VERSION:
                    self._db.executescript(_FROM_VERSION_1)
                self._db.execute("CREATE TEMP TABLE proposed_iris (identity, name)")
        except StorageError:
            self._lock.release()
            raise

    def close(self) -> None:
        self._db.close()
        self._lock.release()

    def unfinished_crawl(self, inputs: str) -> int | None:
        """Return the latest crawl's id, if it had these inputs, was cut off, and is not stale."""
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
        """Start or resume a crawl, and return its id.

        `arguments`, `base_iri` and `pipelines` are kept so that its pages can be interpreted again.
        """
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

    def add_visit(self, crawl: int, visit: Visit) -> Visit:
        """Store a visit, and return it with its number. One that has a number repeats that page."""
        lead, page = visit.lead, visit.observation
        row = crawl, lead.key, lead.url, lead.parent, lead.text, lead.score, lead.reason
        validators = visit.validators and "\n".join(visit.validators)
        result = visit.final_url, visit.problem, validators, visit.read or now()
        with failures(self.path), self._db:
            if visit.number:
                added = self._db.execute(_REPEAT_VISIT, (*row, *result, visit.number))
            else:
                html = codec.pack_text(visit.html) if visit.html else None
                content = page and codec.pack_observation(page), html
                added = self._db.execute(_ADD_VISIT, (*row, *result, *content))
        return visit._replace(number=added.lastrowid or 0, html="")

    def replace_with(self, path: Path, arguments: Mapping[str, object]) -> None:
        """Take over a copy that a crawl elsewhere has added to, where files had other paths."""
        with failures(path), closing(connect(path, writable=True)) as copy:
            version_of(copy, path, FORMAT_VERSION)
            (known,) = self._rows("SELECT coalesce(max(id), 0) FROM crawls WHERE ended NOT NULL")
            with copy:
                update = "UPDATE crawls SET arguments = ? WHERE id > ?"
                copy.execute(update, (json.dumps(arguments), *known))
            (crawl,) = copy.execute("SELECT max(crawl) FROM graph").fetchone()
            is_new = crawl != (info.crawl if (info := self.graph_info()) else None)
            with self._marking() if is_new else nullcontext():
                copy.backup(self._db)

    def propose_iris(self, minted: Mapping[str, str]) -> None:
        """Hold the IRIs of a graph out of memory. They are stored only if that graph is."""
        with failures(self.path), self._db:
            self._db.execute("DELETE FROM proposed_iris")
            self._db.executemany("INSERT INTO proposed_iris VALUES (?, ?)", minted.items())

    def save_graph(
        self,
        info: GraphInfo,
        graphs: Mapping[GraphKind, Iterable[Entity]],
        suggestions: Iterable[Suggestion],
        harvest: Harvest,
    ) -> None:
        db, was_delivered = self._db, not self.mark.exists()
        with failures(self.path), self._marking(), db:
            if was_delivered:
                db.execute("DELETE FROM entities WHERE stage != 'written'")
                db.execute("UPDATE entities SET stage = 'earlier'")
            else:
                db.execute("DELETE FROM entities WHERE stage = 'found'")
                db.execute("UPDATE entities SET stage = 'undelivered' WHERE stage = 'written'")
            rows = ((kind, codec.pack_entity(e)) for kind, each in graphs.items() for e in each)
            db.executemany("INSERT INTO entities VALUES (NULL, ?, ?)", rows)
            db.execute("REPLACE INTO iris SELECT * FROM proposed_iris")
            for table in ("suggestions", "harvest", "graph"):
                db.execute(f"DELETE FROM {table}")
            db.executemany("INSERT INTO suggestions VALUES (?, ?, ?, ?)", suggestions)
            pages = ((cls, codec.pack_observation(page)) for cls, page in harvest)
            db.executemany("INSERT INTO harvest VALUES (?, ?)", pages)
            db.execute("INSERT INTO graph VALUES (?, ?, ?, ?, ?, ?, ?)", info)
            db.execute("DELETE FROM visits WHERE crawl != ?", (info.crawl,))

    def last_delivered(self) -> list[Entity]:
        return self.graph("earlier" if self.mark.exists() else "written")

    @contextmanager
    def _marking(self) -> Iterator[None]:
        was_marked = self.mark.exists()
        self.mark.touch()
        try:
            yield
        except BaseException:
            if not was_marked:
                self.mark.unlink()
            raise
