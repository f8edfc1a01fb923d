"""The waits that a server asks for, on top of Scrapy's own throttle."""

import asyncio
import math
import time

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.utils.httpobj import urlparse_cached

from ontocrawl.crawl.status import Status
from ontocrawl.spiders.problems import PageLost


class Pace:
    def __init__(self, crawler: Crawler, status: Status) -> None:
        self._crawler, self._status = crawler, status
        self.quiet_until = 0.0
        """When the wait that `Retry-After` asked for ends, on the monotonic clock."""
        self.delays: dict[str | None, float] = {}
        """Each host's `Crawl-delay`."""
        self._last_sent: dict[str | None, float] = {}

    async def wait_for_turn(self, request: Request) -> None:
        host = urlparse_cached(request).hostname
        while (wait := self._free_at(host) - time.monotonic()) > 0:
            if self._status.error or not self._crawler.engine.running:
                raise PageLost("the server asked us to wait")
            await asyncio.sleep(min(wait, 0.5))
        self._last_sent[host] = time.monotonic()

    def _free_at(self, host: str | None) -> float:
        after_delay = self._last_sent.get(host, -math.inf) + self.delays.get(host, 0)
        return max(self.quiet_until, after_delay)
