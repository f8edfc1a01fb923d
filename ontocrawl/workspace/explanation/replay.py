"""A stored crawl, read again without fetching or writing anything."""

from collections.abc import Callable
from contextlib import closing
from functools import cache, cached_property

from ontocrawl.forms.deepweb.results import Reader
from ontocrawl.graph.findings import Findings
from ontocrawl.graph.interpret import interpret
from ontocrawl.lessons import Lesson
from ontocrawl.mapping.survey import Survey
from ontocrawl.navigation.scope import Scope
from ontocrawl.page.model import Observation
from ontocrawl.page.urls import page_key
from ontocrawl.portals import stored_portal
from ontocrawl.site.shelf import Shelf
from ontocrawl.site.site import Site
from ontocrawl.site.tables import complete_tables
from ontocrawl.text.vocabulary import Vocabulary
from ontocrawl.workspace.store import StoredCrawl, StoreReader, Visit

_MAX_NOTED_PAGES = 3000
"""Of a larger site, the notes that speed up a second reading would take too much memory."""


class Replay:
    def __init__(
        self,
        store: StoreReader,
        crawl: StoredCrawl,
        load: Callable[[], tuple[Vocabulary, list[Lesson]]],
        survey: Survey | None = None,
    ) -> None:
        """`load` is called only when pages are interpreted: the link tree needs no ontology."""
        self.crawl, self.portal = crawl, stored_portal(crawl.arguments)
        self._store, self._load, self.survey = store, cache(load), survey
        """That of an earlier replay of this crawl, which saves reading the pages again."""

    @cached_property
    def visits(self) -> list[Visit]:
        """A request that was made again on resuming counts as it went the last time."""
        made = self._store.visits(self.crawl.id, with_pages=False)
        return list({visit.lead.key: visit for visit in made}.values())

    @cached_property
    def shelf(self) -> Shelf:
        shelf, numbers = Shelf(self._page, self._html), self._store.page_numbers(self.crawl.id)
        for visit in (visit for visit in self.visits if visit.number in numbers):
            shelf.add(visit.number, visit.final_url)
        return shelf

    def page_of(self, visit: Visit) -> Observation | None:
        is_stored = visit.number in self.shelf.entries
        return self.shelf.open(visit.number).observation if is_stored else None

    def _page(self, number: int) -> Observation:
        """Findings outlive the store that they were read from, so this opens its own."""
        with closing(StoreReader(self._store.path)) as store:
            return store.observation(number, self.crawl.id)

    def _html(self, number: int) -> str:
        with closing(StoreReader(self._store.path)) as store:
            return store.html(number)

    @cached_property
    def _read(self) -> list[Visit]:
        return [visit for visit in self.visits if visit.number in self.shelf.entries]

    @cached_property
    def _by_key(self) -> dict[str, Visit]:
        reached = {page_key(visit.final_url): visit for visit in self._read}
        return {visit.lead.key: visit for visit in self.visits} | reached

    def html_at(self, url: str) -> str:
        return self._store.html(visit.number) if (visit := self.visit_to(url)) else ""

    def visit_to(self, url: str) -> Visit | None:
        return self._by_key.get(page_key(url))

    @cached_property
    def scope(self) -> Scope:
        scope = self.portal.scope()
        for visit in (visit for visit in self._read if visit.lead.is_start):
            scope.move_to(visit.final_url)
        return scope

    @cached_property
    def exported(self) -> dict[str, tuple[str, set[tuple[str, str]]]]:
        """The class and the statements of each entity, as the pipelines left them."""
        return {
            entity.iri: (
                entity.type,
                {(each.property, each.value) for each in entity.attributes}
                | {(each.property, each.target) for each in entity.relations},
            )
            for entity in self._store.graph()
        }

    @property
    def vocabulary(self) -> Vocabulary:
        return self._load()[0]

    @property
    def lessons(self) -> list[Lesson]:
        return self._load()[1]

    @cached_property
    def findings(self) -> Findings:
        findings, crawl = self._interpreted(), self.crawl
        findings.times, findings.time = self._store.read_times(crawl.id), crawl.ended or crawl.began
        return findings

    def _interpreted(self) -> Findings:
        if search := self.crawl.report.get("search"):  # only its results were interpreted
            reader = Reader(self.vocabulary, search["class"], (), self.lessons, search["columns"])
            pages = self._store.harvest()
            answers, details = [x for cls, x in pages if cls], [x for cls, x in pages if not cls]
            return reader.findings(answers, details, self.crawl.base_iri)
        self.survey, minted = self.survey or self._surveyed(), self._store.minted_iris()
        base_iri = self.crawl.base_iri
        findings = interpret(self.survey, base_iri=base_iri, minted=minted, lessons=self.lessons)
        if len(findings.site.pages) <= _MAX_NOTED_PAGES:  # a reviewer sees the left-out ones too
            complete_tables(findings.tables, findings.site)
        return findings

    def _surveyed(self) -> Survey:
        reached = {visit.lead.url: visit.final_url for visit in self.visits}
        for cls, page in self._store.harvest():
            self.shelf.hold(page, cls)
        redirects = {asked: final for asked, final in reached.items() if asked != final}
        site = Site(self.shelf, self.scope.start, redirects)
        return Survey(site, self.vocabulary, is_reread=len(self.shelf) <= _MAX_NOTED_PAGES)
