"""Part a template whose pages only share a skin, as a wiki's articles do.

Its kinds of page have no label in common, and different pages list them.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from ontocrawl.site.pages import SitePage, Template
from ontocrawl.site.site import Site

_OWN = 0.9
"""A label is a template's own if this share of the pages that have it are of that template."""
Labels = set[object]
PageList = tuple[int, str, int]
"""A list of links: its length, its page's key and its place."""


def part_by_labels(
    templates: Sequence[Template],
    labels: Mapping[SitePage, Labels],
    lists: Mapping[SitePage, PageList],
    site: Site,
) -> list[Template]:
    """`lists` has, for a page, the shortest list that leads to it and to others."""
    everywhere = Counter(label for own in labels.values() for label in own)
    skin = labels[site.start] if site.start else set()
    parted: list[Template] = []
    for template in templates:
        counts = Counter(label for page in template.pages for label in labels[page] - skin)
        own = {label for label, count in counts.items() if 1 < count > _OWN * everywhere[label]}
        groups: dict[object, list[SitePage]] = defaultdict(list)
        for page in template.pages:
            groups[lists.get(page)].append(page)
        kinds = _joined([(_usual(pages, labels) & own, pages) for pages in groups.values()])
        if kinds[1:] and sum(not pages[1:] for pages in kinds) <= len(kinds) // 2:
            parted += map(_template_of, kinds)
        else:
            parted.append(template)
    return parted


def _usual(pages: list[SitePage], labels: Mapping[SitePage, Labels]) -> Labels:
    counts = Counter(label for page in pages for label in labels[page])
    return {label for label, count in counts.items() if 2 * count > len(pages)}


def _joined(groups: list[tuple[Labels, list[SitePage]]]) -> list[list[SitePage]]:
    """Join the groups of pages that share a label, and those that have no labels."""
    kinds: list[tuple[Labels, list[SitePage]]] = []
    for labels, pages in groups:
        alike = [kind for kind in kinds if kind[0] & labels or kind[0] == labels]
        if not alike:
            kinds.append((labels, pages))
            continue
        for other in [*alike[1:], (labels, pages)]:
            alike[0][0].update(other[0])
            alike[0][1].extend(other[1])
        kinds = [kind for kind in kinds if not any(kind is other for other in alike[1:])]
    return [pages for _, pages in kinds]


def _template_of(pages: list[SitePage]) -> Template:
    template = Template(sorted(pages, key=lambda page: page.key))
    for page in pages:
        page.template = template
    return template
