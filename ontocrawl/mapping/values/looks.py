"""What a column's values look like, whatever the ontology."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import cache
from statistics import fmean

from ontocrawl.mapping.values.columns import WHOLE, FactColumn
from ontocrawl.memo import remembered
from ontocrawl.page.model import ASIDE, HEADING, HIDDEN, ITALIC
from ontocrawl.site.fact_model import ABOVE, Fact
from ontocrawl.site.model import Mention, Traits
from ontocrawl.site.shapes import TEXT, is_prose, shapes_in
from ontocrawl.text import wordnet
from ontocrawl.text.glossary import to_english
from ontocrawl.text.languages import in_any_language
from ontocrawl.text.lemmas import lemma
from ontocrawl.text.locales import kinds_of_proper_name
from ontocrawl.text.name_kinds import kinds_of_name
from ontocrawl.text.names import split_names
from ontocrawl.text.naming import names_agree
from ontocrawl.text.text import plain

FactCells = Sequence[tuple[Mention, list[Fact]]]
_KINDS_OF_NOUN = {
    "role": ("person",),
    "venue": ("publication", "conference", "proceedings"),
    "organisation": ("organization",),
}
_FAR = 400
"""A value this many spans from the page's name is as far from it as can be."""
_MIN_COVERAGE = 0.4


def shape_shares(column: FactColumn, cells: FactCells) -> Traits:
    """Return, for each shape, the share of a column's cells that have only that shape."""
    if column.shape not in (WHOLE, TEXT):
        return {column.shape: 1.0}
    found: Counter[str] = Counter()
    for mention, facts in cells:
        fact = next((each for each in facts if each.text), facts[0])
        if column.shape == TEXT:
            found.update(_sorts(fact.text, mention.host.locale))
        else:
            shown = fact._replace(image="") if fact.text else fact
            shapes = shapes_in(shown, mention.host.locale)
            found.update({x for x, text in shapes if 2 * len(text) > len(fact.text) and x != TEXT})
    looks = {shape: min(1.0, count / len(cells)) for shape, count in found.items() if count}
    # A few that are plainly journals or firms tell what the others are.
    return {x: math.sqrt(y) if x in ("venue", "organisation") else y for x, y in looks.items()}


def traits_of(column: FactColumn, cells: FactCells, mentions: int) -> Traits:
    """Return a column's traits. `mentions` counts the mentions that might have had it."""
    source, firsts = column.source, [facts[0] for _, facts in cells]
    coverage = len(cells) / len(source.sample) * len(source.facts) / mentions
    distinct = len({tuple(fact.text for fact in facts) for _, facts in cells})
    on_pages = fmean(not mention.row or source.key.how in ABOVE for mention, _ in cells)
    return {
        "rare": max(0.0, 1 - coverage / _MIN_COVERAGE),
        "coverage": coverage,
        "constant": (distinct == 1 and len(cells) > 3)
        * max(on_pages, 0.2 * (column.shape != "price")),
        "few different": 1 - distinct / len(cells),
        "several a thing": fmean(min(1, math.log(len(facts), 5)) for _, facts in cells),
        "hidden": fmean(bool(fact.style & HIDDEN) for fact in firsts),
        "italic": fmean(bool(fact.style & ITALIC) for fact in firsts),
        "aside": fmean(bool(fact.style & ASIDE) for fact in firsts),
        "a heading": fmean(bool(fact.style & HEADING) for fact in firsts),
        "prose": fmean(len(fact.text) > 60 and is_prose(fact.text) for fact in firsts),
        "linked": fmean(bool(fact.links) for fact in firsts),
        "far": fmean(distance(facts[0], mention) for mention, facts in cells),
        "first": fmean(facts[0].at == _first_place(mention) for mention, facts in cells),
        "its own name": fmean(_repeats_the_name(facts[0].text, x.name) for x, facts in cells),
        "no value": fmean(map(_is_no_value, firsts)),
    }


def distance(fact: Fact, mention: Mention) -> float:
    """Return how far a fact is from its page's name, from 0 to 1.

    What a page says of its subject comes soon after the name.
    """
    if mention.row or fact.at < 0:
        return 0.0
    gap = fact.at - (name.start if (name := mention.host.name_line) else 0)
    return min(1.0, (gap if gap >= 0 else -4 * gap) / _FAR)


@remembered
def nouns_in(text: str, code: str) -> tuple[str, ...]:
    """Return the last word of each short part of a text, in English."""
    parts = [plain(part).split() for part in split_names(text)[:3]]
    return tuple(_in_english(words[-1], code) for words in parts if 0 < len(words) < 4)


def _in_english(word: str, code: str) -> str:
    return next(iter(to_english(code).get(lemma(word, code), ())), lemma(word, "en"))


def _first_place(mention: Mention) -> int:
    """Return the position of the first words after a mention's name."""
    name = mention.host.name_line
    start = name.start if name and not mention.row else -2
    texts = (x for x in mention.facts if x.how in ("plain", "label") and plain(x.text))
    return next(
        (x.at for x in texts if (x.at > start or x.at == -1) and x.text != mention.name), -9
    )


def _repeats_the_name(text: str, name: str) -> bool:
    return len(name) / 2 < len(text) < len(name) + 25 and names_agree(text, name)


def _is_no_value(fact: Fact) -> bool:
    kinds = "function_words", "honorifics", *["controls"] * bool(fact.links)
    return any(plain(fact.text) in in_any_language(kind) for kind in kinds)


@remembered
def _sorts(text: str, locale: str) -> frozenset[str]:
    words, kinds = plain(text).split()[:12], kinds_of_name(text[:80])
    nouns = (_in_english(word, locale.partition("-")[0]) for word in words if len(word) > 3)
    found = {sort for noun in nouns for sort in _sorts_of_noun(noun)}
    proper = {kinds_of_proper_name(locale).get(plain(name)) for name in split_names(text)}
    found |= {kind for kind in proper if kind and len(proper) == 1}
    found |= {"organisation"} if kinds.organisation > 0.6 else set()
    return frozenset(found | ({"place"} if kinds.place > 0.6 else set()))


@remembered
def _sorts_of_noun(noun: str) -> list[str]:
    above = {each for sense in wordnet.senses(noun)[:1] for each in wordnet.path_to_root(sense)}
    return [sort for sort in _KINDS_OF_NOUN if not above.isdisjoint(_senses(sort))]


@cache
def _senses(sort: str) -> set[int]:
    return {sense for noun in _KINDS_OF_NOUN[sort] for sense in wordnet.senses(noun)[:1]}
