"""One crawl of one portal, from its first request to its verdict. Scrapy only does the fetching."""

import hashlib
import logging
import re
import time
from pathlib import Path
from urllib.parse import urlsplit

from ontocrawl.errors import (
    INTERRUPTED,
    EmptyResultError,
    InputError,
    OntocrawlError,
    UnreachableError,
)
from ontocrawl.items import Entity
from ontocrawl.knowledge.interpret import Findings, interpret
from ontocrawl.matching.vocabulary import Vocabulary
from ontocrawl.navigation.frontier import Lead
from ontocrawl.navigation.navigator import Navigator
from ontocrawl.navigation.scope import Scope
from ontocrawl.ontology.crop import Crop
from ontocrawl.ontology.model import Term
from ontocrawl.page.model import Observation
from ontocrawl.portals import Portal
from ontocrawl.sources import load_ontology
from ontocrawl.summary import Summary, unplaced_collections
from ontocrawl.workspace.store import PortalStore, Visit

logger = logging.getLogger(__name__)
MIN_KEPT_SHARE = 0.5
"""A crawl that finds less than this share of the last one's entities has probably gone wrong."""
_BASE_IRI = re.compile(r"[A-Za-z][\w+.-]*:[^\s<>\"{}|\\^`]*[/#:]")


class PortalRun:
    findings: Findings
    """Set by `conclude`."""

    def __init__(self, portal: Portal, workspace: Path, base_iri: str = "") -> None:
        if base_iri and not _BASE_IRI.fullmatch(base_iri):
            raise InputError(
                f"ONTOCRAWL_BASE_IRI must be an IRI ending in / # or :, not {base_iri}"
            )
        self.portal = portal
        host = (urlsplit(portal.url).hostname or "").removeprefix("www.")
        self._base_iri = base_iri or f"urn:ontocrawl:{host}:"
        self.crop = Crop(load_ontology(portal.ontology, portal.known), portal.classes)
        for warning in self.crop.ontology.warnings:
            logger.warning(warning)
        self._vocabulary = Vocabulary(self.crop)
        self.navigator = Navigator(Scope(portal.url, portal.allow, portal.deny), self._vocabulary)
        self.summary = Summary(portal.url)
        self.error: OntocrawlError | None = None
        self.interrupted = False
        self.entities: list[Entity] = []
        """The result; if the crawl failed, that of the last one that did not."""
        self._pages: list[Observation] = []
        self._redirects: dict[str, str] = {}
        self._requests, self._start_problem = 0, ""
        self._deadline = time.monotonic() + 60 * portal.max_minutes
        self._inputs = _fingerprint(portal, self.crop)
        self._store = PortalStore(workspace, portal.key)
        self._minted = {} if portal.fresh else self._store.minted_iris()
        self._crawl = self._resume() or self._store.begin_crawl(portal.url, self._inputs)

    @property
    def exit_code(self) -> int:
        return INTERRUPTED if self.interrupted else self.error.exit_code if self.error else 0

    def fail(self, error: OntocrawlError) -> None:
        """No further page is fetched and no output is replaced. The first cause is the one told."""
        self.error = self.error or error

    def has_next(self) -> bool:
        if self.error or not self.navigator.frontier.peek():
            return False
        if self._requests >= self.portal.max_pages:
            self.summary.stopped_by = f"max_pages={self.portal.max_pages} was reached"
        elif time.monotonic() > self._deadline:
            self.summary.stopped_by = f"max_minutes={self.portal.max_minutes:g} was reached"
        return not self.summary.stopped_by

    def next_lead(self) -> Lead | None:
        frontier = self.navigator.frontier
        if not self.has_next() or not (lead := frontier.peek()):
            return None
        self._requests += 1
        return frontier.take(lead.key)

    def record(self, visit: Visit) -> None:
        """Store what came of a request, and let it steer the crawl."""
        try:
            self._store.add_visit(self._crawl, visit)
        except OntocrawlError as error:
            self.fail(error)
        self._learn(visit)

    def conclude(self, *, interrupted: bool) -> list[Entity]:
        """Read the site as a whole. Returns draft entities, or none if the crawl has failed."""
        self.interrupted = interrupted
        if interrupted:
            self.summary.stopped_by = "interrupted; the same command resumes"
        self.summary.sister_hosts = [host for host, _ in self.navigator.sister_hosts.most_common(5)]
        if not self._pages:
            cause = self._start_problem or self.summary.stopped_by
            self.fail(UnreachableError(f"cannot read the start page {self.portal.url}: {cause}"))
        if self.error:
            return []
        self.findings = interpret(
            self._pages,
            self._vocabulary,
            start=self.navigator.scope.start,
            redirects=self._redirects,
            base_iri=self._base_iri,
            minted=self._minted,
        )
        self.summary.unplaced = unplaced_collections(self.findings)
        drafts = self.findings.drafts()
        before = (
            0 if self.portal.fresh or self.portal.force else self._store.graph_size(self._inputs)
        )
        if not drafts:
            self.fail(EmptyResultError(f"nothing found at {self.portal.url}: {self._diagnosis()}"))
        elif len(drafts) < MIN_KEPT_SHARE * before:
            self.fail(
                EmptyResultError(
                    f"{self.portal.url} gave {len(drafts)} entities, after {before} last time; "
                    "the earlier graph is kept (force=true replaces it)"
                )
            )
        return [] if self.error else drafts

    def close(self) -> None:
        """Settle the workspace, once the output is written or has failed."""
        try:
            if self.error:
                self.entities = self._store.graph()
            else:
                self.summary.count(self.entities)
                if not self.interrupted:
                    found = len(self.findings.things.all)
                    self._store.save_graph(self._crawl, found, self.entities, self._minted)
            if not self.interrupted:
                outcome = str(self.error or self.summary.stopped_by or "finished")
                self._store.end_crawl(self._crawl, outcome)
        except OntocrawlError as error:
            self.fail(error)
        finally:
            self._store.close()

    def _resume(self) -> int | None:
        """Rebuild the frontier by going through the stored pages of a crawl that was cut off."""
        crawl = None if self.portal.fresh else self._store.unfinished_crawl(self._inputs)
        frontier = self.navigator.frontier
        for visit in self._store.visits(crawl) if crawl else ():
            if visit.observation:  # what failed is tried again
                lead = frontier.take(visit.lead.key) or visit.lead
                self.navigator.refuse_redirect(lead, [lead.url], visit.final_url)
                self._requests += 1
                self._learn(visit._replace(lead=lead))
        self.summary.resumed = len(self._pages)
        return crawl

    def _learn(self, visit: Visit) -> None:
        lead = visit.lead
        if visit.final_url != lead.url:
            self._redirects[lead.url] = visit.final_url
        if visit.observation:
            self._pages.append(visit.observation)
            self.summary.pages += 1
            self.navigator.learn(lead, visit.observation)
        elif visit.problem:
            self.summary.problems[visit.problem] += 1
            self.navigator.frontier.report(lead, productive=False)
            self._start_problem = self._start_problem or visit.problem

    def _diagnosis(self) -> str:
        if self.summary.stopped_by:
            return f"it stopped after {len(self._pages)} pages ({self.summary.stopped_by})"
        if self.summary.problems.total() > len(self._pages) and not self.summary.unplaced:
            return f"most pages were not read ({self.summary.problems.most_common(1)[0][0]})"
        if len(self._pages) == 1 and len(self._pages[0].spans) < 10:
            return "the start page is nearly empty; it may need JavaScript, which is not run"
        if self.summary.unplaced:
            return (
                "it has lists, but their words match no class; "
                "add the site's own words to your classes as skos:altLabel"
            )
        return "no lists or sets of like pages were seen; try starting at a page that lists things"


def _fingerprint(portal: Portal, crop: Crop) -> str:
    """Changes when anything changes that decides which pages are fetched or what they give."""
    terms: list[Term] = [*crop.classes.values(), *crop.properties.values()]
    terms += crop.ontology.individuals.values()
    vocabulary = sorted((term.iri, repr(term.labels)) for term in terms)
    inputs = portal.url, portal.allow, portal.deny, portal.max_pages, portal.max_minutes
    return hashlib.sha256(repr((inputs, vocabulary)).encode()).hexdigest()
