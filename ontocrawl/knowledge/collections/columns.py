"""Which column of a list holds its records' names."""

from collections import defaultdict
from statistics import fmean

from ontocrawl.knowledge.collections.pools import Row
from ontocrawl.knowledge.collections.traits import is_term
from ontocrawl.knowledge.naming import is_name, is_sentence
from ontocrawl.knowledge.site import Site, SitePage
from ontocrawl.knowledge.weights import MIN_NAMING
from ontocrawl.matching.languages import in_any_language
from ontocrawl.matching.names import name_key, personal
from ontocrawl.matching.text import plain
from ontocrawl.matching.vocabulary import Vocabulary
from ontocrawl.page.model import HEADING, STRONG, UNSEEN, Column, Span

SAMPLE = 60
MIN_SECOND_CHOICE = 0.4
"""Of the best column's merit."""


def name_columns(rows: list[Row], site: Site, vocabulary: Vocabulary) -> list[Column]:
    """The best column, and a second if only one of the two holds people's names."""
    sample = rows[:: len(rows) // SAMPLE + 1]
    values: dict[Column, list[tuple[Span, int]]] = defaultdict(list)
    for row in sample:
        firsts: dict[int, Span] = {}
        for span in row.record.fields:
            if is_name(span.text) or (span.text and site.page_at(span.link)):
                firsts.setdefault(span.slot, span)
        shown = 0
        for slot, span in firsts.items():
            values[row.region.columns[slot]].append((span, shown))
            shown += not span.style & UNSEEN
    distinct_rows = len({row.record.text for row in sample})
    merits = {
        column: _merit(found, rows[0].page, site, vocabulary)
        * len(found)
        / len(sample)
        * (0.2 + 0.8 * min(1, len({span.text for span, _ in found}) / distinct_rows))
        * _header_factor(column.header, vocabulary, rows[0].page.language)
        for column, found in values.items()
        if 2 * len(found) >= len(sample)
    }
    ranked = sorted(merits, key=lambda column: -merits[column])
    code = rows[0].page.language
    people = {c: fmean(personal(span.text, code) for span, _ in values[c]) > 0.7 for c in ranked}
    others = (
        column
        for column in ranked[1:]
        if people[column] != people[ranked[0]]
        and merits[column] >= MIN_SECOND_CHOICE * merits[ranked[0]]
    )
    return ranked[:1] + list(others)[:1]


def _merit(
    found: list[tuple[Span, int]], host: SitePage, site: Site, vocabulary: Vocabulary
) -> float:
    def merit(span: Span, fields_before: int) -> float:
        page = site.page_at(span.link)
        points = 1 + 1.6 * bool(span.style & HEADING) + 0.7 * bool(span.style & STRONG)
        points += 0.8 * bool(span.link) + 0.8 / (1 + fields_before)
        points += 0.6 * bool(page and name_key(page.name) == name_key(span.text))
        points += 3.0 * (name_key(span.text) in vocabulary.known)
        letters = sum(map(str.isalpha, span.text)) / len(span.text)
        points *= min(1.0, letters / 0.6) * (0.3 if "@" in span.text or "://" in span.text else 1)
        points *= 0.4 if is_sentence(span.text) and not span.link else 1
        points *= 0.6 if len(span.text) < 6 and span.text.isupper() else 1
        points *= 1 if is_name(span.text) and not is_term(span.text, host, vocabulary) else 0.3
        return points * (0.35 if span.style & UNSEEN else 1)

    return fmean(merit(*each) for each in found)


def _header_factor(header: str, vocabulary: Vocabulary, language: str) -> float:
    if plain(header) in in_any_language("name_labels"):
        return 2.5
    names_class = vocabulary.classes(language).best(header)
    names_property = vocabulary.properties(language).best(header)
    if names_class >= MIN_NAMING:
        return 1.5 if names_property >= names_class else 2.0
    return 0.4 if names_property >= MIN_NAMING else 1.0
