"""The results of all sources as one graph: merged, filtered by the query, and ranked."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from ontocrawl.forms.deepweb.query import Condition
from ontocrawl.forms.deepweb.ranking import rank
from ontocrawl.forms.deepweb.results import Reader
from ontocrawl.graph.merging import merge_entities
from ontocrawl.items import RANK, Attribute, Entity
from ontocrawl.text.values import XSD

_MAX_SHOWN, _MAX_LENGTH = 3, 40


@dataclass
class Answers:
    ranked: list[tuple[Entity, float]] = field(default_factory=list)
    entities: list[Entity] = field(default_factory=list)
    """The answers, best first, and then what they are related to."""
    unchecked: int = 0
    checked: int = 0
    failing: dict[Condition, Counter[str]] = field(default_factory=dict)
    """For each condition, the values of the results that fail it."""

    def rejections(self) -> Iterator[str]:
        """Yield a line for each condition that left results out.

        A site may match by other rules than ours, or write a value in another way.
        """
        for condition, values in self.failing.items():
            loose = replace(condition, operator="contains")
            near = [x for x in values if condition.kind == "text" and loose.holds(x)]
            line = f"Results that fail {condition} and were left out: {values.total()}"
            if near or not self.ranked:
                shown = sorted(near or values, key=lambda value: -values[value])[:_MAX_SHOWN]
                line += f", with values such as {', '.join(repr(x[:_MAX_LENGTH]) for x in shown)}"
            yield f"{line} (contains would keep those)" if near else line


def federate(graphs: Sequence[list[Entity]], query: Sequence[Condition], reader: Reader) -> Answers:
    """Merge the sources' results, keep those that answer the query, and rank them.

    Merging comes first, since one source may show a value that another hides.
    """
    crop, graphs = reader.vocabulary.crop, [graph for graph in graphs if graph]
    merged = (
        merge_entities(graphs, [crop], local_iris=True).entities
        if graphs[1:]
        else [e for g in graphs for e in g]
    )
    entities = {entity.iri: entity for entity in merged}
    verdicts = [
        (each, reader.matches(each, query, entities)) for each in reader.candidates(entities)
    ]
    matches = [entity for entity, verdict in verdicts if verdict]
    failing: dict[Condition, Counter[str]] = {}
    for entity in (each for each, verdict in verdicts if verdict is False):
        unmet = next(x for x in query if reader.matches(entity, [x], entities) is False)
        value = next(reader.values(entity, unmet.prop.iri, entities))
        failing.setdefault(unmet, Counter())[value] += 1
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
    return Answers(ranked, list(kept.values()), unchecked, len(verdicts) - unchecked, failing)
