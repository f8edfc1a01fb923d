"""Walk a document once, making its spans, its links and the light tree over them."""

import re
import sys
from collections.abc import Callable
from typing import Any, NamedTuple
from zlib import crc32

from lxml import etree

from ontocrawl.memo import remembered
from ontocrawl.page import model
from ontocrawl.page.masks import picture_address
from ontocrawl.page.model import Link, Role, SlotStep, shared_link, shared_span, shared_step
from ontocrawl.page.scripted import Navigations, is_button, is_marked_to_act
from ontocrawl.page.tree import INLINE, Element, Node, Page
from ontocrawl.page.urls import Resolver
from ontocrawl.text.numbers import CURRENCY
from ontocrawl.text.text import tidy

_STYLES = {
    **{f"h{level}": level for level in range(1, 7)},
    **dict.fromkeys(("b", "strong"), model.STRONG),
    **dict.fromkeys(("th", "dt", "label", "caption", "legend", "summary"), model.TERM),
    **dict.fromkeys(("del", "s", "strike"), model.STRUCK),
    **dict.fromkeys(("nav", "footer"), model.CHROME),
    **dict.fromkeys(("i", "em", "cite"), model.ITALIC),
    "li": model.LISTED,
    "main": model.MAIN,
    "aside": model.ASIDE,
    "noscript": model.HIDDEN,
    "pre": model.PREFORMATTED,
}
_ROLES = {
    **dict.fromkeys(("navigation", "banner", "contentinfo", "menu", "menubar"), model.CHROME),
    "complementary": model.ASIDE,
}
_TAGS_BY_ROLE = {
    "main": "main",
    "table": "table",
    "grid": "table",
    "rowgroup": "tbody",
    "row": "tr",
}
_TAGS_BY_ROLE |= {"cell": "td", "gridcell": "td", "columnheader": "th", "rowheader": "th"}
_SECTIONING = ("article", "section", "main", "aside", "li", "blockquote", "figure", "td")
_SEPARATING = {"br", "hr", "tr", "td", "th"}
_REFERRING = {"a", "area", "button", "img", "frame", "iframe"}
_INVISIBLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_WORD_BREAK = re.compile(r"[\W\d_]+|(?<=[a-z])(?=[A-Z])")
NEXT_ADDRESS = ("data-href", "data-url", "data-next", "data-next-url", "hx-get")
_TELLING_ATTRIBUTES = frozenset(("role", "hidden", "style", "onclick", "data-href"))
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_AMOUNT = re.compile(rf"{CURRENCY} ?\d+(?:[.,]\d{{3}})*$")
_HINT_REACH = 2
"""How many levels below an element its classes still describe a text."""
_CLICKABLE = {"tr", "li", "div"}
_MAX_LINK_TEXT = 300


class _Place(NamedTuple):
    """What an element shares with those that fill its place in the template."""

    step: str
    path: int
    tag_path: int
    style: int
    words: str


@remembered
def _place(above: int, tags_above: int, tag: str, classes: str) -> _Place:
    if tag in ("html", "body"):  # their classes describe the page, not the template
        classes = ""
    names = classes.split()
    first = next((name for name in names if not name[-1].isdigit()), "")
    step = f"{tag}.{first}" if first else tag
    words = ", ".join(_WORD_BREAK.sub(" ", name).lower() for name in names[:3]) if first else ""
    style = model.BREADCRUMB if "readcrumb" in classes else 0
    paths = crc32(step.encode(), above), crc32(tag.encode(), tags_above)
    return _Place(step, *paths, style, words[:80])


def _number(block: Node, parent: Node) -> None:
    if parent.blocks is None:
        parent.blocks = {}
    is_cell = block.tag in ("td", "th")
    kind = "td" if is_cell else block.step
    number = parent.blocks[kind] = parent.blocks.get(kind, -1) + 1
    block.position = 100 * number if is_cell else parent.position // 100 * 100 + min(number, 99)


