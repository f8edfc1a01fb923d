"""A stored crawl, read again without fetching or writing anything."""

from collections.abc import Callable
from functools import cached_property

from ontocrawl.knowledge.interpret import Findings, interpret
from ontocrawl.lessons.model import Lesson, Subject
from ontocrawl.matching.vocabulary import Vocabulary
from ontocrawl.navigation.scope import Scope, host_of
from ontocrawl.page.urls import page_key
from ontocrawl.portals import stored_portal
from ontocrawl.workspace.decisions import Decisions
from ontocrawl.workspace.store import StoredCrawl, StoreReader, Visit


class Replay:
    def __init__(
        self,
        store: StoreReader,
        crawl: StoredCrawl,
        decisions: Decisions,
        load_vocabulary: Callable[[], Vocabulary],
    ) -> None:
        self.crawl, self.portal = crawl, stored_portal(crawl.arguments)
        self._store, self._decisions, self._load_vocabulary = store, decisions, load_vocabulary

    @cached_property
    def visits(self) -> list[Visit]:
        """A request that was made again on resuming counts as it went the last time."""
        return list({visit.lead.key: visit for visit in self._store.visits(self.crawl.id)}.values())

    @cached_property
    def _by_key(self) -> dict[str, Visit]:
        reached = {page_key(visit.final_url): visit for visit in self.visits if visit.observation}
        return {visit.lead.key: visit for visit in self.visits} | reached

    def visit_to(self, url: str) -> Visit | None:
        return self._by_key.get(page_key(url))

    @cached_property
    def scope(self) -> Scope:
        scope = Scope(self.portal.url, self.portal.allow, self.portal.deny)
        for visit in self.visits:
            if visit.lead.is_start and visit.observation:
                scope.move_to(visit.observation.url)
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

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return self._load_vocabulary()

    @cached_property
    def lessons(self) -> list[Lesson]:
        subject = Subject(host_of(self.portal.url), self.vocabulary.ontology.identity)
        return self._decisions.lessons(subject)

    @cached_property
    def findings(self) -> Findings:
        reached = {
            visit.lead.url: visit.observation.url if visit.observation else visit.final_url
            for visit in self.visits
        }
        return interpret(
            [visit.observation for visit in self.visits if visit.observation],
            self.vocabulary,
            start=self.scope.start,
            redirects={asked: final for asked, final in reached.items() if asked != final},
            base_iri=self.crawl.base_iri,
            minted=self._store.minted_iris(),
            answers=self._store.harvest(),
            lessons=self.lessons,
        )
