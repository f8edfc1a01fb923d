"""One portal's database: its crawls, their link trees and observations, and its last graphs."""

import json
import sys
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any, Literal, NamedTuple

from ontocrawl.errors import StorageError
from ontocrawl.graph.relations import Suggestion
from ontocrawl.items import Entity
from ontocrawl.navigation.frontier import Lead
from ontocrawl.page.model import Observation
from ontocrawl.workspace import codec
from ontocrawl.workspace.database import connect, failures, version_of

FORMAT_VERSION = 2
"""Version 1 has no HTML, and its observations say less of the layout."""
_VISITS = (
    "SELECT key, url, parent, link_text, score, reason, final_url, problem, validators, read, "
    "id, {} FROM visits WHERE crawl = ?"
)
GraphKind = Literal["found", "written", "earlier", "undelivered"]
"""Which of a store's graphs is meant.

"found" is before verdicts and users' pipelines, if those had a say, and "written" after them.
"earlier" is the last delivered graph before that. "undelivered" are the graphs between those two,
whose commands failed after storing them.
"""
Validators = tuple[str, str]
"""A response's `ETag` and `Last-Modified`; or if it has neither, `CHECKSUM` and its checksum."""
CHECKSUM = "checksum"
Harvest = list[tuple[str, Observation]]


class Visit(NamedTuple):
    lead: Lead
    final_url: str
    problem: str = ""
    observation: Observation | None = None
    validators: Validators | None = None
    read: str = ""
    """When the observation was last confirmed, if that was not in this crawl."""
    number: int = 0
    """The visit's id in the store, once it is stored."""
    html: str = ""
    """The page's HTML, for the store to keep. Read it back with `StoreReader.html`."""


class GraphInfo(NamedTuple):
    crawl: int
    aim: str
    recipe: str
    reader: str
    """`aim`, `recipe` and `reader` are the crawl's digests; see `crawl.digests`."""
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
    """The user's own pipelines, if there were any."""
    arguments: dict[str, Any]
    report: dict[str, Any]


class StoreReader:
    """Reads a store. It takes no lock and changes nothing, so it can be used while a crawl runs."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with failures(path):
            self._db = connect(path, writable=False)
            self._db.execute("BEGIN")  # one snapshot, even if a crawl ends meanwhile

    def close(self) -> None:
        self._db.close()

    def crawls(self) -> list[StoredCrawl]:
        """Return all crawls, the latest first."""
        query = f"SELECT {', '.join(StoredCrawl._fields)} FROM crawls ORDER BY id DESC"
        rows = self._rows(query) if self._version() else []
        return [
            StoredCrawl._make((*r[:-2], *(json.loads(x or "{}") for x in r[-2:]))) for r in rows
        ]

    def kept_crawl(self) -> StoredCrawl | None:
        """Return the crawl that gave the stored graph, or else the latest."""
        crawls = self.crawls()
        info = self.graph_info() if crawls else None
        return next((each for each in crawls if not info or each.id == info.crawl), None)

    def visits(self, crawl: int, *, with_pages: bool = True) -> Iterator[Visit]:
        """Yield a crawl's visits in the order in which they were made."""
        query = f"{_VISITS.format('observation' if with_pages else 'NULL')} AND id = ?"
        with failures(self.path):
            numbers = self._db.execute(
                "SELECT id FROM visits WHERE crawl = ? ORDER BY id", (crawl,)
            )
            for (number,) in numbers.fetchall():
                yield _visit(self._db.execute(query, (crawl, number)).fetchone())

    def page_numbers(self, crawl: int) -> set[int]:
        """Return the numbers of the visits that have an observation."""
        query = "SELECT id FROM visits WHERE crawl = ? AND observation NOT NULL"
        return {number for (number,) in self._rows(query, crawl)}

    def observation(self, number: int, crawl: int | None = None) -> Observation:
        """Return a visit's observation.

        Give `crawl` if a newer one may have replaced it since `number` was read.
        """
        query = "SELECT observation FROM visits WHERE id = ? AND crawl = coalesce(?, crawl)"
        if not (rows := self._rows(query, number, crawl)):
            raise StorageError(f"a newer crawl has replaced the pages in {self.path}; try again")
        with failures(self.path):
            return codec.unpack_observation(rows[0][0])

    def html(self, number: int) -> str:
        """Return a visit's HTML as it was read, after any scripts; empty if none was kept."""
        query = "SELECT html FROM visits WHERE id = ? AND html NOT NULL"
        with failures(self.path):
            rows = self._rows(query, number) if self._version() > 1 else []
            return "".join(codec.unpack_text(data) for (data,) in rows)

    def visit_count(self, crawl: int) -> int:
        return int(self._rows("SELECT count(*) FROM visits WHERE crawl = ?", crawl)[0][0])

    def page(self, crawl: int, column: Literal["key", "final_url"], value: str) -> Visit | None:
        """Find a visit that has an observation, by its key or its final address."""
        known = "observation" if column == "key" else "validators"
        query = f"{_VISITS.format('observation')} AND {column} = ? AND {known} NOT NULL"
        with failures(self.path):
            return next(map(_visit, self._rows(query, crawl, value)), None)

    def validators(self, crawl: int) -> dict[str, Validators]:
        query = "SELECT final_url, validators FROM visits WHERE crawl = ? AND validators NOT NULL"
        return {url: _validators(text) for url, text in self._rows(query, crawl)}

    def read_times(self, crawl: int) -> dict[str, str]:
        """Return when each page was last fetched or confirmed, by its address."""
        query = "SELECT final_url, max(read) FROM visits WHERE crawl = ? AND observation NOT NULL"
        rows = self._rows(f"{query} GROUP BY final_url", crawl)
        return {sys.intern(url): sys.intern(time) for url, time in rows}

    def harvest(self) -> Harvest:
        rows = self._rows("SELECT * FROM harvest ORDER BY rowid")
        with failures(self.path):
            return [(cls, codec.unpack_observation(data)) for cls, data in rows]

    def minted_iris(self) -> dict[str, str]:
        return dict(self._rows("SELECT identity, name FROM iris"))

    def graph_info(self) -> GraphInfo | None:
        return next(map(GraphInfo._make, self._rows("SELECT * FROM graph")), None)

    def graph(self, kind: GraphKind = "written") -> list[Entity]:
        rows = self._rows("SELECT entity FROM entities WHERE stage = ? ORDER BY id", kind)
        if not rows and kind == "found":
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
    key, url, parent, text, score, reason, final_url, problem, validators, read, number, data = row
    lead, page = (
        Lead(url, key, score, None, parent, text, reason),
        data and codec.unpack_observation(data),
    )
    return Visit(
        lead, final_url, problem, page, validators and _validators(validators), read, number
    )


def _validators(text: str) -> Validators:
    etag, _, modified = text.partition("\n")
    return etag, modified
