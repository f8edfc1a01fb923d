"""How a crawl ends, in Scrapy's statistics and log."""

import asyncio
from collections.abc import Callable

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.extensions.feedexport import FeedExporter

from ontocrawl.crawl.protocols import Crawl
from ontocrawl.errors import InputError, StorageError


class Ending:
    def __init__(self, crawler: Crawler, crawl: Crawl, when_closed: Callable[[], None]) -> None:
        self._crawler, self._crawl, self._when_closed = crawler, crawl, when_closed
        crawler.signals.connect(self._check_feeds, signals.spider_opened)
        crawler.signals.connect(self._count, signals.spider_closed)
        crawler.signals.connect(self._close, signals.engine_stopped)

    def _check_feeds(self) -> None:
        """Scrapy would crawl on, and write nothing."""
        crawler = self._crawler
        if crawler.settings.getdict("FEEDS") and not crawler.get_extension(FeedExporter):
            self._crawl.status.fail(InputError("the output cannot be used, as Scrapy has logged"))

    def _count(self) -> None:
        for reason, count in self._crawl.route.notes.refused.items():
            self._crawler.stats.set_value(f"ontocrawl/links_refused/{reason}", count)

    async def _close(self) -> None:
        # A signal that comes while the spider closes stops the engine without waiting for that.
        while self._crawler.engine.spider:
            await asyncio.sleep(0.01)
        stats, status = self._crawler.stats, self._crawl.status
        if any(name.startswith("feedexport/failed_count") for name in stats.get_stats()):
            status.fail(StorageError("the output could not be stored"))
        self._crawl.close()
        if status.error:  # from Scrapy 2.20 on, its own `crawl` command then exits with 1
            stats.set_value("finish_reason_error", True)
        self._when_closed()
