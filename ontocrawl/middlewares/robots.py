"""Obey robots.txt as RFC 9309 has it, and its `Crawl-delay`.

Scrapy's own middleware ignores the delay, and crawls on when the server fails to give the file.
"""

import asyncio
import re
from typing import Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest, NotConfigured
from scrapy.http.request import NO_CALLBACK
from scrapy.robotstxt import RobotParser
from scrapy.utils.httpobj import urlparse_cached
from scrapy.utils.misc import build_from_crawler, load_object

from ontocrawl.page.urls import Resolver
from ontocrawl.spiders.portal import spider_of
from ontocrawl.spiders.problems import PageLost

# Scrapy's own reader raises on a malformed address.
_SITEMAP = re.compile(rb"\bsitemap:[ \t]*(\S+)", re.IGNORECASE)


class RobotsMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        if not crawler.settings.getbool("ROBOTSTXT_OBEY"):
            raise NotConfigured
        self._crawler = crawler
        self._agent = crawler.settings["ROBOTSTXT_USER_AGENT"] or crawler.settings["USER_AGENT"]
        self._rules: dict[str, asyncio.Task[RobotParser]] = {}
        self._delays: dict[str, float] = {}
        # Slots expire and AutoThrottle lowers their delay, so it is set again and again.
        crawler.signals.connect(self._keep_delay, signals.request_reached_downloader)
        crawler.signals.connect(self._keep_delay, signals.response_downloaded)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        if request.meta.get("dont_obey_robotstxt"):
            return
        url = urlparse_cached(request)
        origin = f"{url.scheme}://{url.netloc}"
        if origin not in self._rules:
            self._rules[origin] = asyncio.create_task(self._fetch(origin))
        rules = await self._rules[origin]
        if delay := rules.crawl_delay(self._agent):
            self._delays[self._crawler.engine.downloader.get_slot_key(request)] = delay
        if not rules.allowed(request.url, self._agent):
            raise IgnoreRequest("forbidden by robots.txt")

    async def _fetch(self, origin: str) -> RobotParser:
        request = Request(f"{origin}/robots.txt", NO_CALLBACK, meta={"dont_obey_robotstxt": True})
        try:
            response = await self._crawler.engine.download_async(request)
        except IgnoreRequest:  # it redirects for ever, or to another site's page: there is none
            body = b""
        else:
            if response.status >= 500 or response.status == 429:
                raise PageLost(f"robots.txt answers HTTP {response.status}")
            body = response.body if response.status == 200 else b""
        named = (url.decode(errors="replace") for url in _SITEMAP.findall(body))
        spider_of(self._crawler).run.sitemaps += filter(None, map(Resolver(origin), named))
        parser = load_object(self._crawler.settings["ROBOTSTXT_PARSER"])
        rules: RobotParser = build_from_crawler(parser, self._crawler, body)
        return rules

    def _keep_delay(self, request: Request) -> None:
        downloader = self._crawler.engine.downloader
        key = downloader.get_slot_key(request)
        if key in self._delays and (slot := downloader.slots.get(key)):
            slot.delay, slot.jitter = max(slot.delay, self._delays[key]), 0
