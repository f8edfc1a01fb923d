"""The pages of a program's own machinery, which speak of its pages and not of their subjects."""

from collections.abc import Mapping
from typing import NamedTuple

from ontocrawl.memo import shared
from ontocrawl.page.model import CHROME, HEADING, Observation, text_of
from ontocrawl.page.urls import is_web, page_key
from ontocrawl.page.views import view_shape
from ontocrawl.text.naming import names_agree

_MIN_INDEX = 3


class Linking(NamedTuple):
    shuns_crawlers: bool
    heading: str
    targets: Mapping[str, str]
    """By key, what its own text calls each page that it links to."""
    views: frozenset[str]
    menus: frozenset[str]
    """The keys of the other pages that it links to."""

    @classmethod
    def of(cls, page: Observation) -> "Linking":
        own, spans = page_key(page.url), page.spans
        links = [(page_key(link.url), link) for link in page.links if is_web(link.url)]
        targets = {
            key: link.text
            for key, link in reversed(links)
            if key != own and 0 <= link.span < len(spans) and not spans[link.span].style & CHROME
        }
        views = (key for key, link in links if link.role == "link" and view_shape(own, key))
        heading = text_of(span for span in spans if span.style & HEADING == 1) or page.title
        menus = shared(frozenset(key for key, _ in links if key not in targets))
        return cls(page.shuns_crawlers, heading, targets, frozenset(views), menus)


def machinery(pages: Mapping[str, Linking]) -> set[str]:
    """The keys of those that shun crawlers, and are views or mere indexes of pages that do not.

    A directory that shuns crawlers for its people's sake stays, and so do their own pages.
    """
    welcoming = {key: page for key, page in pages.items() if not page.shuns_crawlers}
    listed = {key for page in welcoming.values() for key in page.targets} & welcoming.keys()
    views = {key for page in welcoming.values() for key in page.views}

    def is_index(page: Linking) -> bool:
        known = len(page.targets.keys() & listed)
        return known >= _MIN_INDEX and 2 * known > len(page.targets.keys() & pages.keys())

    shunning = (key for key, page in pages.items() if page.shuns_crawlers)
    suspects = {key for key in shunning if key in views or is_index(pages[key])}
    menus = {key for page in welcoming.values() for key in page.menus}
    return suspects - {
        key
        for host, page in pages.items()
        for key, text in page.targets.items()
        if key in suspects and host not in suspects and not (page.shuns_crawlers and key in menus)
        if names_agree(text, pages[key].heading)
    }
