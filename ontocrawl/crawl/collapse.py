"""The guard against a crawl that has lost most of the portal's last graph."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from ontocrawl.items import Entity
from ontocrawl.lessons import Lesson
from ontocrawl.ontology.crop import Crop
from ontocrawl.portals import Portal, stored_portal
from ontocrawl.text.vocabulary import Vocabulary
from ontocrawl.workspace.explanation.replay import Replay
from ontocrawl.workspace.store import StoredCrawl, StoreReader

MIN_KEPT_SHARE = 0.5
"""A crawl that finds less than this share of the last one's graph has probably gone wrong."""


def loss_since(
    path: Path,
    entities: Sequence[Entity],
    portal: Portal,
    vocabulary: Vocabulary,
    lessons: list[Lesson],
    reader: str,
) -> str:
    """Describe the loss, if too much is gone of the stored graph that `portal` still asks for."""
    with closing(StoreReader(path)) as store:
        crawl, info = store.kept_crawl(), store.graph_info()
        assert crawl and info
        if not _loss(size_of(entities), (info.entities, info.values)):
            return ""
        # Another ontology, lesson or release may have shrunk it on purpose.
        if (info.reading, info.reader) == (portal.reading(lessons), reader):
            before = store.graph("found")
        else:
            before = Replay(store, crawl, lambda: (vocabulary, lessons)).findings.bare_entities()
        pages = _pages_still_asked_for(store, crawl, portal)
        return _loss(size_of(entities), size_of(_within(before, pages, vocabulary.crop)))


def _pages_still_asked_for(store: StoreReader, crawl: StoredCrawl, portal: Portal) -> set[str]:
    """Return a crawl's pages, less those now out of bounds and those reached through them."""
    earlier = stored_portal(crawl.arguments)
    scope, pages, cut_off = portal.scope(), set[str](), set[str]()
    for visit in store.visits(crawl.id, with_pages=False):
        url = visit.final_url
        if visit.lead.is_start:
            scope = portal.scope(url) if not scope.is_denied(url) else scope
        is_inside = url in scope or (earlier.url != portal.url and not scope.is_denied(url))
        (pages if is_inside and visit.lead.parent not in cut_off else cut_off).add(url)
    return pages | {page.url for _, page in store.harvest() if portal.forms}


def _within(entities: Sequence[Entity], pages: set[str], crop: Crop) -> list[Entity]:
    kept = [e for e in entities if e.type in crop.classes and not pages.isdisjoint(e.sources)]
    for entity in kept:
        entity.attributes = [each for each in entity.attributes if each.source in pages]
    return kept


def size_of(entities: Sequence[Entity]) -> tuple[int, int]:
    return len(entities), sum(len(entity.attributes) for entity in entities)


def _loss(now: tuple[int, int], before: tuple[int, int]) -> str:
    lost = (
        f"gave {count} {what}, after {earlier} last time"
        for what, count, earlier in zip(("entities", "values"), now, before, strict=True)
        if count < MIN_KEPT_SHARE * earlier
    )
    return next(lost, "")
