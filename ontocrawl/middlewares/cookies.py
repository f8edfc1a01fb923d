"""Cookies. Scrapy's own middleware downloads the public suffix list, and no setting stops that."""

from collections import defaultdict
from collections.abc import Iterator
from http.cookiejar import Cookie, DefaultCookiePolicy
from typing import Any, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response
from scrapy.http.cookies import CookieJar
from scrapy.utils.python import to_unicode

from ontocrawl.navigation.domains import domain_splitter


class _NoPublicSuffix(DefaultCookiePolicy):
    def set_ok_domain(self, cookie: Cookie, request: Any) -> bool:
        domain = cookie.domain.removeprefix(".")
        if cookie.domain_specified and domain == request.origin_req_host:
            cookie.domain = cookie.domain if domain_splitter()(domain).domain else domain
            return True
        is_public = cookie.domain_specified and not domain_splitter()(domain).domain
        return not is_public and super().set_ok_domain(cookie, request)


class CookiesMiddleware:
    """Keeps cookies. It heeds `Request.cookies`, `cookiejar` and `dont_merge_cookies`."""

    def __init__(self) -> None:
        self.jars: dict[object, CookieJar] = defaultdict(lambda: CookieJar(_NoPublicSuffix()))

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not crawler.settings.getbool("COOKIES_ENABLED"):
            raise NotConfigured
        return cls()

    def process_request(self, request: Request) -> None:
        if request.meta.get("dont_merge_cookies"):
            return
        jar = self.jars[request.meta.get("cookiejar")]
        if request.cookies:
            as_set = Response(request.url, headers={"Set-Cookie": list(_lines_of(request))})
            jar.extract_cookies(as_set, request)
        request.headers.pop("Cookie", None)
        jar.add_cookie_header(request)

    def process_response(self, request: Request, response: Response) -> Response:
        if "Set-Cookie" in response.headers and not request.meta.get("dont_merge_cookies"):
            self.jars[request.meta.get("cookiejar")].extract_cookies(response, request)
        return response


def _lines_of(request: Request) -> Iterator[str]:
    """Yield a request's own cookies as `Set-Cookie` lines."""
    given: Any = request.cookies
    short = given.items() if isinstance(given, dict) else None
    for cookie in [{"name": name, "value": x} for name, x in short] if short else given:
        said = {key: to_unicode(x) if isinstance(x, bytes) else x for key, x in cookie.items()}
        parts = [f"{said['name']}={said['value']}"]
        parts += (f"{key}={said[key]}" for key in ("domain", "path") if said.get(key))
        is_secure = said.get("secure", request.url.startswith("https:"))
        yield "; ".join(parts + ["Secure"] * bool(is_secure))
