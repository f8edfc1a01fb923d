"""Scrapy's `CLOSESPIDER_*` settings, for spiders whose items all come at the end."""

from typing import Any

from scrapy import Spider, signals
from scrapy.crawler import Crawler
from scrapy.extensions import closespider

from ontocrawl.items import Entity
from ontocrawl.spiders.portal import spider_of


class CloseSpider(closespider.CloseSpider):
    """Counts the things that the route finds as items, since entities come only at the end."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._route, self._counted = spider_of(crawler).route, 0
        crawler.signals.connect(self._count_finds, signals.request_reached_downloader)
        crawler.signals.connect(self._count_finds, signals.response_downloaded)

    def item_scraped(self, item: Any, spider: Spider) -> None:
        if not isinstance(item, Entity):
            super().item_scraped(item, spider)

    def _count_finds(self, spider: Spider) -> None:
        earlier, self._counted = self._counted, self._route.finds()
        for _ in range(earlier, self._counted):
            self.item_scraped(None, spider)
            if self.crawler.settings.getint("CLOSESPIDER_TIMEOUT_NO_ITEM"):
                self.item_scraped_no_item(None, spider)
