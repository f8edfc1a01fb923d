"""Propose collections from pooled records: one for each column that could hold the names."""

from collections.abc import Iterator
from statistics import fmean

from ontocrawl.knowledge.collections.citations import Citation, read_citation
from ontocrawl.knowledge.collections.columns import name_columns
from ontocrawl.knowledge.collections.members import (
    Namer,
    cited_member,
    own_links_only,
)
from ontocrawl.knowledge.collections.pools import Pool, Row
from ontocrawl.knowledge.collections.traits import spoiled, weigh_traits
from ontocrawl.knowledge.model import Collection, Member
from ontocrawl.knowledge.site import Site
from ontocrawl.matching.vocabulary import Vocabulary
from ontocrawl.page.model import (
    HEADING,
    STRONG,
    TERM,
)

_MIN_RICH_FIELDS = 1.8
_MOSTLY = 0.7


def readings(pool: Pool, site: Site, vocabulary: Vocabulary) -> Iterator[Collection]:
    if not pool.rows or (
        not pool.rows[0].page.answers_for and _is_fact_sheet(pool.rows, site, vocabulary)
    ):
        return
    if cited := _as_citations(pool.rows):
        members = [cited_member(row, citation, site) for row, citation in cited]
        yield _collection(pool, members, vocabulary, {"prominent names": 1, "several fields": 1})
        return
    columns = name_columns(pool.rows, site, vocabulary)
    for column in columns:
        named = [(row, span) for row in pool.rows if (span := row.field(column))]
        namer = Namer(column, [span for _, span in named], site, vocabulary)
        if members := own_links_only([m for pair in named if (m := namer.member(*pair))], site):
            marked = fmean(bool(span.link or span.style & (HEADING | STRONG)) for _, span in named)
            traits = {
                "prominent names": marked or bool(column.header),
                "inside a thing's page": pool.is_inside_a_thing and not column.header,
                "names are sentences": spoiled(fmean(namer.is_sentence(span) for _, span in named)),
                "names are questions": fmean(span.text.endswith("?") for _, span in named) ** 2,
            }
            collection = _collection(pool, members, vocabulary, traits)
            collection.title = (
                column.header
                if vocabulary.classes(members[0].host.language).best(column.header)
                else collection.title
            )
            collection.layout = *pool.layout, column.path
            collection.has_other_name_column = len(columns) > 1
            yield collection


def _collection(
    pool: Pool, members: list[Member], vocabulary: Vocabulary, traits: dict[str, float]
) -> Collection:
    rows, first = pool.rows, members[0]
    is_rich = fmean(len(row.record.fields) for row in rows) >= _MIN_RICH_FIELDS
    title = next(iter(first.cues["heading"]), "") or first.host.name
    collection = Collection("list", title, pool.template if is_rich else None, members)
    collection.layout = pool.layout
    collection.prominence = fmean(row.share for row in rows)
    found = {
        "several fields": is_rich,
        "on every page": fmean(row.is_furniture for row in rows),
        "members hold lists": fmean(row.holds_list for row in rows),
    }
    weigh_traits(collection, vocabulary, found | traits)
    return collection


def _is_fact_sheet(rows: list[Row], site: Site, vocabulary: Vocabulary) -> bool:
    """Whether the records are one thing's "label: value" pairs."""

    def starts_with_label(row: Row) -> bool:
        shown = [span for span in row.record.fields if span.text]
        if not shown or shown[0].link or row.column(shown[0]).header:
            return False
        first, (label, colon, _) = shown[0], shown[0].text.partition(":")
        is_constant = first.style & (TERM | STRONG) and not colon and site.frequency[label] > 2
        is_constant = is_constant or (first.style & HEADING and site.is_frequent(first.text))
        named = vocabulary.properties(row.page.language).best(label) >= 0.9
        return named or first.text == label + ":" or bool(is_constant)

    return (
        fmean(map(starts_with_label, rows[:60])) >= 0.5
        and len({r.record.fields[0].text for r in rows}) > 1
    )


def _as_citations(rows: list[Row]) -> list[tuple[Row, Citation]]:
    sample = rows[:: len(rows) // 20 + 1]
    if fmean(bool(read_citation(row.record, row.page.language)) for row in sample) < _MOSTLY:
        return []
    return [(row, found) for row in rows if (found := read_citation(row.record, row.page.language))]
