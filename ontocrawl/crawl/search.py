"""One query, or one harvest, over several sources."""

import logging
from collections.abc import Iterator, Sequence

from ontocrawl.crawl.inputs import Inputs, Setup
from ontocrawl.crawl.outcome import Outcome
from ontocrawl.crawl.protocols import Notes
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
from ontocrawl.graph.stages import Draft
from ontocrawl.items import Entity
from ontocrawl.ontology.model import local_name
from ontocrawl.portals import Portal
from ontocrawl.summary import withheld_lines
from ontocrawl.text.text import counted
from ontocrawl.workspace.form_lessons import recall

logger = logging.getLogger(__name__)


class Search:
    def __init__(self, portal: Portal, setup: Setup, *, only_explain: bool = False) -> None:
        self.inputs, self.status = Inputs(portal, setup), Status()
        crop, vocabulary, notes = self.inputs.crop, self.inputs.vocabulary, Notes()
        self.query = read_query(portal.query, crop)
        self.reader = Reader(vocabulary, asked_class([each.prop for each in self.query], crop))
        self.answers = Answers()
        self.entities: list[Entity] = []
        """The result, as the pipelines left it."""
        self._only_explain = only_explain
        remembered = recall(setup.workspace, crop.ontology.identity)
        urls = dict.fromkeys((portal.url, *portal.more_urls))
        sources = [self._source(url, ConceptMatcher(vocabulary, remembered), notes) for url in urls]
        self.route = SearchRoute(self.inputs, self.status, sources, notes)

    @property
    def error(self) -> OntocrawlError | None:
        return self.status.error

    async def drafts(self) -> list[Draft]:
        sources = self.route.sources
        if self.status.interrupted:
            self.status.fail(OntocrawlError("interrupted; nothing was written"))
        if self.error:
            return []
        drafts = [] if self._only_explain else list(map(self._draft_of, sources))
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
            raise EmptyResultError(f"none of {count} results shows the values to check")
        return self.answers.entities

    def save(self, entities: list[Entity]) -> None:
        if not self._only_explain:
            self.inputs.gates.check(entities, self.inputs.portal.url)
        self.entities = entities

    def close(self) -> None:
        try:
            if not self._only_explain:
                self.inputs.remember_forms(self.route.learner)
        except OntocrawlError as error:
            self.status.fail(error)

    def outcome(self) -> Outcome:
        state, result = (self.error, self.status.interrupted), (self.inputs.crop, self.entities)
        return Outcome(self.inputs.portal, *state, *result, summary=list(self.report()))

    def report(self) -> Iterator[str]:
        notes = self.route.notes
        for source in self.route.sources if not self.error else ():
            session = source.session
            counts = counted(session.submissions, "search"), counted(source.requests, "request")
            yield f"{session.url}: {source.failure or ', '.join(counts)}"
            yield from (f"  {note}" for note in session.notes)
        yield from self.route.consultation.report.lines()
        yield from notes.rendering.lines()
        yield from withheld_lines(notes.withheld.kinds(), len(notes.withheld))
        if not self.error and not self._only_explain:
            yield f"{counted(len(self.answers.ranked), 'answer')}"
            if unchecked := self.answers.unchecked:
                yield f"Results that show no value to check and were left out: {unchecked}"

    def _source(self, url: str, matcher: ConceptMatcher, notes: Notes) -> Source:
        session = Session(url)
        if self._only_explain:
            steps = explain(session, self.query)
        elif self.query:
            steps = search(session, self.query, self.reader)
        else:
            steps = harvest(session, self.reader)
        return Source(session, steps, self.inputs.portal.scope(url), matcher, notes.withheld)

    def _draft_of(self, source: Source) -> Draft:
        """An empty answer counts as one only where nothing went wrong."""
        session = source.session
        source.stop("it was stopped")
        base_iri = self.inputs.setup.base_iri_for(session.url)
        findings = self.reader.findings(session.answers, session.details, base_iri)
        draft = Draft(findings, self.inputs.lessons_about(session.url), base_iri)
        if not self.reader.candidates(draft.found.by_iri) and not source.failure:
            if session.notes:
                source.failure = session.notes.pop(0)
            elif any(page.regions[0].records[2:] for page in session.answers):
                source.failure = f"its results were not recognised as {local_name(self.reader.cls)}"
            elif not self.query:
                source.failure = "no search gave any record"
        return draft
