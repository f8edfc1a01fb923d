"""Wait as long as a server asks, unless it is only one page that is closed for long."""

import time
from email.utils import mktime_tz, parsedate_tz
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK

from ontocrawl.errors import UnreachableError
from ontocrawl.spiders.portal import spider_of
from ontocrawl.spiders.problems import PageLost

MAX_WAIT_SECONDS = 900
MAX_PAGE_WAIT_SECONDS = 30
"""How long one page may hold up the whole crawl, in all."""
UNSTATED_WAIT_SECONDS = 5
"""The wait after a 429 that names no time; it doubles with each retry."""
MAX_OVER_QUOTA = 3
"""After this many 429s in a row the whole site is closed to us, even if a cached page answers."""


class RetryAfterMiddleware:
    """Pauses the crawl as `Retry-After` asks.

    It sits between the downloader and Scrapy's RetryMiddleware, which does the retrying.
    """

    def __init__(self, crawler: Crawler) -> None:
        self._crawler, self._status = crawler, spider_of(crawler).status
        self._pace = spider_of(crawler).pace
        self._over_quota = 0

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_response(self, request: Request, response: Response) -> Response:
        if request.meta.get("dont_retry") or "cached" in response.flags:
            return response
        self._over_quota = self._over_quota + 1 if response.status == 429 else 0
        if not (wait := _wait_asked_by(response, request)):
            return response
        request.meta["waited"] = request.meta.get("waited", 0) + wait
        if request.meta["waited"] > MAX_PAGE_WAIT_SECONDS and await self._is_alone_closed(request):
            raise PageLost(f"HTTP {response.status} (it asks us to come back later)")
        self._pace.quiet_until = max(self._pace.quiet_until, time.monotonic() + wait)
        if wait > MAX_WAIT_SECONDS:
            message = f"{request.url} asks us to come back in {wait / 60:.0f} minutes"
            self._status.fail(UnreachableError(message))
        return response

    async def _is_alone_closed(self, request: Request) -> bool:
        """Whether only this page is closed: the page that led to it still answers."""
        lead = request.meta.get("lead")
        parent = lead.parent if lead else request.meta.get("needed_by")
        is_closed = self._over_quota >= MAX_OVER_QUOTA or self._pace.quiet_until > time.monotonic()
        if not parent or is_closed:
            return False
        meta = {"dont_retry": True, "dont_cache": True, "may_act": False}
        probe = Request(parent, NO_CALLBACK, meta=meta)
        try:
            return (await self._crawler.engine.download_async(probe)).status not in (429, 503)
        except Exception:  # whatever kept it from answering
            return False


def _wait_asked_by(response: Response, request: Request) -> float:
    if response.status not in (429, 503):
        return 0
    header = (response.headers.get("Retry-After") or b"").decode("latin-1").strip()
    if header.isdecimal():
        return float(header[:12])
    if date := parsedate_tz(header):
        return max(0.0, mktime_tz(date) - time.time())
    tries: int = request.meta.get("retry_times", 0)
    return UNSTATED_WAIT_SECONDS << tries if response.status == 429 else 0
