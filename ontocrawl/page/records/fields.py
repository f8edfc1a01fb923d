"""Align the contents of like records into columns."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ontocrawl.memo import shared
from ontocrawl.page.model import (
    HEADING,
    HIDDEN,
    STRUCK,
    TERM,
    UNSEEN,
    RegionColumn,
    Span,
    shared_column,
    shared_span,
)
from ontocrawl.page.records.cuts import Cut
from ontocrawl.page.records.tables import Grids
from ontocrawl.page.tree import INLINE, Node, Page

_FORMATTING = {"b", "strong", "i", "em", "u", "mark", "font", "code", "tt", "big", "cite", "q"}
_WITHIN_WORDS = {"sub", "sup", "wbr", "abbr", "acronym", "bdi", "nobr"}
_NO_SERIES = {*_FORMATTING, "p", "tr", "dt", "dd"}
_MAX_LABEL_LENGTH = 30
_MAX_NUMBERED_LINES = 9
StepPath = tuple[str, ...]


class _Place(NamedTuple):
    """The way from a record down to the element that holds a span."""

    steps: StepPath
    nodes: tuple[Node, ...]
    header: str = ""


class _Key(NamedTuple):
    """What the spans of one column share."""

    path: StepPath
    repeat: int
    """How many of the steps lead to an element that repeats within a record; 0 if none does."""


def align(
    page: Page, grids: Grids, cuts: list[Cut]
) -> tuple[Sequence[RegionColumn], list[tuple[Span, ...]]]:
    """Return the columns, and each record's fields, whose slots are column numbers."""
    records = [list(_places(page, grids, cut)) for cut in cuts]
    keys = _keys([[place for _, place in record] for record in records])
    columns: dict[RegionColumn, int] = {}
    fields = [_fields(record, keys, columns) for record in records]
    return shared(tuple(columns)), fields


def _places(page: Page, grids: Grids, cut: Cut) -> Iterator[tuple[Span, _Place]]:
    spans, owners = page.observation.spans, page.owners
    known: dict[Node, _Place] = {cut.parent: _Place((), ())}
    ranges = [cut[:2]]
    if cut.first.tag == "tr" and not cut.nodes[1:] and (row := grids.row(cut.first)).cells:
        ranges = [(cell.start, cell.end) for cell in row.cells.values()]
        for column, cell in row.cells.items():
            known[cell] = _Place((f"td[{column + 1}]",), (cell,), row.headers.get(column, ""))
    else:  # classes on the record itself say odd, even or first
        known[cut.first] = _Place((cut.first.tag,), (cut.first,))
    for start, end in ranges:
        for index in range(start, end):
            yield spans[index], known.get(owners[index]) or _place(owners[index], known)


def _place(owner: Node, known: dict[Node, _Place]) -> _Place:
    chain = []
    while owner not in known and owner.parent:
        chain.append(owner)
        owner = owner.parent
    place = known[owner]
    for node in reversed(chain):
        parent, step = node.parent or node, node.step
        if node.tag in ("td", "th") and len(parent.children) < 50:
            step = f"td[{parent.children.index(node) + 1}]"
        is_emphasis = node.tag in _FORMATTING and (parent.link or parent.style & HEADING)
        # A heading is the same field whether or not it has a link.
        is_title_link = node.tag == "a" and node.style & HEADING and node.start == parent.start
        if not (node.tag in _WITHIN_WORDS or is_emphasis or is_title_link):
            place = _Place((*place.steps, step), (*place.nodes, node), place.header)
        known[node] = place
    return place


def _tags(steps: StepPath) -> StepPath:
    return tuple(step.partition(".")[0] for step in steps)


