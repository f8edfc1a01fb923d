"""Propose, in several ways, the places where a page may repeat itself."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from operator import attrgetter

from ontocrawl.page.model import BREADCRUMB, CHROME
from ontocrawl.page.records.cuts import OUTLINE, Cut, Cutter, Proposal, Shape, likeness, refine
from ontocrawl.page.records.separators import best_separator
from ontocrawl.page.records.tables import Grids
from ontocrawl.page.tree import INLINE, Node, Page

KIND_LIKENESS = 0.6
MAX_KINDS = 16
MIN_TEXT = 8


def propose(page: Page, grids: Grids, subtrees: list[Node], min_text: float) -> list[Proposal]:
    """Distinct proposals, refined, from the places that hold at least so many characters."""
    proposer = _Proposer(page, grids, min_text)
    found: dict[object, Proposal] = {}
    refined: dict[object, list[Cut]] = {}
    for method, cuts in proposer.all(subtrees):
        if (extent := tuple(cut[:2] for cut in cuts)) not in refined:
            refined[extent] = refine(page, (cut for cut in cuts if not proposer.is_furniture(cut)))
        cuts = refined[extent]
        if cuts[1:] or (cuts and proposer.is_lone_record(cuts[0])):
            found.setdefault(tuple(cut[:2] for cut in cuts), Proposal(cuts, set())).methods.add(
                method
            )
    return list(found.values())


class _Proposer:
    def __init__(self, page: Page, grids: Grids, min_text: float) -> None:
        self._min_text = min_text
        self._page, self._grids, self._cutter = page, grids, Cutter(page)
        self._pager = sorted(x.span for x in page.observation.links if x.role in ("page", "next"))
        self._parents = [
            node
            for node in page.nodes
            if node.children and not node.style & (CHROME | BREADCRUMB) and not node.link
            if page.size(node.start, node.end) >= MIN_TEXT or len(node.children) > 2
        ]

    def all(self, subtrees: list[Node]) -> Iterator[tuple[str, list[Cut]]]:
        for parents in self._families():
            yield from self._among(parents)
        for subtree in subtrees:
            tags = {child.tag for child in subtree.children}
            tag = best_separator(self._page, subtree) if len(tags) > 1 else tags.pop()
            marks = {child for child in subtree.children if child.tag == tag}
            if (
                sum(mark.end - mark.start for mark in marks) == subtree.end - subtree.start
                and len(tags) == 1
            ):
                yield "separator", list(map(self._cutter.single, subtree.children))
            elif len(marks) > 1:
                yield "separator", self._cutter.runs(subtree, marks)
        for root in self._parents:
            if root.tag in ("ul", "ol") and not root.menu and self._size([root]) >= self._min_text:
                yield OUTLINE, self._outline(root)

    def is_furniture(self, cut: Cut) -> bool:
        """Whether it is a menu, a header row or the pager."""
        spans = self._page.observation.spans
        if cut.end > cut.start and spans[cut.start].style & spans[cut.end - 1].style & CHROME:
            if all(span.style & CHROME for span in spans[cut.start : cut.end]):
                return True
        pager = self._pager and bisect_left(self._pager, cut.end) - bisect_left(
            self._pager, cut.start
        )
        if pager and self._page.size(cut.start, cut.end) < 30 + 8 * pager:
            return True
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
        wide = [*self._grouped("path"), *self._grouped("tag_path")]
        sisters = [family for family in self._grouped("parent", "tag") if family[1:]]
        seen = set()
        for family in (*wide, *sisters):
            if (mark := (family[0], len(family))) in seen or self._size(family) < self._min_text:
                continue
            seen.add(mark)
            largest = max(family, key=lambda node: len(node.children))
            if largest.children[1:] or largest.tag in ("ul", "ol", "tbody"):
                yield family
            is_most = self._size([largest]) >= max(self._min_text, 0.3 * self._size(family))
            if family[1:] and is_most and len(largest.children) > 4 and (largest, 1) not in seen:
                seen.add((largest, 1))
                yield [largest]

    def _grouped(self, *attributes: str) -> Iterable[list[Node]]:
        groups: dict[object, list[Node]] = defaultdict(list)
        for key, node in zip(
            map(attrgetter(*attributes), self._parents), self._parents, strict=True
        ):
            groups[key].append(node)
        return groups.values()

    def _among(self, parents: list[Node]) -> Iterator[tuple[str, list[Cut]]]:
        children = [child for parent in parents for child in parent.children]
        tried: set[tuple[Node, ...]] = set()
        for method, group in (*self._by_shape(children), *self._by_class(children)):
            if group[0].tag == "dd" and any(child.tag == "dt" for child in children[:3]):
                continue  # a definition is nothing without its term
            holders = {node.parent for node in group}
            # One for each parent is a field of those parents, not a list across them.
            if (
                holders - {group[0].parent}
                and len(group) < 1.3 * len(holders)
                and group[0].tag not in ("li", "tr")
            ):
                continue
            if group[0].end > group[0].start and self._size(group) >= self._min_text:
                yield method, [self._cutter.single(node) for node in group]
            if len(group) > len(holders) and tuple(group) not in tried and self._has_gaps(group):
                tried.add(tuple(group))
                marks = set(group)
                runs = (self._cutter.runs(p, marks) for p in parents if p in holders)
                yield "run of siblings", [cut for run in runs for cut in run]
        breaks = {b for a, b in pairwise(children) if a.tag == b.tag == "br" and a.end == b.start}
        if len(breaks) > 1:
            holders = {node.parent for node in breaks}
            runs = (self._cutter.runs(p, breaks) for p in parents if p in holders)
            yield "run of siblings", [cut for run in runs for cut in run]

    def _size(self, nodes: list[Node]) -> int:
        return sum(self._page.size(node.start, node.end) for node in nodes)

    def _has_gaps(self, group: list[Node]) -> bool:
        """Whether there is content between most of these siblings."""
        gaps = [self._page.size(a.end, b.start) for a, b in pairwise(group) if a.parent is b.parent]
        least = 8 if group[0].tag in INLINE else 1
        return sum(gap > least for gap in gaps) >= 0.5 * len(gaps)

    def _by_shape(self, children: list[Node]) -> Iterator[tuple[str, list[Node]]]:
        tags = Counter(child.tag for child in children)
        children = [x for x in children if tags[x.tag] > 1 or x.tag in ("li", "tr")]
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
        yield from (("like siblings", g) for g in groups if g[1:] or g[0].tag in ("li", "tr"))
        # Rows that take turns, a title and then its details, may be too alike to be two kinds.
        for usual, count in Counter(keys).most_common(2):
            if count > 2 and 1.8 * count <= len(group_of.get(usual, ())) <= 3.2 * count:
                yield (
                    "like siblings",
                    [c for c, key in zip(children, keys, strict=True) if key == usual],
                )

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
        cuts = [self._cutter.outline_item(item, ends.get(item)) for item in items]
        return cuts if all(a.end <= b.start for a, b in pairwise(cuts)) else []
