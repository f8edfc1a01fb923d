"""Changes as a SPARQL Update that touches one named graph."""

import re
from collections.abc import Iterable, Iterator, Sequence

import pyoxigraph as ox

from ontocrawl.errors import InputError
from ontocrawl.graph.rdf import quads_of
from ontocrawl.items import Entity

_BEFORE_U = re.compile(r"(?<=\\\\)[uU](?=[0-9A-Fa-f]{4})")


def sparql_update(
    before: Sequence[Entity] | None, after: Sequence[Entity], graph: str, *, is_exact: bool = True
) -> Iterator[str]:
    """Yield the lines of an update. With nothing `before`, it drops the graph first.

    Unless `is_exact`, the store may lack some of `before`, so all of `after` is inserted.
    """
    try:
        name = ox.NamedNode(graph)
    except ValueError as error:
        raise InputError(f"the graph's name must be an IRI, not {graph!r}: {error}") from None
    held = {entity.iri: entity for entity in before} if before and is_exact else {}
    same = {entity.iri for entity in after if held.get(entity.iri) == entity}
    old, new = (_triples(x for x in side if x.iri not in same) for side in (before or (), after))
    if before is None:
        yield f"DROP SILENT GRAPH {name} ;"
    for verb, triples in (("DELETE", old - new), ("INSERT", new - old if is_exact else new)):
        if triples:
            yield f"{verb} DATA {{ GRAPH {name} {{"
            yield from sorted(triples)
            yield "} } ;"


def _triples(entities: Iterable[Entity]) -> set[str]:
    # Some stores expand \u before they parse, so a backslash in a text must not meet a "u".
    return {
        _BEFORE_U.sub(lambda found: f"\\U{ord(found[0]):08X}", f"  {quad.triple} .")
        for entity in entities
        for quad in quads_of(entity, named=False)
    }