class Walk:
    def __init__(self, page: Page, resolve: Resolver, navigations: Navigations) -> None:
        self._page, self._navigations = page, navigations
        self._resolve: Callable[[str], str] = resolve
        self._spans, self._nodes = page.observation.spans, page.nodes
        self._line, self._spaced, self._join = 0, True, 0
        page.observation.steps = self._steps = dict[int, SlotStep]()
        page.observation.stamps = self._stamps = dict[int, str]()

    def over(self, root: Element) -> None:
        node = self._open(root, Node(root, "", "", None, 0, 0, 0, -1, 0, 0, "", "", [], "", 0))
        self._inside(node)
        self._close(node)

    def _inside(self, node: Node) -> None:
        top = node.element
        events: Any = etree.iterwalk(top, events=("start", "end"))
        for event, element in events:
            if event == "start":
                if element is not top:
                    node = self._open(element, node)
                    if node.style & model.CHROME and self._takes_over(node):
                        events.skip_subtree()
                        continue
                text = element.text if node.tag != "iframe" else None
            elif element is top:
                return
            else:
                node, text = self._close(node), element.tail
            if not text:
                continue
            if node.style & model.PREFORMATTED:
                self._preformatted(text, node)
            elif text.isspace() and text.isascii():
                self._spaced = True
            else:
                self._text(text, node)

    def _takes_over(self, node: Node) -> bool:
        """Let a subclass read the inside of a menu or footer in its own way."""
        return False

    def _open(self, element: Element, parent: Node) -> Node:
        tag, get, attributes = element.tag, element.get, element.keys()
        is_plain = _TELLING_ATTRIBUTES.isdisjoint(attributes)
        if not is_plain:
            tag = _TAGS_BY_ROLE.get(get("role", ""), tag)
        classes = get("class", "") if attributes else ""
        step, path, tag_path, style, words = _place(parent.path, parent.tag_path, tag, classes)
        style |= parent.style
        if own := _STYLES.get(tag):
            if own <= model.HEADING:
                style &= ~model.HEADING
            if tag != "footer" or not list(element.iterancestors(*_SECTIONING)):
                style |= own
        if not is_plain:
            style |= _ROLES.get(get("role", ""), 0)
            if get("hidden") is not None or _INVISIBLE.search(get("style", "")):
                style |= model.HIDDEN
            style |= model.STRUCK * ("line-through" in get("style", ""))
        node = Node(
            element,
            tag,
            step,
            parent,
            path,
            tag_path,
            parent.depth + 1,
            len(self._nodes),
            len(self._spans),
            style,
            parent.link,
            parent.menu,
            [],
            words or parent.hint,
            parent.depth + 1 if words else parent.hint_depth,
        )
        self._nodes.append(node)
        node.position, node.anchor = (
            parent.position,
            (get("id") if attributes else "") or parent.anchor,
        )
        if path not in self._steps:
            self._steps[path] = shared_step(parent.path, tag, " ".join(classes.split())[:200])
        if tag not in INLINE:
            _number(node, parent)
            self._line, self._spaced = self._line + 1, True
            if tag in ("ul", "ol"):
                node.menu = self._entry_above(node) or node.menu
            elif tag == "nav" and "readcrumb" in get("aria-label", ""):
                node.style |= model.BREADCRUMB
        if tag in _REFERRING:
            self._read_reference(node)
        elif tag == "time" and (stated := tidy(get("datetime", ""))):
            self._stamps[len(self._spans)] = stated
        if (not is_plain and (code := get("onclick"))) or (
            tag == "a" and not node.link and "script:" in (code := get("href", ""))
        ):
            self._read_script(node, self._navigations.target_of(code))
        elif not is_plain and tag in _CLICKABLE:
            self._read_script(node, get("data-href", ""))
        return node

    def _read_reference(self, node: Node) -> None:
        get = node.element.get
        if node.tag == "img":
            address = picture_address(node.element)
            self._add(tidy(get("alt", "")), node, model.UNSEEN, address and self._resolve(address))
        elif node.tag.endswith("frame"):
            if (source := get("src")) and (url := self._resolve(source)):
                self._page.observation.links.append(Link(url, "", "frame"))
        elif (target := get("href", "#")) != "#" or (
            target := next(filter(None, map(get, NEXT_ADDRESS)), "")
        ):
            node.link = sys.intern(self._resolve(target))

    def _read_script(self, node: Node, target: str) -> None:
        """Add the link that a script follows.

        A clickable row is a link, but its cells stay as they are.
        """
        has_own = node.link and node.tag in _REFERRING
        if target and not has_own and (url := self._resolve(target)):
            text = tidy("".join(map(str, node.element.itertext())))[:_MAX_LINK_TEXT]
            if node.tag == "a":
                node.link = url
            else:
                role: Role = "act" if is_marked_to_act(node.element) else "link"
                is_pressed = node.tag != "tr" and is_button(node.element)
                self._page.observation.links.append(Link(url, text, role, is_button=is_pressed))

    def _entry_above(self, nested: Node) -> str:
        node = nested.parent
        for _ in range(3):
            if node and node.tag == "li":
                return self._spans[node.start].text if node.start < nested.start else ""
            node = node and node.parent
        return ""

    def _close(self, node: Node) -> Node:
        parent = node.parent or node
        if node.link and node.tag in ("a", "area", "button"):
            self._link(node)
        node.end, node.after = len(self._spans), len(self._nodes)
        self._join = min(self._join, parent.depth)
        if node.tag not in INLINE:
            self._line, self._spaced = self._line + 1, True
        if node.end > node.start or node.tag in _SEPARATING or node.children:
            parent.children.append(node)
        return parent

    def _link(self, node: Node) -> None:
        get, spans = node.element.get, self._spans[node.start :]
        if len(spans) == 1:
            text = spans[0].text
        else:
            text = model.text_of(spans) or next((span.text for span in spans if span.text), "")
        icon = ""
        if not text:
            icon = tidy(" ".join(each.get("class", "") for each in node.element.iter()))[:100]
            text = tidy(get("aria-label") or get("title") or get("alt") or "")
            if text or not spans:
                self._add(text, node, model.UNSEEN)
        role: Role = "link"
        if len(node.element.attrib) > 1 or node.tag == "button" or ":" in get("href", ""):
            has_address = get("href", "#") != "#" or get("onclick")
            if is_marked_to_act(node.element) or not has_address:
                role = "act"  # unless it turns out to load more records
            elif get("hreflang"):
                role = "translation"
        shown = text[:_MAX_LINK_TEXT], role, node.start, node.menu, icon
        marks = "nofollow" in get("rel", "").lower(), is_button(node.element)
        self._page.observation.links.append(shared_link(node.link, *shown, *marks))

    def _preformatted(self, raw: str, node: Node) -> None:
        """Read preformatted text, taking each line break as a `<br>`."""
        for number, line in enumerate(raw.split("\n")):
            if number:
                self._close(self._open(etree.Element("br"), node))
            if indent := len(line.expandtabs()) - len(line.expandtabs().lstrip()):
                self._page.indents[len(self._spans)] = indent
            if line:
                self._text(line, node)

    def _text(self, raw: str, node: Node) -> None:
        if raw[0].isspace():
            self._spaced = True
            if not raw.isascii() and (fixed := raw.lstrip(" \t\r\n"))[:1].isspace():
                self._page.indents[len(self._spans)] = len(fixed) - len(fixed.lstrip())
        if text := tidy(raw):
            if text[0].isdigit() and self._is_raised(text, node):
                text, self._spaced = text.translate(_RAISED), False
            self._add(sys.intern(text), node)
            self._spaced = raw[-1].isspace()

    def _is_raised(self, text: str, node: Node) -> bool:
        """Whether digits are cents, a power or a footnote, and must not run into what precedes."""
        before = [span for span in self._spans[-2:] if span.line == self._line]
        if not before or len(text) > 9:
            return False
        if "sup" in (node.tag, node.parent and node.parent.tag):
            return True
        is_cents = len(text) == 2 and text.isdecimal() and before[-1].slot != node.path
        is_set_apart = node.step != node.tag and before[-1].text[-1:].isdecimal()
        is_amount = is_cents and (is_set_apart or _AMOUNT.search(model.text_of(before)))
        return bool(is_amount) and not self._spaced

    def _add(self, text: str, node: Node, style: int = 0, image: str = "") -> None:
        hint = node.hint if text and node.depth - node.hint_depth <= _HINT_REACH else ""
        style |= node.style
        shown = text, node.path, self._line, style, node.link, self._spaced, image, hint
        self._spans.append(shared_span(*shown, 0, self._join, node.position, node.anchor))
        self._join = node.depth
        self._page.owners.append(node)
