"""A page's lists, the main one first."""

import math
import zlib
from bisect import bisect_left, bisect_right
from collections import Counter
from itertools import pairwise

from ontocrawl.memo import shared
from ontocrawl.page.model import CHROME, HEADING, Record, Region
from ontocrawl.page.records.cuts import Cut, Cutter, Proposal
from ontocrawl.page.records.fields import align
from ontocrawl.page.records.headings import (
    Heading,
    caption_before,
    confine,
    find_headings,
    headings_above,
)
from ontocrawl.page.records.levels import nest
from ontocrawl.page.records.omini import object_rich_subtrees
from ontocrawl.page.records.proposals import propose
from ontocrawl.page.records.ranking import Ranker
from ontocrawl.page.records.tables import Grids
from ontocrawl.page.tree import INLINE, Node, Page

SUBTREES = 5
"""How many of Omini's subtrees get a separator."""
MIN_MAIN_SHARE = 0.07
"""Of a page's text."""
MAX_REGIONS = 24
_MAX_PAGE_PARTS = 6
_LISTING_TAGS = {"li", "tr", "dt", "br", "article", "h2", "h3", "h4", "h5"}


def proposals_with_ranker(
    page: Page, grids: Grids, *, minor: bool = False
) -> tuple[list[Proposal], Ranker]:
    subtrees = object_rich_subtrees(page, SUBTREES)
    min_text = 0 if minor else MIN_MAIN_SHARE * page.size(0, len(page.owners))
    return propose(page, grids, subtrees, min_text), Ranker(page, subtrees)


def find_regions(page: Page, *, minor: bool = False, or_best: int = 0) -> list[Region]:
    """Return the lists that could be a page's main content, or else the `or_best` likeliest.

    With `minor`, all others follow, such as three staff members in a side column.
    """
    grids = Grids(page)
    proposals, ranker = proposals_with_ranker(page, grids, minor=minor)
    scored = [(ranker.score(p, -math.inf if minor else 0), p) for p in proposals]
    room, headings = MAX_REGIONS, find_headings(page.observation.spans) if scored else []
    if or_best and all(score < 0 for score, _ in scored):
        scored, room = [(x if x > -math.inf else ranker.score(p), p) for x, p in scored], or_best
    elif not minor:
        scored = [pair for pair in scored if pair[0] >= 0]
    chosen: list[tuple[float, list[Cut]]] = []
    for score, cuts in sorted(((x, p.cuts) for x, p in scored), key=lambda pair: -pair[0]):
        if len(chosen) == room:
            break
        if score >= 0 or (_may_be_minor_list(page, cuts) and not _is_layout(page, cuts)):
            if all(_adds_to(page, headings, cuts, better) for _, better in chosen):
                chosen.append((score, cuts))
    headings = _scoped(page, headings, [cuts for _, cuts in chosen]) if chosen else []
    return [_region(page, grids, cuts, headings, score) for score, cuts in chosen]


def portal_regions(page: Page) -> list[Region]:
    """Return the lists of a portal's page that steer its crawl. A list's last page may be short."""
    return find_regions(page, or_best=2)


def lone_region(page: Page, node: Node) -> Region:
    """An element that is known to be a record, as a list of one."""
    return _region(page, Grids(page), [Cutter(page).single(node)], [], 0.0)


def _scoped(page: Page, headings: list[Heading], lists: list[list[Cut]]) -> list[Heading]:
    """With the captions of these lists, and each with the end of what it speaks for."""
    captions = (caption_before(page, cut) for cuts in lists for cut in _firsts(cuts))
    known = {heading.start for heading in headings}
    headings = sorted({*headings, *(c for c in captions if c and c.start not in known)})
    lists = [cuts for cuts in lists if cuts[1:] and not _are_section_titles(page, cuts)]
    starts = sorted(cut.start for cuts in lists for cut in cuts)
    headings = [_within_its_section(page, heading, starts) for heading in headings]
    rows = [(n.start, n.end) for n in page.nodes if n.tag == "tr" and len(n.children) > 1]
    for ranges in (rows, *([cut[:2] for cut in cuts] for cuts in lists)):
        headings = confine(headings, ranges)
    return headings


def _are_section_titles(page: Page, cuts: list[Cut]) -> bool:
    """Bare headings with something between them still head that."""
    is_bare = all(cut.first.style & HEADING and not cut.nodes[1:] for cut in cuts)
    return is_bare and any(page.size(one.end, other.start) for one, other in pairwise(cuts))


def _firsts(cuts: list[Cut]) -> list[Cut]:
    """The records that start a group: those with something else between them and the last."""
    return [
        cut
        for last, cut in zip([None, *cuts], cuts, strict=False)
        if not last or last.end < cut.start
    ]


