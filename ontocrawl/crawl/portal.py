"""One crawl of one portal, from its first request to its verdict."""

import time
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from ontocrawl.crawl.base import Run, Setup
from ontocrawl.crawl.collapse import MIN_KEPT_SHARE, loss_since, size_of
from ontocrawl.crawl.digests import Digests
from ontocrawl.crawl.fallback import fall_back
from ontocrawl.crawl.fetching import Fetching
from ontocrawl.crawl.outcome import Outcome
from ontocrawl.crawl.recrawl import GONE, EarlierCrawl
from ontocrawl.errors import EmptyResultError, InputError, OntocrawlError, UnreachableError
from ontocrawl.forms.deepweb.portal_forms import PortalForms
from ontocrawl.forms.deepweb.source import source_of
from ontocrawl.graph.changes import changes_between
from ontocrawl.graph.index import EntityIndex
from ontocrawl.graph.interpret import Findings, interpret
from ontocrawl.graph.unplaced import unplaced_tables
from ontocrawl.graph.validation import Validation
from ontocrawl.items import Entity, Relation
from ontocrawl.lessons import Lesson
from ontocrawl.mapping.sampling import may_hold_things
from ontocrawl.navigation.frontier import Lead
from ontocrawl.navigation.navigator import SITEMAP, Navigator
from ontocrawl.navigation.sampler import Sampler
from ontocrawl.navigation.wanted import Wanted
from ontocrawl.portals import Portal
from ontocrawl.site.shelf import Shelf
from ontocrawl.summary import Summary
from ontocrawl.text.text import counted
from ontocrawl.workspace.curation.bearing import idle_lessons
from ontocrawl.workspace.store import GraphInfo, Harvest, Stage, Validators, Visit
from ontocrawl.workspace.writing import PortalStore


