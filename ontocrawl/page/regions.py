"""Object separation: find a page's lists and cut them into records."""

import math
import zlib
from bisect import bisect_right
from collections import Counter
from statistics import fmean, median

from ontocrawl.page.fields import align
from ontocrawl.page.headings import Heading, confine, find_headings, headings_above
from ontocrawl.page.model import ASIDE, BREADCRUMB, HIDDEN, Record, Region
from ontocrawl.page.proposals import Cut, Proposal, likeness, propose
from ontocrawl.page.tables import Grids
from ontocrawl.page.tree import INLINE, Page

MAX_REGIONS = 12


def find_regions(page: Page) -> list[Region]:
    """The page's lists, the main one first."""
    grids = Grids(page)
    scored = [(_score(page, p), p) for p in propose(page) if _trim(page, grids, p)]
    chosen: list[list[Cut]] = []
    for score, proposal in sorted(scored, key=lambda pair: -pair[0]):
        if (
            score
            and len(chosen) < MAX_REGIONS
            and not any(_rivals(proposal.cuts, c) for c in chosen)
        ):
            chosen.append(proposal.cuts)
    headings = find_headings(page.observation.spans)
    rows = [(n.start, n.end) for n in page.nodes if n.tag == "tr" and len(n.children) > 1]
    for ranges in (rows, *([(cut.start, cut.end) for cut in cuts] for cuts in chosen)):
        if ranges is rows or len(ranges) > 2:
            headings = confine(headings, ranges)
    return [_region(page, grids, cuts, headings) for cuts in chosen]


def _trim(page: Page, grids: Grids, proposal: Proposal) -> bool:
    kept = [
        (cut, shape)
        for cut, shape in zip(proposal.cuts, proposal.shapes, strict=True)
        if not (cut.first.tag == "tr" and grids.row(cut.first).is_header)
    ]
    proposal.cuts, proposal.shapes = [c for c, _ in kept], [s for _, s in kept]
    return bool(kept)


def _score(page: Page, proposal: Proposal) -> float:
    cuts, first = proposal.cuts, proposal.cuts[0].first
    sizes = [page.size(cut.start, cut.end) for cut in cuts]
    typical = median(sizes)
    usual = Counter(proposal.shapes).most_common(1)[0][0]
    regularity = fmean(likeness(usual, shape) for shape in proposal.shapes)
    spans = page.observation.spans
    linked = fmean(any(s.link for s in spans[cut.start : cut.end][:20]) for cut in cuts)
    plain = len(usual) == 1 and not linked > 0.8
    if first.style & BREADCRUMB or (
        plain and first.tag not in ("li", "tr", "h2", "h3", "h4", "br")
    ):
        return 0.0
    if len(usual) == 1 and (
        first.tag in ("td", "th", "dd") or (first.tag in INLINE and not _alone(page, cuts))
    ):
        return 0.0
    text = sum(min(size, 2 * typical, 400) for size in sizes)
    score = text * regularity**2 * math.log2(1 + len(cuts)) * min(len(usual), 4) ** 0.7
    return float(score * (0.3 if first.style & (ASIDE | HIDDEN) else 1))


def _alone(page: Page, cuts: list[Cut]) -> bool:
    """Whether inline records make up their parents, and are not just words in a sentence."""
    around = sum(page.size(parent.start, parent.end) for parent in {cut.parent for cut in cuts})
    return sum(page.size(cut.start, cut.end) for cut in cuts) >= 0.8 * around


def _rivals(one: list[Cut], other: list[Cut]) -> bool:
    """Whether two proposals read the same content, as opposed to one nesting in the other."""
    few, many = sorted((one, other), key=len)
    starts = [cut.start for cut in few]
    inside: Counter[int] = Counter()
    for cut in many:
        index = bisect_right(starts, cut.end - 1) - 1
        if index >= 0 and few[index].end > cut.start:
            inside[index] += 1
    return len(inside) > 0.5 * len(few) and inside.total() < 1.5 * len(inside)


def _region(page: Page, grids: Grids, cuts: list[Cut], headings: list[Heading]) -> Region:
    columns, fields = align(page, grids, cuts)
    above = headings_above(page.observation.spans, headings, [cut.start for cut in cuts])
    records = [Record(c.start, c.end, f, h) for c, f, h in zip(cuts, fields, above, strict=True)]
    parent = cuts[0].parent
    xpath = f"{parent.element.getroottree().getpath(parent.element)}/{cuts[0].first.tag}"
    place = zlib.crc32(cuts[0].first.tag.encode(), parent.path)
    return Region(xpath, place, _template(page, cuts), columns, records)


def _template(page: Page, cuts: list[Cut]) -> int:
    sample = cuts[:20]
    steps = Counter(s for c in sample for s in {o.step for o in page.owners[c.start : c.end][:30]})
    usual = sorted(step for step, count in steps.items() if count >= 0.7 * len(sample))
    return zlib.crc32(" ".join((cuts[0].parent.step, *usual)).encode())
