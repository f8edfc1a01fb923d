"""Join the controls that state one condition: ranges, date parts, names, selectors, operators."""

from bisect import bisect_left
from collections.abc import Callable

from ontocrawl.forms.labels import clean
from ontocrawl.forms.locating import is_presentation
from ontocrawl.forms.model import Field, FieldRole, Form, FormAttribute
from ontocrawl.forms.options import are_operators, date_part, is_ordered, real_options
from ontocrawl.forms.words import is_only, says, spelled, without
from ontocrawl.text.text import shared_start

_PARTS: tuple[FieldRole, ...] = ("day", "month", "year", "time")
_BOUNDS = ("lower", "upper")
_MAX_SWITCH_OPTIONS = 25
_PART_WORDS = (*_BOUNDS, *_PARTS, "first", "last", "joining", "asking")


def group_fields(
    fields: list[Field], form: Form, names_property: Callable[[str], bool], *, is_query: bool
) -> list[FormAttribute]:
    groups = _predicates(fields) if is_query else [[each] for each in fields]
    joiner = _Joiner(form, fields, names_property)
    # Only a query has conditions; on other forms, a first and a last name are two answers.
    conditions = (
        joiner.as_range,
        joiner.as_name,
        joiner.as_switch,
        joiner.as_repeat,
    )
    for joins in (joiner.as_date, *(conditions if is_query else ())):
        joined = groups[:1]
        for group in groups[1:]:
            if joins(joined[-1], group):
                joined[-1] += group
            else:
                joined.append(group)
        groups = joined
    return [FormAttribute(joiner.label_of(group), group) for group in groups]


class _Joiner:
    """Each test says whether two neighbouring groups are one, and if so sets their roles."""

    def __init__(
        self, form: Form, fields: list[Field], names_property: Callable[[str], bool]
    ) -> None:
        self._names_property = names_property
        self._box_rows = {f.control.place.row for f in fields if not f.control.is_choice}
        self._labels = {each.label for each in fields} | {""}
        self._texts = [text for text in form.texts if spelled(text.text)]
        self._order = [text.place.order for text in self._texts]

    def as_date(self, left: list[Field], right: list[Field]) -> bool:
        parts = [date_part(each) for each in (*left, *right)]
        if (
            None in parts
            or len(set(parts)) < len(parts)
            or not self._continues(left, right, *_PARTS)
        ):
            return False
        for each, part in zip((*left, *right), parts, strict=True):
            each.role = part or "value"
        return True

    def as_range(self, left: list[Field], right: list[Field]) -> bool:
        one, other = left[0], right[0]
        if len(left) != len(right) or one.bound or one.control.is_box or other.control.is_box:
            return False
        low, high = _differences(one.control.name, other.control.name)
        by_name = is_only(low, "lower") and is_only(high, "upper")
        same_subject = without(one.label, *_BOUNDS) == without(other.label, *_BOUNDS)
        goes_on = is_only(other.label, "upper", "joining") or self._is_dash(one, other)
        by_label = (
            says(one.label, "lower") and says(other.label, "upper") and same_subject
        ) or goes_on
        is_named = by_name or by_label
        if not (is_named and self._has_scale(left, low)) and not self._repeats_scale(left, right):
            return False
        for each in left:
            each.bound = "lower"
        for each in right:
            each.bound = "upper"
        return True

    def _has_scale(self, group: list[Field], name_part: str) -> bool:
        """Tell whether a field takes amounts or dates. Otherwise "From" and "To" are two places."""
        first = group[0]
        words = f"{first.label} {first.control.name} {self._heading(first)}"
        is_typed = is_ordered(first.control) or first.control.type in ("number", "date", "range")
        is_limit = says(f"{name_part} {first.label}", "lower") and not says(words, "origin")
        return (
            is_typed
            or is_limit
            or bool(group[1:])
            or says(words, "currency", "date", "number", *_PARTS)
        )

    def _repeats_scale(self, left: list[Field], right: list[Field]) -> bool:
        """Tell whether these are two lists of the same amounts under one label, named alike."""
        one, other = left[0].control, right[0].control
        shared = {o.value for o in one.options} & {o.value for o in other.options}
        is_named_alike = max(map(len, _differences(one.name, other.name))) <= 2
        is_same = is_ordered(one) and 2 * len(shared) > len(one.options)
        return is_same and is_named_alike and self._continues(left, right)

    def as_name(self, left: list[Field], right: list[Field]) -> bool:
        roles = [_name_part(each) for each in (*left, *right)]
        if (
            roles == [None, None]
            and self._continues(left, right)
            and not right[0].control.is_choice
        ):
            at = bisect_left(self._order, right[0].control.place.order)  # hints under both boxes
            roles = [
                _name_part(Field(left[0].control, each.text)) for each in self._texts[at : at + 2]
            ]
        if sorted(map(str, roles)) != ["first", "last"]:
            return False
        left[0].role, right[0].role = roles[0] or "value", roles[1] or "value"
        return True

    def as_switch(self, left: list[Field], right: list[Field]) -> bool:
        """Join a box with the list beside it that says how, or in which field, it is searched."""
        for switches, boxes in ((right, left), (left, right)):
            roles = [_switch_role(each, self._names_property) for each in switches]
            box = next((each for each in boxes if not each.control.is_choice), None)
            if (
                not box
                or None in roles
                or any(each.role != "value" for each in switches)
                or {each.role for each in boxes} & {*roles}
            ):
                continue
            rows = right[0].control.place.row - left[-1].control.place.row
            own_row = switches[0].control.place.row
            if own_row in self._box_rows and own_row != box.control.place.row:
                continue
            is_beside = rows == 0 or not right[0].label or (rows <= 2 and switches is right)
            if is_beside and (switches is right or rows <= 1):
                for each, role in zip(switches, roles, strict=True):
                    each.role = role or "value"
                return True
        return False

    def as_repeat(self, left: list[Field], right: list[Field]) -> bool:
        """Join more boxes under one label, named alike."""
        one, other = left[-1], right[0]
        is_same_kind = one.control.type == other.control.type and not one.control.is_choice
        differences = _differences(one.control.name, other.control.name)
        is_named_alike = max(map(len, differences)) <= 1 < len(one.control.name)
        return (
            is_same_kind
            and is_named_alike
            and bool(one.label)
            and self._continues(left, right, "or")
        )

    def label_of(self, group: list[Field]) -> str:
        if not group[1:]:
            return group[0].label
        if group[0].role in ("first", "last") and not without(group[0].label, *_PART_WORDS):
            above = self._heading(group[0], "first", "last")
            return above if above not in self._labels else "Name"
        if group[0].role == "operator" and (heading := self._row_heading(group[0])):
            return heading
        for each in sorted(group, key=lambda each: each.role in ("operator", "selector")):
            if without(each.label, *_PART_WORDS):
                is_bound = each.bound and says(each.label, *_BOUNDS)
                kept = [w for w in each.label.split() if not is_only(w, *_BOUNDS)]
                return " ".join(kept) if is_bound else each.label
        return self._heading(group[0]) or group[0].label

    def _heading(self, field: Field, *parts: str) -> str:
        """Return the nearest text before a control that is more than the name of a part."""
        at = bisect_left(self._order, field.control.place.order)
        texts = (clean(text.text) for text in reversed(self._texts[max(0, at - 2) : at]))
        return next(
            (t for t in texts if without(t, *_BOUNDS, "joining", "day", "month", *parts)), ""
        )

    def _row_heading(self, field: Field) -> str:
        """Return the first text in a control's table row.

        A table with a row for each condition names the field first, and may then describe it.
        """
        own = field.control.place
        row = (x for x in self._texts if x.place.cell and own.cell and x.place.row == own.row)
        return next((clean(x.text) for x in row if x.place.order < own.order), "")

    def _between(self, one: Field, other: Field) -> list[str]:
        start, end = (bisect_left(self._order, f.control.place.order) for f in (one, other))
        return [text.text for text in self._texts[start:end]]

    def _is_dash(self, one: Field, other: Field) -> bool:
        between = self._between(one, other)
        return len(between) == 1 and is_only(between[0], "joining")

    def _continues(self, left: list[Field], right: list[Field], *kinds: str) -> bool:
        """Tell whether nothing between two controls starts a new subject."""
        between = self._between(left[-1], right[0])
        return all(kinds and is_only(text, *kinds) for text in between)


