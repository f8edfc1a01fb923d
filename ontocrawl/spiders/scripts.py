"""Decide which pages go through the browser."""

from collections import Counter
from typing import TYPE_CHECKING

from scrapy import signals
from scrapy.crawler import Crawler

from ontocrawl.crawl.inputs import Inputs
from ontocrawl.crawl.protocols import Notes
from ontocrawl.page.model import Link
from ontocrawl.page.obstacles import is_shell
from ontocrawl.page.parser import count_parts, parse_page
from ontocrawl.page.tree import Page
from ontocrawl.page.urls import Resolver, folder_of
from ontocrawl.spiders.problems import TOO_DENSE

if TYPE_CHECKING:
    from ontocrawl.crawl.browser.browser import Browser

MAX_IN_VAIN = 3
"""After so many pages of a folder whose scripts fetch and add nothing, it has short pages."""


class Scripts:
    def __init__(self, crawler: Crawler, inputs: Inputs, notes: Notes) -> None:
        self._crawler, self._inputs = crawler, inputs
        self._tally, self._withheld = notes.rendering, notes.withheld
        self._browser: Browser | None = None
        self._in_vain: Counter[str] = Counter()
        self._worthwhile: set[str] = set()
        crawler.signals.connect(self._close, signals.spider_closed)

    def are_needed(self, page: Page) -> bool:
        mode = self._inputs.render
        if mode == "always" or not page.has_scripts:
            return page.has_scripts
        if not is_shell(page):
            return False
        if mode == "never":
            self._tally.miss("render is set to never")
            return False
        folder = folder_of(page.observation.url)
        if folder not in self._worthwhile and self._in_vain[folder] >= MAX_IN_VAIN:
            self._tally.miss("it added nothing to others in that folder; render=always runs it")
            return False
        return True

    async def run(self, page: Page, html: str) -> tuple[Page, str, str]:
        """The page and its HTML as its scripts leave them, or as they were and the problem."""
        from ontocrawl.crawl.browser.browser import Browser, RenderError

        self._browser = self._browser or Browser(
            self._crawler, self._inputs.portal.scope().is_trusted
        )
        url, hide = page.observation.url, self._inputs.login.secrets.hide
        try:
            rendered, gate = await self._browser.render(url, html)
        except RenderError as error:
            self._tally.miss(str(error))
            return page, html, f"it needs JavaScript, but {error}"
        if len(rendered) > self._crawler.settings.getint("DOWNLOAD_MAXSIZE") > 0:
            return page, html, "larger than DOWNLOAD_MAXSIZE"
        if count_parts(rendered) > self._crawler.settings.getint("ONTOCRAWL_MAX_TAGS"):
            return page, html, TOO_DENSE
        self._tally.pages += 1
        self._tally.unfinished += gate.is_still_growing
        for address, method, reason in gate.withheld:
            self._withheld.add(hide(address), method, reason)
        result = parse_page(rendered := hide(rendered), url, has_routes=True)
        if target := gate.destination and Resolver(url)(hide(gate.destination)):
            result.observation.links.append(Link(target, "", "refresh"))
        has_grown = len(result.observation.spans) > len(page.observation.spans)
        if target or has_grown or gate.asked_for_data:
            self._worthwhile.add(folder_of(url))
        else:
            self._in_vain[folder_of(url)] += 1
        has_failed = gate.had_trouble and not target and is_shell(result)
        return result, rendered, "its scripts failed and left it empty" * has_failed

    async def _close(self) -> None:
        if self._browser:
            await self._browser.close()
