"""Apply the models in turn, to give each of a site's tables a chance of each class."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from ontocrawl.mapping.context import context_features
from ontocrawl.mapping.features import stacked
from ontocrawl.mapping.main_tables import kin_chances, main_chances
from ontocrawl.mapping.models import Array, Features, Forest, Linear, logit, shares, sigmoid
from ontocrawl.mapping.targets import Targets
from ontocrawl.site.likeness import TableLikeness
from ontocrawl.site.model import Table
from ontocrawl.site.profiles import profile_of
from ontocrawl.site.site import Site
from ontocrawl.site.standing import standings
from ontocrawl.site.ties import Ties, find_ties
from ontocrawl.site.trails import TRAILS
from ontocrawl.text.languages import in_any_language
from ontocrawl.text.text import plain

MIN_CREDIBILITY = 0.04
_HEADED_AS_NAMES, _FIRST_IN_ITS_ROW = 0.9, 0.6
_MAX_BEHIND_RIVAL = 0.7
"""In log-odds."""


@dataclass
class Candidates:
    """What is known of the tables that may hold names, whatever the ontology."""

    credibility: Array
    ties: Sequence[Ties]
    likeness: TableLikeness
    is_open: NDArray[np.bool]
    """False where another reading of the same text is much more credible."""

    def kin(self, model: Forest) -> Callable[[int], Array]:
        """Return a function giving each table's chance of being of a given table's kind."""

        @cache
        def kin_of(one: int) -> Array:
            chances = sigmoid(model.scores(self.likeness.to(one), len(self.ties)))
            chances[one] = 1
            return chances

        return kin_of


def credibilities(tables: Sequence[Table], names: Forest) -> list[float]:
    """Return each table's chance that its texts are the names of things."""
    chances = sigmoid(names.scores(stacked([table.traits for table in tables]), len(tables)))
    return [max(float(own), _by_build(table)) for table, own in zip(tables, chances, strict=True)]


def credible(tables: Sequence[Table], chances: Sequence[float], vouched: set[Table]) -> list[Table]:
    """Set every table's credibility, and return the tables whose texts may be names."""
    for table, own in zip(tables, chances, strict=True):
        table.credibility = own
    return [table for table in tables if table.credibility >= MIN_CREDIBILITY or table in vouched]


def _by_build(table: Table) -> float:
    """Return the least credibility that a table's layout assures, however odd its names look."""
    has = defaultdict(float, table.traits)
    if table.columns[0].key == TRAILS:
        return _FIRST_IN_ITS_ROW
    is_part = has["share of its cell"] < 0.95 or has["is a run"] or has["is a picture's"]
    if is_part or has["digits"] > 0.9:
        return 0.0
    if has["has a header"] and plain(table.columns[0].key.label) in in_any_language("name_labels"):
        return _HEADED_AS_NAMES
    is_first = has["texts before it"] < 0.1 and not table.columns[0].runs_across
    starts_a_row = has["label says name"] or (is_first and has["repeats"] < 0.1)
    heads_a_card = has["heads labelled values"] >= 1 and max(has["heading"], has["term"]) > 0.9
    return _FIRST_IN_ITS_ROW if (has["has a header"] and starts_a_row) or heads_a_card else 0.0


def candidates_of(tables: Sequence[Table], site: Site) -> Candidates:
    credibility, ties = np.array([table.credibility for table in tables]), find_ties(tables)
    scores = logit(credibility)
    for table, standing, score in zip(tables, standings(tables, ties), scores, strict=True):
        table.traits |= standing | {"credibility": score}
    best = np.array([scores[list(each.rivals)].max(initial=-np.inf) for each in ties])
    is_open = scores >= best - _MAX_BEHIND_RIVAL
    # In the order of their pages, so that few are loaded twice.
    profiles = {
        t: profile_of(t, site) for t in sorted(tables, key=lambda t: t.mentions[0].host.key)
    }
    likeness = TableLikeness([profiles[t] for t in tables], [t.traits for t in tables], ties)
    return Candidates(credibility, ties, likeness, is_open)


def related_targets(targets: Targets) -> Array:
    return np.array(
        [[iri in one.related for iri in targets.all] for one in targets.all.values()], float
    )


def in_context(
    pairs: Features,
    fixed: Array,
    ties: Sequence[Ties],
    related: Array,
    kin_of: Callable[[int], Array],
    *,
    own: Linear,
    main: Linear,
) -> Features:
    """Return the last model's features. `fixed` has the settled chances, and NaN elsewhere."""
    first = np.where(np.isnan(fixed), shares(own.scores(pairs), axis=1), fixed)
    best = main_chances(main.scores(pairs), fixed)
    kin = np.where(np.isnan(fixed), kin_chances(best, kin_of), fixed)
    return context_features(first, kin, pairs, ties, related) | {
        "it is the class's best table": np.sqrt(best),
        "the class is on the site": np.broadcast_to(best.sum(axis=0), best.shape),
    }
