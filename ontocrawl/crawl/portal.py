"""One crawl of one portal: from its fetched pages to a stored graph, or to a failure."""

from collections.abc import Sequence

from ontocrawl.crawl.collapse import MIN_KEPT_SHARE, loss_since, size_of
from ontocrawl.crawl.digests import Digests
from ontocrawl.crawl.fallback import fall_back
from ontocrawl.crawl.inputs import Inputs, Setup
from ontocrawl.crawl.outcome import Outcome
from ontocrawl.crawl.portal_route import PortalRoute
from ontocrawl.crawl.recrawl import EarlierCrawl
from ontocrawl.crawl.status import Status
from ontocrawl.errors import (
    EmptyResultError,
    GateError,
    InputError,
    OntocrawlError,
    UnreachableError,
)
from ontocrawl.graph.advisor.rounds import ROUNDS
from ontocrawl.graph.changes import Changes, changes_between
from ontocrawl.graph.findings import Findings
from ontocrawl.graph.gaps.finding import find_gaps
from ontocrawl.graph.gaps.unplaced import unplaced_tables
from ontocrawl.graph.interpret import interpret
from ontocrawl.graph.ledger import Ledger
from ontocrawl.graph.rule_reports import rule_reports
from ontocrawl.graph.stages import Draft, entities_of
from ontocrawl.items import Entity
from ontocrawl.mapping.survey import Survey
from ontocrawl.page.urls import page_key
from ontocrawl.portals import Portal
from ontocrawl.site.shelf import Shelf
from ontocrawl.site.site import Site
from ontocrawl.text.text import counted
from ontocrawl.workspace.curation.bearing import idle_lessons, lapsed_terms
from ontocrawl.workspace.curation.portal import StoredPortal
from ontocrawl.workspace.decisions import Decisions
from ontocrawl.workspace.store import GraphInfo, GraphKind, Harvest
from ontocrawl.workspace.writing import PortalStore

_INTERRUPTED = "interrupted; the same command resumes"
_FORGET = "advise", "--forget"


