"""scrapy-playwright's download handler, started by the first page that needs it."""

import asyncio
import copy
import logging
import os
import shutil
from contextlib import suppress

from playwright.async_api import Browser
from playwright.async_api import Error as PlaywrightError
from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.settings import Settings
from scrapy.signalmanager import SignalManager
from scrapy_playwright.handler import ScrapyPlaywrightDownloadHandler
from scrapy_playwright.provider import PlaywrightBrowserProvider

from ontocrawl.crawl.browser.browser import NoBrowserError, RenderError

_PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
# The browser has no network of its own: whatever it loads, it is handed by the gate.
_OFFLINE = [
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
_HOW_TO_GET_ONE = "no browser is installed; install Chromium, or run: playwright install chromium"


class BrowserHandler:
    lazy = True

    def __init__(self, crawler: Crawler) -> None:
        # It logs each failure with a traceback; we tell of them in the summary.
        logging.getLogger("scrapy-playwright").setLevel(logging.ERROR)
        # It starts on `engine_started`, which is long past. So it gets signals of its own.
        own = copy.copy(crawler)
        own.signals, own.settings = SignalManager(own), _for_the_browser(crawler.settings)
        self._handler = ScrapyPlaywrightDownloadHandler.from_crawler(own)
        self._starting = asyncio.create_task(
            own.signals.send_catch_log_async(signals.engine_started)
        )

    async def download_request(self, request: Request) -> Response:
        await asyncio.shield(self._starting)
        response: Response = await self._handler.download_request(request)
        return response

    async def close(self) -> None:
        await self._starting
        with suppress(Exception):
            await self._handler.close()


class _Provider(PlaywrightBrowserProvider):  # type: ignore[misc]
    _failure = ""

    async def start(self) -> None:
        with suppress(Exception):  # Playwright raises nothing more specific
            await super().start()

    async def launch_browser(self) -> Browser:
        if not self.playwright:  # as when Ctrl-C reaches its driver too
            raise RenderError("the browser's driver did not start")
        try:
            if not self._failure:
                browser: Browser = await super().launch_browser()
                return browser
        except PlaywrightError as error:
            cause = "the browser did not start ({})".format(error.message.partition("\n")[0])
            self._failure = _HOW_TO_GET_ONE if "doesn't exist" in error.message else cause
        raise NoBrowserError(self._failure)


def _for_the_browser(project: Settings) -> Settings:
    """Return settings for our own browser.

    The project may use scrapy-playwright itself, with contexts and a browser of its choice.
    """
    given = project.getdict("PLAYWRIGHT_LAUNCH_OPTIONS")
    options = {
        "executable_path": next(filter(None, map(shutil.which, _PROGRAMS)), None),
        "chromium_sandbox": not hasattr(os, "geteuid") or os.geteuid() != 0,
        "handle_sigint": False,
        **given,
        "args": [*_OFFLINE, *given.get("args", ())],
    }
    return Settings(
        {
            "CONCURRENT_REQUESTS": project["CONCURRENT_REQUESTS"],
            "PLAYWRIGHT_BROWSER_PROVIDER": _Provider,
            "PLAYWRIGHT_LAUNCH_OPTIONS": options,
        }
    )
