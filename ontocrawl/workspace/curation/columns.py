"""A collection's columns, and the cells of its rows."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ontocrawl.lessons import NAME
from ontocrawl.mapping.rules import label_for
from ontocrawl.site.fact_model import Fact
from ontocrawl.site.fields import cells_of
from ontocrawl.site.model import Mention
from ontocrawl.text.text import shortened, tidy
from ontocrawl.workspace.curation.sheets import Sheet, SheetRow
from ontocrawl.workspace.explanation.scores import decided_by

_SURVEYED_ROWS, _SAMPLED_CELLS = 100, 10
_MIN_FILLED = 0.25


class SheetColumn(NamedTuple):
    id: str
    label: str
    """What the site calls it, if anything."""
    example: str
    role: str
    """What a lesson says that it is."""
    property: str
    """The property that its values go to now."""
    by: str
    """Who chose the property: "taught", "advised", "guessed" by a search, or else empty."""
    is_minor: bool
    """Whether few rows have it, or all have the same text there."""
    is_by_rule: bool


def cells_in(row: SheetRow) -> dict[str, str]:
    """Return a row's texts by the ids of their columns."""
    found = {x: facts for each in reversed(row.mentions) for x, facts in cells_of(each).items()}
    return {column: "; ".join(fact.text for fact in facts) for column, facts in found.items()}


def column_in_words(column: SheetColumn) -> str:
    if column.label:
        return f"the column “{shortened(tidy(column.label), 40)}”"
    return f"the column with “{shortened(tidy(column.example), 40)}”"


def columns_of(sheet: Sheet, rows: Sequence[SheetRow] | None = None) -> list[SheetColumn]:
    """Return the columns of some rows, in page order. By default, the rows are a wide sample."""
    rows = surveyed_rows(sheet) if rows is None else rows
    cells: dict[str, list[tuple[Mention, list[Fact]]]] = {}
    filled: Counter[str] = Counter()
    for row in rows:
        own = [
            (x, mention, facts)
            for mention in row.mentions
            for x, facts in cells_of(mention).items()
        ]
        filled.update({column for column, _, _ in own})
        for column, mention, facts in own:
            cells.setdefault(column, []).append((mention, facts))
    roles = {x.part: x.answer for x in sheet.collection.lessons if x.topic == "column"}
    least, columns = max(min(2, len(rows)), _MIN_FILLED * len(rows)), []
    for column, found in cells.items():
        first, role = found[0][1][0], roles.get(column, "")
        prop = "" if role == NAME else _property_of(found, sheet, is_taught=bool(role))
        by = "taught" if role else decided_by(prop, (x for x, _ in found), sheet.findings.advice)
        varies = first.how == "label" or len({facts[0].text for _, facts in found}) > 1
        is_usual = (varies and filled[column] >= least) or (
            first.how == "label" and filled[column] > 1
        )
        is_by_rule = first.label in map(label_for, found[0][0].rules or ())
        is_minor = not (role or prop or is_by_rule or (is_usual and first.how != "piece"))
        columns.append(
            SheetColumn(column, first.label, first.text, role, prop, by, is_minor, is_by_rule)
        )
    return columns


def surveyed_rows(sheet: Sheet) -> list[SheetRow]:
    return sheet.rows[:: len(sheet.rows) // _SURVEYED_ROWS + 1]


def properties_from(mention: Mention, facts: Sequence[Fact]) -> list[str]:
    """Return the property of each value that a mention has from these facts."""
    quotes = {text for fact in facts for text in (fact.quote, fact.text[:200])}
    attributes = (*mention.attributes, *(x for part in mention.parts for x in part.attributes))
    return [each.property for each in attributes if each.quote in quotes] + [
        each.property
        for each in mention.references
        if any(fact.at == each.fact.at and each.fact.text in fact.text for fact in facts)
    ]


def _property_of(
    cells: Sequence[tuple[Mention, Sequence[Fact]]], sheet: Sheet, *, is_taught: bool
) -> str:
    """Return the property of most of a column's values, else of the relations to what it names."""
    found = Counter(prop for cell in cells for prop in properties_from(*cell))
    findings, sample = sheet.findings, () if found or is_taught else cells[:_SAMPLED_CELLS]
    for mention, facts in sample:
        thing, texts = sheet.stakes.owners.get(mention), {fact.text for fact in facts}
        related = findings.relations.of(thing) if thing else ()
        found.update(x.property for x in related if findings.by_iri[x.target].name in texts)
    return next((prop for prop, _ in found.most_common(1)), "")
