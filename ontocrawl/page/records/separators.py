"""Omini's second step: which tag among a subtree's children separates the objects.

Each heuristic returns the candidate tags that it can judge, best first.
"""

from collections import Counter, defaultdict
from collections.abc import Callable
from itertools import pairwise

from ontocrawl.page.tree import Node, Page

_PREFERRED = {
    "body": "table p hr ul li blockquote div pre b a",
    "table": "tr b",
    "tbody": "tr",
    "form": "table p dl",
    "td": "table hr p li font",
    "dl": "dt dd",
    "ol": "li",
    "ul": "li",
    "blockquote": "p",
}
_PREFERRED_ANYWHERE = "article tr table p li hr dt ul pre font dl div dd h2 h3 h4 section b a br"
_MAX_PATH_NODES = 3000


def standard_deviation(page: Page, subtree: Node) -> list[str]:
    """SD: objects are of like size, so the text between separators varies least."""
    starts = defaultdict(list)
    for child in subtree.children:
        starts[child.tag].append(child.start)
    deviations = {}
    for tag, places in starts.items():
        sizes = [page.size(start, end) for start, end in pairwise(places)]
        if len(sizes) > 1:
            mean = sum(sizes) / len(sizes)
            deviations[tag] = sum((size - mean) ** 2 for size in sizes) / len(sizes)
    return sorted(deviations, key=deviations.__getitem__)


def repeating_pattern(page: Page, subtree: Node) -> list[str]:
    """RP: a separator often comes with another tag, with no text between, and seldom without."""
    singles = Counter(child.tag for child in subtree.children)
    pairs: Counter[tuple[str, str]] = Counter()
    for child, following in pairwise([*subtree.children, None]):
        assert child
        inner = child.children[0] if child.children else following
        if inner and not page.size(child.start, inner.start):
            pairs[child.tag, inner.tag] += 1
    ranked = sorted(pairs, key=lambda pair: (singles[pair[0]] - pairs[pair], -pairs[pair]))
    return list(dict.fromkeys(tag for tag, other in ranked if pairs[tag, other] > 1))


def identifiable_path_separator(page: Page, subtree: Node) -> list[str]:
    """IPS: the tags that usually separate objects under this kind of root."""
    present = {child.tag for child in subtree.children}
    preferred = f"{_PREFERRED.get(subtree.tag, '')} {_PREFERRED_ANYWHERE}".split()
    return [tag for tag in dict.fromkeys(preferred) if tag in present]


def sibling_tag(page: Page, subtree: Node) -> list[str]:
    """SB: the first tag of the commonest pair of adjacent siblings; ties go to the earlier."""
    pairs = Counter(pairwise(child.tag for child in subtree.children))
    return list(dict.fromkeys(first for (first, _), _ in pairs.most_common()))


def partial_path(page: Page, subtree: Node) -> list[str]:
    """PP: objects repeat the paths that lead down from their separator; ties go to the longer."""
    paths: Counter[tuple[str, int, int]] = Counter()
    for child in subtree.children:
        if child.index - subtree.index < _MAX_PATH_NODES:
            below = page.nodes[child.index : child.after]
            paths.update({(child.tag, node.depth, node.tag_path) for node in below})
    ranked = sorted(paths, key=lambda path: (-paths[path], -path[1], path[0]))
    return list(dict.fromkeys(tag for tag, _, _ in ranked))


HEURISTICS: dict[Callable[[Page, Node], list[str]], tuple[float, ...]] = {
    standard_deviation: (0.68, 0.25, 0.11),
    repeating_pattern: (0.82, 0.11, 0.04),
    identifiable_path_separator: (0.68, 0.11, 0.11),
    sibling_tag: (0.75, 0.18, 0.04),
    partial_path: (0.61, 0.32, 0.04),
}
"""How often each one's first, second and third choice is right; see `tools/fit_records.py`."""


def separator_odds(page: Page, subtree: Node) -> dict[str, float]:
    """For each tag, the probability that at least one heuristic is right to choose it."""
    all_wrong: dict[str, float] = defaultdict(lambda: 1.0)
    for heuristic, probabilities in HEURISTICS.items():
        for tag, probability in zip(heuristic(page, subtree), probabilities, strict=False):
            all_wrong[tag] *= 1 - probability
    return {tag: 1 - wrong for tag, wrong in all_wrong.items()}


def best_separator(page: Page, subtree: Node) -> str:
    odds = separator_odds(page, subtree)
    return max(odds, key=odds.__getitem__, default="")
