"""A browser that is started when the first page needs it. Until then it costs nothing."""

import asyncio
import logging
import os
import shutil
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from playwright.async_api import Error as PlaywrightError
from playwright.async_api import Page
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy_playwright.handler import ScrapyPlaywrightDownloadHandler

from ontocrawl.crawl.browser.gate import Gate
from ontocrawl.crawl.browser.resources import Resources
from ontocrawl.crawl.browser.unfolding import unfold
from ontocrawl.crawl.browser.view import SCRIPT

MAX_SECONDS = 360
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


class RenderError(Exception):
    """Its text says why, in a user's words."""


class NoBrowserError(RenderError):
    pass


class Browser:
    def __init__(self, crawler: Crawler, is_trusted: Callable[[str], bool]) -> None:
        self._is_trusted = is_trusted
        self._crawler, self._resources = crawler, Resources(crawler)
        self._max_tags = crawler.settings.getint("ONTOCRAWL_MAX_TAGS")
        self._starting: asyncio.Task[None] | None = None
        self._turn = asyncio.Semaphore(crawler.settings.getint("CONCURRENT_REQUESTS"))
        # It logs each failure with a traceback; we tell of them in the summary.
        logging.getLogger("scrapy-playwright").setLevel(logging.ERROR)
        self._handler = ScrapyPlaywrightDownloadHandler.from_crawler(crawler)
        given = self._handler.config.launch_options
        self._handler.config.launch_options = {
            "executable_path": next(filter(None, map(shutil.which, _PROGRAMS)), None),
            "chromium_sandbox": not hasattr(os, "geteuid") or os.geteuid() != 0,
            "handle_sigint": False,
            **given,
            "args": [*_OFFLINE, *given.get("args", ())],
        }

    async def render(
        self, url: str, html: str, work: Callable[[Page, Gate], Awaitable[str]] | None = None
    ) -> tuple[str, Gate]:
        """The page once its scripts have run, and the gate, which knows what they did."""
        self._starting = self._starting or asyncio.create_task(self._start())
        await self._starting
        async with self._turn:
            if not self._crawler.engine.running:
                raise RenderError("interrupted")
            gate = Gate(url, html, self._resources, self._is_trusted)
            request = Request(url, meta=self._options(gate))
            limit = asyncio.timeout(MAX_SECONDS)
            watch = asyncio.create_task(self._end_with_the_crawl(limit))
            try:
                async with limit:
                    await self._handler.download_request(request)
                    page: Page = request.meta["playwright_page"]
                    shown = work(page, gate) if work else unfold(page, gate, self._max_tags)
                    html = await shown
            except TimeoutError:
                cause = "interrupted" if watch.done() else "its scripts did not finish"
                raise RenderError(cause) from None
            except (PlaywrightError, RecursionError, ValueError):  # or lxml on what it built
                raise RenderError("the browser failed on it") from None
            finally:
                watch.cancel()
                await gate.close()
        if gate.problem:
            raise RenderError(gate.problem)
        return html, gate

    async def close(self) -> None:
        with suppress(PlaywrightError):
            await self._handler.close()

    async def _end_with_the_crawl(self, limit: asyncio.Timeout) -> None:
        """A page with an endless script answers nothing, so it cannot be asked to stop."""
        while self._crawler.engine.running:
            await asyncio.sleep(0.2)
        if not limit.expired():
            limit.reschedule(0)

    async def _start(self) -> None:
        # Both are private; the handler would do the first when the crawl starts, needed or not.
        try:
            await self._handler._launch()
            await self._handler._maybe_launch_browser()
        except PlaywrightError as error:
            cause = error.message.partition("\n")[0]
            is_missing = "doesn't exist" in error.message
            raise NoBrowserError(
                _HOW_TO_GET_ONE if is_missing else f"the browser did not start ({cause})"
            ) from None

    def _options(self, gate: Gate) -> dict[str, Any]:
        context = {
            "user_agent": self._crawler.settings["USER_AGENT"],
            "service_workers": "block",
            "accept_downloads": False,
            "viewport": {"width": 1600, "height": 1400},  # a grid draws only the cells in sight
            "reduced_motion": "reduce",
        }

        async def prepare(page: Page, _: Request) -> None:
            await gate.guard(page)
            await page.add_init_script(SCRIPT)

        return {
            "playwright": True,
            "playwright_include_page": True,
            "playwright_context_kwargs": context,
            "playwright_page_init_callback": prepare,
            "playwright_page_goto_kwargs": {"wait_until": "commit", "timeout": 0},
        }
