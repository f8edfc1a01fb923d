"""Fetch what the browser asks for through Scrapy's downloader, and only once where that is safe."""

from collections import OrderedDict
from typing import NamedTuple

from playwright.async_api import Request as BrowserRequest
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK

MAX_CACHE_BYTES = 64 * 2**20
CODE, DATA = ("script", "stylesheet"), ("xhr", "fetch")
_NOT_FORWARDED = ("cookie", "accept-encoding", "content-length", "host", "user-agent")
_ANY = ""


class _Kept(NamedTuple):
    response: Response
    document: str
    """The address of the document that the response is valid for, or `_ANY`."""


class Resources:
    """Fetches and caches what pages load.

    Scripts and styles are shared by all pages. Data is shared by the routes of one document, and by
    all pages once two of them have got the same.
    """

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._cache: OrderedDict[str, _Kept] = OrderedDict()
        self._size = 0

    async def fetch(self, asked: BrowserRequest, page: str, *, anew: bool) -> Response:
        is_code, document = asked.resource_type in CODE, page.partition("#")[0]
        is_data = asked.resource_type in DATA and asked.method == "GET" and not anew
        kept = self._cache.get(asked.url) if is_code or is_data else None
        if kept and kept.document in (_ANY, document):
            self._cache.move_to_end(asked.url)
            return kept.response
        response = await self._download(asked, page)
        if (is_code and response.status < 500) or (is_data and response.status == 200):
            is_common = is_code or (kept and kept.response.body == response.body)
            self._keep(asked.url, _Kept(response, _ANY if is_common else document))
        return response

    def _keep(self, url: str, kept: _Kept) -> None:
        if earlier := self._cache.pop(url, None):
            self._size -= len(earlier.response.body)
        self._cache[url] = kept
        self._size += len(kept.response.body)
        while self._size > MAX_CACHE_BYTES:
            self._size -= len(self._cache.popitem(last=False)[1].response.body)

    async def _download(self, asked: BrowserRequest, page: str) -> Response:
        if not self._crawler.engine.running:
            raise IgnoreRequest("interrupted")
        headers = await asked.all_headers()
        pairs = (pair.strip().partition("=") for pair in headers.get("cookie", "").split(";"))
        # The page itself may be fetched again, but only from the portal.
        meta: dict[str, object] = {} if asked.is_navigation_request() else {"needed_by": page}
        request = Request(
            asked.url,
            NO_CALLBACK,
            asked.method,
            {name: value for name, value in headers.items() if name not in _NOT_FORWARDED},
            asked.post_data_buffer or b"",
            {name: value for name, _, value in pairs if name},
            meta | {"may_act": asked.resource_type in CODE},
        )
        return await self._crawler.engine.download_async(request)
