"""Read lines of text as facts: values, with whatever labels them."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, groupby, takewhile

from ontocrawl.memo import remembered
from ontocrawl.page.model import HEADING, HIDDEN, STRONG, STRUCK, TERM, UNSEEN, Span, text_of
from ontocrawl.site.fact_model import BESIDE_NAME, Fact
from ontocrawl.site.shelf import Line
from ontocrawl.text.languages import any_of
from ontocrawl.text.paging import direction

MAX_LABEL_WORDS = 5
MAX_FIELD_LINE = 200
"""A longer line is prose, whose words label nothing."""
# Only an abbreviation keeps its full stop inside a label.
_LABEL_WORDS = r"(?:[^\W\d_][\w'’/().#-]*+(?:(?<!\w{4}\.) )?){1,4}"
_INLINE_LABEL = re.compile(
    rf"(?:^|(?<=\n)|(?<=[.;|·•,)]\s)|(?<=\s[-–]\s))\W?\s*({_LABEL_WORDS})\n?[:：](?![/:])\s*"
)
_RUN_ON_LABEL = re.compile(r"(?:^|(?<=\s))([A-ZÀ-Þ][^\W\d]+(?: [a-zà-ÿ]+){0,2}):\s+")
_UNIT = re.compile(r"(?<![\w.,/:-])(\d[\d.,]*)\s?([^\W\d_][\w-]*)")
_BEFORE_NUMBER = re.compile(
    r"(?:^|[|·•,;(]\s*)([^\W\d_]{2,}(?: [^\W\d_]+){0,2})\.? ?[#(]? ?(\d[^|·•;]*)"
)
_BEFORE_NAMES = re.compile(rf"((?:[^\W\d_]+ )?{any_of('by')})\s+(\w.*)", re.IGNORECASE)
_LABEL_AFTER = re.compile(r"\(([^\W\d_]+(?: [^\W\d_]+)?)[,)]")
# The last plain words before a link; commas, "and" and unlinked names in a series change nothing.
_LEAD = re.compile(
    r"(?<![\w.])(?!and\b)[^\W\d_]{2,}(?: [^\W\d_]{2,}){0,2}(?=[ :]*(?:[^\s,]+, ?)*$)"
)
_DIGIT = re.compile(r"\d")
_TRAILING = " .;|·•,-–"
_LABEL_LEVEL = 8
_MAX_FIGURE = 30
_MIN_TABLE_CELLS = 6


@dataclass
class _Label:
    text: str
    how: str
    level: int
    start: int
    value_slot: int | None = None


def read_facts(
    lines: Sequence[Line], is_label: Callable[[Line], bool], names_property: Callable[[str], bool]
) -> Iterator[Fact]:
    """Yield the facts in some lines.

    `is_label` tells labels that nothing in the markup marks as such.
    """
    label: _Label | None = None
    section: _Label | None = None  # a heading that names a property holds through subheadings
    for line in _labels_first(list(_unstack(lines)), is_label):
        awaited = label is not None and label.how == "label" and label.value_slot is None
        if _stands_as_label(line, is_label) and not (awaited and _is_value(line, names_property)):
            level = line.style & HEADING or _LABEL_LEVEL
            how = "label" if level == _LABEL_LEVEL else "heading"
            label = _Label(line.text.rstrip(":： "), how, level, line.start)
            is_new_field = is_label(line) if how == "label" else names_property(label.text)
            if section and (level <= section.level or is_new_field):
                section = None
            if names_property(label.text):
                section = section or (label if how == "heading" else None)
            elif section:
                label = section
            if not line.text.endswith(":"):
                yield from _inline_facts(line, names_property)
                yield fact_of(line)
                yield from side_facts(line)
            continue
        if line.spans[0].link and direction(line.spans[0].text) in ("next", "back"):
            label = section = None  # what follows a pager is no longer the text above it
        found = list(_inline_facts(line, names_property))
        inline = [fact for fact in found if fact.how != "words before"]
        # A label speaks for the lines that look like its first value, a heading for its section.
        if label and label.how == "label" and not awaited:
            if inline or line.spans[0].slot != label.value_slot:
                label = section
        yield from found
        if not inline or awaited or label is section is not None:
            fact = fact_of(line)
            yield (
                fact._replace(label=label.text, how=label.how, group=label.start) if label else fact
            )
        if label and label.value_slot is None and line.text:
            label.value_slot = line.spans[0].slot
        yield from side_facts(line)


def facts_beside_name(text: str) -> list[Fact]:
    line = Line(-1, [Span(text, BESIDE_NAME, 0)], text)
    inline = list(_inline_facts(line, lambda _: False))
    return [*(inline or [fact_of(line)]), *side_facts(line)]


def _unstack(lines: Sequence[Line]) -> Iterator[Line]:
    """Put each header of a one-row table before its value. Longer tables are about other things."""
    runs = [list(run) for _, run in groupby(lines, lambda line: bool(line.style & TERM))]
    for run, after in zip(runs, [*runs[1:], []], strict=False):
        if run[1:] and run[0].style & TERM:
            slots = {line.spans[0].slot for line in after[: len(run)] if not line.style & HEADING}
            cells = len(list(takewhile(lambda line: line.spans[0].slot in slots, after)))  # noqa: B023
            if cells == len(run) and len({line.spans[0].slot for line in run}) == 1:
                yield from chain.from_iterable(zip(run, after, strict=False))
                del after[:cells]
                continue
            if cells >= 2 * len(run) >= _MIN_TABLE_CELLS:
                continue
        yield from run


def _labels_first(lines: list[Line], is_label: Callable[[Line], bool]) -> list[Line]:
    """Turn round a value and the label under it, where one element holds just those two."""
    joins = [*(line.spans[0].join for line in lines), 0]
    for at in range(1, len(lines)):
        value, label = lines[at - 1 : at + 1]
        if joins[at - 1] < joins[at] > joins[at + 1] and 0 < len(value.text) < _MAX_FIGURE:
            if _DIGIT.search(value.text) and not value.style & TERM and label.text[-1:].isalpha():
                if is_label(label) and not is_label(value):
                    lines[at - 1 : at + 1] = label, replace(value, spans=_unmarked(value.spans))
    return lines


def _unmarked(spans: Sequence[Span]) -> list[Span]:
    return [span._replace(style=span.style & ~(HEADING | STRONG)) for span in spans]


def fact_of(line: Line) -> Fact:
    line = _current(line)
    first = next((span for span in line.spans if not span.style & UNSEEN), line.spans[0])
    links, at = _links(line.spans), line.start
    image, alt = next(((span.image, span.text) for span in line.spans if span.image), ("", ""))
    return Fact(
        "", line.text, "plain", links, first.slot, at, at, first.style, first.hint, image, alt
    )


def _current(line: Line) -> Line:
    """Return a line without its struck text, and without hidden text beside what shows."""
    if not any(span.style & (HIDDEN | STRUCK) for span in line.spans):
        return line
    shown = [span for span in line.spans if not span.style & HIDDEN] or line.spans
    current = [span for span in shown if not span.style & STRUCK]
    current = current or [line.spans[0]._replace(text="", link="", image="")]
    return Line(line.start, current, text_of(current))


def _is_value(line: Line, names_property: Callable[[str], bool]) -> bool:
    """Whether a bold line right after a label is its value, and not the next label."""
    is_marked = line.style & TERM or line.text.endswith(":")
    return not is_marked and not (line.style & HEADING and names_property(line.text))


def _stands_as_label(line: Line, is_label: Callable[[Line], bool]) -> bool:
    if line.style & HEADING:
        return bool(line.text)
    if not line.text or line.text.count(" ") >= MAX_LABEL_WORDS or not line.text[0].isalpha():
        return False
    if line.text.endswith((":", "：")):
        return ": " not in line.text
    shown = [span for span in line.spans if not span.style & UNSEEN]
    marked = all(span.style & TERM or (span.style & STRONG and not span.link) for span in shown)
    return ": " not in line.text and (marked or is_label(line))


def _links(spans: Sequence[Span]) -> tuple[tuple[str, str], ...]:
    texts: dict[str, list[Span]] = {}
    for span in spans:
        if span.link:
            texts.setdefault(span.link, []).append(span)
    return tuple((text_of(parts) or parts[0].text, url) for url, parts in texts.items())


def _inline_facts(line: Line, names_property: Callable[[str], bool]) -> Iterator[Fact]:
    """Yield the labelled values inside a line: "Advisor: C.

    Babbage. Year: 1843". A label may also be set off by markup, as in "<b>Year</b> 1843".
    """
    first = (line := _current(line)).spans[0]
    labels = list(_INLINE_LABEL.finditer(_with_breaks(line))) if ":" in line.text else []
    # A line that is nothing but fields needs no marks between them.
    if labels and line.text.count(": ") > len(labels) + 1 and _RUN_ON_LABEL.match(line.text):
        labels = max(labels, list(_RUN_ON_LABEL.finditer(line.text)), key=len)
    elif len(line.text) > 2 * MAX_FIELD_LINE:
        labels = [label for label in labels if label.start() == 0]
    is_pair = len(line.spans) == 2 and len(line.text) < MAX_FIELD_LINE // 2
    is_marked = first.style & (STRONG | TERM) or (is_pair and names_property(first.text))
    if not labels and is_marked and not first.link and line.spans[1:]:
        rest = text_of(line.spans[1:]).lstrip(_TRAILING)
        if rest and first.text.count(" ") < MAX_LABEL_WORDS and first.text[:1].isalpha():
            yield fact_of(line)._replace(label=first.text, text=rest, how="label")
    elif not labels and len(line.text) < MAX_FIELD_LINE // 2:
        yield from _unmarked_field(line, names_property)
    if not labels:
        return
    whole = fact_of(line)
    parts = [("", 0, labels[0].start())] if labels[0].start() else []
    ends = [label.start() for label in labels[1:]] + [len(line.text)]
    parts += [(label[1].strip(), label.end(), end) for label, end in zip(labels, ends, strict=True)]
    for label, start, end in parts:
        text = line.text[start:end].strip()
        text = text.rstrip(_TRAILING) if end < len(line.text) else text
        inside = tuple(link for link in whole.links if link[0] in text or not link[0])
        if text or inside:
            yield whole._replace(
                label=label, text=text, how="label" if label else "plain", links=inside
            )


def _unmarked_field(line: Line, names_property: Callable[[str], bool]) -> Iterator[Fact]:
    """Read a line like "Editor Ana Reis", whose first word only the ontology shows as a label."""
    label, _, rest = line.text.partition(" ")
    if len(label) > 3 and label.isalpha() and rest[:1].isupper() and not line.spans[0].link:
        if names_property(label):
            yield fact_of(line)._replace(label=label, text=rest, how="words before")


def _with_breaks(line: Line) -> str:
    """Return the line's text, with a line break before each span that may start with a label."""
    return "".join(
        ("\n" if ":" in span.text and not span.link else " ") * span.spaced + span.text
        for span in line.spans
        if not span.style & UNSEEN
    ).lstrip()


