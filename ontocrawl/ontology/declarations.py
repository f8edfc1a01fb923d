"""The crop's own statements, with which OB´ opens on its own."""

import hashlib
from collections.abc import Iterator

from rdflib import OWL, PROV, RDF, RDFS, SKOS, BNode, Graph, Literal, URIRef
from rdflib.term import Node

from ontocrawl.ontology.axioms import DOMAIN_INCLUDES, INVERSE_OF, RANGE_INCLUDES
from ontocrawl.ontology.census import BUILT_IN
from ontocrawl.ontology.crop import Crop

Triple = tuple[Node, Node, Node]
_TEXTS = {RDFS.label, RDFS.comment, SKOS.prefLabel, SKOS.altLabel, SKOS.definition}
_BOUNDS = {RDFS.domain, RDFS.range}
_AXIOMS = {
    RDFS.subClassOf,
    RDFS.subPropertyOf,
    OWL.equivalentClass,
    OWL.equivalentProperty,
    OWL.disjointWith,
    *INVERSE_OF,
    *DOMAIN_INCLUDES,
    *RANGE_INCLUDES,
}


def declarations(crop: Crop) -> list[Triple]:
    """Return the crop's classes and properties, in a fixed order and without OB's instances."""
    ontology, source = crop.ontology, crop.ontology.graph
    named = (*crop.classes, *crop.value_classes)
    classes = {URIRef(above) for iri in named for above in ontology.above[iri]}
    terms = classes | set(map(URIRef, crop.properties | crop.quantity_properties))
    triples: set[Triple] = {
        (p, RDF.type, OWL.AnnotationProperty) for p in (SKOS.altLabel, PROV.wasDerivedFrom)
    }
    for term in terms:
        for predicate, value in source.predicate_objects(term):
            if predicate in _TEXTS or (predicate == RDF.type and str(value).startswith(BUILT_IN)):
                triples.add((term, predicate, value))
            elif predicate in _BOUNDS or predicate in _AXIOMS:
                triples.update(_axiom(crop, terms, (term, predicate, value)))
    for cls in classes:
        others = set(map(URIRef, ontology.classes[str(cls)].disjoint)) & classes
        triples.update((cls, OWL.disjointWith, other) for other in others if cls < other)
        if (cls, RDF.type, SKOS.Concept) in source:
            parents = ontology.classes[str(cls)].parents
            triples.update((cls, RDFS.subClassOf, URIRef(parent)) for parent in parents)
    mentioned = {o for _, _, o in triples if str(o) in ontology.classes and isinstance(o, URIRef)}
    triples.update((cls, RDF.type, OWL.Class) for cls in classes | mentioned)
    return sorted(triples, key=lambda t: (isinstance(t[0], BNode), *map(repr, t)))


def _axiom(crop: Crop, terms: set[URIRef], triple: Triple) -> list[Triple]:
    """Return an axiom with its class expression; nothing if it reaches outside the crop."""
    term, predicate, value = triple
    ontology = crop.ontology
    whole = [triple, *_expression(ontology.graph, value)]
    for _, _, node in whole:
        if not isinstance(node, URIRef) or node in terms or str(node).startswith(BUILT_IN):
            continue
        # A domain or range with a member missing would say something else, so it stays whole.
        is_bound = predicate in _BOUNDS or predicate in RANGE_INCLUDES
        if not is_bound or str(node) in ontology.individuals:
            return []
    # Blank nodes are named after their content, so that the same ontology gives the same file.
    content = [[n if isinstance(n, URIRef | Literal) else "" for n in t] for t in whole]
    digest = hashlib.sha256(repr((term, content)).encode()).hexdigest()[:12]
    names: dict[Node, Node] = {}

    def rename(node: Node) -> Node:
        if not isinstance(node, BNode):
            return node
        return names.setdefault(node, BNode(f"b{digest}n{len(names)}"))

    return [(rename(s), p, rename(o)) for s, p, o in whole]


def _expression(graph: Graph, root: Node) -> Iterator[Triple]:
    waiting, seen = [root], set()
    while waiting:
        node = waiting.pop()
        if isinstance(node, BNode) and node not in seen:
            seen.add(node)
            for predicate, value in sorted(graph.predicate_objects(node)):
                yield node, predicate, value
                waiting.append(value)
