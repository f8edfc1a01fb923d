"""The pages and forms of a source. Steps are generators: they yield requests and are sent pages."""

import math
from collections.abc import Generator, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar
from urllib.parse import parse_qsl

from ontocrawl.forms.added import is_added
from ontocrawl.forms.deepweb.blocks import lists_records
from ontocrawl.forms.deepweb.submission import Fetch, next_by_button
from ontocrawl.forms.model import Schema
from ontocrawl.forms.words import says
from ontocrawl.page.model import CHROME, HIDDEN, Observation, Record, lines_of, text_of
from ontocrawl.page.totals import stated_total
from ontocrawl.text.paging import paging_words, reading_words
from ontocrawl.text.text import plain

T = TypeVar("T")
_MAX_QUOTE = 120


class FetchedPage(NamedTuple):
    """What came of a request."""

    observation: Observation | None
    schemas: Sequence[Schema] = ()
    charset: str = "utf-8"
    html: str = ""
    problem: str = ""

    @property
    def records(self) -> Sequence[Record]:
        return (
            self.observation.regions[0].records
            if self.observation and self.observation.regions
            else ()
        )

    @property
    def next_url(self) -> str:
        return self.link_for("next")

    def link_for(self, role: str) -> str:
        links = self.observation.links if self.observation else ()
        return next((link.url for link in links if link.role == role), "")

    def onward(self, schema: Schema | None) -> Fetch | None:
        """Return the request for the next page of the results of this form, if there is one."""
        if not self.observation:
            return None
        if self.next_url:
            return Fetch(self.next_url, self.observation.url, is_search=True)
        url = self.observation.url
        if whole := self._whole_list(url):
            return Fetch(whole, url, is_search=True)
        return next_by_button(schema, self.html, url, self.charset) if schema else None

    def _whole_list(self, url: str) -> str:
        """Find a link after the records, such as "See all results", that keeps the question."""
        assert self.observation
        script, _, query = url.partition("?")
        asked = set(parse_qsl(query))
        for link in self.observation.links if asked and self.records else ():
            other, _, longer = link.url.partition("?")
            if other == script and link.role != "act" and link.span >= self.records[-1].end:
                if asked < set(parse_qsl(longer)) and _offers_all(link.text):
                    return link.url
        return ""

    @property
    def total(self) -> int | None:
        stated = self.observation and stated_total(self.observation, len(self.records))
        return stated.number if stated else None

    @property
    def page_count(self) -> int | None:
        """Of the list that it begins, if that can be told."""
        if not (self.next_url and self.records):
            return 1
        total = self.total or 0
        return math.ceil(total / len(self.records)) if total > len(self.records) else None

    @property
    def lines(self) -> list[str]:
        """Those of its content, without its records."""
        spans, records = self.observation.spans if self.observation else [], self.records
        around = spans[: records[0].start] + spans[records[-1].end :] if records else spans
        shown = (span for span in around if not span.style & (CHROME | HIDDEN))
        return [text for line in lines_of(shown) if (text := text_of(line))]

    def notice(self, form_page: "FetchedPage") -> list[str]:
        """Return what it says about a search: the lines that the form's own page lacks."""
        usual = set(form_page.lines)
        return [line for line in self.lines if line not in usual]

    def looks_like(self, other: "FetchedPage") -> bool:
        mine, theirs = (
            each.observation.spans if each.observation else () for each in (self, other)
        )
        return [span.text for span in mine] == [span.text for span in theirs]

    def as_results(self) -> "FetchedPage":
        """Treat a page that no search gave as results, if it lists records."""
        seen = self.observation
        main = seen.regions[:1] if seen and lists_records(seen) else []
        return self._replace(observation=seen and replace(seen, regions=main))


def _offers_all(text: str) -> bool:
    """Tell whether a link's text offers all the results.

    Each word must be known to read, so that "Mark all as read" is not taken for it.
    """
    words = {word for word in plain(text).split() if not word.isdecimal()}
    showing = reading_words("details") | reading_words("neutral")
    known = showing | reading_words("scope") | paging_words("unit")
    return says(text, "any") and bool(words & showing) and words <= known


Step = Generator[Fetch, FetchedPage, T]


class SourceError(Exception):
    """The source cannot answer; the others still may."""


class OpenForm(NamedTuple):
    page: FetchedPage
    schema: Schema


def same_form(page: FetchedPage, schema: Schema) -> OpenForm | None:
    """Find a form again on a later page."""
    form = schema.form
    names = {control.name for control in form.controls if not is_added(control)}
    alike = (
        each
        for each in page.schemas
        if each.is_search and each.form.method == form.method
        if each.form.action.partition("?")[0] == form.action.partition("?")[0]
        if 2 * len(names & {control.name for control in each.form.controls}) >= len(names)
    )
    found = min(alike, key=lambda each: abs(each.form.index - schema.form.index), default=None)
    return OpenForm(page, found) if found else None


def quoted(lines: Sequence[str]) -> str:
    """Return the longest of a page's lines, to be put after a remark about that page."""
    longest = max(lines, key=len, default="")[:_MAX_QUOTE]
    return f' (it says "{longest}")' if " " in longest else ""
