"""One search form over the sources whose own forms crawls have met (Dong et al.)."""

import asyncio
import json
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass, field
from functools import lru_cache

from starlette.responses import Response

from ontocrawl.errors import InputError, OntocrawlError
from ontocrawl.forms.deepweb.query import Kind, kind_of
from ontocrawl.forms.deepweb.table import AnswerTable, tabulate
from ontocrawl.ontology.model import Ontology, Property
from ontocrawl.portals import Portal, portal_from
from ontocrawl.review.context import Ask
from ontocrawl.review.worker import Worker
from ontocrawl.sources import load_ontology
from ontocrawl.workspace.form_lessons import KnownSource, known_sources

MAX_ANSWERS = 100
MAX_PAGES, MAX_MINUTES = 100, 2
"""The limits of a search, for each source. They are low because a user is waiting."""


@dataclass
class SearchField:
    """One field of the search form: a property, its options, and how many sources have it."""

    prop: Property
    kind: Kind
    options: dict[str, None] = field(default_factory=dict)
    sources: int = 0


def show(ask: Ask) -> Response:
    groups = known_sources(ask.context.workspace.folder)
    chosen = ask.query.get("ontology", "")
    chosen = chosen if chosen in groups else next(iter(groups), "")
    sources = groups.get(chosen, [])
    fields, table, problem = _fields(sources), None, ""
    notes: list[str] = []
    if ask.request.method == "POST":
        try:
            table, notes = _search(ask, sources, fields)
        except OntocrawlError as error:
            problem = str(error)
    return ask.render(
        "search.html",
        groups=groups,
        chosen=chosen,
        sources=sources,
        fields=fields,
        table=table,
        notes=notes,
        problem=problem,
    )


def _fields(sources: list[KnownSource]) -> list[SearchField]:
    """Return a field for each property that a source can search, the most widely shared first."""
    fields: dict[str, SearchField] = {}
    for source in sources:
        properties = _ontology(str(source.arguments["ontology"])).properties
        for iri in (iri for iri in source.concepts if iri in properties):
            found = fields.setdefault(iri, SearchField(properties[iri], kind_of(properties[iri])))
            found.options |= dict.fromkeys(source.concepts[iri])
            found.sources += 1
    return sorted(fields.values(), key=lambda each: (-each.sources, each.kind != "text"))


@lru_cache(maxsize=8)
def _ontology(source: str) -> Ontology:
    return load_ontology(source)


def _search(
    ask: Ask, sources: list[KnownSource], fields: list[SearchField]
) -> tuple[AnswerTable, list[str]]:
    asked = [source for source in sources if source.url in ask.form.getlist("source")]
    query = []
    for iri in (each.prop.iri for each in fields):
        is_exact = ask.field(f"how {iri}") == "="
        for box, operator in (
            ("is", "=" if is_exact else "contains"),
            ("from", ">="),
            ("to", "<="),
        ):
            if value := ask.field(f"{box} {iri}").strip():
                query.append([iri, operator, value])
    if not asked or not query:
        raise InputError("fill in at least one field, and tick at least one source")
    bounds = {
        n: [x for s in asked for x in s.arguments.get(n, ())] for n in ("allow", "deny", "trust")
    }
    limits = {"max_pages": MAX_PAGES, "max_minutes": MAX_MINUTES}
    question = {"url": [source.url for source in asked], "query": json.dumps(query)}
    portal = portal_from(asked[0].arguments | bounds | limits | question)
    workspace = {"ONTOCRAWL_WORKSPACE": str(ask.context.workspace.folder), "LOG_LEVEL": "ERROR"}
    with ask.context.waiting(), closing(Worker()) as worker:
        try:
            settings = workspace | dict(ask.context.settings)
            return worker.call(_answers, portal, settings, seconds=60 * MAX_MINUTES + 30)
        except TimeoutError:
            raise OntocrawlError("the search did not end in time") from None


def _answers(portal: Portal, settings: Mapping[str, str]) -> tuple[AnswerTable, list[str]]:
    """Run a search, and return its table and report. It runs in a worker, which can be ended."""
    from ontocrawl import api

    run = asyncio.run(api.search_async(portal, None, settings))
    if run.error:
        raise run.error
    return tabulate(run.entities, run.answers, run.query, run.reader, MAX_ANSWERS), list(
        run.report()
    )
