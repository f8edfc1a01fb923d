"""Parse a page into spans of text and a light tree over them."""

import re
import zlib
from dataclasses import dataclass, field
from functools import lru_cache
from typing import cast

from lxml import etree
from parsel import Selector

from ontocrawl.matching.languages import detect
from ontocrawl.matching.text import tidy
from ontocrawl.page import model
from ontocrawl.page.embedded import embedded_things, meta_tags
from ontocrawl.page.links import head_links
from ontocrawl.page.model import Link, Observation, Span
from ontocrawl.page.urls import Resolver

Element = etree._Element
MAX_DEPTH = 2000
"""The HTML parser drops what lies deeper than about this."""
INLINE = frozenset(
    [
        "a",
        "abbr",
        "acronym",
        "b",
        "bdi",
        "bdo",
        "big",
        "cite",
        "code",
        "data",
        "del",
        "dfn",
        "em",
        "font",
        "i",
        "img",
        "ins",
        "kbd",
        "label",
        "mark",
        "nobr",
        "q",
        "s",
        "samp",
        "small",
        "span",
        "strike",
        "strong",
        "sub",
        "sup",
        "time",
        "tt",
        "u",
        "var",
        "wbr",
        "picture",
        "button",
        "input",
    ]
)
_SILENT = ("script", "style", "template", "svg", "select", "textarea", "datalist", "rt", "rp")
_STYLES = {
    **dict.fromkeys(("b", "strong"), model.STRONG),
    **dict.fromkeys(("th", "dt", "label", "caption", "legend", "summary"), model.TERM),
    **dict.fromkeys(("del", "s", "strike"), model.STRUCK),
    "nav": model.CHROME,
    "aside": model.ASIDE,
    "noscript": model.HIDDEN,
}
_ROLES = {
    **dict.fromkeys(("navigation", "banner", "contentinfo", "menu", "menubar"), model.CHROME),
    "complementary": model.ASIDE,
}
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_SECTIONING = {"article", "section", "main", "aside", "li", "blockquote", "figure", "td"}
# Browsers read on after these end tags; libxml2 puts the rest outside the root.
_END_TAGS = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)
_INVISIBLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)


@dataclass(slots=True, eq=False)
class Node:
    """An element, with the range of the spans that lie in it."""

    element: Element
    tag: str
    step: str
    """Its tag with its first class."""
    parent: "Node | None"
    path: int
    """A checksum of the steps from the root."""
    depth: int
    start: int
    end: int = 0
    style: int = 0
    link: str = ""
    menu: str = ""
    in_section: bool = False
    children: list["Node"] = field(default_factory=list)


@dataclass(slots=True)
class Page:
    observation: Observation
    nodes: list[Node]
    """In document order."""
    owners: list[Node]
    """For each span, the element that directly holds it."""
    offsets: list[int]
    """For each span and for the end, how many characters are shown before it."""

    def size(self, start: int, end: int) -> int:
        return self.offsets[end] - self.offsets[start]

    @property
    def is_cut_short(self) -> bool:
        return any(node.depth >= MAX_DEPTH for node in self.nodes)


def parse_page(html: str, url: str = "") -> Page:
    root: Element = Selector(text=_END_TAGS.sub("", html) or " ", type="html").root
    base = next((b.get("href") for b in root.iter("base") if b.get("href")), None)
    resolve = Resolver((base and Resolver(url)(base)) or url)
    titles = (t for t in root.iter("title") if not list(t.iterancestors("svg")))
    title = tidy(next((t.text or "" for t in titles), ""))
    observation = Observation(url, title, "", [], head_links(root, resolve))
    observation.embedded, observation.meta = embedded_things(root, resolve), meta_tags(root)
    etree.strip_elements(root, etree.Comment, etree.PI, "title", *_SILENT, with_tail=False)
    page = Page(observation, [], [], [0])
    _Walk(page, resolve).over(root)
    code, _, region = root.get("lang", "").replace("_", "-").lower().partition("-")
    found = detect((span.text[:300] for span in observation.spans[:400]), code[:3])
    observation.locale = f"{code}-{region.upper()}" if found == code and region else found
    return page


@lru_cache(maxsize=5000)
def _step(tag: str, classes: str) -> str:
    # Classes on the root describe the page, and numbered ones the record, not the template.
    first = next((c for c in classes.split() if not any(map(str.isdigit, c[-1:]))), "")
    return f"{tag}.{first}" if first and tag not in ("html", "body") else tag


