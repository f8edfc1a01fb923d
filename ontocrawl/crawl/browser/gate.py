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
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response

from ontocrawl.crawl.browser.json_paging import Exchange, path_pattern
from ontocrawl.crawl.browser.resources import CODE, DATA, Resources
from ontocrawl.navigation.queries import Press, ScriptRequests, asks_for_a_page

MAX_REQUESTS = 1000
MAX_JSON_BYTES = 32 * 2**20
"""The most requests that one page may make, and the most JSON that is kept of it."""
MAX_RELOADS = 1
NO_QUERY = "a script sent it, and it is not plainly a query"
_NOT_RETURNED = ("content-encoding", "content-length", "transfer-encoding")


class Gate:
    """Forwards or withholds the browser's requests for one page, which is downloaded already."""

    def __init__(
        self, url: str, html: str, resources: Resources, is_trusted: Callable[[str], bool]
    ) -> None:
        self._is_trusted = is_trusted
        self._url, self._html, self._resources = url, html, resources
        self.page: Page | None = None
        self._judge = ScriptRequests(url)
        self._asked: set[str] = set()
        self._loads = self._requests = self._json_bytes = 0
        self._was_pressed = self._is_closed = False
        self._fetches: set[asyncio.Task[Response]] = set()
        self.destination = ""
        """Where a script wanted to go. The crawl decides about that as about any link."""
        self.problem = ""
        """Set if the page is incomplete because the portal failed for now."""
        self.had_trouble = False
        """Whether a script broke or was refused something. That happens on sound pages too."""
        self.data_urls: list[str] = []
        """The addresses of the data that the page's scripts asked the portal for."""
        self.exchanges: list[Exchange] = []
        """The requests that were answered with JSON."""
        self.unfinished = ""
        """Why the browser left the page before it had shown everything."""
        self.refusal = ""
        """Set if the portal would not give a further part of a list."""
        self.withheld: list[tuple[str, str, str]] = []
        """The address and the method of each request that might act, and the reason."""

    @property
    def is_busy(self) -> bool:
        return bool(self._fetches)

    @property
    def further_page(self) -> str:
        """The address that a pressed pager led to, if that is a further page of the same list."""
        url = self.destination
        return url if url and self._judge.is_further_page(url) else ""

    def expect(self, press: Press, caption: str = "") -> None:
        """Judge the requests that follow as caused by this press."""
        self._judge.expect(press, caption)
        self.destination, self._was_pressed = "", press is not Press.NONE

    def give_up(self, cause: str) -> None:
        self.unfinished = self.unfinished or cause

    def start_over(self) -> str:
        """Prepare to serve the page and its data again as they came, and return its address."""
        self.expect(Press.NONE)
        self._loads = 0
        self._asked.clear()
        return self._url

    async def guard(self, page: Page) -> None:
        self.page = page
        if self._is_closed:  # while the browser started
            return await page.close()
        page.on("popup", lambda popup: popup.close())
        page.on("pageerror", lambda _: setattr(self, "had_trouble", True))
        await page.route("**", self._answer)  # the latest route comes before the handler's own
        return None

    async def close(self) -> None:
        self._is_closed = True
        if self.page:
            with suppress(PlaywrightError):
                await self.page.close()
        await asyncio.gather(*self._fetches, return_exceptions=True)

    async def _answer(self, route: Route) -> None:
        asked = route.request
        with suppress(PlaywrightError):  # the page may be closed by now
            if asked.is_navigation_request():
                await self._navigate(route)
            elif self._requests >= MAX_REQUESTS:
                self.give_up(f"it made over {MAX_REQUESTS} requests")
                await route.abort()
            elif self._is_needed(asked):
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
        elif is_main and is_same and self._loads <= MAX_RELOADS and not self._was_pressed:
            self._loads += 1  # as after setting a cookie
            await self._forward(route)
        elif is_main and is_same and self._judge.is_paging:
            self._judge.expect(Press.NONE)  # once for each press; the server keeps the position
            await self._forward(route)
        elif asked.frame.parent_frame is None and not is_main and self._posts_back(asked):
            await self._forward(route)
        else:
            self.destination = asked.url if is_main and not is_same else self.destination
            await route.fulfill(status=204)  # which leaves the browser where it is

    async def _forward(self, route: Route) -> None:
        asked = route.request
        self._requests += 1
        is_repeat = asked.url in self._asked  # so the script expects another answer
        self._asked.add(asked.url)
        fetch = asyncio.create_task(self._resources.fetch(asked, self._url, anew=is_repeat))
        self._fetches.add(fetch)
        try:
            await self._hand_over(route, fetch)
        finally:
            self._fetches.discard(fetch)

    async def _hand_over(self, route: Route, fetch: asyncio.Task[Response]) -> None:
        asked, is_own = route.request, self._is_own(route.request)
        if is_own and asked.resource_type in DATA:
            self.data_urls.append(asked.url)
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
        if asked.resource_type in DATA and response.status == 200:
            self._keep_json(asked, response.body)
        elif response.status >= 400 and response.status != 404 and self._continues_a_list(asked):
            self.refusal = f"HTTP {response.status} for further rows of its list"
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

    def _keep_json(self, asked: BrowserRequest, answer: bytes) -> None:
        if answer.lstrip()[:1] in (b"[", b"{") and self._json_bytes < MAX_JSON_BYTES:
            self._json_bytes += len(answer)
            body, text = (x.decode(errors="replace") for x in (_body(asked), answer))
            self.exchanges.append(Exchange(asked.url, asked.method, asked.headers, body, text))

    def _continues_a_list(self, asked: BrowserRequest) -> bool:
        if asked.resource_type not in DATA:
            return False
        lists = {path_pattern(each.url) for each in self.exchanges if each.lists}
        is_page = self._was_pressed and asks_for_a_page(asked.url, _body(asked))
        return is_page or path_pattern(asked.url) in lists

    def _is_needed(self, asked: BrowserRequest) -> bool:
        """Whether to forward a request. Pictures, fonts and beacons add nothing to the text."""
        if asked.resource_type in CODE and asked.method == "GET":
            return self._admits(asked, is_read=self._judge.is_code(asked.url))
        if asked.resource_type not in DATA:
            return False
        is_read = self._judge.is_read(asked.method, asked.url, _body(asked), asked.headers)
        return self._admits(asked, is_read=is_read)

    def _posts_back(self, asked: BrowserRequest) -> bool:
        """Whether a form may be posted.

        Only a pager's is: trust in an address does not cover its forms.
        """
        if self._judge.is_post_back(asked.url, _body(asked)):
            self._judge.expect(Press.NONE)  # once for each press
            return True
        return self._judge.is_paging and self._admits(asked, is_read=False)

    def _admits(self, asked: BrowserRequest, *, is_read: bool) -> bool:
        if is_read or self._is_trusted(asked.url):
            return True
        if self._is_own(asked) or (self._was_pressed and asked.method == "GET"):
            self.withheld.append((asked.url, asked.method, NO_QUERY))
        return False

    def _is_own(self, asked: BrowserRequest) -> bool:
        return asked.url.split("/")[:3] == self._url.split("/")[:3]


def _body(asked: BrowserRequest) -> bytes:
    return asked.post_data_buffer or b""