def side_facts(line: Line) -> Iterator[Fact]:
    """Return labels that sit inside a line: a unit, a link's own text, the words that lead to a
    value.
    """
    line = _current(line)
    text, slot, at = line.text, line.spans[0].slot, line.start
    if len(text) <= MAX_FIELD_LINE:
        if _DIGIT.search(text):
            for number, unit in _UNIT.findall(text):
                yield Fact(unit, number.rstrip(".,"), "unit", (), slot, at, at)
            for words, value in _BEFORE_NUMBER.findall(text) if len(text) < 80 else ():
                yield Fact(words, value.strip(_TRAILING), "words before", (), slot, at, at)
        if led := _BEFORE_NAMES.match(text):
            yield Fact(led[1], led[2], "words before", _links(line.spans), slot, at, at)
    elif not any(span.link for span in line.spans[:4]):
        return
    lead, linked = "", None
    last_link = max((n for n, span in enumerate(line.spans) if span.link), default=-1)
    for index, span in enumerate(line.spans):
        if span.link:
            linked = ((span.text, span.link),)
            yield Fact(span.text, span.link, "anchor", linked, span.slot, at, at, hint=span.hint)
            if lead and not span.text.startswith("http"):
                yield Fact(lead, span.text, "words before", linked, span.slot, at, at)
        elif linked and (after := _LABEL_AFTER.match(span.text)):
            yield Fact(after[1], linked[0][0], "label", linked, span.slot, at, at)
        elif index < last_link and (leading := _lead_in(span.text)):
            lead = leading
        if line.spans[1:] and len(span.text) < 120 and not span.style & UNSEEN:
            links = ((span.text, span.link),) if span.link else ()
            yield Fact("", span.text, "piece", links, span.slot, at, at, span.style, span.hint)


@remembered
def _lead_in(text: str) -> str:
    found = _LEAD.search(text) if len(text) <= MAX_FIELD_LINE else None
    return found[0] if found else ""
