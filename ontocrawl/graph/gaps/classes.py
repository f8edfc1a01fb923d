"""Classes that got nothing, or probably far less than the site has."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from statistics import fmean

from ontocrawl.graph.findings import Findings
from ontocrawl.graph.gaps.model import Commands, Gap
from ontocrawl.graph.gaps.unplaced import describe_table, new_names
from ontocrawl.graph.hierarchy import most_specific
from ontocrawl.lessons import REJECTED
from ontocrawl.mapping.keys import key_of
from ontocrawl.ontology.model import local_name
from ontocrawl.site.model import Table
from ontocrawl.text.text import counted

MAX_EXPECTED = 30
"""In a crop of more families of classes, most are not expected on any one site."""
_MAX_NAMED, _MAX_TABLES = 12, 5
_MIN_CHANCE, _MIN_NEW, _LARGE = 0.02, 3, 20
_LOOKS_LIKE_NAMES, _MAY_BE_NAMES = 0.3, 0.07
_SHARE_AT_STAKE, _DOUBTFUL, _FEW = 0.4, 0.85, 0.25


class ClassGaps:
    def __init__(self, findings: Findings, commands: Commands) -> None:
        self._findings, self._commands, self._crop = findings, commands, findings.vocabulary.crop
        self._classes = {x: most_specific(x.classes, self._crop) for x in findings.things.all}
        lineages = map(self._crop.lineage, self._classes.values())
        self._counts = Counter(cls for lineage in lineages for cls in lineage)
        self._family = findings.vocabulary.family
        open_tables = (
            table
            for table in findings.tables
            if not (table.cls or table.taught)
            if table.advised != REJECTED or table.unadvised_chance >= _DOUBTFUL
        )
        found = ((table, new_names(table, findings)) for table in open_tables)
        self._new = {table: names for table, names in found if len(names) >= _MIN_NEW}
        self._shown: set[str] = set()

    def __iter__(self) -> Iterator[Gap]:
        yield from self._empty_families()
        yield from self._doubtful_families()
        yield from self._empty_subclasses()
        yield from self._large_tables()

    def _empty_families(self) -> Iterator[Gap]:
        tops = dict.fromkeys(self._family(cls)[-1] for cls in self._crop.placeable)
        expected = tops if len(tops) <= MAX_EXPECTED else map(self._crop.stand_in, self._crop.asked)
        without_table = []
        # Of two classes that one list may be, the likelier gets it.
        empty = (each for each in expected if not self._counts[each])
        for family in sorted(
            empty, key=lambda x: -max((self._chance(y, x) for y in self._new), default=0)
        ):
            name = local_name(family)
            if best := self._likeliest(family):
                yield self._placing("class", f"No {name} was found. Likeliest is", best, family)
            else:
                without_table.append(name)
        if without_table:
            text = f"No {_either(without_table)} was found, and no list resembles that"
            text += ". Teach one of the lists that were seen, or add a rule"
            yield Gap("class", text, self._commands.stored("collections"), without_table)

    def _doubtful_families(self) -> Iterator[Gap]:
        """Yield gaps where the models doubt what they found, and expect more in other tables."""
        confidences: dict[str, list[float]] = defaultdict(list)
        for thing in (each for each in self._classes if each.table.kind != "portal"):
            confidences[self._family(thing.broad_class)[-1]].append(thing.confidence)
        for family, own in confidences.items():
            at_stake = sum(self._chance(x, family) * len(new) for x, new in self._new.items())
            is_doubtful = fmean(own) < _DOUBTFUL and at_stake >= _SHARE_AT_STAKE * len(own)
            if is_doubtful and (best := self._likeliest(family)):
                lead = f"There may be more {local_name(family)} than {len(own)}. Likeliest is"
                yield self._placing("doubt", lead, best, family)

    def _large_tables(self) -> Iterator[Gap]:
        """Yield a gap for each large table that was left out.

        If the graph is empty, any is large.
        """
        size, bar = (_LARGE, _LOOKS_LIKE_NAMES) if self._classes else (0, _MAY_BE_NAMES)
        large = (x for x in self._new if len(self._new[x]) >= size and x.credibility >= bar)
        ranked = sorted(large, key=lambda x: -(x.chance + x.credibility / 4) * len(self._new[x]))
        for table in islice(filter(self._is_unshown, ranked), _MAX_TABLES):
            self._shown |= self._new[table]
            key, text = key_of(table).id, f"Left out is {describe_table(table, self._new[table])}"
            cls = local_name(table.best) if table.best and table.chance >= _MIN_CHANCE else "CLASS"
            yield Gap("table", text, self._commands.stored("teach", key, "--class", cls), [], key)

    def _empty_subclasses(self) -> Iterator[Gap]:
        """Yield gaps where things have only a broad class, and narrower ones have few or none."""
        for cls, count in Counter(self._classes.values()).most_common():
            below = [x for x in self._crop.placeable if cls in self._crop.lineage(x)[1:]]
            # Of several narrower classes, some are rightly small.
            most = 0 if below[1:] else _FEW * count
            lacking = [local_name(each) for each in below if self._counts[each] <= most]
            if lacking and count >= _MIN_NEW and len(below) <= MAX_EXPECTED:
                own = Counter(x.table for x, its in self._classes.items() if its == cls)
                table = own.most_common(1)[0][0]
                if table.kind in ("values", "portal") or table.taught or table.advised:
                    continue
                text = (
                    f"{counted(count, 'thing')} are only {local_name(cls)}, and may be "
                    f"{_either(lacking)}. Most are from {describe_table(table)}"
                )
                key = key_of(table).id
                is_mixed = own[table] < sum(thing.table is table for thing in self._classes)
                # One class for a mixed table would undo the subclasses that were found in it.
                fix = ("teach", key, "--class", "CLASS" if lacking[1:] else lacking[0])
                command = self._commands.stored(*(("collections", key) if is_mixed else fix))
                yield Gap("subclass", text, command, lacking, key)

    def _likeliest(self, family: str) -> Table | None:
        chances = {x: self._chance(x, family) for x in self._new if self._is_unshown(x)}
        near = (table for table, chance in chances.items() if chance >= _MIN_CHANCE)
        return max(near, key=lambda x: chances[x] * math.sqrt(len(self._new[x])), default=None)

    def _chance(self, table: Table, family: str) -> float:
        chances = table.chances or {table.unadvised_class: table.unadvised_chance}
        own = (x for cls, x in chances.items() if cls and self._family(cls)[-1] == family)
        return max(own, default=0)

    def _is_unshown(self, table: Table) -> bool:
        return 2 * len(self._shown & self._new[table]) < len(self._new[table])

    def _placing(self, kind: str, lead: str, table: Table, cls: str) -> Gap:
        self._shown |= self._new[table]
        name, key = local_name(cls), key_of(table).id
        command = self._commands.stored("teach", key, "--class", name)
        text = f"{lead} {describe_table(table, self._new[table])}"
        text += ", which the advisor refused" * (table.advised == REJECTED)
        return Gap(kind, text, command, [name], key)


def _either(names: Sequence[str]) -> str:
    rest = names[_MAX_NAMED:]
    *first, last = [*names[:_MAX_NAMED], *[f"any of {len(rest)} more"] * bool(rest)]
    return f"{', '.join(first)} or {last}" if first else last
