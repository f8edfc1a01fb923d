"""Give each control its label: by markup, or else by WISE's association weights."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator

from ontocrawl.forms.model import Control, Field, Form, FormPlace, Option, Text
from ontocrawl.forms.words import is_only, says, spelled
from ontocrawl.text.text import shared_start

# The paper names a closing colon, likeness to the control's name and distance. The rest is ours.
BEFORE_BY_ROWS = (1.1, 0.95, 0.6, 0.3)
AFTER_BY_ROWS = (0.35, 0.2)
AFTER_A_BOX = 1.7
IN_COLUMN_ABOVE = 1.25
PER_TEXT_BETWEEN = -0.2
PER_CONTROL_BETWEEN = -0.7
COLON = 0.35
LIKE_NAME = 0.6
SAME_WRAPPER = 0.7
OTHER_WRAPPER = -0.6
HINT = -0.6
BY_TAG = {"": 0.0, "label": 0.3, "legend": -0.25, "heading": -0.25, "link": -0.4}
OWN_PROMPT = 0.75
MIN_WEIGHT = 0.3
_REACH = 8
_LONG = 60
_NUMBERED = re.compile(r"\[\d*\]$|[\W_]*\d{1,9}$")
_MARKS = re.compile(r"^[\s*:•>»]+|[\s*:：]+$")
_HINT = re.compile(
    r"\W*(?:\(.*\)|\[.*\]|e\.?g\b.*|ex(?:ample)?[:.].*|required|optional)\W*", re.IGNORECASE
)


def label_controls(form: Form) -> list[Field]:
    texts = [t for t in form.texts if any(map(str.isalpha, t.text)) and not _HINT.fullmatch(t.text)]
    layout = _Layout(form.controls, texts)
    fields = [Field(control, clean(control.stated_label)) for control in form.controls]
    stated = {each.label for each in fields}
    taken = {text for text in texts if clean(text.text) in stated}
    _assign([each for each in fields if each.control.is_box], layout, taken)
    fields = _join_boxes(fields)
    _assign(
        [each for each in fields if not each.control.is_box or each.control.boxes], layout, taken
    )
    for each in fields:
        each.text = each.text or layout.text_before(each.control)
        each.label = each.label or _own_prompt(each.control)
    return fields


def clean(text: str) -> str:
    return _MARKS.sub("", text)


def _assign(fields: list[Field], layout: "_Layout", taken: set[Text]) -> None:
    """Give each field a text as its label, the heaviest pairs first. A text labels one control."""
    pairs = [
        (weight, field, text)
        for field in fields
        if not field.label
        for text, weight in layout.candidates(field.control)
        if weight >= (OWN_PROMPT if _own_prompt(field.control) else MIN_WEIGHT)
    ]
    for _, field, text in sorted(pairs, key=lambda pair: -pair[0]):
        if not field.label and text not in taken:
            taken.add(text)
            field.label, field.text = clean(text.text), text


def _own_prompt(control: Control) -> str:
    """Return a control's placeholder, or a first option that asks: "Select a make"."""
    if control.type != "select":
        return clean(control.prompt) if any(map(str.isalpha, control.prompt)) else ""
    first = control.options[0] if control.options else Option("", "")
    asks = not first.value or says(first.text, "any")
    named = asks and not is_only(first.text, "any", "asking")
    return clean(control.prompt) or (first.text.strip("-–—.…:[]<>() ") if named else "")


def _join_boxes(fields: list[Field]) -> list[Field]:
    """Join boxes that share a name, but for a number, into one control with their labels."""
    groups: dict[object, list[Field]] = {}
    for each in fields:
        control = each.control
        name = _NUMBERED.sub("", control.name) if control.type == "checkbox" else control.name
        key = (control.type, name) if control.is_box and name else each
        groups.setdefault(key, []).append(each)
    joined = []
    for first, *others in groups.values():
        if others:
            boxes = [each.control for each in (first, *others)]
            control = Control(boxes[0].name, boxes[0].type, boxes[0].place, {}, boxes=boxes)
            control.options = [
                Option(
                    f.label,
                    f.control.value,
                    "checked" in f.control.attributes,
                    f.control.is_disabled,
                )
                for f in (first, *others)
            ]
        joined.append(Field(control) if others else first)
    return joined


