"""Sort links that may only repeat their page into families, which `trials.py` tries.

A family is a set of links that behave alike, such as every "Print" link or every sort by one
parameter.
"""

import re
from collections.abc import Callable
from functools import cached_property

from ontocrawl.navigation.frontier import Probe
from ontocrawl.navigation.orders import words_of
from ontocrawl.navigation.repeats import without_digits
from ontocrawl.navigation.roles import ShownLink
from ontocrawl.page.model import CHROME, TERM, Link, Observation, Record, Region
from ontocrawl.page.urls import page_key
from ontocrawl.page.views import added_keys, view_shape
from ontocrawl.text.text import plain

_SORTING = re.compile(r"\b(?:sort|order)")
_MIN_COLUMNS = 2
EVERY_LIST = "*"
"""Stands in for a list's key, and means all the lists of the site."""


def main_list(page: Observation) -> Region | None:
    """Return a page's main list, if it has one.

    A table with headers counts however short it is, as on a list's last page.
    """
    found = (
        x for x in page.regions[:2] if headers_of(x) or (x.score >= 0 and x is page.regions[0])
    )
    return next(found, None)


def own_texts(page: Observation) -> frozenset[int]:
    return frozenset(hash(span.text) for span in page.spans if not span.style & CHROME)


def records_of(region: Region) -> frozenset[int]:
    return frozenset(hash(record.text) for record in region.records)


def own_link(record: Record) -> str:
    return next((field.link for field in record.fields if field.link), "")


def headers_of(region: Region) -> frozenset[str]:
    headers = frozenset(plain(column.header) for column in region.columns) - {""}
    return headers if len(headers) >= _MIN_COLUMNS else frozenset()


def varies_a_view(view: Observation, link: Link) -> bool:
    """Tell whether a link asks, by a query, for yet another view of the same subject."""
    is_query = link.role == "link" and "?" in link.url
    return is_query and bool(view_shape(page_key(view.url), page_key(link.url)))


class Families:
    """Finds the family of each link on one page."""

    def __init__(
        self, page: Observation, list_key: str, is_wanted: Callable[[str], bool], *, is_tool: bool
    ) -> None:
        """`list_key` is the key of the first page of the page's list.

        `is_wanted` tells whether a text is a label of the ontology.
        """
        self._page, self._list_key, self._is_wanted = page, list_key, is_wanted
        self._key, self._list = page_key(page.url), main_list(page)
        self._is_tool = is_tool

    def probe(self, shown: ShownLink) -> Probe | None:
        """Return how to test a link's page for repeats, or None if it needs no test."""
        link, span = shown.link, shown.span
        if self._is_tool:
            return Probe("offshoot", shown.place.slot)
        if link.role != "link":
            return None
        if row := self._rows.get(link.url):
            # A row's further links lead to the rows of other lists, which may not be read yet.
            is_own = link.url == own_link(row)
            probe = Probe("row", None, list_key="" if is_own else EVERY_LIST)
            return probe if self._list and headers_of(self._list) else None
        if self._list and (keys := added_keys(self._key, shown.key)):
            is_header = bool(span and span.style & TERM)
            sorts = is_header or any(_SORTING.search(words_of(key)) for key in keys)
            if not sorts and any(map(self._is_wanted, keys)):
                return None  # which things a filter keeps says what they are, or are filed under
            of_list = self._list_key, self._list.place
            return Probe("variation", keys, self._texts, sorts, link.is_discouraged, *of_list)
        if (shape := view_shape(self._key, shown.key)) and not self._is_wanted(link.text):
            label = without_digits(shown.label)
            return Probe("view", (label, shape), self._texts, is_discouraged=link.is_discouraged)
        return None

    @cached_property
    def _rows(self) -> dict[str, Record]:
        records = self._list.records if self._list else ()
        return {field.link: record for record in records for field in record.fields if field.link}

    @cached_property
    def _texts(self) -> frozenset[int]:
        return own_texts(self._page)
