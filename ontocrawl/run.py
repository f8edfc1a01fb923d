"""One crawl of one portal, from its first request to its verdict. Scrapy only does the fetching."""

import hashlib
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from ontocrawl import __version__
from ontocrawl.base_run import Run, Setup
from ontocrawl.curation.bearing import idle_lessons
from ontocrawl.curation.portal import StoredPortal
from ontocrawl.deepweb.portal_forms import PortalForms
from ontocrawl.deepweb.source import source_of
from ontocrawl.errors import EmptyResultError, InputError, OntocrawlError, UnreachableError
from ontocrawl.graph.changes import changes_between
from ontocrawl.graph.index import EntityIndex
from ontocrawl.graph.validation import Validation
from ontocrawl.items import Entity, Relation
from ontocrawl.knowledge.interpret import Findings, interpret
from ontocrawl.knowledge.sampling import may_hold_things
from ontocrawl.lessons.model import Lesson
from ontocrawl.navigation.frontier import Lead
from ontocrawl.navigation.navigator import SITEMAP, Navigator
from ontocrawl.navigation.scope import Scope
from ontocrawl.navigation.turns import Turns
from ontocrawl.navigation.wanted import Wanted
from ontocrawl.outcome import Outcome
from ontocrawl.page.model import Observation
from ontocrawl.portals import Portal
from ontocrawl.recrawl import GONE, MIN_KEPT_SHARE, EarlierCrawl, size_of
from ontocrawl.summary import Summary, unplaced_collections
from ontocrawl.workspace.store import (
    GraphInfo,
    Harvest,
    PortalStore,
    Stage,
    Validators,
    Visit,
)


