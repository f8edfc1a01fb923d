"""Fit all the models, once without each fold of the sites and once with all.

A model learns from what the earlier ones say of sites that they were not fitted to.
"""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import TypeVar

import numpy as np

from ontocrawl.mapping.features import pair_features
from ontocrawl.mapping.models import Forest, Linear, Models
from ontocrawl.mapping.weighing import in_context
from reading.beliefs import about_context, about_kin, about_names, about_pairs, about_rows
from reading.examples import Examples, Reading, SiteExamples
from reading.fitting import fit_choice, fit_logistic, fit_trees

FOLDS = 5
GENERATED_WEIGHT = 0.2
Model = TypeVar("Model")


class Trainer:
    def __init__(self, real: int) -> None:
        """The first `real` sites are real ones, and the rest are generated."""
        self._real = real

    def names(self, sites: Sequence[Examples]) -> list[Forest]:
        return self._by_fold(
            lambda found: fit_trees(found, 300, about_names), [[each] for each in sites]
        )

    def others(self, names: Sequence[Forest], sites: Sequence[SiteExamples]) -> list[Models]:
        own = [list(map(_pair_examples, site.readings)) for site in sites]
        choices = [
            [_choice(*pair) for pair in zip(site.readings, examples, strict=True)]
            for site, examples in zip(sites, own, strict=True)
        ]
        pairs = self._by_fold(lambda found: fit_choice(found, about_pairs, 0.7, axis=1), own)
        main = self._by_fold(lambda found: fit_choice(found, about_pairs, 1, axis=0), choices)
        kin = self._by_fold(lambda x: fit_trees(x, 200, about_kin), [site.kin for site in sites])
        around = [
            list(_in_context(site, own[n], pairs[n % FOLDS], main[n % FOLDS], kin[n % FOLDS]))
            for n, site in enumerate(sites)
        ]
        context = self._by_fold(lambda found: fit_logistic(found, about_context, 2), around)
        rows = self._by_fold(lambda x: fit_logistic(x, about_rows, 0.5), [x.rows for x in sites])
        return list(map(Models, names, pairs, main, kin, context, rows))

    def _by_fold(
        self, fit: Callable[[list[Examples]], Model], sites: Sequence[Sequence[Examples]]
    ) -> list[Model]:
        def without(fold: int) -> list[Examples]:
            return [
                replace(each, weights=each.weights * (1 if n < self._real else GENERATED_WEIGHT))
                for n, own in enumerate(sites)
                if n % FOLDS != fold
                for each in own
            ]

        with ThreadPoolExecutor(2) as pool:
            return list(pool.map(fit, map(without, range(FOLDS + 1))))


def _pair_examples(reading: Reading) -> Examples:
    features = pair_features(reading.observed, reading.candidates.credibility)
    return Examples(features, reading.labels, reading.weights)


def _choice(reading: Reading, pairs: Examples) -> Examples:
    weights = reading.candidates.is_open[:, None] * reading.importance
    return Examples(pairs.features, reading.as_main, weights)


def _in_context(
    site: SiteExamples, own: Sequence[Examples], pairs: Linear, main: Linear, kin: Forest
) -> Iterator[Examples]:
    kin_of = site.readings[0].candidates.kin(kin) if own else None
    for reading, examples in zip(site.readings, own, strict=True):
        given = reading.candidates
        fixed = np.where(given.is_open[:, None], np.full(reading.labels.shape, np.nan), 0)
        around = fixed, given.ties, reading.related, kin_of
        features = in_context(examples.features, *around, own=pairs, main=main)
        yield replace(examples, features=features)
