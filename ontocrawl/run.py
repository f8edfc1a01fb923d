"""One crawl of one portal, from its first request to its verdict. Scrapy only does the fetching."""

import hashlib
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

from ontocrawl.base_run import Run
from ontocrawl.curation.portal import StoredPortal, idle_lessons
from ontocrawl.deepweb.portal_forms import PortalForms
from ontocrawl.deepweb.source import source_of
from ontocrawl.errors import (
    EmptyResultError,
    InputError,
    OntocrawlError,
    UnreachableError,
)
from ontocrawl.explanation.replay import Replay
from ontocrawl.graph.index import EntityIndex
from ontocrawl.graph.validation import Validation
from ontocrawl.items import Entity, Relation
from ontocrawl.knowledge.interpret import Findings, interpret
from ontocrawl.lessons.model import Lesson
from ontocrawl.navigation.frontier import Lead
from ontocrawl.navigation.navigator import Navigator
from ontocrawl.navigation.scope import Scope
from ontocrawl.navigation.wanted import Wanted
from ontocrawl.page.model import Observation
from ontocrawl.portals import Portal
from ontocrawl.summary import Summary, unplaced_collections
from ontocrawl.workspace.store import GraphInfo, PortalStore, Stage, StoreReader, Visit

MIN_KEPT_SHARE = 0.5
"""A crawl that finds less than this share of the last one's graph has probably gone wrong."""
_NOT_REACHED = "not reached"


