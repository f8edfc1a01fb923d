"""`scrapy crawl`, with one clear message and a non-zero exit when the crawl fails."""

import argparse
import logging
from collections.abc import Mapping

from scrapy.commands.crawl import Command as StockCommand
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.exceptions import UsageError

from ontocrawl.crawl.outcome import Outcome
from ontocrawl.errors import OntocrawlError
from ontocrawl.portals import LISTS
from ontocrawl.spiders.checks import quieten_scrapy
from ontocrawl.spiders.portal import PortalSpider

logger = logging.getLogger("ontocrawl")


class Command(StockCommand):
    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        given = [each.partition("=") for each in opts.spargs]
        super().process_options(args, opts)
        for name in opts.spargs.keys() & LISTS:  # Scrapy keeps only the last
            opts.spargs[name] = ",".join(value for key, _, value in given if key == name)
        assert self.settings
        quieten_scrapy(self.settings)

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        process = self.crawler_process
        if len(args) != 1 or not isinstance(process, AsyncCrawlerProcess):
            raise UsageError("name one spider, and keep Scrapy's default reactor")
        if args[0] not in (names := process.spider_loader.list()):
            raise UsageError(f"there is no spider {args[0]}; there are: {', '.join(names)}")
        assert self.settings
        job = None
        if "_job" in opts.spargs and self.settings["LOG_FILE"]:  # Scrapyd gives both
            from ontocrawl.nodes.job import Job

            job = Job(opts.spargs, self.settings)
        outcome = None
        try:
            if job:
                job.unpack()
            outcome = self._crawl(process, args[0], opts.spargs)
            error, self.exitcode = (outcome.error, outcome.exit_code) if outcome else (None, 0)
        except OntocrawlError as failure:
            error, self.exitcode = failure, failure.exit_code
        if error:
            logger.error("%s", error, exc_info=error.__cause__)
        if job:
            job.finish(outcome, error)

    def _crawl(
        self, process: AsyncCrawlerProcess, name: str, arguments: Mapping[str, str]
    ) -> Outcome | None:
        """None for a spider that is not ours."""
        crawler = self._create_crawler(name)
        task = process.crawl(crawler, **arguments)
        process.start()
        is_forced = not task.done() or task.cancelled()
        if error := not is_forced and task.exception():
            if isinstance(error, OntocrawlError):
                raise error from None
            raise OntocrawlError(f"the crawl could not start: {error}") from error
        if not isinstance(crawler.spider, PortalSpider):
            return None
        outcome = crawler.spider.crawl.outcome()
        outcome.interrupted |= is_forced
        return outcome
