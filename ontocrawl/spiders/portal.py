"""`scrapy crawl portal`: walk a portal by its ontology."""

import time
from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import StopDownload
from scrapy.http import Headers, Response, TextResponse
from scrapy.settings import BaseSettings
from twisted.python.failure import Failure

from ontocrawl.base_run import Run
from ontocrawl.errors import OntocrawlError, StorageError
from ontocrawl.feeds import check_feeds
from ontocrawl.navigation.frontier import Lead
from ontocrawl.page.parser import parse_page
from ontocrawl.page.tree import Page
from ontocrawl.page.urls import clean_url
from ontocrawl.portals import Portal, portal_from
from ontocrawl.run import PortalRun
from ontocrawl.spiders.checks import check_settings
from ontocrawl.spiders.problems import describe
from ontocrawl.workspace.store import Visit

PROGRESS_SECONDS = 10


@dataclass
class PageItem:
    """A parsed page on its way to the workspace. Users' pipelines never see one."""

    page: Page
    lead: Lead

    def __repr__(self) -> str:
        return f"<page {self.lead.url}>"


class PortalSpider(Spider):
    """Takes the arguments that `ontocrawl.portals.Portal` lists, or a run that is already open."""

    name = "portal"
    run: Run
    _last_progress = 0.0

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        # Scrapyd adds arguments of its own, which start with an underscore.
        own = {name: kwargs.pop(name) for name in list(kwargs) if not name.startswith("_")}
        spider = super().from_crawler(crawler, **kwargs)
        spider.run = args[0] if args else cls.open_run(portal_from(own), crawler.settings)
        if not args and not crawler.settings.getdict("FEEDS"):
            spider.logger.warning("No output is named (-O out.ttl), so no file will be written")
        spider._last_progress = time.monotonic()
        crawler.signals.connect(spider._skip_downloads, signals.headers_received)
        crawler.signals.connect(spider._spider_error, signals.spider_error)
        crawler.signals.connect(spider._finish, signals.engine_stopped)
        return spider

    @staticmethod
    def open_run(portal: Portal, settings: BaseSettings) -> Run:
        return open_portal(portal, settings)

    async def start(self) -> AsyncIterator[Request]:
        """Nothing: the scheduler takes every request from the run, the first one too."""
        return
        yield

    def request_for(self, lead: Lead) -> Request:
        # Some sites refuse a request that does not come from their own pages.
        headers = {"Referer": lead.parent} if _same_origin(lead.parent, lead.url) else {}
        request = Request(
            lead.url, self.parse, headers=headers, meta={"lead": lead}, errback=self._failed
        )
        if lead.body:
            headers |= {"Content-Type": lead.body.type, "Origin": _origin(lead.parent)}
            return request.replace(method="POST", body=lead.body.content, headers=headers)
        return request

    def parse(self, response: Response, **_: Any) -> Iterator[PageItem]:
        lead, url = response.meta["lead"], clean_url(response.url).partition("#")[0]
        self._log_progress()
        if not isinstance(response, TextResponse) or not _may_be_html(response.headers):
            self.run.record(Visit(lead, url, "not HTML"))
            return
        page = parse_page(response.text, url)
        if page.is_cut_short:
            self.logger.warning("%s nests its tags too deeply; its end was not read", url)
        self.run.read_forms(lead, response.text, url, response.encoding)
        yield PageItem(page, lead)

    def _failed(self, failure: Failure) -> None:
        request: Request = failure.request  # type: ignore[attr-defined]
        problem, is_loss = describe(failure.value)
        lead: Lead = request.meta["lead"]
        if is_loss and lead.parent:
            self.logger.warning("%s was not read: %s", lead.url, problem)
        self.run.record(Visit(lead, request.url, problem), is_passing=is_loss)

    def _skip_downloads(self, headers: Headers, request: Request) -> None:
        if "lead" in request.meta and not _may_be_html(headers):
            raise StopDownload(fail=False)

    def _spider_error(self, failure: Failure, response: Response | None) -> None:
        where = f" at {response.url}" if isinstance(response, Response) else ""
        self.run.fail(OntocrawlError(f"internal error{where}: {failure.value!r}"))

    def _log_progress(self) -> None:
        if time.monotonic() > self._last_progress + PROGRESS_SECONDS:
            self._last_progress = time.monotonic()
            self.logger.info("%s", self.run.progress())

    def _finish(self) -> None:
        stats = self.crawler.stats
        if any(name.startswith("feedexport/failed_count") for name in stats.get_stats()):
            self.run.fail(StorageError("the output could not be stored"))
        self.run.close()
        for reason, count in self.run.refused.items():
            stats.set_value(f"ontocrawl/links_refused/{reason}", count)
        if summary := "\n".join(self.run.report()):
            self.logger.info("Summary\n%s", summary)


def open_portal(portal: Portal, settings: BaseSettings) -> PortalRun:
    return PortalRun(portal, *prepare(portal, settings))


def prepare(portal: Portal, settings: BaseSettings) -> tuple[Path, str, str]:
    """Check the settings, and give the workspace, the base IRI and the pipelines' names."""
    check_feeds(settings, portal.input_files)
    workspace = Path(settings["ONTOCRAWL_WORKSPACE"]).expanduser()
    return workspace, settings["ONTOCRAWL_BASE_IRI"], check_settings(settings)


def spider_of(crawler: Crawler) -> PortalSpider:
    assert isinstance(crawler.spider, PortalSpider)
    return crawler.spider


def _same_origin(one: str, other: str) -> bool:
    return _origin(one) == _origin(other)


def _origin(url: str) -> str:
    return "/".join(url.split("/")[:3])


def _may_be_html(headers: Headers) -> bool:
    kind = (headers.get("Content-Type") or b"html").lower()
    return b"html" in kind
