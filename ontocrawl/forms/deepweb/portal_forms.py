"""The search forms that a portal's crawl meets: named in its summary, and harvested if asked."""

from collections.abc import Iterable, Iterator
from itertools import repeat

from ontocrawl.errors import InputError
from ontocrawl.forms.concepts import ConceptMatcher
from ontocrawl.forms.deepweb.harvesting import harvest_at
from ontocrawl.forms.deepweb.query import asked_class
from ontocrawl.forms.deepweb.results import Reader
from ontocrawl.forms.deepweb.session import Session
from ontocrawl.forms.deepweb.source import Source, may_send
from ontocrawl.forms.learning import FormLearner
from ontocrawl.forms.model import Schema
from ontocrawl.navigation.scope import Scope
from ontocrawl.navigation.withheld import Withheld
from ontocrawl.page.model import Observation
from ontocrawl.text.text import counted
from ontocrawl.text.vocabulary import Vocabulary


class PortalForms:
    def __init__(
        self, vocabulary: Vocabulary, scope: Scope, withheld: Withheld, *, harvests: bool
    ) -> None:
        self._withheld = withheld
        self._vocabulary, self._scope, self._harvests = vocabulary, scope, harvests
        self.learner = FormLearner(vocabulary)
        self.matcher = ConceptMatcher(vocabulary)
        self._pages: dict[str, str] = {}
        """For each form's action, the first page that showed it."""
        self._sources: dict[Source, str] = {}
        """Each with the class that its form asks about, if that is clear."""

    def take(self, forms: Iterable[Schema], url: str) -> None:
        for schema in (each for each in forms if each.is_search):
            action = schema.form.action.partition("?")[0]
            if action in self._scope and action not in self._pages:
                if self._harvests and not may_send(schema, self._scope, self._withheld):
                    continue
                self._pages[action] = url
                if self._harvests:
                    self._start(schema, url)

    def _start(self, schema: Schema, url: str) -> None:
        crop = self._vocabulary.crop
        concepts = {iri for a in schema.attributes for iri in (a.concept, *a.selectable) if iri}
        try:
            cls = asked_class([crop.properties[iri] for iri in concepts], crop) * bool(concepts)
        except InputError:
            cls = ""
        session = Session(url)
        steps = harvest_at(session, schema, Reader(self._vocabulary, cls))
        self._sources[Source(session, steps, self._scope, self.matcher, self._withheld)] = cls

    def ready(self) -> list[Source]:
        """Return the one source whose turn it is, if it has a request.

        Forms take turns, since a site may keep only the last search in its session.
        """
        current = next((source for source in self._sources if not source.is_done), None)
        return [current] if current and current.has_next else []

    def pages_to_harvest(self) -> set[str]:
        return {source.session.url for source in self._sources}

    def has_failed(self) -> bool:
        return any(
            source.failure or (source.verdict and not source.verdict.is_complete)
            for source in self._sources
        )

    def harvest(self) -> list[tuple[str, Observation]]:
        """Return the result pages, each with the class searched for, and the detail pages."""
        return [
            pair
            for source, cls in self._sources.items()
            for haul in [source.session.haul]
            for pages, kind in ((haul.answers, cls), (haul.details, ""))
            for pair in zip(repeat(kind), pages)
        ]

    def report(self, option: str) -> Iterator[str]:
        if self._pages and not self._harvests:
            pages = ", ".join(dict.fromkeys(self._pages.values()))
            yield f"Search forms were left alone ({option} harvests them): {pages}"
        for source in self._sources:
            session = source.session
            ending = source.failure or source.verdict or "it was not finished"
            yield f"The form at {session.url}: {counted(session.submissions, 'search')}; {ending}"
