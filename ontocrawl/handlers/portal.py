"""Wraps the project's download handler and adds the login, so nothing above it sees a secret."""

import logging
from typing import ClassVar, Self

from scrapy import Request
from scrapy.core.downloader.handlers import DownloadHandlerProtocol
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.utils.misc import build_from_crawler, load_object

from ontocrawl.handlers.saved import SavedPagesHandler
from ontocrawl.spiders.portal import spider_of

PROJECT_HANDLERS = "WRAPPED_DOWNLOAD_HANDLERS"
"""The setting that keeps what `DOWNLOAD_HANDLERS` held."""


class PortalHandler:
    lazy = False
    scheme: ClassVar[str]

    def __init__(self, crawler: Crawler) -> None:
        spider, settings = spider_of(crawler), crawler.settings
        self._crawler, self._login, self._pace = crawler, spider.inputs.login, spider.pace
        self._browser: DownloadHandlerProtocol | None = None
        self._inner: DownloadHandlerProtocol
        if spider.inputs.saved:
            self._inner = SavedPagesHandler(spider.inputs.saved)
        else:
            own = settings.getdict(PROJECT_HANDLERS).get(self.scheme)
            handler = load_object(own or settings["DOWNLOAD_HANDLERS_BASE"][self.scheme])
            self._inner = build_from_crawler(handler, crawler)
        self._inner_log = logging.getLogger(type(self._inner).__module__)
        self._inner_log.addFilter(self._hide)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def download_request(self, request: Request) -> Response:
        if request.meta.get("playwright_context") == "ontocrawl":
            from ontocrawl.handlers.browser import BrowserHandler

            self._browser = self._browser or BrowserHandler(self._crawler)
            return await self._browser.download_request(request)
        await self._pace.wait_for_turn(request)
        if not (self._login and self._login.is_for(request.url)):
            return await self._inner.download_request(request)
        real = self._logged_in(request)
        response = await self._inner.download_request(real)
        request.meta.update(real.meta)  # the throttle reads the latency there
        if location := response.headers.get("Location"):
            hidden = self._login.secrets.hide(location.decode("latin-1"))
            response.headers["Location"] = hidden.encode("latin-1")
        return response.replace(url=request.url, request=None)

    async def close(self) -> None:
        self._inner_log.removeFilter(self._hide)
        for handler in filter(None, (self._browser, self._inner)):
            await handler.close()

    def _logged_in(self, request: Request) -> Request:
        """Return a copy with the login's headers and cookies, and its token where a link had it."""
        login, reveal = self._login, self._login.secrets.reveal
        body = reveal(f"?{request.body.decode('latin-1')}")[1:].encode("latin-1")
        real = request.replace(url=reveal(request.url), body=body)
        real.headers.update(login.headers)
        jar = (request.headers.get("Cookie") or b"").decode("latin-1")
        renewed = {pair.partition("=")[0].strip() for pair in jar.split(";")}
        if own := [f"{name}={x}" for name, x in login.cookies.items() if name not in renewed]:
            real.headers["Cookie"] = "; ".join(filter(None, (jar, *own)))
        return real

    def _hide(self, record: logging.LogRecord) -> bool:
        record.msg, record.args = self._login.secrets.hide(record.getMessage()), None
        return True


class HttpHandler(PortalHandler):
    scheme = "http"


class HttpsHandler(PortalHandler):
    scheme = "https"
