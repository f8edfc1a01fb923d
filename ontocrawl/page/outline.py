"""A page as nested boxes of plain text: its shape, with nothing that could load or run."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ontocrawl.page.model import HEADING, STRONG, TERM, UNSEEN, Span
from ontocrawl.page.tree import INLINE, Node, Page

_BOXES = {"table": "table", "tr": "row", "td": "cell", "th": "cell", "li": "item"}
_MAX_DEPTH = 40


class Token(NamedTuple):
    kind: str
    """The kind of a box that opens, or else "end", "break" or "text"."""
    at: int = -1
    """For a text, the index of its span."""
    text: str = ""
    look: str = ""


def outline(page: Page, shown: Iterable[int]) -> Iterator[Token]:
    """Yield the tokens for the spans with these indexes, in order. Each box that opens is ended."""
    spans, opened, line = page.observation.spans, list[Node](), -1
    for at in (at for at in shown if spans[at].text):
        around = _boxes_around(page.owners[at])
        kept = sum(one is other for one, other in zip(opened, around, strict=False))
        yield from [Token("end")] * (len(opened) - kept)
        for box in around[kept:]:
            yield from [Token("cell"), Token("end")] * _empty_cells_before(box)
            yield Token(_BOXES.get(box.tag, "block"))
        if around == opened and spans[at].line != line:
            yield Token("break")
        opened, line = around, spans[at].line
        yield Token("text", at, " " * spans[at].spaced + spans[at].text, _look(spans[at]))
    yield from [Token("end")] * len(opened)


def _boxes_around(owner: Node | None) -> list[Node]:
    """Return the table and list boxes around a node, and its nearest block, outermost first."""
    found: list[Node] = []
    while owner:
        if owner.tag in _BOXES or not (found or owner.tag in INLINE):
            found.append(owner)
        owner = owner.parent
    return found[::-1][:_MAX_DEPTH]


def _empty_cells_before(box: Node) -> int:
    is_cell = _BOXES.get(box.tag) == "cell"
    cells = box.parent.children if is_cell and box.parent else []
    return sum(x.start == x.end == box.start and x.index < box.index for x in cells)


def _look(span: Span) -> str:
    if span.style & UNSEEN:
        return "picture"
    if span.style & HEADING:
        return "title" if span.style & HEADING <= 2 else "strong"
    return "strong" if span.style & (STRONG | TERM) else "link" * bool(span.link)
