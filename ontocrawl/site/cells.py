"""Cut a page into cells: the texts that could be names, each with its place, label and headings."""

import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from ontocrawl.memo import shared
from ontocrawl.page.model import (
    ASIDE,
    BREADCRUMB,
    CHROME,
    HEADING,
    ITALIC,
    STRONG,
    TERM,
    UNSEEN,
    Span,
    text_of,
)
from ontocrawl.page.urls import is_in_page
from ontocrawl.site.pages import SitePage
from ontocrawl.site.site import Site
from ontocrawl.text.naming import names_agree
from ontocrawl.text.paging import direction
from ontocrawl.text.text import plain

LINE, FIRST, RUN, PICTURE = "line", "first", "run", "picture"
"""A cell is a whole line, its first run of like markup, any such run, or a picture's text."""
LINK = "link"
"""Or it is a link such as "Read more", and has the name of its page for a text."""
MAX_LENGTH = 1200
_MAX_LABEL, _MAX_HEADING = 40, 150
_MINOR_HEADING = 7
_MANY_HEADINGS, _ENOUGH_COPIES = 6, 3
_INLINE_LABEL = re.compile(rf"([^:：]{{1,{_MAX_LABEL}}}?)\s*(?::(?:\s+|$)|：\s*)")
_LETTERS = re.compile(r"[^\W_]")
_FRAME = CHROME | ASIDE | BREADCRUMB


@dataclass(slots=True, eq=False)
class Cell:
    page: SitePage
    text: str
    start: int = 0
    end: int = 0
    """Its range among the page's spans."""
    link: str = ""
    style: int = 0
    headings: tuple[str, ...] = ()
    """The headings above the cell, nearest first."""
    section: str = ""
    """The nearest of them that does not just name a record."""
    position: int = 0
    """Which of the like blocks and lines it is in, such as the second line of the third cell."""
    slot: int = 0
    word_before: str = ""
    """A word in markup of its own that starts its line."""
    page_headers: frozenset[str] = frozenset()
    """The headers of all the columns on its page."""


class ColumnKey(NamedTuple):
    unit: str
    place: int
    label: str
    is_header: bool = False
    """Whether the label heads a table's column."""


class _Heading(NamedTuple):
    level: int
    text: str
    place: int
    frame: int


def cells_by_page(
    pages: Iterable[SitePage], site: Site
) -> Iterator[tuple[SitePage, list[tuple[ColumnKey, Cell]]]]:
    """Yield each page with its cells. A menu or footer line is cut only on the first few pages."""
    furniture: dict[object, int] = {}
    for page in pages:
        yield page, list(_Cutter(page, site, {} if page.answers_for else furniture).cells())


def _unspoken_names(host: SitePage, site: Site) -> dict[int, str]:
    """Return the names of pages that `host` links to, but never by name.

    Each is keyed by the span of the first link to it.
    """
    spans, first, spoken = host.observation.spans, dict[SitePage, int](), {host}
    for link in host.observation.links:
        if link.role != "link" or not 0 <= link.span < len(spans) or is_in_page(link.url):
            continue
        is_framing = spans[link.span].style & _FRAME or site.is_common_link(link.url)
        if not is_framing and (page := site.page_at(link.url)) and page.has_own_name:
            first.setdefault(page, link.span)
            if names_agree(link.text, page.name) and len(link.text) > len(page.name) / 4:
                spoken.add(page)
    return {at: page.name for page, at in first.items() if page not in spoken}


