"""Collections of would-be things, and the things that come of them."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ontocrawl.items import Attribute
from ontocrawl.knowledge.site import SitePage
from ontocrawl.lessons.model import CollectionKey, Lesson
from ontocrawl.memo import shared_mapping
from ontocrawl.page.model import Record

BESIDE_NAME = -1
"""The slot of what shares a line with the name."""
OWN_LINK = -2
Cues = Mapping[str, tuple[str, ...]]


class Fact(NamedTuple):
    """Something that a page says about a member, before it is matched to a property."""

    label: str
    text: str
    how: str
    """Where the label is from: a "label", a "heading", a "unit", the "anchor" of the link that is
    the value, the "words before" the value, or "markup". A "plain" fact has none, and a "shape"
    has the name of a kind of value."""
    links: tuple[tuple[str, str], ...] = ()
    """Text and URL of each link in it."""
    slot: int = 0
    at: int = -1
    """Where on the page it is."""
    group: int = -1
    """The same for the values under one label."""
    style: int = 0
    hint: str = ""
    """What the markup calls the element that holds it."""

    @property
    def quote(self) -> str:
        labelled = self.how not in ("plain", "shape") and self.label
        return (f"{self.label}: {self.text}" if labelled else self.text)[:200]


class Reference(NamedTuple):
    """A name or a link that a member has under one of the ontology's relations."""

    property: str
    name: str
    link: str
    fact: Fact
    may_create: bool
    """Whether it is sure enough to stand for a thing that is seen nowhere else."""


@dataclass
class Part:
    """An object that exists only to carry some of a thing's values, as an offer does."""

    property: str
    cls: str
    attributes: list[Attribute]
    iri: str = ""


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
    cues: Cues = field(default_factory=dict)
    """The texts around it that may name its class, by kind."""
    read_facts: Callable[["Member"], Iterable[Fact]] = lambda _: ()
    share: float = 0.0
    """How much of its page's own text its list holds."""
    is_furniture: bool = False
    """Whether its record is on every page, and so says nothing about this one."""
    classes: Mapping[str, float] = field(default_factory=dict)
    attributes: Sequence[Attribute] = ()
    parts: Sequence[Part] = ()
    references: Sequence[Reference] = ()
    loose_facts: Sequence[Fact] = ()
    """Those that no label tied to a property. They may still mention other things."""
    roles: Mapping[str, str] | None = None
    """What a user said its collection's columns are."""
    _facts: list[Fact] | None = field(default=None, init=False)

    def __post_init__(self) -> None:
        self.cues = shared_mapping(self.cues)

    @property
    def facts(self) -> list[Fact]:
        """Read when needed: most members belong to no class."""
        if self._facts is None:
            self._facts = list(self.read_facts(self))
        return self._facts

    def forget_facts(self) -> None:
        self._facts = None
        if not self.record:
            self.host.forget_lines()

    def fix_facts(self, facts: list[Fact]) -> None:
        self.read_facts, self._facts = lambda _: facts, None

    def all_cues(self) -> Iterator[tuple[str, tuple[str, ...]]]:
        yield from self.cues.items()
        yield "word in the name", (self.name,)


@dataclass(eq=False)
class Collection:
    kind: str
    """One of `lessons.model.KINDS`."""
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
    own_evidence: dict[str, dict[str, float]] | None = None
    """The evidence before other collections had their say."""
    named_properties: dict[str, float] | None = None
    layout: object = None
    """Its place in the site, in terms that hold from crawl to crawl."""
    key: CollectionKey | None = None
    lessons: Sequence[Lesson] = ()
    taught: str = ""
    """The class that a user gave it, or REJECTED."""

    def score(self, cls: str) -> float:
        return sum(self.evidence[cls].values()) + sum(self.traits.values())

    def own_points(self, cls: str) -> float:
        """What its own surroundings say for a class."""
        return sum((self.own_evidence or self.evidence).get(cls, {}).values())

    @property
    def best(self) -> str | None:
        return max(sorted(self.evidence), key=self.score, default=None)


@dataclass(eq=False, slots=True)
class Thing:
    """The members that are one and the same."""

    name: str
    broad_class: str
    confidence: float
    collection: Collection
    """The one that gave it its class."""
    members: list[Member] = field(default_factory=list)
    classes: Mapping[str, float] = field(default_factory=dict)
    """Every class that it was found under, with the weight of the evidence."""
    other_names: tuple[str, ...] = ()
    attributes: Sequence[Attribute] = ()
    parts: Sequence[Part] = ()
    iri: str = ""

    def add_classes(self, classes: Mapping[str, float]) -> None:
        more = {cls: weight for cls, weight in classes.items() if weight > self.classes.get(cls, 0)}
        self.classes = shared_mapping({**self.classes, **more})

    @property
    def sources(self) -> list[str]:
        return list(dict.fromkeys(member.host.url for member in self.members))