class PortalCrawl:
    _draft: Draft
    _info: GraphInfo
    _ledger: Ledger | None = None

    def __init__(self, portal: Portal, setup: Setup) -> None:
        if portal.more_urls or portal.query:
            raise InputError("several addresses in url, and query, are for the deepweb spider")
        self.portal, self._setup = portal, setup
        self.inputs, self.status = Inputs(portal, setup), Status()
        self._base_iri = setup.base_iri_for(portal.url)
        self._digests = Digests.of(self.inputs)
        self._store = store = PortalStore(setup.workspace, portal.key, portal.name)
        info = None if portal.fresh else store.graph_info()
        self._earlier = info and EarlierCrawl(store, info, self._digests.reader, force=portal.force)
        self.route = PortalRoute(self.inputs, self.status, store, self._earlier)
        self.route.begin(self._digests.inputs, self._base_iri)
        self.summary = self.route.summary
        self._harvest: Harvest = []
        self._entities: list[Entity] = []
        self._lost_earlier_graph = False

    async def drafts(self) -> list[Draft]:
        fetching, summary, status = self.route.fetching, self.summary, self.status
        fetching.finish()
        summary.stopped_by = _INTERRUPTED if status.interrupted else summary.stopped_by
        summary.commands = self._setup.commands_for(self.portal, summary.stopped_by)
        summary.forms = list(self.route.forms.report(summary.commands.option("--forms")))
        if not fetching.pages:
            cause = fetching.first_problem or summary.stopped_by or "no pipeline stored it"
            error = UnreachableError(f"cannot read the start page {self.portal.url}: {cause}")
            status.fail(error, resumable=False)
        if status.error:
            return []
        self._harvest = self.route.complete()
        page_count = len(fetching.pages)
        self._draft = draft = await self._read_site()
        if self._setup.pipelines:
            self._ledger = Ledger(entities_of(draft.findings, draft.lessons, self._base_iri))
        summary.stopped_by = _INTERRUPTED if status.interrupted else summary.stopped_by
        entities, force = list(self._draft.entities.values()), summary.commands.option("--force")
        if broken := self._broken_rules():
            remedy = f"the earlier graph is kept (mend the rule, or go on with {force})"
            status.fail(GateError(f"{self.portal.url}: {broken}; {remedy}"), resumable=False)
        elif not entities:
            message = f"nothing found at {self.portal.url}: {summary.diagnosis()}"
            status.fail(EmptyResultError(message), resumable=False)
        elif loss := self._collapse(entities, page_count):
            remedy = f"the earlier graph is kept ({force} replaces it)"
            status.fail(EmptyResultError(f"{self.portal.url} {loss}; {remedy}"), resumable=False)
        digests, reading = self._digests, self.portal.reading(self._draft.lessons)
        made_by = digests.aim, digests.recipe, digests.reader, reading
        self._info = GraphInfo(self.route.crawl_id, *made_by, *size_of(entities))
        return [] if status.error else [self._draft]

    def combine(self, graphs: Sequence[list[Entity]]) -> list[Entity]:
        (entities,) = graphs
        if not entities:
            raise EmptyResultError(
                f"the pipelines dropped all {self._info.entities} entities, "
                "or reviews have rejected them"
            )
        return entities

    def save(self, entities: list[Entity]) -> None:
        self._entities, findings = entities, self._draft.findings
        if self._ledger:
            self._ledger.settle(entities)
        suggestions = findings.suggestions()
        self.summary.count(entities, suggestions, self.inputs.crop)
        self.summary.doubtful_matches = len(self._draft.open_matches())
        try:
            self.inputs.gates.check(entities, self.portal.name or self.portal.url)
        except GateError as error:
            self.status.fail(error, resumable=False)
            return
        if self.status.interrupted:
            return
        if before := self._store.last_delivered():
            changes = self._on_the_site(changes_between(before, entities))
            self.summary.changes = {kind: len(found) for kind, found in vars(changes).items()}
        graphs: dict[GraphKind, list[Entity]] = {"written": entities}
        if self._draft.lessons or self._setup.pipelines:
            graphs["found"] = list(self._draft.found.by_iri.values())
        self._store.save_graph(self._info, graphs, suggestions, self._harvest)

    def close(self) -> None:
        status = self.status
        try:
            self.inputs.remember_forms(self.route.forms.learner)
            if not (status.interrupted or status.is_resumable):
                ending = str(status.error or self.summary.stopped_by or "finished")
                self._store.end_crawl(self.route.crawl_id, ending, self.summary.as_data())
        except OntocrawlError as error:
            status.fail(error)
        outcome = self.outcome()
        if status.error:
            fall_back(outcome, self._setup, self._digests.recipe)
            self._entities, self._lost_earlier_graph = outcome.entities, outcome.lost_earlier_graph
        self._store.close()
        try:
            outcome.write_report(self._setup.workspace)
        except OntocrawlError as error:
            status.fail(error)

    def outcome(self) -> Outcome:
        status, summary = self.status, self.summary
        result = self.inputs.crop, self._entities, self._lost_earlier_graph
        told = list(summary.lines()) if summary.pages else [], summary.as_data()
        return Outcome(self.portal, status.error, status.interrupted, *result, *told)

    async def _read_site(self) -> Draft:
        """Interpret the pages, asking the advisor if there is one.

        The graph is always made from stored lessons, so they reproduce it with no model.
        """
        consultation, url = self.route.consultation, self.portal.url
        shelf = self.route.fetching.hand_over_pages()
        for cls, page in self._harvest:
            shelf.hold(page, cls)
        draft = self._interpreted(shelf)
        for questions_on in ROUNDS:
            if consultation.is_open and (questionnaire := questions_on(draft.findings)):
                if await consultation.ask(questionnaire, url):
                    del draft
                    draft = self._interpreted(shelf)
        findings, summary = draft.findings, self.summary
        taught = [each for each in draft.lessons if not each.by and each.topic != "rule"]
        if taught:
            summary.lessons = len(taught)
            summary.lapsed = lapsed_terms(taught, self.inputs.crop.ontology)
            summary.idle_lessons = len(idle_lessons(taught, findings, draft.found))
        summary.advised.standing = sum(bool(each.by) for each in draft.lessons)
        reports = rule_reports(findings)
        summary.rules = list(map(str, reports))
        summary.rule_shares = {key: x for each in reports for key, x in each.shares.items()}
        self._note_gaps(findings)
        return draft

    def _on_the_site(self, changes: Changes) -> Changes:
        """Drop the changes that the last crawl's pages would give too, with today's decisions."""
        decisions, summary = Decisions(self._setup.workspace), self.summary
        info, digests = self._store.graph_info(), self._digests
        is_alike = info and (info.recipe, info.reader) == (digests.recipe, digests.reader)
        if not (changes.iris and is_alike and decisions.history()) or self._store.mark.exists():
            return changes
        last = StoredPortal(self._store.path, decisions, self.portal.ontology)
        now = entities_of(self._draft.findings, self._draft.lessons, self._base_iri)
        own = changes.among(changes_between(last.validation.graph(), now).iris)
        if own.iris == changes.iris:
            return changes
        summary.decided, summary.changed_on_site = len(changes.iris - own.iris), sorted(own.iris)
        return own

    def _note_gaps(self, findings: Findings) -> None:
        summary, scope = self.summary, self.route.scope
        asked = self.route.fetching.answered
        summary.missing = find_gaps(
            findings,
            summary.commands,
            lambda x: x in scope and page_key(x) not in asked,
            [kind.pattern for kind in summary.withheld],
        )
        summary.unplaced = unplaced_tables(findings)
        summary.count_unread(findings.unread())

    def _interpreted(self, shelf: Shelf) -> Draft:
        """Interpret the pages by the current lessons."""
        lessons = self.inputs.lessons_about(self.portal.url)
        site = Site(shelf, self.route.scope.start, self.route.fetching.redirects)
        survey = Survey(site, self.inputs.vocabulary, is_read_once=True)
        minted = self._store.minted_iris()
        findings = interpret(survey, base_iri=self._base_iri, minted=minted, lessons=lessons)
        self._store.propose_iris(minted)
        del minted
        findings.times = self._store.read_times(self.route.crawl_id)
        _ = findings.relations  # before the entities, which then get the room that this needed
        site.make_room()
        return Draft(findings, lessons, self._base_iri)

    def _broken_rules(self) -> str:
        """Describe the rules that no longer match.

        A crawl that stopped early is excused: it may just not have reached a rule's pages.
        """
        if self.portal.force or self.summary.stopped_by:
            return ""
        last = self._store.kept_crawl() if self._earlier else None
        earlier = last.report.get("rule_shares", {}) if last else {}
        faults = ((each.name, each.fault(earlier)) for each in rule_reports(self._draft.findings))
        return "; ".join(f"the rule {name!r} does not match: {x}" for name, x in faults if x)

    def _collapse(self, entities: list[Entity], pages: int) -> str:
        """Describe the loss since the last crawl, if it is so large that something went wrong."""
        if not self._earlier or self.portal.force:
            return ""
        if (failed := self.route.fetching.failing) > MIN_KEPT_SHARE * pages:
            problem = self.summary.problems.most_common(1)[0][0]
            return f"failed on {failed} of its {counted(pages, 'page')} ({problem})"
        # A person may shrink a graph on purpose, but an advisor does not vouch for its own losses.
        own = [each for each in self._draft.lessons if not each.by]
        vocabulary, reader = self.inputs.vocabulary, self._digests.reader
        loss = loss_since(self._store.path, entities, self.portal, vocabulary, own, reader)
        hint = f", with advice that this withdraws: {self.summary.commands.stored(*_FORGET)}"
        return loss and loss + hint * (len(own) < len(self._draft.lessons))
