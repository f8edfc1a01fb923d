"""Find out what a page's scripts add to its search form, and write that down as plain markup.

Buttons are pressed on trial: once the page has loaded, none of its requests is sent.
"""

import asyncio
import time
from collections import Counter
from contextlib import suppress
from html import escape
from importlib.resources import files
from typing import Any, TypedDict
from urllib.parse import parse_qsl

from playwright.async_api import ElementHandle, JSHandle, Page, Route
from playwright.async_api import Error as PlaywrightError

from ontocrawl.crawl.browser.gate import Gate
from ontocrawl.crawl.browser.resources import DATA
from ontocrawl.forms.added import LOOSE_BOXES, PRESSABLE, TYPED, Entries, as_markup
from ontocrawl.forms.model import Option
from ontocrawl.forms.submitting import says_only_search
from ontocrawl.forms.words import says, without

MAX_TRIALS, MAX_SECONDS = 150, 60
SPARE_ROWS = 3
"""How many times to add a condition row whose field is still to be chosen."""
_MAX_LABEL, _MAX_BOXES, _MAX_OPERATORS, _MAX_MISSES = 60, 3, 25, 3
_TRIAL_TEXT = "ontocrawl"
_TICK_SECONDS, _QUIET_TICKS, _WAITED_TICKS = 0.05, 6, 30
_SCRIPT = (files("ontocrawl.crawl.browser") / "conditions.js").read_text("utf-8")
_ENTER = """(box, text) => {
    Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value").set.call(box, text);
    for (const type of ["input", "change"]) box.dispatchEvent(new Event(type, {bubbles: true}));
    for (const type of ["keydown", "keypress", "keyup"]) box.dispatchEvent(
        new KeyboardEvent(type, {key: "Enter", keyCode: 13, which: 13, bubbles: true}));
    const button = (box.form ?? box.parentElement).querySelector("button, [type=button]");
    button ? button.click() : box.form?.requestSubmit();
    return button ? button.textContent.trim() || button.value || button.ariaLabel || "" : "";
}"""


class _Control(TypedDict):
    name: str
    type: str
    value: str
    isSent: bool
    options: list[tuple[str, str]]


async def write_down_conditions(page: Page, gate: Gate) -> str:
    """Return the page's HTML without its scripts, and with forms that work without them."""
    quiet, deadline = 0, time.monotonic() + MAX_SECONDS
    while quiet < _QUIET_TICKS and time.monotonic() < deadline:
        await asyncio.sleep(_TICK_SECONDS)
        is_loading = gate.is_busy or await page.evaluate("document.readyState === 'loading'")
        quiet = 0 if is_loading else quiet + 1
    destinations: list[str] = []
    calls: list[str] = []

    async def withhold(route: Route) -> None:
        asked = route.request
        if asked.is_navigation_request() and asked.method == "GET":
            destinations.append(asked.url)
        elif asked.resource_type in DATA:
            calls.append(f"{asked.url} {asked.post_data_buffer!r}")
        with suppress(PlaywrightError):  # 204 leaves the browser where it is
            await (route.fulfill(status=204) if asked.is_navigation_request() else route.abort())

    await page.route("**", withhold)  # the latest route comes before the gate's
    boxes = await page.query_selector_all(f"xpath={LOOSE_BOXES}")
    forms = [
        await _form_for(box, number, destinations, calls)
        for number, box in enumerate(boxes[:_MAX_BOXES], 1)
    ]
    tools = await page.evaluate_handle(_SCRIPT, PRESSABLE)
    tried: set[str] = set()
    misses: Counter[int] = Counter()
    for number, (label, own_list) in enumerate(await _call(tools, "openers")):
        if len(tried) >= MAX_TRIALS or time.monotonic() > deadline:
            break
        if label not in tried and misses[own_list] < _MAX_MISSES and _may_open(label):
            with suppress(PlaywrightError):  # the page's own script has failed
                has_added = await _try_opener(tools, number, label, is_option=own_list >= 0)
                tried.update([label] * (has_added or own_list < 0))
                misses[own_list] += own_list >= 0 and not has_added
    await _call(tools, "finish", "".join(forms))
    return await page.content()


