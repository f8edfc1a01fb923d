"""Sends the entities through the pipelines when the crawl ends, however it ends.

`spider_idle` does not fire on Ctrl-C or CLOSESPIDER_*, and a pipeline's own `close_spider` comes
too late for the pipelines after it. Only the item processor sits before them all.
"""

import asyncio
import logging
from collections.abc import Awaitable, Container, Mapping, Sequence
from contextlib import suppress
from dataclasses import fields
from itertools import pairwise

from itemadapter import ItemAdapter
from scrapy import signals
from scrapy.exceptions import DropItem
from scrapy.pipelines import ItemPipelineManager

from ontocrawl.crawl.protocols import Crawl
from ontocrawl.errors import EmptyResultError, OntocrawlError
from ontocrawl.graph.consistency import make_consistent
from ontocrawl.graph.schema import JointSchema
from ontocrawl.graph.stages import Draft
from ontocrawl.items import Attribute, Entity, Relation
from ontocrawl.pipelines.steps import ObservationPipeline, StagePipeline
from ontocrawl.spiders.pages import PageItem
from ontocrawl.spiders.portal import PortalSpider, spider_of

logger = logging.getLogger(__name__)


class EntityProcessor(ItemPipelineManager):
    """Runs pages and entities through the pipelines.

    Items that a user's own callbacks yield take Scrapy's usual way.
    """

    _is_open = False

    @property
    def _ours(self) -> PortalSpider:
        assert self.crawler
        return spider_of(self.crawler)

    async def open_spider_async(self) -> None:
        try:
            await super().open_spider_async()
        except Exception as error:  # Scrapy would end without its signals, and so without a report
            logger.exception("A pipeline could not be opened")
            self._ours.status.fail(OntocrawlError(f"a pipeline could not be opened: {error!r}"))
            return
        end = max(self._places_of(ObservationPipeline), default=-1) + 1
        self._for_pages = ItemPipelineManager(*self.middlewares[:end], crawler=self.crawler)
        self._ours.store_page, self._is_open = self._store_page, True

    async def close_spider_async(self) -> None:
        if not self._is_open:
            return
        crawl, entities = self._ours.crawl, []
        crawl.status.interrupted = not self._ours.crawler.crawling
        try:
            if not (self._ours.has_ended or crawl.status.interrupted):
                crawl.route.cut_short()
            entities = await self._finish(crawl)
        except Exception as error:
            self._fail(error)
        try:
            await super().close_spider_async()
            if not crawl.status.error:
                crawl.save(entities)
        except Exception as error:
            self._fail(error)
        for entity in entities if not crawl.status.error else ():
            await self._send(signals.item_scraped, entity)

    async def _store_page(self, page: PageItem) -> None:
        with suppress(DropItem):
            await self._guarded(self._for_pages.process_item_async(page), page)

    def _places_of(self, kind: type) -> list[int]:
        return [place for place, each in enumerate(self.middlewares) if isinstance(each, kind)]

    async def _send(self, signal: object, item: object, **more: object) -> None:
        """Send an item signal, which feeds and statistics listen to."""
        send = self._ours.crawler.signals.send_catch_log_async
        await send(signal, item=item, response=None, spider=self._ours, **more)

    async def _finish(self, crawl: Crawl) -> list[Entity]:
        """Pass all entities through the pipelines.

        None is exported before that, so that no relation points to a dropped one.
        """
        stages = self._places_of(StagePipeline)
        end = max(stages, default=-1) + 1
        graphs = []
        for draft in await self._drafts(crawl):
            given = set(draft.entities)
            for first, last in pairwise([0, *stages, end]):
                if first < last and isinstance(stage := self.middlewares[first], StagePipeline):
                    stage.begin(draft)
                draft.entities = await self._through(self.middlewares[first:last], draft.entities)
            graphs.append(_relinked(draft.entities, given))
        if crawl.status.error:
            return []
        combined = {entity.iri: entity for entity in crawl.combine(graphs)}
        entities = _relinked(await self._through(self.middlewares[end:], combined), combined)
        if combined and not entities:
            raise EmptyResultError(f"the pipelines dropped all {len(combined)} entities")
        for left_out in make_consistent(entities, JointSchema([crawl.inputs.crop])):
            logger.info(left_out)
        return entities

    async def _drafts(self, crawl: Crawl) -> list[Draft]:
        """Await the crawl's drafts, noticing Ctrl-C while they wait for the advisor."""
        drafts = asyncio.ensure_future(crawl.drafts())
        while not (await asyncio.wait([drafts], timeout=0.1))[0]:
            crawl.status.interrupted = not self._ours.crawler.crawling
        return drafts.result()

    async def _through(
        self, pipelines: Sequence[object], entities: Mapping[str, Entity]
    ) -> dict[str, Entity]:
        chain, passed = ItemPipelineManager(*pipelines, crawler=self.crawler), {}
        for iri, entity in entities.items():
            try:
                result = await self._guarded(chain.process_item_async(entity), entity)
                passed[iri] = _as_entity(result)
            except DropItem as reason:
                logger.debug("Dropped %s: %s", iri, reason)
                await self._send(signals.item_dropped, entity, exception=reason)
        return passed

    async def _guarded(self, processing: Awaitable[object], item: object) -> object:
        try:
            return await processing
        except DropItem:
            raise
        except Exception as error:  # Scrapy would lose the item and still exit with 0
            what = item.iri if isinstance(item, Entity) else repr(item)
            self._ours.status.fail(OntocrawlError(f"a pipeline failed on {what}: {error!r}"))
            raise

    def _fail(self, error: Exception) -> None:
        if not isinstance(error, OntocrawlError):
            logger.error("The graph could not be finished", exc_info=error)
            error = OntocrawlError(f"the graph could not be finished: {error!r}")
        self._ours.status.fail(error)


def _relinked(passed: Mapping[str, Entity], given: Container[str]) -> list[Entity]:
    """Update relations to `given` IRIs that pipelines changed; remove those to dropped ones."""
    for entity in passed.values():
        entity.relations = [
            x for x in entity.relations if x.target in passed or x.target not in given
        ]
        for relation in entity.relations:
            if target := passed.get(relation.target):
                relation.target = target.iri
    return list(passed.values())


def _as_entity(item: object) -> Entity:
    """Check what the last pipeline returned before any is written, and return it as an Entity."""
    if not ItemAdapter.is_item(item):
        raise OntocrawlError(f"a pipeline's process_item returned {item!r} in place of the entity")
    if not isinstance(item, Entity):
        adapter = ItemAdapter(item)
        item = Entity(**{f.name: adapter[f.name] for f in fields(Entity) if f.name in adapter})
    for parts, kind in (
        ([item.iri, item.type, item.label, *item.alt_labels, *item.sources], str),
        (item.attributes, Attribute),
        (item.relations, Relation),
    ):
        for odd in (part for part in parts if not isinstance(part, kind)):
            raise OntocrawlError(f"a pipeline put {odd!r} where {item.iri} needs a {kind.__name__}")
    for attribute in item.attributes:
        attribute.value = str(attribute.value)
    item.confidence = float(item.confidence)
    return item
