"""The instances that an ontology holds."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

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
    """Return the instances among `nodes`. Those that are `owl:sameAs` each other become one."""
    same = ((str(one), str(other)) for one, other in graph.subject_objects(OWL.sameAs))
    found = {}
    for iri, *aliases in without_aliases(set(map(str, nodes)) - classes.keys(), same):
        individual = Individual(iri=iri, labels=[], types=set())
        for alias in map(URIRef, (iri, *aliases)):
            if (alias, None, None) in graph:
                individual.labels += individual_labels(graph, alias)
            for predicate, value in graph.predicate_objects(alias):
                if predicate == RDF.type and str(value) in classes:
                    individual.types.add(str(value))
                elif not isinstance(value, BNode):
                    individual.values.setdefault(str(predicate), []).append(str(value))
        found[iri] = individual
    return found


def without_aliases(iris: Iterable[str], same: Iterable[tuple[str, str]]) -> Iterator[list[str]]:
    """Yield each thing once: its first IRI, and then those that it is the same as."""
    edges: dict[str, set[str]] = defaultdict(set)
    for one, other in same:
        edges[one].add(other)
        edges[other].add(one)
    seen: set[str] = set()
    for iri in sorted(iris):
        if iri not in seen:
            seen |= (aliases := reachable(iri, edges))
            yield [iri, *sorted(aliases - {iri})]
