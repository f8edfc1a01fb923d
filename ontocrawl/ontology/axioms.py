"""Build the model from RDFS, OWL, SKOS and schema.org statements."""

from collections.abc import Iterator
from typing import cast

from rdflib import OWL, RDF, RDFS, SKOS, XSD, BNode, Graph, Literal, URIRef
from rdflib.term import Node

from ontocrawl.errors import InputError
from ontocrawl.ontology.census import BUILT_IN, Census
from ontocrawl.ontology.documents import OntologyDocument
from ontocrawl.ontology.individuals import read_individuals
from ontocrawl.ontology.labels import term_labels
from ontocrawl.ontology.model import (
    Class,
    Ontology,
    Property,
    Union,
    local_name,
    reachable,
)

_SCHEMA = ("https://schema.org/", "http://schema.org/")


def _schema(name: str) -> tuple[URIRef, ...]:
    return tuple(URIRef(namespace + name) for namespace in _SCHEMA)


DOMAIN_INCLUDES = (*_schema("domainIncludes"), URIRef("http://purl.org/dc/dcam/domainIncludes"))
RANGE_INCLUDES = (*_schema("rangeIncludes"), URIRef("http://purl.org/dc/dcam/rangeIncludes"))
INVERSE_OF = (OWL.inverseOf, *_schema("inverseOf"))
EVERYTHING = {str(iri) for iri in (OWL.Thing, RDFS.Resource, *_schema("Thing"))}
_SCHEMA_DATATYPES = {
    str(iri): str(datatype)
    for name, datatype in {
        "Text": XSD.string,
        "URL": XSD.anyURI,
        "Number": XSD.decimal,
        "Float": XSD.decimal,
        "Integer": XSD.integer,
        "Boolean": XSD.boolean,
        "Date": XSD.date,
        "DateTime": XSD.dateTime,
        "Time": XSD.time,
        "Duration": XSD.duration,
    }.items()
    for iri in _schema(name)
}
_MAXIMUM = (
    *(OWL.maxCardinality, OWL.cardinality),
    *(OWL.maxQualifiedCardinality, OWL.qualifiedCardinality),
)


def build(document: OntologyDocument) -> Ontology:
    census = Census(document.graph)
    try:
        reader = _AxiomReader(document.graph, census)
    except ValueError as error:  # a list that never ends
        raise InputError(f"cannot read {document.name}: {error}") from None
    if not reader.classes:
        raise InputError(f"{document.name} declares no classes and no SKOS concepts")
    return Ontology(
        document.name,
        document.graph,
        census.counts,
        reader.classes,
        reader.properties,
        read_individuals(document.graph, census.individuals, reader.classes),
        document.warnings,
    )


