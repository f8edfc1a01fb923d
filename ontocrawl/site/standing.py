"""How a table stands among those that share its surroundings.

A heading, a page's title or a row's labels are about one of the tables that they stand over. People
always look like names, so a table of other things need not lead them.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from functools import partial
from operator import mul

from ontocrawl.site.model import Mention, Table, Traits
from ontocrawl.site.ties import FILLS_ITS_PAGE, IN_ITS_ROW, MOSTLY_PEOPLE, SAME_NAME, Ties


def standings(tables: Sequence[Table], ties: Sequence[Ties]) -> list[Traits]:
    """Return each table's weight as a share of the heaviest on its page, section and row."""
    pages = _leads(tables, lambda mention: mention.host)
    sections = _leads(tables, lambda mention: (mention.host, mention.cell.section))
    found = []
    for table, own, page, section in zip(tables, ties, pages, sections, strict=True):
        weightier = partial(_lead_over, table)
        found.append(
            {
                "leads its page": page,
                "leads its section": section,
                "leads its row": 1 - _mean(own.by_kind[IN_ITS_ROW], tables, weightier),
                "its pages list names": _mean(own.by_kind[FILLS_ITS_PAGE], tables, _credibility),
                "its names are elsewhere too": _mean(own.by_kind[SAME_NAME], tables, _credibility),
                "stands over other names": _mean(
                    own.by_kind[IN_ITS_ROW], tables, partial(_if_more_numerous, table)
                ),
            }
        )
    return found


def _mean(
    tied: Counter[frozenset[int]], tables: Sequence[Table], measure: Callable[[Table], float]
) -> float:
    """Average, over a table's names, the largest measure of the tables that each is tied to."""
    largest = (max((measure(tables[n]) for n in others), default=0) for others in tied)
    return math.fsum(map(mul, largest, tied.values())) / (tied.total() or 1)


def _credibility(table: Table) -> float:
    return table.credibility


def _lead_over(table: Table, other: Table) -> float:
    is_rival = _are_people(table) or not _are_people(other)
    return is_rival * max(0, 1 - table.credibility / other.credibility)


def _are_people(table: Table) -> bool:
    return table.traits["person"] > MOSTLY_PEOPLE


def _if_more_numerous(table: Table, other: Table) -> float:
    return other.credibility * (len(other.names) >= 2 * len(table.names))


def _leads(tables: Sequence[Table], place_of: Callable[[Mention], Hashable]) -> list[float]:
    weights: list[dict[Hashable, float]] = []
    most: dict[bool, dict[Hashable, float]] = {True: defaultdict(float), False: defaultdict(float)}
    for table in tables:
        names: dict[Hashable, set[str]] = defaultdict(set)
        for mention in table.mentions:
            if mention.row:
                names[place_of(mention)].add(mention.name)
        weights.append({at: table.credibility * math.log(2 + len(x)) for at, x in names.items()})
        for rivals in (most[True], most[_are_people(table)]):
            for place, weight in weights[-1].items():
                rivals[place] = max(rivals[place], weight)
    return [_lead(own, most[_are_people(x)]) for x, own in zip(tables, weights, strict=True)]


def _lead(own: dict[Hashable, float], most: dict[Hashable, float]) -> float:
    """Return a table's share of the greatest weight, in the places where it is fullest."""
    fullest = max(own.values(), default=0)
    shares = [weight / most[at] for at, weight in own.items() if weight > 0.8 * fullest]
    return sum(shares) / len(shares) if shares else 1.0