class _Cutter:
    def __init__(self, page: SitePage, site: Site, furniture: dict[object, int]) -> None:
        self._furniture = furniture
        self._page, self._site, self._slots = page, site, site.slots
        self._spans = page.observation.spans
        self._lines = list(self._line_ranges())
        firsts = (self._spans[start] for start, _ in self._lines)
        self._heading_counts = Counter(
            self._place(span) for span in firsts if span.style & (HEADING | STRONG | TERM)
        )
        self._headers = page.observation.headers
        self._all_headers = shared(frozenset(map(plain, set(self._headers.values()))))
        self._menus = {link.span: link.menu for link in page.observation.links if link.menu}
        self._unspoken = _unspoken_names(page, site)
        self._open: list[_Heading] = []
        self._known_above: dict[int, tuple[tuple[str, ...], str]] = {}
        self._label, self._label_depth, self._labelled = "", 0, 0

    def cells(self) -> Iterator[tuple[ColumnKey, Cell]]:
        spans, row = self._spans, 0
        for start, end in self._lines:
            first = spans[start]
            block = self._slots.block(first.slot)
            is_same_block = start and first.join >= self._slots.depth(block) > 0
            row = min(row + 1, 9) if is_same_block else 0
            shown = [n for n in range(start, end) if not spans[n].style & UNSEEN and spans[n].text]
            text = text_of(spans[start:end])
            level = self._level(shown, text)
            opened = len(self._open)
            self._close_headings(level, first)
            if len(self._open) != opened:
                self._known_above.clear()
            header = self._headers.get(first.line, "")
            label = (header, 0) if header else self._label_of(first, shown, text)
            if not self._is_known_furniture(start, end, label[0]):
                position = 10 * first.position + row
                yield from self._cells_in(range(start, end), shown, text, position, label)
            if level and text != self._site.name and not self._is_banner(level, text):
                self._open.append(_Heading(level, text, self._place(first), first.style & _FRAME))
                self._known_above.clear()

    def _is_known_furniture(self, start: int, end: int, label: str) -> bool:
        """Whether a line of a menu or a footer has been cut often enough, on other pages."""
        if not all(span.style & CHROME for span in self._spans[start:end]):
            return False
        line = label, *((x.text, x.slot, x.link) for x in self._spans[start:end])
        seen = self._furniture[line] = self._furniture.get(line, 0) + 1
        return seen > _ENOUGH_COPIES

    def _line_ranges(self) -> Iterator[tuple[int, int]]:
        """Yield each line's range of spans. A heading broken over two lines counts as one line."""
        spans, start = self._spans, 0
        for at in range(1, len(spans)):
            span, before = spans[at], spans[at - 1]
            if span.line != before.line:
                is_broken = span.style & HEADING and span.slot == before.slot
                if not (is_broken and span.join >= self._slots.depth(span.slot) > 0):
                    yield start, at
                    start = at
        if spans:
            yield start, len(spans)

    def _place(self, span: Span) -> int:
        return self._slots.place(self._slots.block(span.slot))

    def _level(self, shown: list[int], text: str) -> int:
        """Return a line's heading level, or 0. A line that is all bold is a minor heading."""
        if not shown or len(text) > _MAX_HEADING or not _LETTERS.search(text):
            return 0
        first = self._spans[shown[0]]
        if first.style & HEADING:
            return first.style & HEADING
        is_bold = all(self._spans[n].style & STRONG for n in shown) and not first.link
        is_caption = self._slots.tag(self._slots.block(first.slot)) in ("caption", "summary")
        return _MINOR_HEADING if is_caption or (is_bold and not self._slots.cell(first.slot)) else 0

    def _close_headings(self, level: int, first: Span) -> None:
        frame, place, counts = first.style & _FRAME, self._place(first), self._heading_counts
        if first.link and direction(first.text) in ("next", "back"):
            self._open.clear()  # what follows a pager is no longer the text above it
        while self._open:
            last = self._open[-1]
            # Cards often have headings of the same rank as their section's.
            is_over_cards = last.level == level and 2 * counts[last.place] < counts[place]
            is_outranked = level and last.level >= level and not is_over_cards
            if not (last.frame and last.frame != frame) and not (
                is_outranked and last.frame == frame
            ):
                break
            self._open.pop()

    def _cells_in(
        self, line: range, shown: list[int], text: str, position: int, labelled: tuple[str, int]
    ) -> Iterator[tuple[ColumnKey, Cell]]:
        spans, first = self._spans, self._spans[line.start]
        place, frame = self._place(first), first.style & _FRAME
        # The headers over a table's columns are not those beside its rows.
        if self._slots.tag(block := self._slots.block(first.slot)) == "th":
            # Nor is a title that has a row to itself one of them.
            is_alone = (
                line.stop < len(spans) and spans[line.stop].join < self._slots.depth(block) - 1
            )
            place += 1 if first.position >= 100 else 2 * is_alone
        headings, section = self._above(frame)
        if menu := self._menus.get(line.start):
            headings = (menu, *headings[:3])

        def cell(start: int, end: int, own: str) -> Cell:
            links = {spans[n].link for n in range(start, end) if spans[n].text}
            link = sys.intern(links.pop()) if len(links) == 1 else ""
            span = spans[start]
            where = link, span.style, headings, section, position, span.slot
            return Cell(self._page, own, start, end, *where, page_headers=self._all_headers)

        header, (label, skipped) = self._headers.get(first.line, ""), labelled
        for n in line:
            if spans[n].style & UNSEEN and spans[n].text:
                key = ColumnKey(PICTURE, self._slots.place(spans[n].slot), label, bool(header))
                yield key, cell(n, n + 1, spans[n].text)
            if name := self._unspoken.get(n):
                key = ColumnKey(LINK, self._slots.place(spans[n].slot), label, bool(header))
                yield key, replace(cell(n, n + 1, name), link=spans[n].link)
        runs = list(self._runs(shown, skipped))
        if not runs:
            return
        if runs[1:] and self._is_badge(runs[-1][0], line.stop):
            text, runs = text_of(spans[line.start : runs[-1][0]]), runs[:-1]
        if len(text) <= MAX_LENGTH:
            whole = cell(runs[0][0], runs[-1][1], text[skipped:])
            yield ColumnKey(LINE, place, label, bool(header)), whole
            start, end, own = runs[0]
            yield (
                ColumnKey(FIRST, place, label, bool(header)),
                cell(*runs[0]) if runs[1:] else whole,
            )
        for start, end, own in runs:
            span = spans[start]
            if (span.link or runs[1:]) and len(own) <= MAX_LENGTH:
                is_plain = span.slot == self._slots.block(span.slot)
                after = self._slots.place(spans[start - 1].slot) if start > runs[0][0] else 0
                inline = place + 1 if span.link else self._slots.place(span.slot) + after * is_plain
                wrapper = self._slots.wrapper(span.slot)
                inline += wrapper and self._slots.place(wrapper)
                part, word = cell(start, end, own), runs[0][2]
                if start > runs[0][0] and word.isalpha() and word.islower():
                    part.word_before = word
                yield ColumnKey(RUN, inline, label, bool(header)), part

    def _above(self, frame: int) -> tuple[tuple[str, ...], str]:
        """Return the open headings, nearest first, and the nearest that heads a section."""
        if frame not in self._known_above:
            above = [each for each in reversed(self._open) if each.frame == frame]
            section = next((each.text for each in above if self._is_section(each)), "")
            self._known_above[frame] = shared(tuple(each.text for each in above[:4])), section
        return self._known_above[frame]

    def _is_badge(self, at: int, end: int) -> bool:
        """Whether a span is a number in its own markup after a link: a count or a key."""
        span, before = self._spans[at], self._spans[at - 1]
        is_apart = span.slot != self._slots.block(span.slot) and before.link and not span.link
        return bool(is_apart) and at == end - 1 and span.text.isdecimal()

    def _is_banner(self, level: int, text: str) -> bool:
        return (
            level in (1, _MINOR_HEADING)
            and self._site.frequency[text] > 0.8 * len(self._site.pages) > 4
        )

    def _is_section(self, heading: _Heading) -> bool:
        if heading.text == self._page.name:
            return False
        is_one_of_few = self._heading_counts[heading.place] < _MANY_HEADINGS
        return is_one_of_few or self._site.frequency[heading.text] > 2

    def _label_of(self, first: Span, shown: list[int], text: str) -> tuple[str, int]:
        """Return the label of a line's value, and how much of the line's text it takes up."""
        place = self._place(first)
        if self._label and (first.join < self._label_depth or self._labelled not in (0, place)):
            self._label = ""
        # The title of the first of many cards is no value of a "Sort by:" above them.
        if first.style & HEADING and self._heading_counts[place] >= _MANY_HEADINGS:
            self._label = ""
        inline = _INLINE_LABEL.match(text)
        is_marked = bool(first.style & (STRONG | TERM)) and len(shown) > 1
        if inline and inline.end() < len(text):
            if not first.link and (self._site.label_frequency[inline[1]] > 1 or is_marked):
                return inline[1], inline.end()
        elif text and len(text) <= _MAX_LABEL and not first.link and not first.style & HEADING:
            is_constant = self._site.frequency[text] > 2 and first.style & STRONG
            if inline or first.style & TERM or is_constant:
                self._label, self._labelled, self._label_depth = text.rstrip(" :："), 0, 0
                return "", 0
        if self._label and not self._labelled:
            self._labelled, self._label_depth = place, first.join
        return self._label, 0

    def _runs(self, shown: list[int], skipped: int) -> Iterator[tuple[int, int, str]]:
        """Yield the range and text of each run of like markup, after `skipped` characters."""
        spans, start = self._spans, 0
        for end in range(1, len(shown) + 1):
            if end == len(shown) or self._breaks(spans[shown[end - 1]], spans[shown[end]]):
                first, last = shown[start], shown[end - 1] + 1
                text = text_of(spans[first:last])
                before = skipped and len(text_of(spans[shown[0] : last])) - len(text)
                if _LETTERS.search(text := text[max(0, skipped - before) :]):
                    yield first, last, text
                start = end

    def _breaks(self, before: Span, span: Span) -> bool:
        if before.link or span.link:
            if before.link != span.link:
                return True
        elif (before.style ^ span.style) & STRONG:
            return True
        if (before.style ^ span.style) & ITALIC:
            is_keyword = before.style & ITALIC and before.text.isalpha() and before.text.islower()
            if is_keyword or before.text[-1] in ',.:;)–—-"”':
                return True
        return self._slots.wrapper(before.slot) != self._slots.wrapper(span.slot)
