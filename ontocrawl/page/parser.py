"""Parse HTML, once, into what a reader would see."""

import re

from lxml import etree
from parsel.selector import create_root_node
from selectolax.lexbor import LexborHTMLParser

from ontocrawl.memo import shared, shared_mapping
from ontocrawl.page.embedded import embedded_things, meta_tags
from ontocrawl.page.furniture import FoldingWalk, KnownFurniture
from ontocrawl.page.links import canonical_address, head_links, robots_directives
from ontocrawl.page.masks import unmask_addresses
from ontocrawl.page.model import HEADING, UNSEEN, Link, Observation, Span
from ontocrawl.page.pagination import mark_pagination
from ontocrawl.page.records.tables import Grids
from ontocrawl.page.scripted import (
    MAX_STUB_SPANS,
    Navigations,
    control_links,
    scripted_redirect,
)
from ontocrawl.page.state import scripted_things
from ontocrawl.page.tree import Element, Page
from ontocrawl.page.urls import Resolver
from ontocrawl.page.walk import Walk
from ontocrawl.text.languages import detect
from ontocrawl.text.text import tidy

_SILENT = (
    "script",
    "style",
    "template",
    "svg",
    "select",
    "textarea",
    "datalist",
    "rt",
    "rp",
    "input",
)
MAX_PARTS = 150_000
"""The default limit on a page's parts. Reading a page of so many takes up to 500 MB."""
_PREFORMATTED = re.compile(r"<pre\b.*?(?:</pre|\Z)", re.IGNORECASE | re.DOTALL)
_JSON_LD = re.compile(r"ld\+json.*?(?:</script|\Z)", re.IGNORECASE | re.DOTALL)
_MAX_NESTED_TAGS, _MAX_REPEATS = 40_000, 1_000_000
_FORMATTING = re.compile(
    r"<(?:b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u)\b[^<>]*", re.IGNORECASE
)
_BARE_ROWS = re.compile(r"\s*<(?:tr|tbody)\b", re.IGNORECASE)
_READ_ALREADY = ("title", "meta", "link", "base")
# Browsers read on after these end tags; libxml2 puts the rest outside the root.
_END_TAGS = re.compile(r"</(?:[bB][oO][dD][yY]|[hH][tT][mM][lL])\s*>")


def count_parts(html: str) -> int:
    """Estimate how many nodes reading a page would make, which is what its memory grows with."""
    count = html.count("<") - html.count("</") + html.count("href") // 2
    if len(html) < MAX_PARTS // 10:
        return count
    count += sum(block.count("\n") for block in _PREFORMATTED.findall(html))
    return count + sum(block.count(",") + block.count("{") for block in _JSON_LD.findall(html)) // 8


def parse_html(html: str) -> Element:
    root: Element = create_root_node(_END_TAGS.sub("", html), etree.HTMLParser)
    return root


def _as_browsers_nest_it(html: str) -> str:
    """Return HTML with its tags nested by the standard's rules, which libxml2 lacks.

    Lexbor has them. But its work grows with the square of the nesting, and each open formatting tag
    is repeated in every later block. So a page that could take too long stays as it is.
    """
    tags = html.count("<")
    may_repeat = tags * tags > _MAX_REPEATS and tags * len(set(_FORMATTING.findall(html)))
    if tags > _MAX_NESTED_TAGS or may_repeat > _MAX_REPEATS:
        return html
    nested = LexborHTMLParser(html).html or html
    return nested if nested.count("<") <= 4 * tags + 100 else html


def base_of(root: Element, url: str) -> str:
    """Return the address that a document's references are relative to."""
    base = next((b.get("href") for b in root.iter("base") if b.get("href")), None)
    return (base and Resolver(url)(base)) or url


def parse_page(
    html: str,
    url: str = "",
    charset: str = "utf-8",
    *,
    has_routes: bool = False,
    furniture: KnownFurniture | None = None,
) -> Page:
    """Parse a page.

    With `has_routes`, a script shows a page of its own for an address like `#/courses`. With
    `furniture`, the menus and footers that the site's pages share are walked only once.
    """
    root = parse_document(html)
    return read_document(root, url, charset, has_routes=has_routes, furniture=furniture)


def parse_document(html: str) -> Element:
    if _BARE_ROWS.match(html):  # outside a table, their cells would run together
        html = f"<table>{html}</table>"
    root = parse_html(_as_browsers_nest_it(html))
    unmask_addresses(root, html)
    return root


def read_document(
    root: Element,
    url: str,
    charset: str = "utf-8",
    *,
    has_routes: bool = False,
    furniture: KnownFurniture | None = None,
) -> Page:
    """Read a parsed document as a page.

    This removes from `root` all that a browser does not show.
    """
    resolve = Resolver(base_of(root, url), charset, has_routes=has_routes)
    titles = (t for t in root.iter("title") if not list(t.iterancestors("svg")))
    title = tidy(next((t.text or "" for t in titles), ""))
    observation = Observation(url, title, "", [], head_links(root, resolve))
    observation.embedded = (*embedded_things(root, resolve), *scripted_things(root))
    observation.meta = shared_mapping(meta_tags(root))
    observation.robots = robots_directives(root)
    observation.canonical = canonical_address(root, resolve)
    page, redirect = Page(observation), scripted_redirect(root)
    page.has_scripts = any("json" not in each.get("type", "") for each in root.iter("script"))
    page.asks_password = any(
        each.get("type", "").lower() == "password" for each in root.iter("input")
    )
    controls, navigations = list(control_links(root, resolve)), Navigations(root)
    etree.strip_elements(root, etree.Comment, etree.PI, *_READ_ALREADY, *_SILENT, with_tail=False)
    tools = page, resolve, navigations
    (Walk(*tools) if furniture is None else FoldingWalk(*tools, furniture)).over(root)
    observation.links += controls
    _hide_heading_controls(observation.spans)
    grids = Grids(page)
    grids.join_wrapped_lines()
    observation.headers = grids.headers_by_line()
    if target := redirect and len(observation.spans) <= MAX_STUB_SPANS and resolve(redirect):
        observation.links.append(Link(target, "", "refresh"))
    code, _, region = root.get("lang", "").replace("_", "-").lower().partition("-")
    found = detect((span.text[:200] for span in observation.spans[:300]), code[:3])
    observation.locale = shared(f"{code}-{region.upper()}" if found == code and region else found)
    observation.declared_language = shared(code[:3])
    mark_pagination(page)
    return page


def _hide_heading_controls(spans: list[Span]) -> None:
    """Hide links in square brackets after a heading's words, as in "Team [edit]"."""
    start = 0
    for at, span in enumerate(spans):
        if span.text == "[" and span.style & HEADING and at and spans[at - 1].line == span.line:
            start = at
        elif start and span.text == "]" and span.line == spans[start].line:
            if all(each.link or not each.text.isalnum() for each in spans[start + 1 : at]):
                spans[start : at + 1] = (
                    each._replace(text="", style=each.style | UNSEEN)
                    for each in spans[start : at + 1]
                )
            start = 0