def _keys(records: list[list[_Place]]) -> dict[StepPath, _Key]:
    """Return the column key for each path to a span.

    Classes count only where they tell apart two places of one record. Inline markup that few
    records have is emphasis, and belongs to the text around it.
    """
    layouts = Counter(frozenset(place.steps for place in record) for record in records)
    tags_of = {steps: _tags(steps) for layout in layouts for steps in layout}
    frequency: Counter[StepPath] = Counter()
    ambiguous, beside_text = set(), set()
    for layout, count in layouts.items():
        seen = Counter(tags_of[steps] for steps in layout)
        frequency.update(dict.fromkeys(seen, count))
        ambiguous |= {tags for tags, times in seen.items() if times > 1}
        beside_text |= {tags for tags in seen if tags[:-1] in seen}
    repeating = _repeating(records[:: len(records) // 20 + 1])
    keys = {}
    for steps, tags in tags_of.items():
        path = steps
        while path and tags[-1] in INLINE and tags[-1] != "img" and path[-1] == tags[-1]:
            if tags[-1] == "a":
                # A value is the same field whether or not it is a link.
                if tags in beside_text:
                    break
            elif 2 * frequency[tags] >= len(records):
                break
            path, tags = path[:-1], tags[:-1]
        repeat = next((n for n in range(2, len(steps) + 1) if steps[:n] in repeating), 0)
        keys[steps] = _Key(path if tags in ambiguous else tags, repeat)
    return keys


def _repeating(records: list[list[_Place]]) -> set[StepPath]:
    """Return the paths to elements that vary in number between records, like a paper's authors."""
    counts: dict[StepPath, set[int]] = defaultdict(set)
    for record in records:
        nodes: dict[StepPath, set[Node]] = defaultdict(set)
        for steps, path, _ in set(record):
            for depth in range(1, len(steps)):
                nodes[steps[: depth + 1]].add(path[depth])
        for steps, found in nodes.items():
            if len({node.parent for node in found}) == 1:
                counts[steps].add(len(found))
    return {
        steps
        for steps, sizes in counts.items()
        if (tag := steps[-1].partition(".")[0]) not in _NO_SERIES and max(sizes) > 1
        # Blocks that vary by one are optional lines rather than a series.
        if tag == "li" or len(sizes) > (1 if tag in INLINE else 2)
    }


def _fields(
    record: list[tuple[Span, _Place]], keys: dict[StepPath, _Key], columns: dict[RegionColumn, int]
) -> tuple[Span, ...]:
    fields: list[Span] = []
    lines: dict[StepPath, list[int]] = defaultdict(list)
    items: dict[Node, int] = {}
    last: tuple[StepPath, int] = ((), -1)
    after = label = ""
    awaits_value = False
    for span, place in record:
        path, repeat = keys[place.steps]
        item = items.setdefault(place.nodes[repeat - 1], len(items) + 1) if repeat else 0
        same_line = bool(fields) and fields[-1].line == span.line
        # The term that a record starts with is its name, in however many pieces.
        is_opening = not fields or (fields[0].line == span.line and fields[0].style & TERM)
        is_label = not (is_opening or place.header) and looks_like_label(span)
        # A table cell holds one value, however its lines are broken.
        together = same_line or (bool(place.header) and len(path) == 1)
        if (
            together
            and (path, item) == last
            and not (is_label or awaits_value)
            and _may_join(fields[-1], span)
        ):
            text, style = (
                fields[-1].text + " " * span.spaced + span.text,
                fields[-1].style & span.style,
            )
            fields[-1] = fields[-1]._replace(text=text, style=style)
            continue
        if not same_line:
            after, label = "", label if awaits_value else ""
        elif len(last[0]) > len(path) and last[0][: len(path)] == path:
            after = last[0][len(path)]
        label, awaits_value = span.text.rstrip(": ") if is_label else label, is_label
        name = "/".join(path) or "text"
        if not label and span.line not in lines[path][-1:]:
            lines[path].append(span.line)
        if not label and not repeat:
            if len(lines[path]) > 1:
                name += f" ({min(len(lines[path]), _MAX_NUMBERED_LINES)})"
            if after and not span.link and path[-1:] != (after,):
                name += f" after {after}"
        name += " (struck)" * bool(span.style & STRUCK)
        column = shared_column(name, place.header, label, is_label, "/".join(place.steps[:repeat]))
        slot = columns.setdefault(column, len(columns))
        number = 0 if label and "li" in column.group else item
        fields.append(shared_span(span.text, slot, *span[2:8], number))
        last = path, item
    return tuple(fields)


def looks_like_label(span: Span) -> bool:
    is_marked = span.text.endswith(":") or span.style & TERM
    return bool(is_marked) and not span.link and 1 < len(span.text) <= _MAX_LABEL_LENGTH


def _may_join(one: Span, other: Span) -> bool:
    differs = (one.style | other.style) & UNSEEN or (one.style ^ other.style) & (STRUCK | HIDDEN)
    return one.link == other.link and not differs