class PortalRun(Run):
    findings: Findings
    """Set by `conclude`."""

    def __init__(self, portal: Portal, setup: Setup) -> None:
        if portal.more_urls or portal.query:
            raise InputError("several addresses in url, and query, are for the deepweb spider")
        super().__init__(portal, setup)
        self._base_iri = self._base_iri_for(portal.url)
        scope = Scope(portal.url, portal.allow, portal.deny)
        lessons = self._lessons()
        judge = partial(may_hold_things, vocabulary=self._vocabulary, lessons=lessons)
        self.navigator = Navigator(scope, self._vocabulary, Wanted(lessons), judge)
        self.refused, self.sitemaps = self.navigator.refused, self.navigator.sitemaps
        self._turns = Turns(self.navigator.frontier, setup.requests_at_once)
        self._forms = PortalForms(self._vocabulary, scope, harvests=portal.forms)
        self.summary = Summary(portal.url, rendering=self.rendering)
        self._lost_earlier_graph = False
        self._pages: list[Observation] = []
        self._harvest: Harvest = []
        self._validation: Validation | None = None
        self._learnt: set[str] = set()
        self._redirects: dict[str, str] = {}
        self._requests, self._start_problem, self._reading = 0, "", ""
        self._aim = _digest(
            portal.allow, portal.deny, self.crop.ontology.identity, self.crop.asked, portal.forms
        )
        self._recipe = _digest(
            self._aim, sorted(self.crop.classes), self._base_iri, setup.pipelines
        )
        self._reader = _digest(
            __version__, setup.pipelines, self.render, portal.forms, bool(self.login)
        )
        self._store = PortalStore(setup.workspace, portal.key)
        self._minted = self._store.minted_iris()
        info = None if portal.fresh else self._store.graph_info()
        self._earlier = info and EarlierCrawl(self._store, info, self._reader)
        self._crawl = self._begin_or_resume()

    def has_next(self) -> bool:
        if self.error or not (self._turns.is_ready() or (not self._turns and self._forms.ready())):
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
        return self._turns.take() or self._forms.ready()[0].next_lead()

    def stop_waiting(self) -> None:
        self._turns.finish()

    def covers(self, url: str) -> bool:
        return url in self.navigator.scope

    def refuse_redirect(self, lead: Lead, earlier: Sequence[str], url: str) -> str | None:
        if source := source_of(lead):
            return source.refusal(url.partition("?")[0]) or None
        return self.navigator.refuse_redirect(lead, earlier, url)

    def validators_for(self, lead: Lead, url: str) -> Validators | None:
        return self._earlier.validators.get(url) if self._earlier and not source_of(lead) else None

    def read_forms(self, lead: Lead, html: str, url: str, charset: str) -> None:
        if source := source_of(lead):
            source.read_forms(html, url, charset)
        else:
            self._forms.read(html, url)

    def classes_of(self, iri: str) -> dict[str, float]:
        return self.findings.classes_of(iri)

    def relations_of(self, iri: str) -> list[Relation]:
        return self.findings.relations_of(iri)

    def validated(self, entity: Entity) -> Entity | None:
        return self._validation.apply(entity) if self._validation else entity

    def progress(self) -> str:
        return f"{self.summary.pages} pages read, {len(self.navigator.frontier)} links waiting"

    def report(self) -> Iterator[str]:
        return self.summary.lines() if self.summary.pages else iter(())

    def outcome(self) -> Outcome:
        outcome = super().outcome()
        outcome.lost_earlier_graph, outcome.figures = (
            self._lost_earlier_graph,
            self.summary.as_data(),
        )
        return outcome

    def record_sitemap(self, lead: Lead, pages: list[str], sitemaps: list[str]) -> None:
        room = self.portal.max_pages
        self._turns.arrive(lead, partial(self.navigator.learn_sitemap, lead, pages, sitemaps, room))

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
        try:
            if self._earlier:
                self.summary.unchanged += bool(visit.validators and not visit.observation)
                visit = self._earlier.complete(visit)
            if visit.final_url in self._forms.pages_to_harvest():  # its forms must be read again
                visit = visit._replace(validators=None)
            self._store.add_visit(self._crawl, visit)
        except OntocrawlError as error:
            self.fail(error)
        self._turns.arrive(lead, partial(self._learn, visit))

    def conclude(self, *, interrupted: bool) -> list[Entity]:
        """Read the site as a whole. Returns draft entities, or none if the crawl has failed."""
        self._turns.finish()
        self.interrupted, summary = interrupted, self.summary
        if interrupted:
            summary.stopped_by = "interrupted; the same command resumes"
        summary.sister_hosts = [host for host, _ in self.navigator.sister_hosts.most_common(5)]
        summary.forms = list(self._forms.report())
        summary.barren = dict(self.navigator.sections.left().most_common())
        summary.actions = self.navigator.refused["an action"]
        if not self._pages:
            cause = self._start_problem or summary.stopped_by or "no pipeline stored it"
            error = UnreachableError(f"cannot read the start page {self.portal.url}: {cause}")
            self.fail(error, resumable=False)
        if self.error:
            return []
        failed, self._harvest = summary.kept, self._forms.harvest()
        if self._earlier:
            self._keep_what_was_not_reached(self._earlier)
        self._interpret()
        drafts = self.findings.drafts()
        if not drafts:
            message = f"nothing found at {self.portal.url}: {summary.diagnosis()}"
            self.fail(EmptyResultError(message), resumable=False)
        elif loss := self._collapse(drafts, failed):
            message = (
                f"{self.portal.url} {loss}; the earlier graph is kept (force=true replaces it)"
            )
            self.fail(EmptyResultError(message), resumable=False)
        return [] if self.error else drafts

    def close(self) -> None:
        """Settle the workspace, once the output is written or has failed."""
        try:
            if not self.error:
                self._save()
            self._remember_forms(self._forms.learner)
            if not (self.interrupted or self._is_resumable):
                outcome = str(self.error or self.summary.stopped_by or "finished")
                self._store.end_crawl(self._crawl, outcome, self.summary.as_data())
        except OntocrawlError as error:
            self.fail(error)
        if self.error:
            self._fall_back()
        self._store.close()
        try:
            self.outcome().write_report(self._setup.workspace)
        except OntocrawlError as error:
            self.fail(error)

    def _lessons(self) -> list[Lesson]:
        return self._decisions.lessons(self._subject(self.portal.url))

    def _interpret(self) -> None:
        lessons = self._lessons()  # some may have been added while it ran
        self._reading = self.portal.reading(lessons)
        self.findings = interpret(
            self._pages,
            self._vocabulary,
            start=self.navigator.scope.start,
            redirects=self._redirects,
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
        self.summary.unplaced = unplaced_collections(self.findings)

    def _fall_back(self) -> None:
        """On the last good graph, less what has been rejected since, if it was made alike."""
        self.entities, self._lost_earlier_graph = [], True
        with suppress(OntocrawlError):
            earlier = self._store.graph_info()
            if earlier and earlier.recipe == self._recipe:
                self.entities = StoredPortal(self._store.path, self._decisions).written()
            self._lost_earlier_graph = bool(earlier and earlier.recipe != self._recipe)

    def _save(self) -> None:
        suggestions = self.findings.relations.suggestions()
        self.summary.count(self.entities, suggestions, self.crop)
        if self.interrupted:
            return
        if before := self._store.graph():
            changes = changes_between(before, self.entities)
            self.summary.changes = {kind: len(found) for kind, found in vars(changes).items()}
        digests = self._aim, self._recipe, self._reader, self._reading
        info = GraphInfo(self._crawl, *digests, *size_of(self.findings.drafts()))
        graphs: dict[Stage, list[Entity]] = {"written": self.entities}
        if self._validation or self._setup.pipelines:
            graphs["found"] = self.findings.entities()
        self._store.save_graph(info, graphs, self._minted, suggestions, self._harvest)

    def _collapse(self, drafts: list[Entity], failed: int) -> str:
        if not self._earlier or self._earlier.info.aim != self._aim or self.portal.force:
            return ""
        if failed > MIN_KEPT_SHARE * len(self._pages):
            problem = self.summary.problems.most_common(1)[0][0]
            return f"failed on {failed} of its {len(self._pages)} pages ({problem})"
        return self._earlier.loss(drafts, self._reading, self._vocabulary, self._lessons())

    def _keep_what_was_not_reached(self, earlier: EarlierCrawl) -> None:
        stopped = bool(self.summary.stopped_by or self.navigator.frontier.peek())
        if self.portal.forms and (stopped or self._forms.has_failed()):
            self._harvest += earlier.unrepeated(self._harvest)
        seen = {page.url for page in self._pages}
        for visit in earlier.missed(self._learnt, stopped_early=stopped):
            page = visit.observation
            if page and page.url not in seen and page.url in self.navigator.scope:
                self._pages.append(page)
                self._redirects[visit.lead.url] = page.url
                self.summary.kept += 1
                if not self.interrupted:
                    self._store.add_visit(self._crawl, visit)

    def _begin_or_resume(self) -> int:
        """Rebuilds the frontier by going through the stored pages of a crawl that was cut off."""
        terms = (*self.crop.classes.values(), *self.crop.properties.values())
        labels = sorted((term.iri, repr(term.labels)) for term in terms)
        inputs = _digest(self._aim, self.render, bool(self.login), labels)
        crawl = None if self.portal.fresh else self._store.unfinished_crawl(inputs)
        for visit in self._store.visits(crawl) if crawl else ():
            if visit.observation and not visit.problem:  # what failed is tried again
                lead = self.navigator.frontier.take(visit.lead.key) or visit.lead
                self.navigator.refuse_redirect(lead, [lead.url], visit.final_url)
                self._requests += 1
                self._learn(visit._replace(lead=lead))
        self.summary.resumed = len(self._pages)
        described = self.portal.as_stored(), self._base_iri, self._setup.pipelines
        return self._store.begin_crawl(crawl, inputs, *described)

    def _learn(self, visit: Visit) -> None:
        lead, summary = visit.lead, self.summary
        self._learnt.add(lead.key)
        final_url = visit.observation.url if visit.observation else visit.final_url
        if final_url != lead.url:
            self._redirects[lead.url] = final_url
        is_stand_in = bool(visit.problem and visit.read)
        if is_stand_in or (visit.problem and not visit.observation):
            summary.problems[visit.problem] += 1
            self._start_problem = self._start_problem or visit.problem
        if visit.observation:
            self._pages.append(visit.observation)
            summary.kept += is_stand_in
            summary.pages += not is_stand_in
            self.navigator.learn(lead, visit.observation)
        elif visit.problem:
            self.navigator.frontier.report(lead, productive=False)


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()
