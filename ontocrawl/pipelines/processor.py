"""Sends the entities through the pipelines when the crawl ends, however it ends.

`spider_idle` does not fire on Ctrl-C or CLOSESPIDER_*, and a pipeline's own `close_spider` comes
too late for the pipelines after it. Only the item processor sits before them all.
"""

import logging
from dataclasses import dataclass, fields
from typing import Any

from itemadapter import ItemAdapter
from scrapy.exceptions import DropItem
from scrapy.pipelines import ItemPipelineManager

from ontocrawl.crawl.base import Run
from ontocrawl.errors import EmptyResultError, OntocrawlError
from ontocrawl.graph.consistency import make_consistent
from ontocrawl.graph.schema import Schema
from ontocrawl.items import Attribute, Entity, Relation
from ontocrawl.spiders.portal import spider_of

logger = logging.getLogger(__name__)


@dataclass
class _Finished:
    """An entity that has been through the pipelines, on its way to the feeds."""

    entity: Entity


class EntityProcessor(ItemPipelineManager):
    _is_open = False

    @property
    def _run(self) -> Run:
        assert self.crawler
        return spider_of(self.crawler).run

    async def open_spider_async(self) -> None:
        await super().open_spider_async()
        self._is_open = True

    async def process_item_async(self, item: Any) -> Any:
        if isinstance(item, _Finished):
            return item.entity
        try:
            return await super().process_item_async(item)
        except DropItem:
            raise
        except Exception as error:  # Scrapy would lose the item and still exit with 0
            what = item.iri if isinstance(item, Entity) else repr(item)
            self._run.fail(OntocrawlError(f"a pipeline failed on {what}: {error!r}"))
            raise

    async def close_spider_async(self) -> None:
        if not self._is_open:
            return
        assert self.crawler
        run, engine = self._run, self.crawler.engine
        try:
            run.entities = await self._finish(run.conclude(interrupted=not engine.running))
        except Exception as error:
            self._fail(error)
        try:
            await super().close_spider_async()
            if not run.error:
                run.save()
        except Exception as error:
            self._fail(error)
        for entity in run.entities if not run.error else ():
            await engine.scraper.start_itemproc_async(_Finished(entity), response=None)

    def _fail(self, error: Exception) -> None:
        if not isinstance(error, OntocrawlError):
            logger.error("The graph could not be finished", exc_info=error)
            error = OntocrawlError(f"the graph could not be finished: {error!r}")
        self._run.fail(error)

    async def _finish(self, drafts: list[Entity]) -> list[Entity]:
        """All are finished before any is exported, so that no relation points to a dropped one."""
        assert self.crawler
        finished: dict[str, Entity] = {}
        gone: set[str] = set()
        for draft in drafts:
            iri = draft.iri
            try:
                finished[iri] = _as_entity(await self.process_item_async(draft))
            except DropItem as reason:
                logger.debug("Dropped %s: %s", iri, reason)
                self.crawler.stats.inc_value("ontocrawl/entities_dropped")
                gone.add(iri)
        for entity in finished.values():
            entity.relations = [r for r in entity.relations if r.target not in gone]
            for relation in entity.relations:
                if target := finished.get(relation.target):
                    relation.target = target.iri
        if drafts and not finished:
            raise EmptyResultError(
                f"the pipelines dropped all {len(drafts)} entities, or reviews have rejected them"
            )
        entities = list(finished.values())
        for left_out in make_consistent(entities, Schema([self._run.crop])):
            logger.info(left_out)
        return entities


def _as_entity(item: object) -> Entity:
    """What the last pipeline returned, checked before any of it is written."""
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
