"""What the last good crawl of a portal means for the next one."""

from collections.abc import Iterator
from datetime import UTC, datetime

from ontocrawl.items import Entity
from ontocrawl.workspace.store import GraphInfo, Harvest, PortalStore, Validators, Visit

MIN_KEPT_SHARE = 0.5
"""A crawl that finds less than this share of the last one's graph has probably gone wrong."""
MAX_FAILING_DAYS = 30
"""A page that has not been read for longer is no longer failing "for now"."""
Size = tuple[int, int]


class EarlierCrawl:
    def __init__(self, store: PortalStore, info: GraphInfo, reader: str) -> None:
        """`reader` is a digest of all that decides what a page is seen to show."""
        self._store, self.info = store, info
        self.validators: dict[str, Validators] = {}
        """By address, for the pages that need not be sent again if they have not changed."""
        if info.reader == reader:
            self.validators = store.validators(info.crawl)

    def unchanged(self, visit: Visit) -> Visit:
        """For a request that was answered with 304."""
        earlier = self._store.page(self.info.crawl, "final_url", visit.final_url)
        return earlier._replace(lead=visit.lead, problem="", read="") if earlier else visit

    def stand_in(self, visit: Visit) -> Visit:
        """For a request that failed: with what the page showed when it was last read."""
        earlier = self._store.page(self.info.crawl, "key", visit.lead.key)
        if not earlier:
            return visit
        age = datetime.now(UTC) - datetime.fromisoformat(earlier.read)
        is_recent = age.days <= MAX_FAILING_DAYS
        return earlier._replace(lead=visit.lead, problem=visit.problem) if is_recent else visit

    def pages(self) -> Iterator[Visit]:
        return (visit for visit in self._store.visits(self.info.crawl) if visit.observation)

    def unrepeated(self, harvest: Harvest) -> Harvest:
        """Its pages from search forms that are not among these."""
        again = {page.url for _, page in harvest}
        return [pair for pair in self._store.harvest() if pair[1].url not in again]


def size_of(entities: list[Entity]) -> Size:
    return len(entities), sum(len(entity.attributes) for entity in entities)


def collapse(now: Size, before: Size) -> str:
    """In words, if so much has gone."""
    lost = (
        f"gave {count} {what}, after {earlier} last time"
        for what, count, earlier in zip(("entities", "values"), now, before, strict=True)
        if count < MIN_KEPT_SHARE * earlier
    )
    return next(lost, "")
