"""`scrapy crawl`, with one clear message and a non-zero exit when the crawl fails."""

import argparse
import logging

from scrapy.commands.crawl import Command as StockCommand
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.exceptions import UsageError

from ontocrawl.errors import INTERRUPTED, OntocrawlError
from ontocrawl.spiders.checks import quieten_scrapy
from ontocrawl.spiders.portal import PortalSpider

logger = logging.getLogger("ontocrawl")


class Command(StockCommand):
    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        super().process_options(args, opts)
        assert self.settings
        quieten_scrapy(self.settings)

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        process = self.crawler_process
        if len(args) != 1 or not isinstance(process, AsyncCrawlerProcess):
            raise UsageError("name one spider, and keep Scrapy's default reactor")
        if args[0] not in (names := process.spider_loader.list()):
            raise UsageError(f"there is no spider {args[0]}; there are: {', '.join(names)}")
        crawler = self._create_crawler(args[0])
        task = process.crawl(crawler, **opts.spargs)
        process.start()
        error = task.exception() if task.done() and not task.cancelled() else None
        if error:
            self.exitcode = error.exit_code if isinstance(error, OntocrawlError) else 1
        elif isinstance(crawler.spider, PortalSpider):
            error, self.exitcode = crawler.spider.run.error, crawler.spider.run.exit_code
        if not task.done() or task.cancelled():
            self.exitcode = INTERRUPTED
        if error:
            logger.error("%s", error, exc_info=None if isinstance(error, OntocrawlError) else error)
