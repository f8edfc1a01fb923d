"""A conversation with one source: what is sent to it, and what it has given."""

from dataclasses import dataclass, field, replace

from ontocrawl.forms.added import TYPED
from ontocrawl.forms.deepweb.blocks import keep_data_block, keep_own_record
from ontocrawl.forms.deepweb.columns import MIN_ROWS
from ontocrawl.forms.deepweb.filling import Filling, written_out
from ontocrawl.forms.deepweb.finding import FormFinder
from ontocrawl.forms.deepweb.pages import FetchedPage, OpenForm, Step, same_form
from ontocrawl.forms.deepweb.presets import opened
from ontocrawl.forms.deepweb.submission import Fetch, in_browser, submit
from ontocrawl.forms.field_ids import settle
from ontocrawl.forms.model import Schema
from ontocrawl.forms.submitting import may_be_pressed
from ontocrawl.page.model import Observation

MAX_FAILURES = 4
"""After so many searches in a row have given no page, no more are sent."""
MAX_BROWSER_TRIALS = 3
"""One is too few: a search with no match may leave the page as it was."""


@dataclass
class Haul:
    """The pages that a source has given."""

    answers: list[Observation] = field(default_factory=list)
    """The result pages that showed new records."""
    details: list[Observation] = field(default_factory=list)
    sample: list[Observation] = field(default_factory=list)
    """A page of the site's records, whichever they are."""
    seen: set[str] = field(default_factory=set)
    """The texts of the answers' records."""

    def add(self, page: FetchedPage) -> int:
        """Keep a page that has new records, and return how many it has."""
        new = {record.text for record in page.records} - self.seen
        if new and page.observation:
            self.seen |= new
            self.answers.append(page.observation)
        return len(new)

    @property
    def sample_size(self) -> int:
        return sum(len(page.regions[0].records) for page in self.sample)

    def take_sample(self, page: FetchedPage) -> None:
        if page.observation and self.sample_size < min(MIN_ROWS, len(page.records)):
            self.sample = [page.observation]


class Session:
    def __init__(self, url: str, *, may_run_scripts: bool = False, may_submit: bool = True) -> None:
        self.url, self.may_submit = url, may_submit
        self._browser_trials = MAX_BROWSER_TRIALS if may_run_scripts else 0
        self.finder, self.haul = FormFinder(url, may_run_scripts=may_run_scripts), Haul()
        self.fields: dict[str, str] = {}
        """The properties that fields and selectors' options have proved to search, by their ids."""
        self.submissions = 0
        self._scripted: set[str] = set()
        """The actions of the forms that have proved to need the browser."""
        self._problems: list[str] = []
        """Those of the latest searches, since one last gave a page."""
        self._last: tuple[Fetch, FetchedPage] | None = None

    @property
    def asked(self) -> str:
        """What was entered last."""
        return self._last[0].asked if self._last else ""

    def apply_fields(self, schema: Schema) -> None:
        for attribute in schema.attributes:
            settle(attribute, self.fields)

    def send(
        self, form: OpenForm, filling: Filling, *, is_current: bool = False
    ) -> Step[FetchedPage]:
        """Submit a form. One that `is_current` is on the last result page, and keeps its values."""
        action = form.schema.form.action
        if not is_current:
            filling = opened(form.schema, filling) | filling
        if action in self._scripted or TYPED in form.schema.form.attributes:
            return (yield from self._type(form, filling))
        result = yield from self._submit(form, filling, is_current=is_current)
        if self._browser_trials and filling and not is_current and _awaits_scripts(form, result):
            self._browser_trials -= 1
            typed = yield from self._type(form, filling)
            if typed.observation and not typed.looks_like(form.page):
                self._scripted.add(action)
            return typed if action in self._scripted or not result.records else result
        return result

    def _submit(self, form: OpenForm, filling: Filling, *, is_current: bool) -> Step[FetchedPage]:
        """Send a form without the browser.

        A posted form is read again first, since its token may have been spent.
        """
        page, schema = form
        assert page.observation
        is_fresh = is_current or (self.finder.requests == 1 and not self.submissions)
        if schema.form.method == "post" and not is_fresh and len(self._problems) < MAX_FAILURES:
            again = yield Fetch(page.observation.url, self.url)
            if same := same_form(again, schema):
                page, schema = same.page, _with_token_of(same.schema, schema)
        assert page.observation
        fetch = submit(schema, filling, page.observation.url, page.charset)
        return (yield from self._results(fetch._replace(asked=written_out(filling)), page))

    def _type(self, form: OpenForm, filling: Filling) -> Step[FetchedPage]:
        assert form.page.observation
        fetch = in_browser(form.schema, filling, form.page.observation.url)
        result = yield from self._results(fetch, form.page)
        if destination := result.link_for("refresh"):  # its script goes to the results
            onward = Fetch(destination, fetch.url, asked=fetch.asked)
            return (yield from self._results(onward, form.page))
        return result

    def _results(self, fetch: Fetch, form_page: FetchedPage) -> Step[FetchedPage]:
        if self._last and self._last[0] == fetch and not fetch.body:  # a probe was the answer
            return self._last[1]
        if len(self._problems) >= MAX_FAILURES:
            return FetchedPage(None, problem=self._problems[-1])
        self.submissions += 1
        result = yield fetch
        self._problems = [] if result.observation else [*self._problems, result.problem]
        if (seen := result.observation) and form_page.observation:
            was_led_away = seen.url.partition("?")[0] != fetch.url.partition("?")[0]
            if not (was_led_away and keep_own_record(seen, result.html, form_page.observation)):
                keep_data_block(seen, result.html, form_page.observation)
        self._last = fetch, result
        return result


def _awaits_scripts(form: OpenForm, result: FetchedPage) -> bool:
    """Tell whether sending it did nothing, on a page whose scripts may do the searching."""
    own = form.schema.form
    has_no_address = not own.attributes.get("action", "").strip("#")
    if not (may_be_pressed(own) and (has_no_address or "<script" in form.page.html.lower())):
        return False
    return result.looks_like(form.page) if result.observation else has_no_address


def _with_token_of(fresh: Schema, schema: Schema) -> Schema:
    """Take a form's fresh hidden fields, and keep the controls that scripts had added."""
    if {x.name for x in schema.form.controls} <= {x.name for x in fresh.form.controls}:
        return fresh
    return replace(schema, form=replace(schema.form, hidden=fresh.form.hidden))
