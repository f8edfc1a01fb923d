"""How the terms of an authority list correspond to those of an ontology."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property
from itertools import product

from rdflib import OWL, RDF, RDFS, SKOS, URIRef

from ontocrawl.ontology.labels import spell_out
from ontocrawl.ontology.model import Ontology, local_name, reachable

WIKIDATA = "http://www.wikidata.org/prop/direct/"
_SAME = OWL.equivalentClass, OWL.equivalentProperty, SKOS.exactMatch
_UP = RDFS.subClassOf, RDFS.subPropertyOf, SKOS.broadMatch, URIRef(WIKIDATA + "P279")
_WITHIN = SKOS.broader, SKOS.inScheme, SKOS.topConceptOf
_HOLDS = SKOS.narrower, SKOS.hasTopConcept, SKOS.member
Pairs = Callable[[str], Iterable[tuple[str, str]]]
"""For a predicate, the subjects and objects of its statements."""
Edges = dict[str, set[str]]


class Alignment:
    """A statement that maps two terms may be in either document."""

    def __init__(self, ontology: Ontology, listed: Pairs) -> None:
        self._ontology, self._listed = ontology, listed
        self._same = self._edges(_SAME, _SAME)
        self._up = self._edges((*_SAME, *_UP), (*_SAME, SKOS.narrowMatch))
        self._down = self._edges((*_SAME, SKOS.narrowMatch), (*_SAME, *_UP))
        self._close = self._edges([SKOS.closeMatch], [SKOS.closeMatch])
        self.above, self.classes = cache(self._above), cache(self._classes)
        self.possible_classes = cache(self._possible_classes)
        self.properties = cache(self._properties)

    def _above(self, term: str) -> frozenset[str]:
        return reachable(term, self._up)

    def _classes(self, kind: str) -> frozenset[str]:
        """Return the narrowest of the ontology's classes that every instance of `kind` has."""
        return self._narrowest(self.above(kind) & self._ontology.classes.keys())

    def _possible_classes(self, kind: str) -> frozenset[str]:
        """Return the classes that some instances of `kind` have: narrower, close or named alike."""
        classes = self._ontology.classes
        near = (reachable(x, self._same) for y in self.above(kind) for x in self._close.get(y, ()))
        if found := reachable(kind, self._down).union(*near) & classes.keys():
            return frozenset(found)
        name = spell_out(local_name(kind)).casefold()
        return frozenset(
            iri
            for iri, cls in classes.items()
            if any(x.text.casefold() == name for x in cls.labels)
        )

    def _properties(self, predicate: str) -> frozenset[str]:
        """Return the ontology's properties that hold a predicate's values."""
        own = self._ontology.properties.keys()
        same = reachable(predicate, self._same).union(self._close.get(predicate, ())) & own
        if same - {predicate} or predicate.startswith(self._ontology.identity):
            return frozenset(same)
        below = (reachable(predicate, self._down) & own) - same
        return frozenset(same | (below if len(below) == 1 else self.above(predicate) & own))

    @cached_property
    def concept_classes(self) -> dict[str, frozenset[str]]:
        """For the concepts in a scheme, or under a concept, that is mapped to a class."""
        members, found = self._edges(_HOLDS, _WITHIN), defaultdict(set)
        for cls in self._ontology.classes if members else ():
            for top in reachable(cls, self._down).union(self._close.get(cls, ())) & members.keys():
                for concept in reachable(top, members) - {top}:
                    found[concept].add(cls)
        narrowest = cache(self._narrowest)
        return {concept: narrowest(frozenset(classes)) for concept, classes in found.items()}

    def keys(self) -> set[tuple[str, ...]]:
        """Return the ontology's properties whose values together identify a thing."""
        kind = str(OWL.InverseFunctionalProperty)
        stated = [[prop] for prop, each in self._pairs(RDF.type) if each == kind]
        first, rest = dict(self._pairs(RDF.first)), dict(self._pairs(RDF.rest))
        onward = {node: [after] for node, after in rest.items()}
        for _, head in self._pairs(OWL.hasKey):
            stated.append([first[node] for node in reachable(head, onward) if node in first])
        return {
            tuple(sorted(own))
            for parts in filter(None, stated)
            for own in product(*map(self.properties, parts))
        }

    def _narrowest(self, classes: Iterable[str]) -> frozenset[str]:
        above, classes = self._ontology.above, list(classes)
        return frozenset(x for x in classes if not any(above[x] < above[y] for y in classes))

    def _pairs(self, predicate: URIRef) -> Iterator[tuple[str, str]]:
        yield from ((str(s), str(o)) for s, o in self._ontology.graph.subject_objects(predicate))
        yield from self._listed(str(predicate))

    def _edges(self, forth: Iterable[URIRef], back: Iterable[URIRef]) -> Edges:
        edges: Edges = defaultdict(set)
        for one, other in (pair for predicate in forth for pair in self._pairs(predicate)):
            edges[one].add(other)
        for one, other in (pair for predicate in back for pair in self._pairs(predicate)):
            edges[other].add(one)
        return edges
