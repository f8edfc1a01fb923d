"""Entities of one portal that may be one thing."""

from collections.abc import Sequence

from ontocrawl.graph.likenesses import Named, likenesses
from ontocrawl.items import Entity
from ontocrawl.ontology.model import Individual, Label
from ontocrawl.text.vocabulary import Vocabulary


def likely_duplicates(
    entities: Sequence[Entity], vocabulary: Vocabulary
) -> list[tuple[Entity, Entity]]:
    """Return pairs of related classes whose names are the same, or differ by a slip or by initials.

    The one with fewer statements comes first, since it is the one to merge into the other.
    """
    things = [x for x in entities if x.type not in vocabulary.crop.dependents]
    entries = {Individual(iri=x.iri, labels=[Label(x.label)], types={x.type}): x for x in things}
    named = [Named([x.label, *x.alt_labels], x.type in vocabulary.person_classes) for x in things]
    pairs: dict[tuple[str, str], tuple[Entity, Entity]] = {}
    for entity, alike in zip(things, likenesses(named, entries), strict=True):
        for other in map(entries.__getitem__, alike):
            if other is not entity and vocabulary.are_kin(entity.type, other.type):
                lesser, greater = sorted((entity, other), key=_size)
                pairs[lesser.iri, greater.iri] = lesser, greater
    return list(pairs.values())


def _size(entity: Entity) -> tuple[int, int, str]:
    return len(entity.attributes) + len(entity.relations), len(entity.label), entity.iri
