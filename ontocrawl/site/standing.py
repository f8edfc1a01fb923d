"""How a table stands among those that share its surroundings.

A heading, a page's title or a row's labels are about one of the tables that they stand over.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence

from ontocrawl.site.model import Mention, Table, Traits
from ontocrawl.site.ties import IN_ITS_ROW, Ties


def standings(tables: Sequence[Table], ties: Sequence[Ties]) -> list[Traits]:
    """For each, its weight as a share of the weightiest one's on its page, section and row."""
    pages = _leads(tables, lambda mention: mention.host)
    sections = _leads(tables, lambda mention: (mention.host, mention.cell.section))
    found = []
    for table, own, page, section in zip(tables, ties, pages, sections, strict=True):
        mates = own.by_kind[IN_ITS_ROW]
        behind = sum(
            count * max(0, 1 - table.credibility / max(tables[n].credibility for n in others))
            for others, count in mates.items()
            if others
        )
        row = 1 - behind / (mates.total() or 1)
        found.append({"leads its page": page, "leads its section": section, "leads its row": row})
    return found


def _leads(tables: Sequence[Table], place_of: Callable[[Mention], Hashable]) -> list[float]:
    weights: list[dict[Hashable, float]] = []
    most: dict[Hashable, float] = defaultdict(float)
    for table in tables:
        names: dict[Hashable, set[str]] = defaultdict(set)
        for mention in table.mentions:
            if mention.row:
                names[place_of(mention)].add(mention.name)
        weights.append({at: table.credibility * math.log(2 + len(x)) for at, x in names.items()})
        for place, weight in weights[-1].items():
            most[place] = max(most[place], weight)
    return [_lead(own, most) for own in weights]


def _lead(own: dict[Hashable, float], most: dict[Hashable, float]) -> float:
    """Where it is fullest."""
    fullest = max(own.values(), default=0)
    shares = [weight / most[at] for at, weight in own.items() if weight > 0.8 * fullest]
    return sum(shares) / len(shares) if shares else 1.0
