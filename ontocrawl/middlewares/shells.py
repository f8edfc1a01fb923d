"""Answer a request for a page of an app with the app's document, if that is known."""

from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from ontocrawl.spiders.portal import spider_of


class ShellMiddleware:
    """Serves known app documents.

    It comes after the boundary and robots.txt, which hold for such a page too.
    """

    def __init__(self, crawler: Crawler) -> None:
        self._shells = spider_of(crawler).scripts.shells

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_request(self, request: Request) -> Response | None:
        lead = request.meta.get("lead")
        if not lead or request.method != "GET" or request.meta.get("met_notice"):
            return None
        html = self._shells.document_for(request.url, is_record=lead.is_record)
        headers = {"Content-Type": "text/html; charset=utf-8"}
        return (
            Response(request.url, headers=headers, body=html.encode("utf-8-sig")) if html else None
        )
