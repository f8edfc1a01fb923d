"""Signs that scripts go on with a list which was sent in part, or open its rows."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from ontocrawl.page.model import ASIDE, CHROME, HEADING, HIDDEN
from ontocrawl.page.pagination import NOT_PAGING, says_only_more
from ontocrawl.page.totals import stated_total
from ontocrawl.page.tree import INLINE, Node, Page
from ontocrawl.page.urls import page_key
from ontocrawl.text.paging import direction
from ontocrawl.text.text import plain

APART = CHROME | ASIDE | HIDDEN
TURNS_IN_PLACE = "pager at one address"
"""The one sign that needs no script: the server remembers how far the list has been read."""
MIN_ROWS = 3
_BATCHES = frozenset((10, 12, 15, 16, 18, 20, 24, 25, 30, 32, 36, 40, 48, 50, 60, 100))
"""The numbers of rows that programs send at a time."""
_MIN_SHARE = 0.6
"""The share of a page's content that a list needs to be what the page is about."""
_NEAR, _MAX_NOTE = 20, 80
"""A total stands within so many spans of its list, in a text of so many characters."""
_WATCHED = re.compile(r"infinite|endless|sentinel|load-?_?(?:more|er|ing)|spinner", re.IGNORECASE)
_NUMBERED = re.compile(r"[=/]\d+(?:$|[&/])")
_IN_SIGHT = re.compile(r"revealed|intersect")
_NEXT_PART = re.compile(r"^data-.*(?:next|cursor|infinite)")
_CLICKS = re.compile(r"cursor\W+pointer|clickable", re.IGNORECASE)
_ROW_KEY = re.compile(r"data-(?:[\w-]*[-_])?(?:id|key|pk)")
_INPUT = re.compile(r"<input\b[^<>]*>", re.IGNORECASE)
_VALUE = re.compile(r"\bvalue=(?:[\"']([^\"'<>]{1,40})[\"']|([^\s\"'<>]{1,40}))", re.IGNORECASE)
_PLAIN_BUTTON = re.compile(r"\btype=[\"']?button", re.IGNORECASE)


def turns_in_place(page: Page) -> bool:
    """Whether a page's "Next" is the very link that led to it, as in `/courses?go=next`."""
    observation = page.observation
    own = page_key(observation.url)
    if not any(direction(x) == "next" for x in re.split(r"[\W_]+", own.partition("/")[2])):
        if "?" not in own or re.search(r"\d", own.partition("?")[2]):
            return False
    nodes = (x for x in page.nodes if x.link and x.tag == "a" and x.end > x.start)
    return any(
        direction(observation.spans[node.start].text) == "next"
        and page_key(node.link) == own
        and "#" not in node.element.get("href", "#")
        for node in nodes
    )


