"""About what each feature of a column or a tie is worth, before any site is looked at.

The fit is drawn towards these, and keeps their signs. A few dozen sites have too few of most
kinds of column to teach more than a correction.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np

from ontocrawl.graph import associations as kinds
from ontocrawl.mapping.features import stacked
from ontocrawl.mapping.models import BASE
from ontocrawl.site.fact_model import ABOVE
from reading.examples import Examples
from reading.fitting import Belief, fit_logistic
from reading.value_examples import Example

_UNNAMED = ", unnamed"
COLUMNS = {
    BASE: -3.5,
    "named by label": 8,
    "named by heading": 6.5,
    "named by markup": 8.5,
    "named by meta": 6,
    "named by unit": 6,
    "named by anchor": 6,
    "named by words before": 5.5,
    "named by script": 5,
    "named by hint": 4.5,
    "named as an end": 6,
    "resembles its label": 7,
    "resembles its hint": 3,
    "resembles its key": 2,
    **{f"a category by its {x}": 1.5 for x in ABOVE},
    "in italics, for a venue": 3,
    "classes' names, for a venue": -4,
    "shows known values": 9,
    "agrees with their pages": 5,
    "agrees with a named column": 3,
    **{f"meant for {x}": 7 for x in ("email", "doi", "isbn", "latitude", "longitude")},
    **{f"meant for {x}": 5 for x in ("price", "date", "year", "phone", "author", "maker", "code")},
    **{f"meant for {x}": 5 for x in ("description", "website", "handle", "file format", "address")},
    **{f"meant for {x}": 4.5 for x in ("end date", "time", "end time", "duration", "picture")},
    **{f"meant for {x}": 4 for x in ("length", "area", "mass", "volume", "people")},
    **{f"meant for {x}": 1 for x in ("role", "venue", "category", "next price")},
    **{f"words of {x}": 5 for x in ("country", "language")},
    **{f"words of {x}": 4 for x in ("role", "venue", "organisation", "place")},
    "the first words under a person": 3,
    "few different categories": 1,
    "a citation's": 2,
    "kinds of its noun": 4,
    "is one of its choices": 6,
    "a machine's date": 0.5,
    "loosely meant for its shape": 2,
    "only one of its type": 3,
    "only one of its plain type": 1,
    "names things of its range": 1,
    "names things of other classes": -4,
    "no people, for people": -3,
    "people, for other things": -2,
    "another is meant for it more": -1,
    "another property is named better": -6,
    "labelled as something else": -2.5,
    "a piece of a line": -1,
    "unreadable": -2.5,
    "differs from a named column": -1,
    "looks like something else": -7,
    "lacks the looks": -3,
    "prose, for a short value": -2,
    "hidden": -1,
    "far": -1,
    "aside": -0.5,
    "has no domain": -0.5,
    "through another object": -0.2,
    f"coverage{_UNNAMED}": 0.5,
    f"rare{_UNNAMED}": -3,
    f"constant{_UNNAMED}": -5,
    f"far{_UNNAMED}": -1.5,
    f"its own name{_UNNAMED}": -3,
    f"no value{_UNNAMED}": -3,
    f"hidden{_UNNAMED}": -1,
}
TIES = {
    BASE: -3,
    "named by its label": 6,
    "its label names another property": -3,
    "fits only some": -1,
    "the only way": 3,
    "one of few ways": 1,
    "the usual property": 3,
    "called after its values' class": 1.5,
    "made for its values' class": 0.3,
    "nested as it says": 3.5,
    "nested against what it says": -2,
    "agrees with labels": 3,
    "differs from labels": -4,
    "several values, where one is allowed": -2,
    "has no domain or no range": -0.5,
    **{kind + _UNNAMED: 0.5 for kind in (kinds.FIELD, *kinds.HOLDING)},
    kinds.PROSE + _UNNAMED: -0.5,
    kinds.TITLE + _UNNAMED: -0.5,
    f"of one family{_UNNAMED}": -1.5,
    f"nearly all with all{_UNNAMED}": -3,
    f"many people to one{_UNNAMED}": -0.5,
    f"shown elsewhere too{_UNNAMED}": 0.5,
}


BELIEFS: dict[str, dict[str, float]] = {"columns": COLUMNS, "ties": TIES}


def fitted(kind: str, examples: Sequence[Example], pull: float = 0.7) -> dict[str, float]:
    """The intercept stays as it is: a gold scores only the properties that its site shows."""
    believed = BELIEFS[kind]
    features = stacked([each.features for each in examples])
    rights, weights = (np.array([[float(x[n])] for x in examples]) for n in (1, 2))
    base = (believed[BASE],) * 3
    model = fit_logistic(
        [Examples(features, rights, weights)], partial(_belief, believed), pull, base
    )
    return dict(sorted({**believed, **model.weights}.items()))


def _belief(weights: dict[str, float], name: str) -> Belief:
    """A weight keeps most of what it was believed to be; small plain sites depend on that."""
    weight = weights.get(name, 0)
    least = weight * (0.8 if name.startswith(("named by", "another property")) else 0.7)
    return weight, least if weight > 0 else None, least if weight < 0 else None
