"""The way through a portal: its links by their scores, and then its search forms."""

from collections.abc import Sequence
from functools import partial

from ontocrawl.crawl.consultation import Consultation
from ontocrawl.crawl.fetching import Fetching
from ontocrawl.crawl.inputs import Inputs
from ontocrawl.crawl.protocols import CLOSED_EARLY, Notes
from ontocrawl.crawl.recrawl import GONE, EarlierCrawl
from ontocrawl.crawl.status import Status
from ontocrawl.errors import OntocrawlError
from ontocrawl.forms.deepweb.portal_forms import PortalForms
from ontocrawl.forms.deepweb.source import source_of
from ontocrawl.forms.schema import read_schemas
from ontocrawl.lessons import Lesson
from ontocrawl.mapping.sampling import may_hold_things
from ontocrawl.navigation.focus import Focus
from ontocrawl.navigation.frontier import Lead
from ontocrawl.navigation.navigator import Navigator
from ontocrawl.navigation.sampler import Sampler
from ontocrawl.navigation.sitemaps import SITEMAP
from ontocrawl.navigation.wanted import Wanted
from ontocrawl.page.urls import address_of, clean_url, page_key
from ontocrawl.site.shelf import Shelf
from ontocrawl.summary import Summary
from ontocrawl.text.text import counted
from ontocrawl.workspace.store import Harvest, Validators, Visit
from ontocrawl.workspace.writing import PortalStore

_ADDED = "a component asked for it"


