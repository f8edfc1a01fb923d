"""Data that a page embeds for machines. No JSON-LD context is ever fetched."""

import json
import re
from collections.abc import Iterator
from html import unescape
from typing import Any

from lxml import etree

from ontocrawl.page.urls import Resolver
from ontocrawl.text.text import tidy

Thing = dict[str, Any]
_MAX_NESTING = 6
# Microdata and RDFa: the attributes for an object, for its type and for a property.
_SYNTAXES = (("itemscope", "itemtype", "itemprop"), ("typeof", "typeof", "property"))
_SCOPES = {
    syntax: etree.XPath(f"//@{syntax[0]}/parent::*[not(@{syntax[2]})]") for syntax in _SYNTAXES
}
_MAX_TEXT = 5000


def embedded_things(root: etree._Element, resolve: Resolver) -> list[Thing]:
    """The top-level things of JSON-LD, microdata and RDFa. Values are lists of texts or things."""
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
    for syntax, find in _SCOPES.items():
        scopes: Any = find(root)
        things += [_inline_thing(scope, syntax, resolve, 0) for scope in scopes]
    return things


def meta_tags(root: etree._Element) -> dict[str, str]:
    """OpenGraph and other named `<meta>` values that describe the page's subject."""
    tags: dict[str, str] = {}
    for meta in root.iter("meta"):
        name = (meta.get("property") or meta.get("name") or "").lower()
        if name.startswith(
            ("og:", "product:", "article:", "book:", "citation_", "dc.", "dcterms.")
        ):
            name, text = tidy(name), tidy(meta.get("content", ""))
            is_series = name in tags and name.endswith(("author", "creator", "subject"))
            tags[name] = f"{tags[name]}\n{text}" if is_series else tags.get(name, text)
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


def _inline_thing(
    scope: etree._Element, syntax: tuple[str, str, str], resolve: Resolver, depth: int
) -> Thing:
    opens, kind, names_property = syntax
    thing: Thing = {"@type": tidy(scope.get(kind, "")).split()}
    waiting = list(reversed(scope))
    while waiting:
        element = waiting.pop()
        if not isinstance(element.tag, str):
            continue
        nested = element.get(opens) is not None
        if (names := element.get(names_property)) and depth < _MAX_NESTING:
            value = (
                _inline_thing(element, syntax, resolve, depth + 1)
                if nested
                else _text(element, resolve)
            )
            for name in tidy(names).split() if value else ():
                thing.setdefault(re.split("[#/:]", name)[-1], []).append(value)
        if not nested:
            waiting += reversed(element)
    return thing


def _text(element: etree._Element, resolve: Resolver) -> str:
    get = element.get
    if (stated := get("content") or get("datetime")) is not None:
        return tidy(stated)
    address = get("href") or get("src")
    text = tidy("".join(map(str, element.itertext())))[:_MAX_TEXT]
    wants_address = not text or get("itemprop") in ("url", "image", "sameAs")
    return resolve(address) if address and wants_address else text
