"""Drive one source's conversation, a request at a time."""

from collections.abc import Callable

from ontocrawl.forms.concepts import ConceptMatcher
from ontocrawl.forms.deepweb.pages import FetchedPage, SourceError, Step
from ontocrawl.forms.deepweb.session import Session
from ontocrawl.forms.deepweb.submission import DETAILS, PAGING, Fetch, Typing, has_next_button
from ontocrawl.forms.deepweb.verdicts import SourceVerdict, partial
from ontocrawl.forms.model import Schema
from ontocrawl.forms.schema import read_schemas
from ontocrawl.navigation.frontier import Lead
from ontocrawl.navigation.scope import ACTION, OUTSIDE, Scope
from ontocrawl.navigation.withheld import Withheld
from ontocrawl.page.model import Observation
from ontocrawl.page.patterns import pattern_for
from ontocrawl.page.urls import page_key


class Source:
    """One request is under way at most: a site may keep the last search in its session."""

    def __init__(
        self,
        session: Session,
        steps: Step[SourceVerdict],
        scope: Scope,
        matcher: ConceptMatcher,
        withheld: Withheld,
        recall: Callable[[Fetch], FetchedPage | None] | None = None,
    ) -> None:
        """`recall` gives the pages of the same search that was cut off."""
        self.session, self.scope, self.matcher = session, scope, matcher
        self._withheld, self._recall = withheld, recall
        self.requests = self.pages = self.resumed = 0
        self.verdict: SourceVerdict | None = None
        self.failure = ""
        """It ends with one of these two."""
        self.typing: Typing | None = None
        """What the browser is to enter on the page that is under way."""
        self._steps = steps
        self._waiting: Fetch | None = None
        self._page, self._is_result = FetchedPage(None), False
        self._advance(None)

    @property
    def is_done(self) -> bool:
        return bool(self.verdict or self.failure)

    @property
    def has_next(self) -> bool:
        return self._waiting is not None

    def stop(self, cause: str) -> None:
        if not self.is_done:
            self._waiting, self.verdict = None, partial(f"{cause}, so some records may be missing")

    def fail(self, cause: str) -> None:
        self.verdict, self.failure = None, cause

    def cut_short(self, cause: str) -> None:
        """Note that the page that is under way lacks some of its results."""
        self._page = self._page._replace(problem=cause)

    def next_lead(self) -> Lead:
        assert self._waiting
        fetch, self._waiting = self._waiting, None
        self.requests, self.typing = self.requests + 1, fetch.typing
        self._is_result = fetch.is_result
        return Lead(
            fetch.url,
            page_key(fetch.url),
            1.0,
            self,
            fetch.referer,
            fetch.asked,
            fetch.reason,
            fetch.body,
        )

    def follow_redirect(self, lead: Lead, url: str) -> str | None:
        """Return why a redirect is refused, if it is.

        Only the start page's may move the boundary.
        """
        if lead.is_start and not self.scope.is_denied(url):
            self.scope.move_to(url)
        refusal = self.refusal(url.partition("?")[0])
        return f"redirected to a link that is {refusal}" if refusal else None

    def read_forms(self, html: str, url: str, charset: str) -> None:
        schemas = read_schemas(html, url, self.matcher)
        for schema in (each for each in schemas if each.is_search):
            schema.attributes = [each for each in schema.attributes if not each.is_disabled]
            self.session.apply_fields(schema)
        # The forms among results act on them, so nobody is invited to trust those.
        withheld = Withheld() if self._is_result else self._withheld
        sendable = [each for each in schemas if may_send(each, self.scope, withheld)]
        for form in (each for each in schemas if each.is_search and each not in sendable):
            trust = f"--trust '{pattern_for([form.form.action])}'"
            self.session.finder.why_no_form = (
                f"its form is not plainly a search: {form.doubt} ({trust} sends it)"
            )
        self._page = FetchedPage(None, sendable, charset, html, self._page.problem)

    def receive(self, observation: Observation | None, problem: str) -> None:
        problem = problem or self._page.problem
        page, self._page = (
            self._page._replace(observation=observation, problem=problem),
            FetchedPage(None),
        )
        self.pages += observation is not None
        if not self.is_done:
            self._advance(page)

    def refusal(self, url: str) -> str:
        if url not in self.scope:
            return OUTSIDE
        return ACTION if self.scope.may_act(url) else ""

    def _advance(self, page: FetchedPage | None) -> None:
        try:
            fetch = self._steps.send(page) if page else next(self._steps)
            while known := self._without_asking(fetch):
                fetch = self._steps.send(known)
            self._waiting = fetch
        except StopIteration as end:
            self.verdict = end.value
        except SourceError as error:
            self.fail(str(error))

    def _without_asking(self, fetch: Fetch) -> FetchedPage | None:
        # What a user searches for is no order, so only the path of a search is judged.
        if refusal := self.refusal(fetch.url.partition("?")[0] if fetch.is_search else fetch.url):
            return FetchedPage(None, problem=f"the link is {refusal}")
        page = self._recall(fetch) if self._recall and fetch.is_result else None
        # A search with further pages is sent again, since the site may keep it in its session.
        is_by_link = fetch.reason == DETAILS or (fetch.reason == PAGING and not fetch.body)
        if page and (is_by_link or not (page.next_url or has_next_button(page.html))):
            self.resumed += 1
            return page
        return None


def may_send(schema: Schema, scope: Scope, withheld: Withheld) -> bool:
    """Tell whether a form is plainly a search, or a trusted one. Count the other searches."""
    form = schema.form
    if schema.is_search and schema.doubt and not scope.is_trusted(form.action):
        withheld.add(form.action, "a form", schema.doubt)
        return False
    return schema.is_search


def source_of(lead: Lead) -> Source | None:
    return lead.pattern if isinstance(lead.pattern, Source) else None
