"""Links that are not anchors: `<link>` navigation and meta refresh."""

import re

from lxml import etree

from ontocrawl.matching.text import tidy
from ontocrawl.page.model import Link, Role
from ontocrawl.page.urls import Resolver

_NAVIGATION = {"prev", "previous", "first", "last", "up", "index", "contents", "toc", "start"}
_NAVIGATION |= {"chapter", "section", "subsection", "appendix", "archives"}
_REFRESH = re.compile(r"\s*([\d.]*)\s*[;,]\s*(?:url\s*=\s*)?['\"]?([^'\"]+)", re.IGNORECASE)
_MAX_REFRESH_SECONDS = 30
"""A longer wait is a time-out, not a redirect."""


def head_links(root: etree._Element, resolve: Resolver) -> list[Link]:
    links = []
    for element in root.iter("link", "meta"):
        get, target = element.get, element.get("href", "")
        role: Role | None = None
        relations = set(get("rel", "").lower().split())
        if "next" in relations:
            role = "next"
        elif relations & _NAVIGATION:
            role = "link"
        elif "alternate" in relations and get("hreflang"):
            role = "translation"
        elif get("http-equiv", "").lower() == "refresh" and not list(
            element.iterancestors("noscript")
        ):
            refresh = _REFRESH.match(get("content", ""))
            if refresh and int(refresh[1].partition(".")[0][:9] or 0) <= _MAX_REFRESH_SECONDS:
                role, target = "refresh", refresh[2]
        if role and target and (url := resolve(target)):
            links.append(Link(url, tidy(get("title") or get("hreflang") or ""), role))
    return links