def _within_its_section(page: Page, heading: Heading, record_starts: list[int]) -> Heading:
    """A heading's section is the smallest element that holds it and the list after it."""
    following = bisect_left(record_starts, heading.end)
    node = page.owners[heading.start]
    if following == len(record_starts):
        return heading
    while node.end <= record_starts[following] and node.parent:
        node = node.parent
    return heading._replace(until=node.end) if heading.level > 1 else heading


def _may_be_minor_list(page: Page, cuts: list[Cut]) -> bool:
    """False for paragraphs, cells, and the words of a sentence."""
    middle, spans = cuts[len(cuts) // 2], page.observation.spans
    if middle.first.tag in _LISTING_TAGS:
        return True
    if middle.first.tag in INLINE and middle.end - middle.start < 2:
        around = sum(page.size(p.start, p.end) for p in {cut.parent for cut in cuts})
        return bool(middle.first.link) and sum(page.size(*cut[:2]) for cut in cuts) >= 0.7 * around
    first = spans[middle.start]
    is_marked = bool(first.link or first.style & HEADING)
    return is_marked or (middle.end - middle.start > 1 and middle.first.tag not in ("td", "dd"))


def _is_layout(page: Page, cuts: list[Cut]) -> bool:
    """Whether they are the parts of the page: some hold its menu or footer, and some not."""
    spans = page.observation.spans
    framing = sum(any(span.style & CHROME for span in spans[cut.start : cut.end]) for cut in cuts)
    return 0 < framing < len(cuts) <= _MAX_PAGE_PARTS


def _adds_to(page: Page, headings: list[Heading], cuts: list[Cut], better: list[Cut]) -> bool:
    """Whether a proposal is more than another reading of a better one, or a field of it."""
    if cuts[0].start >= better[-1].end or cuts[-1].end <= better[0].start:
        return True
    shared, inside = _overlaps(cuts, better)
    if shared < 0.2 * len(cuts):
        return True
    if inside >= 0.8 * shared and (holder := _holder(middle := cuts[len(cuts) // 2], better)):
        # Inside the better list's records, it takes a heading of its own to be a list.
        own = [h for h in headings if holder.start <= h.start and h.end <= middle.start]
        is_titled = bool(own) and not page.observation.spans[own[-1].start].link
        return is_titled and len(cuts) > _overlaps(better, cuts)[0]
    _, held = _overlaps(better, cuts)
    # Around the better list's records, it must say something of its own; a grid's row does not.
    own_text = sum(page.size(*cut[:2]) for cut in cuts)
    own_text -= sum(page.size(*cut[:2]) for cut in better if _holder(cut, cuts))
    return held >= 1.5 * shared and own_text >= 4 * len(cuts)


def _holder(cut: Cut, others: list[Cut]) -> Cut | None:
    holder = others[bisect_right(others, cut.start, key=lambda other: other.start) - 1]
    return holder if holder.start <= cut.start and cut.end <= holder.end else None


def _overlaps(cuts: list[Cut], others: list[Cut]) -> tuple[int, int]:
    """How many of `cuts` touch one of `others`, and how many lie within one."""
    starts = [other.start for other in others]
    touching = within = 0
    for cut in cuts:
        other = others[bisect_right(starts, cut.end - 1) - 1]
        touching += other.start < cut.end and cut.start < other.end
        within += other.start <= cut.start and cut.end <= other.end
    return touching, within


def _region(
    page: Page, grids: Grids, cuts: list[Cut], headings: list[Heading], score: float
) -> Region:
    columns, fields = align(page, grids, cuts)
    if _are_section_titles(page, cuts):  # but they do not head each other
        headings = confine(headings, [cut[:2] for cut in cuts])
    above = headings_above(page.observation.spans, headings, [cut.start for cut in cuts])
    records = [Record(c.start, c.end, f, h) for c, f, h in zip(cuts, fields, above, strict=True)]
    parent, tag = cuts[0].parent, cuts[len(cuts) // 2].first.tag
    xpath = f"{parent.element.getroottree().getpath(parent.element)}/{tag}"
    place = zlib.crc32(tag.encode(), parent.path)
    where = shared(xpath), score, shared(place), shared(_template(page, cuts))
    return Region(*where, columns, nest(page, cuts, records))


def _template(page: Page, cuts: list[Cut]) -> int:
    sample = cuts[:20]
    steps = Counter(s for c in sample for s in {o.step for o in page.owners[c.start : c.end][:30]})
    usual = sorted(step for step, count in steps.items() if count >= 0.7 * len(sample))
    return zlib.crc32(" ".join((cuts[0].parent.step, *usual)).encode())
