"""How alike two phrases are in meaning: equations 4 to 6 of Dong et al."""

from collections.abc import Sequence
from statistics import fmean

from ontocrawl.memo import remembered
from ontocrawl.text import wordnet
from ontocrawl.text.text import edit_cost

_MAX_SPELLING_COST = 0.3
_HALF_WAY = 3.0
"""The paper's quotient has no upper bound. This value of it counts as a likeness of one half."""


@remembered
def word_similarity(one: str, other: str) -> float:
    """Score two words' likeness by equation 4, or by spelling where WordNet lacks one."""
    senses, other_senses = wordnet.senses(one), wordnet.senses(other)
    if one == other or not set(senses[:2]).isdisjoint(other_senses[:2]):
        return 1.0
    if not senses or not other_senses:
        cost = edit_cost(one, other)
        return 1 - cost if cost <= _MAX_SPELLING_COST else 0.0
    return max(_sense_similarity(a, b) for a in senses for b in other_senses)


def _sense_similarity(one: int, other: int) -> float:
    path, other_path = wordnet.path_to_root(one), wordnet.path_to_root(other)
    shared = len(set(path) & set(other_path))
    distance = len(path) + len(other_path) - 2 * shared
    quotient = shared / (max(0.5, distance) * (abs(len(path) - len(other_path)) + 1))
    return quotient / (quotient + _HALF_WAY)


def mean_best(rows: Sequence[Sequence[float]]) -> float:
    """Average each word's best likeness to a word of the other phrase (equation 5).

    Each row holds one word's likenesses.
    """
    return fmean(map(max, rows))


def concept_similarity(likenesses: Sequence[Sequence[float]]) -> float:
    """Average `mean_best` in both directions (equation 6)."""
    return (mean_best(likenesses) + mean_best(list(zip(*likenesses, strict=True)))) / 2


def phrase_similarity(one: Sequence[str], other: Sequence[str]) -> float:
    """Score the likeness of two phrases, each given as English lemmas."""
    rows = [[word_similarity(word, each) for each in other] for word in one]
    return concept_similarity(rows) if one and other else 0.0
