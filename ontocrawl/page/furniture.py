"""Menus and footers come again on every page. Each is walked once, and then only put in place."""

import re
from collections import OrderedDict
from collections.abc import Hashable
from hashlib import blake2b
from typing import NamedTuple

from lxml import etree

from ontocrawl.memo import shared
from ontocrawl.page.model import CHROME, LISTED, Link, SlotStep, Span, shared_span
from ontocrawl.page.pagination import may_turn_pages
from ontocrawl.page.scripted import Navigations, is_toolbar
from ontocrawl.page.tree import INLINE, MAX_DEPTH, Node, Page
from ontocrawl.page.urls import Resolver
from ontocrawl.page.walk import Walk

_MIN_SPANS = 4
_MAX_NESTING = 3
_ROOTED = re.compile(r"(?:https?:)?//\w|/(?![/\\\s])")
_KEPT_SPANS = 10_000
_SCRIPTED = b"onclick", b"script:"
"""Where such a link leads depends on the rest of its page."""


class _Piece(NamedTuple):
    """What walking the inside of a menu or footer gave, on the page where it was met."""

    spans: list[Span]
    links: list[Link]
    steps: dict[int, SlotStep]
    stamps: dict[int, str]
    relative: dict[str, str]
    """Its relative references, which on another page may lead elsewhere."""
    first_span: int
    first_line: int
    lines: int
    is_spaced: bool
    join: int
    """With `is_spaced`, the state of the walk after its last text."""


class KnownFurniture:
    """The pieces that a site's latest pages had."""

    def __init__(self) -> None:
        self._pieces, self._spans = OrderedDict[Hashable, _Piece](), 0

    def get(self, key: Hashable) -> _Piece | None:
        if piece := self._pieces.get(key):
            self._pieces.move_to_end(key)
        return piece

    def keep(self, key: Hashable, piece: _Piece) -> None:
        former = self._pieces.pop(key, None)
        self._pieces[key] = piece
        self._spans += len(piece.spans) - (len(former.spans) if former else 0)
        while self._spans > _KEPT_SPANS:
            self._spans -= len(self._pieces.popitem(last=False)[1].spans)


class FoldingWalk(Walk):
    """Gives the same observation as `Walk`. In its tree, a menu or footer has no children.

    That is so whether or not the piece was known, so the order of the pages changes nothing.
    """

    def __init__(
        self, page: Page, resolve: Resolver, navigations: Navigations, known: KnownFurniture
    ) -> None:
        super().__init__(page, resolve, navigations)
        self._known, self._site = known, resolve.site
        self._open_pieces = 0

    def _takes_over(self, node: Node) -> bool:
        assert node.parent
        # A menu that marks the current page still has its other lists in common with other pages.
        is_list = node.tag == "ul" and len(node.element) >= _MIN_SPANS
        if not is_list and (node.parent.style & (CHROME | LISTED) or node.tag in INLINE):
            return False
        if self._open_pieces == _MAX_NESTING:
            return False
        markup = etree.tostring(node.element, with_tail=False)
        if any(sign in markup for sign in _SCRIPTED):
            return False
        key = blake2b(markup).digest(), *self._surroundings(node)
        piece = self._known.get(key)
        if piece and all(self._resolve(x) == url for x, url in piece.relative.items()):
            self._put(piece)
        elif piece := self._read_piece(node):
            self._known.keep(key, piece)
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
        return *place, *said, self._site

    def _read_piece(self, node: Node) -> _Piece | None:
        """Walk the inside of an element. Return None if later steps may need its tree."""
        links, steps, relative = self._page.observation.links, self._steps, dict[str, str]()
        first_link, line, outer = len(links), self._line, self._resolve

        def resolve(reference: str) -> str:
            url = outer(reference)
            if not _ROOTED.match(reference):
                relative[reference] = url
            return url

        own_steps, own_stamps, stamps = dict[int, SlotStep](), dict[int, str](), self._stamps
        self._steps, self._stamps, self._resolve = own_steps, own_stamps, resolve
        self._open_pieces += 1
        self._inside(node)
        self._open_pieces -= 1
        self._steps, self._stamps, self._resolve = steps, stamps, outer
        self._add_steps(own_steps)
        stamps |= own_stamps
        spans, inside = self._spans[node.start :], self._nodes[node.index :]
        if len(spans) < _MIN_SPANS or any(x.tag == "table" or x.depth >= MAX_DEPTH for x in inside):
            return None
        if may_turn_pages(self._page, node, links[first_link:]):
            return None
        extent = node.start, line, self._line - line, self._spaced, self._join
        return _Piece(spans, links[first_link:], own_steps, own_stamps, relative, *extent)

    def _put(self, piece: _Piece) -> None:
        spans, links = piece.spans, piece.links
        if lower := self._line - piece.first_line:
            spans = [shared_span(x.text, x.slot, x.line + lower, *x[3:]) for x in spans]
        if later := len(self._spans) - piece.first_span:
            links = [shared(x._replace(span=x.span + later)) if x.span >= 0 else x for x in links]
        self._spans += spans
        self._page.observation.links += links
        self._stamps.update((at + later, stamp) for at, stamp in piece.stamps.items())
        self._add_steps(piece.steps)
        self._line += piece.lines
        self._spaced, self._join = piece.is_spaced, piece.join

    def _add_steps(self, steps: dict[int, SlotStep]) -> None:
        self._steps |= {slot: step for slot, step in steps.items() if slot not in self._steps}
