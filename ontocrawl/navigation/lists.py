"""How far each paged list has been read."""

from dataclasses import dataclass, field

from ontocrawl.navigation.families import headers_of, main_list, records_of
from ontocrawl.navigation.frontier import Lead
from ontocrawl.page.model import Observation
from ontocrawl.page.totals import stated_total
from ontocrawl.page.urls import page_key


@dataclass(slots=True)
class _List:
    total: int
    """As its first page states it."""
    rows: int = 0
    goes_on: bool = False


@dataclass
class Lists:
    _lists: dict[str, _List] = field(default_factory=dict)
    _first_of: dict[str, str] = field(default_factory=dict)
    """For the key of a next page, that of its list's first."""
    _records: set[int] = field(default_factory=set)
    headers: set[frozenset[str]] = field(default_factory=set)
    """Those of each table."""
    news: int = 0
    """How many records of the last page no earlier one had."""

    def learn(self, lead: Lead, page: Observation) -> str:
        """Returns the key of the first page of its list."""
        first, region = self._first_of.pop(lead.key, lead.key), main_list(page)
        records = records_of(region) if region else frozenset()
        self.news = len(records - self._records)
        self._records |= records
        if region and first not in self._lists:
            self.headers.add(headers_of(region))
            total = stated_total(page, len(records))
            self._lists[first] = _List(total.number if total else 0)
        if own := self._lists.get(first):
            following = [page_key(link.url) for link in page.links if link.role == "next"]
            self._first_of.update(dict.fromkeys(following, first))
            own.rows += len(region.records) if region else 0
            own.goes_on = bool(following)
        return first

    def goes_on(self, key: str) -> bool:
        return key in self._lists and self._lists[key].goes_on

    def is_whole(self, key: str) -> bool:
        """Whether its pager was followed to the end, and showed as many rows as the site says."""
        own = self._lists.get(key)
        return bool(own and not own.goes_on and own.rows >= 0.9 * own.total)
