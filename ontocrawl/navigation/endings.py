"""Decide whether addresses that end like files, as in `.pdf` or `.xml`, may be pages.

Only a response's type can tell, so a kind of address is tried if its links look like links to
pages.
"""

import re
from collections import Counter, defaultdict
from urllib.parse import urlsplit

from ontocrawl.memo import remembered
from ontocrawl.page.model import Observation
from ontocrawl.text.text import plain

NOT_HTML = "not HTML"
MIN_NAMES = 3
_FILE = re.compile(
    r"\.(pdf|docx?|xlsx?|pptx?|od[tsp]|rtf|ps|epub|txt|csv|tsv|json|xml|rss|atom|bib|ris|ics|vcf"
    r"|zip|gz|tgz|bz2|xz|7z|rar|tar|jar|exe|msi|dmg|deb|rpm|apk|iso|bin|css|woff2?|ttf"
    r"|jpe?g|png|gif|svg|webp|avif|bmp|ico|tiff?|mp[34]|m4[av]|ogg|wav|avi|mov|webm|mkv|wmv)$",
    re.IGNORECASE,
)
_SOURCES = ("xml", "txt", "json")
"""Endings that one named link puts on trial, as pages made from such files often keep the name."""
_FORMATS = ("rss", "atom", "feed", "sitemap", "download", "export")
_Kind = tuple[str, str, str]
"""An ending, a host and a top folder."""


class FileEndings:
    def __init__(self) -> None:
        self._pages: set[_Kind] = set()
        self._on_trial: set[_Kind] = set()
        self._files: set[_Kind] = set()
        self._failures: Counter[_Kind] = Counter()

    def may_be_page(self, url: str) -> bool:
        kind = _kind_of(url)
        return not kind or kind in self._pages or (kind in self._on_trial and not self.is_file(url))

    def is_file(self, url: str) -> bool:
        """Tell whether addresses of this kind have been tried, and none was a page."""
        return (
            bool(self._files) and (kind := _kind_of(url)) in self._files and kind not in self._pages
        )

    def learn(self, page: Observation) -> None:
        """Put on trial the kinds of address that a page links to by names, not by a format."""
        self._pages.update(filter(None, [_kind_of(page.url)]))
        names: dict[_Kind, set[str]] = defaultdict(set)
        formats = set()
        for link in page.links:
            if (kind := _kind_of(link.url)) and not _is_picture(page, link.span):
                words = set(plain(link.text).split())
                if not words.isdisjoint((kind[0], *_FORMATS)):
                    formats.add(kind)
                elif words:
                    names[kind].add(link.text)
        for kind, found in names.items():
            if kind not in formats and (kind[0] in _SOURCES or len(found) >= MIN_NAMES):
                self._on_trial.add(kind)

    def miss(self, url: str, problem: str) -> None:
        """Count a failed request. One response that is not HTML ends a kind, as do a few errors."""
        if kind := _kind_of(url):
            self._failures[kind] += 1
            if problem == NOT_HTML or self._failures[kind] >= MIN_NAMES:
                self._files.add(kind)


def _is_picture(page: Observation, span: int) -> bool:
    return 0 <= span < len(page.spans) and bool(page.spans[span].image)


@remembered
def _kind_of(url: str) -> _Kind | None:
    address = urlsplit(url)
    ending = _FILE.search(address.path)
    folder = address.path.rpartition("/")[0].lstrip("/").partition("/")[0]
    return (ending[1].lower(), address.netloc, folder) if ending else None
