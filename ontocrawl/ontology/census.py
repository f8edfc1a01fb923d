"""Which IRIs a graph declares as classes, properties and individuals."""

from rdflib import OWL, RDF, RDFS, SKOS, XSD, Graph, URIRef

from ontocrawl.items import OF_EVIDENCE
from ontocrawl.ontology.model import Counts

BUILT_IN = (str(RDF), str(RDFS), str(OWL), str(XSD))


class Census:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self.classes = self._typed(OWL.Class, RDFS.Class)
        self.object_properties = self._typed(OWL.ObjectProperty)
        self.datatype_properties = self._typed(OWL.DatatypeProperty)
        annotations = self._typed(OWL.AnnotationProperty)
        typed = self.object_properties | self.datatype_properties
        self.plain_properties = self._typed(RDF.Property) - typed - annotations
        self.properties = typed | self.plain_properties
        own_types = (
            kind
            for kind in set(graph.objects(None, RDF.type))
            if isinstance(kind, URIRef) and not str(kind).startswith(BUILT_IN)
        )
        terms = self.classes | self.properties | annotations | self._typed(OWL.Ontology)
        self.individuals = self._typed(OWL.NamedIndividual, OWL.Thing, *own_types) - terms
        self.concepts = self._typed(SKOS.Concept)

    def _typed(self, *types: URIRef) -> set[URIRef]:
        return {
            subject
            for kind in types
            for subject in self._graph.subjects(RDF.type, kind)
            if isinstance(subject, URIRef) and not str(subject).startswith(BUILT_IN + OF_EVIDENCE)
        }

    @property
    def counts(self) -> Counts:
        return Counts(
            len(self.classes),
            len(self.object_properties),
            len(self.datatype_properties),
            len(self.plain_properties),
            len(self.individuals),
            len(self.concepts & self.individuals),
        )
