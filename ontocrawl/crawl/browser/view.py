"""One page in the browser: waiting for it, moving in it, and reading what it shows."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import suppress
from importlib.resources import files
from typing import Any

from playwright.async_api import Error as PlaywrightError
from playwright.async_api import Page

from ontocrawl.crawl.browser.gate import Gate
from ontocrawl.crawl.browser.grids import make_plain_tables
from ontocrawl.crawl.browser.json_paging import Exchange
from ontocrawl.crawl.browser.pressing import Clickable, subject_of
from ontocrawl.navigation.queries import Press
from ontocrawl.page.obstacles import is_shell
from ontocrawl.page.parser import MAX_PARTS, count_parts, parse_html, parse_page
from ontocrawl.page.tree import Element

SCRIPT = (files("ontocrawl.crawl.browser") / "view.js").read_text("utf-8")
"""The helpers that a `View` calls, which the page needs as an init script."""
MAX_SECONDS, MAX_MOVES = 240, 400
MAX_SETTLING_SECONDS = 30
QUIET_SECONDS, FIRST_QUIET_SECONDS = 0.3, 2.0
"""How long a page must be idle to count as settled; longer while it has shown nothing new."""
_TICK_SECONDS, _MIN_LOOKS = 0.05, 5
"""The time between looks at a page, and how many must find it unchanged.

On a busy machine, time passes in which the page has not run. A look proves that it has.
"""
_FETCH = """([url, method, headers, body]) => fetch(url, { method, headers, body: body || null })
    .then((reply) => reply.text()).then(() => 0, () => 0)"""


class View:
    def __init__(self, page: Page, gate: Gate) -> None:
        self._page, self.gate = page, gate
        self._deadline, self._moves = time.monotonic() + MAX_SECONDS, 0
        self._may_act_late = False
        self.is_as_loaded = True
        """False once the list has been scrolled, paged or clicked."""

    def may_go_on(self) -> bool:
        """Count a move, and return whether the limits allow it.

        If not, mark the page as unfinished.
        """
        self._moves += 1
        if self._moves > MAX_MOVES:
            self.gate.give_up(f"it was still growing after {MAX_MOVES} scrolls and presses")
        return self._moves <= MAX_MOVES and not self.is_overdue()

    def is_overdue(self) -> bool:
        is_late = time.monotonic() > self._deadline
        if is_late:
            self.gate.give_up("it was still growing when its time ran out")
        return is_late

    async def arrive(self) -> None:
        await self._settle(awaits_content=True)
        if not await self._has_content() and await self.wait_for_timers():
            await self._settle()

    async def start_over(self) -> None:
        """Load the page again, from what has been fetched."""
        await self._call("release")
        await self._call("forget")
        await self._page.goto("about:blank")
        await self._page.goto(self.gate.start_over(), wait_until="commit", timeout=0)
        await self.arrive()
        self.is_as_loaded = True

    async def snapshot(self) -> Element:
        root = parse_html(await self._call("snapshot"))
        make_plain_tables(root)
        return root

    async def outcomes(self) -> AsyncIterator[Element]:
        """Yield a snapshot after a move and, on request, another after the pending timers."""
        await self._settle()
        yield await self.snapshot()
        if await self.wait_for_timers():
            await self._settle()
            yield await self.snapshot()

    async def controls(self) -> list[Clickable]:
        return [Clickable(**each) for each in await self._call("controls")]

    async def adjoins_list(self, control: Clickable, press: Press) -> bool:
        is_pager = press in (Press.NEXT, Press.NUMBER)
        return bool(await self._call("adjoinsList", [control.place, is_pager]))

    async def scroll(self) -> bool:
        """Scroll down, and return False if the page was at its end."""
        if self._may_act_late:  # what a press has put off must not pass for the page's own doing
            await self.wait_for_timers()
        self._may_act_late = False
        self.gate.expect(Press.NONE)
        has_moved = bool(await self._call("scroll"))
        self.is_as_loaded &= not has_moved
        return has_moved

    async def press(self, control: Clickable, press: Press) -> None:
        self.gate.expect(press, subject_of(control))
        self._may_act_late |= press is Press.TAB
        self.is_as_loaded &= press is Press.TAB
        with suppress(PlaywrightError):  # it may post the page back at once
            await self._page.evaluate("(n) => __view.press(n)", control.place)

    async def rows(self) -> list[str]:
        """Return the rows that may open on a click, each by its text without spaces."""
        return list(await self._call("rows"))

    async def press_row(self, row: str, words: str) -> str:
        """Click a row, and return the address that it opens, if any.

        It may ask for data by `words`.
        """
        self.gate.expect(Press.ROW, words)
        self.is_as_loaded, self._may_act_late = False, True
        await self._call("pressRow", row)
        await self._settle()
        if not await self._opened() and await self.wait_for_timers():
            await self._settle()
        return await self._opened()

    async def _opened(self) -> str:
        return str(await self._call("opened") or self.gate.destination)

    async def close_dialog(self) -> None:
        await self._page.keyboard.press("Escape")

    async def send(self, asked: Exchange) -> Exchange | None:
        """Make a request as the page's own script did. None unless the answer is JSON."""
        self.gate.expect(Press.NEXT)
        earlier = len(self.gate.exchanges)
        await self._page.evaluate(_FETCH, [asked.url, asked.method, asked.headers, asked.body])
        return next((x for x in self.gate.exchanges[earlier:] if x.url == asked.url), None)

    async def wait_for_timers(self) -> bool:
        """Wait for the timers that are set now, not for those they set.

        Return False if none was.
        """
        left: float = await self._call("waiting")
        await asyncio.sleep(max(0, left) / 1000)
        return left > 0

    async def _settle(self, *, awaits_content: bool = False) -> None:
        """Wait until the page's size stays the same and nothing is being fetched."""
        began = changed = time.monotonic()
        size, looks = "", 0
        while (now := time.monotonic()) < began + MAX_SETTLING_SECONDS:
            before, size = size, await self._call("size")
            looks += 1
            if self.gate.is_busy or size != before:
                changed, looks = time.monotonic(), 0
            is_quiet = now > changed + QUIET_SECONDS and looks >= _MIN_LOOKS
            if is_quiet and (
                not awaits_content
                or now > changed + FIRST_QUIET_SECONDS
                or await self._has_content()
            ):
                break
            await asyncio.sleep(_TICK_SECONDS)

    async def _has_content(self) -> bool:
        html = await self._call("snapshot")
        is_large = count_parts(html) > MAX_PARTS
        return bool(self.gate.destination) or is_large or not is_shell(parse_page(html))

    async def _call(self, name: str, argument: object = None) -> Any:
        code = f"(argument) => __view.{name}(argument)"
        for _ in range(3):
            with suppress(PlaywrightError):  # a new document is on its way
                return await self._page.evaluate(code, argument)
            await asyncio.sleep(QUIET_SECONDS)
        return await self._page.evaluate(code, argument)
