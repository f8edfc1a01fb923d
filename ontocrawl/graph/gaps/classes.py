"""Classes that got nothing, or probably far less than the site has."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import fmean

from ontocrawl.graph.findings import Findings
from ontocrawl.graph.gaps.model import Commands, Gap
from ontocrawl.graph.gaps.unplaced import described, new_names
from ontocrawl.graph.hierarchy import most_specific
from ontocrawl.lessons import REJECTED
from ontocrawl.mapping.keys import key_of
from ontocrawl.ontology.model import local_name
from ontocrawl.site.model import Table
from ontocrawl.text.text import counted

MAX_EXPECTED = 30
"""In a crop of more families of classes, most are not expected on any one site."""
_MAX_NAMED, _MAX_TABLES = 12, 5
_MIN_CHANCE, _MIN_CREDIBILITY, _MIN_NEW, _LARGE = 0.02, 0.1, 3, 20
_SHARE_AT_STAKE, _DOUBTFUL = 0.1, 0.6


class ClassGaps:
    def __init__(self, findings: Findings, commands: Commands) -> None:
        self._findings, self._commands, self._crop = findings, commands, findings.vocabulary.crop
        self._classes = {x: most_specific(x.classes, self._crop) for x in findings.things.all}
        lineages = map(self._crop.lineage, self._classes.values())
        self._counts = Counter(cls for lineage in lineages for cls in lineage)
        self._family = findings.vocabulary.family
        open_tables = (
            x for x in findings.tables if not (x.cls or x.taught or x.advised == REJECTED)
        )
        found = ((table, new_names(table, findings)) for table in open_tables)
        self._new = {table: names for table, names in found if len(names) >= _MIN_NEW}
        self._shown: set[str] = set()

    def __iter__(self) -> Iterator[Gap]:
        yield from self._empty_families()
        yield from self._tables_left_out()
        yield from self._doubtful_tables()
        yield from self._empty_subclasses()

    def _empty_families(self) -> Iterator[Gap]:
        tops = dict.fromkeys(self._family(cls)[-1] for cls in self._crop.placeable)
        expected = tops if len(tops) <= MAX_EXPECTED else map(self._crop.stand_in, self._crop.asked)
        without_table = []
        for family in (each for each in expected if not self._counts[each]):
            name, chances = local_name(family), {x: self._chance(x, family) for x in self._new}
            best = max(
                chances, key=lambda x: chances[x] * math.sqrt(len(self._new[x])), default=None
            )
            if best and chances[best] >= _MIN_CHANCE:
                yield self._placing(
                    "class", f"No {name} was found. Its likeliest list is", best, family
                )
            else:
                without_table.append(name)
        if without_table:
            text = f"No {_either(without_table)} was found, and no list comes near"
            yield Gap("class", text, self._commands.stored("collections"), without_table)

    def _tables_left_out(self) -> Iterator[Gap]:
        def promise(table: Table) -> float:
            return (table.chance + table.credibility / 4) * len(self._new[table])

        left = _MAX_TABLES
        for table in sorted(self._new, key=promise, reverse=True):
            names, cls = self._new[table], table.best
            if not (cls and left) or 2 * len(self._shown & names) >= len(names):
                continue
            at_stake = table.chance * len(names) / (self._counts[self._family(cls)[-1]] or 1)
            is_near = table.chance >= _MIN_CHANCE and at_stake >= _SHARE_AT_STAKE
            if is_near or (table.credibility >= 3 * _MIN_CREDIBILITY and len(names) >= _LARGE):
                lead = (
                    f"Left out, though it may be {local_name(cls)}, is"
                    if is_near
                    else "Left out is"
                )
                gap = self._placing("table", lead, table, cls)
                gap.classes, left = [local_name(self._family(cls)[-1])] * is_near, left - 1
                yield gap

    def _doubtful_tables(self) -> Iterator[Gap]:
        """If the best that a class has is doubtful, its real table may be another."""
        sizes = Counter(thing.table for thing in self._classes if thing.table.kind != "portal")
        largest = {self._family(str(x.cls))[-1]: x for x, _ in sizes.most_common()[::-1]}
        for family, table in largest.items():
            own = (x for x in self._classes if self._family(x.broad_class)[-1] == family)
            if table.kind != "values" and fmean(thing.confidence for thing in own) < _DOUBTFUL:
                name, key = local_name(family), key_of(table).id
                text = f"The {name} are doubtful. Most are from {described(table)}"
                yield Gap("doubt", text, self._commands.stored("collections", key), [name], key)

    def _empty_subclasses(self) -> Iterator[Gap]:
        """Things that have only a broad class, while narrower ones have few or none."""
        for cls, count in Counter(self._classes.values()).most_common():
            below = self._crop.children.get(cls, [])
            lacking = [local_name(each) for each in below if 2 * self._counts[each] < count]
            if lacking and count >= _MIN_NEW and len(below) <= MAX_EXPECTED:
                own = Counter(x.table for x, its in self._classes.items() if its == cls)
                table = own.most_common(1)[0][0]
                if table.kind in ("values", "portal") or table.taught or table.advised:
                    continue
                text = (
                    f"{counted(count, 'thing')} are only {local_name(cls)}, and may be "
                    f"{_either(lacking)}. Most are from {described(table)}"
                )
                command = self._commands.stored("teach", key_of(table).id, "--class", lacking[0])
                yield Gap("subclass", text, command, lacking, key_of(table).id)

    def _chance(self, table: Table, family: str) -> float:
        own = (x for cls, x in table.chances.items() if self._family(cls)[-1] == family)
        return max(own, default=0) * (
            2 * len(self._shown & self._new[table]) < len(self._new[table])
        )

    def _placing(self, kind: str, lead: str, table: Table, cls: str) -> Gap:
        self._shown |= self._new[table]
        name, key = local_name(cls), key_of(table).id
        command = self._commands.stored("teach", key, "--class", name)
        return Gap(kind, f"{lead} {described(table, self._new[table])}", command, [name], key)


def _either(names: Sequence[str]) -> str:
    rest = names[_MAX_NAMED:]
    *first, last = [*names[:_MAX_NAMED], *[f"any of {len(rest)} more"] * bool(rest)]
    return f"{', '.join(first)} or {last}" if first else last
