"""A site's pages seen together: what is template, what links where, what each page is called."""

import re
import sys
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from operator import attrgetter

from ontocrawl.matching.languages import in_any_language
from ontocrawl.matching.text import plain, split_title
from ontocrawl.memo import remembered, shared
from ontocrawl.page.model import CHROME, HEADING, Observation, Span, lines_of, text_of
from ontocrawl.page.translations import mirrors
from ontocrawl.page.urls import folders_over, is_in_page, is_web, page_key

COMMON_SHARE = 0.4
"""Text on this share of the pages belongs to the template."""
_FREQUENT_SHARE = 0.15
_LANGUAGE_STEP = re.compile(r"[a-z]{2}(?:[-_][a-zA-Z]{2})?")
_MIN_LANGUAGE_SHARE = 0.05
_SLASHED = re.compile(r"(?<![\w/])(\d\d?)/(\d\d?)/\d{4}\b")
_START = attrgetter("start")


@dataclass(slots=True)
class Line:
    start: int
    spans: Sequence[Span]
    text: str

    @property
    def style(self) -> int:
        return self.spans[-1].style


@dataclass(eq=False, slots=True)
class SitePage:
    key: str
    observation: Observation
    language: str
    """That of its labels."""
    anchors: tuple[str, ...] = ()
    """The texts of links to it, the commonest first."""
    menus: tuple[str, ...] = ()
    """The same of the menu entries that those links hang from."""
    title: str = ""
    """Without the parts that the site puts in every title."""
    name: str = ""
    date_locale: str = ""
    """For its dates, where its own locale leaves their order open."""
    has_own_name: bool = False
    answers_for: str = ""
    """If it shows the results of a search, the class that was searched for."""
    translated_titles: tuple[str, ...] = ()
    name_line: Line | None = None
    beside_name: tuple[str, ...] = ()
    """What its main heading says besides the name."""
    _lines: list[Line] | None = None

    @property
    def lines(self) -> list[Line]:
        """Outside navigation and footers."""
        if self._lines is None:
            self._lines = _content_lines(self.observation)
        return self._lines

    def forget_lines(self) -> None:
        self._lines = None

    @property
    def url(self) -> str:
        return self.observation.url

    def lines_between(self, start: int, end: int) -> list[Line]:
        """The lines that hold the spans of this range."""
        first = max(0, bisect_right(self.lines, start, key=_START) - 1)
        return self.lines[first : bisect_left(self.lines, end, key=_START)]


