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
    """A row of a table: the table's headers, and a hash of each cell's text."""

    headers: frozenset[str] = frozenset()
    cells: tuple[int, ...] = ()


@dataclass(slots=True)
class _List:
    total: int
    """The number of rows that its first page states, or 0."""
    rows: int = 0
    pages: int = 0


@dataclass
class Lists:
    _lists: dict[str, _List] = field(default_factory=dict)
    _first_of: dict[str, str] = field(default_factory=dict)
    """The key of each list's first page, by the key of a next page that is still to be read."""
    _going_on: set[str] = field(default_factory=set)
    """The keys of the lists whose latest page links to a next one."""
    _records: set[int] = field(default_factory=set)
    headers: set[frozenset[str]] = field(default_factory=set)
    """The set of column headers of each table that has been seen."""
    _rows: dict[int, ListRow] = field(default_factory=dict)
    """The rows of those tables, by the hash of a row's own link and of each of its own texts."""
    news: int = 0
    """How many records of the page read last were on no earlier page."""

    def learn(self, lead: Lead, page: Observation) -> str:
        """Note a page's main list, and return the key of that list's first page."""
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
        """Return the table row that a link stands for, or an empty row."""
        return self._rows.get(hash(lead.url)) or self._rows.get(hash(lead.text), ListRow())

    def _add_row(self, record: Record, headers: frozenset[str]) -> None:
        own, row = own_link(record), ListRow(headers, tuple(hash(x.text) for x in record.fields))
        for name in (own, *(each.text for each in record.fields if each.link in ("", own))):
            self._rows.setdefault(hash(name), row)

    def goes_on(self, key: str) -> bool:
        return bool(self._going_on) if key == EVERY_LIST else key in self._going_on

    def is_whole(self, key: str) -> bool:
        """Tell whether a list has been read to its end.

        It must have shown nearly as many rows as the site states, or else have had a pager that
        ended.
        """
        if not (own := self._lists.get(key)) or self.goes_on(key):
            return False
        return own.rows >= 0.9 * own.total if own.total else own.pages > 1

    def is_at(self, url: str) -> bool:
        """Whether the address is that of a known list, with any query."""
        return page_key(url).partition("?")[0] in self._lists
