"""Which headings stand above a place on a page."""

import math
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ontocrawl.page.model import (
    ASIDE,
    BREADCRUMB,
    CHROME,
    HEADING,
    LISTED,
    STRONG,
    TERM,
    UNSEEN,
    Span,
    lines_of,
    text_of,
)
from ontocrawl.page.records.cuts import Cut
from ontocrawl.page.tree import Page

_MAX_LENGTH = 150
_MAX_CAPTION_LENGTH = 70
_CAPTION_REACH = 12
"""A caption speaks only for what starts within this many spans of it."""
CAPTION = 7
"""The level of a line that only acts as a heading: bold, a caption, or ending in a colon."""


class Heading(NamedTuple):
    start: int
    end: int
    level: int
    text: str
    until: int
    """The end of what it speaks for."""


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
                    found.append(Heading(start, end, level or CAPTION, text, len(spans)))
        start = end
    return found


def caption_before(page: Page, cut: Cut) -> Heading | None:
    """Return a few words alone on the line before a list as its heading, whatever their markup."""
    spans, index = page.observation.spans, cut.start - 1
    if index < 0 or (span := spans[index]).link or span.style & (UNSEEN | CHROME | LISTED):
        return None
    is_alone = span.line != spans[cut.start].line and (
        not index or spans[index - 1].line != span.line
    )
    is_short = span.text.count(" ") < 5 and span.text[0].isupper() and span.text[-1].isalpha()
    return (
        Heading(index, cut.start, CAPTION, span.text, len(spans)) if is_alone and is_short else None
    )


def confine(headings: list[Heading], records: Sequence[tuple[int, int]]) -> list[Heading]:
    """Limit each heading that lies in one of these ascending ranges to that range."""
    confined = []
    for heading in headings:
        index = bisect_right(records, (heading.start, math.inf)) - 1
        if index >= 0 and heading.start < records[index][1] < heading.until:
            heading = heading._replace(until=records[index][1])
        confined.append(heading)
    return confined


def headings_above(
    spans: Sequence[Span], headings: Iterable[Heading], starts: Sequence[int]
) -> list[tuple[str, ...]]:
    """Return the headings over each of the ascending span indexes `starts`, nearest first."""
    aside = spans[min(starts[0], len(spans) - 1)].style & ASIDE
    waiting = [h for h in headings if spans[h.start].style & ASIDE == aside][::-1]
    stack: list[Heading] = []
    result: list[tuple[str, ...]] = []
    texts: tuple[str, ...] = ()
    for start in starts:
        before = stack[-1:]
        while waiting and waiting[-1].end <= start:
            heading = waiting.pop()
            if heading.until > start:
                stack = [h for h in stack if h.level < heading.level or h.until > heading.until]
                near = heading.level < CAPTION or start - heading.end <= _CAPTION_REACH
                stack += [heading] if near else []
        stack = [heading for heading in stack if heading.until > start]
        if stack[-1:] != before:
            texts = tuple(heading.text for heading in reversed(stack))
        result.append(texts)
    return result
