"""Find a list's pager, and the link to its next page."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from ontocrawl.page.model import BREADCRUMB, Link
from ontocrawl.page.scripted import is_marked_to_act
from ontocrawl.page.tree import Node, Page
from ontocrawl.page.urls import page_key
from ontocrawl.text.paging import direction, paging_words
from ontocrawl.text.text import plain

MIN_SCORE = 2.0
_ENTRY = re.compile(r"[\[(|\s]*(?:[Pp]age |[Pp]ágina |Seite )?(\d{1,5}|[A-Z])[\])|.,\s]*")
_MAX_GAP = 9
"""How many characters may lie between two entries of a pager: dots, bars, "current"."""
_NEAR = 8
_STEM = 5
_CURRENT = re.compile(r"current|active|selected|\bon\b|\bcur\b|\bact\b", re.IGNORECASE)
_NEXT_IN_MARKUP = re.compile(
    r"(?<![a-z])next(?![a-z])|[a-z]Next|nextpage|pagenext|load-?_?more", re.IGNORECASE
)
NOT_PAGING = re.compile(r"carousel|slide|gallery|calendar|disabled(?!:)|month", re.IGNORECASE)
_PAGE_IN_ADDRESS = re.compile(
    r"(?:pag(?:e|ina|ed)|seite|strona|offset|start|skip|cursor|after|from|[?&/_-]p[gn]?)[=/_-]?\d|page",
    re.IGNORECASE,
)
_PAGE_NUMBER = re.compile(r"\b(?:paged?|pagina|seite)[=/-](\d{1,6})", re.IGNORECASE)


@dataclass
class _Entry:
    """A number or a letter that may be part of a pager."""

    span: int
    value: int
    is_letter: bool
    url: str


def mark_pagination(page: Page) -> None:
    """Give the next page's link the role "next", and the pager's other links "page"."""
    links = page.observation.links
    pagers = list(_pagers(page))
    in_pager = {entry.url for pager in pagers for entry in pager}
    successors = {url: score for pager in pagers for url, score in _successor(page, pager)}
    beside = {
        n for pager in pagers for n in range(pager[0].span - _NEAR, pager[-1].span + _NEAR + 1)
    }
    own, best = page_key(page.observation.url), (MIN_SCORE - 0.01, -1)
    path = own.partition("?")[0]
    stays_here = any(page_key(url).partition("?")[0] == path for url in successors)
    for index, link in enumerate(links):
        if link.role not in ("link", "act", "next"):
            continue
        score = _says_next(page, link)
        if score:
            score += link.span in beside
            score += bool(_PAGE_IN_ADDRESS.search(link.url))
            # Where a pager leads on within this address, a "Next" that leaves it is a title.
            score -= 2 * (stays_here and page_key(link.url).partition("?")[0] != path)
        score += successors.get(link.url, 0.0)
        if score > best[0] and page_key(link.url) != own and not _is_elsewhere(link.url, own):
            best = score, index
        if link.role == "next" or (link.role == "link" and link.url in in_pager):
            links[index] = link._replace(role="page")
    if best[1] >= 0:
        links[best[1]] = links[best[1]]._replace(role="next")


def may_turn_pages(page: Page, node: Node, links: list[Link]) -> bool:
    """Whether the element that was just walked could hold a pager's control, on any page."""
    texts = [span.text[:60] for span in page.observation.spans[node.start :]]
    entries = [found[1] for found in map(_ENTRY.fullmatch, texts) if found]
    if entries[1:] or any(map(str.isdecimal, entries)):
        return True
    elements = (each.element for each in page.nodes[node.index :])
    texts += filter(None, (x.get("aria-label") or x.get("title") for x in elements))
    return any(
        direction(text) not in ("", "back") or says_only_more(text, plain(text).split())
        for text in texts
    ) or any(_says_next(page, link) or _page_number(link.url, 0) for link in links)


def says_only_more(text: str, headings: list[str]) -> bool:
    """Whether a text only asks for more of a list.

    Examples are "More", "Load 20 more stories" and, under the heading "Courses", "More courses".
    """
    if direction(text.strip()) == "more":
        return True
    words = [word for word in plain(text).split() if not word.isdecimal()]
    known = [word for word in words if word in paging_words("more")]
    free = set(words) - paging_words("more", "unit")
    if len(free) > 1 or not any(direction(" ".join(x)) == "more" for x in (known, known[:1])):
        return False
    # Beside a verb of showing, the free word cannot be a verb as well.
    return len(known) > 1 or all(any(w[:_STEM] == h[:_STEM] for h in headings) for w in free)


def _is_elsewhere(url: str, own: str) -> bool:
    return (
        bool(own)
        and "://" in url
        and page_key(url).split("/")[0].split("?")[0] != own.split("/")[0].split("?")[0]
    )


