"""Read result pages as a portal's pages are read, and check what they show against the query."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from ontocrawl.forms.deepweb.query import Condition
from ontocrawl.graph.findings import Findings
from ontocrawl.graph.interpret import interpret
from ontocrawl.graph.stages import entities_of
from ontocrawl.items import IRI, Entity
from ontocrawl.ontology.model import local_name
from ontocrawl.page.model import Observation
from ontocrawl.site.shelf import Shelf
from ontocrawl.text.vocabulary import Vocabulary


@dataclass(frozen=True)
class Reader:
    vocabulary: Vocabulary
    cls: str
    """What the results are expected to be; empty if they may be anything."""

    def findings(
        self,
        answers: Sequence[Observation],
        details: Sequence[Observation],
        base_iri: str = "urn:ontocrawl:",
    ) -> Findings:
        shelf = Shelf.of(details)
        for page in answers:
            shelf.hold(page, self.cls)
        return interpret(
            shelf,
            self.vocabulary,
            start="",
            redirects={},
            base_iri=base_iri,
            minted={},
        )

    def entities(self, findings: Findings) -> dict[str, Entity]:
        """With their final classes and relations, by IRI."""
        return {entity.iri: entity for entity in entities_of(findings)}

    def candidates(self, entities: Mapping[str, Entity]) -> list[Entity]:
        is_a = self.vocabulary.ontology.is_a
        return [each for each in entities.values() if not self.cls or is_a(each.type, self.cls)]

    def values(self, entity: Entity, prop: str, entities: Mapping[str, Entity]) -> Iterator[str]:
        """Its own, the names of what it is related to, and those of its dependent objects."""
        for attribute in entity.attributes:
            if attribute.property == prop:
                known = attribute.datatype == IRI and self.vocabulary.ontology.individuals.get(
                    attribute.value
                )
                yield attribute.value
                yield from [local_name(known.iri), *(x.text for x in known.labels)] if known else ()
        for relation in entity.relations:
            if target := entities.get(relation.target):
                if relation.property == prop:
                    yield from (target.label, *target.alt_labels)
                elif target.type in self.vocabulary.crop.dependents:
                    yield from (each.value for each in target.attributes if each.property == prop)

    def verdict(
        self, entity: Entity, query: Iterable[Condition], entities: Mapping[str, Entity]
    ) -> bool | None:
        """Whether it answers the query; None if no value fails but one is missing."""
        verdict: bool | None = True
        for condition in query:
            if not (values := list(self.values(entity, condition.prop.iri, entities))):
                verdict = None
            elif not any(map(condition.holds, values)):
                return False
        return verdict
