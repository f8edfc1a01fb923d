"""Signs that scripts add to a page which has content of its own."""

import re
from collections.abc import Iterator

from ontocrawl.page.model import ASIDE, CHROME, HEADING, HIDDEN, UNSEEN
from ontocrawl.page.obstacles import says_loading
from ontocrawl.page.pagination import NOT_PAGING
from ontocrawl.page.tree import Node, Page
from ontocrawl.text.paging import direction

MAX_LINES, MAX_LINKS = 12, 5
"""A page with more of either in its content is more than an introduction."""
_APART = CHROME | ASIDE | HIDDEN
_BOXES = ("div", "section", "ul", "ol", "main")
_INLINE_SCRIPT = re.compile(r"<script\b[^>]*>([^<]*+(?:<(?!/script)[^<]*+)*+)", re.IGNORECASE)
_SCRIPT_FILE = re.compile(r"<script\b[^>]*\bsrc=", re.IGNORECASE)
_FILLS = re.compile(r"innerHTML|insertAdjacent|append|\.(?:html|load|mount|render)\(|Table\(")
_TAB = re.compile(r"(?:^|[\s_-])tab(?:s|list|bar|links?)?(?:\s|$)")
_PAGER_BUTTON = re.compile(r"<input\b[^>]*\bvalue=[\"']([^\"'<>]{1,30})", re.IGNORECASE)


def script_signs(page: Page, html: str) -> frozenset[str]:
    """Each is named so that it is the same on all pages of a template."""
    return frozenset((*_empty_places(page, html), *_controls(page, html)))


def _empty_places(page: Page, html: str) -> Iterator[str]:
    spans = page.observation.spans
    content = [span for span in spans if not span.style & (_APART | HEADING | UNSEEN)]
    lines, links = {x.line for x in content}, {x.link for x in content if x.link}
    is_introduction = len(lines) <= MAX_LINES and len(links) <= MAX_LINKS
    first = next((n for n, span in enumerate(spans) if span.style & HEADING), -1)
    code = None
    for node in page.nodes:
        if node.style & _APART or not (_is_bare_table(node, page) or _is_empty(node, page)):
            continue
        name = node.element.get("id", "")
        if node.tag in ("table", "tbody") or (node.end > node.start and node.tag in _BOXES):
            yield f"{node.step}#{name}"  # it has a header, or says that it is loading
        elif node.start > first and ("-" in node.tag or node.tag in _BOXES):
            code = " ".join(_INLINE_SCRIPT.findall(html)) if code is None else code
            is_named = name and re.search(
                rf"[#'\"]{re.escape(name)}['\"]|\b{re.escape(name)}\.", code
            )
            is_findable = name or "-" in node.tag or _is_set_up(node)
            if (is_named and _FILLS.search(code)) or (
                is_introduction and is_findable and (code or _SCRIPT_FILE.search(html))
            ):
                yield f"{node.tag}#{name}"


def _is_empty(node: Node, page: Page) -> bool:
    if node.end - node.start > 1 or (node.end == node.start and node.after - node.index > 4):
        return False
    if node.tag in ("table", "tbody") and not (node.element.attrib or node.tag == "tbody"):
        return False
    spans = page.observation.spans[node.start : node.end]
    return all(says_loading(span.text) for span in spans)


def _is_bare_table(node: Node, page: Page) -> bool:
    """A header with no rows under it."""
    if node.tag != "table" or not 1 < node.end - node.start < 40:
        return False
    cells = {each.tag for each in page.nodes[node.index : node.after]}
    return "th" in cells and "td" not in cells


def _is_set_up(node: Node) -> bool:
    """A list with a class, or a box whose attributes tell a script what to put in it."""
    names = map(str, node.element.attrib)
    is_list = node.tag in ("ul", "ol") or ("list" in node.hint and node.hint_depth == node.depth)
    return any(name.startswith(("data-", "hx-")) or is_list for name in names)


def _controls(page: Page, html: str) -> Iterator[str]:
    """Pagers and tabs that are no links."""
    spans = page.observation.spans
    has_next = any(link.role == "next" for link in page.observation.links)
    for node in page.nodes:
        if node.tag not in ("a", "button") or node.link or node.style & HIDDEN:
            continue
        get, parent = node.element.get, node.parent or node
        text = " ".join(span.text for span in spans[node.start : node.end][:3])
        markup = f"{node.hint} {parent.hint} {get('class', '')}"
        if NOT_PAGING.search(markup) or get("disabled") is not None:
            continue
        said = direction(get("aria-label") or get("title") or "") or direction(text[:60])
        follows_one = node.start and spans[node.start - 1].text.strip("[]() ") == "1"
        is_more = said == "more" and not node.style & (CHROME | ASIDE)
        if not has_next and (said in ("next", "arrow") or is_more or (text == "2" and follows_one)):
            yield f"pager {node.path}"
        elif (get("role") == "tab" or _TAB.search(markup)) and _lacks_panels(node, page):
            yield f"tabs {node.path}"
    if not has_next and "__VIEWSTATE" in html:
        if any(direction(text) in ("next", "arrow") for text in _PAGER_BUTTON.findall(html)):
            yield "pager"


def _lacks_panels(tab: Node, page: Page) -> bool:
    """Whether no text waits out of sight for a tab to show it."""
    panels = [node for node in page.nodes if node.element.get("role") == "tabpanel"]
    if tab.style & CHROME or tab.end == tab.start:
        return False
    if panels[1:]:
        return any(node.end == node.start for node in panels)
    return not any(span.style & HIDDEN for span in page.observation.spans[tab.end :])
