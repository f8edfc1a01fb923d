"""Tell pages that show something new from the endless variants of one that was seen."""

import re
from typing import NamedTuple

from ontocrawl.navigation.frontier import Lead
from ontocrawl.navigation.scores import MORE
from ontocrawl.page.model import CHROME, HEADING, Link, Observation
from ontocrawl.page.urls import page_key
from ontocrawl.text.paging import direction
from ontocrawl.text.text import plain

_DIGITS = re.compile(r"\d+")
_LETTER = re.compile(r"[^\W\d_]")
_MIN_PROSE = 60
MIN_NEWS = 2
"""How many new texts make a page news. A single one may be a count, or a filter's own name."""
_SEPARATOR = re.compile("[/?&]")
_QUERY_KEY = re.compile(r"[?&]([^=&]*)")


class Novelty:
    def __init__(self) -> None:
        self._seen: set[int] = set()
        self._lists: set[tuple[str, int]] = set()
        self._row_depths: dict[int, int] = {}

    def is_new(self, lead: Lead, page: Observation) -> bool:
        """Tell whether a page shows anything not seen before, and remember what it shows.

        Copies, re-sorted or filtered lists, and pages that differ only in a date are not new.
        """
        own = [span for span in page.spans if not span.style & CHROME]
        main = [region for region in page.regions[:1] if region.score >= 0]
        path, _, query = page_key(page.url).partition("?")
        is_variant = bool(query) and any((path, region.place) in self._lists for region in main)
        self._lists.update((path, region.place) for region in main)
        if is_variant and not lead.is_record:  # its headings only repeat the filters
            texts = {s.text for s in own if len(s.text) > _MIN_PROSE and not s.style & HEADING}
        else:
            texts = {page.title, *(span.text for span in own)}
        content = {without_digits(text) for text in texts}
        # A page that bears a name is news, though the name was seen in the link to it.
        name = " ".join(span.text for span in own if span.style & HEADING == 1)
        if lead.is_record:  # and "Room 101" is not "Room 102"
            content.add(f"page: {page.title} {name}")
        elif name and plain(name) == plain(lead.text) and not (is_variant and _lists_links(page)):
            content.add(f"page: {without_digits(name)}")
        records = (record for region in page.regions[:1] for record in region.records)
        if is_variant or lead.reason == MORE:
            content.update(text for record in records if _LETTER.search(text := record.text))
        named = (s.link for s in own if s.link and "?" not in s.link and not lead.is_record)
        content.update(without_digits(url) for url in named)
        before = len(self._seen)
        self._seen.update(map(hash, content))
        return len(self._seen) > before

    def adds_to_its_list(self, page: Observation) -> bool:
        """Tell whether a list's further page has a row that no list as general has had.

        Its rows may all be known from elsewhere, while those of a later page are not. The lists
        of a tag or of another order lie deeper than the whole list, or beside it.
        """
        depth, is_new = page_key(page.url).partition("?")[0].count("/"), False
        for record in (record for region in page.regions[:1] for record in region.records):
            row = hash(without_digits(record.text))
            if depth < self._row_depths.get(row, depth + 1):
                self._row_depths[row], is_new = depth, True
        return is_new


class Yield:
    """Spots pages that only list known things under a new heading, as tag pages do."""

    def __init__(self) -> None:
        self._seen: set[int] = set()

    def is_raised_by(self, lead: Lead, page: Observation) -> bool:
        """Tell whether a page may add a thing, and remember its texts.

        It may if it has new texts, is no list of links, or is headed by the name in the link to it.
        """
        own = [span for span in page.spans if not span.style & CHROME]
        texts = {
            hash(s.text) for s in own if not s.style & HEADING or s.link if _LETTER.search(s.text)
        }
        asked = {hash(s.text) for s in own if lead.text and lead.text in s.text}
        has_news = len(texts - asked - self._seen) >= MIN_NEWS
        self._seen |= texts
        is_list = _lists_links(page)
        titles = {plain(span.text) for span in own if span.style & HEADING} - {""}
        name = plain(lead.text)  # a card's link holds more than the name
        return has_news or not is_list or any(name == t or name.startswith(t + " ") for t in titles)


class _Shown(NamedTuple):
    content: int
    parts: frozenset[str]
    """What all the addresses that led to it have in common."""
    is_settled: bool = False


class Aliases:
    """Spots links that lead to one page under ever new addresses, as with a token or a trail."""

    def __init__(self) -> None:
        self._shown: dict[object, _Shown | None] = {}
        """What the links with each `Lead.looks` led to; None if they led to different pages."""

    def learn(self, lead: Lead, page: Observation) -> None:
        if not lead.looks:
            return
        content = hash((page.title, *(s.text for s in page.spans if not s.style & CHROME)))
        if lead.looks not in self._shown:
            self._shown[lead.looks] = _Shown(content, _parts(lead))
        elif (before := self._shown[lead.looks]) and before.content == content:
            self._shown[lead.looks] = _Shown(content, before.parts & _parts(lead), is_settled=True)
        else:
            self._shown[lead.looks] = None

    def is_known(self, lead: Lead) -> bool:
        """Tell whether a link is one more alias of a page that has been read.

        It is if it differs from that page's earlier links only where those differed from each
        other.
        """
        shown = self._shown.get(lead.looks)
        return bool(shown and shown.is_settled and shown.parts <= _parts(lead))


def without_digits(text: str) -> str:
    return _DIGITS.sub("", text)


def _parts(lead: Lead) -> frozenset[str]:
    return frozenset(_SEPARATOR.split(lead.key))


def _lists_links(page: Observation) -> bool:
    return any(r.score >= 0 and any(f.link for f in r.records[0].fields) for r in page.regions[:1])


def looks_of(link: Link, key: str) -> object:
    """Return a key for how a link looks: its text, its file name and its query's names.

    A pager's link, or one without letters, has None.
    """
    if link.role in ("next", "page") or not _LETTER.search(link.text) or direction(link.text):
        return None
    path = key.partition("?")[0]
    return link.text, path.rpartition("/")[2], *_QUERY_KEY.findall(key)
