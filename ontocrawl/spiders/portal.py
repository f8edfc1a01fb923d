"""`scrapy crawl portal`: walk a portal by its ontology."""

import time
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Self

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider, DontCloseSpider, StopDownload
from scrapy.http import Headers, Response
from scrapy.settings import BaseSettings
from twisted.python.failure import Failure

from ontocrawl.crawl.inputs import Inputs, Setup
from ontocrawl.crawl.portal import PortalCrawl
from ontocrawl.crawl.portal_route import PortalRoute
from ontocrawl.crawl.protocols import Crawl, Route
from ontocrawl.crawl.status import Status
from ontocrawl.errors import OntocrawlError
from ontocrawl.navigation.endings import NOT_HTML
from ontocrawl.navigation.frontier import Lead
from ontocrawl.navigation.sitemaps import SITEMAP
from ontocrawl.page.decoding import may_be_html
from ontocrawl.page.obstacles import passing_notice
from ontocrawl.page.urls import address_of, clean_url
from ontocrawl.portals import Portal, portal_from
from ontocrawl.spiders.arguments import arguments_of, checked, move_to_settings
from ontocrawl.spiders.checks import setup_for
from ontocrawl.spiders.defaults import FOR_SAVED_PAGES, set_defaults
from ontocrawl.spiders.ending import Ending
from ontocrawl.spiders.pace import Pace
from ontocrawl.spiders.pages import PageItem, PageReader, header, validators_of
from ontocrawl.spiders.problems import problem_of
from ontocrawl.spiders.scripts import Scripts
from ontocrawl.spiders.sitemaps import MAX_BYTES as MAX_SITEMAP_BYTES
from ontocrawl.spiders.sitemaps import read_sitemap
from ontocrawl.workspace.store import CHECKSUM, Validators, Visit

if TYPE_CHECKING:
    from ontocrawl.nodes.job import Job

PROGRESS_SECONDS = 10
_LAST = 10**6


