"""A conversation with one source. Steps are generators: they yield requests and are sent pages."""

import math
from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeVar

from ontocrawl.forms.added import is_added, may_add_conditions
from ontocrawl.forms.deepweb.blocks import keep_data_block, lists_records
from ontocrawl.forms.deepweb.filling import Filling, written_out
from ontocrawl.forms.deepweb.submission import EXPLORING, PAGING, Fetch, submit
from ontocrawl.forms.field_ids import settle
from ontocrawl.forms.model import Schema
from ontocrawl.forms.submitting import says_only_search
from ontocrawl.page.model import Observation, Record
from ontocrawl.page.totals import stated_total
from ontocrawl.page.urls import address_of
from ontocrawl.text.text import plain

T = TypeVar("T")
USUAL_CAPS = (50, 100, 200, 250, 300, 500, 1000, 2000, 5000, 10_000)
_MAX_FORM_PAGES = 3


class Page(NamedTuple):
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
        links = self.observation.links if self.observation else ()
        return next((link.url for link in links if link.role == "next"), "")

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

    def as_results(self) -> "Page":
        """For a page that no search gave, but that may list records."""
        seen = self.observation
        main = seen.regions[:1] if seen and lists_records(seen) else []
        return self._replace(observation=seen and replace(seen, regions=main))


Step = Generator[Fetch, Page, T]


class SourceError(Exception):
    """The source cannot answer; the others still may."""


class OpenForm(NamedTuple):
    page: Page
    schema: Schema


@dataclass
class Outcome:
    """Of one submission, with all its pages."""

    count: int = 0
    new: int = 0
    is_capped: bool = False
    is_unfinished: bool = False
    """Whether it has more pages than were to be read."""
    pages: list[Observation] = field(default_factory=list)


