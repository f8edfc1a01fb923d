"""The way through several sources' search forms, which take turns."""

from collections.abc import Mapping, Sequence

from ontocrawl.crawl.consultation import Consultation
from ontocrawl.crawl.inputs import Inputs
from ontocrawl.crawl.protocols import CLOSED_EARLY, Notes
from ontocrawl.crawl.search_log import SearchLog
from ontocrawl.crawl.status import Status
from ontocrawl.errors import OntocrawlError
from ontocrawl.forms.deepweb.source import Source, source_of
from ontocrawl.forms.deepweb.submission import EXPLORING
from ontocrawl.forms.learning import FormLearner
from ontocrawl.forms.schema import read_schemas
from ontocrawl.navigation.frontier import Lead
from ontocrawl.text.text import counted
from ontocrawl.workspace.store import Validators, Visit


class SearchRoute:
    def __init__(
        self,
        inputs: Inputs,
        status: Status,
        sources: list[Source],
        logs: Mapping[Source, SearchLog],
        notes: Notes,
    ) -> None:
        self._logs = logs
        self._inputs, self._status, self.sources, self.notes = inputs, status, sources, notes
        self.learner = FormLearner(inputs.vocabulary)
        self.consultation = Consultation(inputs, status)

    def has_next(self) -> bool:
        for source in self.sources:
            if source.has_next and (spent := self._inputs.spent_budget(source.requests)):
                source.stop(spent)
        return not self._status.error and any(source.has_next for source in self.sources)

    def has_links_left(self) -> bool:
        return self.has_next()

    def next_lead(self) -> Lead | None:
        ready = [source for source in self.sources if self.has_next() and source.has_next]
        return min(ready, key=lambda source: source.requests).next_lead() if ready else None

    def stop_waiting(self) -> None:
        """Do nothing: a source asks for nothing until its last request is answered."""

    def cut_short(self) -> None:
        for source in self.sources:
            source.stop(CLOSED_EARLY)

    def finds(self) -> int:
        pages = (page for source in self.sources for page in source.session.haul.answers)
        return sum(len(page.regions[0].records) for page in pages)

    def covers(self, url: str) -> bool:
        return any(url in source.scope for source in self.sources)

    def follow_redirect(self, lead: Lead, earlier: Sequence[str], url: str) -> str | None:
        source = source_of(lead)
        return source.follow_redirect(lead, url) if source else None

    def validators_for(self, lead: Lead, url: str) -> Validators | None:
        """Return none: an answer is always asked for anew."""
        return None

    async def read_forms(self, lead: Lead, html: str, url: str, charset: str) -> None:
        if source := source_of(lead):
            if not source.session.submissions or lead.reason == EXPLORING:
                self.learner.read(html, url)
                forms = read_schemas(html, url, source.matcher) if self.consultation.is_open else []
                await self.consultation.settle_fields(forms, source.session.url, source.matcher)
            source.read_forms(html, url, charset)

    def record(self, visit: Visit) -> None:
        if source := source_of(visit.lead):
            try:
                if log := self._logs.get(source):
                    log.add(visit)
                source.receive(visit.observation, visit.problem)
            except OntocrawlError as error:
                self._status.fail(error)

    def progress(self) -> str:
        return f"{counted(sum(source.pages for source in self.sources), 'page')} read"
