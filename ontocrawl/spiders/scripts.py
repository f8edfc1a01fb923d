"""Decide which pages go through the browser."""

from collections import Counter
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from scrapy.crawler import Crawler

from ontocrawl.crawl.inputs import Inputs
from ontocrawl.crawl.protocols import Notes
from ontocrawl.page.growth import TURNS_IN_PLACE, turns_in_place
from ontocrawl.page.model import Link
from ontocrawl.page.obstacles import is_shell
from ontocrawl.page.parser import count_parts, parse_page
from ontocrawl.page.signs import script_signs
from ontocrawl.page.tree import Page
from ontocrawl.page.urls import Resolver, folder_of, is_in_page
from ontocrawl.spiders.problems import TOO_DENSE
from ontocrawl.spiders.shells import Shells
from ontocrawl.spiders.trials import MAX_IN_VAIN, BrowserTrials, content_of

if TYPE_CHECKING:
    from ontocrawl.crawl.browser.browser import Browser

_SKIPPED = "scripts added only to some of its kind; with render set to always, all are run"


class ScriptedPage(NamedTuple):
    page: Page
    html: str
    problem: str = ""
    is_scripted: bool = True
    """Whether the page may change though the HTML that was sent does not."""


class Scripts:
    def __init__(self, crawler: Crawler, inputs: Inputs, notes: Notes) -> None:
        self._crawler, self._inputs = crawler, inputs
        self._tally, self._withheld = notes.rendering, notes.withheld
        self._in_vain: Counter[str] = Counter()
        self._worthwhile: set[str] = set()
        self._trials, self.shells = BrowserTrials(), Shells()

    async def run(self, page: Page, html: str) -> ScriptedPage:
        """Return the page as its scripts leave it, if they are needed and can be run."""
        mode, url = self._inputs.render, page.observation.url
        as_sent = ScriptedPage(page, html, is_scripted=False)
        is_paged_in_place = turns_in_place(page)
        if is_paged_in_place and mode == "never":
            self._tally.miss("render is set to never")
        if not (page.has_scripts or is_paged_in_place):
            return as_sent
        is_route = "#" in url and not is_in_page(url)
        if mode != "never" and (mode == "always" or is_route):
            return await self._rendered(page, html)
        if is_shell(page):
            return await self._rendered(page, html) if self._may_fill(url) else as_sent
        signs = script_signs(page, html) if mode == "auto" else frozenset()
        if is_paged_in_place and mode == "auto":
            signs = frozenset([TURNS_IN_PLACE])
        if self._inputs.portal.query:  # no tab holds further results
            signs = frozenset(sign for sign in signs if not sign.startswith("tabs"))
        is_worth = self._trials.admit(signs, folder_of(url))
        outcome = await self._tried(page, html, signs) if is_worth else as_sent
        for _ in range(self._trials.take_doubtful()):
            self._tally.miss(_SKIPPED)
        return outcome

    def _may_fill(self, url: str) -> bool:
        folder = folder_of(url)
        if self._inputs.render == "never":
            self._tally.miss("render is set to never")
        elif folder not in self._worthwhile and self._in_vain[folder] >= MAX_IN_VAIN:
            self._tally.miss("it added nothing to others in that folder; set render to always")
        else:
            return True
        return False

    async def _tried(self, page: Page, html: str, signs: frozenset[str]) -> ScriptedPage:
        from ontocrawl.crawl.browser.browser import NoBrowserError, RenderError

        folder = folder_of(page.observation.url)
        try:
            outcome, asked = await self._render(page, html)
        except RenderError as error:
            self._tally.miss(str(error))
            self._trials.learn(signs, folder, has_paid=False)
            problem = "" if isinstance(error, NoBrowserError) else _needs_scripts(error)
            return ScriptedPage(page, html, problem)
        has_paid = self._trials.shows_more(page, outcome.page)
        self._trials.learn(signs, folder, has_paid=has_paid)
        if has_paid or content_of(outcome.page) > content_of(page):
            return outcome
        return ScriptedPage(page, html, outcome.problem, is_scripted=bool(asked))

    async def _rendered(self, page: Page, html: str) -> ScriptedPage:
        from ontocrawl.crawl.browser.browser import RenderError

        url = page.observation.url
        try:
            outcome, asked = await self._render(page, html)
        except RenderError as error:
            self._tally.miss(str(error))
            return ScriptedPage(page, html, _needs_scripts(error))
        before, after = page.observation, outcome.page.observation
        if asked or len(after.spans) > len(before.spans) or len(after.links) > len(before.links):
            self._worthwhile.add(folder_of(url))
        else:
            self._in_vain[folder_of(url)] += 1
        return outcome

    @cached_property
    def browser(self) -> "Browser":
        from ontocrawl.crawl.browser.browser import Browser

        return Browser(self._crawler, self._inputs.portal.scope().is_trusted)

    async def _render(self, page: Page, html: str) -> tuple[ScriptedPage, list[str]]:
        """Render a page. Return it with the addresses of the data that it asked the portal for."""
        url, hide = page.observation.url, self._inputs.login.secrets.hide
        rendered, gate = await self.browser.render(url, html)
        if len(rendered) > self._crawler.settings.getint("DOWNLOAD_MAXSIZE") > 0:
            return ScriptedPage(page, html, "larger than DOWNLOAD_MAXSIZE"), gate.data_urls
        if count_parts(rendered) > self._crawler.settings.getint("ONTOCRAWL_MAX_TAGS"):
            return ScriptedPage(page, html, TOO_DENSE), gate.data_urls
        self._tally.pages += 1
        if gate.refusal:
            self._tally.cut_short(f"the portal answered {gate.refusal}")
        elif gate.unfinished:
            self._tally.cut_short(gate.unfinished)
        self.shells.learn(url, html, gate.data_urls)
        for address, method, reason in gate.withheld:
            self._withheld.add(hide(address), method, reason)
        result = parse_page(rendered := hide(rendered), url, has_routes=True)
        if target := gate.destination and Resolver(url)(hide(gate.destination)):
            result.observation.links.append(Link(target, "", "refresh"))
        has_failed = gate.had_trouble and not target and is_shell(result)
        problem = "its scripts failed and left it empty" if has_failed else gate.refusal
        return ScriptedPage(result, rendered, problem), gate.data_urls


def _needs_scripts(error: Exception) -> str:
    return f"it needs JavaScript, but {error}"
