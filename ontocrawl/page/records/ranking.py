"""How much a proposal looks like a page's main list."""

import math
import re
from collections import Counter
from functools import lru_cache

from ontocrawl.page.model import ASIDE, HEADING, HIDDEN, STRONG, UNSEEN
from ontocrawl.page.records.cuts import Cut, Proposal, likeness, usual_shape
from ontocrawl.page.records.proposals import Separators
from ontocrawl.page.tree import INLINE, Node, Page

WEIGHTS = {
    "text": 1.8,
    "records": 1.5,
    "few records": -1.6,
    "share of the page": 0.4,
    "regularity": 1.6,
    "uneven sizes": -3.2,
    "fields": 1.9,
    "with a link": 1.0,
    "all link": -0.8,
    "starts with a title": 0.9,
    "fills its parents": 1.5,
    "lists inside": -3.3,
    "prose": -2.7,
    "side matter": -2.3,
    "several siblings": -1.4,
    "omini subtree": 0.8,
    "omini separator": -0.0,
}
"""Fitted by `tools/fit_records.py`."""
MAIN_LIST = 20.3
"""A page whose best list scores less has no main list."""
SAMPLE = 24
_MAX_RECORD_TEXT = 600
_SIDE_MATTER = re.compile(
    r"\bnav|nav\b|menu|footer|side-?(?:bar|col)|facet|refine|cloud|related|dropdown|pagina|promo"
    r"|recommend|\b(?:foot|filters?|tabs|tags|pager|ads?|toc)\b"
)
_LAYOUT_SWITCH = re.compile(r"\S*\b(?:has|with|no|without)-\S*")
_MAX_SIDE_SHARE = 0.6


class Ranker:
    def __init__(self, page: Page, separators: Separators) -> None:
        self._page, self._separators = page, separators
        self._subtrees = {node: rank for rank, node in enumerate(separators)}
        self._total = page.size(0, len(page.owners)) or 1
        self._aside: dict[Node | None, bool] = {None: False}

    def score(self, proposal: Proposal) -> float:
        return sum(WEIGHTS[name] * value for name, value in self.features(proposal).items())

    def features(self, proposal: Proposal) -> dict[str, float]:
        page, cuts = self._page, proposal.cuts
        sample = cuts[:: len(cuts) // SAMPLE + 1]
        sizes = [page.size(cut.start, cut.end) for cut in cuts]
        total, typical = sum(sizes), sorted(sizes)[len(sizes) // 2]
        text = sum(min(size, 3 * typical, _MAX_RECORD_TEXT) for size in sizes)
        usual = usual_shape([cut.shape for cut in sample])
        parents = Counter(cut.parent for cut in cuts)
        parent, middle = parents.most_common(1)[0][0], sample[len(sample) // 2]
        looks = [self._look(cut) for cut in sample]
        fields, linked, titled, repeats = (
            sum(look[n] for look in looks) / len(looks) for n in range(4)
        )
        link_share = sum(page.link_size(cut.start, cut.end) for cut in cuts) / (total or 1)
        distinct = len({look[4] for look in looks}) / len(looks)
        return {
            "text": math.log(1 + text * distinct),
            "records": math.log(min(len(cuts), 30)),
            "few records": 1 / len(cuts) ** 2 * 4,
            "share of the page": math.sqrt(total / self._total),
            "regularity": sum(likeness(cut.shape, usual) for cut in sample) / len(sample),
            "uneven sizes": min(1.5, sum(abs(size - typical) for size in sizes) / (total or 1)),
            "fields": math.log(min(fields, 12)),
            "with a link": linked,
            "all link": link_share**2,
            "starts with a title": titled,
            "fills its parents": total / (sum(page.size(p.start, p.end) for p in parents) or 1),
            "lists inside": repeats,
            "prose": float(middle.first.tag == "p" or middle.first.tag in INLINE)
            * min(1.0, 1.5 * (1 - titled)),
            "side matter": float(
                self._is_aside(parent) or (link_share > 0.9 and self._is_aside(middle.nodes[-1]))
            ),
            "several siblings": float(len(middle.nodes) > 1),
            "omini subtree": 1 / (1 + self._subtrees.get(parent, math.inf)),
            "omini separator": self._separators.get(parent, {}).get(middle.first.tag, 0.0),
        }

    def _look(self, cut: Cut) -> tuple[float, float, float, float, int]:
        """A record's fields, whether it has a link and a title, its repetition, and its text."""
        spans = self._page.observation.spans[cut.start : min(cut.end, cut.start + 120)]
        shown = [span for span in spans if not span.style & UNSEEN] or spans
        slots = Counter(span.slot for span in shown)
        links = Counter(slot for slot, link in {(s.slot, s.link) for s in shown} if link)
        titled = any(span.link or span.style & (HEADING | STRONG) for span in shown[:2])
        in_link_list = sum(len(span.text) for span in shown if links[span.slot] > 3)
        size = sum(len(span.text) for span in shown) or 1
        cells = len(cut.first.children) if cut.first.tag == "tr" else 0
        return (
            max(len(slots), min(cells, len(shown))),
            any(span.link for span in spans),
            titled,
            0.0
            if cells == len({s.line for s in shown})
            else max(in_link_list / size, self._repetition(cut)),
            hash(tuple((span.text, span.link) for span in shown[:12])),
        )

    def _repetition(self, cut: Cut) -> float:
        """The share of a record that is itself a run of like, structured blocks."""
        nodes = [node for node in cut.nodes if node.end > node.start]
        size = self._page.size(cut.start, cut.end) or 1
        for _ in range(8):
            steps: dict[object, list[Node]] = {}
            for node in nodes[:40]:
                if node.end - node.start > 1 or node.tag == "li":
                    inside = self._page.owners[node.start : node.end][:30]
                    steps.setdefault((node.tag, frozenset(o.tag_path for o in inside)), []).append(
                        node
                    )
            twins = sum(self._page.size(n.start, n.end) for g in steps.values() if g[1:] for n in g)
            if twins > 0.3 * size or not nodes:
                return twins / size
            nodes = max(nodes, key=lambda node: node.end - node.start).children
        return 0.0

    def _is_aside(self, node: Node) -> bool:
        """Whether markup calls it a menu or a side column. A wrapper of the page does not count."""
        chain = []
        current: Node | None = node
        while current and current not in self._aside:
            chain.append(current)
            current = current.parent
        aside = self._aside[current]
        for each in reversed(chain):
            if not aside and self._page.size(each.start, each.end) < _MAX_SIDE_SHARE * self._total:
                names = f"{each.element.get('class', '')} {each.element.get('id', '')}"
                aside = bool(each.style & (ASIDE | HIDDEN)) or _names_side_matter(names)
            self._aside[each] = aside
        return aside


@lru_cache(maxsize=5000)
def _names_side_matter(names: str) -> bool:
    return bool(_SIDE_MATTER.search(_LAYOUT_SWITCH.sub("", names.lower().replace("_", "-"))))
