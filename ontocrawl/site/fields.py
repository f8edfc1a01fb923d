"""Group a mention's facts into the columns that a user can name."""

from ontocrawl.site.fact_model import Fact
from ontocrawl.site.model import Mention
from ontocrawl.text.text import plain

_SHOWN = ("plain", "label", "heading", "markup", "meta", "shape", "piece")


def column_of(fact: Fact) -> str:
    """Return a fact's column: its label, or else a number for its place in the template.

    The result is empty for a fact that belongs in no column.
    """
    if fact.how not in _SHOWN or not fact.text:
        return ""
    return plain(fact.label) or f"#{fact.slot % 16**5:05x}{'p' * (fact.how == 'piece')}"


def column_named(written: str) -> str:
    return written if written.startswith("#") else plain(written)


def untaught_facts(mention: Mention) -> list[Fact]:
    """Return a mention's facts, except columns that a user has named and their units and links."""
    facts, roles = mention.facts, mention.roles
    if not roles:
        return facts
    lines = {fact.at for fact in facts if column_of(fact) in roles and fact.how != "piece"}
    facts = [fact for fact in facts if column_of(fact) or fact.at not in lines]
    return [fact for fact in facts if column_of(fact) not in roles]


def cells_of(mention: Mention) -> dict[str, list[Fact]]:
    cells: dict[str, list[Fact]] = {}
    for fact in mention.facts:
        if column := column_of(fact):
            cells.setdefault(column, []).append(fact)
    return cells
