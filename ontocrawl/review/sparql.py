"""`/sparql`: the SPARQL 1.1 protocol for programs, and a query page for browsers."""

import csv
import io

from starlette.responses import Response

from ontocrawl.errors import InputError, OntocrawlError, check_names
from ontocrawl.graph.merging import join_portals
from ontocrawl.graph.rdf import prefixes_of
from ontocrawl.graph.rows import as_cell
from ontocrawl.graph.writers import write_entities
from ontocrawl.review.context import Ask
from ontocrawl.review.downloads import attachment
from ontocrawl.review.engine import MAX_SECONDS, Query, ResultTable
from ontocrawl.review.syntax import QuerySyntaxError

_DOWNLOADS = {"csv": "text/csv", "json": "application/sparql-results+json", "ttl": "text/turtle"}
_EXAMPLES = {
    "Instances by class": (
        "SELECT ?class (COUNT(DISTINCT ?thing) AS ?instances)\n"
        "WHERE { ?thing a ?class ; prov:wasDerivedFrom ?page }\n"
        "GROUP BY ?class\nORDER BY DESC(?instances)"
    ),
    "Things and their names": (
        "SELECT DISTINCT ?thing ?name ?class\n"
        "WHERE { ?thing a ?class ; rdfs:label ?name ; prov:wasDerivedFrom [] }\n"
        "ORDER BY ?name\nLIMIT 100"
    ),
    "Pages that say the most": (
        "SELECT ?page (COUNT(*) AS ?statements)\nWHERE { GRAPH ?page { ?s ?p ?o } }\n"
        "GROUP BY ?page\nORDER BY DESC(?statements)\nLIMIT 20"
    ),
}


def answer(ask: Ask) -> Response:
    kind = ask.request.headers.get("content-type", "").partition(";")[0].strip().lower()
    given = [*ask.request.query_params.multi_items(), *ask.form.multi_items()]

    def values(name: str) -> list[str]:
        return [str(value) for key, value in given if key == name]

    if values("update") or kind == "application/sparql-update":
        return ask.refuse("this endpoint only reads; it takes no updates", 403)
    texts = (
        [ask.body.decode(errors="replace")]
        if kind == "application/sparql-query"
        else values("query")
    )
    prefixes = prefixes_of(portal.crop for portal in ask.portals)
    query = Query("".join(texts), prefixes, values("default-graph-uri"), values("named-graph-uri"))
    if extension := ask.query.get("download"):
        return _download(ask, query, extension)
    if ask.is_from_a_browser and "sparql-results" not in ask.request.headers["accept"]:
        return _page(ask, query)
    if len(texts) != 1:
        raise InputError("give one query, as the SPARQL 1.1 protocol has it")
    result = _run(ask, query, ask.request.headers.get("accept", ""))
    assert not isinstance(result, ResultTable)
    return Response(result[0], media_type=result[1])


def _download(ask: Ask, query: Query, extension: str) -> Response:
    check_names([extension], _DOWNLOADS, "format")
    result = _run(ask, query, _DOWNLOADS[extension])
    assert not isinstance(result, ResultTable)
    content, kind = result
    if not kind.startswith(_DOWNLOADS[extension]):
        raise InputError(f"this kind of query has no results in .{extension}")
    if extension == "csv":  # it is for a spreadsheet, which would run a formula
        rows = csv.reader(io.StringIO(content.decode(), newline=""))
        csv.writer(safe := io.StringIO()).writerows(map(as_cell, row) for row in rows)
        content = safe.getvalue().encode()
    return attachment(content, f"results.{extension}", kind)


def _page(ask: Ask, query: Query) -> Response:
    table, problem = None, None
    try:
        table = _run(ask, query, None) if query.text.strip() else None
    except OntocrawlError as error:
        problem = error
    return ask.render(
        "sparql.html",
        400 if problem else 200,
        query=query.text or next(iter(_EXAMPLES.values())),
        examples=_EXAMPLES,
        prefixes=query.prefixes,
        table=table,
        problem=problem,
        is_syntax=isinstance(problem, QuerySyntaxError),
        classes=sorted({iri for portal in ask.portals for iri in portal.crop.classes}),
        properties=sorted({iri for portal in ask.portals for iri in portal.crop.properties}),
        seconds=MAX_SECONDS,
        owners=[(portal.id, portal.reading.index.by_iri) for portal in ask.portals],
    )


def _run(ask: Ask, query: Query, accept: str | None) -> ResultTable | tuple[bytes, str]:
    engine, portals = ask.context.engine, ask.portals
    if engine.version != (version := [portal.validation for portal in portals]):
        crops, file = [portal.crop for portal in portals], io.BytesIO()
        entities = join_portals([portal.graph() for portal in portals] or [[]], crops).entities
        write_entities(file, "nq", entities, crops)
        engine.hold(file.getvalue(), version)
    with ask.context.waiting():
        return engine.ask(query, accept)
