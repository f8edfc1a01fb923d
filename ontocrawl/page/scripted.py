"""Ways to another page that rest on a line of script or on a control, in place of a link."""

import re
from collections.abc import Iterator

from lxml import etree

from ontocrawl.matching.text import tidy
from ontocrawl.page.model import Link
from ontocrawl.page.urls import Resolver

_GOES_TO = re.compile(
    r"(?:location(?:\.href)?\s*=|location\.(?:assign|replace)\(|\bopen\()\s*(['\"])([^'\"]+)\1\s*(?!\s*\+)"
)
_ONLY_AN_ADDRESS = re.compile(
    r"\w+\(\s*(['\"])((?:/|https?://|[\w/-]+\.(?:html?|php|aspx?|jsp)\b)[^'\"]*)\1\s*[,)]"
)
_ADDRESS = re.compile(r"/|https?://|\?\w|[\w./-]+\.(?:html?|php|aspx?|jsp)\b")
_MAX_STUB_SCRIPT = 500
MAX_STUB_SPANS = 10
"""A page with no more text than this may be there only to send its reader on."""


def scripted_target(code: str) -> str:
    """The address in `location.href = '/a'` or in `popup('/a.html')`."""
    found = _GOES_TO.search(code) or _ONLY_AN_ADDRESS.search(code)
    return found[2].replace("\\/", "/") if found else ""


def scripted_redirect(root: etree._Element) -> str:
    """Where a short script that runs at once, whatever the browser, sends the reader."""
    for script in root.iter("script"):
        code = script.text or ""
        if len(code) < _MAX_STUB_SCRIPT and not re.search(r"\bif\b", code):
            if found := _GOES_TO.search(code):
                return found[2].replace("\\/", "/")
    return ""


def control_links(root: etree._Element, resolve: Resolver) -> Iterator[Link]:
    """The options of jump menus, forms that are only a button, embedded pages and image maps."""
    for element in root.iter("option", "form", "object", "embed", "svg"):
        for target, text in _targets(element):
            if url := resolve(target):
                is_embedded = element.tag in ("object", "embed")
                yield Link(url, tidy(text), "frame" if is_embedded else "link")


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
