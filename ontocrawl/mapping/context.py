"""Features of a table and a class that come from the first opinion about all the other tables."""

from collections.abc import Sequence

import numpy as np

from ontocrawl.mapping.features import ATTRIBUTE_SIGNS, best_of_others
from ontocrawl.mapping.models import Array, Features, logit
from ontocrawl.site import ties as tie
from ontocrawl.site.ties import Ties

OWN_OPINION = "its own evidence"
_CARRIED = (
    "looks like names",
    "size",
    "class is a person",
    "class is a role",
    "a role that nothing names",
    "is a question",
    "headed by its very name",
    "class was asked for",
    "has its own pages",
    "named at all",
    "named outright, and like names",
    "few classes",
    "holds a known name",
    "holds known names",
    "known names are elsewhere",
    *ATTRIBUTE_SIGNS,
)


def context_features(
    chances: Array, kin: Array, pairs: Features, ties: Sequence[Ties], related: Array
) -> Features:
    """Return the features that each table gets from the chances of the other tables.

    `chances` are by each table's own evidence, and `kin` by its likeness to the main tables.
    `related` says for each two targets whether a property joins them.
    """
    tied = {kind: _best_tied((chances + kin) / 2, ties, kind) for kind in tie.KINDS}
    rival = np.array([chances[sorted(each.rivals)].max(axis=0, initial=0) for each in ties])
    mass, best = chances * np.log1p(np.exp(pairs["size"])), chances.max(axis=0)

    def of_related(kind: str) -> Array:
        found: Array = np.stack([(tied[kind] * row).max(axis=1) for row in related], axis=1)
        return found

    features = {
        OWN_OPINION: logit(chances),
        "like the class's main table": logit(0.005 + 0.98 * kin),
        "like another class's main table": best_of_others(kin),
        "another class fits it": best_of_others(chances),
        "its share among the classes": chances / (chances.sum(axis=1, keepdims=True) + 1e-3),
        "it is the class's largest table": mass / (mass.max(axis=0) + 0.05),
        "the class has a better table": best - chances,
        "another cut of its text fits better": np.maximum(0, rival - chances),
        "its names are in another table of the class": tied[tie.SAME_NAME],
        "its names are in a table of another class": best_of_others(tied[tie.SAME_NAME]),
        "pages like its own are of the class": tied[tie.SAME_TEMPLATE],
        "pages like its own are of another class": best_of_others(tied[tie.SAME_TEMPLATE]),
        "its links lead among the class's pages": tied[tie.SAME_FOLDER],
        "lists like it are of the class": tied[tie.SAME_PLACE],
        "its rows have other names of the class": tied[tie.IN_ITS_ROW],
        "its rows have likelier names of the class": np.clip(
            logit(tied[tie.IN_ITS_ROW]) - logit(chances), 0, 4
        ),
        "its rows have related things": of_related(tie.IN_ITS_ROW),
        "it is on pages about the class": tied[tie.ITS_HOST],
        "it is on pages about related things": of_related(tie.ITS_HOST),
        "its pages name related things": of_related(tie.ON_ITS_PAGE),
        "its pages are lists of the class": np.clip(2.5 * tied[tie.FILLS_ITS_PAGE] - 0.5, 0, 1),
        "the ontology fits the site": np.broadcast_to(best.max(), chances.shape),
    }
    return features | {name: pairs[name] for name in _CARRIED}


def _best_tied(chances: Array, ties: Sequence[Ties], kind: str) -> Array:
    """Average, over each table's names, the best chance among the tables tied to them."""
    found = np.zeros_like(chances)
    for row, own in enumerate(ties):
        counts = own.by_kind[kind]
        for others, count in counts.items():
            if others:
                found[row] += chances[list(others)].max(axis=0) * count / counts.total()
    return found
