"""From a site's observations to what it holds. No page is fetched and nothing is stored."""

from collections.abc import Iterable, Mapping, MutableMapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from ontocrawl.graph.gathering import gather, settle_values
from ontocrawl.graph.hierarchy import most_specific
from ontocrawl.graph.identity import Things
from ontocrawl.graph.iris import assign_iris
from ontocrawl.graph.references import Resolver, Statement
from ontocrawl.graph.relations import Relations
from ontocrawl.graph.splits import Splits
from ontocrawl.graph.things import Thing
from ontocrawl.items import Entity, Relation
from ontocrawl.lessons import Lesson
from ontocrawl.mapping.models import Models
from ontocrawl.mapping.own_entity import own_entity
from ontocrawl.mapping.reading import read_tables
from ontocrawl.mapping.taught import Teacher
from ontocrawl.page.model import Observation
from ontocrawl.site.model import Part, Table
from ontocrawl.site.pages import Site
from ontocrawl.site.shelf import Shelf
from ontocrawl.text.vocabulary import Vocabulary


@dataclass
class Findings:
    site: Site
    vocabulary: Vocabulary
    tables: list[Table]
    things: Things
    labelled: list[Statement]

    def drafts(self) -> list[Entity]:
        """The entities, still with their broad class and without relations."""
        drafts = []
        for thing in sorted(self.things.all, key=lambda thing: thing.iri):
            entity = Entity(thing.iri, thing.broad_class, thing.name, list(thing.other_names))
            entity.attributes, entity.sources = list(thing.attributes), thing.sources
            entity.confidence = round(thing.confidence, 2)
            drafts += [entity, *(self._part_entity(part, entity) for part in thing.parts)]
        return drafts

    def entities(self) -> list[Entity]:
        """As our own pipelines finish them."""
        entities = self.drafts()
        for entity in entities:
            if classes := self.classes_of(entity.iri):
                entity.type = most_specific(classes, self.vocabulary.crop)
            entity.relations = self.relations_of(entity.iri)
        return entities

    def classes_of(self, iri: str) -> Mapping[str, float]:
        """Every class that an entity was found under, with the weight of the evidence."""
        return self.by_iri[iri].classes if iri in self.by_iri else {}

    def relations_of(self, iri: str) -> list[Relation]:
        if not (thing := self.by_iri.get(iri)):
            return []
        parts = [Relation(p.property, p.iri, p.attributes[0].source) for p in thing.parts]
        return self.relations.of(thing) + parts

    @cached_property
    def by_iri(self) -> dict[str, Thing]:
        return {thing.iri: thing for thing in self.things.all}

    @cached_property
    def relations(self) -> Relations:
        return Relations(self.things, self.labelled, self.site, self.vocabulary)

    def _part_entity(self, part: Part, owner: Entity) -> Entity:
        kind = self.vocabulary.ontology.classes[part.cls].labels[0].text
        sources = list(dict.fromkeys(attribute.source for attribute in part.attributes))
        label = f"{owner.label} ({kind})"
        return Entity(
            part.iri, part.cls, label, [], list(part.attributes), [], sources, owner.confidence
        )


def interpret(
    shelf: Shelf,
    vocabulary: Vocabulary,
    *,
    start: str,
    redirects: Mapping[str, str],
    base_iri: str,
    minted: MutableMapping[str, str],
    answers: Iterable[tuple[str, Observation]] = (),
    lessons: Sequence[Lesson] = (),
    models: Models | None = None,
) -> Findings:
    """`answers` are further pages that searches gave, each with the class searched for, if any."""
    for cls, page in answers:
        shelf.hold(page, cls)
    site = Site(shelf, start, redirects)
    teacher = Teacher(lessons, site, vocabulary)
    tables = read_tables(site, vocabulary, teacher, models)
    if any(table.cls for table in tables):
        tables += map(teacher.judged, own_entity(site, vocabulary))
    things = Things(site, vocabulary, Splits(lessons))
    gather(tables, things, site, vocabulary)
    resolver = Resolver(things, site, vocabulary, teacher)
    labelled = resolver.statements()
    tables += resolver.tables.values()
    things.settle_names()
    assign_iris(things.all, vocabulary, base_iri, minted)
    for thing in things.all:
        settle_values(thing, vocabulary)
    return Findings(site, vocabulary, tables, things, labelled)
