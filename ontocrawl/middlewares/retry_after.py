"""Wait as long as a server asks before sending it anything more."""

import asyncio
import time
from email.utils import mktime_tz, parsedate_tz
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from ontocrawl.errors import UnreachableError
from ontocrawl.spiders.portal import spider_of
from ontocrawl.spiders.problems import PageLost

MAX_WAIT_SECONDS = 900
UNSTATED_WAIT_SECONDS = 5
"""After a 429 that names no time; it doubles with each retry."""


class RetryAfterMiddleware:
    """Sits between the downloader and Scrapy's RetryMiddleware, which does the retrying."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler, self._run = crawler, spider_of(crawler).run
        self._quiet_until = 0.0

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        while (wait := self._quiet_until - time.monotonic()) > 0:
            if self._run.error or not self._crawler.engine.running:
                raise PageLost("the server asked us to wait")
            await asyncio.sleep(min(wait, 0.5))

    def process_response(self, request: Request, response: Response) -> Response:
        if response.status not in (429, 503):
            return response
        wait = _seconds((response.headers.get("Retry-After") or b"").decode("latin-1").strip())
        if wait is None and response.status == 429:
            wait = UNSTATED_WAIT_SECONDS * 2 ** request.meta.get("retry_times", 0)
        if wait:
            self._quiet_until = max(self._quiet_until, time.monotonic() + wait)
            downloader = self._crawler.engine.downloader
            if slot := downloader.slots.get(downloader.get_slot_key(request)):
                # This holds back the requests that already wait for the download delay.
                slot.lastseen = time.monotonic() + wait * (wait <= MAX_WAIT_SECONDS)
            if wait > MAX_WAIT_SECONDS:
                message = f"{request.url} asks us to come back in {wait / 60:.0f} minutes"
                self._run.fail(UnreachableError(message))
        return response


def _seconds(header: str) -> float | None:
    if header.isdecimal():
        return float(header[:12])
    date = parsedate_tz(header)
    return max(0.0, mktime_tz(date) - time.time()) if date else None
