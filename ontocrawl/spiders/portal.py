"""`scrapy crawl portal`: walk a portal by its ontology."""

import asyncio
import atexit
import gc
import time
from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Any, Self

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DontCloseSpider, StopDownload
from scrapy.http import Headers, Response
from scrapy.settings import BaseSettings
from twisted.python.failure import Failure

from ontocrawl.crawl.inputs import Inputs
from ontocrawl.crawl.portal import PortalCrawl
from ontocrawl.crawl.portal_route import PortalRoute
from ontocrawl.crawl.protocols import Crawl, Route
from ontocrawl.crawl.status import Status
from ontocrawl.errors import OntocrawlError, StorageError
from ontocrawl.navigation.endings import NOT_HTML
from ontocrawl.navigation.frontier import Lead
from ontocrawl.navigation.navigator import SITEMAP
from ontocrawl.page.decoding import decode, is_html, may_be_html
from ontocrawl.page.links import header_links
from ontocrawl.page.obstacles import passing_notice
from ontocrawl.page.parser import count_parts, parse_page
from ontocrawl.page.tree import Page
from ontocrawl.page.urls import address_of, clean_url
from ontocrawl.portals import Portal, portal_from
from ontocrawl.spiders.checks import setup_for
from ontocrawl.spiders.problems import TOO_DENSE, describe
from ontocrawl.spiders.scripts import Scripts
from ontocrawl.spiders.sitemaps import MAX_BYTES as MAX_SITEMAP_BYTES
from ontocrawl.spiders.sitemaps import read_sitemap
from ontocrawl.workspace.store import Validators, Visit

PROGRESS_SECONDS = 10
_COLLECTION_THRESHOLDS = 100_000, 50, 100
"""A crawl keeps millions of small objects, which Python would scan for cycles again and again."""


@dataclass
class PageItem:
    """A parsed page on its way to the workspace. Users' pipelines never see one."""

    page: Page
    lead: Lead
    validators: Validators | None
    problem: str
    """Why it may lack its content."""
    html: str

    def __repr__(self) -> str:
        return f"<page {self.lead.url}>"


