"""The part that each link plays on its page: in a menu, in a list, or about the record at hand."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from ontocrawl.memo import remembered
from ontocrawl.navigation.orders import token_names
from ontocrawl.navigation.queries import operations_in
from ontocrawl.page.model import (
    ASIDE,
    BREADCRUMB,
    CHROME,
    HEADING,
    TERM,
    Link,
    Observation,
    Span,
)
from ontocrawl.page.urls import page_key
from ontocrawl.text.text import plain

_NUMBER = re.compile(r"\d+")
_COUNT = re.compile(r"[(\[]\s*\d+\s*[)\]]")
_PARTS = re.compile("[/?&=]")
_YEAR = re.compile(r"(?:19|20)\d\d")
_MENU_CLASS = re.compile(r"\b(?:nav\w*|menu\w*|tabs?|sidebar|toc)\b")
PAGE_FILE = re.compile(r"\.html?$", re.IGNORECASE)
_RECORD_SPANS = 15
"""How far before a control its record's name is looked for."""
_MIN_SENTENCE = 40


@dataclass(eq=False)
class ShownLink:
    """A link as its page shows it: with its label, its place and its neighbours."""

    link: Link
    key: str
    place: "Place"
    label: str
    """Its text without counts and without its record's name; for a picture, the picture."""

    @property
    def page(self) -> "PageLinks":
        return self.place.page

    @property
    def span(self) -> Span | None:
        spans = self.page.spans
        return spans[self.link.span] if 0 <= self.link.span < len(spans) else None

    @property
    def kin(self) -> list["ShownLink"]:
        """The links in its place that lead into its folder, itself among them."""
        return self.place.by_folder[self.folder]

    @property
    def folder(self) -> str:
        return self.place.folder_of(self.key)

    @property
    def is_in_menu(self) -> bool:
        span = self.span
        if not span:
            return False
        is_marked = span.style & (CHROME | ASIDE | BREADCRUMB) or _MENU_CLASS.search(span.hint)
        is_above = self.link.span < self.page.first_heading and len(self.place.links) > 1
        return bool(is_marked or self.link.menu or is_above)

    @property
    def is_heading(self) -> bool:
        return bool(self.span and self.span.style & HEADING)

    @property
    def is_in_text(self) -> bool:
        """Whether it is the value of a labelled field, or words of a sentence."""
        if not (span := self.span):
            return False
        spans, at = self.page.spans, self.link.span
        before = spans[at - 1] if at else span
        if not before.link and (before.style & TERM or before.text.endswith(":")):
            return True
        beside = (each for each in spans[max(0, at - 2) : at + 3] if each.line == span.line)
        return sum(len(each.text) for each in beside if not each.link) >= _MIN_SENTENCE

    @property
    def is_about_its_page(self) -> bool:
        """Whether its address holds the number that tells its page from the others."""
        numbers = _numbers(self.key)
        return bool(numbers and self.page.numbers) and numbers <= self.page.numbers

    @property
    def is_about_a_row(self) -> bool:
        """Whether its numbers are those of another link on the page, such as its record's name."""
        numbers = _numbers(self.key)
        return bool(numbers) and self.page.numbered[numbers] > 1

    @property
    def build(self) -> tuple[bool, bool, bool]:
        """Whether its address has a query, a final slash, and the ending of a page's file."""
        path, _, query = self.link.url.partition("?")
        return bool(query), path.endswith("/"), bool(PAGE_FILE.search(path))

    @property
    def may_be_about_its_page(self) -> bool:
        return self.key.startswith(self.page.key) or bool(_numbers(self.key) & self.page.numbers)

    @property
    def may_name_a_record(self) -> bool:
        """Whether its address has what a control needs to say which record it acts on."""
        own = last_part(self.page.key)
        is_below = own in _PARTS.split(self.key)[1:] and not _YEAR.fullmatch(own)
        is_in_rows = self.place.label_counts[self.label] > 1
        return "?" in self.key or bool(_numbers(self.key)) or is_below or is_in_rows

    @property
    def shares_its_end(self) -> bool:
        """Whether its last part is also that of its page, or of another address on it."""
        return self.page.ends[last_part(self.key)] > 1

    @property
    def has_own_token(self) -> bool:
        """Whether its address has a token that at least half of the page's links lack.

        Some sites put a token on every link; then it says nothing of this one.
        """
        page = self.page
        return any(2 * page.tokens[name] <= len(page.links) for name in token_names(self.link.url))


