"""What a waiting link is worth: its score, times what the pages of links like it have given.

A linear model judges each page. It is data in `focus.json`, which `tools/fit_focus.py` makes.
"""

import json
import math
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from ontocrawl.mapping.models import Judge, Linear
from ontocrawl.navigation.frontier import Lead
from ontocrawl.navigation.page_features import PageFeatures
from ontocrawl.navigation.roles import folder_shape
from ontocrawl.navigation.scores import MORE, TAUGHT
from ontocrawl.page.model import Observation

_PRIOR = 2
"""How many good pages each group of links is credited with before any is read."""
_DOUBT = 0.75
"""Log-odds added to each page's: to put off good pages costs more than to read poor ones."""
_WAY = 0.5
"""The gain below which a page is poor. A poor page is raised to it if it leads to a good one."""
_PAGER = 1.6
"""The factor for a list's further page, which has more things than any one row's page."""
_FOREIGN = 0.2
"""The factor for links on a page in another language than the start page's."""
_FAIR_SHARE, _GIVING_WAY = 0.5, 0.4
"""Once a kind or folder has had the first share of the budget, it loses the second of its worth."""


@dataclass(slots=True)
class _Tally:
    pages: int = 0
    gain: float = 0

    @property
    def mean(self) -> float:
        return (self.gain + _PRIOR) / (self.pages + _PRIOR)


_UNTRIED = _Tally()


@cache
def shipped_judge() -> Judge:
    return Linear(json.loads((files("ontocrawl.navigation") / "focus.json").read_bytes())).judge


class Focus:
    def __init__(self, budget: float = math.inf, judge: Judge | None = None) -> None:
        """`budget` is the number of pages that may be fetched."""
        self._budget, self._judge = budget, judge or shipped_judge()
        self.clear()

    def clear(self) -> None:
        self._tallies: dict[object, _Tally] = defaultdict(_Tally)
        self._poor: dict[str, tuple[Lead, float]] = {}
        """The lead and gain of each poor page that has led to no good one yet, by its address."""
        self._titles: set[int] = set()
        self._language = ""
        self._foreign: set[str] = set()

    def worth(self, lead: Lead) -> float:
        if lead.score == TAUGHT:
            return lead.score
        kind, folder, pattern = (self._tallies.get(each, _UNTRIED) for each in _groups(lead))
        worth = lead.score * (kind.mean + folder.mean + pattern.mean) / 3
        worth *= _PAGER if lead.reason == MORE else 1
        worth *= _FOREIGN if lead.parent in self._foreign else 1
        had = max(kind.pages, folder.pages) / (_FAIR_SHARE * self._budget)
        return worth * (1 - _GIVING_WAY * min(1, had))

    def learn(self, lead: Lead, page: Observation, features: dict[str, float]) -> None:
        self._language = page.language if lead.is_start else self._language
        if is_foreign := page.language != self._language:
            self._foreign.add(page.url)
        known = {"another language": is_foreign, "known title": hash(page.title) in self._titles}
        self._titles.add(hash(page.title))
        (log_odds,) = self._judge([PageFeatures(page.url, features | known)])
        gain = (1 + math.tanh(log_odds + _DOUBT)) / 2
        self._add(lead, 1, gain)
        if gain < _WAY:
            self._poor[page.url] = lead, gain
        while gain >= _WAY and (above := self._poor.pop(lead.parent, None)):
            lead = above[0]
            self._add(lead, 0, _WAY - above[1])

    def miss(self, lead: Lead) -> None:
        """Count a dead link against its pattern only: it says nothing of its kind or folder."""
        self._tallies[_groups(lead)[-1]].pages += 1

    def _add(self, lead: Lead, pages: int, gain: float) -> None:
        for group in _groups(lead):
            tally = self._tallies[group]
            tally.pages += pages
            tally.gain += gain


def _groups(lead: Lead) -> tuple[object, object, object]:
    """Return a link's three groups: its kind, its folder and its pattern."""
    pattern = "pattern", lead.pattern
    folder = folder_shape(lead.key)
    return ("kind", lead.kind or lead.key), ("folder", folder or lead.pattern), pattern