class _AxiomReader:
    def __init__(self, graph: Graph, census: Census) -> None:
        self.graph, self.census = graph, census
        self.datatypes = self._datatypes()
        self.classes: dict[str, Class] = {}
        self._unranged: set[str] = set()
        self.properties = {str(iri): self._property(iri) for iri in sorted(census.properties)}
        self._read_classes()
        self._read_keys()
        self._share_constraints()

    def _datatypes(self) -> dict[str, str]:
        """Return named kinds of literal, each with the XSD type that it is written as."""
        datatypes = dict(_SCHEMA_DATATYPES)
        for iri in _SCHEMA_DATATYPES:
            for below in self.graph.transitive_subjects(RDFS.subClassOf, URIRef(iri)):
                datatypes.setdefault(str(below), datatypes[iri])
        for custom in self.graph.subjects(RDF.type, RDFS.Datatype):
            definition = self.graph.value(custom, OWL.equivalentClass) or custom
            base = self.graph.value(definition, OWL.onDatatype) or XSD.string
            if not str(custom).startswith(BUILT_IN):
                datatypes[str(custom)] = str(base)
        for iri in (RDFS.Literal, RDF.langString, RDF.PlainLiteral, RDF.HTML, RDF.XMLLiteral):
            datatypes[str(iri)] = str(XSD.string)
        return datatypes

    def _members(self, expression: Node, operator: URIRef) -> Iterator[Node]:
        """Yield the operands of nested unions or intersections, or else the expression itself."""
        waiting, seen = [expression], {expression}
        while waiting:
            node = waiting.pop()
            operands = self.graph.value(node, operator) if isinstance(node, BNode) else None
            if operands is None:
                yield node
            else:
                waiting += (new := set(self.graph.items(operands)) - seen)
                seen |= new

    def _union(self, *expressions: Node) -> Union:
        members = (m for e in expressions for m in self._members(e, OWL.unionOf))
        return frozenset(
            str(m) for m in members if isinstance(m, URIRef) or str(m) in self.datatypes
        )

    def _unions(self, term: Node, strict: URIRef, loose: tuple[URIRef, ...]) -> set[Union]:
        stated = self.graph.objects(term, strict)
        unions = {self._union(m) for e in stated for m in self._members(e, OWL.intersectionOf)}
        unions.add(self._union(*(o for p in loose for o in self.graph.objects(term, p))))
        return {union for union in unions if union}

    def _property(self, iri: URIRef) -> Property:
        graph, types = self.graph, set(self.graph.objects(iri, RDF.type))
        prop = Property(iri=str(iri), labels=term_labels(graph, iri))
        prop.domain = {u for u in self._unions(iri, RDFS.domain, DOMAIN_INCLUDES) if _narrows(u)}
        ranges = self._unions(iri, RDFS.range, RANGE_INCLUDES)
        for union in ranges:
            literal = self._literals_in(union)
            prop.datatypes |= {self.datatypes.get(member, member) for member in literal}
            prop.is_tagged |= literal == {str(RDF.langString)}
            prop.takes_things |= bool(things := union - literal)
            prop.range |= {things} if things and _narrows(things) else set()
        if not ranges:
            self._unranged.add(prop.iri)
            prop.takes_things = OWL.DatatypeProperty not in types
            prop.datatypes = set() if iri in self.census.object_properties else {str(XSD.string)}
        self._read_value_limits(prop)
        prop.parents = set(
            map(str, (*graph[iri : RDFS.subPropertyOf], *graph[iri : OWL.equivalentProperty]))
        )
        prop.functional = OWL.FunctionalProperty in types
        prop.inverse_functional = OWL.InverseFunctionalProperty in types
        prop.inverses = {str(o) for p in INVERSE_OF for o in self._both_ways(iri, p)}
        prop.inverses |= {prop.iri} if OWL.SymmetricProperty in types else set()
        return prop

    def _literals_in(self, union: Union) -> set[str]:
        return {each for each in union if each in self.datatypes or each.startswith(str(XSD))}

    def _read_value_limits(self, prop: Property) -> None:
        """Read the data ranges that list a property's values or bound them."""
        graph = self.graph
        for stated in graph.objects(URIRef(prop.iri), RDFS.range):
            node = graph.value(stated, OWL.equivalentClass) or stated
            listed = [v for values in graph[node : OWL.oneOf] for v in graph.items(values)]
            if listed and all(isinstance(value, Literal) for value in listed):
                prop.values = frozenset(map(str, listed))
                prop.datatypes = {str(cast("Literal", listed[0]).datatype or XSD.string)}
            for facets in graph.objects(node, OWL.withRestrictions):
                pairs = (
                    pair for facet in graph.items(facets) for pair in graph.predicate_objects(facet)
                )
                prop.facets = {local_name(str(facet)): str(bound) for facet, bound in pairs}

    def _both_ways(self, term: Node, predicate: URIRef) -> set[Node]:
        return {*self.graph.objects(term, predicate), *self.graph.subjects(predicate, term)}

    def _class(self, iri: str) -> Class:
        if iri not in self.classes:
            self.classes[iri] = Class(iri=iri, labels=term_labels(self.graph, URIRef(iri)))
        return self.classes[iri]

    def _is_class(self, node: Node) -> bool:
        iri = str(node)
        special = iri.startswith(BUILT_IN) or iri in self.datatypes or iri in EVERYTHING
        return isinstance(node, URIRef) and not special

    def _read_classes(self) -> None:
        graph = self.graph
        named = {*self.census.classes, *graph.subjects(RDFS.subClassOf)}
        if self.census.concepts and not any(map(self._is_class, named - {SKOS.Concept})):
            self._read_concept_scheme()
            return
        for node in sorted(filter(self._is_class, named), key=str):
            cls = self._class(str(node))
            equivalents = self._both_ways(node, OWL.equivalentClass)
            is_listed = any((each, OWL.oneOf, None) in graph for each in (node, *equivalents))
            cls.is_enumerated = is_listed or node in _schema("Enumeration")
            for above in (*graph.objects(node, RDFS.subClassOf), *equivalents):
                for part in self._members(above, OWL.intersectionOf):
                    self._subclass(cls, part)
            for parts in graph.objects(node, OWL.intersectionOf):
                for part in graph.items(parts):
                    self._subclass(cls, part)
            for other in filter(self._is_class, equivalents):
                self._class(str(other)).parents.add(cls.iri)
            for whole in (node, *equivalents):
                for parts in (*graph[whole : OWL.unionOf], *graph[whole : OWL.disjointUnionOf]):
                    for part in filter(self._is_class, graph.items(parts)):
                        self._class(str(part)).parents.add(cls.iri)
        for prop in self.properties.values():
            for member in sorted(m for union in (*prop.domain, *prop.range) for m in union):
                if self._is_class(URIRef(member)):
                    self._class(member)
        self._read_disjointness()

    def _read_concept_scheme(self) -> None:
        """Take a SKOS scheme's concepts as the classes, for an ontology that has none."""
        for concept in sorted(self.census.concepts):
            broader = {*self.graph[concept : SKOS.broader], *self.graph[: SKOS.narrower : concept]}
            self._class(str(concept)).parents = set(map(str, broader & self.census.concepts))

    def _subclass(self, cls: Class, above: Node) -> None:
        if self._is_class(above):
            cls.parents.add(self._class(str(above)).iri)
        elif prop := self.properties.get(str(self.graph.value(above, OWL.onProperty))):
            self._restrict(cls, prop, above)

    def _restrict(self, cls: Class, prop: Property, restriction: Node) -> None:
        def stated(*predicates: URIRef) -> list[Node]:
            return [each for x in predicates for each in self.graph.objects(restriction, x)]

        only = self._union(*stated(OWL.allValuesFrom))
        counted = self._union(*stated(OWL.onClass, OWL.onDataRange))
        some = self._union(*stated(OWL.someValuesFrom)) | counted
        most = min(map(int, filter(str.isdecimal, map(str, stated(*_MAXIMUM)))), default=None)
        # A limit on the members of its whole range is a limit on all its values.
        is_whole = not stated(OWL.onClass) or not _narrows(counted)
        is_whole = is_whole or any(union <= counted for union in prop.range)
        if most == 0 and is_whole:
            prop.only[cls.iri], prop.datatypes_on[cls.iri] = frozenset(), set()
            return
        if most == 1 and is_whole:
            prop.single_on.add(cls.iri)
        elif most is not None and (counted or is_whole):
            prop.limits.append((cls.iri, most, frozenset() if is_whole else counted))
        prop.expected_on[cls.iri] = prop.expected_on.get(cls.iri, frozenset()) | only | some
        if literal := self._literals_in(only or (some if prop.iri in self._unranged else only)):
            prop.datatypes_on[cls.iri] = {self.datatypes.get(each, each) for each in literal}
        elif only and _narrows(only):
            prop.only[cls.iri] = only

    def _read_disjointness(self) -> None:
        graph = self.graph
        groups: list[list[Node]] = [list(pair) for pair in graph.subject_objects(OWL.disjointWith)]
        for axiom in graph.subjects(RDF.type, OWL.AllDisjointClasses):
            groups += [list(graph.items(members)) for members in graph[axiom : OWL.members]]
        groups += [list(graph.items(parts)) for parts in graph.objects(None, OWL.disjointUnionOf)]
        for group in groups:
            members = {str(member) for member in group} & self.classes.keys()
            for member in members:
                self.classes[member].disjoint |= members - {member}

    def _read_keys(self) -> None:
        """Make the property of each one-part key inverse-functional.

        OWL 2 DL has no inverse-functional datatype property; it says `owl:hasKey` instead.
        """
        for key in self.graph.objects(None, OWL.hasKey):
            parts = [str(part) for part in self.graph.items(key)]
            if len(parts) == 1 and parts[0] in self.properties:
                self.properties[parts[0]].inverse_functional = True

    def _share_constraints(self) -> None:
        """Give each property the limits of its superproperties, and of its inverses reversed."""
        properties = self.properties
        parents = {iri: prop.parents for iri, prop in properties.items()}
        for prop in properties.values():
            prop.inverses &= properties.keys()
            lineage = sorted(reachable(prop.iri, parents) & properties.keys())
            # The nearest comes last, and its kinds of literal hold.
            lineage.sort(key=lambda iri: len(reachable(iri, parents)))
            for above in map(properties.__getitem__, lineage):
                # schema.org's subproperties list domains of their own, which may be wider.
                if not prop.domain or (URIRef(above.iri), RDFS.domain, None) in self.graph:
                    prop.domain |= above.domain
                if prop.takes_things and (prop.iri in self._unranged or not prop.range):
                    prop.range |= above.range
                if prop.iri in self._unranged and above.iri not in self._unranged:
                    _inherit_range(prop, above)
                prop.functional |= above.functional
        for prop in properties.values():
            for inverse in (properties[iri] for iri in prop.inverses):
                prop.domain = prop.domain or set(inverse.range)
                prop.range = prop.range or set(inverse.domain)
                prop.functional |= inverse.inverse_functional
                prop.inverse_functional |= inverse.functional


def _inherit_range(prop: Property, above: Property) -> None:
    if prop.datatypes and above.datatypes:
        prop.datatypes, prop.is_tagged = above.datatypes, above.is_tagged
        prop.values, prop.facets = above.values, above.facets
        prop.takes_things &= above.takes_things
    elif prop.takes_things:
        prop.datatypes = set()


def _narrows(union: Union) -> bool:
    return union.isdisjoint(EVERYTHING)
