"""How much a proposal looks like a page's main list."""

import math
import re
from collections import Counter

from ontocrawl.memo import remembered
from ontocrawl.page.model import ASIDE, HEADING, HIDDEN, MAIN, STRONG, UNSEEN
from ontocrawl.page.records.cuts import Cut, Proposal, likeness, usual_shape
from ontocrawl.page.tree import INLINE, Node, Page

WEIGHTS = {
    "text": 0.8,
    "records": 1.9,
    "few records": -1.5,
    "share of the page": 2.6,
    "regularity": 1.7,
    "uneven sizes": -4.0,
    "fields": 1.6,
    "with a link": 1.0,
    "all link": -1.4,
    "starts with a title": 0.9,
    "fills its parents": 1.9,
    "lists inside": -3.0,
    "prose": -3.5,
    "side matter": -2.8,
    "several siblings": -1.5,
    "omini subtree": 0.8,
    "in <main>": 2.0,
    "starts with a heading": 0.7,
    "takes turns": -1.1,
    "repeated texts": -1.2,
}
"""The weight of each feature.

They come from `tools/fit_records.py`, which leaves out some rules: check a new fit on the
benchmark.
"""
MAIN_LIST = 15.6
"""A page whose best list scores less has no main list."""
SAMPLE = 12
_LINK_DISCOUNT = 0.8
_MAX_SPANS = 80
_MAX_FIELDS = 12
_BEST_DETAILS = WEIGHTS["fields"] * math.log(_MAX_FIELDS) + sum(
    WEIGHTS[name]
    for name in ("regularity", "with a link", "starts with a title", "starts with a heading")
)
_MAX_RECORD_TEXT = 600
_SIDE_MATTER = re.compile(
    r"\bnav|nav\b|menu|footer|side-?(?:bar|col)|facet|refine|cloud|related|dropdown|pagina|promo"
    r"|recommend|\b(?:foot|filters?|tabs|tags|pager|ads?|toc)\b"
)
_FACET_COUNT = re.compile(r"\(\d{1,3}\)$")
_LAYOUT_SWITCH = re.compile(r"\S*\b(?:has|with|no|without)-\S*")
_MAX_SIDE_SHARE = 0.6