class PortalSpider(Spider):
    """Takes the arguments that `ontocrawl.portals.Portal` lists, or a crawl that is open."""

    name = "portal"
    crawl: Crawl
    inputs: Inputs
    route: Route
    status: Status
    """The parts of the crawl. A component takes only the ones that it needs."""
    scripts: Scripts
    pace: Pace
    store_page: Callable[[PageItem], Awaitable[None]]
    """Stores a page; set by the item processor.

    A page is no item to Scrapy, which would count and export it.
    """
    has_begun = has_ended = False
    """Whether the route may be asked for links, and whether it was followed to its end."""
    _job: "Job | None"
    _is_handed_in: bool

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        reactor = "twisted.internet.asyncioreactor.AsyncioSelectorReactor"
        settings.set("TWISTED_REACTOR", reactor, "spider")
        super().update_settings(settings)

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        settings, job = crawler.settings, None
        set_defaults(settings)
        settings["ADDONS"]["ontocrawl.addon.Components"] = _LAST
        if kwargs.pop("_job", None) and settings["LOG_FILE"]:  # Scrapyd gives both
            from ontocrawl.nodes.job import Job

            job = Job(kwargs, settings)
        try:
            spider = super().from_crawler(crawler, **checked(cls, kwargs))
            spider._job, spider._is_handed_in = job, bool(args)
            spider._take(args[0] if args else spider._open())
        except OntocrawlError as error:
            if job:
                job.finish(None, error)
            raise
        return spider

    @staticmethod
    def open(portal: Portal, setup: Setup) -> Crawl:
        return PortalCrawl(portal, setup)

    async def start(self) -> AsyncIterator[Any]:
        """Yield only `start_urls`. The scheduler takes all other requests from the route."""
        self.has_begun = True
        for url in self.start_urls:
            yield Request(url, dont_filter=True)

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

    def lead_of(self, request: Request) -> Lead | None:
        """Return the lead of our own request; None for a user's, even one with our meta."""
        return request.meta.get("lead") if request.errback == self._failed else None

    def adopt(self, request: Request) -> Request | None:
        """Make a user's request with no callback one for a page. None if that is read anyway."""
        if request.callback not in (None, self.parse) or not isinstance(self.route, PortalRoute):
            return request
        is_repeat = request.dont_filter and not request.meta.get("is_start_request")
        lead = self.route.add_page(request.url, is_repeat=is_repeat)
        return self.as_ours(request.replace(callback=self.parse), lead) if lead else None

    def as_ours(self, request: Request, lead: Lead) -> Request:
        """Tie a request to a lead, so the route hears how it ends whatever its errback or meta."""
        request.meta["lead"] = lead
        if request.errback != self._failed:
            request.meta["errback"], request.errback = request.errback, self._failed
        return request

    async def parse(self, response: Response, **_: Any) -> Request | None:
        assert response.request
        route, lead = self.route, self.lead_of(response.request)
        if not lead:
            return None
        url = address_of(clean_url(response.request.url))
        self._log_progress()
        if response.status == 304:
            route.record(Visit(lead, url, validators=response.meta["validators"]))
        elif (known := route.validators_for(lead, url)) and _is_the_same(known, response):
            route.record(Visit(lead, url, validators=known))
        elif lead.reason != SITEMAP:
            return await self._read_page(response, lead, url)
        elif isinstance(route, PortalRoute) and any(listed := read_sitemap(response.body, url)):
            hide = self.inputs.login.secrets.hide
            route.record_sitemap(lead, *(list(map(hide, urls)) for urls in listed))
        else:
            route.record(Visit(lead, url, "no sitemap"))
        return None

    def _open(self) -> Crawl:
        arguments = arguments_of(self)
        move_to_settings(arguments, self.settings)
        if self._job:
            self._job.unpack(arguments)
        portal = portal_from(arguments)
        if not (self._job or self.settings.getdict("FEEDS")):
            self.logger.warning("No output is named (-a output=out.ttl), so no file is written")
        setup, at_home = setup_for(portal, self.settings), self._job.at_home if self._job else None
        return self.open(portal, replace(setup, spider=self.name, at_home=at_home))

    def _take(self, crawl: Crawl) -> None:
        crawler, self.crawl = self.crawler, crawl
        self.inputs, self.route, self.status = crawl.inputs, crawl.route, crawl.status
        if self.inputs.saved:
            self.settings.setdict(FOR_SAVED_PAGES, "cmdline")
        self.scripts = Scripts(crawler, self.inputs, self.route.notes)
        self.pace, self._last_progress = Pace(crawler, self.status), time.monotonic()
        max_tags = self.settings.getint("ONTOCRAWL_MAX_TAGS")
        self._reader = PageReader(self.inputs, self.scripts, max_tags)
        self._ending = Ending(crawler, crawl, self._report)  # signals hold it only weakly
        crawler.signals.connect(self._skip_downloads, signals.headers_received)
        crawler.signals.connect(self._spider_error, signals.spider_error)
        crawler.signals.connect(self._idle, signals.spider_idle)

    async def _read_page(self, response: Response, lead: Lead, url: str) -> Request | None:
        item = await self._reader.read(response, lead, url)
        if isinstance(item, str):
            self._miss(Visit(lead, url, item), is_loss=item != NOT_HTML)
            return None
        page, was_redirected = item.page, url != lead.url
        notice = not item.problem and passing_notice(page, lead.text, was_redirected=was_redirected)
        if notice and not (response.meta.get("met_notice") or page.asks_password):
            again = self.as_ours(self.request_for(lead).replace(url=url), lead)
            again.meta["met_notice"] = True  # it may have set a cookie
            return again
        if notice:
            self._miss(Visit(lead, url, notice), is_loss=True)
            return None
        if page.is_cut_short:
            self.logger.warning("%s nests its tags too deeply; its end was not read", url)
        await self.route.read_forms(lead, item.html, url, item.charset)
        await self.store_page(item)
        return None

    def _failed(self, failure: Failure) -> Any:
        request: Request = failure.request  # type: ignore[attr-defined]
        problem, is_loss = problem_of(failure.value)
        self._miss(Visit(request.meta["lead"], request.url, problem), is_loss=is_loss)
        request.meta["is_recorded"] = True
        return errback(failure) if (errback := request.meta.get("errback")) else None

    def _miss(self, visit: Visit, *, is_loss: bool) -> None:
        """Record an unread page, and warn if it `is_loss`: it exists but cannot be read now."""
        if is_loss and visit.lead.parent and visit.lead.reason != SITEMAP:
            self.logger.warning("%s was not read: %s", visit.lead.url, visit.problem)
        self.route.record(visit)

    def _skip_downloads(self, headers: Headers, request: Request) -> None:
        lead = self.lead_of(request)
        if lead and lead.reason != SITEMAP and not may_be_html(header(headers, "Content-Type")):
            raise StopDownload(fail=False)

    def _spider_error(self, failure: Failure, response: Response | None) -> None:
        """Fail the crawl on our own error.

        One in a user's callback is left to Scrapy to log and count.
        """
        request = getattr(response, "request", None)
        if not request or (self.lead_of(request) and not request.meta.get("is_recorded")):
            where = f" at {request.url}" if request else ""
            self.status.fail(OntocrawlError(f"the spider failed{where}: {failure.value!r}"))

    def _idle(self) -> None:
        """Go on or close when Scrapy is idle.

        A user's middleware may have swallowed a response that the route waits for.
        """
        self.has_begun = True
        self.route.stop_waiting()
        if self.route.has_next():
            raise DontCloseSpider
        self.has_ended = True
        if isinstance(self.route, PortalRoute) and (budget := self.route.summary.stopped_by):
            raise CloseSpider(budget.partition("=")[0])

    def _log_progress(self) -> None:
        if time.monotonic() > self._last_progress + PROGRESS_SECONDS:
            self._last_progress = time.monotonic()
            self.logger.info("%s", self.route.progress())

    def _report(self) -> None:
        if self._is_handed_in:  # whoever opened it writes its graph, and tells of it
            return
        outcome = self.crawl.outcome()
        if isinstance(self.crawl, PortalCrawl):
            outcome.mark_delivered(self.inputs.setup.workspace)
        if outcome.summary:
            self.logger.info("Summary\n%s", "\n".join(outcome.summary))
        if outcome.error:
            self.logger.error("%s", outcome.error)
        if self._job:
            self._job.finish(outcome, None)


def spider_of(crawler: Crawler) -> PortalSpider:
    if not isinstance(crawler.spider, PortalSpider):
        raise OntocrawlError("this format or component is only for ontocrawl's spiders")
    return crawler.spider


def _is_the_same(known: Validators, response: Response) -> bool:
    """Whether a page is unchanged by its checksum, for a server that cannot say so itself."""
    return known[0] == CHECKSUM and known == validators_of(response)


def _origin(url: str) -> str:
    return "/".join(url.split("/")[:3])
