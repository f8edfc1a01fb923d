"""What the last good crawl of a portal means for the next one."""

from collections.abc import Container, Iterator
from contextlib import closing
from datetime import UTC, datetime
from functools import cached_property

from ontocrawl.explanation.replay import Replay
from ontocrawl.items import Entity
from ontocrawl.lessons.model import Lesson
from ontocrawl.matching.vocabulary import Vocabulary
from ontocrawl.page.urls import page_key
from ontocrawl.workspace.store import GraphInfo, Harvest, StoreReader, Validators, Visit
from ontocrawl.workspace.writing import PortalStore

MIN_KEPT_SHARE = 0.5
"""A crawl that finds less than this share of the last one's graph has probably gone wrong."""
MAX_FAILING_DAYS = 30
"""A page that has not been read for longer is no longer failing "for now"."""
GONE = ("HTTP 404", "HTTP 410", "forbidden by robots.txt")
"""Only these problems are a site's own word that a page is no longer to be had."""
_NOT_REACHED = "not reached"
Size = tuple[int, int]


class EarlierCrawl:
    def __init__(self, store: PortalStore, info: GraphInfo, reader: str) -> None:
        self._store, self.info = store, info
        self.validators: dict[str, Validators] = {}
        """By address, for the pages that need not be sent again if they have not changed."""
        if info.reader == reader:
            self.validators = store.validators(info.crawl)
        self.lacks_a_sitemap = False
        self._diverted: dict[str, str] = {}
        """The keys of links that redirect to a page which another request was fetching."""
        self._answered: set[str] = set()

    def complete(self, visit: Visit) -> Visit:
        """With what the page showed before, if it was answered with 304 or has failed for now."""
        lead, problem = visit.lead, visit.problem
        if problem and problem not in GONE:
            earlier = None if lead.is_start else self._store.page(self.info.crawl, "key", lead.key)
            is_kept = earlier and _is_recent(earlier)
            return earlier._replace(lead=lead, problem=problem) if earlier and is_kept else visit
        if not (problem or visit.observation or visit.validators):
            self._diverted[lead.key] = page_key(visit.final_url)
            return visit
        self._answered.update((lead.key, page_key(visit.final_url)))
        if visit.validators and not visit.observation:
            earlier = self._store.page(self.info.crawl, "final_url", visit.final_url)
            return earlier._replace(lead=lead, problem="", read="") if earlier else visit
        return visit

    def missed(self, asked: Container[str], *, stopped_early: bool) -> Iterator[Visit]:
        """Its pages that the new crawl says nothing against, given the keys that it `asked` for.

        They lie beyond where it stopped, or behind a sitemap or a redirect's target that failed.
        """
        diverted = {key for key, target in self._diverted.items() if target not in self._answered}
        if not (stopped_early or diverted or self.lacks_a_sitemap):
            return
        urls, behind = set(), set()
        for visit in self._store.visits(self.info.crawl):
            lead = visit.lead
            urls.add(visit.final_url)
            if not visit.observation or (lead.key in asked and lead.key not in diverted):
                continue
            is_listed = self.lacks_a_sitemap and lead.parent not in urls
            is_cut_off = is_listed or lead.key in diverted or lead.parent in behind
            if stopped_early or (is_cut_off and _is_recent(visit)):
                behind.add(visit.final_url)
                yield visit._replace(problem=_NOT_REACHED)

    def loss(self, size: Size, reading: str, vocabulary: Vocabulary, lessons: list[Lesson]) -> str:
        """In words, if too much of its graph has gone. `reading` is a digest of the last two."""
        loss = _collapse(size, (self.info.entities, self.info.values))
        if not loss or self.info.reading == reading:
            return loss
        # A lesson may have shrunk it on purpose, so its pages are read as the new ones were.
        with closing(StoreReader(self._store.path)) as store:
            crawl = store.kept_crawl()
            assert crawl
            replay = Replay(store, crawl, lambda: (vocabulary, lessons))
            return _collapse(size, size_of(replay.findings.drafts()))

    @cached_property
    def fruitful_links(self) -> set[str]:
        """The keys of those on the way to a page that its graph came from."""
        pages = {url for entity in self._store.graph("found") for url in entity.sources}
        keys = set()
        # A page was visited after the one that led to it.
        for visit in reversed(list(self._store.visits(self.info.crawl, with_pages=False))):
            if visit.final_url in pages:
                keys.add(visit.lead.key)
                pages.add(visit.lead.parent)
        return keys

    def unrepeated(self, harvest: Harvest) -> Harvest:
        """Its pages from search forms that are not among these."""
        again = {page.url for _, page in harvest}
        return [pair for pair in self._store.harvest() if pair[1].url not in again]


def _is_recent(visit: Visit) -> bool:
    return (datetime.now(UTC) - datetime.fromisoformat(visit.read)).days <= MAX_FAILING_DAYS


def size_of(entities: list[Entity]) -> Size:
    return len(entities), sum(len(entity.attributes) for entity in entities)


def _collapse(now: Size, before: Size) -> str:
    lost = (
        f"gave {count} {what}, after {earlier} last time"
        for what, count, earlier in zip(("entities", "values"), now, before, strict=True)
        if count < MIN_KEPT_SHARE * earlier
    )
    return next(lost, "")
