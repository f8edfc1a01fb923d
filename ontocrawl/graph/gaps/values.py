"""Properties that got nothing, and texts that could not be read as their values."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from ontocrawl.graph.findings import Findings
from ontocrawl.graph.gaps.model import Commands, Gap
from ontocrawl.graph.gaps.unplaced import describe_table
from ontocrawl.mapping.keys import key_of
from ontocrawl.ontology.model import Property, local_name
from ontocrawl.site.fact_model import properties_in
from ontocrawl.site.model import Table
from ontocrawl.text.text import counted, shortened

_MAX_PROPERTIES, _MAX_NAMED = 40, 12
_MIN_SCORE, _MAX_GUESSES = -2.5, 4
"""In log-odds."""


def unread_values(findings: Findings, commands: Commands) -> Iterator[Gap]:
    unread = findings.unread()
    first = {each.property: each for each in reversed(unread)}
    for prop, count in Counter(each.property for each in unread).most_common():
        one, name = first[prop], local_name(prop)
        text = (
            f"{counted(count, 'text')} could not be read as {name}, "
            f'such as "{shortened(one.text, 60)}" on {one.page}'
        )
        text += ". A rule's pattern can pick the value out of that page's HTML"
        yield Gap("value", text, commands.stored("explain", one.page, "--save-page", "page.html"))


def empty_properties(findings: Findings, commands: Commands) -> Iterator[Gap]:
    crop, family = findings.vocabulary.crop, findings.vocabulary.family
    things = [x for x in findings.things.all if x.table.kind not in ("values", "portal")]
    filled = {x.property for thing in findings.things.all for x in findings.relations.of(thing)}
    for thing in findings.things.all:
        filled |= properties_in(thing.attributes, thing.parts)
    tables: dict[str, Counter[Table]] = defaultdict(Counter)
    for thing in things:
        tables[family(thing.broad_class)[-1]][thing.table] += 1
    for cls, sizes in tables.items():
        own = {p for table in sizes for p in crop.properties_of(str(table.cls))}
        empty = sorted((p for p in own if p.iri not in filled), key=lambda p: p.iri)
        guesses = sorted(_guesses(empty, findings, cls), key=lambda guess: -guess[0])
        for _, prop, table, column, sample in guesses[:_MAX_GUESSES]:
            key, text = key_of(table).id, f"No {local_name(cls)} has {prop.name}"
            text += f'. Its likeliest column, with "{shortened(sample, 40)}", is in '
            text += describe_table(table)
            command = commands.stored("teach", key, "--map", f"{column}={prop.name}")
            yield Gap("property", text, command, collection=key)
            empty.remove(prop)
        made = [p.name for p in empty if crop.ontology.is_made_for(p, cls)]
        if made and len(own) <= _MAX_PROPERTIES:
            key = key_of(table := sizes.most_common(1)[0][0]).id
            named = ", ".join(made[:_MAX_NAMED]) + " and more" * bool(made[_MAX_NAMED:])
            text = f"No {local_name(cls)} has {named}. Most are from {describe_table(table)}"
            yield Gap("property", text, commands.stored("collections", key), collection=key)


def _guesses(
    empty: list[Property], findings: Findings, family: str
) -> Iterator[tuple[float, Property, Table, str, str]]:
    """Yield, for each property, the column that came nearest to getting it."""
    tables = (x for x in findings.tables if x.cls and findings.vocabulary.are_kin(x.cls, family))
    near = [(x, table) for table in tables for each in table.mentions for x in each.near_misses]
    for prop in empty:
        own = [
            pair for pair in near if pair[0].property == prop.iri and pair[0].score >= _MIN_SCORE
        ]
        if own:
            miss, table = max(own, key=lambda pair: pair[0].score)
            yield miss.score, prop, table, miss.column, miss.text
