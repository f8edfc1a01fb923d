"""Signs that scripts add to a page which has content of its own."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from ontocrawl.page.growth import APART, ListSigns
from ontocrawl.page.model import CHROME, HEADING, HIDDEN, PREFORMATTED, UNSEEN
from ontocrawl.page.obstacles import says_loading
from ontocrawl.page.pagination import NOT_PAGING, says_only_more
from ontocrawl.page.tree import Node, Page
from ontocrawl.page.urls import page_key
from ontocrawl.text.paging import direction

MAX_LINES, MAX_LINKS = 12, 5
"""A page with more of either in its content is more than an introduction."""
_BOXES = frozenset(("div", "section", "ul", "ol", "main"))
_CELLS = frozenset(("dd", "td", "li", "p", "span"))
_REACH = 3
"""So many levels may lie between a list and its pager, or a text and the place below it."""
_INLINE_SCRIPT = re.compile(r"<script\b[^>]*>([^<]*+(?:<(?!/script)[^<]*+)*+)", re.IGNORECASE)
_FILLS = re.compile(r"innerHTML|insertAdjacent|append|\.(?:html|load|mount|render)\(|Table\(")
_FOR_NOTICES = ("aria-live", "aria-hidden", "tabindex")
_LAYOUT = re.compile(r"clear|clr|spac|divid|sep|col|row|line|push|fill", re.IGNORECASE)
_TAB = re.compile(r"(?:^|[\s_,-])tab(?:s|list|bar|links?)?(?:[\s,]|$)")
_PRESSED = re.compile(r"btn|button|load", re.IGNORECASE)
_UNDER_WAY = ("...", "…")


def script_signs(page: Page, html: str) -> frozenset[str]:
    """Return a page's signs, each named so that it is the same on all pages of a template."""
    return frozenset(_Signs(page, html))


