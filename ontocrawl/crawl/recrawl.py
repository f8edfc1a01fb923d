"""What the last good crawl of a portal means for the next one."""

from collections import defaultdict
from collections.abc import Container, Iterator
from datetime import UTC, datetime
from functools import cached_property

from ontocrawl.page.model import Observation
from ontocrawl.page.standins import has_lost_its_things
from ontocrawl.page.urls import page_key
from ontocrawl.site.shelf import Shelf
from ontocrawl.workspace.store import GraphInfo, Harvest, Validators, Visit
from ontocrawl.workspace.writing import PortalStore

MAX_FAILING_DAYS = 30
"""For how many days the stored copy may stand in for a page that fails."""
MAX_EMPTIED_DAYS = 7
"""The same for a page that is served without its things, which may be the truth."""
GONE = ("HTTP 404", "HTTP 410", "forbidden by robots.txt")
"""The only problems by which a site itself says that a page is no longer to be had."""
EMPTIED = "no longer shows what it held"
NOT_REACHED = "not reached"


class EarlierCrawl:
    def __init__(self, store: PortalStore, info: GraphInfo, reader: str, *, force: bool) -> None:
        """With `force`, a page that has lost its things is believed at once."""
        self._store, self.info, self._force = store, info, force
        self.validators: dict[str, Validators] = {}
        """The validators, by address, of the pages that need not be sent again if unchanged."""
        if info.reader == reader:
            self.validators = store.validators(info.crawl)
        self.lacks_a_sitemap = False
        self._diverted: dict[str, str] = {}
        """The keys of links that redirect to a page which another request was fetching."""
        self._answered: set[str] = set()

    def complete(self, visit: Visit) -> list[Visit]:
        """Fill in a visit from the stored page, if it was answered with 304 or has failed for now.

        A second visit is that of a redirect's target, if it is a page in its own right.
        """
        lead, problem, target = visit.lead, visit.problem, page_key(visit.final_url)
        if problem and problem not in GONE:
            earlier = None if lead.is_start else self._page(lead.key)
            is_kept = earlier and _may_stand_in(earlier, MAX_FAILING_DAYS)
            return [earlier._replace(lead=lead, problem=problem) if earlier and is_kept else visit]
        if not (problem or visit.observation or visit.validators):
            self._diverted[lead.key] = target
            return [visit]
        same = None
        if visit.validators and not visit.observation:
            same = self._store.page(self.info.crawl, "final_url", visit.final_url)
            visit = same._replace(lead=lead, problem="", read="") if same else visit
        is_as_before = same and same.lead.key == lead.key
        earlier = self._page(lead.key) if visit.observation and not is_as_before else None
        if earlier and visit.observation and self._is_emptied(earlier, visit.observation):
            own = (
                self._page(target)
                if target not in (lead.key, page_key(earlier.final_url))
                else None
            )
            kept = earlier._replace(lead=lead, problem=EMPTIED)
            return [kept, *self.complete(visit._replace(lead=own.lead))] if own else [kept]
        self._answered.update((lead.key, target))
        return [visit]

    def missed(
        self, asked: Container[str], pages: Shelf, *, stopped_early: bool
    ) -> Iterator[Visit]:
        """Yield the earlier pages that the new crawl says nothing against, given its `asked` keys.

        They lie beyond where it stopped or behind a failing sitemap, or they now redirect to one of
        the new `pages` that does not show their things.
        """
        if not (stopped_early or self._diverted or self.lacks_a_sitemap):
            return
        numbers = {page_key(url): number for number, (url, _) in pages.entries.items()}
        urls, behind = set(), set()
        for visit in self._store.visits(self.info.crawl):
            lead, target = visit.lead, self._diverted.get(visit.lead.key)
            urls.add(visit.final_url)
            if not visit.observation or (lead.key in asked and target is None):
                continue
            if target in self._answered:
                now = pages.open(numbers[target]).observation if target in numbers else None
                problem = EMPTIED * bool(now and self._is_emptied(visit, now))
            else:
                is_listed = self.lacks_a_sitemap and lead.parent not in urls
                is_cut_off = is_listed or target is not None or lead.parent in behind
                is_kept = stopped_early or (is_cut_off and _may_stand_in(visit, MAX_FAILING_DAYS))
                problem = NOT_REACHED * is_kept
            if problem:
                behind.add(visit.final_url)
                yield visit._replace(problem=problem)

    @cached_property
    def fruitful_links(self) -> set[str]:
        """The keys of the links on the way to a page that its graph came from."""
        return {key for keys in self._ways_on.values() for key in keys}

    def unrepeated(self, harvest: Harvest) -> Harvest:
        """Return the earlier pages from search forms that `harvest` lacks."""
        again = {page.url for _, page in harvest}
        return [pair for pair in self._store.harvest() if pair[1].url not in again]

    def _page(self, key: str) -> Visit | None:
        return self._store.page(self.info.crawl, "key", key)

    def _is_emptied(self, earlier: Visit, now: Observation) -> bool:
        before = earlier.observation
        if self._force or not before or before.spans == now.spans:
            return False
        texts, onward = self._texts.get(before.url, ()), self._ways_on.get(before.url, ())
        return _may_stand_in(earlier, MAX_EMPTIED_DAYS) and has_lost_its_things(
            before, now, texts, onward
        )

    @cached_property
    def _texts(self) -> dict[str, set[str]]:
        """By page, the names and the values that its graph took from there."""
        found: dict[str, set[str]] = defaultdict(set)
        entities = self._store.graph("found")
        names = {entity.iri: (entity.label, *entity.alt_labels) for entity in entities}
        for entity in entities:
            for url in entity.sources:
                found[url].update(names[entity.iri])
            for value in entity.attributes:
                found[value.source].update(
                    (value.value, value.quote, value.quote.partition(": ")[2])
                )
            for relation in entity.relations:
                found[relation.source].update(names.get(relation.target, ()))
        return {url: texts - {""} for url, texts in found.items()}

    @cached_property
    def _ways_on(self) -> dict[str, set[str]]:
        """By page, the keys of its links that led to a page that the graph came from."""
        found: dict[str, set[str]] = defaultdict(set)
        # A page was visited after the one that led to it.
        for visit in reversed(list(self._store.visits(self.info.crawl, with_pages=False))):
            if visit.final_url in self._texts or visit.final_url in found:
                found[visit.lead.parent].add(visit.lead.key)
        return dict(found)


def _may_stand_in(earlier: Visit, days: int) -> bool:
    """Whether a stored page may replace a failed one.

    After a single failure it always may, however rarely the portal is crawled.
    """
    age = datetime.now(UTC) - datetime.fromisoformat(earlier.read)
    return not earlier.problem or age.days < days