def _says_next(page: Page, link: Link) -> float:
    if link.span < 0:
        return 2.5 if link.role == "next" else 0.0
    if page.owners[link.span].is_folded:
        return 0.0
    said = direction(link.text) if len(link.text) < 40 else ""
    node = _anchor(page.owners[link.span])
    get, is_icon = node.element.get, len(link.text) < 3 and not link.text.isalnum()
    # A title with rel=next leads to the next article, not to more of a list.
    if not (said or is_icon or (get("rel") and len(link.text) < 20)) or node.style & BREADCRUMB:
        return 0.0
    if link.role == "act" and is_marked_to_act(node.element):
        return 0.0
    markup = f"{get('class', '')} {get('id', '')} {'disabled' * (get('aria-disabled') == 'true')}"
    if node.parent and node.parent.end - node.parent.start == node.end - node.start:
        markup += f" {node.parent.element.get('class', '')}"
    if is_icon:
        markup += " " + page.observation.spans[link.span].image.rpartition("/")[2]
        said = direction(get("title") or get("aria-label") or "") or said
    if said == "back" or NOT_PAGING.search(markup):
        return 0.0
    score = {"next": 2.5, "more": 1.5, "arrow": 1.0, "double arrow": 0.5}.get(said, 0.0)
    score += 2.0 * ("next" in get("rel", "").lower().split()) + bool(_NEXT_IN_MARKUP.search(markup))
    return score + (
        is_icon and _page_number(link.url, 0) == _page_number(page.observation.url, 1) + 1
    )


def _page_number(url: str, otherwise: int) -> int:
    return int(found[1]) if (found := _PAGE_NUMBER.search(url)) else otherwise


def _anchor(node: Node) -> Node:
    while node.parent and node.parent.link:
        node = node.parent
    return node


def _pagers(page: Page) -> Iterator[list[_Entry]]:
    """Yield runs of numbers, years or letters that count up or down, most of them links."""
    run: list[_Entry] = []
    for entry in (*_entries(page), None):
        last = run[-1] if run else None
        if not entry or (
            last and (_are_apart(page, last, entry) or entry.is_letter != last.is_letter)
        ):
            yield from _counting(run)
            run = []
        if entry:
            run.append(entry)


def _are_apart(page: Page, one: _Entry, other: _Entry) -> bool:
    spans, headers = page.observation.spans, page.observation.headers
    if headers.get(spans[one.span].line) != headers.get(spans[other.span].line):
        return True  # one row's last number, and the next one's first
    between = spans[one.span + 1 : other.span]
    has_link = any(span.link and span.text.isalpha() for span in between[:5])
    return len(between) > 4 or has_link or page.size(one.span + 1, other.span) > _MAX_GAP


def _entries(page: Page) -> Iterator[_Entry]:
    for index, span in enumerate(page.observation.spans):
        text = span.text
        if (
            0 < len(text) < 14
            and not (len(text) > 1 and text.isalpha())
            and (match := _ENTRY.fullmatch(text))
        ):
            is_letter = match[1].isalpha()
            yield _Entry(index, ord(match[1]) if is_letter else int(match[1]), is_letter, span.link)


def _counting(run: list[_Entry]) -> Iterator[list[_Entry]]:
    if len(run) < 2:
        return
    steps = [later.value - earlier.value for earlier, later in pairwise(run)]
    urls = {entry.url for entry in run} - {""}
    by_one = steps.count(1) + (steps.count(-1) if run[0].value > 1900 else 0)
    if by_one and 2 * by_one >= len(steps) - 1 and 2 * len(urls) >= len(run) - 1 and urls:
        if len(run) > 4 or not run[0].is_letter:
            yield run


def _successor(page: Page, pager: list[_Entry]) -> Iterator[tuple[str, float]]:
    """Yield the link after the pager's current entry, which is unlinked or marked, with a score."""
    own = page_key(page.observation.url)
    marked = [entry for entry in pager if _is_marked(page.owners[entry.span])]
    unlinked = [e for e in pager if not e.url or (own and page_key(e.url) == own)]
    is_index = pager[0].is_letter or pager[0].value > 1900
    for current in marked if len(marked) == 1 else unlinked[: 1 if is_index else 3]:
        later = next((entry for entry in pager if entry.span > current.span and entry.url), None)
        if later and (is_index or later.value == current.value + 1):
            if not is_index or marked or len(unlinked) == 1:
                yield later.url, 2.0
            return
    if not marked and not unlinked and pager[0].value == 2:
        yield pager[0].url, 2.0


def _is_marked(node: Node) -> bool:
    for each in (node, node.parent, node.parent and node.parent.parent):
        if each and each.end - each.start <= 2:
            if each.element.get("aria-current") or _CURRENT.search(each.element.get("class", "")):
                return True
    return False
