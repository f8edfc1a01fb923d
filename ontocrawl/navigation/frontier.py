"""The links that wait to be fetched, best first, until links like them only repeat."""

import heapq
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count
from typing import Literal, NamedTuple

EXPLORE = 0.25
"""The score of a link that names nothing, on the start page or on a relevant one."""
FAR = 0.06
"""The score of a link far from anything relevant."""
TRANSLATED = 0.05
"""The score of a link to another language.

Translations mostly repeat the portal, so they come last, and only while each page gives news.
"""
MAX_REPEATS = 4
"""So many pages in a row that show nothing new end a pattern; more if it has given much."""
_REVIEWS = 4
"""How many patterns are ranked anew after each page, on average."""


class Body(NamedTuple):
    """What a form posts."""

    type: str
    content: bytes


class Probe(NamedTuple):
    """A link's family, and what its page is to be compared with."""

    kind: Literal["view", "variation", "row", "offshoot"]
    """What the link may lead to.

    A "view" shows the page's subject another way, a "variation" is its list sorted or filtered, a
    "row" is one row's own page, and an "offshoot" is what a program's tool lists.
    """
    shape: object
    """What the links of one family have in common, besides their kind."""
    shown: frozenset[int] = frozenset()
    """Hashes of the texts of the page or row that has the link."""
    sorts: bool = False
    is_discouraged: bool = False
    """Whether it is marked `nofollow`."""
    list_key: str = ""
    """The key of the list that must be read to its end before the link is tried."""
    place: int = 0
    """Where that list is in its page's template."""

    @property
    def family(self) -> object:
        return self.kind, self.shape


@dataclass(slots=True)
class Lead:
    """A link worth following, and its place in the link tree."""

    url: str
    key: str
    score: float
    pattern: object = None
    """A key shared by links that are likely to be equally useful, and so are ranked together."""
    parent: str = ""
    text: str = ""
    reason: str = "start"
    body: Body | None = None
    is_record: bool = False
    """Whether a named record of a page's main list links to it."""
    is_further: bool = False
    """Whether it is an entry of a pager."""
    looks: object = None
    """A key shared by links that a reader cannot tell apart; see `repeats.looks_of`."""
    kind: object = None
    """A key shared by links whose pages likely share a template; None for a site's section."""
    probe: Probe | None = None
    """How to test whether its page only repeats another. It is cleared once the link is vetted."""

    @property
    def is_start(self) -> bool:
        return not self.parent


@dataclass(slots=True)
class _Pattern:
    """The waiting links that share a `Lead.pattern`, and what the fetched ones have given."""

    waiting: list[tuple[float, int, Lead]] = field(default_factory=list)
    productive: int = 0
    spent: int = 0
    repeats: float = 0
    is_ranked: bool = False
    ticket: int = 0
    """Which of its entries in the ranking is the current one."""

    @property
    def only_repeats(self) -> bool:
        return self.repeats >= MAX_REPEATS + self.productive // MAX_REPEATS


