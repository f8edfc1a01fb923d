"""`scrapy crawl`, which knows the RDF formats and gives our spiders' exit codes."""

import argparse
import logging

from scrapy.commands.crawl import Command as StockCommand
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.exceptions import UsageError

from ontocrawl import settings as own_project
from ontocrawl.errors import INTERRUPTED, OntocrawlError
from ontocrawl.own_process import collect_less
from ontocrawl.portals import LISTS
from ontocrawl.spiders.defaults import RDF_EXPORTERS, add_missing
from ontocrawl.spiders.portal import PortalSpider, spider_of

logger = logging.getLogger("ontocrawl")
_CHATTY = ("addons", "middleware", "crawler")
"""Scrapy's loggers whose lists of components would bury the summary."""


class Command(StockCommand):
    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        assert self.settings
        self._given = [each.partition("=") for each in opts.spargs]
        add_missing(self.settings, "FEED_EXPORTERS", RDF_EXPORTERS)
        super().process_options(args, opts)
        is_ours = self.settings["BOT_NAME"] == own_project.BOT_NAME
        if is_ours:
            collect_less()
        for name in _CHATTY if is_ours and self.settings["LOG_LEVEL"] == "INFO" else ():
            logging.getLogger(f"scrapy.{name}").addFilter(_is_no_list)

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        process = self.crawler_process
        assert process
        if args and args[0] not in (names := process.spider_loader.list()):
            raise UsageError(f"there is no spider {args[0]}; there are: {', '.join(names)}")
        is_ours = len(args) == 1 and issubclass(process.spider_loader.load(args[0]), PortalSpider)
        for name in opts.spargs.keys() & LISTS if is_ours else ():  # Scrapy keeps only the last
            opts.spargs[name] = ",".join(value for key, _, value in self._given if key == name)
        if is_ours and isinstance(process, AsyncCrawlerProcess):
            self.exitcode = _crawl(process, args[0], opts.spargs)
        else:
            super().run(args, opts)


def _is_no_list(record: logging.LogRecord) -> bool:
    return not str(record.msg).startswith(("Enabled", "Overridden"))


def _crawl(process: AsyncCrawlerProcess, name: str, arguments: dict[str, str]) -> int:
    """Run a spider to its end, and return the exit code."""
    crawler = process.create_crawler(name)
    task = process.crawl(crawler, **arguments)
    process.start()
    if not task.done() or task.cancelled():
        return INTERRUPTED
    if isinstance(error := task.exception(), OntocrawlError):
        logger.error("%s", error)
        return error.exit_code
    if error:
        logger.error("the crawl could not start: %s", error, exc_info=error)
        return OntocrawlError.exit_code
    return spider_of(crawler).crawl.outcome().exit_code
