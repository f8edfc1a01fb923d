"""Collections as a reviewer sees them: their rows, and what is at stake in each."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

from ontocrawl.errors import InputError
from ontocrawl.graph.findings import Findings
from ontocrawl.graph.gaps.unplaced import title_of
from ontocrawl.graph.things import Thing
from ontocrawl.lessons import REJECTED, CollectionKey, Lesson
from ontocrawl.mapping.keys import addresses_of, key_of
from ontocrawl.site.model import Mention, Table
from ontocrawl.site.tables import complete_tables
from ontocrawl.workspace.curation.portal import Reading, StoredPortal
from ontocrawl.workspace.curation.stakes import Stakes
from ontocrawl.workspace.explanation.scores import verdict

SAMPLE_ROWS = 5
_MAX_WORDS = 6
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


class SheetRow(NamedTuple):
    """One thing, or one name that gave none, with each place where the collection shows it."""

    mentions: list[Mention]
    thing: Thing | None

    @property
    def name(self) -> str:
        return self.mentions[0].name


@dataclass(eq=False)
class Sheet:
    collection: Table
    findings: Findings
    stakes: Stakes
    address: str = ""
    """A name for the collection which, unlike its id, stays the same when its rows change."""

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
    def doubt(self) -> float:
        return self.stakes.doubt(self.collection)

    @cached_property
    def names(self) -> list[str]:
        return list(dict.fromkeys(member.name for member in self.collection.mentions))

    @cached_property
    def iris(self) -> list[str]:
        """The entities that its members are part of."""
        return [row.thing.iri for row in self.rows if row.thing]

    @property
    def size(self) -> int:
        return len(self.rows)

    @property
    def name_header(self) -> str:
        headers = (x for row in self.collection.mentions[:1] for x in row.cues.get("label", ()))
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
    def clicked(self) -> dict[str, Lesson]:
        """The rules that were made by a click on its pages, by their properties."""
        rules, own = (each.checked for each in self.findings.rules), addresses_of(self.key)
        adding = (x for x in rules if x.rule.adds and x.rule.id.rpartition(" in ")[2] in own)
        return {each.properties[0]: each.lesson for each in adding}

    @property
    def words(self) -> list[str]:
        """The headings, titles and labels around its first row."""
        cues = self.collection.mentions[0].cues if self.collection.mentions else {}
        return list(dict.fromkeys(x for texts in cues.values() for x in texts))[:_MAX_WORDS]

    @cached_property
    def rows(self) -> list[SheetRow]:
        """One row for each thing.

        Namesakes are apart where they are known to be different things.
        """
        found: dict[Thing | str, list[Mention]] = defaultdict(list)
        for mention in self.collection.mentions:
            found[self.stakes.owners.get(mention) or mention.key].append(mention)
        return [SheetRow(own, None if isinstance(x, str) else x) for x, own in found.items()]

    def read_whole(self) -> None:
        """Read all rows.

        Of a collection that was left out, only a sample of pages had been read.
        """
        complete_tables([self.collection], self.findings.site)
        for name in ("rows", "names", "sample"):
            vars(self).pop(name, None)

    @cached_property
    def rows_left_out(self) -> list[SheetRow]:
        """The rows left out of a collection in the graph: odd ones, or read by a likelier one."""
        table, found = self.collection, defaultdict[str, list[Mention]](list)
        cells, keys = {x.cell for x in table.mentions}, {x.key for x in table.mentions}
        for column in table.columns if table.cls else ():
            for mention in (*column.mentions, *((column.rest and column.rest.mentions) or ())):
                if not (mention.cell in cells and mention.has_its_cell) and mention.key not in keys:
                    found[mention.key].append(mention)
        return [SheetRow(own, None) for own in found.values()]

    @cached_property
    def sample(self) -> list[SheetRow]:
        return self.rows[:: max(1, len(self.rows) // SAMPLE_ROWS)][:SAMPLE_ROWS]


def sheets_of(portal: StoredPortal, reading: Reading | None = None) -> list[Sheet]:
    """Return a portal's sheets, the largest doubt first."""
    reading = reading or portal.reading
    if reading not in _sheets:
        _sheets[reading] = sheets_in(reading.findings)
    return _sheets[reading]


def sheets_in(findings: Findings) -> list[Sheet]:
    tables = dict.fromkeys((*findings.tables, *(each.table for each in findings.rules)))
    stakes = Stakes(findings)
    sheets = [Sheet(each, findings, stakes) for each in tables if each.mentions or each.lessons]
    counts = Counter(x for sheet in sheets for x in set(addresses_of(sheet.key)))
    for sheet in sheets:
        own = addresses_of(sheet.key) if sheet.kind != "rule" else ()
        sheet.address = next((x for x in own if counts[x] == 1), sheet.key.id)
    return sorted(sheets, key=lambda each: (-each.doubt, -len(each.collection.names)))


def find_sheet(portal: StoredPortal, wanted: str, reading: Reading | None = None) -> Sheet:
    """Find a sheet by its id, or by an address that it has or had."""
    sheets = sheets_of(portal, reading)
    found = [x for x in sheets if x.key.id == wanted][:1]
    found = found or [x for x in sheets if wanted in addresses_of(x.key)]
    if len(found) != 1:
        raise InputError(f"{portal.name} has no collection {wanted!r}")
    found[0].read_whole()
    return found[0]