class ListSigns:
    def __init__(self, page: Page, html: str) -> None:
        self._page, self._html, self._spans = page, html, page.observation.spans
        self._next = next((x for x in page.observation.links if x.role == "next"), None)

    def __iter__(self) -> Iterator[str]:
        if not (rows := self.rows):
            return
        if self._open_on_a_click(rows):
            yield f"rows {rows[0].path}"
        if self._next:
            is_part = self._gives_bare_rows(self._next.span)
        else:
            is_part = self._has_an_input_pager() or self._states_more() or self._is_watched(rows)
        if is_part:
            yield f"pager {rows[0].path}"

    @cached_property
    def headings(self) -> list[str]:
        """The words of the page's title and its highest headings."""
        texts = (span.text for span in self._spans if 0 < span.style & HEADING < 3)
        return plain(" ".join((self._page.observation.title, *texts))).split()

    @cached_property
    def rows(self) -> list[Node]:
        """The like siblings that hold the most text."""
        page, groups = self._page, []
        for box in (x for x in page.nodes if len(x.children) >= MIN_ROWS and not x.style & APART):
            alike = defaultdict(list)
            for child in box.children:
                is_row = child.end - child.start > 1 or child.tag in ("li", "tr")
                if is_row and child.tag not in ("p", "section") and child.end > child.start:
                    if child.tag != "tr" or any(cell.tag == "td" for cell in child.children):
                        alike["tr" if child.tag == "tr" else child.step].append(child)
            groups += [rows for rows in alike.values() if len(rows) >= MIN_ROWS]
        return max(groups, key=lambda rows: page.size(rows[0].start, rows[-1].end), default=[])

    def _open_on_a_click(self, rows: list[Node]) -> bool:
        """Whether the rows have no link, and are marked as clickable or with a record's key."""
        first = rows[0]
        if any(span.link for span in self._spans[first.start : first.end]):
            return False
        attributes = {str(name): str(value) for name, value in first.element.items()}
        if "data-href" in attributes or "location" in attributes.get("onclick", ""):
            return False  # the crawl follows these by itself
        looks = f"{attributes.get('style')} {attributes.get('class')}"
        takes_clicks = "onclick" in attributes or _CLICKS.search(looks)
        has_key = first.tag == "tr" and any(map(_ROW_KEY.fullmatch, attributes))
        return bool(takes_clicks or has_key or attributes.get("role") in ("button", "link"))

    def _gives_bare_rows(self, span: int) -> bool:
        """Whether a script fetches a table's next rows, which then come without its headers."""
        if not 0 <= span < len(self._spans) or self.rows[0].tag != "tr":
            return False
        control = self._page.owners[span]
        while control.parent and control.parent.link:
            control = control.parent
        return control.element.get("href", "#") == "#" and not control.element.get("onclick")

    def _has_an_input_pager(self) -> bool:
        """Whether an `<input>` is a pager.

        Inputs are not in the page's tree, so the HTML is searched. One that submits counts only on
        a page that posts back.
        """
        posts_back = "__VIEWSTATE" in self._html
        tags = (x for x in _INPUT.findall(self._html) if posts_back or _PLAIN_BUTTON.search(x))
        values = (found[1] or found[2] for tag in tags if (found := _VALUE.search(tag)))
        return any(
            direction(x) in ("next", "arrow") or says_only_more(x, self.headings) for x in values
        )

    def _states_more(self) -> bool:
        observation, shown = self._page.observation, len(self.rows)
        if any(link.role == "page" for link in observation.links) or not self._is_the_content():
            return False
        start, end = self.rows[0].start, self.rows[-1].end
        beside = [*self._spans[max(0, start - _NEAR) : start], *self._spans[end : end + _NEAR]]
        notes = replace(observation, spans=[x for x in beside if len(x.text) <= _MAX_NOTE])
        subject = [
            plain(x.text) for x in self._spans if x.style & HEADING == 1 and shown in _BATCHES
        ]
        if not (total := stated_total(notes, shown, lambda word: plain(word) in subject)):
            return False
        numbers = re.findall(r"\d+", total.text)
        if numbers[1:]:
            is_first_part = numbers[0] in ("1", str(shown))
        else:  # a list's last page states it too
            is_first_part = shown in _BATCHES and not _NUMBERED.search(observation.url)
        return total.number > shown and is_first_part

    def _is_watched(self, rows: list[Node]) -> bool:
        """Whether something at the list's end waits to be scrolled into sight."""
        last, nodes = rows[-1], self._page.nodes
        for node in (last.parent or last, last, *nodes[last.after : last.after + 4]):
            if node.start > last.end or NOT_PAGING.search(node.element.get("class", "")):
                break
            attributes = {str(name): str(value) for name, value in node.element.items()}
            if _IN_SIGHT.search(attributes.get("hx-trigger", "")):
                return True
            if any(map(_NEXT_PART.search, attributes)) and self._is_the_content():
                return True
            is_blank = not any(x.text and not x.image for x in self._spans[node.start : node.end])
            if is_blank and node.tag not in INLINE - {"span"}:
                is_named = _WATCHED.search(" ".join(attributes.values()))
                is_findable = (
                    "id" in attributes and node.start == node.end and not node.style & APART
                )
                if (is_named or (is_findable and len(rows) in _BATCHES)) and self._is_the_content():
                    return True
        return False

    def _is_the_content(self) -> bool:
        content = sum(len(span.text) for span in self._spans if not span.style & APART)
        return self._page.size(self.rows[0].start, self.rows[-1].end) >= _MIN_SHARE * content
