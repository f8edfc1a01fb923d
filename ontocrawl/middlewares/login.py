"""Add a portal's cookies and headers to the requests that go to it, and to no others."""

from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from ontocrawl.spiders.portal import spider_of


class LoginMiddleware:
    """Sits between the cookie jar and the downloader."""

    def __init__(self, crawler: Crawler) -> None:
        self._login = spider_of(crawler).inputs.login
        if not self._login:
            raise NotConfigured

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_request(self, request: Request) -> None:
        if not self._login.is_for(request.url):
            return
        request.headers.update(self._login.headers)
        jar = (request.headers.get("Cookie") or b"").decode("latin-1")
        renewed = {pair.partition("=")[0].strip() for pair in jar.split(";")}
        own = [
            f"{name}={value}" for name, value in self._login.cookies.items() if name not in renewed
        ]
        if own:
            request.headers["Cookie"] = "; ".join(filter(None, (jar, *own)))

    def process_response(self, request: Request, response: Response) -> Response:
        self._take_off(request)
        if location := response.headers.get("Location"):
            response.headers["Location"] = self._login.secrets.hide(
                location.decode("latin-1")
            ).encode("latin-1")
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        self._take_off(request)

    def _take_off(self, request: Request) -> None:
        """Redirects and retries copy a request's headers."""
        if self._login.is_for(request.url):
            for name in (*self._login.headers, "Cookie"):
                request.headers.pop(name, None)
