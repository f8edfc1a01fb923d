"""Which headings stand above a place on a page."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ontocrawl.page.model import (
    ASIDE,
    BREADCRUMB,
    CHROME,
    HEADING,
    STRONG,
    TERM,
    UNSEEN,
    Span,
    lines_of,
    text_of,
)

_MAX_LENGTH = 150
_MAX_CAPTION_LENGTH = 70
_CAPTION_REACH = 12
"""A caption speaks only for what starts within this many spans of it."""
CAPTION = 7
"""The level of a line that only acts as a heading: bold, a table's caption, or ending in a colon."""


class Heading(NamedTuple):
    start: int
    end: int
    level: int
    text: str


def find_headings(spans: Sequence[Span]) -> list[Heading]:
    found: list[Heading] = []
    start = 0
    for line in lines_of(spans):
        end = start + len(line)
        shown = [span for span in line if not span.style & UNSEEN]
        if shown and not shown[0].style & (CHROME | BREADCRUMB):
            level = shown[0].style & HEADING
            marked = all(span.style & (STRONG | TERM) and not span.link for span in shown)
            if level or marked or shown[-1].text.endswith(":"):
                text = text_of(shown)
                if len(text) <= (_MAX_LENGTH if level else _MAX_CAPTION_LENGTH):
                    found.append(Heading(start, end, level or CAPTION, text))
        start = end
    return found


def headings_above(
    spans: Sequence[Span], headings: Iterable[Heading], starts: Sequence[int]
) -> list[tuple[str, ...]]:
    """For each of the ascending span indexes `starts`, the headings over it, nearest first."""
    result: list[tuple[str, ...]] = []
    stack: list[Heading] = []
    aside = spans[starts[0]].style & ASIDE
    same_part = (h for h in headings if spans[h.start].style & ASIDE == aside)
    for heading in (*same_part, Heading(len(spans), len(spans) + 1, 0, "")):
        if count := bisect_left(starts, heading.end) - len(result):
            gap = starts[len(result)] - stack[-1].end if stack else 0
            stale = gap > _CAPTION_REACH and stack[-1].level == CAPTION
            result += [tuple(each.text for each in reversed(stack))[stale:]] * count
        while stack and stack[-1].level >= heading.level:
            stack.pop()
        stack.append(heading)
    return result
