"""Bring all that an address can show into one document: its list's pages, its tabs and its rows."""

from functools import partial

from lxml import etree
from playwright.async_api import Page

from ontocrawl.crawl.browser.gate import Gate
from ontocrawl.crawl.browser.json_paging import json_lists_in
from ontocrawl.crawl.browser.json_rows import shown_records
from ontocrawl.crawl.browser.listing import ListWalk
from ontocrawl.crawl.browser.opening import RowOpener
from ontocrawl.crawl.browser.pressing import closed_tabs
from ontocrawl.crawl.browser.snapshots import add_tab, heading, new_part
from ontocrawl.crawl.browser.view import View
from ontocrawl.navigation.queries import Press
from ontocrawl.page.tree import Element
from ontocrawl.page.urls import Resolver
from ontocrawl.page.walk import NEXT_ADDRESS

MAX_TABS = 60


async def unfold(page: Page, gate: Gate, max_tags: int) -> str:
    """Return the HTML of a loading page once its lists, tabs and rows have all been opened."""
    view = View(page, gate)
    await view.arrive()
    if gate.destination:
        return await page.content()
    controls = await view.controls()
    whole = await _read(view, "", max_tags)
    unnamed = [each.text for each in controls if each.is_tab and each.is_selected][:1]
    captions = closed_tabs(controls)
    if len(captions) > MAX_TABS:
        gate.give_up(f"it has over {MAX_TABS} tabs")
    for caption in captions[:MAX_TABS]:
        if not view.may_go_on():
            break
        tab = await _read(view, caption, max_tags)
        if unnamed and (first := new_part(tab, whole)) is not None:
            first.addprevious(heading(unnamed.pop()))
        add_tab(whole, caption, tab)
    gate.destination = ""  # a button that leaves the page is no redirect
    _retire_controls(whole, Resolver(page.url), set(gate.data_urls))
    return "<!doctype html>" + etree.tostring(whole, method="html", encoding="unicode")


def _retire_controls(whole: Element, resolve: Resolver, fetched: set[str]) -> None:
    """Remove the address of a "load more" whose rows are in the page, so that it is not crawled."""
    for control in whole.iter("a", "button"):
        for name in NEXT_ADDRESS:
            if (target := control.get(name)) and resolve(target) in fetched:
                del control.attrib[name]


async def _read(view: View, tab: str, max_tags: int) -> Element:
    whole = await (await _begin(view, tab, max_tags)).read_to_the_end()
    shown = shown_records(whole, json_lists_in(view.gate.exchanges))
    await RowOpener(view, whole, shown).open(partial(_begin, view, tab, max_tags))
    if shown:
        shown.add_unshown_values()
    return whole


async def _begin(view: View, tab: str, max_tags: int) -> ListWalk:
    """Put the view at the start of a tab's list, or of the page's."""
    if not view.is_as_loaded:
        await view.start_over()
    first = before = await view.snapshot()
    tabs = (
        [each for each in await view.controls() if each.is_tab and each.text == tab] if tab else []
    )
    if tabs:
        await view.press(tabs[0], Press.TAB)
        async for first in view.outcomes():
            if new_part(before, first) is not None:
                break
    return ListWalk(view, first, max_tags)
