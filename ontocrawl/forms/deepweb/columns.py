"""The columns of results: which property the models gave each, and which a query needs."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from ontocrawl.forms.deepweb.query import Condition, as_amount, kind_of
from ontocrawl.forms.options import MONEY
from ontocrawl.forms.words import is_only, says, spelled
from ontocrawl.graph.findings import Findings
from ontocrawl.mapping.values.columns import FactSource, SourceKey, label_id, layout_of, sources_of
from ontocrawl.mapping.values.destinations import Destinations
from ontocrawl.mapping.values.meanings import Meanings
from ontocrawl.mapping.values.reading import ValueReader as ValueReader
from ontocrawl.ontology.model import Property
from ontocrawl.site.fact_model import Reference
from ontocrawl.site.fields import cells_of
from ontocrawl.site.model import Mention
from ontocrawl.text.lemmas import lemma
from ontocrawl.text.similarity import phrase_similarity
from ontocrawl.text.vocabulary import english_words

NAMES = "name"
"""The id of the column that names the results."""
MOSTLY = 0.8
MIN_ROWS = 3
"""Fewer amounts do not show the size of a column's values."""
_OF_TEXTS = ("label", "plain", "piece")
_FRACTIONAL = ("decimal", "float", "double")
_CLEAR_LEAD = 0.1


@dataclass(eq=False)
class ResultColumn:
    id: str
    heading: str
    prop: str
    """Empty if it was given none."""
    is_listed: bool
    """False if only the results' own pages show it."""
    texts: list[str] = field(default_factory=list)
    values: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    """What its texts are as values of each property that is asked about."""

    @property
    def is_money(self) -> bool:
        signed = sum(bool(MONEY.search(text)) for text in self.texts)
        return signed >= MOSTLY * len(self.texts) or bool(MONEY.search(self.heading))

    def share(self, condition: Condition) -> float:
        """Return the share of its cells that fulfil a condition."""
        return sum(map(condition.holds, self.values[condition.prop.iri])) / len(self.texts)


def result_columns(findings: Findings, cls: str, asked: Sequence[Property]) -> list[ResultColumn]:
    vocabulary, site = findings.vocabulary, findings.site
    layouts: dict[object, list[Mention]] = defaultdict(list)
    for thing in findings.things.all:
        if vocabulary.ontology.is_a(thing.broad_class, cls):
            for mention in (x for x in thing.mentions if x.row or x.page is x.host):
                layouts[layout_of(mention)].append(mention)
    meanings = Meanings(Destinations(cls, vocabulary), vocabulary)
    usable, reader = meanings.destinations.by_property, ValueReader(site, vocabulary)
    columns: dict[str, ResultColumn] = {}
    for mentions in sorted(layouts.values(), key=lambda each: not each[0].row):
        is_listed = bool(mentions[0].row)
        if is_listed:
            own = "".join(prop.iri for prop in vocabulary.name_properties(cls))
            heading = mentions[0].column.key.label
            names = columns.setdefault(NAMES, ResultColumn(NAMES, heading, own, is_listed))
            names.texts += (mention.name for mention in mentions)
            names.values |= {prop.iri: names.texts for prop in asked if prop.datatypes}
        sources = (x for x in sources_of(mentions, meanings, site) if x.key.how in _OF_TEXTS)
        for source, given in (*_taught(mentions), *((x, _property_of(x)) for x in sources)):
            new = ResultColumn(source.id, source.key.label, given, is_listed)
            column = columns.setdefault(source.id, new)
            for mention, (fact, *_) in source.facts.items():
                column.texts += filter(None, [fact.text])
                for iri in {prop.iri for prop in asked} & usable.keys():
                    read = reader.values(usable[iri], fact, mention.host)[:1]
                    column.values[iri] += (
                        x.name if isinstance(x, Reference) else x.value for x in read
                    )
    return [column for column in columns.values() if column.texts]


