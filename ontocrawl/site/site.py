"""A site's pages seen together: what is template, what links where, what each page is called."""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property

from ontocrawl.memo import forget
from ontocrawl.page.model import BREADCRUMB, HEADING
from ontocrawl.page.translations import Version, mirrors
from ontocrawl.page.urls import is_in_page, is_web, page_key
from ontocrawl.site.machinery import Linking, Viewing, left_views, machinery
from ontocrawl.site.pages import SitePage
from ontocrawl.site.shelf import Shelf
from ontocrawl.site.slots import Slots
from ontocrawl.text.languages import in_any_language
from ontocrawl.text.text import plain, split_title

COMMON_SHARE = 0.4
"""Text on this share of the pages belongs to the template."""
_FREQUENT_SHARE = 0.15
_MIN_LANGUAGE_SHARE = 0.05
_MAX_LABEL = 40
LONG_LINE = 100
_MANY_PAGES = 1000
COUNT = re.compile(r"\(\d{1,3}\)$")
_SLASHED = re.compile(r"(?<![\w/])(\d\d?)/(\d\d?)/\d{4}\b")


class Site:
    """All the pages of one site, and what they have in common.

    `pages` is ordered by address, so that nothing depends on the order of the responses.
    """

    def __init__(self, shelf: Shelf, start: str, redirects: Mapping[str, str]) -> None:
        self.address, self.shelf = start, shelf
        shelf.widen()
        self.pages: dict[str, SitePage] = {}
        self._aliases = {page_key(source): page_key(url) for source, url in redirects.items()}
        moves = dict(self._aliases)
        self._viewing: dict[str, Viewing] = {}
        self._shunning: set[str] = set()
        versions = self._add(shelf)
        self._drop_machinery(start)
        self._forget_detours(moves, page_key(start))
        self._merge_mirrors(versions, self.page_at(start))
        self.start = self.page_at(start)
        self._settle_languages(versions)
        self._common = max(3, COMMON_SHARE * len(self.pages))
        self._frequent = max(4, min(self._common, _FREQUENT_SHARE * len(self.pages)))
        self.slots = Slots()
        self.frequency: Counter[str] = Counter()
        """On how many pages each line is; 0 for a long one that is on one page only."""
        self.label_frequency: Counter[str] = Counter()
        """How many lines start with each text before a colon."""
        self.further_pages: set[str] = set()
        """The keys of those that a pager leads to."""
        self._common_links: set[str] = set()
        self._title_parts: Counter[str] = Counter()
        """On how many pages each is, for those that are on several."""
        self._survey()
        self.make_room()
        self.name = self._own_name()
        """What the site calls itself in most of its titles."""

    @property
    def is_large(self) -> bool:
        return len(self.pages) > _MANY_PAGES

    def make_room(self) -> None:
        """Between two steps of a large site's reading, let go of what the last one had at hand."""
        if self.is_large:
            self.shelf.make_room()
            forget()

    def key_of(self, url: str) -> str:
        key = page_key(url)
        for _ in range(3):  # a redirect, perhaps to a copy of another page
            if key in self.pages or key not in self._aliases:
                break
            key = self._aliases[key]
        return key

    def page_at(self, url: str) -> SitePage | None:
        if not is_web(url):
            return None
        return self.pages.get(page_key(url)) or self.pages.get(self.key_of(url))

    def is_common(self, text: str) -> bool:
        return self.frequency.get(text, 0) >= self._common

    def is_common_link(self, url: str) -> bool:
        return url in self._common_links

    def is_in_menu(self, page: SitePage) -> bool:
        return page.key in self._menu_pages

    @cached_property
    def _menu_pages(self) -> set[str]:
        return {self.key_of(url) for url in self._common_links if is_web(url)}

    def is_frequent(self, text: str) -> bool:
        """Whether a text is in the template of at least a large section."""
        return self.frequency.get(text, 0) >= self._frequent

    def is_outside(self, url: str) -> bool:
        return is_web(url) and page_key(url).partition("/")[0] not in self._hosts

    @cached_property
    def _hosts(self) -> set[str]:
        return {key.partition("/")[0] for key in self.pages}

    def trim_title(self, page: SitePage) -> None:
        """Set its `title`. Editions of one thing share the part that their main heading shows."""
        often, title = max(3, min(self._common, 0.1 * len(self.pages))), page.observation.title
        main = {line.text for line in page.lines if line.style & HEADING == 1}
        parts = split_title(title)
        if own := [
            x for x in parts if self._title_parts[x] < (self._common if x in main else often)
        ]:
            page.title = sys.intern(title[title.find(own[0]) : title.rfind(own[-1]) + len(own[-1])])

    def _own_name(self) -> str:
        for part, count in self._title_parts.most_common(1) if self.start else ():
            if count >= self._common:
                return part.strip("()")
        return self.start.observation.meta.get("og:site_name", "") if self.start else ""

    def _add(self, shelf: Shelf) -> dict[str, Version]:
        """Add the shelf's pages, and return the language and translations of each."""
        by_content: dict[int, str] = {}
        versions = {}
        for number, (url, answers_for) in sorted(
            shelf.entries.items(), key=lambda x: (len(x[1][0]), x[1][0])
        ):
            observation, key = shelf.open(number).observation, sys.intern(page_key(url))
            language, locale = map(sys.intern, (observation.language, observation.locale))
            page = SitePage(shelf, number, key, url, language, locale, answers_for)
            page.has_breadcrumbs = any(span.style & BREADCRUMB for span in observation.spans)
            texts = (span.text for span in observation.spans if span.text[-1:] == ")")
            page.has_counts = any(map(COUNT.search, texts))
            if _is_missing_page(page):
                continue
            content = hash((observation.title, *(line.text for line in page.lines)))
            if (first := by_content.setdefault(content, key)) != key:
                self._aliases[key] = first
                continue
            if answers_for and key in self.pages:  # posted searches share an address
                page.key = f"{key}#{len(self.pages)}"
            if self.pages.setdefault(page.key, page) is page:
                versions[page.key] = Version.of(observation)
                if not answers_for:
                    self._viewing[key] = Viewing.of(observation)
                    self._shunning.update([key] * observation.shuns_crawlers)
        self.pages = dict(sorted(self.pages.items()))
        return versions

    def _drop_machinery(self, start: str) -> None:
        seen, self._viewing, own = self._viewing, {}, self.key_of(start)
        dropped = left_views(seen)
        if self._shunning and own not in self._shunning:
            dropped |= machinery({x: Linking.of(self.pages[x].observation) for x in seen}, seen)
        for key in dropped - {own}:
            del self.pages[key]

    def _forget_detours(self, moves: Mapping[str, str], start: str) -> None:
        """Forget redirects up to a list or to the home page: such a link has no page of its own."""
        folders = {key.rpartition("/")[0] for key in self.pages} | {start}
        arrivals = Counter(moves.values())
        for source, target in moves.items():
            is_list = target in folders or arrivals[target] > 1
            if is_list and source.startswith(target + "/") and source != start:
                del self._aliases[source]

    def _merge_mirrors(self, versions: Mapping[str, Version], start: SitePage | None) -> None:
        for key, original in dict(mirrors(versions, start.language if start else "")).items():
            if original in self.pages and key in self.pages:
                mirror = self.pages.pop(key)
                self._aliases[key] = original
                titles = (line.text for line in mirror.lines if line.style & HEADING == 1)
                self.pages[original].translated_titles += tuple(titles)[:1]

    def _settle_languages(self, versions: Mapping[str, Version]) -> None:
        """Give English pages their declared language, if enough of the site is written in it.

        An English abstract on a Spanish site still stands under Spanish labels.
        """
        written = Counter(page.language for page in self.pages.values())
        for key, page in self.pages.items():
            declared = versions[key].declared
            if page.language == "en" and written[declared] >= _MIN_LANGUAGE_SHARE * len(self.pages):
                page.language = sys.intern(declared)

    def _survey(self) -> None:
        """Count what the pages repeat, in one pass over them."""
        links: Counter[tuple[str, str, str]] = Counter()
        linking, title_parts = Counter[str](), Counter[str]()
        english, long_lines = [], set[int]()
        dates: set[tuple[str, str]] = set()
        for page in self.pages.values():
            observation, texts = page.observation, [line.text for line in page.lines]
            self.slots.add(observation.steps)
            self.frequency.update(_worth_counting(set(texts), long_lines))
            parts = (text.replace("：", ":").partition(":") for text in texts if len(text) > 2)
            self.label_frequency.update(
                a.strip() for a, c, _ in parts if c and len(a) <= _MAX_LABEL
            )
            title_parts.update(list(dict.fromkeys(split_title(observation.title))))
            linking.update({link.url for link in observation.links})
            for link in observation.links:
                if link.role == "link" and not is_in_page(link.url):
                    links[link.url, link.text, link.menu] += 1
                elif link.role in ("next", "page"):
                    self.further_pages.add(self.key_of(link.url))
            if observation.locale == "en":
                english.append(page)
                dates.update(
                    found for text in texts if "/" in text for found in _SLASHED.findall(text)
                )
        self.frequency.update([x for x in self.frequency if len(x) > LONG_LINE])  # the first time
        self._common_links = {url for url, count in linking.items() if count >= self._common}
        self._title_parts.update({part: n for part, n in title_parts.items() if n > 1})
        self._read_links(links)
        # One "11/28/2006" says how a site means "09/12/2005", if no date contradicts it.
        is_american, is_british = (any(int(date[n]) > 12 for date in dates) for n in (1, 0))
        for page in english if is_american != is_british else ():
            page.date_locale = "en-US" if is_american else "en-GB"

    def _read_links(self, seen: Mapping[tuple[str, str, str], int]) -> None:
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


def _worth_counting(texts: set[str], seen: set[int]) -> Iterator[str]:
    """Yield the lines to count.

    A long line counts from its second page, or all of a site's prose would be kept.
    """
    for text in texts:
        if len(text) <= LONG_LINE or hash(text) in seen:
            yield text
        else:
            seen.add(hash(text))


def _commonest_first(texts: Counter[str]) -> tuple[str, ...]:
    return tuple(text for text, _ in texts.most_common())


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
