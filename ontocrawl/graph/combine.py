"""The entities of several portals as one graph."""

import hashlib
from collections.abc import Iterable
from dataclasses import replace

from ontocrawl.items import Entity
from ontocrawl.ontology.crop import Crop


def combine(portals: Iterable[tuple[str, Crop, list[Entity]]]) -> Iterable[Entity]:
    """Takes each portal's name, crop and entities. Only things that OB knows are joined."""
    combined: dict[str, Entity] = {}
    for name, crop, entities in portals:
        suffix = "-" + hashlib.sha256(name.encode()).hexdigest()[:6]
        namesakes = {
            e.iri for e in entities if e.iri in combined
        } - crop.ontology.individuals.keys()
        for entity in entities:
            relations = [
                replace(r, target=r.target + suffix * (r.target in namesakes))
                for r in entity.relations
            ]
            iri = entity.iri + suffix * (entity.iri in namesakes)
            entity = replace(entity, iri=iri, relations=relations)
            combined[iri] = _joined(combined[iri], entity, crop) if iri in combined else entity
    return combined.values()


def _joined(first: Entity, other: Entity, crop: Crop) -> Entity:
    """Where a property may have one value only, the first portal's stands."""
    stated = {each.property for each in first.attributes} | {r.property for r in first.relations}
    single = {
        p
        for p in stated & crop.properties.keys()
        if crop.ontology.is_single(crop.properties[p], other.type)
    }
    return replace(
        first,
        attributes=first.attributes + [a for a in other.attributes if a.property not in single],
        relations=first.relations + [r for r in other.relations if r.property not in single],
        sources=first.sources + other.sources,
    )
