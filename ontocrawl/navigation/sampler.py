"""Thin out the long lists whose links say nothing and whose pages hold nothing."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from statistics import median

from ontocrawl.navigation.frontier import Lead
from ontocrawl.page.model import Observation
from ontocrawl.page.urls import folder_of, page_key

SAMPLE = 20
STRIDE = 5
"""A list may change its subject further down, so every fifth link is followed in any case."""
STRONG = 0.7
"""A link with this score is always followed, and so are the links on its page."""
_OVERLAP = 3
_NUMBERS = re.compile(r"\d+")
Judge = Callable[[list[Observation], list[Observation]], bool]
"""Whether these pages may hold things, given the pages that led to them."""


@dataclass(eq=False)
class _List:
    """The links that one page and its further pages have into one folder."""

    size: int = 0
    sample: list[tuple[float, Observation]] = field(default_factory=list)
    unjudged: int = 0
    futile_score: float = 0.0
    """The usual score of the links that were followed in vain, once it is found barren."""
    is_fruitful: bool = False


class Sampler:
    def __init__(self, may_hold_things: Judge, is_spared: Callable[[Lead], bool]) -> None:
        """`is_spared` tells the links that must not be left."""
        self._may_hold_things, self._is_spared = may_hold_things, is_spared
        self._read: dict[str, tuple[Observation, str]] = {}
        """By address, each page and its parent's address."""
        self._strong: set[str] = set()
        self._hubs: set[str] = set()
        """The pages whose main list leads on into another folder, as a category's does."""
        self._lists: dict[tuple[str, str], _List] = {}
        self._places: dict[str, tuple[_List, int]] = {}
        """By key, the list that first had each weak link, and where."""
        self._barren: list[_List] = []
        self._left: dict[str, Lead] = {}

    def meet(self, lead: Lead) -> None:
        if lead.is_record and folder_of(lead.url) != folder_of(lead.parent):
            self._hubs.add(lead.parent)
        if self._is_weak(lead) and lead.key not in self._places:
            source = _NUMBERS.sub("", page_key(lead.parent))
            own = self._lists.setdefault((source, folder_of(lead.url)), _List())
            self._places[lead.key] = own, own.size
            own.size += 1

    def leaves(self, lead: Lead) -> bool:
        """Whether it promises no more than the links that were followed in vain."""
        if not (self._barren and self._is_weak(lead) and lead.key in self._places):
            return False
        own, place = self._places[lead.key]
        if lead.score > own.futile_score or not place % STRIDE or self._is_spared(lead):
            return False
        self._left.setdefault(lead.key, lead)
        return True

    def learn(self, lead: Lead, page: Observation) -> list[Lead]:
        """Returns the links that were left, if this page shows that they are wanted after all."""
        self._read[page.url] = page, lead.parent
        self._left.pop(lead.key, None)
        if lead.score >= STRONG:
            self._strong.add(page.url)
        own, _ = self._places.pop(lead.key, (None, 0))
        if not own or own.is_fruitful or not self._is_weak(lead):
            return []
        own.sample.append((lead.score, page))
        own.unjudged += 1
        # Judging costs nearly as much as reading the sample, so enough must be at stake.
        is_due = own.unjudged >= SAMPLE and (own.futile_score or own.size >= own.unjudged + SAMPLE)
        return self._judge(own) if is_due else []

    def reconsider(self) -> list[Lead]:
        """The same for the last few pages of each barren list, when nothing else waits."""
        return [lead for own in self._barren[:] if own.unjudged for lead in self._judge(own)]

    def left(self) -> list[list[Lead]]:
        """The links that were left, by list."""
        found: dict[_List, list[Lead]] = defaultdict(list)
        for key, lead in self._left.items():
            found[self._places[key][0]].append(lead)
        return list(found.values())

    def clear(self) -> None:
        self._read, self._lists, self._places, self._left = {}, {}, {}, {}
        self._strong, self._hubs, self._barren = set(), set(), []

    def _is_weak(self, lead: Lead) -> bool:
        return lead.score < STRONG and lead.parent not in self._strong

    def _judge(self, own: _List) -> list[Lead]:
        sample, own.sample, own.unjudged = own.sample, own.sample[-_OVERLAP:], 0
        pages = [page for _, page in sample]
        leads_on = 2 * sum(page.url in self._hubs for page in pages) >= len(pages)
        own.is_fruitful = leads_on or self._may_hold_things(pages, self._way_to(pages))
        if not own.is_fruitful and not own.futile_score:
            own.futile_score = median(score for score, _ in sample)
            self._barren.append(own)
        elif own.is_fruitful and own.futile_score:
            own.futile_score = 0.0
            self._barren.remove(own)
            return [self._left.pop(key) for key in list(self._left) if self._places[key][0] is own]
        return []

    def _way_to(self, pages: list[Observation]) -> list[Observation]:
        seen, way = {page.url for page in pages}, []
        for page in pages:
            url = self._read[page.url][1]
            while url in self._read and url not in seen:
                seen.add(url)
                above, url = self._read[url]
                way.append(above)
        return way
