"""The graph as a file."""

import io

from starlette.responses import Response

from ontocrawl.graph.writers import EXTENSIONS, write_entities
from ontocrawl.review.context import Ask, NotFoundError

_FORMATS = {
    "ttl": "Turtle",
    "nt": "N-Triples",
    "nq": "N-Quads",
    "trig": "TriG",
    "jsonld": "JSON-LD",
    "rdf": "RDF/XML",
    "jsonl": "JSON Lines",
    "csv": "CSV",
}


def show(ask: Ask) -> Response:
    return ask.render("downloads.html", formats=_FORMATS)


def send_graph(ask: Ask) -> Response:
    if (extension := ask.request.path_params["extension"]) not in EXTENSIONS:
        raise NotFoundError(f"the formats are: {', '.join(EXTENSIONS)}")
    is_strict = "accepted-only" in ask.query
    graph = ask.context.workspace.graph(ask.query.get("portal", ""), accepted_only=is_strict)
    write_entities(file := io.BytesIO(), extension, *graph)
    return attachment(file.getvalue(), f"{'accepted' if is_strict else 'graph'}.{extension}")


def attachment(content: bytes, name: str, kind: str = "application/octet-stream") -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(content, headers=headers, media_type=kind)
