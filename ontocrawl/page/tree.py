"""A page as spans of text, with a light tree over them."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate

from lxml import etree

from ontocrawl.page.model import UNSEEN, Observation

Element = etree._Element
MAX_DEPTH = 2000
"""The HTML parser drops what lies deeper than about this."""
_INLINE = """a abbr acronym b bdi bdo big button cite code data del dfn em font i img input ins kbd
label mark nobr picture q s samp small span strike strong sub sup time tt u var wbr"""
INLINE = frozenset(_INLINE.split())


@dataclass(slots=True, eq=False)
class Node:
    """An element, with the range of the spans that lie in it."""

    element: Element
    tag: str
    step: str
    """Its tag with its first class."""
    parent: "Node | None"
    path: int
    """A checksum of the steps from the root."""
    tag_path: int
    """A checksum of the tags alone from the root."""
    depth: int
    index: int
    """Its place in `Page.nodes`."""
    start: int
    style: int
    link: str
    menu: str
    children: list["Node"]
    """The children that hold something, or that may separate things."""
    hint: str
    hint_depth: int
    """The words of the nearest classes at or above it, and the depth of their element."""
    end: int = 0
    after: int = 0
    """The index of the first node that is not inside it."""
    position: int = 0
    anchor: str = ""
    """See `Span.position` and `Span.anchor`."""
    blocks: dict[str, int] | None = None
    """How many children of each step it has had."""
    is_folded: bool = False
    """Whether it is a menu or a footer whose inner elements are left out of the tree."""


@dataclass
class Page:
    observation: Observation
    nodes: list[Node] = field(default_factory=list)
    """The page's elements, in document order."""
    owners: list[Node] = field(default_factory=list)
    """For each span, the element that directly holds it."""
    indents: dict[int, int] = field(default_factory=dict)
    """For spans that white space pushes to the right, by how many characters."""
    has_scripts: bool = False
    asks_password: bool = False

    def __del__(self) -> None:
        # Nodes live as long as their page: without their cycles they need no garbage collector.
        for node in self.nodes:
            node.parent = None

    def size(self, start: int, end: int) -> int:
        """How many characters a range of spans shows."""
        return self._shown[end] - self._shown[start]

    def link_size(self, start: int, end: int) -> int:
        return self._linked[end] - self._linked[start]

    @cached_property
    def _shown(self) -> list[int]:
        return [
            0,
            *accumulate(0 if s.style & UNSEEN else len(s.text) for s in self.observation.spans),
        ]

    @cached_property
    def _linked(self) -> list[int]:
        spans = self.observation.spans
        return [
            0,
            *accumulate(len(s.text) if s.link and not s.style & UNSEEN else 0 for s in spans),
        ]

    @property
    def is_cut_short(self) -> bool:
        return any(node.depth >= MAX_DEPTH for node in self.nodes)
