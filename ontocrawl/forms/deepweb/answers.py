"""The results of all sources as one graph: merged, filtered by the query, and ranked."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ontocrawl.forms.deepweb.query import Condition
from ontocrawl.forms.deepweb.ranking import rank
from ontocrawl.forms.deepweb.results import Reader
from ontocrawl.graph.merging import merge_entities
from ontocrawl.items import RANK, Attribute, Entity
from ontocrawl.text.values import XSD


@dataclass
class Answers:
    ranked: list[tuple[Entity, float]] = field(default_factory=list)
    entities: list[Entity] = field(default_factory=list)
    """The answers, best first, and then what they are related to."""
    unchecked: int = 0
    checked: int = 0


def federate(graphs: Sequence[list[Entity]], query: Sequence[Condition], reader: Reader) -> Answers:
    """Merging comes first, since one source may show a value that another hides."""
    crop, graphs = reader.vocabulary.crop, [graph for graph in graphs if graph]
    merged = (
        merge_entities(graphs, [crop], local_iris=True).entities
        if graphs[1:]
        else [e for g in graphs for e in g]
    )
    entities = {entity.iri: entity for entity in merged}
    verdicts = [
        (each, reader.verdict(each, query, entities)) for each in reader.candidates(entities)
    ]
    matches = [entity for entity, verdict in verdicts if verdict]
    ranked = rank(matches, entities, len(crop.properties_of(reader.cls)))
    kept = {entity.iri: entity for entity, _ in ranked}
    refused = {entity.iri for entity, verdict in verdicts if not verdict}
    related = {relation.target for entity in matches for relation in entity.relations} - refused
    kept |= {iri: entities[iri] for iri in sorted(related & entities.keys())}
    for entity in kept.values():
        entity.relations = [
            r for r in entity.relations if r.target in kept or r.target not in entities
        ]
    for place, (entity, _) in enumerate(ranked, 1):
        entity.attributes.append(Attribute(RANK, str(place), XSD + "integer"))
    unchecked = sum(verdict is None for _, verdict in verdicts)
    return Answers(ranked, list(kept.values()), unchecked, len(verdicts) - unchecked)
