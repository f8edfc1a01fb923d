"""Bring a whole list onto the page, by scrolling and pressing "load more"."""

import asyncio
import time
from contextlib import suppress

from playwright.async_api import Error as PlaywrightError
from playwright.async_api import Page

from ontocrawl.crawl.browser.gate import Gate
from ontocrawl.crawl.browser.pressing import press_more, press_on_trial
from ontocrawl.page.obstacles import is_shell
from ontocrawl.page.parser import MAX_PARTS, count_parts, parse_page

MAX_ROUNDS = 50
MAX_SECONDS = 120
MAX_SETTLING_SECONDS = 30
QUIET_SECONDS, FIRST_QUIET_SECONDS = 0.3, 2.0
"""How long nothing must happen; longer while a page has shown nothing new yet."""
_TICK_SECONDS = 0.05
# A script may put its work off, to wait for more scrolling or to show a spinner.
WATCH_TIMERS = """{
    const set = setTimeout;
    window.__due = 0;
    window.setTimeout = (work, delay, ...rest) => {
        if (delay <= 5000) window.__due = Math.max(window.__due, performance.now() + +delay);
        return set(work, delay, ...rest);
    };
}"""
_SIZE = "document.body?.querySelectorAll('*').length ?? 0"
_SCROLL = """for (const box of document.querySelectorAll('html, body, main, div, ul'))
    if (box && box.scrollHeight > box.clientHeight) box.scrollTop = box.scrollHeight"""


async def unfold(page: Page, gate: Gate) -> str:
    """Returns the page's HTML at its fullest."""
    deadline = time.monotonic() + MAX_SECONDS
    size = await _settled(page, gate, awaits_content=True)
    if not await _has_content(page, gate) and await _wait_for_timers(page):
        size = await _settled(page, gate)
    for _ in range(MAX_ROUNDS):
        if gate.destination:
            return await page.content()
        if time.monotonic() > deadline:
            break
        await page.evaluate(f"window.__due = 0; {_SCROLL}")
        await press_more(page)
        before, size = size, await _after_a_move(page, gate)
        if size <= before:
            html, gate.only_paging = await page.content(), True
            if (
                not await press_on_trial(page)
                or (size := await _after_a_move(page, gate)) <= before
            ):
                return html
            gate.only_paging = False
    gate.is_still_growing = True
    return await page.content()


async def _after_a_move(page: Page, gate: Gate) -> int:
    await asyncio.sleep(2 * _TICK_SECONDS)  # scrolling is told at the next frame
    await _wait_for_timers(page)
    size = await _settled(page, gate)
    gate.destination = ""  # a button that leaves the page is no redirect
    return size


async def _wait_for_timers(page: Page) -> bool:
    """For those that are set by now, not for those that they set in turn. False if none was."""
    left: float = 0
    with suppress(PlaywrightError):  # it is leaving
        left = await page.evaluate("Math.min(5000, window.__due - performance.now()) || 0")
    await asyncio.sleep(max(0, left) / 1000)
    return left > 0


async def _settled(page: Page, gate: Gate, *, awaits_content: bool = False) -> int:
    """The number of its elements, once that stays the same and nothing is being fetched."""
    began = changed = time.monotonic()
    size = -1
    while (now := time.monotonic()) < began + MAX_SETTLING_SECONDS:
        before = size
        with suppress(PlaywrightError):  # it is reloading
            size = await page.evaluate(_SIZE)
        if gate.is_busy or size != before:
            changed = now
        has_waited = now > changed + QUIET_SECONDS
        if has_waited and (
            not awaits_content
            or now > changed + FIRST_QUIET_SECONDS
            or await _has_content(page, gate)
        ):
            break
        await asyncio.sleep(_TICK_SECONDS)
    return size


async def _has_content(page: Page, gate: Gate) -> bool:
    html = await page.content()
    return bool(gate.destination) or count_parts(html) > MAX_PARTS or not is_shell(parse_page(html))
