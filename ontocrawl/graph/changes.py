"""What differs between two graphs of one portal."""

from collections.abc import Container, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from ontocrawl.items import LABEL, TYPE, Entity

ALT_LABEL = "http://www.w3.org/2004/02/skos/core#altLabel"
PropertyValue = tuple[str, str]
"""A property, and a literal or an IRI."""


class Change(NamedTuple):
    entity: Entity
    added: list[PropertyValue]
    removed: list[PropertyValue]


@dataclass
class Changes:
    new: list[Entity]
    changed: list[Change]
    gone: list[Entity]

    @property
    def iris(self) -> set[str]:
        return {each.iri for each in (*self.new, *self.gone, *(x.entity for x in self.changed))}

    def among(self, iris: Container[str]) -> "Changes":
        new, gone = ([x for x in each if x.iri in iris] for each in (self.new, self.gone))
        return Changes(new, [x for x in self.changed if x.entity.iri in iris], gone)


def changes_between(before: Iterable[Entity], after: Iterable[Entity]) -> Changes:
    """Return the new, changed and gone entities.

    An entity that is only shown on other pages now has not changed.
    """
    earlier, changes = {entity.iri: entity for entity in before}, Changes([], [], [])
    for entity in after:
        if not (was := earlier.pop(entity.iri, None)):
            changes.new.append(entity)
        elif was != entity and (now := facts_of(entity)) != (then := facts_of(was)):
            changes.changed.append(Change(entity, sorted(now - then), sorted(then - now)))
    changes.gone = list(earlier.values())
    return changes


def facts_of(entity: Entity) -> set[PropertyValue]:
    return {
        (TYPE, entity.type),
        (LABEL, entity.label),
        *((ALT_LABEL, name) for name in entity.alt_labels),
        *((each.property, each.value) for each in entity.attributes),
        *((each.property, each.target) for each in entity.relations),
    }