class PortalSpider(Spider):
    """Takes the arguments that `ontocrawl.portals.Portal` lists, or a crawl that is open."""

    name = "portal"
    crawl: Crawl
    inputs: Inputs
    route: Route
    status: Status
    """Those of its crawl. A component takes only the ones that it needs."""
    scripts: Scripts
    _last_progress = 0.0
    _writes_output = False
    """False for a crawl that was handed in: whoever opened it writes its graph."""

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        # Scrapyd adds arguments of its own, which start with an underscore.
        own = {name: kwargs.pop(name) for name in list(kwargs) if not name.startswith("_")}
        spider = super().from_crawler(crawler, **kwargs)
        spider.crawl = crawl = args[0] if args else cls.open(portal_from(own), crawler.settings)
        spider.inputs, spider.route, spider.status = crawl.inputs, crawl.route, crawl.status
        spider._writes_output = not args
        if not args and not kwargs and not crawler.settings.getdict("FEEDS"):
            spider.logger.warning("No output is named (-O out.ttl), so no file will be written")
        gc.set_threshold(*_COLLECTION_THRESHOLDS)
        atexit.register(gc.freeze)  # or it would take them all apart on exit
        spider._last_progress = time.monotonic()
        spider.scripts = Scripts(crawler, crawl.inputs, crawl.route.notes)
        crawler.signals.connect(spider._skip_downloads, signals.headers_received)
        crawler.signals.connect(spider._spider_error, signals.spider_error)
        crawler.signals.connect(spider._idle, signals.spider_idle)
        crawler.signals.connect(spider._finish, signals.engine_stopped)
        return spider

    @staticmethod
    def open(portal: Portal, settings: BaseSettings) -> Crawl:
        return PortalCrawl(portal, setup_for(portal, settings))

    async def start(self) -> AsyncIterator[Request]:
        """Nothing: the scheduler takes every request from the route, the first one too."""
        return
        yield

    def request_for(self, lead: Lead) -> Request:
        # Some sites refuse a request that does not come from their own pages.
        headers = {"Referer": lead.parent} if _origin(lead.parent) == _origin(lead.url) else {}
        request = Request(
            lead.url, self.parse, headers=headers, meta={"lead": lead}, errback=self._failed
        )
        if lead.reason == SITEMAP:
            request.meta["download_maxsize"] = MAX_SITEMAP_BYTES
        if lead.body:
            headers |= {"Content-Type": lead.body.type, "Origin": _origin(lead.parent)}
            return request.replace(method="POST", body=lead.body.content, headers=headers)
        return request

    async def parse(self, response: Response, **_: Any) -> PageItem | Request | None:
        route, lead = self.route, response.meta["lead"]
        url = address_of(clean_url(response.request.url if response.request else response.url))
        self._log_progress()
        if response.status == 304:
            route.record(Visit(lead, url, validators=response.meta["validators"]))
        elif lead.reason != SITEMAP:
            return await self._read_page(response, lead, url)
        elif isinstance(route, PortalRoute) and any(listed := read_sitemap(response.body, url)):
            hide = self.inputs.login.secrets.hide
            route.record_sitemap(lead, *(list(map(hide, urls)) for urls in listed))
        else:
            route.record(Visit(lead, url, "no sitemap"))
        return None

    async def _read_page(
        self, response: Response, lead: Lead, url: str
    ) -> PageItem | Request | None:
        route, headers = self.route, response.headers
        content_type = _header(headers, "Content-Type")
        charset, html = decode(response.body, content_type)
        if not is_html(html, content_type):
            route.record(Visit(lead, url, NOT_HTML))
            return None
        if count_parts(html) > self.settings.getint("ONTOCRAWL_MAX_TAGS"):
            self._lose(Visit(lead, url, TOO_DENSE))
            return None
        hide = self.inputs.login.secrets.hide
        page = parse_page(html := hide(html), url, charset)
        sent = _header(headers, "Refresh"), _header(headers, "Link")
        page.observation.links += header_links(url, *map(hide, sent)) if any(sent) else ()
        page, html, problem, is_scripted = await self.scripts.run(page, html)
        validators = _header(headers, "ETag"), _header(headers, "Last-Modified")
        if is_scripted or hide(validators[0]) != validators[0]:
            validators = "", ""
        if notice := not problem and passing_notice(
            page, lead.text, was_redirected=url != lead.url
        ):
            if not (response.meta.get("met_notice") or page.asks_password):
                again = self.request_for(lead).replace(url=url)  # it may have set a cookie
                again.meta["met_notice"] = True
                return again
            self._lose(Visit(lead, url, notice))
            return None
        if page.is_cut_short:
            self.logger.warning("%s nests its tags too deeply; its end was not read", url)
        await route.read_forms(lead, html, url, charset)
        return PageItem(page, lead, validators if any(validators) else None, problem, html)

    def _failed(self, failure: Failure) -> None:
        request: Request = failure.request  # type: ignore[attr-defined]
        problem, is_loss = describe(failure.value)
        visit = Visit(request.meta["lead"], request.url, problem)
        if is_loss:
            self._lose(visit)
        else:
            self.route.record(visit)

    def _lose(self, visit: Visit) -> None:
        """A page exists, but could not be read now."""
        if visit.lead.parent and visit.lead.reason != SITEMAP:
            self.logger.warning("%s was not read: %s", visit.lead.url, visit.problem)
        self.route.record(visit)

    def _skip_downloads(self, headers: Headers, request: Request) -> None:
        lead = request.meta.get("lead")
        if lead and lead.reason != SITEMAP and not may_be_html(_header(headers, "Content-Type")):
            raise StopDownload(fail=False)

    def _spider_error(self, failure: Failure, response: Response | None) -> None:
        where = f" at {response.url}" if isinstance(response, Response) else ""
        self.status.fail(OntocrawlError(f"internal error{where}: {failure.value!r}"))

    def _idle(self) -> None:
        """A user's middleware may have swallowed a response that the route waits for."""
        self.route.stop_waiting()
        if self.route.has_next():
            raise DontCloseSpider

    def _log_progress(self) -> None:
        if time.monotonic() > self._last_progress + PROGRESS_SECONDS:
            self._last_progress = time.monotonic()
            self.logger.info("%s", self.route.progress())

    async def _finish(self) -> None:
        # A signal that comes while the spider closes stops the engine without waiting for that.
        while self.crawler.engine.spider:
            await asyncio.sleep(0.01)
        stats = self.crawler.stats
        if any(name.startswith("feedexport/failed_count") for name in stats.get_stats()):
            self.status.fail(StorageError("the output could not be stored"))
        self.crawl.close()
        outcome = self.crawl.outcome()
        if self._writes_output and isinstance(self.crawl, PortalCrawl):
            outcome.mark_delivered(self.inputs.setup.workspace)
        for reason, count in self.route.notes.refused.items():
            stats.set_value(f"ontocrawl/links_refused/{reason}", count)
        if outcome.summary:
            self.logger.info("Summary\n%s", "\n".join(outcome.summary))


def spider_of(crawler: Crawler) -> PortalSpider:
    assert isinstance(crawler.spider, PortalSpider)
    return crawler.spider


def _header(headers: Headers, name: str) -> str:
    return (headers.get(name) or b"").decode("latin-1")


def _origin(url: str) -> str:
    return "/".join(url.split("/")[:3])
