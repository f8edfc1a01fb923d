"""What a form chooses unless it is told otherwise. That must not narrow an answer."""

from collections.abc import Iterator
from typing import NamedTuple

from ontocrawl.forms.added import is_added
from ontocrawl.forms.deepweb.filling import UNTICKED, Filling, choose
from ontocrawl.forms.deepweb.intervals import offered_interval
from ontocrawl.forms.locating import is_presentation
from ontocrawl.forms.model import Control, Field, FormAttribute, Option, Schema
from ontocrawl.forms.options import are_intervals, are_operators, is_ordered, real_options
from ontocrawl.forms.words import ACTING, is_only, says


class Preset(NamedTuple):
    """A choice that cannot be left open."""

    label: str
    chosen: str
    fillings: list[Filling]
    """Its own first. Their answers together are all there are."""

    def __str__(self) -> str:
        return f"{self.label} ({self.chosen})"


def opened(schema: Schema, filling: Filling) -> Filling:
    """Return the entries that take back presets: "Any", an empty box, the widest bound."""
    entries: Filling = {}
    for attribute, field in _unfilled(schema, filling):
        control = field.control
        if not control.is_choice:
            if control.type == "range":
                entries |= _slid_open(field)
            elif control.value and (attribute.concept or field.bound) and _may_be_empty(control):
                entries[control.name] = ""
        elif _narrows(control) and (widest := _open_option(control) or _extreme(field)):
            if _chosen(control) != [widest]:
                entries |= choose(control, widest)
    return entries


def presets(schema: Schema, filling: Filling) -> Iterator[Preset]:
    """Yield the choices that a form cannot leave open.

    Nothing says whether a ticked box narrows or widens, so it is asked both ways.
    """
    for attribute, field in _unfilled(schema, filling):
        control, label = field.control, attribute.label or field.control.name
        if control.type == "checkbox" and not control.options:
            if "checked" in control.attributes and not says(label, *ACTING):
                ways = [{control.name: control.value}, {control.name: UNTICKED}]
                yield Preset(label, "ticked", ways)
        elif _narrows(control) and not (attribute.fields[1:] or _open_option(control)):
            chosen = _chosen(control)
            others = [
                x for x in real_options(control) if x not in chosen and not says(x.text, *ACTING)
            ]
            if others:
                fillings = [choose(control, option) for option in (*chosen, *others)]
                yield Preset(label, ", ".join(option.text for option in chosen), fillings)


def is_layout(attribute: FormAttribute) -> bool:
    """Tell whether an attribute sets the order or the look of the results.

    A list that has both `year` and `-year` sets the order, whatever it is called.
    """
    values = {option.value for option in attribute.options}
    sorts = any(f"-{value}" in values for value in values if value[:1].isalpha())
    return sorts or (not attribute.concept and is_presentation(attribute.fields[0]))


def _unfilled(schema: Schema, filling: Filling) -> Iterator[tuple[FormAttribute, Field]]:
    for attribute in schema.attributes:
        first = attribute.value_controls[0]
        is_amount = is_ordered(first) and not are_intervals(real_options(first))
        is_page_size = is_amount and not (attribute.concept or attribute.fields[1:])
        is_switch = are_operators([option.text for option in first.options])
        if not (is_layout(attribute) or is_page_size or is_switch or is_added(first)):
            for field in attribute.fields:
                names = {box.name for box in field.control.boxes or [field.control]}
                if field.control in attribute.value_controls and names.isdisjoint(filling):
                    yield attribute, field


def _slid_open(slider: Field) -> Filling:
    """Move a slider to the end that leaves most. HTML's own ends are 0 and 100."""
    control = slider.control
    for bound, end, usual in ("lower", "min", "0"), ("upper", "max", "100"):
        if slider.bound == bound or (not slider.bound and says(slider.label, bound)):
            return {control.name: control.attributes.get(end, usual)}
    return {}


def _may_be_empty(control: Control) -> bool:
    return {"required", "readonly"}.isdisjoint(control.attributes)


def _chosen(control: Control) -> list[Option]:
    chosen = [option for option in control.options if option.is_default]
    is_drop_down = control.type == "select" and "multiple" not in control.attributes
    return (chosen[-1:] or control.options[:1]) if is_drop_down else chosen


def _narrows(control: Control) -> bool:
    chosen, real = _chosen(control), real_options(control)
    return bool(chosen) and len(chosen) < len(control.options) and set(chosen) <= set(real)


def _open_option(control: Control) -> Option | None:
    real = real_options(control)
    usable = (option for option in control.options if not option.is_disabled)
    return next((x for x in usable if not x.value or _says_any(x, is_real=x in real)), None)


def _says_any(option: Option, *, is_real: bool) -> bool:
    """Tell whether an option means "any". Far down a list, "All Saints" is a value."""
    return is_only(option.text, "any") if is_real else says(option.text, "any")


def _extreme(field: Field) -> Option | None:
    """Return the option that leaves most, for one end of a range."""
    options = real_options(field.control) if field.bound and field.role == "value" else []
    offered = {x: at for x in options if (at := offered_interval(x.text, "number", ""))}
    if field.bound == "lower":
        return min(offered, key=lambda option: offered[option].low, default=None)
    return max(offered, key=lambda option: offered[option].high, default=None)
