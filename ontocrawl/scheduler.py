"""Serves the most promising link first. Requests are built only when their turn comes."""

from collections import deque
from typing import Self

from scrapy import Request, Spider
from scrapy.core.scheduler import BaseScheduler, Scheduler
from scrapy.crawler import Crawler
from twisted.internet.defer import Deferred

from ontocrawl.spiders.portal import spider_of


class OntologyScheduler(BaseScheduler):
    """The waiting links, their scores and the link tree belong to the route; see `navigation`.

    Requests that a user's code adds wait in Scrapy's own scheduler. The links count as priority 0.
    """

    supports_skip_dupefilter_once = True

    def __init__(self, crawler: Crawler) -> None:
        self._spider, self._stats = spider_of(crawler), crawler.stats
        self._under_way: deque[Request] = deque()  # retries and redirects
        self._added = Scheduler.from_crawler(crawler)
        self._urgent = 0
        """How many of the added ones go before the links."""

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def open(self, spider: Spider) -> Deferred[None] | None:
        opening = self._added.open(spider)
        self._urgent = len(self._added)  # those that a JOBDIR has kept
        return opening

    def close(self, reason: str) -> Deferred[None] | None:
        return self._added.close(reason)

    def __len__(self) -> int:
        return len(self._under_way) + len(self._added)

    def enqueue_request(self, request: Request) -> bool:
        if self._spider.lead_of(request):
            self._under_way.append(request)
            self._count("enqueued")
        elif self._added.enqueue_request(request):
            self._urgent += request.priority >= 0
        else:
            return False
        return True

    def has_pending_requests(self) -> bool:
        if self._under_way or (self._added.has_pending_requests() and self._may_send_added()):
            return True
        return self._spider.has_begun and self._spider.route.has_next()

    def next_request(self) -> Request | None:
        if self._urgent and (added := self._next_added()):
            return added
        if self._under_way:
            self._count("dequeued")
            return self._under_way.popleft()
        if self._spider.has_begun and (lead := self._spider.route.next_lead()):
            self._count("enqueued")
            self._count("dequeued")
            return self._spider.as_ours(self._spider.request_for(lead), lead)
        return self._next_added()

    def _may_send_added(self) -> bool:
        if (spider := self._spider).status.error:
            return False
        return self._urgent > 0 or not (spider.has_begun and spider.route.has_links_left())

    def _next_added(self) -> Request | None:
        while self._may_send_added() and (request := self._added.next_request()):
            self._urgent = max(0, self._urgent - (request.priority >= 0))
            if adopted := self._spider.adopt(request):
                return adopted
            self._stats.inc_value("dupefilter/filtered")
        return None

    def _count(self, step: str) -> None:
        self._stats.inc_value(f"scheduler/{step}")
        self._stats.inc_value(f"scheduler/{step}/memory")