class PortalRun(Run):
    findings: Findings
    _reading: str
    _size: tuple[int, int]
    """These three are set by `conclude`."""

    def __init__(self, portal: Portal, setup: Setup) -> None:
        if portal.more_urls or portal.query:
            raise InputError("several addresses in url, and query, are for the deepweb spider")
        super().__init__(portal, setup)
        self._base_iri = setup.base_iri_for(portal.url)
        self._scope = portal.scope()
        self._forms = PortalForms(
            self._vocabulary, self._scope, self.withheld, harvests=portal.forms
        )
        self.summary = Summary(portal.url, rendering=self.rendering)
        self._harvest: Harvest = []
        self._validation: Validation | None = None
        self._lost_earlier_graph = False
        self._digests = Digests.of(portal, self.crop, setup, has_login=bool(self.login))
        self._store = PortalStore(setup.workspace, portal.key, portal.name)
        self._minted = self._store.minted_iris()
        info = None if portal.fresh else self._store.graph_info()
        self._earlier = info and EarlierCrawl(
            self._store, info, self._digests.reader, force=portal.force
        )
        lessons = self._lessons()
        sampler = Sampler(partial(self._may_hold_things, lessons), self._is_spared)
        navigator = Navigator(
            self._scope,
            self._vocabulary,
            Wanted(lessons),
            sampler,
            self.withheld,
            is_logged_in=bool(self.login),
            was_read=self._was_fruitful,
        )
        self.refused, self.sitemaps = navigator.refused, navigator.sitemaps
        shelf = Shelf(self._store.observation)
        self._fetching = Fetching(navigator, self.summary, shelf, setup.requests_at_once)
        self._crawl = self._begin_or_resume()
        self._requests = self.summary.resumed

    def has_next(self) -> bool:
        turns = self._fetching.turns
        if self.error or not (turns.is_ready() or (not turns and self._forms.ready())):
            return False
        if self._requests >= self.portal.max_pages:
            self.summary.stopped_by = f"max_pages={self.portal.max_pages} was reached"
        elif time.monotonic() > self._deadline:
            self.summary.stopped_by = f"max_minutes={self.portal.max_minutes:g} was reached"
        return not self.summary.stopped_by

    def next_lead(self) -> Lead | None:
        if not self.has_next():
            return None
        self._requests += 1
        return self._fetching.turns.take() or self._forms.ready()[0].next_lead()

    def stop_waiting(self) -> None:
        self._fetching.turns.finish()

    def covers(self, url: str) -> bool:
        return url in self._scope

    def follow_redirect(self, lead: Lead, earlier: Sequence[str], url: str) -> str | None:
        if source := source_of(lead):
            return source.refusal(url.partition("?")[0]) or None
        return self._fetching.navigator.follow_redirect(lead, earlier, url)

    def validators_for(self, lead: Lead, url: str) -> Validators | None:
        return self._earlier.validators.get(url) if self._earlier and not source_of(lead) else None

    def read_forms(self, lead: Lead, html: str, url: str, charset: str) -> None:
        if source := source_of(lead):
            source.read_forms(html, url, charset)
        else:
            self._forms.read(html, url)

    def classes_of(self, iri: str) -> Mapping[str, float]:
        return self.findings.classes_of(iri)

    def relations_of(self, iri: str) -> list[Relation]:
        return self.findings.relations_of(iri)

    def validated(self, entity: Entity) -> Entity | None:
        return self._validation.apply(entity) if self._validation else entity

    def progress(self) -> str:
        waiting = len(self._fetching.navigator.frontier)
        return f"{counted(self.summary.pages, 'page')} read, {counted(waiting, 'link')} waiting"

    def report(self) -> Iterator[str]:
        return self.summary.lines() if self.summary.pages else iter(())

    def outcome(self) -> Outcome:
        outcome = super().outcome()
        outcome.figures = self.summary.as_data()
        outcome.lost_earlier_graph = self._lost_earlier_graph
        return outcome

    def record_sitemap(self, lead: Lead, pages: list[str], sitemaps: list[str]) -> None:
        self._fetching.arrive_at_sitemap(lead, pages, sitemaps, self.portal.max_pages)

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
                is_harvested = each.final_url in self._forms.pages_to_harvest()
                kept = each._replace(validators=None) if is_harvested else each
                stored.append(self._store.add_visit(self._crawl, kept))
        except OntocrawlError as error:
            self.fail(error)
        self._fetching.arrive(lead, stored)

    def conclude(self, *, interrupted: bool) -> list[Entity]:
        """Read the site as a whole. Returns draft entities, or none if the crawl has failed."""
        fetching, summary = self._fetching, self.summary
        fetching.finish()
        self.interrupted, summary.forms = interrupted, list(self._forms.report())
        if interrupted:
            summary.stopped_by = "interrupted; the same command resumes"
        if not fetching.pages:
            cause = fetching.first_problem or summary.stopped_by or "no pipeline stored it"
            error = UnreachableError(f"cannot read the start page {self.portal.url}: {cause}")
            self.fail(error, resumable=False)
        if self.error:
            return []
        self._harvest = self._forms.harvest()
        if self._earlier:
            self._keep_what_was_not_reached(self._earlier)
        page_count = len(fetching.pages)
        self._interpret()
        drafts = self.findings.drafts()
        self._size = size_of(drafts)
        if not drafts:
            message = f"nothing found at {self.portal.url}: {summary.diagnosis()}"
            self.fail(EmptyResultError(message), resumable=False)
        elif loss := self._collapse(drafts, page_count):
            remedy = "the earlier graph is kept (force=true replaces it)"
            self.fail(EmptyResultError(f"{self.portal.url} {loss}; {remedy}"), resumable=False)
        return [] if self.error else drafts

    def save(self) -> None:
        suggestions = self.findings.relations.suggestions()
        self.summary.count(self.entities, suggestions, self.crop)
        if self.interrupted:
            return
        if before := self._store.last_delivered():
            changes = changes_between(before, self.entities)
            self.summary.changes = {kind: len(found) for kind, found in vars(changes).items()}
        digests = self._digests.aim, self._digests.recipe, self._digests.reader, self._reading
        graphs: dict[Stage, list[Entity]] = {"written": self.entities}
        if self._validation or self._setup.pipelines:
            graphs["found"] = self.findings.entities()
        info = GraphInfo(self._crawl, *digests, *self._size)
        self._store.save_graph(info, graphs, self._minted, suggestions, self._harvest)

    def mark_delivered(self) -> None:
        self.outcome().mark_delivered(self._setup.workspace)

    def close(self) -> None:
        """Settle the workspace, once the output is written or has failed."""
        try:
            self._remember_forms(self._forms.learner)
            if not (self.interrupted or self._is_resumable):
                ending = str(self.error or self.summary.stopped_by or "finished")
                self._store.end_crawl(self._crawl, ending, self.summary.as_data())
        except OntocrawlError as error:
            self.fail(error)
        outcome = self.outcome()
        if self.error:
            fall_back(outcome, self._setup, self._digests.recipe)
            self.entities, self._lost_earlier_graph = outcome.entities, outcome.lost_earlier_graph
        self._store.close()
        try:
            outcome.write_report(self._setup.workspace)
        except OntocrawlError as error:
            self.fail(error)

    def _lessons(self) -> list[Lesson]:
        return self._decisions.lessons(self._subject(self.portal.url))

    def _may_hold_things(self, lessons: list[Lesson], sample: list[str], way: list[str]) -> bool:
        shelf = self._fetching.pages.part({*sample, *way})
        return may_hold_things(shelf, sample, self._vocabulary, lessons)

    def _is_spared(self, lead: Lead) -> bool:
        return self._was_fruitful(lead.key) or self._scope.names_folder_of(lead.url)

    def _was_fruitful(self, key: str) -> bool:
        try:
            return bool(self._earlier and key in self._earlier.fruitful_links)
        except OntocrawlError as error:
            self.fail(error)
            return False

    def _interpret(self) -> None:
        lessons = self._lessons()  # some may have been added while it ran
        self._reading = self.portal.reading(lessons)
        self.findings = interpret(
            self._fetching.hand_over_pages(),
            self._vocabulary,
            start=self._scope.start,
            redirects=self._fetching.redirects,
            base_iri=self._base_iri,
            minted=self._minted,
            answers=self._harvest,
            lessons=lessons,
        )
        if lessons:
            index = EntityIndex(self.findings.entities(), self._base_iri)
            self._validation = Validation(index, lessons, self.crop)
            self.summary.lessons = len(lessons)
            self.summary.idle_lessons = len(idle_lessons(lessons, self.findings, index))
        self.summary.unplaced = unplaced_tables(self.findings)

    def _collapse(self, drafts: list[Entity], pages: int) -> str:
        """In words, if so much is lost since the last crawl that something has gone wrong."""
        if not self._earlier or self.portal.force:
            return ""
        if (failed := self._fetching.failing) > MIN_KEPT_SHARE * pages:
            problem = self.summary.problems.most_common(1)[0][0]
            return f"failed on {failed} of its {counted(pages, 'page')} ({problem})"
        return loss_since(self._store.path, drafts, self.portal, self._vocabulary, self._lessons())

    def _keep_what_was_not_reached(self, earlier: EarlierCrawl) -> None:
        fetching = self._fetching
        stopped = bool(self.summary.stopped_by or fetching.navigator.frontier.peek())
        if self.portal.forms and (stopped or self._forms.has_failed()):
            self._harvest += earlier.unrepeated(self._harvest)
        seen = fetching.pages.urls()
        for visit in earlier.missed(fetching.answered, fetching.pages, stopped_early=stopped):
            page = visit.observation
            if page and page.url not in seen and page.url in self._scope:
                fetching.keep(
                    visit if self.interrupted else self._store.add_visit(self._crawl, visit)
                )

    def _begin_or_resume(self) -> int:
        inputs = self._digests.inputs
        crawl = None if self.portal.fresh else self._store.unfinished_crawl(inputs)
        if crawl:
            self._fetching.resume(self._store.visits(crawl))
        described = self.portal.as_stored(), self._base_iri, self._setup.pipelines
        return self._store.begin_crawl(crawl, inputs, *described)
