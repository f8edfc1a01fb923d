"""The row that each name of a column stands in, found from how deeply its spans are joined."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby, pairwise

from ontocrawl.memo import remembered
from ontocrawl.page.model import HEADING, Span
from ontocrawl.site.model import PAGE, Column, Mention, RowRange
from ontocrawl.site.slots import Slots

_MAX_LONE_ROW = 60
_shared_range = remembered(RowRange)


def find_rows(column: Column, found: Sequence[Mention], slots: Slots) -> None:
    """Set each mention's `row`: the largest elements that hold no other cell of the column."""
    if column.key.unit == PAGE:
        return
    pages = [list(each) for _, each in groupby(found, lambda each: each.host)]
    gaps = [_gaps(mentions) for mentions in pages]
    usual = Counter(depth for depths in gaps for depth in depths).most_common(1)
    for mentions, depths in zip(pages, gaps, strict=True):
        spans = mentions[0].host.observation.spans
        cells = list(dict.fromkeys((each.cell.start, each.cell.end) for each in mentions))
        grid_cell = column.key.is_header and slots.cell(mentions[0].cell.slot)
        if grid_cell and max(depths, default=0) < (in_row := slots.depth(grid_cell) - 1):
            # The column may hold only some of the table's rows, so its gaps say nothing.
            rows = {cell: _lone_row(spans, *cell, in_row - 1) for cell in cells}
        elif not (depths or usual) and mentions[0].host.answers_for:
            rows = {cells[0]: _record_around(mentions[0])}
        elif not depths:
            rows = {cells[0]: _lone_row(spans, *cells[0], usual[0][0] if usual else None)}
        else:
            rows = dict(zip(cells, _rows(spans, cells, depths), strict=True))
        for mention in mentions:
            mention.row = _shared_range(*rows[mention.cell.start, mention.cell.end])


def _record_around(mention: Mention) -> tuple[int, int]:
    """Return the span range of the record that holds a mention, for a search's only result."""
    cell, regions = mention.cell, mention.host.observation.regions
    records = ((each.start, each.end) for region in regions for each in region.records)
    return next((x for x in records if x[0] <= cell.start < x[1]), (cell.start, cell.end))


def _gaps(mentions: Sequence[Mention]) -> list[int]:
    """Return the depth of the element that holds each cell and the next."""
    spans = mentions[0].host.observation.spans
    cells = dict.fromkeys((each.cell.start, each.cell.end) for each in mentions)
    return [
        min((span.join for span in spans[end : start + 1]), default=0)
        for (_, end), (start, _) in pairwise(cells)
    ]


def _rows(
    spans: Sequence[Span], cells: list[tuple[int, int]], depths: list[int]
) -> list[tuple[int, int]]:
    rows: list[tuple[int, int]] = []
    is_flat = False
    for n, (start, end) in enumerate(cells):
        depth = max(depths[max(0, n - 1) : n + 1])
        floor = rows[-1][1] if rows else 0
        limit = cells[n + 1][0] if n + 1 < len(cells) else min(len(spans), end + _MAX_LONE_ROW)
        first, last = _widened(spans, start, end, depth, floor, limit)
        # Siblings that no element wraps go with the name before them.
        if n + 1 < len(cells):
            stop = (
                _widened(spans, *cells[n + 1], depth, last, limit)[0]
                if depths[n] == depth
                else limit
            )
        else:
            stop = min(limit, last + (rows[-1][1] - rows[-1][0]) + 2) if is_flat else last
        level, wrapped = spans[start].style & HEADING, last
        opener = spans[first].slot if wrapped - first > end - start else None
        while last < stop and spans[last].join >= depth and not _ends_a_row(spans[last], level):
            if spans[last].join == depth and spans[last].slot == opener:
                break  # a like row, which has no name in this column
            last += 1
        is_flat |= last > wrapped
        rows.append((first, last))
    return rows


def _ends_a_row(span: Span, level: int) -> bool:
    own = span.style & HEADING
    return bool(own) and (not level or own <= level)


def _widened(
    spans: Sequence[Span], start: int, end: int, depth: int, floor: int, limit: int
) -> tuple[int, int]:
    while start > floor and spans[start].join > depth:
        start -= 1
    while end < limit and spans[end].join > depth:
        end += 1
    return start, end


def _lone_row(spans: Sequence[Span], start: int, end: int, depth: int | None) -> tuple[int, int]:
    """Return the row of a page's only name, as deep as the rows on pages that have several.

    If no page has several, the name is a field and gets no row.
    """
    if depth is None:
        return start, end
    limit = min(len(spans), end + _MAX_LONE_ROW)
    return _widened(spans, start, end, depth, max(0, start - _MAX_LONE_ROW), limit)
