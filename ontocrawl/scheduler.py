"""Serves the most promising link first. Requests are built only when their turn comes."""

from collections import deque
from typing import Self

from scrapy import Request
from scrapy.core.scheduler import BaseScheduler
from scrapy.crawler import Crawler

from ontocrawl.spiders.portal import spider_of


class OntologyScheduler(BaseScheduler):
    """The waiting links, their scores and the link tree belong to the route; see `navigation`."""

    def __init__(self, crawler: Crawler) -> None:
        self._spider = spider_of(crawler)
        self._under_way: deque[Request] = deque()  # retries and redirects

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def enqueue_request(self, request: Request) -> bool:
        self._under_way.append(request)
        return True

    def has_pending_requests(self) -> bool:
        return bool(self._under_way) or self._spider.route.has_next()

    def next_request(self) -> Request | None:
        if self._under_way:
            return self._under_way.popleft()
        lead = self._spider.route.next_lead()
        return self._spider.request_for(lead) if lead else None
