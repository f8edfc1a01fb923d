"""Obey robots.txt as RFC 9309 has it, and its `Crawl-delay`.

Scrapy's own middleware ignores the delay, and crawls on when the server fails to give the file.
"""

import asyncio
import re
import time
from typing import Self

from scrapy import Request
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
_SITEMAP = re.compile(rb"(?:^|[\r\n\xbf])[ \t]*sitemap[ \t]*:[ \t]*([^\s#]+)", re.IGNORECASE)
_AGENT = re.compile(
    rb"((?:^|[\r\n\xbf])[ \t]*user-agent[ \t]*:[ \t]*)([a-z_-]+)[^\r\n]*", re.IGNORECASE
)
MAX_AGE_SECONDS = 24 * 3600
_FOR_ROBOTS = {"dont_obey_robotstxt": True, "is_for_robots": True}


class RobotsMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        if not crawler.settings.getbool("ROBOTSTXT_OBEY"):
            raise NotConfigured
        self._crawler = crawler
        self._agent = crawler.settings["ROBOTSTXT_USER_AGENT"] or crawler.settings["USER_AGENT"]
        self._rules: dict[str, asyncio.Task[RobotParser]] = {}
        self._expiry: dict[str, float] = {}
        self._pace = spider_of(crawler).pace

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        if request.meta.get("dont_obey_robotstxt"):
            return
        url = urlparse_cached(request)
        origin = f"{url.scheme}://{url.netloc}"
        if time.monotonic() > self._expiry.get(origin, 0):
            self._expiry[origin] = time.monotonic() + MAX_AGE_SECONDS
            self._rules[origin] = asyncio.create_task(self._fetch(origin))
        rules = await self._rules[origin]
        if delay := rules.crawl_delay(self._agent):
            self._pace.delays[url.hostname] = delay
        if not rules.allowed(request.url, self._agent):
            raise IgnoreRequest("forbidden by robots.txt")

    async def _fetch(self, origin: str) -> RobotParser:
        request = Request(f"{origin}/robots.txt", NO_CALLBACK, meta=dict(_FOR_ROBOTS))
        try:
            response = await self._crawler.engine.download_async(request)
        except PageLost:
            raise
        except IgnoreRequest:  # it redirects for ever, or to where we may not go: there is none
            body = b""
        else:
            if response.status >= 500 or response.status == 429:
                raise PageLost(f"robots.txt answers HTTP {response.status}")
            body = response.body if 200 <= response.status < 300 else b""
        named = (url.decode(errors="replace") for url in _SITEMAP.findall(body))
        spider = spider_of(self._crawler)
        hidden = map(spider.inputs.login.secrets.hide, named)
        spider.route.notes.sitemaps += filter(None, map(Resolver(origin), hidden))
        parser = load_object(self._crawler.settings["ROBOTSTXT_PARSER"])
        rules: RobotParser = build_from_crawler(
            parser, self._crawler, _AGENT.sub(self._own_token, body)
        )
        return rules

    def _own_token(self, line: re.Match[bytes]) -> bytes:
        """Mask a `User-agent` that is no whole token of ours: the parser would match "onto"."""
        tokens = re.findall(r"(?:^|[ (;])([a-z_-]+)(?=[/;) ]|$)", self._agent.lower())
        return line[1] + (line[2] if line[2].decode().lower() in tokens else b"somebody-else")
