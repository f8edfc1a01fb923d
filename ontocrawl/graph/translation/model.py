"""Records, knowledge models, location maps and knowledge entities."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ontocrawl.errors import InputError

DATUM = "DATUM"
"""The concept of a data vertex."""


class ConfigurationError(InputError):
    """A record, a model and a location map that do not fit together."""


@dataclass(slots=True)
class Slot:
    """A part of a record; a whole record is its root slot.

    Each attribute is a set of values, empty where one is missing.
    """

    label: str
    attributes: Sequence[Sequence[Any]]
    children: Sequence["Slot"] = ()


@dataclass(eq=False)
class Vertex:
    """A vertex of a knowledge model; a whole model is its root vertex.

    `property` is that of the edge from its parent.
    """

    name: str
    concept: str
    property: str = ""
    children: list["Vertex"] = field(default_factory=list)

    def walk(self) -> Iterator["Vertex"]:
        yield self
        for child in self.children:
            yield from child.walk()


class Location(NamedTuple):
    """Which attribute, counted from 1, of which slots fills a data vertex."""

    label: str
    number: int


@dataclass(eq=False, slots=True)
class Instance:
    """An instance of a vertex; a knowledge entity is its root instance.

    Its identity is the paper's unique name.
    """

    vertex: Vertex
    children: list["Instance"] = field(default_factory=list)
    values: Sequence[Any] = ()


ModelStep = tuple[str, str]
"""A property and the concept that it leads to."""


def model_from_paths(
    concept: str, paths: Mapping[tuple[ModelStep, ...], Location]
) -> tuple[Vertex, dict[Vertex, Location]]:
    """Return the smallest model that has these paths to data vertices, and its location map."""
    vertices: dict[tuple[ModelStep, ...], Vertex] = {(): Vertex(concept, concept)}
    for path in paths:
        for depth, (prop, target) in enumerate(path, 1):
            if path[:depth] not in vertices:
                parent = vertices[path[: depth - 1]]
                vertices[path[:depth]] = Vertex(f"{parent.name} / {prop}", target, prop)
                parent.children.append(vertices[path[:depth]])
    return vertices[()], {vertices[path]: location for path, location in paths.items()}
