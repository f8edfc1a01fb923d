"""Every request of the browser's goes through Scrapy's downloader, or nowhere.

So the boundary, robots.txt, the throttle, the size limit and the login hold for it, redirects
included, and the browser never sees a secret.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from playwright.async_api import Error as PlaywrightError
from playwright.async_api import Page, Route
from playwright.async_api import Request as BrowserRequest
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK

from ontocrawl.navigation.orders import is_order
from ontocrawl.navigation.queries import asks_for_a_page, is_query

MAX_REQUESTS = 300
"""For one page."""
MAX_CACHE_BYTES = 64 * 2**20
MAX_RELOADS = 1
_CODE, _DATA = ("script", "stylesheet"), ("xhr", "fetch")
NO_QUERY = "a script sent it, and it is not plainly a query"
_NOT_FORWARDED = ("cookie", "accept-encoding", "content-length", "host", "user-agent")
_NOT_RETURNED = ("content-encoding", "content-length", "transfer-encoding")


class Resources:
    """Scripts and styles are the same for every page, and are fetched once."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._cache: dict[str, Response] = {}
        self._room = MAX_CACHE_BYTES

    async def fetch(self, asked: BrowserRequest, page: str) -> Response:
        is_code = asked.resource_type in _CODE
        if is_code and asked.url in self._cache:
            return self._cache[asked.url]
        if not self._crawler.engine.running:
            raise IgnoreRequest("interrupted")
        headers = await asked.all_headers()
        pairs = (pair.strip().partition("=") for pair in headers.get("cookie", "").split(";"))
        # The page itself may be fetched again, but only from the portal.
        meta = {"may_act": is_code} | ({} if asked.is_navigation_request() else {"needed_by": page})
        request = Request(
            asked.url,
            NO_CALLBACK,
            asked.method,
            {name: value for name, value in headers.items() if name not in _NOT_FORWARDED},
            asked.post_data_buffer or b"",
            {name: value for name, _, value in pairs if name},
            meta,
        )
        response = await self._crawler.engine.download_async(request)
        if is_code and response.status < 500 and len(response.body) <= self._room:
            self._cache[asked.url] = response
            self._room -= len(response.body)
        return response


class Gate:
    """For one page, which has been downloaded already."""

    def __init__(
        self, url: str, html: str, resources: Resources, is_trusted: Callable[[str], bool]
    ) -> None:
        self._is_trusted = is_trusted
        self._url, self._html, self._resources = url, html, resources
        self._page: Page | None = None
        self._asked = {url.partition("?")[0]}
        self._loads = self._requests = 0
        self._fetches: set[asyncio.Task[Response]] = set()
        self.destination = ""
        """Where a script wanted to go. The crawl decides about that as about any link."""
        self.problem = ""
        """Set if the page is incomplete because the portal failed for now."""
        self.had_trouble = False
        """Whether a script broke or was refused something. That happens on sound pages too."""
        self.asked_for_data = False
        self.only_paging = False
        """Set while an unknown button is tried: it may ask only for more of what the page has."""
        self.is_still_growing = False
        self.withheld: list[tuple[str, str, str]] = []
        """The address and the method of each request that might act, and the reason."""

    @property
    def is_busy(self) -> bool:
        return bool(self._fetches)

    async def guard(self, page: Page, _: Request) -> None:
        self._page = page
        page.on("popup", lambda popup: popup.close())
        page.on("pageerror", lambda _: setattr(self, "had_trouble", True))
        await page.route("**", self._answer)  # the latest route comes before the handler's own

    async def close(self) -> None:
        if self._page:
            with suppress(PlaywrightError):
                await self._page.close()
        await asyncio.gather(*self._fetches, return_exceptions=True)

    async def _answer(self, route: Route) -> None:
        asked = route.request
        with suppress(PlaywrightError):  # the page may be closed by now
            if asked.is_navigation_request():
                await self._navigate(route)
            elif self._is_needed(asked) and self._requests < MAX_REQUESTS:
                await self._forward(route)
            else:
                await route.abort()

    async def _navigate(self, route: Route) -> None:
        asked = route.request
        is_main = asked.frame.parent_frame is None and asked.method == "GET"
        is_same = asked.url.partition("#")[0] == self._url.partition("#")[0]
        if is_main and not self._loads:
            self._loads += 1
            await route.fulfill(body=self._html, content_type="text/html; charset=utf-8")
        elif is_main and is_same and self._loads <= MAX_RELOADS:  # as after setting a cookie
            self._loads += 1
            await self._forward(route)
        else:
            self.destination = asked.url if is_main and not is_same else self.destination
            await route.fulfill(status=204)  # which leaves the browser where it is

    async def _forward(self, route: Route) -> None:
        asked = route.request
        self._requests += 1
        fetch = asyncio.create_task(self._resources.fetch(asked, self._url))
        self._fetches.add(fetch)
        try:
            await self._hand_over(route, fetch)
        finally:
            self._fetches.discard(fetch)

    async def _hand_over(self, route: Route, fetch: asyncio.Task[Response]) -> None:
        is_own = route.request.url.split("/")[:3] == self._url.split("/")[:3]
        self.asked_for_data |= is_own and route.request.resource_type in _DATA
        try:
            response = await fetch
        except Exception as error:
            self.had_trouble |= is_own
            if is_own and not isinstance(error, IgnoreRequest):
                self.problem = "a script or its data could not be fetched"
            return await route.abort()
        self.had_trouble |= response.status >= 400
        if is_own and (response.status >= 500 or response.status == 429):
            self.problem = f"HTTP {response.status} for a script or its data"
        headers = {
            # Only cookies may take several lines: for another header the browser waits for ever.
            name.decode("latin-1").lower(): joined.decode("latin-1")
            for name, values in response.headers.items()
            for joined in [(b"\n" if name == b"Set-Cookie" else b", ").join(values)]
        }
        # A redirect that is still unresolved would be followed by the browser itself.
        status = 502 if 300 <= response.status < 400 else response.status
        kept = {name: value for name, value in headers.items() if name not in _NOT_RETURNED}
        return await route.fulfill(status=status, headers=kept, body=response.body)

    def _is_needed(self, asked: BrowserRequest) -> bool:
        """Pictures, fonts and beacons add nothing to the text."""
        if asked.resource_type not in _DATA:
            return asked.resource_type in _CODE and asked.method == "GET"
        if self._is_trusted(asked.url) or self._is_read(asked):
            return True
        if asked.url.split("/")[:3] == self._url.split("/")[:3]:
            self.withheld.append((asked.url, asked.method, NO_QUERY))
        return False

    def _is_read(self, asked: BrowserRequest) -> bool:
        body = asked.post_data_buffer or b""
        path = asked.url.partition("?")[0]
        if self.only_paging and not (path in self._asked and asks_for_a_page(asked.url, body)):
            return False
        self._asked.add(path)
        if asked.method == "POST":
            return is_query(asked.url, body, asked.headers)
        return asked.method in ("GET", "HEAD") and not is_order(asked.url)
