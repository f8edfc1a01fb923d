"""Facts about a thing, and the references, parts and misses that come of reading them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ontocrawl.items import Attribute, Evidence

BESIDE_NAME = -1
"""The slot of what shares a line with the name."""
OWN_LINK = -2
ABOVE = ("section", "list page", "breadcrumb")
"""The kinds of fact that say what a thing is filed under, along with others."""


class Fact(NamedTuple):
    """Something that a page says about a thing, before it is matched to a property."""

    label: str
    text: str
    how: str
    """Where the label is from: a "label", a "heading", a "unit", the "anchor" of the link that is
    the value, the "words before" the value, "markup", a "meta" tag or a "script". A "plain" fact, a
    "piece" of a line and a machine's "time" have none, nor has the "section", "list page" or
    "breadcrumb" that a thing is filed under. A "shape" has the name of one."""
    links: tuple[tuple[str, str], ...] = ()
    """Text and URL of each link in it."""
    slot: int = 0
    at: int = -1
    """Where on the page it is."""
    group: int = -1
    """A number shared by the values under one label."""
    style: int = 0
    hint: str = ""
    """What the markup calls the element that holds it."""
    image: str = ""
    alt: str = ""
    """The address and the text of the first picture in it."""
    stated: str = ""
    """Its value as a machine would write it, where that says more than its text."""
    whole: str = ""
    """The quote of the fact that it is a part of."""

    @property
    def quote(self) -> str:
        labelled = self.how not in ("plain", "shape") and self.label
        text = self.text or self.alt or self.image
        return self.whole or (f"{self.label}: {text}" if labelled else text)[:200]


class Unread(NamedTuple):
    """A text under a property's label that is no value of that property."""

    property: str
    text: str
    page: str


class NearMiss(NamedTuple):
    """A column that did not get a property which something spoke for."""

    property: str
    column: str
    text: str
    score: float


class Reference(NamedTuple):
    """A name or a link that a thing has under one of the ontology's relations."""

    property: str
    name: str
    link: str
    fact: Fact
    may_create: bool
    """Whether it is sure enough to stand for a thing that is seen nowhere else."""
    evidence: tuple[Evidence, ...] = ()


@dataclass
class Part:
    """An object that exists only to carry some of a thing's values, as an offer does."""

    property: str
    cls: str
    attributes: list[Attribute]
    iri: str = ""


def properties_in(attributes: Sequence[Attribute], parts: Sequence[Part]) -> set[str]:
    inner = (each for part in parts for each in part.attributes)
    return {x.property for x in (*attributes, *inner)} | {part.property for part in parts}
