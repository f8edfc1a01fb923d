"""Compare one table with all the others: in build, place, names and traits."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from functools import cache
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from ontocrawl.site.model import Traits
from ontocrawl.site.profiles import NAMES, PARTS, SIGNS, Bag, Profile
from ontocrawl.site.ties import KINDS, SAME_NAME, Ties

FloatArray = NDArray[np.float64]
_OF_NAMES = (
    *("length", "person", "organisation", "place", "digits", "capitals", "starts small"),
    *("is one word", "is a sentence", "has a break", "has commas", "is like code"),
    "dictionary words",
)
_COMPARED = (
    *_OF_NAMES,
    *("lengths vary", "names start alike", "names end alike", "credibility", "size", "repeats"),
    *("linked", "leads to its page", "leads outside", "heading", "bold", "is whole", "hosts"),
    *("row's size", "row has price", "row has picture", "row has date", "row has people"),
    *("row has count", "has pages", "page lists", "page's text", "page's links", "page's labels"),
    *("is furniture", "share of its host"),
)
_OF_EACH = (
    *("credibility", "size", "person", "repeats", "length", "is furniture", "has pages"),
    *("leads its row", "leads its section", "leads its page", "page lists"),
    *("its pages list names", "stands over other names"),
)
_OF_THE_ONE = "person", "size", "has pages"
_TIES = [kind for kind in KINDS if kind != SAME_NAME]
"""Shared names would tell only of copies, and hide how the other parts of a set can be told."""
_NOT_COMPARABLE = -1


class _Bags:
    """One bag for each table, indexed by sign."""

    def __init__(self, bags: Sequence[Bag]) -> None:
        self.bags = bags
        self._holders: dict[Hashable, list[int]] = defaultdict(list)
        for number, bag in enumerate(bags):
            for sign in bag:
                self._holders[sign].append(number)
        self.are_filled = np.array(list(map(bool, bags)))
        self._weights = cache(lambda sign: [bags[n][sign] for n in self._holders[sign]])

    def overlaps(self, bag: Bag) -> FloatArray:
        held = [sign for sign in bag if sign in self._holders]
        numbers = list(map(self._holders.__getitem__, held))
        weights = np.fromiter(chain.from_iterable(map(self._weights, held)), float)
        weights *= np.repeat([bag[sign] for sign in held], np.fromiter(map(len, numbers), int))
        holders = np.fromiter(chain.from_iterable(numbers), int)
        return np.bincount(holders, weights, len(self.bags)).astype(float)


class TableLikeness:
    def __init__(
        self, profiles: Sequence[Profile], traits: Sequence[Traits], ties: Sequence[Ties]
    ) -> None:
        self._signs = {
            kind: _Bags([profile.get(kind, {}) for profile in profiles])
            for kind in (*SIGNS, NAMES, PARTS)
        }
        self._ties = {kind: _Bags([_tied(each.by_kind[kind]) for each in ties]) for kind in _TIES}
        self._ties["rival"] = _Bags([dict.fromkeys(each.rivals, 1.0) for each in ties])
        self._traits = {
            name: np.array([own.get(name, 0) for own in traits], float)
            for name in {*_COMPARED, *_OF_EACH}
        }

    def to(self, one: int) -> dict[str, FloatArray]:
        """Return the features that compare every table with table `one`, a row for each table."""
        features = self._by_signs(one) | self._by_traits(one)
        for kind, ties in self._ties.items():
            features[f"{kind}, to it"] = ties.overlaps({one: 1})
            features[f"{kind}, from it"] = own = np.zeros(len(ties.bags))
            own[np.array(list(ties.bags[one]), int)] = list(ties.bags[one].values())
        return {name: values[:, None] for name, values in features.items()}

    def _by_signs(self, one: int) -> dict[str, FloatArray]:
        features = {}
        for kind in SIGNS:
            signs = self._signs[kind]
            have = signs.are_filled & signs.are_filled[one]
            features[kind] = np.where(have, signs.overlaps(signs.bags[one]), _NOT_COMPARABLE)
        names, parts = self._signs[NAMES], self._signs[PARTS]
        return features | {
            "its names with more words": parts.overlaps(names.bags[one]),
            "parts of its names": names.overlaps(parts.bags[one]),
        }

    def _by_traits(self, one: int) -> dict[str, FloatArray]:
        traits = self._traits
        gaps = {name: traits[name] - traits[name][one] for name in _COMPARED}
        return {
            **{f"gap in {name}": gap for name, gap in gaps.items()},
            **{f"distance in {name}": np.abs(gap) for name, gap in gaps.items()},
            **{name: traits[name] for name in _OF_EACH},
            **{f"its {x}": np.full(len(traits[x]), traits[x][one]) for x in _OF_THE_ONE},
            "distance in names": np.linalg.norm([gaps[name] for name in _OF_NAMES], axis=0),
        }


def _tied(counts: Counter[frozenset[int]]) -> Bag:
    """Map each other table to the share of a sample's names that are tied to it."""
    shares: Bag = defaultdict(float)
    total = counts.total()
    for others, count in counts.items():
        for other in others:
            shares[other] += count / total
    return shares