class Session:
    def __init__(self, url: str, *, may_run_scripts: bool = False) -> None:
        self.url, self._may_run_scripts, self.may_submit = url, may_run_scripts, True
        self.pages: list[Page] = []
        """Those on which forms were looked for."""
        self.sample: list[Observation] = []
        """A page of the site's records, whichever they are."""
        self.fields: dict[str, str] = {}
        """The properties that fields and selectors' options have proved to search, by their ids."""
        self.answers: list[Observation] = []
        """The result pages that showed records."""
        self.details: list[Observation] = []
        self.submissions = 0
        self.notes: list[str] = []
        """What a user must know about its answer."""
        self.why_no_form = "it shows no search form"
        self._seen: set[str] = set()
        self._is_fresh, self._asked = True, ""
        self._last: dict[str, Page] = {}

    def find_forms(self, names_class: Callable[[str], bool]) -> Step[list[OpenForm]]:
        """Those on the start page, and on pages that its links call a search.

        Where there are none, a link that is named after the class may lead to its list.
        """
        start = yield Fetch(self.url)
        if not start.observation:
            raise SourceError(f"cannot read it: {start.problem}")
        self.pages = [start]
        links = [link for link in start.observation.links if link.role != "act"]
        searches = [link for link in links if says_only_search(link.text) and "?" not in link.url]
        searches.sort(key=lambda link: "advanc" not in plain(link.text))
        yield from self._visit(link.url for link in searches)
        if not (_forms_on(self.pages) or lists_records(start.observation)):
            yield from self._visit(link.url for link in links if names_class(link.text))
        self._is_fresh = not self.pages[1:]
        return _forms_on(self.pages)

    def _visit(self, urls: Iterable[str]) -> Step[None]:
        known = [page.observation.url for page in self.pages if page.observation]
        new = [url for url in dict.fromkeys(map(address_of, urls)) if url not in known]
        for url in new[:_MAX_FORM_PAGES]:
            if (page := (yield Fetch(url, known[0]))).observation:
                self.pages.append(page)

    @property
    def may_have_more_forms(self) -> bool:
        return self._may_run_scripts and any(may_add_conditions(page.html) for page in self.pages)

    def explore(self) -> Step[list[OpenForm]]:
        """The forms, with what their pages' scripts add to them."""
        for number, page in enumerate(self.pages if self._may_run_scripts else ()):
            if page.observation and may_add_conditions(page.html):
                explored = yield Fetch(page.observation.url, self.url, reason=EXPLORING)
                self._is_fresh = False
                if explored.schemas:
                    self.pages[number] = page._replace(schemas=explored.schemas)
                elif explored.problem:
                    self.note(f"its form may need scripts, but {explored.problem}")
        self._may_run_scripts = False
        return _forms_on(self.pages)

    def take_sample(self, page: Page) -> None:
        if page.observation and page.records and not self.sample:
            self.sample = [page.observation]

    def apply_fields(self, schema: Schema) -> None:
        for attribute in schema.attributes:
            settle(attribute, self.fields)

    def send(self, form: OpenForm, filling: Filling, *, is_current: bool = False) -> Step[Page]:
        """Submit a form. A posted one is read again first, since its token may have been spent."""
        page, schema = form
        assert page.observation
        if schema.form.method == "post" and not (self._is_fresh or is_current):
            again = yield Fetch(page.observation.url, self.url)
            if same := same_form(again, schema):
                page, schema = same.page, _with_token_of(same.schema, schema)
        assert page.observation
        self._is_fresh = False
        fetch = submit(schema, filling, page.observation.url, page.charset)
        if result := not fetch.body and self._last.get(fetch.url):  # a probe was the answer
            return result
        self.submissions += 1
        self._asked = written_out(filling)
        result = yield fetch._replace(asked=self._asked)
        if result.observation:
            keep_data_block(result.observation, result.html, page.observation)
        self._last = {fetch.url: result}
        return result

    def read_all(
        self, page: Page, form_page: Page, *, patience: int = 0, most: float = math.inf
    ) -> Step[Outcome]:
        """Follow a result's pages. With `patience`, give up after so many that show nothing new."""
        outcome, own, barren = Outcome(), set[str](), 0
        stated = page.total
        while page.observation and (keys := {r.text for r in page.records} - own):
            own |= keys
            new = keys - self._seen
            self._seen |= new
            outcome.new, barren = outcome.new + len(new), 0 if new else barren + 1
            outcome.pages.append(page.observation)
            self.answers += [page.observation] * bool(new)
            if not page.next_url or 0 < patience <= barren:
                is_whole = stated is not None and stated <= len(own) and stated not in USUAL_CAPS
                is_short = len(own) in USUAL_CAPS or (stated or 0) > 1.1 * len(own)
                outcome.is_capped = not page.next_url and is_short and not is_whole
                break
            if len(outcome.pages) >= most:
                outcome.is_unfinished = True
                break
            page = yield Fetch(page.next_url, page.observation.url, None, True, PAGING, self._asked)
            if page.observation and form_page.observation:
                keep_data_block(page.observation, page.html, form_page.observation)
        if page.problem:
            self.note(f"some results were not read ({page.problem})")
        outcome.count = len(own)
        return outcome

    def ask(self, form: OpenForm, filling: Filling, *, patience: int = 0) -> Step[Outcome]:
        page = yield from self.send(form, filling)
        return (yield from self.read_all(page, form.page, patience=patience))

    def note(self, text: str) -> None:
        self.notes += [text] * (text not in self.notes)


def same_form(page: Page, schema: Schema) -> OpenForm | None:
    """A form as a later page shows it."""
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


def _forms_on(pages: Sequence[Page]) -> list[OpenForm]:
    return [OpenForm(page, each) for page in pages for each in page.schemas if each.is_search]


def _with_token_of(fresh: Schema, schema: Schema) -> Schema:
    """A page that is read again lacks the controls that scripts have added."""
    if {x.name for x in schema.form.controls} <= {x.name for x in fresh.form.controls}:
        return fresh
    return replace(schema, form=replace(schema.form, hidden=fresh.form.hidden))
