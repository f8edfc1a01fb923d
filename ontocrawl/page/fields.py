"""Align the contents of like records into columns."""

from collections import Counter, defaultdict
from typing import NamedTuple

from ontocrawl.page.model import HEADING, UNSEEN, Column, Span
from ontocrawl.page.proposals import Cut
from ontocrawl.page.tables import Grids
from ontocrawl.page.tree import INLINE, Node, Page

_FORMATTING = {"b", "strong", "i", "em", "u", "mark", "font", "code", "tt", "big", "cite", "q"}
_WITHIN_WORDS = {"sub", "sup", "wbr", "abbr", "acronym", "bdi", "nobr"}
Path = tuple[str, ...]


class _Placed(NamedTuple):
    """A span, with the way to it from its record."""

    span: Span
    steps: Path
    header: str


def align(page: Page, grids: Grids, cuts: list[Cut]) -> tuple[list[Column], list[list[Span]]]:
    """The columns, and each record's fields, whose slots are column numbers."""
    records = [_place(page, grids, cut) for cut in cuts]
    names = _column_paths(records)
    columns: dict[Column, int] = {}
    fields = [_fields(record, names, columns) for record in records]
    return list(columns), fields


def _place(page: Page, grids: Grids, cut: Cut) -> list[_Placed]:
    spans, owners = page.observation.spans, page.owners
    if cut.first.tag == "tr" and cut.first.end == cut.end:
        row = grids.row(cut.first)
        if row.cells:
            return [
                _Placed(
                    spans[i],
                    (f"td[{column + 1}]", *_steps(owners[i], cell)),
                    row.headers.get(column, ""),
                )
                for column, cell in row.cells.items()
                for i in range(cell.start, cell.end)
            ]
    placed = []
    for i in range(cut.start, cut.end):
        steps = _steps(owners[i], cut.parent)
        if steps and i < cut.first.end:  # classes on the record itself say odd, even, first
            steps = (cut.first.tag, *steps[1:])
        placed.append(_Placed(spans[i], steps, ""))
    return placed


def _steps(owner: Node, top: Node) -> Path:
    steps = []
    node: Node | None = owner
    while node and node is not top:
        parent = node.parent
        enclosed = parent and (parent.link or parent.style & HEADING)
        if node.tag in ("td", "th") and parent and len(parent.children) < 50:
            steps.append(f"td[{parent.children.index(node) + 1}]")
        elif node.tag not in _WITHIN_WORDS and not (enclosed and node.tag in _FORMATTING):
            steps.append(node.step)
        node = parent
    return tuple(reversed(steps))


def _tags(steps: Path) -> Path:
    return tuple(step.partition(".")[0] for step in steps)


def _column_paths(records: list[list[_Placed]]) -> dict[Path, Path]:
    """For each way to a span, the path of its column.

    Classes count only where they tell apart two places of one record. Inline markup that few
    records have is emphasis, and belongs to the text around it.
    """
    layouts = Counter(frozenset(placed.steps for placed in record) for record in records)
    frequency: Counter[Path] = Counter()
    ambiguous = set()
    for layout, count in layouts.items():
        tags = Counter(map(_tags, layout))
        frequency.update(dict.fromkeys(tags, count))
        ambiguous |= {path for path, times in tags.items() if times > 1}
    names = {}
    for steps in {steps for layout in layouts for steps in layout}:
        path, tags_ = steps, _tags(steps)
        while path and tags_[-1] in INLINE and tags_[-1] != "img" and path[-1] == tags_[-1]:
            if 2 * frequency[tags_] >= len(records) or (
                tags_[-1] == "a" and not frequency[tags_[:-1]]
            ):
                break
            path, tags_ = path[:-1], tags_[:-1]
        names[steps] = path if tags_ in ambiguous else tags_
    return names


def _fields(
    record: list[_Placed], names: dict[Path, Path], columns: dict[Column, int]
) -> list[Span]:
    fields: list[Span] = []
    lines: dict[Path, list[int]] = defaultdict(list)
    last: Path | None = None
    after = ""
    for span, steps, header in record:
        path = names[steps]
        previous = fields[-1] if fields else None
        same_line = previous is not None and previous.line == span.line
        # A table cell holds one value, however its lines are broken.
        together = same_line or (bool(header) and len(path) == 1)
        if previous and together and path == last and span.link == previous.link:
            if not (span.style | previous.style) & UNSEEN:
                text = previous.text + " " * span.spaced + span.text
                fields[-1] = previous._replace(text=text, style=previous.style & span.style)
                continue
        if span.line not in lines[path][-1:]:
            lines[path].append(span.line)
        name = "/".join(path) or "text"
        if len(lines[path]) > 1 and "li" not in _tags(path[1:]):
            name += f" ({min(len(lines[path]), 9)})"
        if not same_line:
            after = ""
        elif last is not None and len(last) > len(path) and last[: len(path)] == path:
            after = last[len(path)]
        if after and not span.link and path[-1:] != (after,):
            name += f" after {after}"
        slot = columns.setdefault(Column(name, header), len(columns))
        fields.append(span._replace(slot=slot))
        last = path
    return fields