class Frontier:
    def __init__(
        self, worth: Callable[[Lead], float], is_void: Callable[[Lead], bool] = lambda _: False
    ) -> None:
        """`worth` gives a link's priority, above 0. `is_void` tells those that became needless."""
        self._worth, self._is_void = worth, is_void
        self._reviews_due = 0
        self._waiting: dict[str, Lead] = {}
        self._taken: set[str] = set()
        self._patterns: dict[object, _Pattern] = {}
        self._ranking: list[tuple[float, int, _Pattern]] = []
        self._tickets = count(1)

    def __len__(self) -> int:
        return len(self._waiting)

    def is_taken(self, key: str) -> bool:
        return key in self._taken

    def clear(self) -> None:
        self._waiting, self._taken, self._patterns, self._ranking = {}, set(), {}, []

    def score_of(self, key: str) -> float:
        return lead.score if (lead := self._waiting.get(key)) else 0.0

    def offer(self, lead: Lead) -> None:
        """Add a link, or raise the score of one that waits. No page is served twice."""
        if lead.key not in self._taken and lead.score > self.score_of(lead.key):
            self._waiting[lead.key] = lead
            pattern = self._patterns.setdefault(lead.pattern, _Pattern())
            heapq.heappush(pattern.waiting, (-lead.score, self._turn_of(lead), lead))
            if pattern.waiting[0][2] is lead or not pattern.is_ranked:
                self._rank(pattern)

    def take(self, key: str) -> Lead | None:
        """Mark a page as fetched, and return its lead if it was waiting."""
        self._taken.add(key)
        return self._waiting.pop(key, None)

    def report(self, lead: Lead, *, productive: bool, is_repeat: bool = False) -> None:
        """Record what a link's page gave, and rank the link's pattern anew."""
        pattern = self._patterns.setdefault(lead.pattern, _Pattern())
        pattern.productive += productive
        pattern.spent += 1
        # The first few records of a list may well have no page, and the rest have one.
        pattern.repeats = (pattern.repeats + (0.25 if lead.is_record else 1)) * is_repeat
        self._rank(pattern)

    def credit(self, pattern: object) -> None:
        """Count a page of this pattern as productive after all, since it led to one that was."""
        self._patterns[pattern].productive += 1
        self._rank(self._patterns[pattern])

    def review(self) -> None:
        """Rank the best patterns anew, and now and then all: any page may change a link's worth."""
        self._reviews_due += _REVIEWS
        if self._reviews_due >= len(self._ranking):
            ranked, self._ranking, self._reviews_due = self._ranking, [], 0
            for _, ticket, pattern in sorted(ranked):
                if ticket == pattern.ticket:
                    self._rank(pattern)
        for _ in range(_REVIEWS):
            if best := self.peek():
                self._rank(self._patterns[best.pattern])
            if self.peek() is best:
                break

    def repeats(self) -> list[Lead]:
        """The links that were left because those like them showed nothing new."""
        return [x for x in self._waiting.values() if self._patterns[x.pattern].only_repeats]

    def may_have_more(self) -> bool:
        """Tell whether any link may still wait. Unlike `peek`, it never changes the order."""
        return bool(self._ranking)

    def peek(self) -> Lead | None:
        """The best link, or None if only repeats and translations are left."""
        while self._ranking:
            _, ticket, pattern = self._ranking[0]
            if ticket == pattern.ticket and self._is_current(lead := pattern.waiting[0][2]):
                return lead
            heapq.heappop(self._ranking)
            if ticket == pattern.ticket:
                self._rank(pattern)
        return None

    def _turn_of(self, lead: Lead) -> int:
        """Return a number that orders links of equal score. Those with low scores are shuffled.

        Lists are sorted, so only a shuffle makes the first few tries a fair sample.
        """
        shuffled = zlib.crc32(lead.key.partition("/")[2].encode()) if lead.score <= EXPLORE else 0
        return shuffled << 32 | next(self._tickets)

    def _is_current(self, lead: Lead) -> bool:
        if self._waiting.get(lead.key) is lead and self._is_void(lead):
            del self._waiting[lead.key]  # a better link to its page may yet come
        return self._waiting.get(lead.key) is lead

    def _rank(self, pattern: _Pattern) -> None:
        while pattern.waiting and not self._is_current(pattern.waiting[0][2]):
            heapq.heappop(pattern.waiting)
        pattern.ticket, pattern.is_ranked = next(self._tickets), False
        if pattern.waiting and not pattern.only_repeats:
            best = pattern.waiting[0][2]
            if best.score > TRANSLATED or pattern.productive >= pattern.spent:
                rank = -self._worth(best) if best.score > TRANSLATED else 0.0
                heapq.heappush(self._ranking, (rank, pattern.ticket, pattern))
                pattern.is_ranked = True
