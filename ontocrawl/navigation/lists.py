"""How far each paged list has been read."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ontocrawl.memo import shared
from ontocrawl.navigation.families import EVERY_LIST, headers_of, main_list, own_link, records_of
from ontocrawl.navigation.frontier import Lead
from ontocrawl.page.model import Observation, Record
from ontocrawl.page.totals import stated_total
from ontocrawl.page.urls import page_key


class ListRow(NamedTuple):
    headers: frozenset[str] = frozenset()
    cells: tuple[int, ...] = ()


@dataclass(slots=True)
class _List:
    total: int
    """As its first page states it."""
    rows: int = 0
    pages: int = 0


@dataclass
class Lists:
    _lists: dict[str, _List] = field(default_factory=dict)
    _first_of: dict[str, str] = field(default_factory=dict)
    """For the key of a next page, that of its list's first."""
    _going_on: set[str] = field(default_factory=set)
    _records: set[int] = field(default_factory=set)
    headers: set[frozenset[str]] = field(default_factory=set)
    """Those of each table."""
    _rows: dict[int, ListRow] = field(default_factory=dict)
    """Their rows, each by its own link and by each of its own texts."""
    news: int = 0
    """How many records of the last page no earlier one had."""

    def learn(self, lead: Lead, page: Observation) -> str:
        """Returns the key of the first page of its list."""
        first, region = self._first_of.pop(lead.key, lead.key), main_list(page)
        records = records_of(region) if region else frozenset()
        self.news = len(records - self._records)
        self._records |= records
        # A table of one row may be that row's own page.
        if region and region.records[1:] and (headers := headers_of(region)):
            self.headers.add(headers)
            for record in region.records:
                self._add_row(record, shared(headers))
        if region and first not in self._lists:
            total = stated_total(page, len(records))
            self._lists[first] = _List(total.number if total else 0)
        if own := self._lists.get(first):
            following = [page_key(link.url) for link in page.links if link.role == "next"]
            self._first_of.update(dict.fromkeys(following, first))
            own.pages += 1
            own.rows += len(region.records) if region else 0
            (self._going_on.add if following else self._going_on.discard)(first)
        return first

    def row_for(self, lead: Lead) -> ListRow:
        """The one that a link stands for."""
        return self._rows.get(hash(lead.url)) or self._rows.get(hash(lead.text), ListRow())

    def _add_row(self, record: Record, headers: frozenset[str]) -> None:
        own, row = own_link(record), ListRow(headers, tuple(hash(x.text) for x in record.fields))
        for name in (own, *(each.text for each in record.fields if each.link in ("", own))):
            self._rows.setdefault(hash(name), row)

    def goes_on(self, key: str) -> bool:
        return bool(self._going_on) if key == EVERY_LIST else key in self._going_on

    def is_whole(self, key: str) -> bool:
        """Whether it showed as many rows as the site says, or else had a pager that has ended."""
        if not (own := self._lists.get(key)) or self.goes_on(key):
            return False
        return own.rows >= 0.9 * own.total if own.total else own.pages > 1

    def is_at(self, url: str) -> bool:
        """Whether the address is that of a known list, with any query."""
        return page_key(url).partition("?")[0] in self._lists
