"""Group pages by the places that their own text fills, and by the labels that they share."""

import math
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import islice

from ontocrawl.memo import shared
from ontocrawl.page.model import HEADING, STRONG, TERM
from ontocrawl.site.pages import SitePage, Template
from ontocrawl.site.site import Site
from ontocrawl.site.skins import PageList, part_by_labels

MIN_LIKENESS = 0.38
_MAX_COMPARED = 60
_MAX_LABEL, _MAX_LINES = 40, 60
_LABEL_WEIGHT, _KIND_WEIGHT = 1.5, 3.0
_MIN_FOLDER = 3
_NUMBER = re.compile(r"\d+")
Weights = dict[object, float]


@dataclass(eq=False)
class _Cluster:
    template: Template = field(default_factory=Template)
    counts: Counter[object] = field(default_factory=Counter)
    usual: set[object] = field(default_factory=set)
    """The signs that at least half of its pages have."""

    def add(self, page: SitePage, signs: set[object]) -> None:
        page.template, pages = self.template, self.template.pages
        pages.append(page)
        self.counts.update(signs)
        if len(pages) < 20 or not len(pages) % 20:
            self.usual = {sign for sign, count in self.counts.items() if 2 * count >= len(pages)}


def find_templates(site: Site) -> tuple[list[Template], dict[SitePage, set[object]]]:
    """Give each page its template. Returns them, the largest first, and each page's own parts:
    the places that it fills and its labels."""
    shapes = address_shapes(list(site.pages.values()))
    signs: dict[SitePage, set[object]] = {page: set() for page in site.pages.values()}
    shortest: dict[SitePage, PageList] = {}
    for host, own in signs.items():  # all that needs a page's content, so that it is loaded once
        own.update(map(shared, _signs(host, site)))
        host.is_a_list = _is_a_list(host, site)
        # Pages that one list leads to are of one kind.
        for place, pages in _lists_on(host, site).items():
            listed = shared(("listed", place)), shared(("listed", place, _NUMBER.sub("", host.key)))
            this = len(pages), host.key, place
            for page in pages:
                if shapes[host] != shapes[page]:
                    signs[page].update(listed)
                if len(pages) > 1:
                    shortest[page] = min(this, shortest.get(page, this))
    counts = Counter(sign for own in signs.values() for sign in own)
    # What one page has says nothing, and what all have says little.
    weights = {
        sign: _weight(sign) * (0.15 + math.log(len(signs) / count)) ** 0.5
        for sign, count in counts.items()
        if count > 1
    }
    by_shape: dict[str, list[_Cluster]] = defaultdict(list)
    for page, own in signs.items():
        _place(page, own & weights.keys(), by_shape[shapes[page]], weights)
    labels = {page: set(filter(_is_label, own)) for page, own in signs.items()}
    templates = [each.template for found in by_shape.values() for each in found]
    for own in signs.values():
        own.difference_update(list(filter(_is_listing, own)))
    templates = part_by_labels(templates, labels, shortest, site)
    return sorted(templates, key=lambda each: -len(each.pages)), signs


def address_shapes(pages: list[SitePage]) -> dict[SitePage, str]:
    """Return each page's folder, with `*` for parts that few pages share: `/study/*/overview`."""
    paths = {page: _parts(page) for page in pages}
    below: Counter[tuple[str, ...]] = Counter()
    names: Counter[tuple[int, str]] = Counter()
    for parts in paths.values():
        below.update(parts[:end] for end in range(1, len(parts)))
        names.update(enumerate(parts))

    def shape(parts: tuple[str, ...]) -> str:
        folders = (
            part if below[parts[: n + 1]] >= _MIN_FOLDER else "*"
            for n, part in enumerate(parts[:-1])
        )
        shown = "/".join(folders)
        is_fixed = "*" in shown and names[len(parts) - 1, parts[-1]] >= _MIN_FOLDER
        return f"{shown}/{parts[-1] if is_fixed else '*'}"

    return {page: shape(parts) for page, parts in paths.items()}


def _parts(page: SitePage) -> tuple[str, ...]:
    path, _, query = _NUMBER.sub("0", page.key).partition("?")
    fields = sorted(query.split("&") if query else (), key=lambda field: ("=0" in field, field))
    return (*path.split("/")[1:], *fields) or ("",)


def _signs(page: SitePage, site: Site) -> set[object]:
    signs: set[object] = {("kind", kind) for kind in page.kinds}
    trail = [span.text for span in page.breadcrumbs if span.link]
    signs.update(("section", text) for text in trail[1:2] if text != page.name)
    for line in page.lines:
        first = line.spans[0]
        if not site.is_common(line.text):
            signs.add(site.slots.place(site.slots.block(first.slot)))
        label, colon, _ = line.text.partition(":")
        is_marked = colon or first.style & (TERM | STRONG | HEADING)
        if is_marked and not first.link and 0 < len(label) < _MAX_LABEL:
            signs.add(("label", label))
    return signs


def _lists_on(host: SitePage, site: Site) -> dict[int, set[SitePage]]:
    """Return the pages that a page's own links lead to, by the links' place."""
    lists: dict[int, set[SitePage]] = defaultdict(set)
    for span in (span for line in host.lines for span in line.spans if span.link):
        if not site.is_common_link(span.link) and (page := site.page_at(span.link)):
            lists[site.slots.place(span.slot)].add(page)
    return lists


def _is_a_list(page: SitePage, site: Site) -> bool:
    lines = (x for x in page.other_lines if not site.is_common(x.text))
    sizes = [0, 0]
    for span in (span for line in islice(lines, _MAX_LINES) for span in line.spans):
        sizes[bool(span.link and site.page_at(span.link))] += len(span.text)
    return sizes[True] > sizes[False]


def _is_listing(sign: object) -> bool:
    return isinstance(sign, tuple) and sign[0] == "listed"


def _is_label(sign: object) -> bool:
    return isinstance(sign, tuple) and sign[0] == "label"


def _weight(sign: object) -> float:
    if isinstance(sign, tuple):
        return _KIND_WEIGHT if sign[0] == "kind" else _LABEL_WEIGHT
    return 1.0


def _place(page: SitePage, signs: set[object], clusters: list[_Cluster], weights: Weights) -> None:
    def likeness(cluster: _Cluster) -> float:
        both = math.fsum(weights[sign] for sign in signs & cluster.usual)
        differing = signs ^ cluster.usual
        if not (any(map(_is_listing, signs)) and any(map(_is_listing, cluster.usual))):
            differing = {sign for sign in differing if not _is_listing(sign)}  # as from a sitemap
        either = math.fsum(weights[sign] for sign in differing)
        return (2 * both + 0.1) / (2 * both + either + 0.1)

    best = max(clusters, key=likeness, default=None)
    if not best or (likeness(best) < MIN_LIKENESS and len(clusters) < _MAX_COMPARED):
        clusters.append(best := _Cluster())
    best.add(page, signs)