class _Signs:
    def __init__(self, page: Page, html: str) -> None:
        self._page, self._html, self._spans = page, html, page.observation.spans
        self._has_next = any(link.role == "next" for link in page.observation.links)
        self._list = ListSigns(page, html)

    def __iter__(self) -> Iterator[str]:
        for node in self._page.nodes:
            if node.tag in ("a", "button") or self._is_dressed_as_a_control(node):
                if not node.style & HIDDEN and (kind := self._control(node)):
                    yield f"{kind} {node.path}"
            elif not node.style & APART and self._awaits_content(node):
                yield f"{node.tag}#{node.element.get('id', '')}"
        yield from self._list

    def _is_dressed_as_a_control(self, node: Node) -> bool:
        get = node.element.get
        if not 0 < node.end - node.start < 3 or not node.element.attrib or get("aria-expanded"):
            return False
        if node.link or node.element.find(".//a") is not None:
            return False
        if get("role") in ("button", "tab") or get("onclick"):
            return True
        text = self._spans[node.start].text
        is_named = _PRESSED.search(f"{get('class')} {get('id')}")
        return bool(is_named) and says_only_more(text[:60], self._list.headings)

    def _awaits_content(self, node: Node) -> bool:
        if node.tag == "table":
            return self._is_bare_table(node)
        if node.end - node.start > 1:
            return False
        if not (node.tag in _BOXES or "-" in node.tag):
            return node.end > node.start and self._awaits_a_value(node)
        if node.end > node.start:
            span = self._spans[node.start]
            return not span.style & (UNSEEN | HIDDEN) and says_loading(span.text)
        attributes = node.element.attrib
        if node.after - node.index > _REACH or any(x in attributes for x in _FOR_NOTICES):
            return False
        if not (attributes or node.tag not in ("div", "section")):
            return False
        if not self._lies_in_the_content(node):
            return False
        name = re.escape(node.element.get("id") or node.step.partition(".")[2])
        if name and re.search(rf"[#.'\"]{name}['\"]|\b{name}\.", self._filling_code):
            return True
        is_marked = any(str(x).startswith(("id", "data-", "hx-")) for x in attributes)
        is_findable = is_marked or node.tag not in ("div", "section")
        # A box with only a class may be there for the layout, unless it ends the introduction.
        ends_it = self._introduction[-1:] == [node.start - 1] and not _LAYOUT.search(node.step)
        return self._is_introduced(node) and (is_findable or (bool(name) and ends_it))

    def _awaits_a_value(self, node: Node) -> bool:
        """Whether a cell says "Loading…".

        The dots are needed: a cell may well say "Loading dock".
        """
        span = self._spans[node.start]
        is_notice = span.text.endswith(_UNDER_WAY) and says_loading(span.text)
        return (
            is_notice and node.tag in _CELLS and not span.style & (UNSEEN | HIDDEN | PREFORMATTED)
        )

    def _is_bare_table(self, node: Node) -> bool:
        """Whether a table has no rows, but has a header or an id by which a script can find it."""
        if node.end - node.start > 40:
            return False
        inside = self._page.nodes[node.index : node.after]
        cells = [each for each in inside if each.tag == "td"]
        if cells[1:] or any(not says_loading(self._text(each) or "loading") for each in cells):
            return False
        return any(each.tag == "th" or each.element.get("id") for each in inside)

    def _lies_in_the_content(self, node: Node) -> bool:
        """Whether a node is below the page's heading and near it, unlike dialogs and widgets."""
        heading = self._heading
        if heading is None or node.start <= heading:
            return False
        for box in _around(node)[1:]:
            if box.start <= heading:
                return box.tag != "body" or self._page.owners[heading].parent is box
            if box.tag == "form":
                break
        return False

    def _is_introduced(self, node: Node) -> bool:
        """Whether the page has only a little text, most of it above this place."""
        sizes = {n: len(self._spans[n].text) for n in self._introduction}
        return 2 * sum(size for n, size in sizes.items() if n < node.start) > sum(sizes.values())

    def _control(self, node: Node) -> str:
        get = node.element.get
        if node.link and not (_is_declared_tab(node) and self._stays_here(node.link)):
            return ""
        text = self._text(node)
        markup = " ".join(each.element.get("class", "") for each in _around(node))
        if NOT_PAGING.search(markup) or get("disabled") is not None:
            return ""
        if _is_declared_tab(node) or _TAB.search(markup):
            return "tabs" * bool(text and not node.style & CHROME and self._lacks_panels(node))
        said = direction(get("aria-label") or get("title") or "") or direction(text[:60])
        is_second = text == "2" and self._spans[node.start - 1].text.strip("[]() ") == "1"
        is_pager = is_second or said in ("next", "arrow", "more")
        is_pager = is_pager or says_only_more(text[:60], self._list.headings)
        return "pager" * (is_pager and not self._has_next and self._follows_a_list(node))

    def _follows_a_list(self, node: Node) -> bool:
        """Whether one of the last texts before a node lies in a row that has others like it."""
        for index in range(max(0, node.start - 8), node.start):
            row: Node | None = self._page.owners[index]
            while row and row.parent and row.end <= node.start and not row.style & APART:
                alike = Counter(each.step for each in row.parent.children if each.end > each.start)
                is_row = (
                    row.end - row.start > 1 or row.tag in ("li", "tr") or self._spans[index].link
                )
                if alike[row.step] > 2 and is_row and any(map(str.isalpha, self._text(row))):
                    return True
                row = row.parent
        return False

    def _lacks_panels(self, tab: Node) -> bool:
        """Whether no text waits out of sight for a tab to show it."""
        get = tab.element.get
        name = (
            get("aria-controls") or get("data-bs-target") or get("data-target") or get("href", "")
        )
        if panel := self._by_id.get(name.rpartition("#")[2]):
            return self._is_unfilled(panel)
        if tab.link:
            return False
        if self._panels[1:]:
            return any(map(self._is_unfilled, self._panels))
        hidden = (span for span in self._spans[tab.end :] if span.style & HIDDEN)
        return all(says_loading(span.text) for span in hidden)

    def _is_unfilled(self, panel: Node) -> bool:
        texts = (span.text for span in self._spans[panel.start : panel.end])
        return all(map(says_loading, texts))

    def _stays_here(self, url: str) -> bool:
        return page_key(url.partition("#")[0]) == page_key(self._page.observation.url)

    def _text(self, node: Node) -> str:
        return " ".join(span.text for span in self._spans[node.start : node.end][:3])

    @cached_property
    def _by_id(self) -> dict[str, Node]:
        return {name: node for node in self._page.nodes if (name := node.element.get("id"))}

    @cached_property
    def _panels(self) -> list[Node]:
        return [node for node in self._page.nodes if node.element.get("role") == "tabpanel"]

    @cached_property
    def _heading(self) -> int | None:
        """The index of the span of the highest heading."""
        levels = ((x.style & HEADING, n) for n, x in enumerate(self._spans) if not x.style & APART)
        return min((each for each in levels if each[0]), default=(0, None))[1]

    @cached_property
    def _introduction(self) -> list[int]:
        """The indexes of the content's spans, if it is short enough to be only an introduction."""
        apart = APART | HEADING | UNSEEN
        content = {n: span for n, span in enumerate(self._spans) if not span.style & apart}
        lines, links = {x.line for x in content.values()}, {x.link for x in content.values()} - {""}
        return list(content) if len(lines) <= MAX_LINES and len(links) <= MAX_LINKS else []

    @cached_property
    def _filling_code(self) -> str:
        return " ".join(filter(_FILLS.search, _INLINE_SCRIPT.findall(self._html)))


def _is_declared_tab(node: Node) -> bool:
    get = node.element.get
    holder = node.parent.element.get("role") if node.parent else ""
    return "tab" in (get("role"), get("data-toggle"), get("data-bs-toggle"), holder)


def _around(node: Node) -> list[Node]:
    nodes = [node]
    while nodes[-1].parent and len(nodes) <= _REACH:
        nodes.append(nodes[-1].parent)
    return nodes
