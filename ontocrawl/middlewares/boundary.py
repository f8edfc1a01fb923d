"""Keep every request on the portal, through redirects too."""

from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest

from ontocrawl.page.urls import clean_url
from ontocrawl.spiders.portal import spider_of


class BoundaryMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        self._navigator = spider_of(crawler).run.navigator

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
            if (refusal := self._navigator.refuse_redirect(lead, earlier, url)) is not None:
                raise IgnoreRequest(refusal)
        if url not in self._navigator.scope and not self._is_our_robots_file(url):
            raise IgnoreRequest("outside the portal")

    def _is_our_robots_file(self, url: str) -> bool:
        """A portal may include only part of a host, but that host's rules hold all the same."""
        return url.endswith("/robots.txt") and self._navigator.scope.includes_host_of(url)
