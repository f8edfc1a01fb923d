"""Find each class's main table, and the tables that hold things of the same kind.

Which of a site's tables suits a class best is far easier to tell than whether any one suits it.
"""

from collections.abc import Callable

import numpy as np

from ontocrawl.mapping.models import Array, shares

_TRIED_PER_CLASS = 5
_MAX_TRIED = 80
_MIN_CHANCE = 0.01


def main_chances(scores: Array, fixed: Array) -> Array:
    """Return each table's chance of being the main table of each class.

    The tables compete for each class, with each other and with its absence from the site.
    """
    found = shares(np.where(np.isnan(fixed), scores, -np.inf), axis=0)
    taught = np.nan_to_num(fixed)
    count = taught.sum(axis=0)
    return np.where(count > 0, taught / np.maximum(1, count), found)


def kin_chances(main: Array, kin_of: Callable[[int], Array]) -> Array:
    """Return each table's chance of holding the same kind of thing as each main table.

    `kin_of` gives those chances for any one table.
    """
    least = max(_MIN_CHANCE, np.sort(main.max(axis=1))[-_MAX_TRIED:][0])
    kin, present = np.zeros(main.shape), main.sum(axis=0)
    for target, chances in enumerate(main.T):
        best = np.argsort(-chances, kind="stable")[:_TRIED_PER_CLASS]
        if tried := [int(row) for row in best if chances[row] >= least]:
            alike = np.average(list(map(kin_of, tried)), axis=0, weights=chances[tried])
            kin[:, target] = alike * present[target]
    return kin
