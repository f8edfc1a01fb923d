"""Propose, in several ways, the places where a page may repeat itself."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from operator import attrgetter

from ontocrawl.page.model import BREADCRUMB, CHROME
from ontocrawl.page.records.cuts import Cut, Cutter, Proposal, Shape, likeness, refine
from ontocrawl.page.records.tables import Grids
from ontocrawl.page.tree import INLINE, Node, Page

KIND_LIKENESS = 0.6
MAX_KINDS = 16
MIN_TEXT = 8
Separators = dict[Node, dict[str, float]]
"""For each of Omini's subtrees, best first, the odds of each separator tag."""


def propose(page: Page, grids: Grids, separators: Separators) -> list[Proposal]:
    """Distinct proposals, refined."""
    proposer = _Proposer(page, grids)
    found: dict[object, Proposal] = {}
    refined: dict[object, list[Cut]] = {}
    for method, cuts in proposer.all(separators):
        if (extent := tuple(cut[:2] for cut in cuts)) not in refined:
            refined[extent] = refine(page, (cut for cut in cuts if not proposer.is_furniture(cut)))
        cuts = refined[extent]
        if cuts[1:] or (cuts and proposer.is_lone_record(cuts[0])):
            found.setdefault(tuple(cut[:2] for cut in cuts), Proposal(cuts, set())).methods.add(
                method
            )
    return list(found.values())


