"""Ways to another page that rest on a line of script or on a control, in place of a link."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import starmap

from lxml import etree

from ontocrawl.memo import remembered
from ontocrawl.page.model import Link, Role
from ontocrawl.page.urls import Resolver
from ontocrawl.text.text import tidy

_WINDOW = r"(?:\b(?:window|document|top|self|parent)\.|(?<![\w.$-]))"
_NAVIGATES = rf"{_WINDOW}(?:location(?:\.href)?\s*=|location\.(?:assign|replace)\(|open\()\s*"
_GOES_TO = re.compile(_NAVIGATES + r"(['\"])([^'\"]+)\1(?!\s*\+)")
_CALL = re.compile(r"([\w$]+)\(\s*(['\"])([^'\"]+)\2\s*[,)]")
_FUNCTION = re.compile(r"function\s+([\w$]+)\s*\(\s*([\w$]+)[^()]{0,200}\)\s*\{([^}]{0,500})")
_CONFIRMS = re.compile(r"confirm|\.submit\(", re.IGNORECASE)
_ACTING_ATTRIBUTE = re.compile(r"confirm|[-:](?:post|put|patch|delete)$")
_NAMES_A_DIALOG = ("target", "controls", "toggle", "modal", "dialog")
_BUTTON_CLASS = re.compile(r"(?<![a-z])(?:btn|button|danger|destructive)(?![a-z])|[a-z]Button")
_BUTTON_MARKS = {
    ("role", "button"),
    ("aria-haspopup", "dialog"),
    ("data-toggle", "modal"),
    ("data-bs-toggle", "modal"),
}
_TOOLBAR = re.compile(r"tool-?bar|(?<![a-z])actions(?![a-z])", re.IGNORECASE)
_ADDRESS = re.compile(r"/|https?://|\?\w|[\w./-]+\.(?:html?|php|aspx?|jsp)\b")
_MAX_STUB_SCRIPT = 500
MAX_STUB_SPANS = 10
"""A page with no more text than this may be there only to send its reader on."""


class Navigations:
    """Finds where a line of script leads. An address that it only calls or fetches is no link."""

    def __init__(self, root: etree._Element) -> None:
        self._scripts = [script.text for script in root.iter("script") if script.text]

    def target_of(self, code: str) -> str:
        """Return the address in `location = '/a'`, or in `popup('/a')` if that goes there."""
        if found := _GOES_TO.search(code):
            return found[2].replace("\\/", "/")
        calls = (call for call in _CALL.finditer(code) if call[1] in self._openers)
        return next((call[3].replace("\\/", "/") for call in calls), "")

    @cached_property
    def _openers(self) -> set[str]:
        """The page's functions that go to their first argument, without asking first."""
        return {
            name
            for script in self._scripts
            for name, argument, body in _FUNCTION.findall(script)
            if re.search(rf"{_NAVIGATES}{re.escape(argument)}\s*(?:[,);]|$)", body, re.MULTILINE)
            if not _CONFIRMS.search(body)
        }


def is_marked_to_act(element: etree._Element) -> bool:
    """Whether an element asks to confirm, or names a method other than GET, in any framework."""
    return any(starmap(_acts, element.items()))


def _acts(name: str, value: str) -> bool:
    acts, is_method, may_confirm = _kind_of_attribute(name)
    if acts or (is_method and value.lower() != "get"):
        return True
    return (may_confirm or value.startswith("javascript:")) and _has(_CONFIRMS, value)


@remembered
def _kind_of_attribute(name: str) -> tuple[bool, bool, bool]:
    may_confirm = name.startswith("on") or name == "class" or name.endswith(_NAMES_A_DIALOG)
    return bool(_ACTING_ATTRIBUTE.search(name)), name.endswith("method"), may_confirm


def is_button(element: etree._Element) -> bool:
    """Whether an element is a button or looks like one, by its class, toolbar or dialog."""
    if element.tag == "button" or (len(element) and element[0].tag == "button"):
        return True
    if any(x in _BUTTON_MARKS for x in element.items()):
        return True
    if (classes := element.get("class")) and _has(_BUTTON_CLASS, classes):
        return True
    parent = element.getparent()
    return is_toolbar(parent) or (parent is not None and is_toolbar(parent.getparent()))


def is_toolbar(element: etree._Element | None) -> bool:
    if element is None or not element.keys():
        return False
    return element.get("role") == "toolbar" or _has(_TOOLBAR, element.get("class", ""))


@remembered
def _has(pattern: re.Pattern[str], text: str) -> bool:
    return bool(pattern.search(text))


def scripted_redirect(root: etree._Element) -> str:
    """Return where a short script that runs at once, whatever the browser, sends the reader."""
    for script in root.iter("script"):
        code = script.text or ""
        if len(code) < _MAX_STUB_SCRIPT and not re.search(r"\bif\b", code):
            if found := _GOES_TO.search(code):
                return found[2].replace("\\/", "/")
    return ""


def control_links(root: etree._Element, resolve: Resolver) -> Iterator[Link]:
    """Yield the links of jump menus, one-button forms, embedded pages and image maps."""
    for element in root.iter("option", "form", "object", "embed", "svg"):
        for target, text in _targets(element):
            if url := resolve(target):
                is_embedded = element.tag in ("object", "embed")
                acts = any(map(is_marked_to_act, element.iter("form", "button", "input")))
                role: Role = "frame" if is_embedded else "act" if acts else "link"
                yield Link(url, tidy(text), role, is_button=element.tag == "form")


def _targets(element: etree._Element) -> Iterator[tuple[str, str]]:
    get = element.get
    if element.tag == "option":
        if _ADDRESS.match(get("value", "")):
            yield get("value", ""), element.text or ""
    elif element.tag == "svg":
        for anchor in element.iter("a"):
            if target := anchor.get("href") or anchor.get("xlink:href"):
                yield target, "".join(map(str, anchor.itertext()))
    elif element.tag == "form":
        controls = list(element.iter("input", "button", "select", "textarea"))
        if len(controls) == 1 and get("method", "get").lower() == "get" and get("action"):
            button = controls[0]
            if not button.get("name") and button.get("type", button.tag) in ("button", "submit"):
                yield get("action", ""), button.get("value") or "".join(map(str, button.itertext()))
    elif "html" in get("type", "html") and (target := get("data") or get("src")):
        yield target, ""
