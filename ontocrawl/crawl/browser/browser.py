"""Run a page that has been downloaded, by a request to scrapy-playwright's download handler."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from playwright.async_api import Error as PlaywrightError
from playwright.async_api import Page
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http.request import NO_CALLBACK

from ontocrawl.crawl.browser.gate import Gate
from ontocrawl.crawl.browser.resources import Resources
from ontocrawl.crawl.browser.unfolding import unfold
from ontocrawl.crawl.browser.view import SCRIPT

MAX_SECONDS = 360
_SENDS_NOTHING = {
    "download_slot": "browser",
    "autothrottle_dont_adjust_delay": True,
    "dont_cache": True,
    "dont_merge_cookies": True,
    "dont_obey_robotstxt": True,
    "dont_retry": True,
}
"""The meta of a render request. The gate answers it from memory, so the portal never sees it."""


class RenderError(Exception):
    """A page could not be rendered. The message says why, in a user's words."""


class NoBrowserError(RenderError):
    pass


class Browser:
    def __init__(self, crawler: Crawler, is_trusted: Callable[[str], bool]) -> None:
        self._is_trusted = is_trusted
        self._crawler, self._resources = crawler, Resources(crawler)
        self._max_tags = crawler.settings.getint("ONTOCRAWL_MAX_TAGS")
        self._turn = asyncio.Semaphore(crawler.settings.getint("CONCURRENT_REQUESTS"))

    async def render(
        self, url: str, html: str, work: Callable[[Page, Gate], Awaitable[str]] | None = None
    ) -> tuple[str, Gate]:
        """Return the HTML once the scripts have run, and the gate, which knows what they did."""
        async with self._turn:
            if not self._crawler.engine.running:
                raise RenderError("interrupted")
            gate = Gate(url, html, self._resources, self._is_trusted)
            request = Request(url, NO_CALLBACK, meta=self._options(gate) | _SENDS_NOTHING)
            limit = asyncio.timeout(MAX_SECONDS)
            watch = asyncio.create_task(self._end_with_the_crawl(limit))
            try:
                async with limit:
                    await self._crawler.engine.download_async(request)
                    if not (page := gate.page):
                        raise RenderError("a middleware kept it from the browser")
                    shown = work(page, gate) if work else unfold(page, gate, self._max_tags)
                    html = await shown
            except TimeoutError:
                cause = "interrupted" if watch.done() else "its scripts did not finish"
                raise RenderError(cause) from None
            except (PlaywrightError, RecursionError, ValueError):  # or lxml on what it built
                raise RenderError("the browser failed on it") from None
            except Exception:
                if self._crawler.crawling:
                    raise
                raise RenderError("interrupted") from None  # Ctrl-C may have ended its driver
            finally:
                watch.cancel()
                await gate.close()
        if gate.problem:
            raise RenderError(gate.problem)
        return html, gate

    async def _end_with_the_crawl(self, limit: asyncio.Timeout) -> None:
        """Expire `limit` when the crawl stops: a page in an endless script cannot be asked to."""
        while self._crawler.engine.running:
            await asyncio.sleep(0.2)
        if not limit.expired():
            limit.reschedule(0)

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
            "playwright_context": "ontocrawl",
            "playwright_include_page": True,
            "playwright_context_kwargs": context,
            "playwright_page_init_callback": prepare,
            "playwright_page_goto_kwargs": {"wait_until": "commit", "timeout": 0},
        }