class _Layout:
    def __init__(self, controls: list[Control], texts: list[Text]) -> None:
        self._texts = texts
        self._text_order = [text.place.order for text in texts]
        self._control_order = [control.place.order for control in controls]
        self._held = Counter(above for control in controls for above in control.place.ancestors)
        self._by_cell = {text.place.cell: text for text in reversed(texts) if text.place.cell}
        self._rows_with_controls = {c.place.cell[:2] for c in controls if c.place.cell}
        self._in_row: dict[int, list[Text | Control]] = {}
        items: list[Text | Control] = [*texts, *controls]
        for item in sorted(items, key=lambda item: item.place.order):
            self._in_row.setdefault(item.place.row, []).append(item)

    def text_before(self, control: Control) -> Text | None:
        at = bisect_left(self._text_order, control.place.order)
        near = at and control.place.row - self._texts[at - 1].place.row < len(BEFORE_BY_ROWS)
        return self._texts[at - 1] if near else None

    def candidates(self, control: Control) -> Iterator[tuple[Text, float]]:
        at = bisect_left(self._text_order, control.place.order)
        above = self._above(control)
        if above:
            yield above, IN_COLUMN_ABOVE + _by_wording(above, control)
        for number in range(max(0, at - _REACH), min(len(self._texts), at + 2)):
            text = self._texts[number]
            between = at - 1 - number if number < at else number - at
            weight = self._by_distance(text.place, control) + PER_TEXT_BETWEEN * between
            yield text, weight + self._by_wrapper(text, control) + _by_wording(text, control)

    def _by_distance(self, text: FormPlace, control: Control) -> float:
        place = control.place
        low, high = sorted((text.order, place.order))
        between = bisect_left(self._control_order, high) - bisect_left(self._control_order, low + 1)
        rows = abs(place.row - text.row)
        if text.cell and place.cell and text.cell[:2] == place.cell[:2] and text.cell != place.cell:
            rows = 0
        by_rows: tuple[float, ...] = BEFORE_BY_ROWS if text.order < place.order else AFTER_BY_ROWS
        if control.is_box and not control.boxes and text.order > place.order:
            by_rows = AFTER_A_BOX, BEFORE_BY_ROWS[2]
        return (by_rows[rows] if rows < len(by_rows) else -0.5) + PER_CONTROL_BETWEEN * between

    def _by_wrapper(self, text: Text, control: Control) -> float:
        """Weigh the element around a text, which ties it to a control if it holds just one."""
        own = (above for above in reversed(text.place.ancestors) if self._held[above])
        wrapper = next(own, None)
        if wrapper is None or self._held[wrapper] > max(1, len(control.boxes)):
            return (
                0.0 if wrapper is None or wrapper in control.place.ancestors else OTHER_WRAPPER / 2
            )
        return SAME_WRAPPER if wrapper in control.place.ancestors else OTHER_WRAPPER

    def _above(self, control: Control) -> Text | None:
        """Return the text over a control, in a table's header row or in a row of as many texts."""
        if cell := control.place.cell:
            table, row, column = cell
            has_text_beside = any((table, row, n) in self._by_cell for n in (column - 1, column))
            if not has_text_beside and (table, row - 1) not in self._rows_with_controls:
                return self._by_cell.get((table, row - 1, column))
        own, over = self._in_row[control.place.row], self._in_row.get(control.place.row - 1, [])
        if 1 < len(own) == len(over) <= _REACH and all(isinstance(each, Control) for each in own):
            texts = [each for each in over if isinstance(each, Text)]
            return texts[own.index(control)] if len(texts) == len(own) else None
        return None


def _by_wording(text: Text, control: Control) -> float:
    words = spelled(text.text).split()
    name = spelled(f"{control.name} {control.attributes.get('id', '')} {control.prompt}")
    parts, joined = name.split(), name.replace(" ", "")
    alike = [
        word
        for word in words
        if len(word) > 2 and (word in joined or any(shared_start(word, p) > 3 for p in parts))
    ]
    weight = LIKE_NAME * min(1.0, 2 * len(alike) / max(1, len(words))) + BY_TAG[text.tag]
    has_colon = text.text.rstrip("* ").endswith((":", "："))
    is_before = text.place.order < control.place.order
    weight += has_colon * (COLON if is_before else 3 * -COLON)
    is_sentence = len(text.text) > _LONG or (len(words) > 3 and text.text.endswith((".", "!")))
    return weight + HINT * (is_sentence and not has_colon and not control.is_box)
