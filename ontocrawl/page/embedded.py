"""Data that a page embeds for machines. No JSON-LD context is ever fetched."""

import json
import re
from collections.abc import Iterator
from functools import cached_property
from html import unescape
from typing import Any, NamedTuple

from lxml import etree

from ontocrawl.page.masks import picture_address
from ontocrawl.page.urls import Resolver
from ontocrawl.text.text import tidy

EmbeddedThing = dict[str, Any]
_MAX_NESTING = 6


class _Syntax(NamedTuple):
    """The attributes that open an object, give its type, and name a property."""

    opens: str
    kind: str
    names: tuple[str, ...]


_MICRODATA = _Syntax("itemscope", "itemtype", ("itemprop",))
_RDFA = _Syntax("typeof", "typeof", ("property", "rel"))
_SCOPES = {
    syntax: etree.XPath(f"//@{syntax.opens}/parent::*[not(@{syntax.names[0]})]")
    for syntax in (_MICRODATA, _RDFA)
}
_PLAIN_RELS = {"nofollow", "noopener", "noreferrer", "bookmark", "external", "tag", "ugc"}
_ALIASES = {"type": "@type", "id": "@id", "graph": "@graph"}
_MAX_TEXT = 5000
_MAX_STEPS = 500_000
"""The most elements to visit on a page.

With `itemref`, one element can be a part of any number of things.
"""
_JSON = json.JSONDecoder(strict=False, parse_float=str, parse_int=str)


def embedded_things(root: etree._Element, resolve: Resolver) -> list[EmbeddedThing]:
    """Return the top-level things of JSON-LD, microdata and RDFa.

    Values are lists of texts or things.
    """
    things: list[EmbeddedThing] = []
    for script in root.iter("script"):
        if "ld+json" in script.get("type", "") and script.text:
            # It is often wrapped in a comment or CDATA, or followed by a semicolon.
            start = re.search(r"(?<!CDATA)\[\s*\{|\{", script.text)
            things += things_in_json(json_at(script.text, start.start())[0]) if start else ()
    reader = _InlineReader(root, resolve)
    for syntax, find in _SCOPES.items():
        scopes: Any = find(root)
        things += [reader.thing(scope, syntax, 0) for scope in scopes]
    return things


def json_at(text: str, start: int) -> tuple[object, int]:
    """Return the JSON value at `start`, with its numbers as written, and where it ends."""
    try:
        return _JSON.raw_decode(text, start)
    except (ValueError, RecursionError):
        return None, start + 1


def things_in_json(data: object) -> Iterator[EmbeddedThing]:
    for value in _values(data, 0):
        if isinstance(value, dict):
            yield from (each for each in value.get("@graph", [value]) if isinstance(each, dict))


def meta_tags(root: etree._Element) -> dict[str, str]:
    """Return openGraph and other named `<meta>` values that describe the page's subject."""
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


def _values(data: object, depth: int) -> Iterator[str | EmbeddedThing]:
    if depth > _MAX_NESTING * 2 or data is None:
        return
    if isinstance(data, list):
        for each in data:
            yield from _values(each, depth + 1)
    elif isinstance(data, dict) and (wrapped := data.keys() & {"@value", "@list", "@set"}):
        yield from _values(data[min(wrapped)], depth + 1)
    elif isinstance(data, dict):
        pairs = ((_key(key), value) for key, value in data.items() if key != "@context")
        yield {key: list(_values(value, depth + 1)) for key, value in pairs}
    elif text := tidy(unescape(str(data))):
        yield text


def _key(name: str) -> str:
    """Return a JSON-LD key without its prefix or namespace."""
    return _ALIASES.get(name) or re.split("[#/:]", tidy(name))[-1]


class _InlineReader:
    def __init__(self, root: etree._Element, resolve: Resolver) -> None:
        self._root, self._resolve = root, resolve
        self._steps_left = _MAX_STEPS

    def thing(self, scope: etree._Element, syntax: _Syntax, depth: int) -> EmbeddedThing:
        thing: EmbeddedThing = {"@type": tidy(scope.get(syntax.kind, "")).split()}
        referred = (self._by_id.get(name) for name in scope.get("itemref", "").split())
        waiting = [*(each for each in referred if each is not None), *reversed(scope)]
        while waiting and self._steps_left:
            element, self._steps_left = waiting.pop(), self._steps_left - 1
            if not isinstance(element.tag, str):
                continue
            nested = element.get(syntax.opens) is not None
            for attribute in syntax.names if depth < _MAX_NESTING else ():
                if names := [x for x in element.get(attribute, "").split() if x not in _PLAIN_RELS]:
                    value = (
                        self.thing(element, syntax, depth + 1)
                        if nested
                        else self._value(element, is_link=attribute == "rel")
                    )
                    for name in names if value else ():
                        thing.setdefault(re.split("[#/:]", name)[-1], []).append(value)
            if not nested:
                waiting += reversed(element)
        return thing

    @cached_property
    def _by_id(self) -> dict[str | None, etree._Element]:
        return {each.get("id"): each for each in reversed(self._root.findall(".//*[@id]"))}

    def _value(self, element: etree._Element, *, is_link: bool) -> str | EmbeddedThing:
        """Return a property's value. A link gives its text too, since sites often mean that."""
        get = element.get
        stated = get("value") if element.tag in ("data", "meter") else None
        if not is_link and (stated := get("content") or get("datetime") or stated):
            return tidy(stated)
        address = get("resource") or get("href") or get("data") or picture_address(element)
        text = tidy("".join(map(str, element.itertext())))[:_MAX_TEXT]
        if text and address:
            return {"name": [text], "url": [self._resolve(address)]}
        return self._resolve(address) if address else text
