"""What each page is called."""

import re
from collections import Counter, defaultdict

from ontocrawl.page.model import ASIDE, BREADCRUMB, HEADING, HIDDEN, UNSEEN, text_of
from ontocrawl.page.urls import folders_over
from ontocrawl.site.markup import kinds_of, subjects
from ontocrawl.site.pages import NameLine, SitePage
from ontocrawl.site.shelf import Line
from ontocrawl.site.site import Site
from ontocrawl.text.naming import EDGES, MAX_NAME_LENGTH, clean_name, is_name
from ontocrawl.text.text import plain, split_title

MAX_NAMESAKE_PAGES = 4
MIN_DECORATED_PAGES = 4
_SEPARATED = re.compile(r"^\s*[-–—:|(,]|[-–—:|]\s*$")


def name_pages(site: Site) -> None:
    for page in site.pages.values():
        site.trim_title(page)
        _name_page(page, site)
        page.kinds = tuple(kind for thing in subjects(page)[:1] for kind in kinds_of(thing))
    _drop_decorations(site)
    # A heading that many pages have is a section's, unless links call each of them by it.
    pages = _without_sequels(site)
    counts = Counter(page.name for page in pages)
    linked = Counter(page.name for page in pages if page.name in page.anchors)
    for page in pages:
        is_own = counts[page.name] <= MAX_NAMESAKE_PAGES or linked[page.name] == counts[page.name]
        page.has_own_name = not page.answers_for and is_name(page.name) and is_own


def _without_sequels(site: Site) -> list[SitePage]:
    """Return the site's pages, except the further pages of a list, which only repeat its name."""
    firsts = {(page.key, page.name) for page in site.pages.values()}

    def is_sequel(page: SitePage) -> bool:
        over = page.key.partition("?")[0], *folders_over(page.url)[:2]
        return any((key, page.name) in firsts for key in over if key != page.key)

    return [x for x in site.pages.values() if not (x.key in site.further_pages and is_sequel(x))]


def _drop_decorations(site: Site) -> None:
    """Remove from names what many pages add to their links' text: "Module x", "x (Hardcover)"."""
    splits: dict[SitePage, list[tuple[str, tuple[str, str]]]] = defaultdict(list)
    for page in site.pages.values():
        line = page.name_line
        first = [line.first_text] if line and line.first_text in page.title else []
        for text in map(clean_name, (*page.anchors[:2], *first)):
            before, found, after = page.name.partition(text) if is_name(text) else ("", "", "")
            if found and (before or after) and before[-1:] in ("", " ") and after[:1] in ("", " "):
                splits[page].append((text, (before, after)))
    uses = Counter(rest for found in splits.values() for rest in {rest for _, rest in found})
    for page, ways in splits.items():
        for text, rest in ways:
            if uses[rest] >= MIN_DECORATED_PAGES:
                page.name = text
                page.beside_name += tuple(EDGES.sub("", part) for part in rest if part.strip())
                break


def _witnesses(page: SitePage) -> list[str]:
    """Return what the title, the markup and the links to a page call it."""
    observation = page.observation
    stated = [n for thing in observation.embedded for n in thing.get("name", ())[:1]]
    texts = [page.title, *split_title(page.title)[:2], observation.meta.get("og:title", "")]
    texts.append(observation.title)
    texts += [name for name in stated[:6] if isinstance(name, str) and name in observation.title]
    texts += page.anchors[:3]
    return [text for text in dict.fromkeys(map(clean_name, texts)) if is_name(text)]


def _name_page(page: SitePage, site: Site) -> None:
    """Set a page's name, preferring a heading that its title or the links to it agree with."""
    witnesses = [text for text in _witnesses(page) if text != site.name]
    score, heading = _main_heading(page, site, witnesses)
    if heading is None or (page.title and score < 2):
        page.name = clean_name(next(iter(split_title(page.title)), "")) or next(iter(witnesses), "")
        page.name = page.name if " " in page.name else clean_name(page.title) or page.name
        return
    page.name_line, page.name = NameLine.of(heading), clean_name(_heading_text(heading))
    first = next(span.text for span in heading.spans if not span.style & UNSEEN)
    for witness in (*witnesses, *[clean_name(first)] * (first in page.title)):
        before, found, after = page.name.partition(witness)
        rest = [part for part in (before, after) if part.strip()]
        is_title_start = page.title.startswith(first + " ") and page.name not in page.title
        is_apart = witness == clean_name(first) and (witness in witnesses or is_title_start)
        if found and rest and all(is_apart or _is_code(p) for p in rest):
            page.name, page.beside_name = witness, tuple(EDGES.sub("", part) for part in rest)
            return


def _main_heading(page: SitePage, site: Site, witnesses: list[str]) -> tuple[float, Line | None]:
    judge = _Agreement(page, witnesses)
    best: tuple[float, Line | None] = 0.0, None
    candidates = 0
    for line in page.lines:
        if line.style & (ASIDE | BREADCRUMB) or not 0 < len(line.text) <= MAX_NAME_LENGTH:
            continue
        first = line.spans[0]
        level = first.style & HEADING or line.style & HEADING
        if not level and (first.link or first.text[:12] not in page.title):
            continue
        agreement = judge.of(text := _heading_text(line))
        if not is_name(text) or text == site.name or (not level and agreement < 1.5):
            continue
        if not agreement and site.is_common(line.text):
            continue
        score = 2 * agreement + {0: -1.0, 1: 2.5, 2: 1.2}.get(level, 0.8) - 0.2 * min(candidates, 5)
        score -= bool(line.style & HIDDEN)
        is_typed = judge.is_typed(text)
        is_title = is_typed or plain(text) == plain(page.title) or text == page.observation.title
        score += 1.2 * is_title * (2 if not level and not candidates else 1)
        score += 0.5 * bool(level and agreement and (is_typed or page.title.startswith(first.text)))
        candidates += 1
        if score > best[0]:
            best = score, line
    return best


class _Agreement:
    """How far a page's title and the links to it bear out a text as its name."""

    def __init__(self, page: SitePage, witnesses: list[str]) -> None:
        self._keys = {plain(text) for text in witnesses}
        self._title_length = len(plain(page.title))
        self._title_words = set(plain(page.observation.title).split())

    def of(self, text: str) -> float:
        key = plain(text)
        if key in self._keys or self.is_typed(text):
            return 2
        if self._title_words.issuperset(key.split()) and 3 * len(key) >= self._title_length:
            return 1.5
        return any(f" {each} " in f" {key} " for each in self._keys)

    def is_typed(self, text: str) -> bool:
        """Whether it is the name after one more word: "Class Parser"."""
        return plain(text).partition(" ")[2] in self._keys


def _is_code(text: str) -> bool:
    """Whether words beside a name are a code, and not more of the name."""
    return bool(_SEPARATED.search(text) and re.search(r"[A-Z]{2}\W?\d\d", text))


def _heading_text(line: Line) -> str:
    """Return a heading's text without the edit buttons and permalinks inside it."""
    shown = [span for span in line.spans if not span.style & UNSEEN]
    own = [span for span in shown if not span.link or is_name(span.text)]
    return text_of(own or shown)
