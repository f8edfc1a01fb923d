"""Bring a whole list onto the page, by scrolling and pressing "load more"."""

import asyncio
import time
from contextlib import suppress

from playwright.async_api import Error as PlaywrightError
from playwright.async_api import Page

from ontocrawl.matching.paging import direction
from ontocrawl.page.obstacles import is_shell
from ontocrawl.page.parser import parse_page
from ontocrawl.rendering.gate import Gate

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
# Links are followed by the crawl, and a form's button would submit it.
_BUTTONS = """[...document.querySelectorAll('button, [role=button], [type=button], a')].filter(
    (each) => each.checkVisibility() && !each.disabled && !each.closest('nav, header')
        && !(each.form && each.type === 'submit')
        && /^(#|javascript:|$)/.test(each.getAttribute('href') ?? ''))"""


async def unfold(page: Page, gate: Gate) -> None:
    deadline = time.monotonic() + MAX_SECONDS
    size = await _settled(page, gate, awaits_content=True)
    if not await _has_content(page, gate) and await _wait_for_timers(page):
        size = await _settled(page, gate)
    for _ in range(MAX_ROUNDS):
        if gate.destination or time.monotonic() > deadline:
            return
        await page.evaluate(f"window.__due = 0; {_SCROLL}")
        texts = await page.evaluate(f"{_BUTTONS}.map((each) => each.innerText || each.value || '')")
        if more := [n for n, text in enumerate(texts) if _loads_more(text)]:
            await page.evaluate(f"{_BUTTONS}[{more[-1]}]?.click()")
        await asyncio.sleep(2 * _TICK_SECONDS)  # scrolling is told at the next frame
        await _wait_for_timers(page)
        before, size = size, await _settled(page, gate)
        gate.destination = ""  # a button that leaves the page is no redirect
        if size <= before:
            return


def _loads_more(text: str) -> bool:
    """Also "Load more courses"."""
    return "more" in (direction(text.strip()), direction(" ".join(text.split()[:2])))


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
    return bool(gate.destination) or not is_shell(parse_page(await page.content()))
