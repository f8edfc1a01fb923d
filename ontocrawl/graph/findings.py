"""What a site was found to hold."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from ontocrawl.graph.hierarchy import most_specific
from ontocrawl.graph.identity import Things
from ontocrawl.graph.index import UNKNOWN, Origin
from ontocrawl.graph.references import Statement
from ontocrawl.graph.relations import Relations
from ontocrawl.graph.things import Thing
from ontocrawl.graph.ways import WayChooser
from ontocrawl.items import Entity
from ontocrawl.mapping.advice import Advice
from ontocrawl.mapping.models import Judge
from ontocrawl.mapping.rules import AppliedRule
from ontocrawl.site.model import Part, Table, Unread, properties_in
from ontocrawl.site.pages import Site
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
    """Of the others."""
    advice: Advice
    candidates: list[Table]
    """Every table that was found, even the unlikely ones."""
    rules: list[AppliedRule]
    origin: Origin = UNKNOWN

    def bare_entities(self) -> list[Entity]:
        """With their table's class and without relations."""
        entities = []
        for thing in sorted(self.things.all, key=lambda thing: thing.iri):
            entity = Entity(thing.iri, thing.broad_class, thing.name, list(thing.other_names))
            entity.attributes, entity.sources = list(thing.attributes), thing.sources
            entity.confidence = round(thing.confidence, 2)
            entities += [entity, *(self._part_entity(part, entity) for part in thing.parts)]
        return entities

    @cached_property
    def by_iri(self) -> dict[str, Thing]:
        return {thing.iri: thing for thing in self.things.all}

    @cached_property
    def relations(self) -> Relations:
        """Those that hold if each thing has its narrowest class."""
        return self._relations(self._narrowest)

    def relations_between(self, types: Mapping[str, str]) -> Relations:
        """Those that hold if the things with these IRIs have these classes."""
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
        return Entity(
            part.iri, part.cls, label, [], list(part.attributes), [], sources, owner.confidence
        )