class _Proposer:
    def __init__(self, page: Page, grids: Grids) -> None:
        self._page, self._grids, self._cutter = page, grids, Cutter(page)
        self._pager = sorted(x.span for x in page.observation.links if x.role in ("page", "next"))
        self._parents = [
            node
            for node in page.nodes
            if node.children and not node.style & (CHROME | BREADCRUMB) and not node.link
            if page.size(node.start, node.end) >= MIN_TEXT or len(node.children) > 2
        ]

    def all(self, separators: Separators) -> Iterator[tuple[str, list[Cut]]]:
        for parents in self._families():
            yield from self._among(parents)
        yield from self._anywhere()
        for subtree, odds in separators.items():
            tag = max(odds, key=odds.__getitem__, default="")
            marks = {child for child in subtree.children if child.tag == tag}
            if len(marks) > 1 and not subtree.style & CHROME:
                yield "separator", self._cutter.runs(subtree, marks)
        for root in self._parents:
            if root.tag in ("ul", "ol") and not root.menu:
                yield "nested list", self._outline(root)

    def is_furniture(self, cut: Cut) -> bool:
        """Whether it is a header row or the pager."""
        pager = bisect_left(self._pager, cut.end) - bisect_left(self._pager, cut.start)
        if pager and self._page.size(cut.start, cut.end) < 30 + 8 * pager:
            return True
        spans = self._page.observation.spans
        if spans[min(cut.start, len(spans) - 1)].text == "1":  # a pager that scripts drive
            if [span.text for span in spans[cut.start : cut.end][:4]] == list("1234"):
                return True
        return cut.first.tag == "tr" and self._grids.row(cut.first).is_header and not cut.nodes[1:]

    def is_lone_record(self, cut: Cut) -> bool:
        """Whether markup says that it is a list, though of one."""
        first = cut.first
        if first.tag == "tr":
            return bool(self._grids.row(first).headers)
        return first.tag == "li" and len(cut.parent.children) == 1

    def _families(self) -> Iterator[list[Node]]:
        """Parents with the same path count as one, so that grids and grouped lists stay whole."""
        seen = set()
        for key in (attrgetter("path"), attrgetter("tag_path")):
            families: dict[int, list[Node]] = defaultdict(list)
            for node in self._parents:
                families[key(node)].append(node)
            for family in families.values():
                if (mark := (family[0], len(family))) not in seen:
                    seen.add(mark)
                    largest = max(family, key=lambda node: len(node.children))
                    if largest.children[1:] or largest.tag in ("ul", "ol", "tbody"):
                        yield family
                    if family[1:] and len(largest.children) > 4 and (largest, 1) not in seen:
                        seen.add((largest, 1))
                        yield [largest]

    def _among(self, parents: list[Node]) -> Iterator[tuple[str, list[Cut]]]:
        children = [child for parent in parents for child in parent.children]
        for method, group in (*self._by_shape(children), *self._by_class(children)):
            holders = {node.parent for node in group}
            # One for each parent is a field of those parents, not a list across them.
            if len(group) == len(holders) > 1 and group[0].tag not in ("li", "tr"):
                continue
            if group[0].end > group[0].start:
                yield method, [self._cutter.single(node) for node in group]
            if len(group) > len(holders) and self._has_gaps(group):
                marks = set(group)
                runs = (self._cutter.runs(p, marks) for p in parents if p in holders)
                yield "run of siblings", [cut for run in runs for cut in run]
        breaks = {b for a, b in pairwise(children) if a.tag == b.tag == "br" and a.end == b.start}
        if len(breaks) > 1:
            holders = {node.parent for node in breaks}
            runs = (self._cutter.runs(p, breaks) for p in parents if p in holders)
            yield "run of siblings", [cut for run in runs for cut in run]

    def _anywhere(self) -> Iterator[tuple[str, list[Cut]]]:
        """Blocks of one class at different places, as featured records beside the others are."""
        groups: dict[str, list[Node]] = defaultdict(list)
        for node in self._parents:
            if node.step != node.tag and node.end - node.start > 2:
                group = groups[node.step]
                if not group or group[-1].end <= node.start:
                    group.append(node)
        for group in groups.values():
            if (
                len(group) > len({node.parent for node in group})
                and len({n.path for n in group}) > 1
            ):
                yield "class anywhere", [self._cutter.single(node) for node in group]

    def _has_gaps(self, group: list[Node]) -> bool:
        """Whether there is content between most of these siblings."""
        gaps = [self._page.size(a.end, b.start) for a, b in pairwise(group) if a.parent is b.parent]
        least = 8 if group[0].tag in INLINE else 1
        return sum(gap > least for gap in gaps) >= 0.5 * len(gaps)

    def _by_shape(self, children: list[Node]) -> Iterator[tuple[str, list[Node]]]:
        keys = [(child.tag, self._cutter.single(child).shape) for child in children]
        leaders: list[tuple[str, Shape]] = []
        groups: list[list[Node]] = []
        group_of: dict[object, list[Node]] = {}
        for (tag, shape), _ in Counter(keys).most_common():
            fits = [likeness(shape, other) if tag == own else 0.0 for own, other in leaders]
            if fits and max(fits) >= KIND_LIKENESS:
                group_of[tag, shape] = groups[fits.index(max(fits))]
            elif len(leaders) < MAX_KINDS:
                leaders.append((tag, shape))
                groups.append(group_of.setdefault((tag, shape), []))
        for child, key in zip(children, keys, strict=True):
            group_of.get(key, []).append(child)
        return (("like siblings", g) for g in groups if g[1:] or g[0].tag in ("li", "tr"))

    def _by_class(self, children: list[Node]) -> Iterator[tuple[str, list[Node]]]:
        groups: dict[str, list[Node]] = defaultdict(list)
        for child in children:
            groups[child.step].append(child)
        return (("same class", group) for group in groups.values() if group[2:])

    def _outline(self, root: Node) -> list[Cut]:
        """Every item of a nested list, each without the list that it holds."""
        inside = self._page.nodes[root.index + 1 : root.after]
        nested = [node for node in inside if node.tag in ("ul", "ol") and node.end > node.start]
        if not nested:
            return []
        ends: dict[Node, Node] = {}
        for sublist in reversed(nested):
            item = sublist.parent
            while item and item.tag != "li" and item is not root:
                item = item.parent
            ends[item or root] = sublist
        items = (node for node in inside if node.tag == "li")
        return [self._cutter.outline_item(item, ends.get(item)) for item in items]
