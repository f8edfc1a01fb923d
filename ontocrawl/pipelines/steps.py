"""The first two take each page as it arrives; the others take each entity when the crawl ends."""

from typing import Self

from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem

from ontocrawl.graph.hierarchy import most_specific
from ontocrawl.items import Entity
from ontocrawl.page.records.regions import find_regions
from ontocrawl.spiders.portal import PageItem, spider_of
from ontocrawl.workspace.store import Visit


class _Step:
    def __init__(self, crawler: Crawler) -> None:
        self.run = spider_of(crawler).run

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)


class ObjectSeparationPipeline(_Step):
    """Step iii-B: finds a page's lists and cuts them into records."""

    def process_item(self, item: object) -> object:
        if isinstance(item, PageItem):
            item.page.observation.regions = find_regions(item.page)
        return item


class ObservationPipeline(_Step):
    """Stores what a page shows, and re-scores the waiting links by it. Pages end here."""

    def process_item(self, item: object) -> object:
        if not isinstance(item, PageItem):
            return item
        observation = item.page.observation
        visit = Visit(item.lead, observation.url, item.problem, observation, item.validators)
        self.run.record(visit)
        raise DropItem("stored in the workspace", log_level="DEBUG")


class HierarchyPipeline(_Step):
    """Step iii-C: gives an entity the most specific class that it was found under."""

    def process_item(self, item: object) -> object:
        if isinstance(item, Entity) and (classes := self.run.classes_of(item.iri)):
            item.type = most_specific(classes, self.run.crop)
        return item


class RelationshipPipeline(_Step):
    """Step iii-D: adds the associations that the ontology has a property for."""

    def process_item(self, item: object) -> object:
        if isinstance(item, Entity):
            item.relations += self.run.relations_of(item.iri)
        return item


class ValidationPipeline(_Step):
    """Step iv: applies the verdicts and corrections of earlier reviews."""

    def process_item(self, item: object) -> object:
        if isinstance(item, Entity) and not (item := self.run.validated(item)):
            raise DropItem("rejected or merged in a review", log_level="DEBUG")
        return item
