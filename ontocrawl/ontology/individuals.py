"""The instances that an ontology, or a file of known things, holds."""

from collections import defaultdict

from rdflib import OWL, RDF, BNode, Graph, URIRef

from ontocrawl.ontology.labels import individual_labels
from ontocrawl.ontology.model import (
    Class,
    Individual,
    reachable,
)


def read_individuals(
    graph: Graph, nodes: set[URIRef], classes: dict[str, Class]
) -> dict[str, Individual]:
    """The instances among `nodes`. Those that are `owl:sameAs` each other become one."""
    same: dict[str, set[str]] = defaultdict(set)
    for one, other in graph.subject_objects(OWL.sameAs):
        same[str(one)].add(str(other))
        same[str(other)].add(str(one))
    found, seen = {}, set(classes)
    for iri in sorted(map(str, nodes)):
        if iri in seen:
            continue
        seen |= (aliases := reachable(iri, same))
        individual = Individual(iri=iri, labels=[], types=set())
        for alias in map(URIRef, sorted(aliases, key=lambda alias: (alias != iri, alias))):
            if (alias, None, None) in graph:
                individual.labels += individual_labels(graph, alias)
            for predicate, value in graph.predicate_objects(alias):
                if predicate == RDF.type and str(value) in classes:
                    individual.types.add(str(value))
                elif not isinstance(value, BNode):
                    individual.values.setdefault(str(predicate), []).append(str(value))
        found[iri] = individual
    return found
