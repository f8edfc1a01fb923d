"""WISE's facts about attributes: domain type, value type, default, unit, and their logic."""

import re
from itertools import pairwise

from ontocrawl.forms.model import DomainType, Form, FormAttribute, Logic, ValueType
from ontocrawl.forms.options import (
    MONEY,
    MOSTLY,
    are_intervals,
    date_part,
    is_ordered,
    real_options,
    share,
)
from ontocrawl.forms.words import is_only, says, spelled, without
from ontocrawl.ontology.model import Property
from ontocrawl.text.numbers import currency_in
from ontocrawl.text.values import NUMERIC, XSD

_WRITTEN_DATE = re.compile(
    r"\b(?:\d{1,4}|[dmy]{2,4})([/.-])(?:\d\d?|[dm]{2})\1(?:\d{2,4}|[dy]{2,4})\b", re.IGNORECASE
)
_BY_INPUT_TYPE: dict[str, ValueType] = {
    "date": "date",
    "month": "date",
    "week": "date",
    "time": "time",
    "datetime-local": "datetime",
}
_BY_RANGE: dict[str, ValueType] = {"date": "date", "dateTime": "date", "time": "time"}


def describe(attribute: FormAttribute, prop: Property | None, form: Form) -> None:
    """Set an attribute's value type, domain type, default and unit.

    `prop` is its concept, whose range keeps like attributes of different sites alike.
    """
    attribute.value_type = _value_type(attribute, prop)
    attribute.domain_type = _domain_type(attribute)
    attribute.default = _default(attribute)
    attribute.unit = _unit(attribute, form)


def _value_type(attribute: FormAttribute, prop: Property | None) -> ValueType:
    controls, roles = attribute.value_controls, {each.role for each in attribute.fields}
    first, options = controls[0], real_options(controls[0])
    if first.type == "checkbox" and not options:
        return "char"
    if typed := _BY_INPUT_TYPE.get(first.type):
        return typed
    if roles & {"day", "month"}:
        return "datetime" if "time" in roles else "date"
    if options and (part := date_part(attribute.fields[0])) in ("time", "month"):
        return "time" if part == "time" else "date"
    is_worded = len(options) > 2 and not is_ordered(first)
    ranges = [datatype.removeprefix(XSD) for datatype in prop.datatypes] if prop else []
    own = prop.labels[0].text if prop and prop.labels else f"{attribute.label} {first.name}"
    if (
        share(options, MONEY) >= MOSTLY
        or (says(own, "currency") and not is_worded)
        or MONEY.search(attribute.label)
    ):
        return "currency"
    if known := next((_BY_RANGE[each] for each in ranges if each in _BY_RANGE), None):
        return known
    is_numeric = not NUMERIC.isdisjoint(ranges)
    marked = first.attributes.get("class", "")
    if _WRITTEN_DATE.search(first.prompt) or (not is_numeric and says(f"{own} {marked}", "date")):
        return "date"
    if is_worded:
        return "char"
    if not options and not is_numeric and (says(own, "id") or attribute.label.endswith("#")):
        return "id"
    if is_numeric or first.type in ("number", "range") or is_ordered(first) or attribute.has_bounds:
        return "number"
    if not prop and not options and (says(own, "number") or first.prompt.isdecimal()):
        return "number"
    return "time" if is_only(attribute.label, "time") else "char"


def _domain_type(attribute: FormAttribute) -> DomainType:
    controls = attribute.value_controls
    first = controls[0]
    if first.type == "checkbox" and not first.options:
        return "boolean"
    if attribute.has_bounds or are_intervals(real_options(first)):
        return "range"
    is_bound = says(f"{attribute.label} {first.name}", "lower", "upper") and not controls[1:]
    is_amount = attribute.value_type in ("currency", "number")
    is_limit = attribute.value_type == "currency" and first.is_choice
    if (is_bound and is_amount) or is_limit or first.type == "range":
        return "range"
    return "finite" if all(control.is_choice for control in controls) else "infinite"


def _default(attribute: FormAttribute) -> str | None:
    found = []
    for control in attribute.value_controls:
        found += [option.text or option.value for option in control.options if option.is_default]
        if "checked" in control.attributes:
            found.append("checked")
        elif not control.is_choice and (value := control.attributes.get("value")):
            found += [value] * (value != attribute.label or not any(map(str.isalpha, value)))
    return ", ".join(found) or None


def _unit(attribute: FormAttribute, form: Form) -> str | None:
    if attribute.value_type not in ("currency", "number"):
        return None
    first, last = attribute.fields[0].control.place, attribute.fields[-1].control.place
    beside = (
        t.text
        for t in form.texts
        if first.order - 1 <= t.place.order <= last.order + 1
        and first.row <= t.place.row <= last.row
    )
    texts = [attribute.label, *beside, *(option.text for option in attribute.options[:4])]
    if attribute.value_type == "currency":
        host = form.action.partition("//")[2].partition("/")[0]
        locale = f"{form.language}-{host.rpartition('.')[2].upper()}"
        return next(filter(None, (currency_in(text, locale) for text in texts)), None)
    for text in texts:
        rest = without(text, "unit").split()
        if says(text, "unit"):
            return " ".join(word for word in spelled(text).split() if word not in rest)
    return None


def logic_of(attributes: list[FormAttribute], form: Form) -> Logic:
    """Tell how a form joins its conditions: conjunctively, unless it shows otherwise."""
    fields = [each for attribute in attributes for each in attribute.fields]
    ors = {text.place.order for text in form.texts if is_only(text.text, "or")}
    kinds: set[Logic] = set()
    for one, other in pairwise(attributes):
        gap = range(one.fields[-1].control.place.order, other.fields[0].control.place.order)
        kinds.add("conjunctive" if ors.isdisjoint(gap) else "disjunctive")
    if any(each.role == "selector" for each in fields):
        kinds.add("exclusive")
    for options in (each.control.options for each in fields):
        if any(is_only(o.text, "or") for o in options) and any(
            is_only(o.text, "and") for o in options
        ):
            if attributes[1:]:
                kinds |= {"conjunctive", "disjunctive"}
    return "hybrid" if len(kinds) > 1 else next(iter(kinds), "conjunctive")