class PortalRun(Run):
    findings: Findings
    """Set by `conclude`."""

    def __init__(
        self, portal: Portal, workspace: Path, base_iri: str = "", pipelines: str = ""
    ) -> None:
        """`pipelines` names those that will shape the entities."""
        if portal.more_urls or portal.query:
            raise InputError("several addresses in url, and query, are for the deepweb spider")
        super().__init__(portal, workspace, base_iri)
        self._base_iri = self._base_iri_for(portal.url)
        self._pipelines = pipelines
        scope = Scope(portal.url, portal.allow, portal.deny)
        self.navigator = Navigator(scope, self._vocabulary, Wanted(self._lessons()))
        self.refused = self.navigator.refused
        self._forms = PortalForms(self._vocabulary, self.navigator.scope, harvests=portal.forms)
        self.summary = Summary(portal.url)
        self.lost_earlier_graph = False
        """Whether it failed, and its last graph cannot stand in because it was made otherwise."""
        self._pages: list[Observation] = []
        self._validation: Validation | None = None
        self._reading = ""
        self._redirects: dict[str, str] = {}
        self._requests, self._start_problem = 0, ""
        self._aim = _digest(
            portal.allow, portal.deny, self.crop.ontology.name, self.crop.asked, portal.forms
        )
        self._recipe = _digest(self._aim, sorted(self.crop.classes), self._base_iri, pipelines)
        self._store = PortalStore(workspace, portal.key)
        self._minted = self._store.minted_iris()
        self._earlier = None if portal.fresh else self._store.graph_info()
        self._crawl = self._begin_or_resume()

    def has_next(self) -> bool:
        if self.error or not (self.navigator.frontier.peek() or self._forms.ready()):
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
        if lead := self.navigator.frontier.peek():
            return self.navigator.frontier.take(lead.key)
        return self._forms.ready()[0].next_lead()

    def covers(self, url: str) -> bool:
        return url in self.navigator.scope

    def refuse_redirect(self, lead: Lead, earlier: Sequence[str], url: str) -> str | None:
        if source := source_of(lead):
            return source.refusal(url.partition("?")[0]) or None
        return self.navigator.refuse_redirect(lead, earlier, url)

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

    def record(self, visit: Visit, *, is_passing: bool = False) -> None:
        """Store what came of a request, and let it steer the crawl.

        For a page with a passing problem, what it showed in the last good crawl stands in.
        """
        if source := source_of(visit.lead):
            source.receive(visit.observation, visit.problem)
            self.summary.pages += not visit.problem
            return
        try:
            if is_passing and self._earlier and not visit.lead.is_start:
                earlier = self._store.observation(self._earlier.crawl, visit.lead.key)
                visit = visit._replace(observation=earlier)
            self._store.add_visit(self._crawl, visit)
        except OntocrawlError as error:
            self.fail(error)
        self._learn(visit)

    def conclude(self, *, interrupted: bool) -> list[Entity]:
        """Read the site as a whole. Returns draft entities, or none if the crawl has failed."""
        self.interrupted, summary = interrupted, self.summary
        if interrupted:
            summary.stopped_by = "interrupted; the same command resumes"
        summary.sister_hosts = [host for host, _ in self.navigator.sister_hosts.most_common(5)]
        summary.forms = list(self._forms.report())
        summary.actions = self.navigator.refused["an action"]
        if not self._pages:
            cause = self._start_problem or summary.stopped_by or "no pipeline stored it"
            error = UnreachableError(f"cannot read the start page {self.portal.url}: {cause}")
            self.fail(error, resumable=False)
        if self.error:
            return []
        failed = summary.kept
        if summary.stopped_by or self.navigator.frontier.peek():
            self._keep_unreached_pages()
        lessons = self._lessons()  # some may have been added while it ran
        self._reading = self.portal.reading(lessons)
        self.findings = interpret(
            self._pages,
            self._vocabulary,
            start=self.navigator.scope.start,
            redirects=self._redirects,
            base_iri=self._base_iri,
            minted=self._minted,
            answers=self._forms.harvest(),
            lessons=lessons,
        )
        if lessons:
            index = EntityIndex(self.findings.entities(), self._base_iri)
            self._validation = Validation(index, lessons, self.crop)
            summary.lessons = len(lessons)
            summary.idle_lessons = len(idle_lessons(lessons, self.findings, index))
        summary.unplaced = unplaced_collections(self.findings)
        drafts = self.findings.drafts()
        if not drafts:
            message = f"nothing found at {self.portal.url}: {summary.diagnosis(self._pages)}"
            self.fail(EmptyResultError(message), resumable=False)
        elif collapse := self._collapse(drafts, failed):
            message = (
                f"{self.portal.url} {collapse}; the earlier graph is kept (force=true replaces it)"
            )
            self.fail(EmptyResultError(message), resumable=False)
        return [] if self.error else drafts

    def close(self) -> None:
        """Settle the workspace, once the output is written or has failed."""
        try:
            if self.error:
                earlier = self._store.graph_info()
                self.lost_earlier_graph = bool(earlier and earlier.recipe != self._recipe)
                self.entities = [] if self.lost_earlier_graph else self._standing_graph()
            else:
                self._save()
            self._remember_forms(self._forms.learner)
            if not (self.interrupted or self._is_resumable):
                outcome = str(self.error or self.summary.stopped_by or "finished")
                self._store.end_crawl(self._crawl, outcome, self.summary.as_data())
        except OntocrawlError as error:
            self.fail(error)
        finally:
            self._store.close()

    def _lessons(self) -> list[Lesson]:
        return self._decisions.lessons(self._subject(self.portal.url))

    def _standing_graph(self) -> list[Entity]:
        """The last good one, less what has been rejected since."""
        if not self._store.graph_info():
            return []
        return StoredPortal(self._store.path, self._decisions).graph()

    def _save(self) -> None:
        suggestions = self.findings.relations.suggestions()
        self.summary.count(self.entities, suggestions, self.crop)
        if self.interrupted:
            return
        size = _size(self.findings.drafts())
        info = GraphInfo(self._crawl, self._aim, self._recipe, self._reading, *size)
        graphs: dict[Stage, list[Entity]] = {"written": self.entities}
        if self._validation or self._pipelines:
            graphs["found"] = self.findings.entities()
        self._store.save_graph(info, graphs, self._minted, suggestions, self._forms.harvest())

    def _collapse(self, drafts: list[Entity], failed: int) -> str:
        earlier = self._earlier
        if not earlier or earlier.aim != self._aim or self.portal.force:
            return ""
        if failed > MIN_KEPT_SHARE * len(self._pages):
            problem = self.summary.problems.most_common(1)[0][0]
            return f"failed on {failed} of its {len(self._pages)} pages ({problem})"
        before = earlier.entities, earlier.values
        if earlier.reading != self._reading:  # a lesson may have shrunk it on purpose
            before = min(before, self._earlier_size_now())
        sizes = zip(("entities", "values"), _size(drafts), before, strict=True)
        lost = (
            f"gave {now} {what}, after {then} last time"
            for what, now, then in sizes
            if now < MIN_KEPT_SHARE * then
        )
        return next(lost, "")

    def _earlier_size_now(self) -> tuple[int, int]:
        with closing(StoreReader(self._store.path)) as store:
            crawl = store.kept_crawl()
            assert crawl
            replay = Replay(store, crawl, self._decisions, lambda: self._vocabulary)
            return _size(replay.findings.drafts())

    def _keep_unreached_pages(self) -> None:
        """A crawl that stopped early says nothing against what the last one saw further on."""
        seen = {page.url for page in self._pages}
        for visit in self._store.visits(self._earlier.crawl) if self._earlier else ():
            page = visit.observation
            is_unreached = not self.navigator.frontier.is_taken(visit.lead.key)
            if page and is_unreached and page.url not in seen and page.url in self.navigator.scope:
                self._pages.append(page)
                self._redirects[visit.lead.url] = page.url
                self.summary.kept += 1
                if not self.interrupted:
                    self._store.add_visit(self._crawl, visit._replace(problem=_NOT_REACHED))

    def _begin_or_resume(self) -> int:
        """Rebuilds the frontier by going through the stored pages of a crawl that was cut off."""
        terms = (*self.crop.classes.values(), *self.crop.properties.values())
        inputs = _digest(self._aim, sorted((term.iri, repr(term.labels)) for term in terms))
        crawl = None if self.portal.fresh else self._store.unfinished_crawl(inputs)
        for visit in self._store.visits(crawl) if crawl else ():
            if visit.observation and not visit.problem:  # what failed is tried again
                lead = self.navigator.frontier.take(visit.lead.key) or visit.lead
                self.navigator.refuse_redirect(lead, [lead.url], visit.final_url)
                self._requests += 1
                self._learn(visit._replace(lead=lead))
        self.summary.resumed = len(self._pages)
        arguments = self.portal.as_stored()
        return self._store.begin_crawl(crawl, inputs, arguments, self._base_iri, self._pipelines)

    def _learn(self, visit: Visit) -> None:
        lead, summary = visit.lead, self.summary
        final_url = visit.observation.url if visit.observation else visit.final_url
        if final_url != lead.url:
            self._redirects[lead.url] = final_url
        if visit.problem:
            summary.problems[visit.problem] += 1
            self._start_problem = self._start_problem or visit.problem
        if visit.observation:
            self._pages.append(visit.observation)
            summary.kept += bool(visit.problem)
            summary.pages += not visit.problem
            self.navigator.learn(lead, visit.observation)
        elif visit.problem:
            self.navigator.frontier.report(lead, productive=False)


def _size(entities: list[Entity]) -> tuple[int, int]:
    return len(entities), sum(len(entity.attributes) for entity in entities)


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()
