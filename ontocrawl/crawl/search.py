"""One query, or one harvest, over several sources."""

import logging
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ontocrawl.crawl.inputs import Inputs, Setup
from ontocrawl.crawl.outcome import Outcome
from ontocrawl.crawl.protocols import Notes
from ontocrawl.crawl.search_log import SearchLog
from ontocrawl.crawl.search_route import SearchRoute
from ontocrawl.crawl.status import Status
from ontocrawl.errors import EmptyResultError, OntocrawlError, UnreachableError
from ontocrawl.forms.concepts import ConceptMatcher
from ontocrawl.forms.deepweb.answers import Answers, federate
from ontocrawl.forms.deepweb.harvesting import harvest
from ontocrawl.forms.deepweb.query import asked_class, read_query
from ontocrawl.forms.deepweb.results import Reader
from ontocrawl.forms.deepweb.searching import explain, search
from ontocrawl.forms.deepweb.session import Session
from ontocrawl.forms.deepweb.source import Source
from ontocrawl.forms.deepweb.verdicts import together
from ontocrawl.graph.advisor.rounds import ROUNDS
from ontocrawl.graph.ledger import Ledger
from ontocrawl.graph.stages import Draft
from ontocrawl.inputs import WORKSPACE
from ontocrawl.items import Entity
from ontocrawl.ontology.model import local_name
from ontocrawl.portals import Portal
from ontocrawl.summary import withheld_lines
from ontocrawl.text.text import counted
from ontocrawl.workspace.form_lessons import recall
from ontocrawl.workspace.locating import search_name

logger = logging.getLogger(__name__)


@dataclass
class _Part:
    """One source's part in a search."""

    source: Source
    reader: Reader
    log: SearchLog | None
    draft: Draft | None = None


