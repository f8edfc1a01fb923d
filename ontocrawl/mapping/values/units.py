"""A bare number means nothing if it is in another unit than the rest of its column."""

import re
from collections import Counter
from collections.abc import Callable

from ontocrawl.mapping.values.columns import FactColumn
from ontocrawl.mapping.values.destinations import Destination
from ontocrawl.site.fact_model import Fact
from ontocrawl.text.locales import kinds_of_unit
from ontocrawl.text.numbers import CURRENCY
from ontocrawl.text.text import fold

_UNIT = re.compile(r"\d ?([^\W\d]+)")
_MONEY = re.compile(CURRENCY)
_SMALL_CHANGE = re.compile(r"\d\d? ?(?:p|ct?|¢)\.?")


def in_its_usual_unit(column: FactColumn, destination: Destination) -> Callable[[Fact], bool]:
    """Return a test for a column's usual unit, which "250 g" fails among kilograms.

    Texts and quantities keep their own units, so they always pass.
    """
    is_bare = destination.kind == "literal" and not destination.takes_any_text
    if not (cells := column.cells() if is_bare else []):
        return lambda _: True
    counts = Counter(_unit_in(facts[0]) for _, facts in cells)
    if 2 * sum(bool(_MONEY.search(facts[0].text)) for _, facts in cells) > len(cells):
        return lambda fact: not _SMALL_CHANGE.fullmatch(fact.text)
    if not (usual := counts.most_common(1)[0][0]):
        return lambda _: True
    kinds = kinds_of_unit(cells[0][0].host.locale)

    def is_usual(fact: Fact) -> bool:
        unit = _unit_in(fact)
        is_like = unit.rstrip("s") == usual.rstrip("s") or kinds.get(unit) == "people"
        return is_like or unit not in kinds or kinds[unit] != kinds.get(usual)

    return is_usual


def _unit_in(fact: Fact) -> str:
    return fold(found[1]) if (found := _UNIT.search(fact.text)) else ""
