"""Read lines of text as facts: values, with whatever labels them."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from ontocrawl.knowledge.model import Fact
from ontocrawl.knowledge.site import Line
from ontocrawl.page.model import HEADING, STRONG, STRUCK, TERM, UNSEEN, Span, text_of

MAX_LABEL_WORDS = 5
MAX_FIELD_LINE = 200
"""A longer line is prose, whose words label nothing."""
_INLINE_LABEL = re.compile(
    r"(?:^|(?<=\n)|(?<=[.;|·•,)]\s)|(?<=\s[-–]\s))\W?\s*((?:[^\W\d_][\w'’/().#-]* ?){1,4})"
    r"\n?:(?![/:])\s*"
)
_UNIT = re.compile(r"(?<![\w.,/-])(\d[\d.,]*)\s?([^\W\d_][\w-]*)")
# The last plain words before a link; commas, "and" and unlinked names in a series change nothing.
_LEAD = re.compile(
    r"(?<![\w.])(?!and\b)[^\W\d_]{2,}(?: [^\W\d_]{2,}){0,2}(?=[ :]*(?:[^\s,]+, ?)*$)"
)
_TRAILING = " .;|·•,-–"


def read_facts(lines: Iterable[Line], is_label: Callable[[Line], bool]) -> Iterator[Fact]:
    """`is_label` tells labels that nothing in the markup marks as such."""
    label, how, position = "", "plain", 0
    value_slot: int | None = None
    for line in lines:
        slot, awaited = line.spans[0].slot, bool(label) and value_slot is None
        if _stands_as_label(line, is_label) and not (awaited and _is_value(line, how)):
            label, position, value_slot = line.text.rstrip(": "), line.start, None
            how = "heading" if line.style & HEADING else "label"
            if how == "heading":
                yield Fact("", line.text, _links(line.spans), slot, "plain", line.start, line.start)
                yield from side_facts(line)
            continue
        inline = list(_inline_facts(line))
        # A label speaks for the lines that look like its first value, a heading for its section.
        if how == "label" and not awaited and (inline or slot != value_slot):
            label, how = "", "plain"
        yield from inline
        if not inline or (awaited and how == "label"):
            text = text_of(s for s in line.spans if not s.style & STRUCK)
            where = position if label else line.start
            yield Fact(label, text, _links(line.spans), slot, how, where, line.start)
        if value_slot is None and line.text:
            value_slot = slot
        yield from side_facts(line)


def _is_value(line: Line, how: str) -> bool:
    """Whether a bold line right after a label is its value, and not the next label."""
    return how == "label" and not line.style & (TERM | HEADING) and not line.text.endswith(":")


def _stands_as_label(line: Line, is_label: Callable[[Line], bool]) -> bool:
    if line.style & HEADING:
        return True
    if not line.text or line.text.count(" ") >= MAX_LABEL_WORDS or not line.text[0].isalpha():
        return False
    shown = [span for span in line.spans if not span.style & UNSEEN]
    marked = all(span.style & TERM or (span.style & STRONG and not span.link) for span in shown)
    return line.text.endswith(":") or (marked and ": " not in line.text) or is_label(line)


def _links(spans: Sequence[Span]) -> tuple[tuple[str, str], ...]:
    texts: dict[str, list[Span]] = {}
    for span in spans:
        if span.link:
            texts.setdefault(span.link, []).append(span)
    return tuple((text_of(parts) or parts[0].text, url) for url, parts in texts.items())


def _inline_facts(line: Line) -> Iterator[Fact]:
    """The parts of "Ada Lovelace. Advisor: C. Babbage. Year: 1843", or "<b>Year</b> 1843"."""
    first, slot, links = line.spans[0], line.spans[0].slot, _links(line.spans)
    labels = list(_INLINE_LABEL.finditer(_with_breaks(line))) if ":" in line.text else []
    if len(line.text) > 2 * MAX_FIELD_LINE:
        labels = [label for label in labels if label.start() == 0]
    if not labels and first.style & (STRONG | TERM) and not first.link and line.spans[1:]:
        rest = text_of(line.spans[1:]).lstrip(_TRAILING)
        if rest and first.text.count(" ") < MAX_LABEL_WORDS and first.text[:1].isalpha():
            yield Fact(first.text, rest, links, slot, "label", line.start, line.start)
    parts = [("", 0, labels[0].start())] if labels and labels[0].start() else []
    ends = [label.start() for label in labels[1:]] + [len(line.text)]
    parts += [
        (label[1].strip(), label.end(), end) for label, end in zip(labels, ends, strict=False)
    ]
    for label, start, end in parts:
        text = line.text[start:end].strip()
        text = text.rstrip(_TRAILING) if end < len(line.text) else text
        inside = tuple(link for link in links if link[0] in text or not link[0])
        if text or inside:
            yield Fact(
                label, text, inside, slot, "label" if label else "plain", line.start, line.start
            )


def _with_breaks(line: Line) -> str:
    """The line's text, with a line break before each span that may start with a label."""
    return "".join(
        ("\n" if ":" in span.text and not span.link else " ") * span.spaced + span.text
        for span in line.spans
        if not span.style & UNSEEN
    ).lstrip()


def side_facts(line: Line) -> Iterator[Fact]:
    """Labels that sit inside a value: a unit, a link's own text, the words that lead to a link."""
    if len(line.text) > MAX_FIELD_LINE and not any(span.link for span in line.spans[:4]):
        return
    slot = line.spans[0].slot
    if len(line.text) <= MAX_FIELD_LINE:
        for number, unit in _UNIT.findall(line.text):
            yield Fact(unit, number.rstrip(".,"), (), slot, "unit", line.start, line.start)
    lead = ""
    for span in line.spans:
        if span.link:
            link = ((span.text, span.link),)
            yield Fact(span.text, span.link, link, span.slot, "anchor", line.start, line.start)
            if lead:
                yield Fact(lead, span.text, link, span.slot, "words before", line.start, line.start)
        elif leading := len(span.text) <= MAX_FIELD_LINE and _LEAD.search(span.text):
            lead = leading[0]
