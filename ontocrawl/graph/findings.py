"""What a site was found to hold."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from ontocrawl.graph.grounds import class_ground, date, name_ground, part_grounds
from ontocrawl.graph.hierarchy import most_specific
from ontocrawl.graph.identity import Things
from ontocrawl.graph.index import UNKNOWN, Origin
from ontocrawl.graph.references import Statement
from ontocrawl.graph.relations import Relations, Suggestion
from ontocrawl.graph.things import Thing
from ontocrawl.graph.ways import WayChooser
from ontocrawl.items import TYPE, Entity, Relation, now
from ontocrawl.mapping.advice import Advice
from ontocrawl.mapping.models import Judge
from ontocrawl.mapping.rules import AppliedRule
from ontocrawl.site.fact_model import Part, Unread, properties_in
from ontocrawl.site.model import Table
from ontocrawl.site.site import Site
from ontocrawl.text.vocabulary import Vocabulary


@dataclass
class Findings:
    site: Site
    vocabulary: Vocabulary
    tables: list[Table]
    things: Things
    labelled: list[Statement]
    """The relations that a label names."""
    judge: Judge
    """The model that judges the relations that no label names."""
    advice: Advice
    candidates: list[Table]
    """Every table that was found, even the unlikely ones."""
    rules: list[AppliedRule]
    origin: Origin = UNKNOWN
    doubtful_matches: list[Suggestion] = field(default_factory=list)
    times: Mapping[str, str] = field(default_factory=dict)
    """By its address, when each page was read."""
    time: str = field(default_factory=now)
    """The time for pages that are not in `times`, such as the answers of search forms."""

    def bare_entities(self) -> list[Entity]:
        """Return the entities with their table's class and without relations."""
        entities = []
        for thing in sorted(self.things.all, key=lambda thing: thing.iri):
            entity = Entity(thing.iri, thing.broad_class, thing.name, list(thing.other_names))
            entity.attributes, entity.sources = list(thing.attributes), thing.sources
            entity.confidence = round(thing.confidence, 2)
            entity.grounds = [name_ground(thing, x) for x in (thing.name, *thing.other_names)]
            self.set_class(entity, thing.broad_class)
            entities += [entity, *(self._part_entity(part, entity) for part in thing.parts)]
        for entity in entities:
            date((*entity.attributes, *entity.grounds), self.times, self.time)
        return entities

    def set_class(self, entity: Entity, cls: str) -> None:
        """Give an entity one of the classes that its thing was found under."""
        ground = class_ground(self.by_iri[entity.iri], cls, self.vocabulary, self.advice)
        date([ground], self.times, self.time)
        entity.type = cls
        entity.grounds = [ground, *(each for each in entity.grounds if each.property != TYPE)]

    def relations_of(self, thing: Thing, among: Relations) -> list[Relation]:
        """Return a thing's relations, including those that lead to its parts."""
        found = among.of(thing)
        for part in thing.parts:
            first = part.attributes[0]
            found.append(Relation(part.property, part.iri, first.source, "", first.evidence))
        date(found, self.times, self.time)
        return found

    def suggestions(self) -> list[Suggestion]:
        return [*self.doubtful_matches, *self.relations.suggestions()]

    @cached_property
    def by_iri(self) -> dict[str, Thing]:
        return {thing.iri: thing for thing in self.things.all}

    @cached_property
    def relations(self) -> Relations:
        """The relations that hold if each thing has its narrowest class."""
        return self._relations(self._narrowest)

    def relations_between(self, types: Mapping[str, str]) -> Relations:
        """Return the relations that hold if the things with these IRIs have these classes."""
        crop = self.vocabulary.crop
        classes = self._narrowest | {
            self.by_iri[iri]: cls
            for iri, cls in types.items()
            if iri in self.by_iri and (cls in crop.classes or cls in crop.value_classes)
        }
        if classes == self._narrowest:
            return self.relations
        return self._relations(classes)

    def unread(self) -> list[Unread]:
        """The labelled texts that gave no value, where nothing else gave the thing one."""
        found = []
        for thing in self.things.all:
            filled = properties_in(thing.attributes, thing.parts)
            own = {x.property: x for mention in thing.mentions for x in mention.unread}
            found += [each for prop, each in own.items() if prop not in filled]
        return found

    def _relations(self, classes: Mapping[Thing, str]) -> Relations:
        chooser = WayChooser(classes, self.vocabulary, self.judge, self.advice)
        return Relations(chooser, self.things, self.labelled, self.site)

    @cached_property
    def _narrowest(self) -> dict[Thing, str]:
        return {x: most_specific(x.classes, self.vocabulary.crop) for x in self.things.all}

    def _part_entity(self, part: Part, owner: Entity) -> Entity:
        kind = self.vocabulary.ontology.classes[part.cls].labels[0].text
        sources = list(dict.fromkeys(attribute.source for attribute in part.attributes))
        label = f"{owner.label} ({kind})"
        if self.vocabulary.crop.quantity_through(
            self.vocabulary.ontology.properties[part.property]
        ):
            label = " ".join(each.value for each in part.attributes)
        entity = Entity(part.iri, part.cls, label, [], list(part.attributes), [], sources)
        entity.confidence = owner.confidence
        entity.grounds = list(part_grounds(part.cls, label, part.attributes[0]))
        return entity
