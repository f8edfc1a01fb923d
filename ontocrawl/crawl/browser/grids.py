"""Make plain tables of grid widgets, which keep their header and pinned columns apart."""

import re
from collections import defaultdict
from itertools import pairwise

from lxml import etree

from ontocrawl.page.tree import Element

_KEY = re.compile(r"[a-z-]*(?:id|key|href)")
_GRIDS = ("grid", "treegrid", "table")
_CELLS = {"columnheader": "th", "rowheader": "td", "gridcell": "td", "cell": "td"}


def make_plain_tables(root: Element) -> None:
    for grid in [each for each in root.iter("div") if each.get("role") in _GRIDS]:
        _rebuild(grid)
    for head, body in pairwise(list(root.iter("table"))):
        _join(head, body)


def header_over(row: Element) -> Element | None:
    """Return the header row of a row's table, if it has as many cells."""
    table = next(row.iterancestors("table"), None) if row.tag == "tr" else None
    header = None if table is None else table.find(".//tr[th]")
    return header if header is not None and header is not row and len(header) == len(row) else None


def add_column(header: Element | None, label: str, values: dict[Element, str]) -> None:
    """Give each row a labelled value: in a cell of its own, if the rows have a header."""
    if header is not None:
        for row, text in {header: label, **values}.items():
            etree.SubElement(row, "th" if row is header else "td").text = text
        return
    for row, value in values.items():
        if (place := row.find(".//dl[@class='fetched']")) is None:
            cell = etree.SubElement(row, "td") if row.tag == "tr" else row
            place = etree.SubElement(cell, "dl", {"class": "fetched"})
        if value:
            etree.SubElement(place, "dt").text = label
            etree.SubElement(place, "dd").text = value


def _rebuild(grid: Element) -> None:
    """Rebuild an ARIA grid as a table. Its other content, such as a pager, stays below."""
    if next(grid.iter("table"), None) is not None:
        return
    parts: dict[object, list[Element]] = defaultdict(list)
    for row in grid.iter(etree.Element):
        if row.get("role") == "row":
            parts[row.get("aria-rowindex") or row].append(row)
    table = etree.Element("table")
    for rows in sorted(parts.values(), key=lambda rows: _index(rows[0], "aria-rowindex")):
        cells = [x for row in rows for x in row.iter(etree.Element) if x.get("role") in _CELLS]
        data = {str(k): str(v) for k, v in rows[0].items() if _KEY.fullmatch(str(k))}
        line = etree.SubElement(table, "tr", data)
        for cell in sorted(cells, key=lambda cell: _index(cell, "aria-colindex")):
            cell.tag = _CELLS[str(cell.attrib.pop("role"))]
            line.append(cell)
    if len(table):
        for element in grid.iter(etree.Element):
            if element.get("role") in (*_GRIDS, "rowgroup", "row"):
                del element.attrib["role"]
        grid.insert(0, table)


def _index(element: Element, name: str) -> int:
    value = element.get(name, "")
    return int(value) if value.isdecimal() and len(value) < 10 else 0


def _join(head: Element, body: Element) -> None:
    """Move a header-only table into the next one, if that is as wide and has no header."""
    header, first = head.find(".//tr"), body.find(".//tr")
    if header is None or first is None or head.find(".//td") is not None:
        return
    # The header may have a further cell, above the scroll bar.
    if 0 <= len(header.findall("th")) - len(first.findall("td")) <= 1 and not _has_header(body):
        section = etree.Element("thead")
        section.extend(list(head.iter("tr")))
        body.insert(0, section)


def _has_header(table: Element) -> bool:
    return any("".join(map(str, cell.itertext())).strip() for cell in table.iter("th"))
