"""Fit each kind of model to examples."""

from collections.abc import Callable, Sequence
from typing import Any

import lightgbm
import numpy as np
from scipy.optimize import minimize

from ontocrawl.mapping.models import BASE, Array, Features, Forest, Linear, sigmoid
from reading.examples import Examples

Belief = tuple[float, float | None, float | None]
"""What a weight is drawn towards, and its bounds."""
_TREES = {
    "objective": "cross_entropy",
    "learning_rate": 0.08,
    "num_leaves": 16,
    "min_data_in_leaf": 30,
    "feature_fraction": 0.3,
    "lambda_l2": 3,
    "extra_trees": True,
    "max_bin": 31,
    "deterministic": True,
    "num_threads": 1,
    "verbose": -1,
}
_SMOOTHING = 1e-6
_FREE: Belief = 0, None, None


def fit_trees(
    examples: Sequence[Examples], rounds: int, direction: Callable[[str], int] = lambda _: 0
) -> Forest:
    """`direction` is 1 for a feature that can only raise the chance, and -1 for the reverse."""
    names, matrix, labels, weights = _joined(examples)
    data = lightgbm.Dataset(matrix, labels, weight=weights)
    settings = _TREES | {"monotone_constraints": [int(direction(x)) for x in names]}
    trees = lightgbm.train(settings, data, rounds).dump_model()["tree_info"]
    return Forest(names, [_nodes(tree["tree_structure"]) for tree in trees])


def _nodes(root: dict[str, Any]) -> list[list[float]]:
    nodes, waiting = [], [root]
    for number, node in enumerate(waiting):
        if "leaf_value" in node:
            nodes.append([0, 0, number, number, round(node["leaf_value"], 4)])
        else:
            split = node["split_feature"], round(node["threshold"], 4)
            nodes.append([*split, len(waiting), len(waiting) + 1, 0])
            waiting += node["left_child"], node["right_child"]
    return nodes


def fit_logistic(
    examples: Sequence[Examples],
    believe: Callable[[str], Belief],
    pull: float,
    base: Belief = _FREE,
) -> Linear:
    names, matrix, labels, weights = _joined(examples)

    def loss(scores: Array) -> tuple[float, Array]:
        value = weights @ (np.logaddexp(0, scores) - labels * scores)
        return value, weights * (sigmoid(scores) - labels)

    return _minimised(loss, names, matrix, believe, pull, base)


def fit_choice(
    examples: Sequence[Examples], believe: Callable[[str], Belief], pull: float, axis: int
) -> Linear:
    """Along `axis`, at most one entry is chosen.

    The largest label there is the chance that one should be, and any that has a label will do.
    """
    names, matrix, labels, weights = _joined(examples)
    groups, count = [], 0
    for each in examples:
        groups.append(count + np.nonzero(each.weights > 0)[1 - axis])
        count += each.weights.shape[1 - axis]
    group = np.concatenate(groups)
    best, importance = np.zeros((2, count))
    np.maximum.at(best, group, labels)
    np.maximum.at(importance, group, weights)
    worth = labels / (best[group] + _SMOOTHING) + _SMOOTHING

    def loss(scores: Array) -> tuple[float, Array]:
        odds = np.exp(np.clip(scores, -40, 40))
        every, right = (np.bincount(group, x, count) + 1e-30 for x in (odds, odds * worth))
        slopes = odds / (1 + every[group]) - best[group] * odds * worth / right[group]
        return importance @ (np.log1p(every) - best * np.log(right)), importance[group] * slopes

    return _minimised(loss, names, matrix, believe, pull)


def _minimised(
    loss: Callable[[Array], tuple[float, Array]],
    names: list[str],
    matrix: Array,
    believe: Callable[[str], Belief],
    pull: float,
    base: Belief = _FREE,
) -> Linear:
    """`loss` takes each row's score, and gives its value and its slope by each."""
    beliefs = [*map(believe, names), base]
    prior = np.array([belief[0] for belief in beliefs], float)
    pulls = np.array([pull] * len(names) + [0.01])

    def total(own: Array) -> tuple[float, Array]:
        (value, slopes), off = loss(matrix @ own[:-1] + own[-1]), own - prior
        return value + pulls @ off**2 / 2, np.append(slopes @ matrix, slopes.sum()) + pulls * off

    bounds = [belief[1:] for belief in beliefs]
    best = minimize(total, prior, jac=True, bounds=bounds, method="L-BFGS-B", tol=1e-6).x
    return Linear({x: round(float(w), 3) for x, w in zip([*names, BASE], best, strict=True)})


def _joined(examples: Sequence[Examples]) -> tuple[list[str], Array, Array, Array]:
    names = sorted({name for each in examples for name in each.features})
    matrices, labels, weights = [], [], []
    for each in examples:
        counts = each.weights > 0
        matrices.append(_columns(each.features, names, counts))
        labels.append(each.labels[counts])
        weights.append(each.weights[counts])
    return names, np.vstack(matrices), np.concatenate(labels), np.concatenate(weights)


def _columns(features: Features, names: list[str], counts: Array) -> Array:
    shaped = (np.broadcast_to(features.get(name, 0.0), counts.shape) for name in names)
    return np.stack([values[counts] for values in shaped], axis=1)
