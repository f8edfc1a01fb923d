"""The pages of a program's own machinery, which speak of its pages and not of their subjects."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from ontocrawl.memo import shared
from ontocrawl.page.model import CHROME, HEADING, Observation, text_of
from ontocrawl.page.urls import is_web, page_key
from ontocrawl.page.views import view_shape
from ontocrawl.text.naming import names_agree

_MIN_INDEX = 3


class Viewing(NamedTuple):
    heading: str
    views: Mapping[str, str]
    """By key, the shape of each address on it that is built around its own."""

    @classmethod
    def of(cls, page: Observation) -> "Viewing":
        own = page_key(page.url)
        keys = (page_key(x.url) for x in page.links if x.role == "link" and is_web(x.url))
        heading = text_of([span for span in page.spans if span.style & HEADING == 1]) or page.title
        return cls(heading, {key: shape for key in keys if (shape := view_shape(own, key))})


class Linking(NamedTuple):
    shuns_crawlers: bool
    targets: Mapping[str, str]
    """By key, what its own text calls each page that it links to."""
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
        menus = shared(frozenset(key for key, _ in links if key not in targets))
        return cls(page.shuns_crawlers, targets, menus)


def machinery(pages: Mapping[str, Linking], seen: Mapping[str, Viewing]) -> set[str]:
    """Return the keys of pages that shun crawlers and only view or index pages that do not.

    A directory that shuns crawlers for its people's sake is not included, nor are their own pages.
    """
    welcoming = {key: page for key, page in pages.items() if not page.shuns_crawlers}
    listed = {key for page in welcoming.values() for key in page.targets} & welcoming.keys()
    # One that bears its subject's name and no more is a tab of that thing's page.
    views = {
        key
        for host in welcoming
        for key in seen[host].views
        if key in seen and seen[key].heading != seen[host].heading
    }

    def is_index(page: Linking) -> bool:
        known = len(page.targets.keys() & listed)
        return known >= _MIN_INDEX and 2 * known > len(page.targets.keys() & pages.keys())

    shunning = (key for key, page in pages.items() if page.shuns_crawlers)
    suspects = {key for key in shunning if key in views or is_index(pages[key])}
    menus = {key for page in welcoming.values() for key in page.menus}

    def named_by(page: Linking) -> set[str]:
        """Return the suspect pages that a page links to by name.

        A list that shuns crawlers vouches for its pages only if the crawl found them worth reading.
        """
        if page.shuns_crawlers and 2 * len(page.targets.keys() & pages.keys()) < len(page.targets):
            return set()
        found = (page.targets.keys() & suspects) - (menus if page.shuns_crawlers else set())
        return {key for key in found if names_agree(page.targets[key], seen[key].heading)}

    return suspects.difference(*(named_by(x) for key, x in pages.items() if key not in suspects))


def left_views(pages: Mapping[str, Viewing]) -> set[str]:
    """Return the keys of the few pages tried of a view that the crawl then gave up.

    An example is "Editing Oslo".
    """
    families: dict[str, dict[str, str]] = defaultdict(dict)
    for page in sorted(pages.values(), key=lambda page: len(page.heading)):
        for key, shape in page.views.items():
            families[shape].setdefault(key, page.heading)
    return {
        key
        for subjects in families.values()
        if 2 * len(tried := subjects.keys() & pages.keys()) < len(subjects)
        for key in tried
        if subjects[key] in pages[key].heading and subjects[key] != pages[key].heading
    }
