"""What speaks for a column as a property's values: its words, its looks, and values known."""

from collections import Counter
from collections.abc import Iterator, Mapping

from ontocrawl.mapping.values.columns import LABELLED, WHOLE, FactColumn
from ontocrawl.mapping.values.destinations import Destination
from ontocrawl.mapping.values.looks import FactCells, nouns_in
from ontocrawl.mapping.values.meanings import LOOSELY, Matches, Meanings
from ontocrawl.mapping.values.witnesses import Keys, keys_of
from ontocrawl.site.fact_model import ABOVE
from ontocrawl.site.model import Mention, Traits
from ontocrawl.site.shapes import TEXT

Clues = Iterator[tuple[str, Matches]]
"""Features, each with its value for the properties that have it."""
MAX_FACTS = 8
_WELL_NAMED, _MIN_RESEMBLANCE, _MAX_OF_A_TYPE, _MAX_CHOICE = 0.8, 0.3, 3, 40
_ENDS = {"start": "start", "end": "end", "end date": "end", "end time": "end"}
_OF_ONE_THING = ("role", "venue", "organisation")
"""A heading over several things gives none of these."""


def strength(match: float) -> float:
    return min(1.0, max(0.0, (match - 0.4) / 0.6))


def by_words(column: FactColumn, cells: FactCells, named: Matches, meanings: Meanings) -> Clues:
    """Yield the properties that a column's label, or its element's HTML classes, speak for."""
    mention, (fact, *_) = cells[0]
    how, page = column.source.key.how, mention.host
    hint = Counter(facts[0].hint for _, facts in cells).most_common(1)[0][0] * (how not in LABELLED)
    if end := _ENDS.get(column.shape):
        for words in filter(None, (fact.label, *hint.split(", ")[:2])):
            whole, ended = (meanings.named(x, "hint", page) for x in (words, f"{words} {end}"))
            yield "named as an end", {x: strength(y) for x, y in ended.items() if x not in whole}
        return
    hinted = meanings.named(hint, "hint", page)
    if column.part == WHOLE:
        # Classes such as "publisher-box" say where a thing is, and seldom what a name in it is.
        hinted = {x: match for x, match in hinted.items() if x.kind != "relation"}
        if max((*named.values(), *hinted.values()), default=0) < _WELL_NAMED:
            kind = "key" if how == "script" else "label" if how in LABELLED else "hint"
            words, manner = (
                (hint.partition(",")[0], "hint") if kind == "hint" else (fact.label, how)
            )
            alike = meanings.resembling(words, manner, page).items()
            yield f"resembles its {kind}", {x: y for x, y in alike if y > _MIN_RESEMBLANCE}
    meant = meanings.for_shape(column.shape, page.language)
    for feature, matches in ((how, named), ("hint", hinted)):
        # A part has its field's label only for a property that wants just that part.
        wanting = (x for x in matches if not column.part or x in meant or _wants(x, column.shape))
        yield f"named by {feature}", {x: strength(matches[x]) for x in wanting}


def by_looks(
    column: FactColumn, cells: FactCells, looks: Traits, meanings: Meanings, *, is_person: bool
) -> Clues:
    shape, code = column.shape, cells[0][0].host.language
    if shape == WHOLE:
        is_short = all(len(facts[0].text) < _MAX_CHOICE for _, facts in cells)
        yield "is one of its choices", dict.fromkeys(meanings.destinations.choices * is_short, 1.0)
    elif shape == TEXT:
        yield from _by_sorts(column, cells, looks, meanings, is_person=is_person)
    else:
        matches = meanings.for_shape(shape.removeprefix("next "), code)
        if close := _close(matches):
            yield f"meant for {shape}", dict.fromkeys(close, 1.0)
            yield _second_choices(close)
        else:
            yield "loosely meant for its shape", {x: 1 / len(matches) for x in matches}
        if len(typed := meanings.of_type(shape)) <= _MAX_OF_A_TYPE:
            kind = "plain type" if shape in ("number", "website") else "type"
            yield f"only one of its {kind}", {x: 1 / len(typed) ** 2 for x in typed}


def agreeing(column: FactColumn, witnessed: Mapping[Mention, Keys], meanings: Meanings) -> Matches:
    """Score each property by how often a column has its known value, where that can be checked."""
    agreed: Counter[str] = Counter()
    checked: Counter[str] = Counter()
    for mention, known in witnessed.items():
        if known and (facts := column.facts_of(mention)[:MAX_FACTS]):
            shown = {key for fact in facts for key in keys_of(fact.text, mention.host.locale)}
            checked.update(known.keys())
            agreed.update(prop for prop, keys in known.items() if keys & shown)
    usable = meanings.destinations.by_property
    shares = {usable[x]: count / (checked[x] + 0.3) for x, count in agreed.items() if x in usable}
    return {destination: share for destination, share in shares.items() if share > 0.5}


def _by_sorts(
    column: FactColumn, cells: FactCells, looks: Traits, meanings: Meanings, *, is_person: bool
) -> Clues:
    """Yield the properties that suit a column's sort of words.

    The words may be of some sort even if none of them is known to be.
    """
    code, is_above = cells[0][0].host.language, column.source.key.how in ABOVE
    kinds: Counter[Destination] = Counter()
    for _, facts in cells:
        above = {x for noun in nouns_in(facts[0].text, code) for x in meanings.above(noun)}
        kinds.update(sorted(above, key=lambda x: x.prop.iri))  # the first wins a tie
    yield "kinds of its noun", {x: n / len(cells) for x, n in kinds.items() if 3 * n > len(cells)}
    possible = ["role"] if is_person else ["category", "venue"]
    for sort, share in (dict.fromkeys(possible, 0.0) | looks).items():
        if not (is_above and sort in _OF_ONE_THING):
            close = _close(meanings.for_shape(sort, code))
            yield f"meant for {sort}", dict.fromkeys(close, 1.0) if sort in possible else {}
            yield f"words of {sort}", dict.fromkeys(close, share)
            yield _second_choices(close)


def _close(matches: Matches) -> Matches:
    return {destination: match for destination, match in matches.items() if match > LOOSELY}


def _second_choices(close: Matches) -> tuple[str, Matches]:
    best = max(close.values(), default=0)
    return "another is meant for it more", {x: (best - y) ** 0.15 for x, y in close.items()}


def _wants(destination: Destination, shape: str) -> bool:
    """Whether a value of its type may be a part of a text, and this is that part."""
    types = " ".join(destination.datatypes).lower()
    return shape in ("date", "year", "time", "duration") and shape in types
