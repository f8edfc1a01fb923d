"""Omini's first step: the smallest subtree that holds all the objects."""

from collections.abc import Callable
from itertools import accumulate

from ontocrawl.page.model import CHROME
from ontocrawl.page.tree import Node, Page


def fan_out(node: Node) -> int:
    return len(node.children)


def size_increase(page: Page, node: Node) -> float:
    """A node's content less that of its mean child: high where the content is split up."""
    size = page.size(node.start, node.end)
    return size - size / len(node.children) if node.children else 0.0


def tag_counter(page: Page) -> Callable[[Node], int]:
    """Return a function that counts the tags in a node, without those of menus and footers."""
    before = [0, *accumulate(not node.style & CHROME for node in page.nodes)]
    return lambda node: before[node.after] - before[node.index]


def object_rich_subtrees(page: Page, count: int) -> list[Node]:
    """Return the best subtrees by the product of the three measures.

    An ancestor always has more text and tags than its descendant. Between the two, the one whose
    commonest child tag repeats more comes first.
    """
    branching = (x for x in page.nodes if len(x.children) > 1 and not x.style & CHROME)
    tag_count = tag_counter(page)
    ranked = sorted(branching, key=lambda n: -fan_out(n) * size_increase(page, n) * tag_count(n))
    best = ranked[:count]
    for place in range(len(best)):
        for other in range(place + 1, len(best)):
            outer, inner = best[place], best[other]
            if outer.index < inner.index < outer.after and _repeats(inner) > _repeats(outer):
                best[place], best[other] = inner, outer
    return best


def _repeats(node: Node) -> int:
    tags = [child.tag for child in node.children]
    return max(map(tags.count, set(tags)))
