"""Sample the folders that only weak links lead into, and leave those that hold nothing."""

from collections import Counter, defaultdict
from collections.abc import Callable
from statistics import median

from ontocrawl.navigation.frontier import Lead
from ontocrawl.page.model import Observation
from ontocrawl.page.urls import folders_over

SAMPLE = 20
STRONG = 0.7
"""A link with this score is always followed, and so are the links on its page."""
MAX_JUDGED = 40
Judge = Callable[[str, list[Observation], list[Observation]], bool]
"""Whether a folder may hold things, given some of its pages and the pages that led to them."""


class Sections:
    def __init__(self, may_hold_things: Judge) -> None:
        self._may_hold_things = may_hold_things
        self._read: dict[str, tuple[Observation, str]] = {}
        """By address, each page and its parent's address."""
        self._strong: set[str] = set()
        self._offered: Counter[str] = Counter()
        self._samples: dict[str, list[tuple[float, Observation]]] = defaultdict(list)
        self._judged: set[str] = set()
        self._barren: dict[str, float] = {}
        """For each, the usual score of the links that led to its sample."""
        self._left: dict[str, str] = {}

    def count(self, lead: Lead) -> None:
        """Comes once for each page that is offered."""
        if self._is_weak(lead):
            self._offered.update(folders_over(lead.url))

    def learn(self, lead: Lead, page: Observation) -> None:
        self._read[page.url] = page, lead.parent
        self._left.pop(lead.key, None)
        if lead.score >= STRONG:
            self._strong.add(page.url)
        for folder in folders_over(lead.url) if self._is_weak(lead) else ():
            if folder not in self._judged and len(self._judged) < MAX_JUDGED:
                self._samples[folder].append((lead.score, page))
                # Judging costs nearly as much as reading the sample, so enough must be at stake.
                if self._offered[folder] - SAMPLE >= len(self._samples[folder]) >= SAMPLE:
                    self._judge(folder)

    def rules_out(self, lead: Lead) -> bool:
        """Whether it promises no more than the links that were followed in vain."""
        for folder in folders_over(lead.url) if self._barren and self._is_weak(lead) else ():
            if lead.score <= self._barren.get(folder, 0.0):
                self._left[lead.key] = folder
                return True
        return False

    def left(self) -> Counter[str]:
        """How many links were left, by the path of their folder."""
        return Counter("/" + folder.partition("/")[2] for folder in self._left.values())

    def _is_weak(self, lead: Lead) -> bool:
        return lead.score < STRONG and lead.parent not in self._strong

    def _judge(self, folder: str) -> None:
        self._judged.add(folder)
        sample = self._samples.pop(folder)[-SAMPLE:]
        pages = [page for _, page in sample]
        if not self._may_hold_things(folder, pages, self._way_to(pages)):
            self._barren[folder] = median(score for score, _ in sample)

    def _way_to(self, pages: list[Observation]) -> list[Observation]:
        seen, way = {page.url for page in pages}, []
        for page in pages:
            url = self._read[page.url][1]
            while url in self._read and url not in seen:
                seen.add(url)
                above, url = self._read[url]
                way.append(above)
        return way
