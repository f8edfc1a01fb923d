"""Data that a page embeds for machines. No JSON-LD context is ever fetched."""

import json
from collections.abc import Iterator
from html import unescape
from typing import Any

from lxml import etree

from ontocrawl.matching.text import tidy
from ontocrawl.page.urls import Resolver

Thing = dict[str, Any]
_MAX_NESTING = 6
_SCOPES = etree.XPath("//@itemscope/parent::*[not(@itemprop)]")


def embedded_things(root: etree._Element, resolve: Resolver) -> list[Thing]:
    """The top-level things of JSON-LD and microdata. Every value is a list of texts or things."""
    things: list[Thing] = []
    for script in root.iter("script"):
        if "ld+json" in script.get("type", ""):
            try:
                data = json.loads(script.text or "", strict=False, parse_float=str, parse_int=str)
            except (ValueError, RecursionError):
                continue
            for value in _values(data, 0):
                if isinstance(value, dict):
                    things += [v for v in value.get("@graph", [value]) if isinstance(v, dict)]
    scopes: Any = _SCOPES(root)
    return things + [_microdata(scope, resolve, 0) for scope in scopes]


def meta_tags(root: etree._Element) -> dict[str, str]:
    """OpenGraph and other named `<meta>` values that describe the page's subject."""
    tags: dict[str, str] = {}
    for meta in root.iter("meta"):
        name = (meta.get("property") or meta.get("name") or "").lower()
        if name.startswith(
            ("og:", "product:", "article:", "book:", "citation_", "dc.", "dcterms.")
        ):
            tags.setdefault(tidy(name), tidy(meta.get("content", "")))
    return tags


def _values(data: object, depth: int) -> Iterator[str | Thing]:
    if depth > _MAX_NESTING * 2 or data is None:
        return
    if isinstance(data, list):
        for each in data:
            yield from _values(each, depth + 1)
    elif isinstance(data, dict) and "@value" in data:
        yield from _values(data["@value"], depth + 1)
    elif isinstance(data, dict):
        pairs = ((key, value) for key, value in data.items() if key != "@context")
        yield {tidy(key): list(_values(value, depth + 1)) for key, value in pairs}
    elif text := tidy(unescape(str(data))):
        yield text


def _microdata(scope: etree._Element, resolve: Resolver, depth: int) -> Thing:
    thing: Thing = {"@type": tidy(scope.get("itemtype", "")).split()}
    waiting = list(reversed(scope))
    while waiting:
        element = waiting.pop()
        if not isinstance(element.tag, str):
            continue
        nested = element.get("itemscope") is not None
        if (names := element.get("itemprop")) and depth < _MAX_NESTING:
            value = _microdata(element, resolve, depth + 1) if nested else _text(element, resolve)
            for name in tidy(names).split() if value else ():
                thing.setdefault(name, []).append(value)
        if not nested:
            waiting += reversed(element)
    return thing


def _text(element: etree._Element, resolve: Resolver) -> str:
    get = element.get
    if (stated := get("content") or get("datetime")) is not None:
        return tidy(stated)
    address = get("href") or get("src")
    text = tidy(" ".join(map(str, element.itertext())))
    wants_address = not text or get("itemprop") in ("url", "image", "sameAs")
    return resolve(address) if address and wants_address else text