class Place:
    """The links that fill one place of a page's template."""

    def __init__(self, page: "PageLinks", slot: int) -> None:
        self.page, self.slot = page, slot
        self.links: list[ShownLink] = []

    @cached_property
    def by_folder(self) -> Mapping[str, list[ShownLink]]:
        found = defaultdict(list)
        for each in {each.key: each for each in self.links}.values():
            found[each.folder].append(each)
        return found

    @cached_property
    def labels_by_folder(self) -> Mapping[str, set[str]]:
        """For each folder, the labels that only one link in this place has."""
        return {
            folder: {each.label for each in links if self.label_counts[each.label] == 1}
            for folder, links in self.by_folder.items()
        }

    def folder_of(self, key: str) -> str:
        """Return the folder by which a link is grouped with its kin.

        A script that only one link has counts by its folder, since the query may just trail a
        page's name.
        """
        shape = folder_shape(key)
        if "?" not in shape or self._scripts[shape] > 1:
            return shape
        path, _, names = shape.partition("?")
        return f"{path.rpartition('/')[0]}/?{names}"

    @cached_property
    def _scripts(self) -> Counter[str]:
        return Counter(map(folder_shape, {each.key for each in self.links}))

    @cached_property
    def builds(self) -> Counter[tuple[bool, bool, bool]]:
        return Counter(each.build for each in self.links)

    @cached_property
    def most_rows(self) -> int:
        return max(self.label_counts.values())

    @cached_property
    def label_counts(self) -> Counter[str]:
        return Counter(each.label for each in self.links)


class PageLinks:
    """The links of one page, sorted into the places of its template."""

    def __init__(self, page: Observation, links: list[tuple[Link, str]]) -> None:
        """`links` are those that stay on the portal, each with its key."""
        self.spans, self.key, self.language = page.spans, page_key(page.url), page.language
        self.numbers = _numbers(self.key)
        headings = (n for n, span in enumerate(page.spans) if span.style & HEADING)
        self.first_heading = next((n for n in headings if not page.spans[n].style & CHROME), -1)
        self.links = list(self._placed(links))
        self._regions = page.regions
        own = (span.text for span in page.spans if not span.style & CHROME)
        self.content = hash((page.title, *own))
        """A hash of the page's own text, which its copies share."""

    @cached_property
    def ends(self) -> Counter[str]:
        return Counter(map(last_part, {self.key, *(each.key for each in self.links)}))

    @cached_property
    def numbered(self) -> Counter[frozenset[str]]:
        return Counter(map(_numbers, {each.key for each in self.links}))

    @cached_property
    def tokens(self) -> Counter[str]:
        return Counter(name for each in self.links for name in token_names(each.link.url))

    @cached_property
    def routing_keys(self) -> frozenset[str]:
        """The parameters, such as `action`, by which its menus, or else its links, pick a page."""
        entries = [each for each in self.links if each.is_in_menu] or self.links
        asked = {pair for each in entries for pair in operations_in(each.link.url).items()}
        values = Counter(key for key, _ in asked)
        return frozenset(key for key, n in values.items() if n > 1 and 3 * n >= len(entries))

    @cached_property
    def is_only_buttons(self) -> bool:
        """Whether most of its links are buttons with no list to work on, as on a title page."""
        buttons = {each.link.url for each in self.links if each.link.is_button}
        lists = (region.records for region in self._regions if region.score >= 0)
        has_list = any(buttons.isdisjoint(x.link for x in rows[-1].fields) for rows in lists)
        return not has_list and 2 * len(buttons) > len({each.key for each in self.links})

    @cached_property
    def next_shapes(self) -> set[str]:
        return {shape_of(each.key) for each in self.links if each.link.role == "next"}

    def _placed(self, links: list[tuple[Link, str]]) -> Iterator[ShownLink]:
        places: dict[int, Place] = {}
        for link, key in links:
            span = self.spans[link.span] if 0 <= link.span < len(self.spans) else None
            slot = span.slot if span else 0
            place = places.get(slot) or places.setdefault(slot, Place(self, slot))
            shown = ShownLink(link, key, place, self._label(link, span))
            place.links.append(shown)
            yield shown

    def _label(self, link: Link, span: Span | None) -> str:
        text = link.text
        if span and " " in text and not span.style & (CHROME | HEADING):
            near = self.spans[max(0, link.span - _RECORD_SPANS) : link.span]
            for name in (*near, self.spans[self.first_heading]):
                if 3 < len(name.text) < len(text) and name.text in text and name.slot != span.slot:
                    text = text.replace(name.text, "")
        return _plain_label(text) or (span and (span.image or span.text)) or link.icon


@remembered
def _plain_label(text: str) -> str:
    return plain(_COUNT.sub("", text))


def _numbers(key: str) -> frozenset[str]:
    """Return the numbers in a page key. Years are left out: they name sections, not records."""
    parts = _PARTS.split(key)[1:]
    return frozenset(part for part in parts if part.isdecimal() and not _YEAR.fullmatch(part))


def last_part(key: str) -> str:
    return _PARTS.split(key)[-1]


@remembered
def shape_of(key: str) -> str:
    """Return a page key without its host, and with each number replaced by 0."""
    return _NUMBER.sub("0", key.partition("/")[2] or key.partition("?")[2])


@remembered
def folder_shape(key: str) -> str:
    """Return a page key's folder, or its script and parameter names, with numbers as 0."""
    path, _, query = key.partition("?")
    folder = _NUMBER.sub("0", path.partition("/")[2])
    names = "&".join(each.partition("=")[0] for each in query.split("&"))
    return f"{folder}?{names}" if query else folder.rpartition("/")[0]
