"""Read result pages as a portal's pages are read, and check what they show against the query."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from ontocrawl.forms.deepweb.columns import NAMES, ResultColumn, column_for, result_columns
from ontocrawl.forms.deepweb.query import Condition
from ontocrawl.graph.findings import Findings
from ontocrawl.graph.interpret import interpret
from ontocrawl.graph.stages import entities_of
from ontocrawl.items import IRI, Attribute, Entity, Evidence
from ontocrawl.lessons import BY_THE_QUERY, ClassKey, Lesson
from ontocrawl.mapping.survey import Survey
from ontocrawl.mapping.values.columns import label_id
from ontocrawl.ontology.model import Property, local_name
from ontocrawl.page.model import Observation
from ontocrawl.site.shelf import Shelf
from ontocrawl.site.site import Site
from ontocrawl.text.vocabulary import Vocabulary

_NAMED, _MAX_SURVEYED = 0.9, 10


@dataclass
class Reader:
    vocabulary: Vocabulary
    cls: str
    """What the results are expected to be; empty if they may be anything."""
    query: Sequence[Condition] = ()
    lessons: Sequence[Lesson] = ()
    adopted: dict[str, str] = field(default_factory=dict)
    """By their ids, the columns whose properties only the query has shown. Lessons overrule it."""
    headings: dict[str, str] = field(default_factory=dict)
    """Those of the adopted columns."""

    def findings(
        self,
        answers: Sequence[Observation],
        details: Sequence[Observation],
        base_iri: str = "urn:ontocrawl:",
    ) -> Findings:
        shelf = Shelf.of(details)
        for page in answers:
            shelf.hold(page, self.cls)
        findings = interpret(
            Survey(Site(shelf, "", {}), self.vocabulary),
            base_iri=base_iri,
            minted={},
            lessons=[*self._adoptions(), *self.lessons],
        )
        if prop := self.adopted.get(NAMES):
            for thing in findings.things.all:
                if self.vocabulary.ontology.is_a(thing.broad_class, self.cls):
                    grounds = thing.sources[0], thing.name, (Evidence("query"),)
                    name = Attribute(prop, thing.name, None, *grounds)
                    thing.attributes = [*thing.attributes, name]
        return findings

    def _adoptions(self) -> Iterator[Lesson]:
        for column in (each for each in self.adopted if each not in self._spoken()):
            family = ClassKey(self.vocabulary.family(self.cls)[-1])
            yield Lesson(family, "column", self.adopted[column], column, by=BY_THE_QUERY)

    def names_class(self, text: str) -> bool:
        return self.vocabulary.classes("en").match(text).get(self.cls, 0) >= _NAMED

    def columns(
        self, answers: Sequence[Observation], details: Sequence[Observation] = ()
    ) -> list[ResultColumn]:
        asked = [condition.prop for condition in self.query]
        columns = result_columns(self.findings(answers, details), self.cls, asked)
        for column in columns:
            column.prop = column.prop or self.adopted.get(column.id, "")
        return columns

    def column_for(self, condition: Condition, columns: list[ResultColumn]) -> ResultColumn | None:
        """Find a condition's column among those that no person or advisor has spoken about."""
        spoken = self._spoken()
        free = [column for column in columns if column.prop or column.id not in spoken]
        return column_for(condition, free, self.vocabulary.crop.properties_of(self.cls))

    def adopt(self, column: ResultColumn, prop: Property) -> None:
        column.prop = self.adopted[column.id] = prop.iri
        self.headings[column.id] = column.heading or column.texts[0]

    def remarks(self) -> Iterator[str]:
        for column in sorted(self.adopted.keys() - self._spoken()):
            name = self.vocabulary.crop.properties[self.adopted[column]].name
            yield f"took the column {self.headings[column]!r} for {name}"

    def _spoken(self) -> set[str]:
        """Return the ids of the columns that lessons are about.

        A person's lesson names a column by its heading, and advice by its id.
        """
        parts = {each.part for each in self.lessons if each.topic == "column" and each.answer}
        return parts | {label_id("label", part) for part in parts}

    def complete_columns(
        self, answers: Sequence[Observation], details: Sequence[Observation]
    ) -> None:
        """Look for a column for each property that is asked about and has none."""
        step = len(answers) // _MAX_SURVEYED + 1
        columns = self.columns(answers[::step], details[:_MAX_SURVEYED]) if self.query else []
        self.adopt_among(columns, self.query)

    def adopt_among(self, columns: list[ResultColumn], conditions: Sequence[Condition]) -> None:
        for condition in conditions:
            if all(column.prop != condition.prop.iri for column in columns):
                if column := self.column_for(condition, columns):
                    self.adopt(column, condition.prop)

    def entities(self, findings: Findings) -> dict[str, Entity]:
        """Return the entities with their final classes and relations, by IRI."""
        return {entity.iri: entity for entity in entities_of(findings)}

    def candidates(self, entities: Mapping[str, Entity]) -> list[Entity]:
        is_a = self.vocabulary.ontology.is_a
        return [each for each in entities.values() if not self.cls or is_a(each.type, self.cls)]

    def values(self, entity: Entity, prop: str, entities: Mapping[str, Entity]) -> Iterator[str]:
        """Yield an entity's values of a property: literals, related names, and its parts'."""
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

    def matches(
        self, entity: Entity, query: Iterable[Condition], entities: Mapping[str, Entity]
    ) -> bool | None:
        """Tell whether it answers the query; None if no value fails but one is missing."""
        verdict: bool | None = True
        for condition in query:
            if not (values := list(self.values(entity, condition.prop.iri, entities))):
                verdict = None
            elif not any(map(condition.holds, values)):
                return False
        return verdict
