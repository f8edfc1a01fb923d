"""The fitted models, which are data in `models.json`. `tools/fit_reading.py` makes that file."""

import json
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from ontocrawl.items import Evidence

Array = NDArray[np.float64]
Features = dict[str, Array]
_ROWS_AT_ONCE = 200
BASE = "any table"
"""The name of a linear model's intercept."""


def logit(chance: Array) -> Array:
    return np.asarray(np.log((chance + 1e-4) / (1 - chance + 1e-4)))


def by_the_models(log_odds: float) -> Evidence:
    return Evidence("models", confidence=round((1 + math.tanh(log_odds / 2)) / 2, 3))


def sigmoid(score: Array) -> Array:
    return np.asarray(1 / (1 + np.exp(-np.clip(score, -30, 30))))


def shares(scores: Array, axis: int) -> Array:
    """Turn scores into the chances of rivals along an axis, of which at most one is right."""
    odds = np.exp(np.clip(scores, -np.inf, 40))
    return np.asarray(odds / (1 + odds.sum(axis=axis, keepdims=True)))


class Weighable(Protocol):
    features: dict[str, float]
    """A feature that is missing counts as 0."""


Judge = Callable[[Sequence[Weighable]], list[float]]
"""Gives the log-odds of each."""


@dataclass(frozen=True)
class Linear:
    weights: Mapping[str, float]

    def scores(self, features: Features) -> Array:
        """Return the log-odds for these features."""
        total: Array = sum(self.weights[name] * values for name, values in features.items())  # type: ignore[assignment]
        return total + self.weights[BASE]

    def judge(self, cases: Sequence[Weighable]) -> list[float]:
        weights = self.weights
        added = (
            (weights.get(x, 0) * value for x, value in case.features.items()) for case in cases
        )
        return [sum(each, weights[BASE]) for each in added]

    def parts(self, features: Features, at: tuple[int, ...]) -> dict[str, float]:
        """Return what each feature adds to one score."""
        added = {name: self.weights[name] * float(values[at]) for name, values in features.items()}
        return added | {BASE: self.weights[BASE]}


@dataclass(frozen=True)
class Forest:
    """Boosted trees. A tree is a list of nodes: feature, threshold, left, right and value.
    A leaf leads to itself."""

    names: list[str]
    trees: list[list[list[float]]]

    def scores(self, features: Features, count: int) -> Array:
        """Return the log-odds for `count` rows.

        A test that fails rules out the leaves to its left; a row ends in the first leaf that
        remains.
        """
        columns = np.hstack([features.get(name, np.zeros((count, 1))) for name in self.names]).T
        tested, thresholds, tests, ruled_out, values = self._layout
        totals = []
        for first in range(0, count, _ROWS_AT_ONCE):
            fails = columns[:, first : first + _ROWS_AT_ONCE].copy()[tested] > thresholds[:, None]
            gone = np.bitwise_or.reduce(fails[tests] * ruled_out[:, :, None], axis=1)
            leaves = np.bitwise_count(gone & ~(gone + 1))
            totals.append(np.take_along_axis(values, leaves, axis=1).sum(axis=0))
        return np.concatenate(totals) if totals else np.zeros(0)

    @cached_property
    def _layout(self) -> tuple[NDArray[Any], ...]:
        """The trees as arrays, for `scores`.

        First come the features and thresholds of the distinct tests. Then, by tree: its tests, the
        leaves that each rules out as bits, and the leaves' values from left to right.
        """
        size, distinct = max(map(len, self.trees)) // 2 + 1, dict[tuple[int, float], int]()
        tests, values = np.zeros((len(self.trees), size), int), np.zeros((len(self.trees), size))
        ruled_out = np.zeros(tests.shape, np.min_scalar_type(2**size - 1))

        def lay_out(tree: int, node: int, first: int) -> int:
            feature, threshold, left, right, value = self.trees[tree][node]
            if left == node:
                values[tree, first] = value
                return first + 1
            middle = lay_out(tree, int(left), first)
            tests[tree, middle] = distinct.setdefault((int(feature), threshold), len(distinct))
            ruled_out[tree, middle] = 2**middle - 2**first
            return lay_out(tree, int(right), middle)

        for tree in range(len(self.trees)):
            lay_out(tree, 0, 0)
        tested, thresholds = map(np.array, zip(*distinct, strict=True))
        return tested, thresholds, tests, ruled_out, values


@dataclass(frozen=True)
class Models:
    names: Forest
    """Whether a table's texts are the names of things."""
    pairs: Linear
    """Which class a table is of, if any, by its own evidence."""
    main: Linear
    """Which table is a class's main one, if any is."""
    kin: Forest
    """Whether a table holds the same kind of thing as a given one."""
    context: Linear
    """Whether it is a table of a class, given what those say of all the tables."""
    rows: Linear
    """Whether one name in a right table is a thing of its class."""

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> "Models":
        """Build the models from what `dataclasses.asdict` made of them."""
        parts: Any = {x: (Forest if "trees" in own else Linear)(**own) for x, own in data.items()}
        return cls(**parts)


class Judges(NamedTuple):
    """The models in `values.json`, which `tools/fit_values.py` makes."""

    columns: Judge
    """Whether a column holds a property's values."""
    ties: Judge
    """Whether like associations between two classes' things state a property."""


@cache
def shipped_judges() -> Judges:
    data = json.loads((files("ontocrawl.mapping") / "values.json").read_bytes())
    return Judges(**{name: Linear(weights).judge for name, weights in data.items()})


@cache
def shipped_models() -> Models:
    return Models.from_data(json.loads((files("ontocrawl.mapping") / "models.json").read_bytes()))
