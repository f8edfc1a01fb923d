"""Tables as grids: spanning cells expanded, and each column with its header."""

from collections import Counter
from dataclasses import dataclass, field

from ontocrawl.page.model import STRONG, TERM, UNSEEN, text_of
from ontocrawl.page.tree import Node, Page

MAX_COLUMNS = 200
_MAX_HEADER_LENGTH = 60
_MAX_VALUE_SPANS = 100
"""A fuller cell is a part of the page's layout."""


@dataclass
class Row:
    cells: dict[int, Node] = field(default_factory=dict)
    """By first column; a cell that spans rows is in each of them."""
    headers: dict[int, str] = field(default_factory=dict)
    is_header: bool = False


class Grids:
    """The rows of a page's tables, worked out when first asked for."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._rows: dict[Node, Row] = {}

    def row(self, node: Node) -> Row:
        if node not in self._rows:
            table = node.parent or node
            if table.tag in ("thead", "tbody", "tfoot") and table.parent:
                table = table.parent
            self._read(table)
        return self._rows.setdefault(node, Row())

    def headers_by_line(self) -> dict[int, str]:
        """An inner table's headers replace those of the table around it."""
        spans = self._page.observation.spans
        rows = (self.row(node) for node in self._page.nodes if node.tag == "tr")
        return {
            span.line: row.headers[column]
            for row in rows
            if not row.is_header
            for column, cell in row.cells.items()
            if column in row.headers and cell.end - cell.start <= _MAX_VALUE_SPANS
            for span in spans[cell.start : cell.end]
        }

    def _read(self, table: Node) -> None:
        nodes = [n for c in table.children for n in ([c] if c.tag == "tr" else c.children)]
        headers: dict[int, str] = {}
        hanging: dict[int, tuple[Node, int]] = {}
        previous = Row()
        for node in (n for n in nodes if n.tag == "tr"):
            covered = self._place(node, hanging)
            row = self._rows[node] = Row(headers=headers)
            row.cells = {c: cell for c, cell in covered.items() if covered.get(c - 1) is not cell}
            row.is_header = self._is_header(node, is_first=not headers)
            if row.is_header:
                spans = self._page.observation.spans
                named = {c: text_of(spans[cell.start : cell.end]) for c, cell in covered.items()}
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
        """The cell that covers each column of a row. Updates what hangs into the next row."""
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

    def _is_header(self, row: Node, *, is_first: bool) -> bool:
        filled = [cell for cell in row.children if cell.end > cell.start]
        if row.parent and row.parent.tag == "thead":
            return bool(filled)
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


def _extent(cell: Node, attribute: str) -> int:
    value = cell.element.get(attribute, "").strip()
    if (attribute, value) == ("rowspan", "0"):  # to the end of its group of rows
        body = cell.parent and cell.parent.parent
        return sum(row.index > cell.index for row in body.children) + 1 if body else 1
    return max(1, int(value)) if value.isdecimal() and len(value) < 6 else 1
