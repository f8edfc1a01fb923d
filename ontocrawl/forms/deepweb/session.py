"""A conversation with one source. Steps are generators: they yield requests and are sent pages."""

from collections.abc import Generator, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from ontocrawl.forms.deepweb.blocks import keep_data_block
from ontocrawl.forms.deepweb.filling import Filling
from ontocrawl.forms.deepweb.submission import Fetch, submit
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
    pages: list[Observation] = field(default_factory=list)


class Session:
    def __init__(self, url: str) -> None:
        self.url = url
        self.answers: list[Observation] = []
        """The result pages that showed records."""
        self.details: list[Observation] = []
        self.submissions = 0
        self.notes: list[str] = []
        """What a user must know about its answer."""
        self.why_no_form = "it shows no search form"
        self._seen: set[str] = set()
        self._is_fresh = True

    def find_forms(self) -> Step[list[OpenForm]]:
        """Those on the start page, and on pages that its links call a search."""
        start = yield Fetch(self.url)
        if not start.observation:
            raise SourceError(f"cannot read it: {start.problem}")
        pages = [start]
        links = [x for x in start.observation.links if x.role != "act" and says_only_search(x.text)]
        links = [link for link in links if "?" not in link.url]
        links.sort(key=lambda link: "advanc" not in plain(link.text))
        others = dict.fromkeys(address_of(link.url) for link in links)
        for url in [each for each in others if each != start.observation.url][:_MAX_FORM_PAGES]:
            pages.append((yield Fetch(url, start.observation.url)))
        self._is_fresh = not pages[1:]
        forms = [
            OpenForm(page, schema) for page in pages for schema in page.schemas if schema.is_search
        ]
        if not forms:
            raise SourceError(self.why_no_form)
        return forms

    def send(self, form: OpenForm, filling: Filling, *, is_current: bool = False) -> Step[Page]:
        """Submit a form. A posted one is read again first, since its token may have been spent."""
        page, schema = form
        assert page.observation
        if schema.form.method == "post" and not (self._is_fresh or is_current):
            again = yield Fetch(page.observation.url, self.url)
            if same := same_form(again, schema):
                page, schema = same
        assert page.observation
        self._is_fresh = False
        self.submissions += 1
        result = yield submit(schema, filling, page.observation.url, page.charset)
        if result.observation:
            keep_data_block(result.observation, result.html, page.observation)
        return result

    def read_all(self, page: Page, form: OpenForm, *, patience: int = 0) -> Step[Outcome]:
        """Follow a result's pages. With `patience`, give up after so many that show nothing new."""
        outcome, own, barren = Outcome(), set[str](), 0
        stated = _stated_total(page)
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
            page = yield Fetch(page.next_url, page.observation.url, is_search=True)
            if page.observation and form.page.observation:
                keep_data_block(page.observation, page.html, form.page.observation)
        if page.problem:
            self.note(f"some results were not read ({page.problem})")
        outcome.count = len(own)
        return outcome

    def ask(self, form: OpenForm, filling: Filling, *, patience: int = 0) -> Step[Outcome]:
        page = yield from self.send(form, filling)
        return (yield from self.read_all(page, form, patience=patience))

    def read_details(self, urls: Iterable[str]) -> Step[None]:
        for url in urls:
            page = yield Fetch(url, self.url)
            if page.observation:
                self.details.append(page.observation)
            elif page.problem:
                self.note(f"some detail pages were not read ({page.problem})")

    def note(self, text: str) -> None:
        self.notes += [text] * (text not in self.notes)


def same_form(page: Page, schema: Schema) -> OpenForm | None:
    """A form as a later page shows it."""
    form = schema.form
    names = {control.name for control in form.controls}
    alike = (
        each
        for each in page.schemas
        if each.is_search and each.form.method == form.method
        if each.form.action.partition("?")[0] == form.action.partition("?")[0]
        if 2 * len(names & {control.name for control in each.form.controls}) >= len(names)
    )
    found = min(alike, key=lambda each: abs(each.form.index - schema.form.index), default=None)
    return OpenForm(page, found) if found else None


def _stated_total(page: Page) -> int | None:
    total = page.observation and stated_total(page.observation)
    return total.number if total else None