class Ranker:
    def __init__(self, page: Page, subtrees: list[Node]) -> None:
        """`subtrees` are Omini's, best first."""
        self._page = page
        self._subtrees = {node: rank for rank, node in enumerate(subtrees)}
        self._total = page.size(0, len(page.owners)) or 1
        # Menus are links, and say little about how much a page has to tell.
        self._weighed_total = self._total - _LINK_DISCOUNT * page.link_size(0, len(page.owners))
        self._aside: dict[Node | None, bool] = {None: False}

    def score(self, proposal: Proposal, floor: float = -math.inf) -> float:
        """Return a proposal's score above `MAIN_LIST`, or -inf if it cannot reach `floor`."""
        score = _weighed(self._outline(proposal)) - MAIN_LIST
        if score + _BEST_DETAILS < floor:
            return -math.inf
        return score + _weighed(self._details(proposal.cuts))

    def features(self, proposal: Proposal) -> dict[str, float]:
        return self._outline(proposal) | self._details(proposal.cuts)

    def _outline(self, proposal: Proposal) -> dict[str, float]:
        """Return the features that sizes and places alone tell."""
        page, cuts = self._page, proposal.cuts
        middle = cuts[len(cuts) // 2]
        sizes = [page.size(cut.start, cut.end) for cut in cuts]
        total, typical = sum(sizes) or 1, sorted(sizes)[len(sizes) // 2]
        most = min(3 * typical, _MAX_RECORD_TEXT)
        top = min(cut.first.depth for cut in cuts) if proposal.is_outline else 0
        parents = {cut.parent for cut in cuts if not top or cut.first.depth == top}
        around = sum(page.size(parent.start, parent.end) for parent in parents)
        link_share = sum(page.link_size(cut.start, cut.end) for cut in cuts) / total
        is_aside = self._is_aside(middle.parent) or (
            link_share > 0.9 and self._is_aside(middle.nodes[-1])
        )
        last_text = page.observation.spans[middle.end - 1].text
        return {
            "text": math.log(1 + sum(size if size < most else most for size in sizes)),
            "records": math.log(min(len(cuts), 30)),
            "few records": 4 / len(cuts) ** 2,
            "share of the page": math.sqrt(
                min(1.0, (total - _LINK_DISCOUNT * link_share * total) / self._weighed_total)
            ),
            "uneven sizes": min(1.5, sum(abs(size - typical) for size in sizes) / total),
            "all link": link_share**2,
            "fills its parents": min(1.0, total / (around or 1)),
            "side matter": is_aside or (typical < 40 and bool(_FACET_COUNT.search(last_text))),
            "in <main>": bool(middle.first.style & MAIN),
            "several siblings": sum(n.end > n.start and n.tag not in INLINE for n in middle.nodes)
            > 1,
            "omini subtree": 1 / (1 + self._subtrees.get(middle.parent, math.inf)),
        }

    def _details(self, cuts: list[Cut]) -> dict[str, float]:
        """Return the features that need a look into a sample of the records."""
        sample, spans = cuts[:: len(cuts) // SAMPLE + 1], self._page.observation.spans
        usual, middle = usual_shape([cut.shape for cut in sample]), sample[len(sample) // 2]
        fields = linked = titled = headed = 0
        texts = set()
        for cut in sample:
            inside = spans[cut.start : min(cut.end, cut.start + _MAX_SPANS)]
            shown = [span for span in inside if not span.style & UNSEEN] or inside
            cells = len(cut.first.children) if cut.first.tag == "tr" else 0
            fields += max(len({span.slot for span in shown}), min(cells, len(shown)))
            linked += any(span.link for span in inside)
            titled += any(span.link or span.style & (HEADING | STRONG) for span in shown[:2])
            headed += any(span.style & HEADING for span in shown[:2]) or cut.first.tag == "dt"
            texts.add(tuple((span.text, span.link) for span in shown[:12]))
        count, few = len(sample), sample[:: len(sample) // 3 + 1]
        is_running_text = middle.first.tag == "p" or middle.first.tag in INLINE
        is_chapter = linked < count / 2 and self._page.size(*middle[:2]) > _MAX_RECORD_TEXT
        return {
            "regularity": sum(likeness(cut.shape, usual) for cut in sample) / count,
            "fields": math.log(min(fields / count, _MAX_FIELDS)),
            "with a link": linked / count,
            "starts with a title": titled / count,
            "starts with a heading": headed / count,
            "takes turns": self._alternation(cuts[:SAMPLE]),
            "repeated texts": -math.log(len(texts) / count),
            "lists inside": sum(map(self._list_share, few)) / len(few),
            "prose": max(is_running_text * min(1.0, 1.5 * (1 - titled / count)), is_chapter),
        }

    def _alternation(self, cuts: list[Cut]) -> float:
        """Return how often a record is more like the next but one than the next, as halves are."""
        looks = [cut.shape | {-(cut.end - cut.start)} for cut in cuts]
        if len(cuts) < 6:
            return 0.0
        triples = list(zip(looks, looks[1:], looks[2:], strict=False))
        share = sum(likeness(a, c) > likeness(a, b) + 0.15 for a, b, c in triples) / len(triples)
        return max(0.0, 2 * share - 1)

    def _list_share(self, cut: Cut) -> float:
        """The share of a record that is itself a list, of links or of like blocks."""
        spans = self._page.observation.spans[cut.start : min(cut.end, cut.start + _MAX_SPANS)]
        if cut.first.tag == "tr" and len({span.line for span in spans}) <= len(cut.first.children):
            return 0.0
        links = Counter(slot for slot, link in {(s.slot, s.link) for s in spans} if link)
        in_link_list = sum(len(span.text) for span in spans if links[span.slot] > 3)
        return max(in_link_list / (sum(len(s.text) for s in spans) or 1), self._repetition(cut))

    def _repetition(self, cut: Cut) -> float:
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
                return min(1.0, twins / size)
            largest = max(nodes, key=lambda node: node.end - node.start)
            nodes = [node for node in largest.children if node.start < cut.end]
        return 0.0

    def _is_aside(self, node: Node) -> bool:
        """Whether markup calls a node a menu or a side column.

        A wrapper of the page does not count.
        """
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


def _weighed(features: dict[str, float]) -> float:
    return sum(WEIGHTS[name] * value for name, value in features.items())


@remembered
def _names_side_matter(names: str) -> bool:
    return bool(_SIDE_MATTER.search(_LAYOUT_SWITCH.sub("", names.lower().replace("_", "-"))))
