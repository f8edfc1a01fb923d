"""What a page's head and HTTP headers tell a crawler: navigation, refreshes and directives."""

import re

from lxml import etree

from ontocrawl.page.model import Link, Role
from ontocrawl.page.urls import Resolver
from ontocrawl.text.text import tidy

_NAVIGATION = {"prev", "previous", "first", "last", "up", "index", "contents", "toc", "start"}
_NAVIGATION |= {"chapter", "section", "subsection", "appendix", "archives"}
_REFRESH = re.compile(r"\s*([\d.]*)\s*[;,]\s*(?:url\s*=\s*)?['\"]?([^'\"]+)", re.IGNORECASE)
_NEXT_IN_HEADER = re.compile(r"<([^<>]+)>[^<>]*\brel=[\"']?next\b", re.IGNORECASE)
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
            role, target = "refresh", _refresh_target(get("content", ""))
        if role and target and (url := resolve(target)):
            links.append(Link(url, tidy(get("title") or get("hreflang") or ""), role))
    return links


def canonical_address(root: etree._Element, resolve: Resolver) -> str:
    links = (each for each in root.iter("link") if each.get("rel", "").lower() == "canonical")
    return next((resolve(each.get("href", "")) for each in links), "")


def robots_directives(root: etree._Element) -> tuple[str, ...]:
    tags = (each for each in root.iter("meta") if each.get("name", "").lower() == "robots")
    said = {word for each in tags for word in re.split(r"[\s,]+", each.get("content", "").lower())}
    return tuple(each for each in ("noindex", "nofollow") if said & {each, "none"})


def header_links(url: str, refresh: str, link: str) -> list[Link]:
    resolve, following = Resolver(url), _NEXT_IN_HEADER.search(link)
    targets: dict[Role, str] = {
        "refresh": _refresh_target(refresh),
        "page": following[1] if following else "",
    }
    return [
        Link(found, "", role) for role, each in targets.items() if each and (found := resolve(each))
    ]


def _refresh_target(content: str) -> str:
    refresh = _REFRESH.match(content)
    is_soon = refresh and int(refresh[1].partition(".")[0][:9] or 0) <= _MAX_REFRESH_SECONDS
    return refresh[2] if refresh and is_soon else ""
