"""The first two take each page as it arrives; the others take each entity when the crawl ends."""

from typing import ClassVar, Self

from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem

from ontocrawl.crawl.protocols import Route
from ontocrawl.forms.deepweb.source import source_of
from ontocrawl.graph.stages import (
    Draft,
    HierarchyAnalysis,
    PreValidation,
    RelationshipRetrieval,
    Stage,
)
from ontocrawl.items import Entity
from ontocrawl.page.records.regions import find_regions, portal_regions
from ontocrawl.spiders.pages import PageItem
from ontocrawl.spiders.portal import spider_of
from ontocrawl.workspace.store import Visit


class ObjectSeparationPipeline:
    """Step iii-B: finds a page's lists and cuts them into records."""

    def process_item(self, item: object) -> object:
        if isinstance(item, PageItem):
            page, is_answer = item.page, source_of(item.lead)  # whose results may be few and small
            found = find_regions(page, minor=True) if is_answer else portal_regions(page)
            page.observation.regions = found
        return item


class ObservationPipeline:
    """Stores a page, and re-scores the waiting links by what it shows. Pages end here."""

    def __init__(self, route: Route) -> None:
        self._route = route

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(spider_of(crawler).route)

    def process_item(self, item: object) -> object:
        if isinstance(item, PageItem):
            seen = item.page.observation
            visit = Visit(item.lead, seen.url, item.problem, seen, item.validators, html=item.html)
            self._route.record(visit)
        return item


class StagePipeline:
    """Runs one of `graph.stages`. It begins once the earlier pipelines have had all entities."""

    stage: ClassVar[type[Stage]]
    _apply: Stage | None = None

    def begin(self, draft: Draft) -> None:
        self._apply = type(self).stage(draft)

    def process_item(self, item: object) -> object:
        if self._apply and isinstance(item, Entity) and not (item := self._apply(item)):
            raise DropItem("rejected or merged in a review", log_level="DEBUG")
        return item


class HierarchyPipeline(StagePipeline):
    stage = HierarchyAnalysis


class RelationshipPipeline(StagePipeline):
    stage = RelationshipRetrieval


class ValidationPipeline(StagePipeline):
    stage = PreValidation
