"""Ask for a page only if it has changed since the last crawl."""

from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from ontocrawl.spiders.portal import spider_of
from ontocrawl.workspace.store import CHECKSUM

_HEADERS = ("If-None-Match", "If-Modified-Since")


class ConditionalMiddleware:
    """Sets the conditional headers anew on each redirect, since validators hold for one address."""

    def __init__(self, crawler: Crawler) -> None:
        if crawler.settings.getbool("HTTPCACHE_ENABLED"):  # which would keep a 304 for the page
            raise NotConfigured
        self._spider = spider_of(crawler)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_request(self, request: Request) -> None:
        if not (lead := self._spider.lead_of(request)):
            return
        validators = self._spider.route.validators_for(lead, request.url)
        validators = None if validators and validators[0] == CHECKSUM else validators
        if validators or request.meta.get("validators"):
            request.meta["validators"] = validators
            request.meta["handle_httpstatus_list"] = [304] * bool(validators)
            for name, value in zip(_HEADERS, validators or ("", ""), strict=True):
                request.headers.pop(name, None)
                if value:
                    request.headers[name] = value.encode("latin-1")
