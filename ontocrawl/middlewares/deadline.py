"""End on time, even if a server hangs."""

from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler

from ontocrawl.spiders.portal import spider_of

GRACE_SECONDS = 5
"""The time given to a request that begins just before `max_minutes` is reached, or after."""


class DeadlineMiddleware:
    """Limits time-outs and retries to the time left.

    It sits between the downloader and Scrapy's RetryMiddleware.
    """

    def __init__(self, crawler: Crawler) -> None:
        self._inputs = spider_of(crawler).inputs

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_request(self, request: Request) -> None:
        left = max(self._inputs.seconds_left(), GRACE_SECONDS)
        request.meta["download_timeout"] = min(request.meta.get("download_timeout") or left, left)

    def process_exception(self, request: Request, exception: Exception) -> None:
        if self._inputs.seconds_left() < 0:
            request.meta["dont_retry"] = True
