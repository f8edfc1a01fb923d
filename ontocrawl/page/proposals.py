"""Propose the places where a page may repeat itself."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple

from ontocrawl.page.model import CHROME, HEADING
from ontocrawl.page.tree import Node, Page

Shape = frozenset[tuple[str, ...]]
MIN_LIKENESS = 0.5
MAX_KINDS = 24
SHAPE_SPANS = 30
"""How much of a record is looked at to learn its shape."""


class Cut(NamedTuple):
    """The extent of one would-be record among the children of `parent`."""

    parent: Node
    start: int
    end: int
    first: Node


@dataclass(eq=False)
class Proposal:
    cuts: list[Cut]
    shapes: list[Shape]


def propose(page: Page) -> Iterator[Proposal]:
    """Parents with the same path count as one, so that grids and grouped lists stay whole."""
    families: dict[int, list[Node]] = defaultdict(list)
    for node in page.nodes:
        if node.children and not node.style & CHROME and node.tag != "html":
            families[node.path].append(node)
    for parents in families.values():
        children = [child for parent in parents for child in parent.children]
        if len(children) < 2 and children[0].tag != "li":
            continue
        for kind in _kinds(page, children):
            cuts = [Cut(n.parent, n.start, n.end, n) for n in kind if n.parent and n.end > n.start]
            if cuts and (len(cuts) > 1 or cuts[0].first.tag in ("li", "tr")):
                yield _proposal(page, cuts)
            if len(kind) > 1 and (runs := _runs(kind)) and _adds_content(page, runs, cuts):
                yield _proposal(page, runs)


def shape_of(page: Page, parent: Node, start: int, end: int) -> Shape:
    paths = set()
    for owner in set(page.owners[start : min(end, start + SHAPE_SPANS)]):
        path = []
        node: Node | None = owner
        while node and node is not parent:
            path.append(node.tag)
            node = node.parent
        paths.add(tuple(path))
    return frozenset(paths)


def likeness(one: Shape, other: Shape) -> float:
    return 2 * len(one & other) / (len(one) + len(other)) if one or other else 1.0


def _proposal(page: Page, cuts: list[Cut]) -> Proposal:
    return Proposal(cuts, [shape_of(page, cut.parent, cut.start, cut.end) for cut in cuts])


def _kinds(page: Page, children: list[Node]) -> list[list[Node]]:
    """Siblings grouped by tag and by what they hold."""
    shapes = [(c.tag, shape_of(page, c.parent or c, c.start, c.end)) for c in children]
    leaders: list[tuple[str, Shape]] = []
    kind_of = {}
    for (tag, shape), _ in Counter(shapes).most_common():
        alike = (n for n, (t, s) in enumerate(leaders) if t == tag and likeness(s, shape) >= 0.5)
        kind_of[tag, shape] = next(alike, len(leaders))
        if kind_of[tag, shape] == len(leaders) < MAX_KINDS:
            leaders.append((tag, shape))
    kinds: list[list[Node]] = [[] for _ in range(len(leaders) + 1)]
    for child, key in zip(children, shapes, strict=True):
        kinds[kind_of[key]].append(child)
    return kinds[:-1]


def _runs(kind: list[Node]) -> list[Cut]:
    """Records that each start at one of these nodes and run on to the next."""
    cuts = []
    for node, following in zip_longest(kind, kind[1:]):
        if parent := node.parent:
            end = following.start if following and following.parent is parent else parent.end
            if level := node.style & HEADING:
                above = (c.start for c in parent.children if 0 < c.style & HEADING < level)
                end = min([end, *(start for start in above if start > node.start)])
            if end > node.start:
                cuts.append(Cut(parent, node.start, end, node))
    return cuts


def _adds_content(page: Page, runs: list[Cut], singles: list[Cut]) -> bool:
    longer = sum(page.size(cut.first.end, cut.end) > 3 for cut in runs)
    return len(runs) > 1 and longer >= 0.7 * len(runs) and len(runs) >= len(singles)