class Search:
    _ledger: Ledger

    def __init__(self, portal: Portal, setup: Setup, *, only_explain: bool = False) -> None:
        self.inputs, self.status = Inputs(portal, setup), Status()
        crop, vocabulary, notes = self.inputs.crop, self.inputs.vocabulary, Notes()
        self.query = read_query(portal.query, crop)
        cls = asked_class([each.prop for each in self.query], crop)
        self.reader = Reader(vocabulary, cls, self.query)
        self.answers = Answers()
        self.entities: list[Entity] = []
        """The result, as the pipelines left it."""
        self._only_explain = only_explain
        remembered = recall(setup.workspace, crop.ontology.identity)
        urls = dict.fromkeys((portal.url, *portal.more_urls))
        self._parts = [
            self._part(url, ConceptMatcher(vocabulary, remembered), notes) for url in urls
        ]
        sources = [part.source for part in self._parts]
        logs = {part.source: part.log for part in self._parts if part.log}
        self.route = SearchRoute(self.inputs, self.status, sources, logs, notes)

    @property
    def error(self) -> OntocrawlError | None:
        return self.status.error

    async def drafts(self) -> list[Draft]:
        sources = self.route.sources
        if self.status.interrupted:
            self.status.fail(
                OntocrawlError("interrupted; nothing was written, and the same command resumes")
            )
        if self.error:
            return []
        drafts = [] if self._only_explain else [await self._draft_of(x) for x in self._parts]
        if all(source.failure for source in sources):
            causes = "; ".join(f"{each.session.url}: {each.failure}" for each in sources)
            was_reached = any(source.pages for source in sources)
            self.status.fail((EmptyResultError if was_reached else UnreachableError)(causes))
            return []
        for source in (each for each in sources if each.failure):
            logger.warning("%s gave no answer: %s", source.session.url, source.failure)
        return drafts

    def combine(self, graphs: Sequence[list[Entity]]) -> list[Entity]:
        self.answers = federate(list(graphs), self.query, self.reader)
        if (count := self.answers.unchecked) and not self.answers.checked:
            raise EmptyResultError(
                f"none of {count} results shows the values to check; {self._how_to_teach()}"
            )
        verdicts = [source.verdict for source in self.route.sources if source.verdict]
        if graphs and not (self.answers.ranked or any(each.is_complete for each in verdicts)):
            reasons = together(verdicts).reasons
            raise EmptyResultError(f"none of the results that were read matches, but {reasons}")
        self._ledger = Ledger(self.answers.entities if self.inputs.setup.pipelines else ())
        return self.answers.entities

    def save(self, entities: list[Entity]) -> None:
        if self.inputs.setup.pipelines:
            self._ledger.settle(entities)
        if not self._only_explain:
            self.inputs.gates.check(entities, self.inputs.portal.url)
        self.entities = entities

    def close(self) -> None:
        try:
            if not self._only_explain:
                self.inputs.remember_forms(self.route.learner)
        except OntocrawlError as error:
            self.status.fail(error)
        for part in self._parts:
            try:
                self._store(part)
            except OntocrawlError as error:
                self.status.fail(error)

    def outcome(self) -> Outcome:
        state, result = (self.error, self.status.interrupted), (self.inputs.crop, self.entities)
        told = list(self.report()), {"is_partial": not self._is_whole}
        return Outcome(self.inputs.portal, *state, *result, False, *told)

    @property
    def _is_whole(self) -> bool:
        return all(each.verdict and each.verdict.is_complete for each in self.route.sources)

    def report(self) -> Iterator[str]:
        notes = self.route.notes
        for part in self._parts if not self.error else ():
            source, session = part.source, part.source.session
            counts = counted(session.submissions, "search"), counted(source.requests, "request")
            yield f"{session.url}: {source.failure or ', '.join(counts)}"
            if source.resumed:
                yield f"  resumed with {counted(source.resumed, 'page')} that had been read"
            if source.verdict:
                said = source.verdict.evidence if self._only_explain else [source.verdict]
                yield from (f"  {line}" for line in (*said, *part.reader.remarks()))
        yield from self.route.consultation.report.lines()
        yield from notes.rendering.lines()
        commands = self.inputs.setup.commands_for(self.inputs.portal)
        yield from withheld_lines(notes.withheld.kinds(), len(notes.withheld), commands)
        if not self.error and not self._only_explain:
            count = counted(len(self.answers.ranked), "answer")
            yield count if self._is_whole else f"{count}; there may be more"
            yield from self.answers.rejections()
            if unchecked := self.answers.unchecked:
                yield f"Results that show no value to check and were left out: {unchecked}"
            if unchecked or any(part.reader.adopted for part in self._parts):
                yield f"If a column was misread, {self._how_to_teach()}"

    def _how_to_teach(self) -> str:
        workspace = self.inputs.setup.workspace
        name = "search:" if self._parts[1:] else search_name(self.inputs.portal)
        options = ["--portal", name]
        if workspace != WORKSPACE:
            options += ["--workspace", str(workspace)]
        return f"ontocrawl collections {shlex.join(options)} shows what can be taught"

    def _part(self, url: str, matcher: ConceptMatcher, notes: Notes) -> _Part:
        inputs = self.inputs
        session = Session(
            url, may_run_scripts=inputs.render != "never", may_submit=not self._only_explain
        )
        reader = replace(self.reader, lessons=inputs.lessons_about(url), adopted={}, headings={})
        if self._only_explain:
            steps = explain(session, self.query, reader)
        elif self.query:
            steps = search(session, self.query, reader)
        else:
            steps = harvest(session, reader)
        scope = inputs.portal.scope(url)
        log = None if self._only_explain else SearchLog.unless_busy(inputs, url)
        recall = log.recall if log else None
        return _Part(Source(session, steps, scope, matcher, notes.withheld, recall), reader, log)

    def _store(self, part: _Part) -> None:
        if part.log:
            ending = ""
            try:
                if part.draft and not self.status.interrupted:
                    part.log.save(part.source.session.haul, part.reader, part.draft, self.entities)
                    ending = part.source.failure or str(self.error or "finished")
            finally:
                part.log.close(ending, part.reader)

    def _interpreted(self, part: _Part) -> Draft:
        session, reader = part.source.session, part.reader
        base_iri = self.inputs.setup.base_iri_for(session.url)
        reader.lessons = self.inputs.lessons_about(session.url)
        haul = session.haul
        findings = reader.findings(haul.answers or haul.sample, haul.details, base_iri)
        return Draft(findings, reader.lessons, base_iri)

    def _is_unsure(self, part: _Part) -> bool:
        """Whether a condition depends on the advisor.

        Someone is waiting, so it is asked only then.
        """
        haul, reader = part.source.session.haul, part.reader
        columns = reader.columns((haul.answers or haul.sample)[:1], haul.details)
        is_short = not {each.prop.iri for each in self.query} <= {each.prop for each in columns}
        return not self.query or is_short or bool(reader.adopted)

    async def _draft_of(self, part: _Part) -> Draft:
        source, session, consultation = part.source, part.source.session, self.route.consultation
        source.stop("it was stopped")
        draft = self._interpreted(part)
        for questions_on in ROUNDS if consultation.is_open and self._is_unsure(part) else ():
            if consultation.is_open and (questionnaire := questions_on(draft.findings)):
                if await consultation.ask(questionnaire, session.url):
                    draft = self._interpreted(part)
        part.draft = draft
        if not session.haul.answers:  # a sample is kept to be taught, and answers nothing
            draft = Draft(part.reader.findings([], []))
        if not self.reader.candidates(draft.found.by_iri) and (cause := self._why_empty(source)):
            source.fail(cause)
        return draft

    def _why_empty(self, source: Source) -> str:
        """Say why a source gave nothing of the class; "" if it just has no match, or has failed."""
        if not source.verdict:
            return ""
        if not source.verdict.is_complete:
            return source.verdict.reasons
        if source.session.haul.answers:
            return f"its results were not recognised as {local_name(self.reader.cls)}"
        return "" if self.query else "no search gave any record"
