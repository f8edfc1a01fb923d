"""Dong et al.'s four predicate types: the tightest entries in one attribute that lose no answer."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import product

from ontocrawl.forms.added import AGAIN, is_added
from ontocrawl.forms.deepweb.intervals import ENDLESS, Interval, as_date, cover, offered_interval
from ontocrawl.forms.deepweb.query import Condition, Kind
from ontocrawl.forms.model import Control, Field, FormAttribute, Option
from ontocrawl.forms.options import real_options
from ontocrawl.forms.words import says
from ontocrawl.text.glossary import to_english
from ontocrawl.text.text import plain

Filling = dict[str, str]
"""What to enter, by the names of the controls."""
# Best first. "Exact" comes last even for "=", since it often minds case.
_TEXT_OPERATORS = (
    r"^(?:contains?|contem|contiene|contient|enthalt)|^i?like .*%",
    r"\ball\b|^and$",
    "phrase",
    r"\bany\b|^or$",
)
_LIKE = r"^i?like$"
"""As in SQL, it takes a pattern."""
_EXACT = r"^(?:==?|is|exact\w*|(?:is )?equals?(?: to)?)$"
_START = r"^(?:starts|begins) with"
_LOWER = (r"≥|>=|at least|or more|on or after", r"^>$|greater|more than|after")
_UPPER = (r"≤|<=|at most|or less|on or before", r"^<$|less|smaller|before")
_DATE_PATTERN = re.compile(r"(dd|tt|jj|mm|yyyy|aaaa|jjjj)([/.-])(dd|mm)\2(dd|yyyy|aaaa|jjjj)")
_MAX_NAME_WORDS = 4


def written_out(filling: Filling) -> str:
    return ", ".join(f"{name}={value}" for name, value in filling.items())


def choose(control: Control, option: Option) -> Filling:
    box = control.boxes[control.options.index(option)] if control.boxes else control
    return {box.name: option.value}


def values_of(attribute: FormAttribute) -> list[Field]:
    return [each for each in attribute.fields if each.role not in ("operator", "selector")]


def fill_text(condition: Condition, attribute: FormAttribute, code: str) -> list[Filling]:
    """Empty if the attribute cannot express the condition."""
    fields = values_of(attribute)
    control = fields[0].control
    if control.is_choice:
        names = {
            o: (o.text, *to_english(code).get(plain(o.text), ())) for o in real_options(control)
        }
        fitting = [o for o, texts in names.items() if any(map(condition.holds, texts))]
        is_whole = condition.operator == "contains" or len(fitting) >= len(condition.values)
        return [choose(control, option) for option in fitting] if is_whole else []
    operator, values = _operator(attribute, _TEXT_OPERATORS), condition.values
    if operator is None and (operator := _operator(attribute, [_LIKE])):
        values = tuple(f"%{value}%" for value in values)
    if operator is None and condition.operator != "contains":
        operator = _operator(attribute, [_EXACT, _START])
    if operator is None:
        return []
    parts = {each.role: each.control.name for each in fields}
    if "first" in parts and "last" in parts:
        splits = (s for value in condition.values for s in _name_splits(value, condition.operator))
        return [{parts["first"]: first, parts["last"]: last} | operator for first, last in splits]
    return [{control.name: value} | operator for value in values]


def _name_splits(name: str, operator: str) -> Iterator[tuple[str, str]]:
    """Nothing says where a family name starts, or in which part a piece of a name lies."""
    words = name.split()
    for cut in range(max(1, len(words) - _MAX_NAME_WORDS), len(words)):
        yield " ".join(words[:cut]), " ".join(words[cut:])
    if operator == "contains" or not words[1:]:
        yield from ((name, ""), ("", name))


def _operator(attribute: FormAttribute, patterns: Sequence[str]) -> Filling | None:
    """The first that is offered; None if there is a list of operators but none fits."""
    lists = [f.control for f in attribute.fields if f.role == "operator" and f.control.options]
    for pattern, control in product(patterns, lists):
        for option in control.options:
            words = plain(option.text) if option.text[:1].isalpha() else option.text
            words += " %" * ("%" in option.text)
            if re.search(pattern, words) and not re.search(r"\b(?:not|none)\b", words):
                return choose(control, option)
    return None if lists else {}


def fill_interval(
    asked: Interval, kind: Kind, attribute: FormAttribute, code: str
) -> list[Filling]:
    """Empty if the attribute cannot narrow it. An operator list takes one end at a time."""
    fields = values_of(attribute)
    has_operators = any(f.role == "operator" and f.control.options for f in attribute.fields)
    side = _side(attribute)
    equals = _operator(attribute, [_EXACT]) if has_operators and asked.low == asked.high else None
    if equals and not fields[0].control.is_choice and not fields[1:]:
        return [{fields[0].control.name: _written(asked.low, kind, fields[0].control)} | equals]
    filling: Filling = {}
    for end, amount in (("lower", asked.low), ("upper", asked.high)):
        own = [each for each in fields if (each.bound or side) == end or has_operators]
        entered = _enter(amount, end, kind, own, code) if own and abs(amount) != ENDLESS else {}
        operator = (
            _operator(attribute, _LOWER if end == "lower" else _UPPER) if has_operators else {}
        )
        if not entered or operator is None:
            continue
        if not (has_operators and filling):
            filling |= entered | operator
        elif is_added(fields[0].control):
            filling |= {name + AGAIN: value for name, value in (entered | operator).items()}
    if attribute.has_bounds or side or has_operators:
        return [filling] if filling else []
    control = fields[0].control
    if not control.is_choice:
        is_exact = asked.low == asked.high and not fields[1:]
        return [{control.name: _written(asked.low, kind, control)}] if is_exact else []
    options = real_options(control)
    offered = [each for o in options if (each := offered_interval(o.text, kind, code))]
    chosen = cover(asked, offered) if len(offered) == len(options) and not fields[1:] else None
    return (
        [choose(control, options[n]) for n in chosen]
        if chosen and len(chosen) < len(options)
        else []
    )


def _side(attribute: FormAttribute) -> str:
    """The end that a lone control sets, as "Maximum price" does."""
    if attribute.has_bounds or attribute.domain_type != "range":
        return ""
    words = f"{attribute.label} {attribute.value_controls[0].name}"
    return next((end for end in ("lower", "upper") if says(words, end)), "")


def _enter(amount: Decimal, end: str, kind: Kind, fields: list[Field], code: str) -> Filling:
    outward = -1 if end == "lower" else 1
    if any(each.role in ("day", "month") for each in fields):
        return _enter_parts(amount + outward, fields)
    control = fields[0].control
    if not control.is_choice:  # nothing says whether the end itself counts
        step = Decimal(1).scaleb(min(0, int(amount.as_tuple().exponent)))
        beyond = amount + outward * step
        return {} if beyond < 0 <= amount else {control.name: _written(beyond, kind, control)}
    ends = {}
    for option in real_options(control):
        if offered := offered_interval(option.text, kind, code):
            finite = [each for each in offered if abs(each) != ENDLESS]
            ends[option] = finite[0] if end == "lower" else finite[-1]
    outside = [option for option, at in ends.items() if outward * at >= outward * amount]
    return choose(control, min(outside, key=lambda o: outward * ends[o])) if outside else {}


def _enter_parts(amount: Decimal, fields: list[Field]) -> Filling:
    day = as_date(amount)
    filling: Filling = {}
    for field in (each for each in fields if each.role != "time"):
        control, number = field.control, getattr(day, field.role, 0)
        options = real_options(control)
        if not control.is_choice:
            filling[control.name] = str(number)
        elif field.role == "month" and len(options) == 12:
            filling |= choose(control, options[number - 1])
        elif same := [o for o in options if o.text.lstrip("0") == str(number)]:
            filling |= choose(control, same[0])
        else:
            return {}
    return filling


def _written(amount: Decimal, kind: Kind, control: Control) -> str:
    if kind != "date":
        return f"{amount:f}"
    day = as_date(amount)
    if control.type == "number" or control.attributes.get("maxlength") == "4":
        return str(day.year)
    if control.type != "date" and (shown := _DATE_PATTERN.search(control.prompt.lower())):
        parts = (shown[1], shown[3], shown[4])
        numbers = (day.year if len(p) == 4 else day.month if p == "mm" else day.day for p in parts)
        return shown[2].join(f"{number:02}" for number in numbers)
    return day.isoformat()
