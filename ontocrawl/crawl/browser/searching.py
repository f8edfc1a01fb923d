"""Search in the browser, by a form whose results only its page's scripts can fetch.

The gate judges what those scripts ask for, as on any page.
"""

from collections.abc import Awaitable, Callable
from functools import partial
from importlib.resources import files

from lxml import etree
from playwright.async_api import Page

from ontocrawl.crawl.browser.gate import Gate
from ontocrawl.crawl.browser.listing import ListWalk
from ontocrawl.crawl.browser.view import View
from ontocrawl.forms.deepweb.source import Source

_SCRIPT = (files("ontocrawl.crawl.browser") / "searching.js").read_text("utf-8")
_DROPPED = "dropped-script"


def typing_in(source: Source, max_tags: int) -> Callable[[Page, Gate], Awaitable[str]]:
    return partial(_search, source, max_tags)


async def _search(source: Source, max_tags: int, page: Page, gate: Gate) -> str:
    """Fill in the form, and return a snapshot with all the results and no script to run again."""
    assert source.typing
    view = View(page, gate)
    await view.arrive()
    withheld = len(gate.withheld)
    if not await page.evaluate(_SCRIPT, source.typing._asdict()):
        source.cut_short("its form could not be filled in the browser")
    shown = [snapshot async for snapshot in view.outcomes()][-1]
    if gate.destination:
        etree.SubElement(
            shown, "meta", {"http-equiv": "refresh"}, content=f"0;url={gate.destination}"
        )
    else:
        if refused := gate.withheld[withheld:]:
            address, method, _ = refused[0]
            source.cut_short(f"its script's {method} to {address} is not plainly a query")
        shown = await ListWalk(view, shown, max_tags).read_to_the_end()
    if cause := gate.refusal or gate.unfinished:
        source.cut_short(cause)
    for script in [each for each in shown.iter("script") if "json" not in each.get("type", "")]:
        script.tag = _DROPPED
    etree.strip_elements(shown, _DROPPED, with_tail=False)
    return "<!doctype html>" + etree.tostring(shown, method="html", encoding="unicode")
