"""Pages that stand in the place of the one that was asked for."""

import re
from functools import cache

from ontocrawl.page.model import CHROME, HEADING, HIDDEN, UNSEEN, Observation
from ontocrawl.page.tree import Node, Page
from ontocrawl.page.urls import segments
from ontocrawl.text.languages import in_any_language
from ontocrawl.text.text import plain

ASKS_LOGIN = "it asks for a login"
MAX_SHELL_TEXT = 80
MAX_FRAMED_SHELL_TEXT = 1000
"""The most text in a shell whose header and footer are not marked as such."""
MAX_INTRODUCTION, MAX_CRUMBS = 400, 3
"""The text and the links that may stand above a list that is left empty."""
MAX_NOTICE_TEXT = 600
_LISTS = ("ul", "ol", "table", "tbody")
_MOUNT = re.compile(r"root|app|application|__next|__nuxt|___gatsby|app-root|main", re.IGNORECASE)
_TITLE_BREAK = re.compile(r"\s[-–—|·:]\s|[!.:…|]")


def is_shell(page: Page) -> bool:
    """Whether a page's content is left for a script to fill in."""
    observation = page.observation
    if not page.has_scripts or any(link.role == "refresh" for link in observation.links):
        return False
    size = _own_text(observation, MAX_FRAMED_SHELL_TEXT)
    if size >= MAX_FRAMED_SHELL_TEXT:
        return False
    places = [node for node in page.nodes if _is_placeholder(node, page)]
    if any(_MOUNT.fullmatch(node.element.get("id") or node.tag) for node in places):
        return True
    content = sum(bool(s.link or s.image) for s in observation.spans if not s.style & CHROME)
    if size < MAX_INTRODUCTION and content <= MAX_CRUMBS and any(n.tag in _LISTS for n in places):
        return True
    if content or any(link.role == "frame" for link in observation.links):
        return False
    is_blank = all(span.style & (HIDDEN | UNSEEN) for span in observation.spans)
    return is_blank or (size < MAX_SHELL_TEXT and bool(places))


def _own_text(observation: Observation, enough: int) -> int:
    size = 0
    for span in observation.spans:
        if not span.style & (CHROME | HEADING | HIDDEN | UNSEEN):
            if (size := size + len(span.text)) >= enough:
                break
    return size


def _is_placeholder(node: Node, page: Page) -> bool:
    """Whether a script can find an element, and it is empty or only says that it is loading."""
    if node.style & (CHROME | HIDDEN) or node.end - node.start > 1:
        return False
    is_list = node.tag in _LISTS and (node.element.attrib or node.tag == "tbody")
    is_box = node.tag in ("div", "section") and node.element.get("id")
    if not (is_list or is_box or node.tag == "main" or "-" in node.tag):
        return False
    spans = page.observation.spans[node.start : node.end]
    return all(not plain(span.text) or says_loading(span.text) for span in spans)


def says_loading(text: str) -> bool:
    return len(text) < MAX_SHELL_TEXT and plain(text).startswith(_loading_words())


@cache
def _loading_words() -> tuple[str, ...]:
    return tuple(in_any_language("loading"))


def passing_notice(page: Page, link_text: str, *, was_redirected: bool) -> str:
    """Name what keeps us from a page for now, if it plainly says so though served as a success.

    This spares a first crawl some junk. A recrawl knows any notice by what the page has lost.
    """
    observation = page.observation
    if _own_text(observation, MAX_NOTICE_TEXT) >= MAX_NOTICE_TEXT:
        return ""
    leads_on = any(link.url != observation.url for link in observation.links)
    if not (observation.spans or leads_on or observation.embedded):
        return "an empty page"
    if any(link.role == "refresh" and link.url != observation.url for link in observation.links):
        return ""
    heading = next((s.text for s in observation.spans if s.style & HEADING == 1), "")
    first = [observation.spans[0].text] if 0 < len(observation.spans) < 3 else []
    texts = (
        part for text in (observation.title, heading, *first) for part in _TITLE_BREAK.split(text)
    )
    said = {plain(text).lstrip("0123456789 ") for text in texts}
    is_missing = any(text.endswith(tuple(in_any_language("missing_page"))) for text in said)
    is_named_so = plain(link_text) in said - {""}  # a film may be called "Access Denied"
    if not (is_missing or is_named_so or said.isdisjoint(in_any_language("passing_page"))):
        return "a notice in place of the page (a bot check, or maintenance)"
    if not page.asks_password:
        return ""
    # Many sites have a login box on every page, so something else must say so too.
    said.update(map(plain, segments(observation.url)))
    is_bare = was_redirected and not any(s.link for s in observation.spans if not s.style & CHROME)
    return ASKS_LOGIN * (is_bare or not said.isdisjoint(in_any_language("login")))
