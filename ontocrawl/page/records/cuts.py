"""Would-be records: how siblings are cut into them, and how the misfits are dropped."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ontocrawl.page.tree import Node, Page

Shape = frozenset[object]
SHAPE_NODES = 80
"""How much of an element is looked at to learn its shape."""
MIN_LIKENESS = 0.5
OUTLINE = "nested list"
_OWN_TEXT: Shape = frozenset({"#text"})


class Cut(NamedTuple):
    """One would-be record: a range of spans, and the siblings that it is made of."""

    start: int
    end: int
    nodes: Sequence[Node]
    shape: Shape

    @property
    def first(self) -> Node:
        return self.nodes[0]

    @property
    def parent(self) -> Node:
        return self.nodes[0].parent or self.nodes[0]


@dataclass(eq=False)
class Proposal:
    cuts: list[Cut]
    methods: set[str]
    """The ways in which it was found."""

    @property
    def is_outline(self) -> bool:
        return OUTLINE in self.methods


def likeness(one: Shape, other: Shape) -> float:
    return 2 * len(one & other) / (len(one) + len(other)) if one or other else 1.0


def usual_shape(shapes: Sequence[Shape]) -> Shape:
    """Return the parts that at least half of the shapes have."""
    sample = shapes[:: len(shapes) // 40 + 1]
    counts = Counter(token for shape in sample for token in shape)
    return frozenset(token for token, count in counts.items() if 2 * count >= len(sample))


class Cutter:
    """Cuts a page's nodes into would-be records.

    A shape is the set of classes, and of pairs of parent and child tags, that hold content.
    """

    def __init__(self, page: Page) -> None:
        self._page = page
        self._edges = [
            hash((node.parent.tag, node.tag)) if node.end > node.start and node.parent else 0
            for node in page.nodes
        ]
        self._classes = [n.step if n.end > n.start and n.step != n.tag else 0 for n in page.nodes]
        self._singles: dict[Node, Cut] = {}

    def single(self, node: Node) -> Cut:
        if (cut := self._singles.get(node)) is None:
            first, last = node.index, min(node.after, node.index + SHAPE_NODES)
            own = node.tag if node.end > node.start else 0
            shape = frozenset((own, *self._edges[first + 1 : last], *self._classes[first:last])) - {
                0
            }
            cut = self._singles[node] = Cut(node.start, node.end, (node,), shape)
        return cut

    def outline_item(self, item: Node, sublist: Node | None) -> Cut:
        """Cut an item up to its sublist, with a shape that is the same at every depth."""
        end, after = (sublist.start, sublist.index) if sublist else (item.end, item.after)
        inside = self._page.nodes[item.index : after][:SHAPE_NODES]
        shape = frozenset((n.tag, n.depth - item.depth) for n in inside if n.start < n.end <= end)
        return Cut(item.start, end, (item,), shape | {("li", 0)})

    def runs(self, parent: Node, separators: set[Node]) -> list[Cut]:
        """Cut a parent's content before each separator. One that is empty may end a record too."""
        groups: list[list[Node]] = [[]]
        for child in parent.children:
            if child in separators:
                groups.append([])
            groups[-1].append(child)
        before, *groups = groups
        ends = [group[0].start for group in groups[1:]] + [parent.end]
        cuts = [self._run(g[0].start, end, g) for g, end in zip(groups, ends, strict=False)]
        if groups and not self._page.size(groups[0][0].start, groups[0][0].end):
            cuts.insert(0, self._run(parent.start, groups[0][0].start, before or groups[0][:1]))
        cuts = [cut for cut in cuts if self._page.size(cut.start, cut.end)]
        return self._without_strays(cuts)

    def _run(self, start: int, end: int, nodes: Sequence[Node]) -> Cut:
        filled = [node for node in nodes[:SHAPE_NODES] if node.end > node.start]
        has_own_text = sum(node.end - node.start for node in filled) < end - start
        shape = _OWN_TEXT if has_own_text else frozenset()
        if filled and filled[0].start == start:  # a spacer before a record is no part of it
            nodes = nodes[nodes.index(filled[0]) :]
        return Cut(start, end, nodes, shape.union(*[self.single(node).shape for node in filled]))

    def _without_strays(self, cuts: list[Cut]) -> list[Cut]:
        """End each run before what few other runs have: an advert, a heading, the pager."""
        if len(cuts) < 3:
            return cuts
        counts = Counter(token for cut in cuts for token in cut.shape)
        rare = {token for token, count in counts.items() if count <= max(1, 0.15 * len(cuts))}
        longest = max(len(cut.nodes) for cut in cuts[1:-1])
        result = []
        for cut in cuts:
            nodes = list(cut.nodes[:longest] if cut is cuts[-1] else cut.nodes)
            while nodes[1:] and self._is_stray(nodes[-1], rare):
                nodes.pop()
            if len(nodes) < len(cut.nodes):
                dropped = (n for n in cut.nodes[len(nodes) :] if n.end > n.start)
                cut = self._run(cut.start, next((n.start for n in dropped), cut.end), nodes)
            result.append(cut)
        return result

    def _is_stray(self, node: Node, rare: set[object]) -> bool:
        shape = self.single(node).shape
        return 2 * len(shape & rare) >= len(shape)


def refine(page: Page, cuts: Iterable[Cut]) -> list[Cut]:
    """Omini's last step: drop the pieces that lack what most share, or have much of their own."""
    if not (cuts := [cut for cut in cuts if cut.end > cut.start]):
        return []
    if len(cuts) < 3:
        # Any two blocks are siblings, such as a page's banner and its body.
        return cuts if likeness(cuts[0].shape, cuts[-1].shape) >= MIN_LIKENESS else []
    usual = usual_shape([cut.shape for cut in cuts])
    typical = sorted(page.size(cut.start, cut.end) for cut in cuts)[len(cuts) // 2]

    def fits(cut: Cut) -> bool:
        size, alike = page.size(cut.start, cut.end), likeness(cut.shape, usual)
        is_odd_size = not typical / 8 <= size <= typical * 8
        return alike >= (0.8 if is_odd_size else MIN_LIKENESS) and (size > 0 or not typical)

    cuts = list(filter(fits, cuts))
    if len(cuts) < 5:
        return cuts
    # Headers and footers come first or last, so those two must be as good as any of the others.
    least = min(likeness(cut.shape, usual) for cut in cuts[1:-1])
    all_linked = all(page.link_size(cut.start, cut.end) for cut in cuts[1:-1])

    def is_odd(cut: Cut) -> bool:
        unlinked = all_linked and len(cuts) > 7 and not page.link_size(cut.start, cut.end)
        return (unlinked and len(usual) > 4) or likeness(cut.shape, usual) < least - 0.3

    first, *middle, last = cuts
    return [*([] if is_odd(first) else [first]), *middle, *([] if is_odd(last) else [last])]
