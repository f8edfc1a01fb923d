"""One query, or one harvest, over several sources."""

import logging
import time
from collections.abc import Iterator, Mapping, Sequence

from ontocrawl.crawl.base import Run, Setup
from ontocrawl.errors import EmptyResultError, OntocrawlError, UnreachableError
from ontocrawl.forms.concepts import ConceptMatcher
from ontocrawl.forms.deepweb.answers import Answers, federate
from ontocrawl.forms.deepweb.harvesting import harvest
from ontocrawl.forms.deepweb.query import asked_class, read_query
from ontocrawl.forms.deepweb.results import Reader
from ontocrawl.forms.deepweb.searching import explain, search
from ontocrawl.forms.deepweb.session import Session
from ontocrawl.forms.deepweb.source import Source, source_of
from ontocrawl.forms.learning import FormLearner
from ontocrawl.graph.index import EntityIndex
from ontocrawl.graph.validation import Validation
from ontocrawl.items import Entity, Relation
from ontocrawl.navigation.frontier import Lead
from ontocrawl.ontology.model import local_name
from ontocrawl.portals import Portal
from ontocrawl.summary import withheld_lines
from ontocrawl.text.text import counted
from ontocrawl.workspace.form_lessons import recall
from ontocrawl.workspace.store import Visit

logger = logging.getLogger(__name__)


class SearchRun(Run):
    def __init__(self, portal: Portal, setup: Setup, *, only_explain: bool = False) -> None:
        super().__init__(portal, setup)
        self.query = read_query(portal.query, self.crop)
        self.reader = Reader(self._vocabulary, asked_class([c.prop for c in self.query], self.crop))
        self.answers = Answers()
        self._only_explain = only_explain
        self._matcher = ConceptMatcher(
            self._vocabulary, recall(setup.workspace, self.crop.ontology.identity)
        )
        self._learner = FormLearner(self._vocabulary)
        self._relations: dict[str, list[Relation]] = {}
        self.sources = [self._source(url) for url in dict.fromkeys((portal.url, *portal.more_urls))]

    def _source(self, url: str) -> Source:
        session, portal = Session(url), self.portal
        if self._only_explain:
            steps = explain(session, self.query)
        else:
            steps = (
                search(session, self.query, self.reader)
                if self.query
                else harvest(session, self.reader)
            )
        return Source(session, steps, portal.scope(url), self._matcher, self.withheld)

    def has_next(self) -> bool:
        for source in self.sources:
            if source.has_next and source.requests >= self.portal.max_pages:
                source.stop(f"max_pages={self.portal.max_pages} was reached")
            elif time.monotonic() > self._deadline:
                source.stop(f"max_minutes={self.portal.max_minutes:g} was reached")
        return not self.error and any(source.has_next for source in self.sources)

    def next_lead(self) -> Lead | None:
        ready = [source for source in self.sources if self.has_next() and source.has_next]
        return min(ready, key=lambda source: source.requests).next_lead() if ready else None

    def covers(self, url: str) -> bool:
        return any(url in source.scope for source in self.sources)

    def follow_redirect(self, lead: Lead, earlier: Sequence[str], url: str) -> str | None:
        source = source_of(lead)
        return source.follow_redirect(lead, url) if source else None

    def read_forms(self, lead: Lead, html: str, url: str, charset: str) -> None:
        if source := source_of(lead):
            source.read_forms(html, url, charset)
            if not source.session.submissions:
                self._learner.read(html, url)

    def record(self, visit: Visit) -> None:
        if source := source_of(visit.lead):
            source.receive(visit.observation, visit.problem)

    def conclude(self, *, interrupted: bool) -> list[Entity]:
        self.interrupted = interrupted
        if interrupted:
            self.fail(OntocrawlError("interrupted; nothing was written"))
        if self.error:
            return []
        graphs = [] if self._only_explain else list(map(self._graph_of, self.sources))
        if all(source.failure for source in self.sources):
            causes = "; ".join(f"{s.session.url}: {s.failure}" for s in self.sources)
            was_reached = any(source.pages for source in self.sources)
            self.fail((EmptyResultError if was_reached else UnreachableError)(causes))
            return []
        for source in (each for each in self.sources if each.failure):
            logger.warning("%s gave no answer: %s", source.session.url, source.failure)
        self.answers = federate(graphs, self.query, self.reader)
        if (count := self.answers.unchecked) and not self.answers.checked:
            self.fail(EmptyResultError(f"none of {count} results shows the values to check"))
            return []
        for entity in self.answers.entities:
            self._relations[entity.iri], entity.relations = entity.relations, []
        return self.answers.entities

    def _graph_of(self, source: Source) -> list[Entity]:
        """An empty answer counts as one only where nothing went wrong."""
        session = source.session
        source.stop("it was stopped")
        base_iri = self._setup.base_iri_for(session.url)
        findings = self.reader.findings(session.answers, session.details, base_iri)
        entities = self.reader.entities(findings)
        if not self.reader.candidates(entities) and not source.failure:
            if session.notes:
                source.failure = session.notes.pop(0)
            elif any(page.regions[0].records[2:] for page in session.answers):
                source.failure = f"its results were not recognised as {local_name(self.reader.cls)}"
            elif not self.query:
                source.failure = "no search gave any record"
        index = EntityIndex(entities.values(), base_iri)
        return Validation(
            index, self._decisions.lessons(self._subject(session.url)), self.crop
        ).graph()

    def classes_of(self, iri: str) -> Mapping[str, float]:
        """None: filtering and merging have needed the final classes already."""
        return {}

    def relations_of(self, iri: str) -> list[Relation]:
        return self._relations.get(iri, [])

    def validated(self, entity: Entity) -> Entity:
        """As it is: verdicts have come before filtering and ranking."""
        return entity

    def close(self) -> None:
        try:
            if not self._only_explain:
                self._remember_forms(self._learner)
        except OntocrawlError as error:
            self.fail(error)

    def progress(self) -> str:
        return f"{counted(sum(source.pages for source in self.sources), 'page')} read"

    def report(self) -> Iterator[str]:
        for source in self.sources if not self.error else ():
            session = source.session
            counts = (
                f"{counted(session.submissions, 'search')}, {counted(source.requests, 'request')}"
            )
            yield f"{session.url}: {source.failure or counts}"
            yield from (f"  {note}" for note in session.notes)
        yield from self.rendering.lines()
        yield from withheld_lines(self.withheld.kinds(), len(self.withheld))
        if not self.error and not self._only_explain:
            yield f"{counted(len(self.answers.ranked), 'answer')}"
            if unchecked := self.answers.unchecked:
                yield f"Results that show no value to check and were left out: {unchecked}"
