"""How much the graph may be wrong by each table: the names that hang on it, times the doubt."""

import math
from collections.abc import Iterable, Sequence

from ontocrawl.graph.findings import Findings
from ontocrawl.lessons import REJECTED
from ontocrawl.mapping.decoder import MUCH_SURER
from ontocrawl.site.model import Mention, Table
from ontocrawl.site.traits import few

_LEAST_RISK = 0.05
"""The least chance that a table in the graph is wrong: a site may use our word for something else.
"""
_WITHOUT_WORDS = 0.2
"""The chance that a list of sure names is wanted, though nothing on the site says so."""
_MOST_PROMISE, _REFUSED_BEFORE = 0.9, 0.3
_BY_SIZE = 0.7
"""An exponent. The longer a list, the likelier it is that the models were right about it."""


class Stakes:
    def __init__(self, findings: Findings) -> None:
        self._things = findings.things
        self.owners = {x: thing for thing in findings.things.all for x in thing.mentions}
        self._tables = {x: table for table in findings.tables if table.cls for x in table.mentions}
        self._refused = [x.names for x in findings.tables if x.taught == REJECTED]

    def names(self, table: Table) -> list[str]:
        """Return the names that the graph owes to this table and no surer one, or would gain."""
        return list({x.key: x.name for x in self._at_stake(table, table.mentions)}.values())

    def doubt(self, table: Table) -> float:
        if table.taught or any(x.topic == "class" for x in table.lessons) or not table.mentions:
            return 0.0
        if table.cls:
            return max(_LEAST_RISK, 1 - table.chance) * _weight(len(self.names(table)))
        sample = few(table.columns[0].sample) if table.columns else table.mentions
        new = len(list(self._at_stake(table, sample))) / len(sample)
        chance = min(_MOST_PROMISE, table.chance + _WITHOUT_WORDS * table.credibility)
        if any(2 * len(table.names & names) > len(table.names) for names in self._refused):
            chance *= _REFUSED_BEFORE
        # What is left over of a list that the graph mostly has is seldom of its kind.
        return chance * math.sqrt(new) * _weight(new * len(table.names))

    def _at_stake(self, table: Table, mentions: Sequence[Mention]) -> Iterable[Mention]:
        things = self._things
        if not table.cls:
            return (x for x in mentions if not (things.at(x.link) or things.named(x.name)))
        firsts = {self.owners[x]: x for x in reversed(mentions) if x in self.owners}
        return [
            first
            for thing, first in reversed(firsts.items())
            if all(_yields(self._tables.get(x, table), table) for x in thing.mentions)
        ]


def _yields(other: Table, table: Table) -> bool:
    return other is table or (not other.taught and other.chance <= table.chance + MUCH_SURER)


def _weight(names: float) -> float:
    return math.pow(names, _BY_SIZE) if names > 1 else 0.0
