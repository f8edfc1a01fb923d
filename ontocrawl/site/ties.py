"""How tables are tied to each other: by their names, their texts, their rows and their pages."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass

from ontocrawl.page.urls import folder_of, is_in_page, is_web
from ontocrawl.site.cuts import PEOPLE, WHOLE
from ontocrawl.site.model import Mention, Table
from ontocrawl.site.traits import few

SAME_NAME, SAME_TEMPLATE, SAME_PLACE = "same name", "same template", "same place"
IN_ITS_ROW, ITS_HOST, ON_ITS_PAGE, FILLS_ITS_PAGE = (
    "in its row",
    "its host",
    "on its page",
    "fills its page",
)
SAME_FOLDER = "same folder"
"""A tie between a link that was not fetched and another table's own pages."""
KINDS = (
    SAME_FOLDER,
    SAME_NAME,
    SAME_TEMPLATE,
    SAME_PLACE,
    IN_ITS_ROW,
    ITS_HOST,
    ON_ITS_PAGE,
    FILLS_ITS_PAGE,
)
_MAX_ROW = 30
MOSTLY_PEOPLE = 0.7
_FILLING = 0.3


@dataclass
class Ties:
    """One table's ties to other tables, which are given by their numbers."""

    rivals: set[int]
    """Other readings of its own text."""
    by_kind: dict[str, Counter[frozenset[int]]]
    """The tables that each name of a sample is tied to, with how many names are."""


def find_ties(tables: Sequence[Table]) -> list[Ties]:
    index: dict[Hashable, set[int]] = defaultdict(set)
    for number, table in enumerate(tables):
        fills = table.traits.get("share of its host", 0) >= _FILLING
        for mention in table.mentions:
            for key in _marks(mention, fills=fills):
                index[key].add(number)
    return [_ties(number, tables, index) for number in range(len(tables))]


def _marks(mention: Mention, *, fills: bool) -> Iterable[Hashable]:
    yield from (mention.key, (mention.host, mention.cell.start), mention.column.key)
    if page := mention.own_page:
        yield from (page, page.template)
        if "/" in (folder := folder_of(page.url)):
            yield SAME_FOLDER, folder
    if mention.row and not mention.column.is_furniture:
        yield from [(ON_ITS_PAGE, mention.host), (FILLS_ITS_PAGE, mention.host)][: 1 + fills]


def _ties(number: int, tables: Sequence[Table], index: dict[Hashable, set[int]]) -> Ties:
    table = tables[number]
    sample = [each for column in table.columns[:2] for each in few(column.sample)]

    def at(keys: Iterable[Hashable]) -> frozenset[int]:
        return frozenset(other for key in keys for other in index.get(key, ())) - {number}

    spots = [
        at((m.host, n) for n in range(m.cell.start, max(m.cell.end, m.cell.start + 1)))
        for m in sample
    ]
    counts = Counter(other for found in spots for other in found)
    # A list and its linked part read their common texts alike, and so are no rivals.
    agreed = Counter(
        x for m, found in zip(sample, spots, strict=True) for x in found & index[m.key]
    )
    copies = at(mention.key for mention in sample)
    by_kind: dict[str, Counter[frozenset[int]]] = {kind: Counter() for kind in KINDS}
    for mention, same_text in zip(sample, spots, strict=True):
        page, (start, end) = mention.own_page, mention.row or (0, 0)
        keys: dict[str, Iterable[Hashable]] = {
            SAME_FOLDER: [(SAME_FOLDER, folder_of(mention.link))] if _is_unread(mention) else [],
            SAME_NAME: [mention.key],
            SAME_TEMPLATE: [page.template] if page else [],
            SAME_PLACE: [mention.column.key] if mention.row else [],
            IN_ITS_ROW: [(mention.host, n) for n in range(start, min(end, start + _MAX_ROW))],
            ITS_HOST: [mention.host] if mention.row and not mention.column.is_furniture else [],
            ON_ITS_PAGE: [(ON_ITS_PAGE, page)],
            FILLS_ITS_PAGE: [(FILLS_ITS_PAGE, page)],
        }
        if _is_unread(mention):  # its page would be like those that were fetched
            del keys[FILLS_ITS_PAGE]
        for kind, own in keys.items():
            # A page that lists things like its own, as related products, is no category.
            by_kind[kind][at(own) - same_text - (copies if kind == FILLS_ITS_PAGE else set())] += 1
    overlapping = (
        other
        for other, count in counts.items()
        if 2 * count >= len(few(table.columns[0].sample))
        if agreed[other] < count
    )
    return Ties({other for other in overlapping if _compete(table, tables[other])}, by_kind)


def _is_unread(mention: Mention) -> bool:
    return is_web(mention.link) and not (mention.page or is_in_page(mention.link))


def _compete(one: Table, other: Table) -> bool:
    """Whether two readings of one text exclude each other. A line's people and its title do not."""
    cuts = one.columns[0].cut, other.columns[0].cut
    are_people = [
        x.columns[0].cut == PEOPLE or x.traits["person"] > MOSTLY_PEOPLE for x in (one, other)
    ]
    return are_people[0] == are_people[1] or (WHOLE in cuts and PEOPLE not in cuts)