async def _call(tools: JSHandle, name: str, *arguments: object) -> Any:
    return await tools.evaluate(f"(tools, given) => tools.{name}(...given)", list(arguments))


def _may_open(label: str) -> bool:
    """Whether a button may be tried. One that removes or clears would undo what was found."""
    return 0 < len(label) <= _MAX_LABEL and not says(without(label, "adding"), "change")


async def _try_opener(tools: JSHandle, number: int, label: str, *, is_option: bool) -> bool:
    """Press a button, and return whether it added anything. One field's condition is written down.

    Other controls that a button adds stay, to be read like any others.
    """
    added: list[_Control] = await _call(tools, "open", number)
    switch, values = _parts(added)
    names_no_field = says(label, "adding") and switch is not None and added[switch]["name"]
    if len(values) != 1 or names_no_field:
        if is_option:
            await _call(tools, "writeDown", "")
        for _ in range(SPARE_ROWS - 1 if names_no_field and not is_option else 0):
            await _call(tools, "open", number)
        return bool(added)
    options = [Option(*each) for each in values[0]["options"] if each[1]]
    sends = {"": _entries(added, values[0])}  # a list of values keeps its first operator
    if switch is not None and not options:
        sends = {}
        for index, (operator, _) in enumerate(added[switch]["options"][:_MAX_OPERATORS]):
            now: list[_Control] = await _call(tools, "choose", switch, index)
            if len(boxes := _parts(now)[1]) == 1 and not boxes[0]["options"]:
                if (entries := _entries(now, boxes[0])) not in sends.values():  # else it was lost
                    sends[operator] = entries
    await _call(tools, "writeDown", as_markup(label, sends, options) if sends else "")
    return True


def _parts(added: list[_Control]) -> tuple[int | None, list[_Control]]:
    """Return the index of a row's list of operators, if any, and the controls that take values."""
    switch = next((n for n, each in enumerate(added[:-1]) if each["options"]), None)
    others = (each for n, each in enumerate(added) if n != switch and each["name"])
    return switch, [each for each in others if each["type"] not in ("hidden", "checkbox", "radio")]


def _entries(added: list[_Control], value: _Control) -> Entries:
    return [(x["name"], None if x is value else x["value"]) for x in added if x["isSent"]]


async def _form_for(
    box: ElementHandle, number: int, destinations: list[str], calls: list[str]
) -> str:
    """Return a form for a search box that has none, which goes where the box's script would.

    If its script asks for data instead, one that stands for typing in the box.
    """
    if not says(await box.evaluate("(x) => [...x.attributes].map((a) => a.value) + ''"), "search"):
        return ""
    destinations.clear()
    calls.clear()
    caption = await box.evaluate(_ENTER, _TRIAL_TEXT)
    for _ in range(_WAITED_TICKS):
        if not destinations:
            await asyncio.sleep(_TICK_SECONDS)
    action, _, query = "".join(destinations[-1:]).partition("#")[0].partition("?")
    pairs = parse_qsl(query, keep_blank_values=True)
    inputs = [
        f'<input name="{escape(name)}" '
        + ("type=search>" if value == _TRIAL_TEXT else f'type=hidden value="{escape(value)}">')
        for name, value in pairs
    ]
    if any(value == _TRIAL_TEXT for _, value in pairs):
        return f'<form role=search action="{escape(action)}">{"".join(inputs)}</form>'
    if any(_TRIAL_TEXT in each for each in calls):
        button = f"<button>{escape(caption)}</button>" if says_only_search(caption) else ""
        return f"<form role=search {TYPED}={number}><input name=q type=search>{button}</form>"
    return ""