class PortalRoute:
    def __init__(
        self, inputs: Inputs, status: Status, store: PortalStore, earlier: EarlierCrawl | None
    ) -> None:
        self._inputs, self._status, self._store, self._earlier = inputs, status, store, earlier
        portal, vocabulary, self.notes = inputs.portal, inputs.vocabulary, Notes()
        self.scope, withheld = portal.scope(), self.notes.withheld
        self.forms = PortalForms(vocabulary, self.scope, withheld, harvests=portal.forms)
        self.consultation = Consultation(inputs, status)
        self.summary = Summary(portal.url, self.consultation.report, rendering=self.notes.rendering)
        lessons = inputs.lessons_about(portal.url)
        navigator = Navigator(
            self.scope,
            vocabulary,
            Wanted(lessons),
            Sampler(partial(self._may_hold_things, lessons), self._is_spared),
            withheld,
            is_logged_in=bool(inputs.login),
            was_read=self._was_fruitful,
            focus=Focus(portal.max_pages),
        )
        self.notes.refused, self.notes.sitemaps = navigator.refused, navigator.sitemaps.named
        shelf = Shelf(store.observation, store.html)
        self.fetching = Fetching(navigator, self.summary, shelf, inputs.setup.requests_at_once)
        self.crawl_id = self._requests = 0

    def begin(self, digest: str, base_iri: str) -> None:
        """Start a crawl, or resume the last one if it was cut off and had this digest of inputs."""
        portal, store = self._inputs.portal, self._store
        if unfinished := None if portal.fresh else store.unfinished_crawl(digest):
            self.fetching.resume(store.visits(unfinished))
        described = portal.as_stored(), base_iri, self._inputs.setup.pipelines
        self.crawl_id = store.begin_crawl(unfinished, digest, *described)
        self._requests = self.summary.resumed

    def has_next(self) -> bool:
        turns, summary = self.fetching.turns, self.summary
        if self._status.error or not (turns.is_ready() or (not turns and self.forms.ready())):
            return False
        summary.stopped_by = self._inputs.spent_budget(self._requests) or summary.stopped_by
        return not summary.stopped_by

    def has_links_left(self) -> bool:
        is_over = self._status.error or self._inputs.spent_budget(self._requests)
        return not is_over and self.fetching.navigator.frontier.may_have_more()

    def next_lead(self) -> Lead | None:
        if not self.has_next():
            return None
        self._requests += 1
        return self.fetching.turns.take() or self.forms.ready()[0].next_lead()

    def stop_waiting(self) -> None:
        self.fetching.turns.finish()

    def cut_short(self) -> None:
        self.stop_waiting()
        if self.has_next():
            self.summary.stopped_by = CLOSED_EARLY

    def finds(self) -> int:
        return self.fetching.navigator.finds

    def add_page(self, url: str, *, is_repeat: bool) -> Lead | None:
        """Return a lead for a page that a user's code asks for; None if it was asked for before."""
        frontier, url = self.fetching.navigator.frontier, address_of(clean_url(url))
        if frontier.is_taken(key := page_key(url)) and not is_repeat:
            return None
        lead = frontier.take(key) or Lead(url, key, 1.0, _ADDED, self.scope.start, "", _ADDED)
        self.fetching.turns.add(lead)
        self._requests += 1
        return lead

    def covers(self, url: str) -> bool:
        return url in self.scope

    def follow_redirect(self, lead: Lead, earlier: Sequence[str], url: str) -> str | None:
        if source := source_of(lead):
            return source.refusal(url.partition("?")[0]) or None
        return self.fetching.navigator.follow_redirect(lead, earlier, url)

    def validators_for(self, lead: Lead, url: str) -> Validators | None:
        return self._earlier.validators.get(url) if self._earlier and not source_of(lead) else None

    async def read_forms(self, lead: Lead, html: str, url: str, charset: str) -> None:
        if source := source_of(lead):
            source.read_forms(html, url, charset)
        elif forms := self.forms.learner.read(html, url):
            if self._inputs.portal.forms:
                await self.consultation.settle_fields(
                    forms, self._inputs.portal.url, self.forms.matcher
                )
                forms = read_schemas(html, url, self.forms.matcher)
            self.forms.take(forms, url)

    def progress(self) -> str:
        waiting = len(self.fetching.navigator.frontier)
        return f"{counted(self.summary.pages, 'page')} read, {counted(waiting, 'link')} waiting"

    def record_sitemap(self, lead: Lead, pages: list[str], sitemaps: list[str]) -> None:
        self.fetching.arrive_at_sitemap(lead, pages, sitemaps, self._inputs.portal.max_pages)

    def record(self, visit: Visit) -> None:
        """Store what came of a request, and let it steer the crawl in its turn."""
        lead = visit.lead
        if source := source_of(lead):
            source.receive(visit.observation, visit.problem)
            self.summary.pages += not visit.problem
            return
        if lead.reason == SITEMAP:  # most sites have none
            if self._earlier and visit.problem not in GONE:
                self._earlier.lacks_a_sitemap = True
            self.record_sitemap(lead, [], [])
            return
        stored = []
        try:
            if self._earlier:
                self.summary.unchanged += bool(visit.validators and not visit.observation)
            for each in self._earlier.complete(visit) if self._earlier else [visit]:
                # A page's forms must be read again to be harvested.
                is_harvested = each.final_url in self.forms.pages_to_harvest()
                kept = each._replace(validators=None) if is_harvested else each
                stored.append(self._store.add_visit(self.crawl_id, kept))
        except OntocrawlError as error:
            self._status.fail(error)
        self.fetching.arrive(lead, stored)

    def complete(self) -> Harvest:
        """Add the last crawl's pages that were not reached. Return the pages that forms gave."""
        harvest, fetching, earlier = self.forms.harvest(), self.fetching, self._earlier
        if not earlier:
            return harvest
        stopped = bool(self.summary.stopped_by or fetching.navigator.frontier.peek())
        if self._inputs.portal.forms and (stopped or self.forms.has_failed()):
            harvest += earlier.unrepeated(harvest)
        seen = fetching.pages.urls()
        for visit in earlier.missed(fetching.answered, fetching.pages, stopped_early=stopped):
            page = visit.observation
            if page and page.url not in seen and page.url in self.scope:
                is_over = not self._status.interrupted
                fetching.keep(self._store.add_visit(self.crawl_id, visit) if is_over else visit)
        return harvest

    def _may_hold_things(self, lessons: list[Lesson], sample: list[str], way: list[str]) -> bool:
        shelf = self.fetching.pages.part({*sample, *way})
        return may_hold_things(shelf, sample, self._inputs.vocabulary, lessons)

    def _is_spared(self, lead: Lead) -> bool:
        return self._was_fruitful(lead.key) or self.scope.names_folder_of(lead.url)

    def _was_fruitful(self, key: str) -> bool:
        try:
            return bool(self._earlier and key in self._earlier.fruitful_links)
        except OntocrawlError as error:
            self._status.fail(error)
            return False
