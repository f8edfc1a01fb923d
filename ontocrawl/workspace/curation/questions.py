"""How each of the user's classes stands, and the questions whose answers would change most."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from ontocrawl.graph.gaps.classes import MAX_EXPECTED
from ontocrawl.items import Entity
from ontocrawl.workspace.curation.portal import StoredPortal
from ontocrawl.workspace.curation.sheets import Sheet, sheets_of

_WORTH_ASKING = 0.5
"""The least doubt worth a question: about how many things the graph is expected to be wrong by."""
_MIN_CHANCE, _LIKELY, _SURE = 0.005, 0.2, 0.95


class SheetQuestion(NamedTuple):
    sheet: Sheet
    names: list[str]
    """The names that the answer would bring in or take out."""

    @property
    def likely_class(self) -> str | None:
        table = self.sheet.collection
        return table.cls or (table.best if table.chance >= _LIKELY / 2 else None)


def questions_of(portal: StoredPortal) -> list[Sheet]:
    """Return the collections that are worth a question, the weightiest first."""
    return [each for each in sheets_of(portal) if each.doubt >= _WORTH_ASKING]


def question_about(sheet: Sheet) -> SheetQuestion:
    sheet.read_whole()
    return SheetQuestion(sheet, sheet.stakes.names(sheet.collection))


@dataclass
class ClassStanding:
    cls: str
    counts: Counter[str] = field(default_factory=Counter)
    """Its entities, by their own classes."""
    missing: tuple[Sheet, float] | None = None
    """Of the collections that were left out, the likeliest to hold more of it, and its chance."""
    doubtful: tuple[Sheet, float] | None = None
    """Of the collections that gave it entities, the one with the largest doubt, and its chance."""


def class_standings(
    portal: StoredPortal, entities: Iterable[Entity], sheets: Iterable[Sheet]
) -> list[ClassStanding]:
    """Return each class's standing, the fullest first.

    Of a large ontology, only the classes that the site may have are listed.
    """
    crop, asked = portal.crop, {portal.crop.stand_in(each) for each in portal.crop.asked}

    def head_of(cls: str) -> str:
        lineage = portal.vocabulary.family(cls) if cls in crop.placeable else [cls]
        return next((each for each in crop.lineage(cls) if each in asked), lineage[-1])

    heads = dict.fromkeys(map(head_of, crop.placeable))
    expected = heads if len(heads) <= MAX_EXPECTED else asked
    found = {cls: ClassStanding(cls) for cls in expected}
    for cls, count in Counter(entity.type for entity in entities).items():
        found.setdefault(head := head_of(cls), ClassStanding(head)).counts[cls] = count
    promises: dict[str, float] = {}
    for sheet in (each for each in sheets if each.doubt and each.collection.chance):
        table = sheet.collection
        if table.cls and table.chance < _SURE and (own := found.get(head_of(table.cls))):
            own.doubtful = own.doubtful or (sheet, table.chance)
        for cls, chance in () if table.cls else table.chances.items():
            own, promise = found.get(head := head_of(cls)), sheet.doubt * chance / table.chance
            if own and own.counts:
                is_near = cls == table.best and chance >= _LIKELY / 2
            else:
                is_near = chance >= (_MIN_CHANCE if own else _LIKELY)
            if is_near and promise > promises.get(head, 0):
                promises[head] = promise
                found.setdefault(head, ClassStanding(head)).missing = sheet, chance
    return sorted(found.values(), key=lambda x: (-x.counts.total(), -promises.get(x.cls, 0), x.cls))
