"""Tables as grids: spanning cells expanded, and each column with its header."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import fmean

from ontocrawl.page.model import STRONG, TERM, UNSEEN, text_of
from ontocrawl.page.tree import Node, Page
from ontocrawl.text.names import personal

MAX_COLUMNS = 200
_FIGURE = re.compile(r"\d[\d.,]*")
_MAX_HEADER_LENGTH = 60
_MAX_VALUE_SPANS = 100
"""A fuller cell is a part of the page's layout."""


@dataclass
class GridRow:
    cells: dict[int, Node] = field(default_factory=dict)
    """The cells by their first column. A cell that spans rows is in each of them."""
    headers: dict[int, str] = field(default_factory=dict)
    is_header: bool = False


class Grids:
    """The rows of a page's tables, worked out when first asked for."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._rows: dict[Node, GridRow] = {}

    def row(self, node: Node) -> GridRow:
        if node not in self._rows:
            table = node.parent or node
            if table.tag in ("thead", "tbody", "tfoot") and table.parent:
                table = table.parent
            self._read(table)
        return self._rows.setdefault(node, GridRow())

    def headers_by_line(self) -> dict[int, str]:
        """Return the column header of each line in a cell. An inner table's replace the outer's."""
        spans = self._page.observation.spans
        return {
            span.line: header
            for table in self._page.nodes
            if table.tag == "table"
            for header, cell in self._headed_cells([self.row(node) for node in _rows_in(table)])
            if header and cell.end - cell.start <= _MAX_VALUE_SPANS
            for span in spans[cell.start : cell.end]
        }

    def join_wrapped_lines(self) -> None:
        """Read a `<br>` as a space where only a column's longest texts have one."""
        spans = self._page.observation.spans
        for table in (node for node in self._page.nodes if node.tag == "table"):
            columns: dict[int, list[Node]] = defaultdict(list)
            for row in (self.row(node) for node in _rows_in(table)):
                for number, cell in row.cells.items() if row.headers and not row.is_header else ():
                    columns[number].append(cell)
            for cell in (cell for cells in columns.values() for cell in self._wrapped(cells)):
                first, second = spans[cell.start : cell.end]
                spans[cell.start + 1] = second._replace(line=first.line, spaced=True)

    def _wrapped(self, cells: list[Node]) -> list[Node]:
        spans = self._page.observation.spans
        whole = [len(spans[x.start].text) for x in cells if x.end - x.start == 1]
        broken = {x: spans[x.start : x.end] for x in cells if x.end - x.start == 2}
        longest = max(whole, default=0)
        is_wrapped = whole and all(
            (one.slot, one.link) == (two.slot, two.link)
            and one.line != two.line
            and len(one.text) + len(two.text) >= longest
            and not any(map(str.isdigit, one.text))
            and " " not in two.text
            for one, two in broken.values()
        )
        is_people = is_wrapped and all(personal(one.text) > 0.5 for one, _ in broken.values())
        return list(broken) if is_wrapped and not is_people else []

    def _headed_cells(self, rows: list[GridRow]) -> Iterator[tuple[str, Node]]:
        if self._runs_across(rows):
            for first, *cells in (row.cells.values() for row in rows):
                # Only the corner can be empty, and the top row names the things.
                yield from ((self._text(first).rstrip(": ") or "Name", cell) for cell in cells)
        else:
            for row in (row for row in rows if not row.is_header):
                yield from ((row.headers.get(n, ""), cell) for n, cell in row.cells.items())

    def _runs_across(self, rows: list[GridRow]) -> bool:
        """Whether a table has a column for each thing: its rows are headed, each of one kind."""
        spans, width = self._page.observation.spans, len(rows[0].cells) if rows else 0
        grid = [list(row.cells.values()) for row in rows[1:]]
        if width < 3 or not grid or any(len(cells) != width for cells in grid):
            return False
        if not all(x.end > x.start and spans[x.start].style & (TERM | STRONG) for x, *_ in grid):
            return False
        forms = [[_form_of(self._text(cell)) for cell in cells[1:]] for cells in grid]
        along, down = _variety(forms), _variety(list(zip(*forms, strict=True)))
        return along < down or (along == down and not rows[0].is_header)

    def _text(self, cell: Node) -> str:
        return text_of(self._page.observation.spans[cell.start : cell.end])

    def _read(self, table: Node) -> None:
        headers: dict[int, str] = {}
        hanging: dict[int, tuple[Node, int]] = {}
        previous = GridRow()
        for node in _rows_in(table):
            covered = self._place(node, hanging)
            row = self._rows[node] = GridRow(headers=headers)
            row.cells = {c: cell for c, cell in covered.items() if covered.get(c - 1) is not cell}
            row.is_header = self._is_header(node, is_first=not headers)
            if row.is_header:
                named = {c: self._text(cell) for c, cell in covered.items()}
                kept = headers if previous.is_header else {}
                # A header over several columns is told apart by the one below it, or the reverse.
                repeated = {text for text, count in Counter(named.values()).items() if count > 1}
                headers = kept | {
                    c: f"{kept[c]} {text}"
                    if text in repeated and kept.get(c, text) != text
                    else text
                    for c, text in named.items()
                    if text
                }
            previous = row

    def _place(self, row: Node, hanging: dict[int, tuple[Node, int]]) -> dict[int, Node]:
        """Return the cell that covers each column of a row, and update what hangs into the next."""
        covered = {column: cell for column, (cell, _) in hanging.items()}
        for column, (cell, left) in list(hanging.items()):
            if left > 1:
                hanging[column] = cell, left - 1
            else:
                del hanging[column]
        column = 0
        for cell in (child for child in row.children if child.tag in ("td", "th")):
            while column in covered:
                column += 1
            rows, width = _extent(cell, "rowspan"), _extent(cell, "colspan")
            for each in range(column, min(column + width, MAX_COLUMNS)):
                covered[each] = cell
                if rows > 1:
                    hanging[each] = cell, rows - 1
            column += width
        return dict(sorted(covered.items()))

    def _sorts(self, row: Node) -> bool:
        """Whether each cell of a row is words that link to another view of this very page."""
        seen = self._page.observation
        view = seen.url.partition("?")[0] + "?"
        is_linked = all(
            span.link.startswith(view) and not span.text[:1].isdigit()
            for span in seen.spans[row.start : row.end]
        )
        return is_linked and sum(cell.end > cell.start for cell in row.children) > 2

    def _is_header(self, row: Node, *, is_first: bool) -> bool:
        filled = [cell for cell in row.children if cell.end > cell.start]
        if row.parent and row.parent.tag == "thead":
            return bool(filled)
        if is_first and self._sorts(row) and row.parent and row is row.parent.children[0]:
            if (below := row.parent.children[1:]) and not any(map(self._sorts, below)):
                return True
        spans = self._page.observation.spans[row.start : row.end]
        marked = TERM | STRONG if is_first else TERM
        return len(filled) > 1 and all(
            span.style & UNSEEN
            or (
                (span.style & marked and len(span.text) < _MAX_HEADER_LENGTH)
                and (span.style & TERM or not span.text[0].isdigit())
            )
            for span in spans
        )


def _rows_in(table: Node) -> list[Node]:
    nodes = (n for child in table.children for n in [child, *child.children])
    return [node for node in nodes if node.tag == "tr"]


def _form_of(text: str) -> tuple[str, bool, bool]:
    """Return what values of one kind share: the signs around their number, or a kind of name."""
    is_figure = 3 * sum(map(str.isdigit, text)) >= len(text) or text[:1].isdigit()
    return _FIGURE.sub("0", text) if is_figure else "", "@" in text, personal(text[:60]) > 0.5


def _variety(lines: Sequence[Sequence[object]]) -> float:
    """The share of neighbours that differ."""
    differences = [one != other for line in lines for one, other in pairwise(line)]
    return fmean(differences or [0])


def _extent(cell: Node, attribute: str) -> int:
    value = cell.element.get(attribute, "").strip()
    if (attribute, value) == ("rowspan", "0"):  # to the end of its group of rows
        body = cell.parent and cell.parent.parent
        return sum(row.index > cell.index for row in body.children) + 1 if body else 1
    return max(1, int(value)) if value.isdecimal() and len(value) < 6 else 1
