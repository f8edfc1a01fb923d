"""Read-only SPARQL. Queries run in a worker, since pyoxigraph cannot stop one that has begun."""

import io
import re
import threading
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

import pyoxigraph as ox

from ontocrawl.errors import InputError, OntocrawlError
from ontocrawl.review.syntax import diagnose
from ontocrawl.review.worker import Worker

MAX_SECONDS = 10
MAX_RESULT_BYTES = 256 * 2**20
MAX_SHOWN_ROWS = 1000
_SERVICE = re.compile("(?<=servic)e", re.IGNORECASE)
_UPDATE = re.compile(
    r"^\s*(?:insert|delete|load|clear|create|drop|copy|move|add|with)\b",
    re.IGNORECASE | re.MULTILINE,
)
_RESULTS = (
    ox.QueryResultsFormat.JSON,
    ox.QueryResultsFormat.XML,
    ox.QueryResultsFormat.CSV,
    ox.QueryResultsFormat.TSV,
)
_GRAPHS = (ox.RdfFormat.TURTLE, ox.RdfFormat.N_TRIPLES, ox.RdfFormat.RDF_XML, ox.RdfFormat.JSON_LD)
_store = ox.Store()
"""The graph that queries run on. It is filled only in the worker's process."""


class Query(NamedTuple):
    text: str
    prefixes: Mapping[str, str]
    default_graphs: Sequence[str] = ()
    named_graphs: Sequence[str] = ()


class ResultTable(NamedTuple):
    headers: list[str]
    rows: list[list[tuple[str, bool]]]
    """Each cell's text, and whether it is an IRI."""
    is_cut: bool = False
    is_graph: bool = False


class QueryEngine:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._worker: Worker | None = None
        self._quads = b""
        self.version: object = None
        """The caller's mark for the graph that is held, by which it sees when to load another."""

    def hold(self, quads: bytes, version: object) -> None:
        with self._lock:
            self.close()
            self._quads, self.version = quads, version

    def ask(self, query: Query, accept: str | None) -> ResultTable | tuple[bytes, str]:
        """Answer with a table if `accept` is None, or else with a document and its media type."""
        with self._lock:
            if not self._worker:
                self._worker = Worker()
                self._worker.call(_load, self._quads, seconds=None)
            try:
                return self._worker.call(_answer, query, accept, seconds=MAX_SECONDS)
            except TimeoutError:
                self._worker = None
                raise OntocrawlError(f"the query was stopped after {MAX_SECONDS} seconds") from None

    def close(self) -> None:
        if self._worker:
            self._worker.close()
        self._worker = None


def _load(quads: bytes) -> None:
    """Load the store. The default graph has each statement once, however many pages state it."""
    _store.bulk_load(quads, ox.RdfFormat.N_QUADS, lenient=True)
    _store.update("INSERT { ?s ?p ?o } WHERE { GRAPH ?page { ?s ?p ?o } }")


def _answer(query: Query, accept: str | None) -> ResultTable | tuple[bytes, str]:
    _refuse_service(query)
    try:
        has_dataset = query.default_graphs or query.named_graphs
        result = _store.query(
            query.text,
            prefixes=dict(query.prefixes),
            default_graph=list(map(ox.NamedNode, query.default_graphs)) if has_dataset else None,
            named_graphs=list(map(ox.NamedNode, query.named_graphs)) if has_dataset else None,
        )
        if accept is None:
            return _table(result)
        output = _Bounded()
        if isinstance(result, ox.QueryTriples):
            syntax = _GRAPHS[_preferred([each.media_type for each in _GRAPHS], accept)]
            result.serialize(output, syntax)
            return output.getvalue(), syntax.media_type
        form = _RESULTS[_preferred([each.media_type for each in _RESULTS], accept)]
        result.serialize(output, form)
        return output.getvalue(), form.media_type
    except (SyntaxError, ValueError, RuntimeError, OSError) as error:
        if isinstance(error, SyntaxError) and _UPDATE.search(query.text):
            raise InputError("this endpoint only reads; it takes no updates") from None
        if isinstance(error, SyntaxError):
            parses = partial(_parses, query.prefixes)
            raise diagnose(query.text, str(error), query.prefixes, parses) from None
        raise InputError(f"cannot answer the query: {error}") from None


def _refuse_service(query: Query) -> None:
    """Raise InputError if a query uses SERVICE.

    With one letter of the word changed, a query still parses unless the word is the keyword. So the
    engine's own parser decides, and no second one can disagree with it.
    """
    if _SERVICE.search(query.text) and not _parses(query.prefixes, query.text):
        raise InputError("SERVICE is not supported; if the query has none, its syntax is wrong")


def _parses(prefixes: Mapping[str, str], text: str) -> bool:
    """Tell whether a query parses once SERVICE is disabled, so that no other server is asked."""
    harmless = {_SERVICE.sub("x", name): iri for name, iri in prefixes.items()}
    try:
        ox.Store().query(_SERVICE.sub("x", text), prefixes=harmless)
    except SyntaxError:
        return False
    return True


def _table(result: ox.QuerySolutions | ox.QueryBoolean | ox.QueryTriples) -> ResultTable:
    if isinstance(result, ox.QueryBoolean):
        return ResultTable(["answer"], [[("yes" if result else "no", False)]])
    headers = (
        ["subject", "predicate", "object"]
        if isinstance(result, ox.QueryTriples)
        else [variable.value for variable in result.variables]
    )
    rows = [
        [(getattr(term, "value", str(term or "")), isinstance(term, ox.NamedNode)) for term in row]
        for row in islice(result, MAX_SHOWN_ROWS + 1)
    ]
    is_graph = isinstance(result, ox.QueryTriples)
    return ResultTable(headers, rows[:MAX_SHOWN_ROWS], len(rows) > MAX_SHOWN_ROWS, is_graph)


def _preferred(offered: list[str], accept: str) -> int:
    """Return the place of the media type that the client likes best, or else of the first."""
    liking: dict[str, float] = {}
    for entry in accept.lower().split(","):
        weight = re.search(r";\s*q=([01](?:\.\d+)?)", entry)
        liking[entry.partition(";")[0].strip()] = float(weight[1]) if weight else 1.0
    return max(range(len(offered)), key=lambda n: liking.get(offered[n].partition(";")[0], 0.0))


class _Bounded(io.BytesIO):
    def write(self, data: bytes) -> int:  # type: ignore[override]
        if self.tell() + len(data) > MAX_RESULT_BYTES:
            raise ValueError(f"its result is larger than {MAX_RESULT_BYTES // 2**20} MB")
        return super().write(data)
