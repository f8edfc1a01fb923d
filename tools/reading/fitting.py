"""Fit the four models to examples."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import lightgbm
import numpy as np
from scipy.optimize import minimize

from ontocrawl.mapping.context import OWN_OPINION, context_features
from ontocrawl.mapping.features import pair_features
from ontocrawl.mapping.models import BASE, Array, Forest, Linear, sigmoid
from ontocrawl.mapping.rows import TABLE
from reading.examples import Examples, Reading

Belief = tuple[float, float | None, float | None]
"""What a weight is drawn towards, and its bounds: a few dozen sites cannot teach a rare sign."""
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
    "verbose": -1,
}
_ROUNDS = 300
_FOR = (
    "named by",
    "hinted by",
    "named at",
    "named in",
    "named outright",
    "leads its",
    "holds a",
    "holds known",
    "known names are dense",
)
_FOR += (
    "fields fit",
    "names are kinds",
    "range of",
    "headed by",
    "the site's name",
    "lists like it",
)
_FOR += (
    "people's names",
    "people with",
    "organisations'",
    "places'",
    "events",
    "products",
    "articles",
)
_FOR += ("pages like its own are of the", "its names are in another", "its rows have related")
_AGAINST = (
    "named as another",
    "fields fit another",
    "names are classes",
    "holds others'",
    "another",
)
_AGAINST += ("known names are elsewhere", "people's names for other", "its names are in a table of")
_AGAINST += ("pages like its own are of another", "is furniture", "is common")


def fit_names(examples: Sequence[Examples]) -> Forest:
    names, matrix, labels, weights = _joined(examples)
    data = lightgbm.Dataset(matrix, labels, weight=weights)
    trees = lightgbm.train(_TREES, data, _ROUNDS).dump_model()["tree_info"]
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


def fit_classes(readings: Sequence[Reading]) -> tuple[Linear, Linear]:
    """The models of pairs and of their context."""
    own = [
        Examples(pair_features(x.observed, x.credibility), x.labels, x.weights) for x in readings
    ]
    pairs = _fit_linear(own, _about_pairs, 0.7)
    in_context = []
    for reading, examples in zip(readings, own, strict=True):
        first = np.where(np.isnan(reading.fixed), sigmoid(pairs.scores(examples.features)), 0)
        features = context_features(first, examples.features, reading.ties, reading.related)
        in_context.append(replace(examples, features=features))
    return pairs, _fit_linear(in_context, _about_context, 1.0)


def fit_rows(examples: Sequence[Examples]) -> Linear:
    return _fit_linear(examples, _about_rows, 0.5)


def _about_pairs(name: str) -> Belief:
    if name == "is a question":
        return -3, None, 0
    if name.startswith(_AGAINST):
        return -0.5, None, 0
    return (0.6, 0, None) if name.startswith(_FOR) else (0, None, None)


def _about_context(name: str) -> Belief:
    return (0.8, 0.5, None) if name == OWN_OPINION else (0, *_about_pairs(name)[1:])


def _about_rows(name: str) -> Belief:
    if name == TABLE:
        return 1, 1, 1
    return (0, 0, None) if name == "has its page" else (-1, None, 0)


def _fit_linear(
    examples: Sequence[Examples], believe: Callable[[str], Belief], pull: float
) -> Linear:
    names, matrix, labels, weights = _joined(examples)
    matrix = np.hstack([matrix, np.ones((len(matrix), 1))])
    beliefs = [*map(believe, names), (0, None, None)]
    prior = np.array([belief[0] for belief in beliefs], float)
    pulls = np.array([pull] * len(names) + [0.01])

    def loss(own: Array) -> tuple[float, Array]:
        scores, off = matrix @ own, own - prior
        value = weights @ (np.logaddexp(0, scores) - labels * scores) + pulls @ off**2 / 2
        return value, (weights * (sigmoid(scores) - labels)) @ matrix + pulls * off

    bounds = [belief[1:] for belief in beliefs]
    best = minimize(loss, prior, jac=True, bounds=bounds, method="L-BFGS-B", tol=1e-7).x
    return Linear({x: round(float(w), 3) for x, w in zip([*names, BASE], best, strict=True)})


def _joined(examples: Sequence[Examples]) -> tuple[list[str], Array, Array, Array]:
    names = sorted({name for each in examples for name in each.features})
    matrices, labels, weights = [], [], []
    for each in examples:
        counts = each.weights.ravel() > 0
        none = np.zeros(each.labels.shape)
        columns = [np.ravel(each.features.get(name, none))[counts] for name in names]
        matrices.append(np.stack(columns, axis=1))
        labels.append(each.labels.ravel()[counts])
        weights.append(each.weights.ravel()[counts])
    return names, np.vstack(matrices), np.concatenate(labels), np.concatenate(weights)
