"""Menus and footers come again on every page. Each is walked once, and then only put in place."""

from collections import OrderedDict
from collections.abc import Hashable
from typing import NamedTuple

from lxml import etree

from ontocrawl.page.model import CHROME, LISTED, Link, Span, Step
from ontocrawl.page.pagination import may_turn_pages
from ontocrawl.page.scripted import Navigations, is_toolbar
from ontocrawl.page.tree import INLINE, MAX_DEPTH, Node, Page
from ontocrawl.page.urls import Resolver
from ontocrawl.page.walk import Walk

_MIN_SPANS = 4
_KEPT = 48
_SCRIPTED = b"onclick", b"script:"
"""Where such a link leads depends on the rest of its page."""


class _Piece(NamedTuple):
    """What walking the inside of a menu or footer gave, on the page where it was met."""

    spans: list[Span]
    links: list[Link]
    steps: dict[int, Step]
    stamps: dict[int, str]
    relative: dict[str, str]
    """Its relative references, which on another page may lead elsewhere."""
    first_span: int
    first_line: int
    lines: int
    is_spaced: bool
    join: int
    """These two are as the walk had them at its end."""


class KnownFurniture(OrderedDict[Hashable, _Piece]):
    """The pieces that a site's latest pages had."""


class FoldingWalk(Walk):
    """Gives the same observation as `Walk`. In its tree, a menu or footer has no children.

    That is so whether or not the piece was known, so the order of the pages changes nothing.
    """

    def __init__(
        self, page: Page, resolve: Resolver, navigations: Navigations, known: KnownFurniture
    ) -> None:
        super().__init__(page, resolve, navigations)
        self._known, self._resolver = known, resolve

    def _takes_over(self, node: Node) -> bool:
        assert node.parent
        if node.parent.style & (CHROME | LISTED) or node.tag in INLINE:
            return False
        markup = etree.tostring(node.element, with_tail=False)
        if any(sign in markup for sign in _SCRIPTED):
            return False
        key = markup, *self._surroundings(node)
        piece = self._known.get(key)
        if piece and all(self._resolver(x) == url for x, url in piece.relative.items()):
            self._known.move_to_end(key)
            self._put(piece)
        elif piece := self._read_piece(node):
            self._known[key] = piece
            if len(self._known) > _KEPT:
                self._known.popitem(last=False)
        else:
            return True
        del self._nodes[node.index + 1 :], self._page.owners[node.start :]
        self._page.owners += [node] * len(piece.spans)
        node.children, node.is_folded = [], True
        return True

    def _surroundings(self, node: Node) -> tuple[Hashable, ...]:
        """Return all outside an element that bears on how its inside is read."""
        assert node.parent
        place = node.path, node.tag_path, node.style, node.position, node.anchor, self._join
        said = node.link, node.menu, node.hint, node.hint_depth, is_toolbar(node.parent.element)
        return *place, *said, self._resolver.site

    def _read_piece(self, node: Node) -> _Piece | None:
        """Walk the inside of an element. Return None if later steps may need its tree."""
        links, steps, relative = self._page.observation.links, self._steps, dict[str, str]()
        first_link, line = len(links), self._line

        def resolve(reference: str) -> str:
            url = self._resolver(reference)
            if not reference.startswith(("/", "http://", "https://")):
                relative[reference] = url
            return url

        self._steps, self._resolve = {}, resolve
        self._inside(node)
        own_steps, self._steps, self._resolve = self._steps, steps, self._resolver
        self._add_steps(own_steps)
        spans, inside = self._spans[node.start :], self._nodes[node.index :]
        if len(spans) < _MIN_SPANS or any(x.tag == "table" or x.depth >= MAX_DEPTH for x in inside):
            return None
        if may_turn_pages(self._page, node, links[first_link:]):
            return None
        stamps = {at: stamp for at, stamp in self._stamps.items() if at >= node.start}
        extent = node.start, line, self._line - line, self._spaced, self._join
        return _Piece(spans, links[first_link:], own_steps, stamps, relative, *extent)

    def _put(self, piece: _Piece) -> None:
        spans, links = piece.spans, piece.links
        if lower := self._line - piece.first_line:
            spans = [Span(x.text, x.slot, x.line + lower, *x[3:]) for x in spans]
        if later := len(self._spans) - piece.first_span:
            links = [x._replace(span=x.span + later) if x.span >= 0 else x for x in links]
        self._spans += spans
        self._page.observation.links += links
        self._stamps.update((at + later, stamp) for at, stamp in piece.stamps.items())
        self._add_steps(piece.steps)
        self._line += piece.lines
        self._spaced, self._join = piece.is_spaced, piece.join

    def _add_steps(self, steps: dict[int, Step]) -> None:
        self._steps |= {slot: step for slot, step in steps.items() if slot not in self._steps}