class Site:
    """`pages` is ordered by address, so that nothing depends on the order of the responses."""

    def __init__(
        self,
        observations: Iterable[Observation],
        start: str,
        redirects: Mapping[str, str],
        answers: Mapping[int, str],
    ) -> None:
        self._answers = answers
        self.pages: dict[str, SitePage] = {}
        self._aliases = {page_key(source): page_key(url) for source, url in redirects.items()}
        moves = dict(self._aliases)
        self._add(observations)
        self._forget_detours(moves, page_key(start))
        self._merge_mirrors(self.page_at(start))
        self.start = self.page_at(start)
        self._settle_languages()
        self._settle_date_order()
        self.frequency = Counter(
            text for page in self.pages.values() for text in {line.text for line in page.lines}
        )
        self._common = max(3, COMMON_SHARE * len(self.pages))
        self._frequent = max(4, min(self._common, _FREQUENT_SHARE * len(self.pages)))
        self._link_frequency: Counter[str] = Counter()
        self._read_links()
        titles = (page.observation.title for page in self.pages.values())
        parts = Counter(part for title in titles for part in dict.fromkeys(split_title(title)))
        self.name = self._own_name(parts)
        """What the site calls itself in most of its titles."""
        self._trim_titles(parts)

    def forget_lists_and_links(self) -> None:
        """They are much of a page's size, and have been read once the collections are made."""
        for page in self.pages.values():
            page.observation = replace(page.observation, regions=[], links=[])

    def key_of(self, url: str) -> str:
        key = page_key(url)
        for _ in range(3):  # a redirect, perhaps to a copy of another page
            if key in self.pages or key not in self._aliases:
                break
            key = self._aliases[key]
        return key

    def page_at(self, url: str) -> SitePage | None:
        return self.pages.get(self.key_of(url)) if is_web(url) else None

    def is_common(self, text: str) -> bool:
        return self.frequency[text] >= self._common

    def is_common_link(self, url: str) -> bool:
        return self._link_frequency[url] >= self._common

    def section_of(self, page: SitePage) -> str:
        """The part of the site that it is in, if the menu leads to it or to a page above it."""
        path, _, query = page.key.partition("?")
        if query:  # as in "index.php?page=news&p=2"
            pairs = set(query.split("&"))
            for key in sorted(self._menu_pages, key=lambda each: (-len(each), each)):
                if key.startswith(path + "?") and pairs.issuperset(key[len(path) + 1 :].split("&")):
                    return key
        if self._menu_pages.isdisjoint((path, *folders_over(page.url))):
            return ""
        home = self.start.key if self.start and path.startswith(self.start.key + "/") else ""
        steps = path.removeprefix(home).split("/")[1:]
        return next((step for step in steps if not _LANGUAGE_STEP.fullmatch(step)), "")

    @cached_property
    def _menu_pages(self) -> set[str]:
        links = filter(self.is_common_link, self._link_frequency)
        return {self.key_of(url) for url in links if is_web(url)}

    def is_frequent(self, text: str) -> bool:
        """Whether a text is in the template of at least a large section."""
        return self.frequency.get(text, 0) >= self._frequent

    def is_outside(self, url: str) -> bool:
        return is_web(url) and page_key(url).partition("/")[0] not in self._hosts

    @cached_property
    def _hosts(self) -> set[str]:
        return {key.partition("/")[0] for key in self.pages}

    def _own_name(self, title_parts: Counter[str]) -> str:
        for part, count in title_parts.most_common(1) if self.start else ():
            if count >= self._common:
                return part.strip("()")
        return self.start.observation.meta.get("og:site_name", "") if self.start else ""

    def _add(self, observations: Iterable[Observation]) -> None:
        by_content: dict[int, str] = {}
        for observation in sorted(observations, key=lambda o: (len(o.url), o.url)):
            key = page_key(observation.url)
            page = SitePage(key, observation, shared(observation.language))
            page.answers_for = self._answers.get(id(observation), "")
            if _is_missing_page(page):
                continue
            content = hash((observation.title, *(line.text for line in page.lines)))
            if (first := by_content.setdefault(content, page.key)) != page.key:
                self._aliases[page.key] = first
            else:
                if page.answers_for and key in self.pages:  # posted searches share an address
                    page.key = f"{key}#{len(self.pages)}"
                self.pages.setdefault(page.key, page)
        self.pages = dict(sorted(self.pages.items()))

    def _forget_detours(self, moves: Mapping[str, str], start: str) -> None:
        """A link that is sent up to its list, or home, has no page: it is not that list."""
        folders = {key.rpartition("/")[0] for key in self.pages} | {start}
        arrivals = Counter(moves.values())
        for source, target in moves.items():
            is_list = target in folders or arrivals[target] > 1
            if is_list and source.startswith(target + "/") and source != start:
                del self._aliases[source]

    def _merge_mirrors(self, start: SitePage | None) -> None:
        observations = {key: page.observation for key, page in self.pages.items()}
        for key, original in dict(mirrors(observations, start.language if start else "")).items():
            if original in self.pages:
                mirror = self.pages.pop(key)
                self._aliases[key] = original
                titles = (line.text for line in mirror.lines if line.style & HEADING == 1)
                self.pages[original].translated_titles += tuple(titles)[:1]

    def _settle_languages(self) -> None:
        """An English abstract on a Spanish site still stands under Spanish labels."""
        written = Counter(page.language for page in self.pages.values())
        for page in self.pages.values():
            declared = page.observation.declared_language
            if page.language == "en" and written[declared] >= _MIN_LANGUAGE_SHARE * len(self.pages):
                page.language = declared

    def _settle_date_order(self) -> None:
        """One "11/28/2006" says how a site means "09/12/2005", if no date contradicts it."""
        english = [page for page in self.pages.values() if page.observation.locale == "en"]
        texts = (line.text for page in english for line in page.lines if "/" in line.text)
        dates = [(int(one), int(other)) for text in texts for one, other in _SLASHED.findall(text)]
        is_american, is_british = (any(date[n] > 12 for date in dates) for n in (1, 0))
        for page in english if is_american != is_british else ():
            page.date_locale = "en-US" if is_american else "en-GB"

    def _read_links(self) -> None:
        seen: dict[tuple[str, str, str], int] = defaultdict(int)
        for page in self.pages.values():
            for link in page.observation.links:
                if link.role == "link" and not is_in_page(link.url):
                    seen[link.url, link.text, link.menu] += 1
            self._link_frequency.update({link.url for link in page.observation.links})
        controls = in_any_language("controls")
        anchors: dict[SitePage, Counter[str]] = defaultdict(Counter)
        menus: dict[SitePage, Counter[str]] = defaultdict(Counter)
        for (url, text, menu), count in seen.items():
            if target := self.page_at(url):
                if plain(text) and plain(text) not in controls:
                    anchors[target][text] += count
                if menu:
                    menus[target][menu] += count
        for page, texts in anchors.items():
            page.anchors = _commonest_first(texts)
        for page, texts in menus.items():
            page.menus = _commonest_first(texts)

    def _trim_titles(self, title_parts: Counter[str]) -> None:
        often = max(3, min(self._common, 0.1 * len(self.pages)))
        for page in self.pages.values():
            title = page.observation.title
            # Editions of one thing share the part that their main heading shows.
            main = {line.text for line in page.lines if line.style & HEADING == 1}
            own = [
                part
                for part in split_title(title)
                if title_parts[part] < (self._common if part in main else often)
            ]
            if own:
                page.title = sys.intern(
                    title[title.find(own[0]) : title.rfind(own[-1]) + len(own[-1])]
                )


def _commonest_first(texts: Counter[str]) -> tuple[str, ...]:
    return tuple(text for text, _ in texts.most_common())


def _content_lines(observation: Observation) -> list[Line]:
    lines, start = [], 0
    for spans in lines_of(observation.spans):
        if not spans[0].style & CHROME:
            lines.append(_shared_line(start, spans))
        start += len(spans)
    return lines


@remembered
def _shared_line(start: int, spans: tuple[Span, ...]) -> Line:
    return Line(start, spans, text_of(spans))


def _is_missing_page(page: SitePage) -> bool:
    """Whether it is an error page that was served as if it were the real one."""
    first_heading = next((line.text for line in page.lines if line.style & HEADING == 1), "")
    texts = (plain(text) for text in (first_heading, *split_title(page.observation.title)))
    return any(
        text.endswith(phrase) and text.count(" ") <= phrase.count(" ") + 3
        if phrase != "404"
        else text.removeprefix("error ") == phrase
        for text in texts
        for phrase in in_any_language("missing_page")
    )
