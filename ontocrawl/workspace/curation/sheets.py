"""Collections as a reviewer sees them: the doubt about each, its reasons, and sample rows."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

from ontocrawl.errors import InputError
from ontocrawl.graph.findings import Findings
from ontocrawl.graph.gaps.unplaced import title_of
from ontocrawl.lessons import NAME, REJECTED, CollectionKey
from ontocrawl.mapping.keys import key_of
from ontocrawl.site.fields import cells_of
from ontocrawl.site.model import Mention, Table
from ontocrawl.text.names import name_key
from ontocrawl.workspace.curation.portal import Reading, StoredPortal
from ontocrawl.workspace.explanation.scores import decided_by, points, verdict

SAMPLE_ROWS = 5
MAX_COLUMNS = 12
_SURVEYED_ROWS = 30
_MIN_FILLED = 0.25
_LEAST_CHANCE = 0.15
"""That a placed collection is wrong: a site may use one of our words for something else."""
_SHOWN_BEFORE = 0.2
"""What is left of the doubt about names that a more doubtful collection has too."""
_KINDS = {
    "list": "list",
    "pages": "page set",
    "menu": "menu",
    "markup": "embedded data",
    "values": "values of a relation",
    "portal": "the portal itself",
    "rule": "rule",
}
_sheets: WeakKeyDictionary[Reading, list["Sheet"]] = WeakKeyDictionary()


class Column(NamedTuple):
    id: str
    title: str
    cells: list[str]
    """One for each sample row."""
    role: str
    """What a lesson says that it is."""
    property: str
    """The property that its values go to now."""
    by: str
    """Who said so: "taught", "advised", "guessed" by a search, or else empty."""


@dataclass(eq=False)
class Sheet:
    collection: Table
    findings: Findings
    iris: list[str]
    """The entities that its members are part of."""
    doubt: float = 0.0

    @property
    def key(self) -> CollectionKey:
        return key_of(self.collection)

    @property
    def kind(self) -> str:
        return _KINDS[self.collection.kind]

    @cached_property
    def title(self) -> str:
        collection = self.collection
        if collection.kind == "pages":
            return "Pages in " + re.sub(r"/0(?=/|$)", "/…", self.key.title)
        is_listed = collection.kind == "list" and collection.mentions
        return (title_of(collection) if is_listed else "") or self.key.title or self.key.page

    @cached_property
    def names(self) -> list[str]:
        return list(dict.fromkeys(member.name for member in self.collection.mentions))

    @property
    def size(self) -> int:
        """Namesakes count where they are known to be different things."""
        return max(len(self.names), len(self.iris))

    @property
    def name_header(self) -> str:
        headers = (text for row in self.rows[:1] for text in row.cues.get("label", ()))
        return next(filter(None, headers), "Name")

    @property
    def state(self) -> str:
        if self.collection.taught:
            return "rejected" if self.collection.taught == REJECTED else "taught"
        if self.collection.advised and self.collection.cls:
            return "advised"
        return "placed" if self.collection.cls else "unplaced"

    @property
    def takes_lessons(self) -> bool:
        """Whether it can be given a class and columns; any can be rejected."""
        return self.collection.kind not in ("values", "portal", "rule")

    @property
    def verdict(self) -> str:
        return verdict(self.collection)

    @property
    def reasons(self) -> Iterator[str]:
        return points(self.collection)

    @cached_property
    def rows(self) -> list[Mention]:
        members = list({member.name: member for member in self.collection.mentions}.values())
        return members[:: max(1, len(members) // SAMPLE_ROWS)][:SAMPLE_ROWS]

    @cached_property
    def columns(self) -> list[Column]:
        """Those that lessons name, then the best filled; in the order of the page."""
        members = self.collection.mentions
        spread = members[:: len(members) // _SURVEYED_ROWS + 1]
        surveyed = list(dict.fromkeys([*self.rows, *spread]))
        tables = [cells_of(member) for member in surveyed]
        roles = {x.part: x.answer for x in self.collection.lessons if x.topic == "column"}
        filled = Counter(column for table in tables for column in table)
        firsts = {column: cells[0] for table in reversed(tables) for column, cells in table.items()}

        def merit(column: str) -> tuple[bool, bool, int]:
            varies = len({t[column][0].text for t in tables if column in t}) > 1
            return column in roles, varies + (firsts[column].how == "label") > 0, filled[column]

        least = max(min(2, len(tables)), _MIN_FILLED * len(tables))
        usual = (c for c in filled if c in roles or filled[c] >= least)
        chosen = set(sorted(usual, key=merit, reverse=True)[:MAX_COLUMNS])
        read = {x: "" if roles.get(x) == NAME else _property_of(x, surveyed) for x in chosen}
        return [
            Column(
                column,
                firsts[column].label or column,
                ["; ".join(f.text for f in t.get(column, ())) for t in tables[: len(self.rows)]],
                roles.get(column, ""),
                read[column],
                "taught"
                if column in roles
                else decided_by(read[column], surveyed, self.findings.advice),
            )
            for column in filled
            if column in chosen
        ]


def _property_of(column: str, members: list[Mention]) -> str:
    found: Counter[str] = Counter()
    for member in members:
        facts = cells_of(member).get(column, [])
        quotes = {text for fact in facts for text in (fact.quote, fact.text[:200])}
        attributes = (*member.attributes, *(a for part in member.parts for a in part.attributes))
        found.update(each.property for each in attributes if each.quote in quotes)
        found.update(
            each.property
            for each in member.references
            if any(f.at == each.fact.at and each.fact.text in f.text for f in facts)
        )
    return next((prop for prop, _ in found.most_common(1)), "")


def sheets_of(portal: StoredPortal) -> list[Sheet]:
    """The largest doubt first."""
    reading = portal.reading
    if reading not in _sheets:
        _sheets[reading] = _ranked(reading.findings)
    return _sheets[reading]


def find_sheet(portal: StoredPortal, wanted: str) -> Sheet:
    for sheet in sheets_of(portal):
        if sheet.key.id == wanted:
            return sheet
    raise InputError(f"{portal.name} has no collection {wanted!r}")


def _ranked(findings: Findings) -> list[Sheet]:
    owners = {member: thing for thing in findings.things.all for member in thing.mentions}
    sheets, at_stake = [], {}
    tables = dict.fromkeys((*findings.tables, *(each.table for each in findings.rules)))
    for collection in (each for each in tables if each.mentions or each.lessons):
        things = list(dict.fromkeys(owners[m] for m in collection.mentions if m in owners))
        sheets.append(sheet := Sheet(collection, findings, [thing.iri for thing in things]))
        if collection.cls:
            names = [thing.name for thing in things if thing.table is collection]
        else:
            found = findings.things
            names = [
                m.name for m in collection.mentions if not (found.at(m.link) or found.named(m.name))
            ]
        at_stake[sheet] = set() if collection.taught else set(map(name_key, names))
        sheet.doubt = _chance_of_error(collection) * math.sqrt(max(0, len(at_stake[sheet]) - 1))
    shown: set[str] = set()
    for sheet in sorted(sheets, key=lambda each: -each.doubt):
        if 2 * len(at_stake[sheet] & shown) > len(at_stake[sheet]):
            sheet.doubt *= _SHOWN_BEFORE
        else:
            shown |= at_stake[sheet]
    return sorted(sheets, key=lambda each: (-each.doubt, -len(each.names)))


def _chance_of_error(collection: Table) -> float:
    if collection.cls:
        return max(_LEAST_CHANCE, 1 - collection.chance)
    return max(collection.chance, collection.credibility / 2)