def _differences(one: str, other: str) -> tuple[str, str]:
    """Return the words in which two names differ; for names of one word, the letters."""
    first, second = spelled(one).split(), spelled(other).split()
    own, others = [w for w in first if w not in second], [w for w in second if w not in first]
    if len(own) == len(others) == 1 and not (says(own[0], *_BOUNDS) and says(others[0], *_BOUNDS)):
        start = shared_start(own[0], others[0])
        end = shared_start(own[0][::-1], others[0][::-1])
        start -= own[0][:start].endswith("m")  # "min" and "max" share it
        return own[0][start : len(own[0]) - end], others[0][start : len(others[0]) - end]
    return " ".join(own), " ".join(others)


def _predicates(fields: list[Field]) -> list[list[Field]]:
    """Group each list, operator and box in turn as one condition: "year", ">", "1990"."""
    groups: list[list[Field]] = []
    for each in fields:
        groups.append([each])
        if len(last := groups[-3:]) == 3 and all(len(group) == 1 for group in last):
            (selector,), (operator,), (box,) = last
            is_list = selector.control.type == "select" and not is_presentation(selector)
            is_operator = _switch_role(operator, lambda _: False) == "operator"
            is_apart = box.label and selector.control.place.row != operator.control.place.row
            if (
                is_list
                and is_operator
                and not (operator.label or is_apart or box.control.is_choice)
            ):
                selector.role, operator.role = "selector", "operator"
                groups[-3:] = [[selector, operator, box]]
    return groups


def _name_part(field: Field) -> FieldRole | None:
    words = f"{field.label} {field.control.name}"
    if field.control.is_choice or says(words, "date"):
        return None
    return "first" if says(words, "first") else "last" if says(words, "last") else None


def _switch_role(field: Field, names_property: Callable[[str], bool]) -> FieldRole | None:
    options = [option.text for option in real_options(field.control)]
    if says(f"{field.label} {field.control.name}", "ordering"):
        return None
    if field.control.type == "checkbox" and not options:
        return "operator" if says(field.label, "operator") and field.label.count(" ") < 4 else None
    if not 1 < len(field.control.options) <= _MAX_SWITCH_OPTIONS:
        return None
    texts = [option.text for option in field.control.options]
    if are_operators(texts):
        return "operator"
    named = sum(says(text, "searched_field") or names_property(text) for text in texts)
    return "selector" if named >= max(2, len(texts) / 3) else None
