"""The invariants that a model, a location map and a record must keep."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from ontocrawl.graph.translation.model import DATUM, ConfigurationError, Location, Slot, Vertex


@dataclass(frozen=True)
class Area:
    """A label's influence area: the smallest partial model that holds its data vertices."""

    root: Vertex
    vertices: frozenset[Vertex]
    data: list[Vertex]
    """In the order of the slot's attributes."""


class Configuration:
    def __init__(self, model: Vertex, locations: Mapping[Vertex, Location]) -> None:
        _check_model(model)
        self.lineage: dict[Vertex, tuple[Vertex, ...]] = {model: (model,)}
        """For each vertex, the way down to it from the root."""
        for vertex in model.walk():
            self.lineage.update({c: (*self.lineage[vertex], c) for c in vertex.children})
        labelled: dict[str, list[Vertex]] = defaultdict(list)
        for vertex in locations:
            if vertex not in self.lineage or vertex.concept != DATUM:
                raise ConfigurationError(
                    f"{vertex.name} is mapped, but is no data vertex of the model"
                )
        for vertex in (each for each in self.lineage if each.concept == DATUM):
            if vertex not in locations or not locations[vertex].label:
                raise ConfigurationError(f"the data vertex {vertex.name} has no label and index")
            labelled[locations[vertex].label].append(vertex)
        self.areas = {}
        for label, data in labelled.items():
            data.sort(key=lambda vertex: locations[vertex].number)
            for expected, vertex in enumerate(data, 1):
                if (number := locations[vertex].number) != expected:
                    raise ConfigurationError(
                        f"the indices of {label} must run from 1 to {len(data)}, "
                        f"but {vertex.name} has {number}"
                    )
            self.areas[label] = self._area(data)

    def area_of(self, slot: Slot) -> Area:
        if not (area := self.areas.get(slot.label)):
            raise ConfigurationError(f"no data vertex is mapped to the slot {slot.label}")
        if len(slot.attributes) != len(area.data):
            raise ConfigurationError(
                f"the slot {slot.label} has {len(slot.attributes)} attributes, "
                f"but {len(area.data)} data vertices are mapped to it"
            )
        return area

    def meeting_point(self, *vertices: Vertex) -> Vertex:
        """Return the vertices' lowest common ancestor. Any two areas are connected through it."""
        steps = zip(*(self.lineage[vertex] for vertex in vertices), strict=False)
        shared: list[Vertex] = [step[0] for step in steps if len(set(step)) == 1]
        return shared[-1]

    def _area(self, data: list[Vertex]) -> Area:
        root = self.meeting_point(*(self.lineage[vertex][-2] for vertex in data))
        depth = len(self.lineage[root]) - 1
        return Area(root, frozenset(v for each in data for v in self.lineage[each][depth:]), data)


def _check_model(model: Vertex) -> None:
    if not model.children:
        raise ConfigurationError(f"the model {model.name} has no edge")
    for vertex in model.walk():
        if (vertex.concept == DATUM) == bool(vertex.children):
            raise ConfigurationError(f"{vertex.name}: leaves, and only they, must be data vertices")
        for (prop, _), count in Counter((c.property, c.concept) for c in vertex.children).items():
            if count > 1:
                raise ConfigurationError(f"{vertex.name} has two children alike under {prop}")
