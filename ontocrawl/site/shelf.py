"""The pages of a site, of which only those used lately are in memory."""

import sys
from collections import OrderedDict
from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count

from ontocrawl.memo import shared
from ontocrawl.page.model import CHROME, Observation, Span, lines_of, text_of

MAX_OPEN_SPANS = 200_000
"""About 60 MB, and the whole of most sites."""
_WORKING_SPANS = 45_000
"""Kept of a site with many pages: they are read in turn, and only a sample need stay open."""
_FEW_SPANS = 10_000
_MANY_PAGES = 1500
_PAGE_COST = 100
"""What an open page costs besides its spans, in spans."""


@dataclass(slots=True)
class Line:
    start: int
    spans: Sequence[Span]
    text: str

    @property
    def style(self) -> int:
        return self.spans[-1].style


class OpenPage:
    def __init__(self, observation: Observation) -> None:
        self.observation = observation

    @cached_property
    def lines(self) -> list[Line]:
        lines, start = [], 0
        for spans in lines_of(self.observation.spans):
            if not spans[0].style & CHROME:
                lines.append(Line(start, spans, text_of(spans)))
            start += len(spans)
        return lines


class Shelf:
    def __init__(
        self,
        load: Callable[[int], Observation] | None = None,
        html: Callable[[int], str] = lambda _: "",
    ) -> None:
        """`load` gives a stored page by its number, and `html` its source, if that was kept."""
        self._load, self.html = load, html
        self.entries: dict[int, tuple[str, str]] = {}
        """By number, each page's address, and the class that it answers a search for."""
        self._open: OrderedDict[int, OpenPage] = OrderedDict()
        self._unstored: dict[int, OpenPage] = {}
        self._numbers, self._size, self._room = count(-1, -1), 0, MAX_OPEN_SPANS
        self._is_too_small = False

    @classmethod
    def of(cls, pages: Iterable[Observation]) -> "Shelf":
        shelf = cls()
        for page in pages:
            shelf.hold(page)
        return shelf

    def __len__(self) -> int:
        return len(self.entries)

    def add(self, number: int, url: str, page: Observation | None = None) -> None:
        """Add a stored page. If it is at hand, that may save loading it."""
        self.entries[number] = sys.intern(url), ""
        if page:
            self._keep(number, page)

    def hold(self, page: Observation, answers_for: str = "") -> None:
        """Add a page that is stored nowhere."""
        number = next(self._numbers)
        self.entries[number], self._unstored[number] = (page.url, answers_for), OpenPage(page)

    def part(self, urls: Container[str]) -> "Shelf":
        shelf = Shelf(lambda number: self.open(number).observation, self.html)
        shelf.entries = {n: entry for n, entry in self.entries.items() if entry[0] in urls}
        return shelf

    def urls(self) -> set[str]:
        return {url for url, _ in self.entries.values()}

    def open(self, number: int) -> OpenPage:
        if page := self._open.get(number):
            self._open.move_to_end(number)
            return page
        if page := self._unstored.get(number):
            return page
        assert self._load
        loaded = self._load(number)
        # Hundreds of loaded pages would each have their own copy of the menus.
        if self._is_too_small and self._room == MAX_OPEN_SPANS:
            loaded.spans = list(map(shared, loaded.spans))
            loaded.links = list(map(shared, loaded.links))
        return self._keep(number, loaded)

    def narrow(self) -> None:
        """Keep only a few pages open, unless all fit. From now on they are read in turn."""
        self._room = _FEW_SPANS if self._is_too_small else self._room

    def widen(self) -> None:
        """Have room for a template's sample again."""
        self._room = max(self._room, _WORKING_SPANS)

    def make_room(self) -> None:
        """Close all pages, unless all fit."""
        if self._is_too_small:
            self._open.clear()
            self._size = 0

    def _keep(self, number: int, observation: Observation) -> OpenPage:
        # Of minor lists only the best is read. Older stores have many, which take much room.
        main = [x for n, x in enumerate(observation.regions) if x.score >= 0 or not n]
        page = self._open[number] = OpenPage(replace(observation, regions=main))
        self._size += len(observation.spans) + _PAGE_COST
        expected = len(self.entries) * self._size / len(self._open)
        if len(self.entries) > _MANY_PAGES and expected > 2 * MAX_OPEN_SPANS:
            self._room = min(self._room, _WORKING_SPANS)
        while self._size > self._room and len(self._open) > 1:
            self._is_too_small = True
            self._size -= len(self._open.popitem(last=False)[1].observation.spans) + _PAGE_COST
        return page
