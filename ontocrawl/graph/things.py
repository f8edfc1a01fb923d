"""A thing, while the mentions that are one and the same are being joined into it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ontocrawl.items import Attribute
from ontocrawl.memo import shared_mapping
from ontocrawl.site.fact_model import Part
from ontocrawl.site.model import Mention, Table


@dataclass(eq=False, slots=True)
class Thing:
    """One thing on a site, with all the mentions that stand for it."""

    name: str
    broad_class: str
    confidence: float
    table: Table
    """The table that gave it its class."""
    mentions: list[Mention] = field(default_factory=list)
    classes: Mapping[str, float] = field(default_factory=dict)
    """Every class that it was found under, with the weight of the evidence."""
    other_names: tuple[str, ...] = ()
    attributes: Sequence[Attribute] = ()
    parts: Sequence[Part] = ()
    iri: str = ""
    known_classes: tuple[str, ...] = ()
    """The classes of the known instance that it is."""
    link: Attribute | None = None
    """Its link to the known thing that it is, if it cannot have that one's IRI."""

    def add_classes(self, classes: Mapping[str, float]) -> None:
        more = {cls: weight for cls, weight in classes.items() if weight > self.classes.get(cls, 0)}
        self.classes = shared_mapping({**self.classes, **more})

    @property
    def sources(self) -> list[str]:
        return list(dict.fromkeys(mention.host.url for mention in self.mentions))


Pair = tuple[Thing, Thing]


def pair_of(one: Thing, other: Thing) -> Pair:
    """Return a key for two things that is the same in either order, and smaller than a set."""
    return (one, other) if id(one) < id(other) else (other, one)
