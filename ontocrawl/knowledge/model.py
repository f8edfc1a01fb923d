"""Collections of would-be things, and the things that come of them."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ontocrawl.items import Attribute
from ontocrawl.knowledge.site import SitePage
from ontocrawl.page.model import Record


class Fact(NamedTuple):
    """Something that a page says about a member, before it is matched to a property."""

    label: str
    text: str
    links: tuple[tuple[str, str], ...] = ()
    """Text and URL of each link in it."""
    slot: int = 0
    how: str = "label"
    """How it got its label: by a "label", a "heading", a "unit", the "anchor" of its link, the
    "words before" its link, or from "markup". "plain" has none."""
    position: int = 0
    """Where on the page its label is; values under one label share it."""
    at: int = -1
    """Where on the page it is."""


@dataclass(eq=False, slots=True)
class Member:
    """One record of a list, or one page of a page set."""

    name: str
    host: SitePage
    """The page that shows it."""
    link: str = ""
    """The address that stands for it."""
    page: SitePage | None = None
    """The page that is about it."""
    record: Record | None = None
    cues: dict[str, tuple[str, ...]] = field(default_factory=dict)
    facts: list[Fact] = field(default_factory=list)


@dataclass(eq=False)
class Collection:
    kind: str
    """"list", "menu" or "pages"."""
    title: str
    template: object
    """Equal for collections that are built alike; None if the build says nothing."""
    members: list[Member]
    traits: dict[str, float] = field(default_factory=dict)
    prominence: float = 1.0
    """How much of their pages the records fill."""
    has_other_name_column: bool = False
    evidence: dict[str, dict[str, float]] = field(default_factory=dict)
    """For each class, the points that each kind of evidence gives it."""
    cls: str | None = None
    """The best class, if it scores enough."""

    def score(self, cls: str) -> float:
        return sum(self.evidence[cls].values()) + sum(self.traits.values())

    @property
    def best(self) -> str | None:
        return max(sorted(self.evidence), key=self.score, default=None)


@dataclass(eq=False)
class Thing:
    """The members that are one and the same."""

    name: str
    broad_class: str
    confidence: float
    members: list[Member] = field(default_factory=list)
    classes: dict[str, float] = field(default_factory=dict)
    """Every class that it was found under, with the weight of the evidence."""
    other_names: list[str] = field(default_factory=list)
    attributes: list[Attribute] = field(default_factory=list)
    iri: str = ""

    @property
    def sources(self) -> list[str]:
        return list(dict.fromkeys(member.host.url for member in self.members))