def _taught(mentions: Sequence[Mention]) -> Iterator[tuple[FactSource, str]]:
    for name, role in (mentions[0].roles or {}).items():
        cells = {x: facts for x in mentions if (facts := cells_of(x).get(name))}
        yield FactSource(SourceKey("label", name, 0), label_id("label", name), cells), role


def _property_of(source: FactSource) -> str:
    return next(iter(Counter(_properties_of(source)).most_common(1)), ("",))[0]


def _properties_of(source: FactSource) -> Iterator[str]:
    for mention, facts in source.facts.items():
        quotes = {fact.quote for fact in facts}
        attributes = (*mention.attributes, *(x for part in mention.parts for x in part.attributes))
        yield from (each.property for each in attributes if each.quote in quotes)
        yield from (each.property for each in mention.references if each.fact.quote in quotes)


def likeness(heading: str, prop: Property) -> float:
    words = [lemma(word, "en") for word in spelled(heading).split()]
    return max((phrase_similarity(words, own) for own in english_words(prop)), default=0.0)


def column_for(
    condition: Condition, columns: Sequence[ResultColumn], others: Sequence[Property]
) -> ResultColumn | None:
    """Return the column without a property that a condition must be about, if there plainly is one.

    A text shows itself. An amount shows its type and its size, which the user knows to be right.
    `others` are the class's properties, of which one may suit the column's heading better.
    """
    prop, given = condition.prop, {column.prop for column in columns}
    rivals = [x for x in others if x.iri not in given and kind_of(x) == condition.kind]
    priced = [x for x in columns if not x.prop and x.is_money] if _is_money(prop) else []
    scored = []
    for column in (each for each in columns if not each.prop):
        own = likeness(column.heading, prop)
        if condition.kind == "text":
            if column.share(condition) > (0.5 if condition.operator == "contains" else 0):
                scored.append((column.share(condition) + own, column))
        elif priced and column not in priced:
            continue
        elif (fit := _fit(condition, column)) and not any(
            likeness(column.heading, rival) > own + 2 * _CLEAR_LEAD for rival in rivals
        ):
            scored.append((fit + own, column))
    scored.sort(key=lambda pair: -pair[0])
    is_close = scored[1:] and scored[0][0] - scored[1][0] < _CLEAR_LEAD
    is_doubtful = is_close and scored[0][1].heading != scored[1][1].heading
    return scored[0][1] if scored and not is_doubtful else None


def amounts_in(column: ResultColumn, condition: Condition) -> list[Decimal]:
    read = (as_amount(text, condition.kind) for text in column.values[condition.prop.iri])
    return sorted(amount for amount in read if amount is not None)


def _fit(condition: Condition, column: ResultColumn) -> float:
    """Score from 0 to 1 how near the amount that is asked lies to a column's amounts."""
    amounts = amounts_in(column, condition)
    if len(amounts) < MOSTLY * len(column.texts) or is_only(column.heading, "id"):
        return 0.0
    if condition.kind == "date":
        return 1.0
    if any(sum(map(str.isalpha, text)) > len(text) * 0.7 for text in column.texts):
        return 0.0  # a number among words
    if column.is_money and _is_money(condition.prop):
        return 1.0
    if len(amounts) < MIN_ROWS:
        return 0.0
    low, high = amounts[0], amounts[-1]
    room = max(high - low, abs(high) / len(amounts) ** 2) or 1
    outside = min(max(low - asked, asked - high, Decimal(0)) for asked in condition.amounts)
    has_fractions = any(amount % 1 for amount in amounts)
    takes_fractions = any(each.endswith(_FRACTIONAL) for each in condition.prop.datatypes)
    is_of_its_type = has_fractions == takes_fractions and not column.is_money
    return max(0.0, 1 - float(outside / room)) * (1.0 if is_of_its_type else 0.6)


def _is_money(prop: Property) -> bool:
    return any(says(text, "currency") for text in (prop.name, *(x.text for x in prop.labels)))
