"""Hierarchy within one list, shown by nesting or only by indentation."""

import re

from ontocrawl.page.model import UNSEEN, Record
from ontocrawl.page.records.cuts import Cut
from ontocrawl.page.tree import Node, Page

_MARGIN = re.compile(
    r"(?:(?:margin|padding)-left|text-indent)\s*:\s*(\d+(?:\.\d+)?)\s*(r?em|cm|in)?"
)
_LEVEL_IN_CLASS = re.compile(r"\b(?:indent|level|depth)[-_]?(\d)\b")
_PIXELS = {"em": 16, "rem": 16, "cm": 38, "in": 96, "": 1}
_SPACE_PIXELS, _LEVEL_PIXELS = 4, 40
_MIN_STEP = 8


def nest(page: Page, cuts: list[Cut], records: list[Record]) -> list[Record]:
    """Give each record its parent, whose text also becomes its nearest heading."""
    top = min(cut.parent.depth for cut in cuts)
    stack: list[tuple[float, int]] = []
    nested: list[Record] = []
    for index, (cut, record) in enumerate(zip(cuts, records, strict=True)):
        indent = _indent(page, cut, top)
        while stack and stack[-1][0] > indent - _MIN_STEP:
            stack.pop()
        parent = nested[stack[-1][1]] if stack else None
        if parent and records[stack[-1][1]].headings == record.headings:
            name = next((f.text for f in parent.fields if not f.style & UNSEEN), "")
            record = record._replace(parent=stack[-1][1], headings=(name, *parent.headings))
        stack.append((indent, index))
        nested.append(record)
    return nested


def _indent(page: Page, cut: Cut, top: int) -> float:
    """Estimate how many pixels a record's first text is pushed to the right."""
    pixels: float = _SPACE_PIXELS * page.indents.get(cut.start, 0)
    node: Node | None = page.owners[cut.start]
    while node and node.depth > top:
        if (
            node.tag in ("ul", "ol", "blockquote")
            and node.start < cut.start + 1
            and node.index < cut.first.index
        ):
            pixels += _LEVEL_PIXELS
        get = node.element.get
        if style := get("style"):
            pixels += sum(float(size) * _PIXELS[unit] for size, unit in _MARGIN.findall(style))
        if level := _LEVEL_IN_CLASS.search(get("class", "")):
            pixels += _LEVEL_PIXELS * int(level[1])
        node = node.parent
    return pixels
