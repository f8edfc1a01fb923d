"""Keep every request on the portal, through redirects too."""

from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest

from ontocrawl.page.urls import clean_url
from ontocrawl.spiders.portal import spider_of


class BoundaryMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        self._run = spider_of(crawler).run

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_request(self, request: Request) -> None:
        try:
            url = clean_url(request.url)
        except ValueError:
            raise IgnoreRequest("redirected to a malformed address") from None
        earlier, lead = request.meta.get("redirect_urls"), request.meta.get("lead")
        if lead and earlier and request.meta.get("boundary_checked") != url:
            request.meta["boundary_checked"] = url  # a retry is not a second visit
            if (refusal := self._run.refuse_redirect(lead, earlier, url)) is not None:
                raise IgnoreRequest(refusal)
        # RFC 9309 has a robots.txt that moved followed to its new place, on whatever host.
        is_robots_file = (
            request.meta.get("dont_obey_robotstxt") and "robots" in url.rpartition("/")[2]
        )
        if not self._run.covers(url) and not is_robots_file:
            raise IgnoreRequest("outside the portal")