class _Walk:
    def __init__(self, page: Page, resolve: Resolver) -> None:
        self._page, self._resolve = page, resolve
        self._spans = page.observation.spans
        self._line, self._spaced = 0, True

    def over(self, root: Element) -> None:
        node: Node | None = None
        for event, element in etree.iterwalk(root, events=("start", "end")):
            if event == "start":
                node = self._open(element, node)
                if element.text and node.tag != "iframe":
                    self._text(element.text, node)
            elif node:
                self._close(node)
                node = node.parent
                if element.tail and node:
                    self._text(element.tail, node)

    def _open(self, element: Element, parent: Node | None) -> Node:
        tag, attributes = str(element.tag), cast("dict[str, str]", dict(element.items()))
        step = _step(tag, attributes.get("class", ""))
        path = zlib.crc32(step.encode(), parent.path if parent else 0)
        node = Node(element, tag, step, parent, path, 0, len(self._spans))
        if parent:
            node.depth, node.link, node.menu = parent.depth + 1, parent.link, parent.menu
            node.style, node.in_section = parent.style, parent.in_section or tag in _SECTIONING
        node.style |= _STYLES.get(tag, 0)
        if tag in _HEADINGS:
            node.style = node.style & ~model.HEADING | _HEADINGS[tag]
        elif tag == "footer" and not node.in_section:
            node.style |= model.CHROME
        elif tag in ("ul", "ol"):
            node.menu = self._entry_above(node) or node.menu
        if attributes:
            self._read_attributes(node, attributes)
        if tag not in INLINE:
            self._line, self._spaced = self._line + 1, True
        self._page.nodes.append(node)
        return node

    def _read_attributes(self, node: Node, attributes: dict[str, str]) -> None:
        node.style |= _ROLES.get(attributes.get("role", ""), 0)
        if "hidden" in attributes or _INVISIBLE.search(attributes.get("style", "")):
            node.style |= model.HIDDEN
        name = attributes.get("class", "") + attributes.get("aria-label", "")
        if "readcrumb" in name and node.tag != "body":
            node.style |= model.BREADCRUMB
        if node.tag in ("a", "area") and attributes.get("href", "#") != "#":
            node.link = self._resolve(attributes["href"])
        elif node.tag == "img":
            source = attributes.get("data-src") or attributes.get("src")
            image = self._resolve(source) if source else ""
            self._add(tidy(attributes.get("alt", "")), node, model.UNSEEN, image)
        elif node.tag in ("frame", "iframe") and attributes.get("src"):
            if url := self._resolve(attributes["src"]):
                self._page.observation.links.append(Link(url, "", "frame"))

    def _entry_above(self, nested: Node) -> str:
        node = nested.parent
        for _ in range(3):
            if node and node.tag == "li":
                return self._spans[node.start].text if node.start < nested.start else ""
            node = node and node.parent
        return ""

    def _close(self, node: Node) -> None:
        if node.tag in ("a", "area") and node.link:
            self._link(node)
        node.end = len(self._spans)
        if node.tag not in INLINE:
            self._line, self._spaced = self._line + 1, True
        if node.parent and (node.end > node.start or node.tag in ("br", "hr", "tr", "td", "th")):
            node.parent.children.append(node)

    def _link(self, node: Node) -> None:
        get, spans = node.element.get, self._spans[node.start :]
        text = model.text_of(spans) or next((span.text for span in spans if span.text), "")
        if not text:
            text = tidy(get("aria-label") or get("title") or get("alt") or "")
            if text or not spans:
                self._add(text, node, model.UNSEEN)
        relations = get("rel", "").lower().split()
        role = "translation" if get("hreflang") else "next" if "next" in relations else "link"
        if (get("data-method") or "get").lower() != "get" or get("data-confirm"):
            role = "act"
        self._page.observation.links.append(
            Link(node.link, text[:300], role, node.start, node.menu)
        )

    def _text(self, raw: str, node: Node) -> None:
        self._spaced |= raw[0].isspace()
        if not raw.isspace() and (text := tidy(raw)):
            self._add(text, node)
            self._spaced = raw[-1].isspace()

    def _add(self, text: str, node: Node, style: int = 0, image: str = "") -> None:
        page, style = self._page, node.style | style
        self._spans.append(Span(text, node.path, self._line, style, node.link, self._spaced, image))
        page.owners.append(node)
        page.offsets.append(page.offsets[-1] + (0 if style & model.UNSEEN else len(text)))
