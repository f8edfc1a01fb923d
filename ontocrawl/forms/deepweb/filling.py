"""Dong et al.'s four predicate types: the tightest entries in one attribute that lose no answer."""

import re
from collections.abc import Iterator, Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from itertools import product

from ontocrawl.forms.added import AGAIN, is_added
from ontocrawl.forms.deepweb.intervals import ENDLESS, Interval, as_date, cover, offered_interval
from ontocrawl.forms.deepweb.query import Condition, Kind
from ontocrawl.forms.model import Control, Field, FormAttribute, Option
from ontocrawl.forms.options import real_options
from ontocrawl.forms.words import is_only, says, spelled
from ontocrawl.text.glossary import to_english
from ontocrawl.text.locales import decimal_mark
from ontocrawl.text.text import plain

Filling = dict[str, str]
"""What to enter, by the names of the controls."""
UNTICKED = "(not ticked)"
"""For a check box, as any value is that is not its own."""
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
_SIGNS = {"lower": ("≥", ">=", ">"), "upper": ("≤", "<=", "<")}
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
    """Return the fillings that express a text condition; none if the attribute cannot."""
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
    """Yield each way to enter a name as a first and a last name."""
    words = name.split()
    for cut in range(max(1, len(words) - _MAX_NAME_WORDS), len(words)):
        yield " ".join(words[:cut]), " ".join(words[cut:])
    if operator == "contains" or not words[1:]:
        yield from ((name, ""), ("", name))


def _operator(attribute: FormAttribute, patterns: Sequence[str]) -> Filling | None:
    """Choose the first of these operators on offer; None if there is a list but none fits."""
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
    """Return the fillings that narrow to an interval; none if the attribute cannot.

    An operator list takes one end at a time.
    """
    fields = values_of(attribute)
    has_operators = any(f.role == "operator" and f.control.options for f in attribute.fields)
    side = _side(attribute)
    equals = _equality(attribute) if asked.low == asked.high else None
    if equals and not fields[0].control.is_choice and not fields[1:]:
        box = fields[0].control
        return [{box.name: _written(asked.low, kind, box, code)} | equals]
    filling: Filling = {}
    for end, amount in (("lower", asked.low), ("upper", asked.high)):
        own = [each for each in fields if (each.bound or side) == end or has_operators]
        entered = _enter(amount, end, kind, own, code) if own and abs(amount) != ENDLESS else {}
        operator = _comparison(attribute, end) if has_operators else {}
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
        return [{control.name: _written(asked.low, kind, control, code)}] if is_exact else []
    options = real_options(control)
    offered = [each for o in options if (each := offered_interval(o.text, kind, code))]
    chosen = cover(asked, offered) if len(offered) == len(options) and not fields[1:] else None
    return (
        [choose(control, options[n]) for n in chosen]
        if chosen and len(chosen) < len(options)
        else []
    )


def _operators(attribute: FormAttribute) -> list[tuple[Control, Option]]:
    lists = (each.control for each in attribute.fields if each.role == "operator")
    return [(control, option) for control in lists for option in control.options]


def _equality(attribute: FormAttribute) -> Filling | None:
    worded = (choose(*each) for each in _operators(attribute) if is_only(each[1].text, "equal"))
    return _operator(attribute, [_EXACT]) or next(worded, None)


def _comparison(attribute: FormAttribute, end: str) -> Filling | None:
    """Return the operator that sets one end, at best one by which the end itself counts."""
    fitting = [each for each in _operators(attribute) if _end_set_by(each[1].text) == end]
    fitting.sort(
        key=lambda each: not (re.search("[=≤≥]", each[1].text) or says(each[1].text, "equal"))
    )
    return choose(*fitting[0]) if fitting else None


def _end_set_by(text: str) -> str:
    """Return the end that an operator sets: "less than" the upper, "not less than" the lower."""
    signs = set(re.findall("[<=>≤≥!]+", text))
    is_upper = says(text, "less") or not signs.isdisjoint(_SIGNS["upper"])
    is_lower = says(text, "greater") or not signs.isdisjoint(_SIGNS["lower"])
    if is_upper == is_lower:
        return ""
    is_negated = says(" ".join(spelled(text).split()[-3:-1]), "negation")
    return "upper" if is_upper != is_negated else "lower"


def _side(attribute: FormAttribute) -> str:
    """Return the end that a lone control sets, as "Maximum price" and "Price is less than" do."""
    if attribute.has_bounds:
        return ""
    control = attribute.value_controls[0]
    if not control.is_choice and (end := _end_set_by(attribute.label) or _end_set_by(control.name)):
        return end
    if attribute.domain_type != "range":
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
        if _takes_comma(control, code):  # a whole number is read rightly either way
            beyond = beyond.to_integral_value(ROUND_FLOOR if end == "lower" else ROUND_CEILING)
        return {} if beyond < 0 <= amount else {control.name: _written(beyond, kind, control, code)}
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


def _takes_comma(control: Control, code: str) -> bool:
    return control.type not in ("number", "range") and decimal_mark(code) == ","


def _written(amount: Decimal, kind: Kind, control: Control, code: str) -> str:
    if kind != "date":
        return f"{amount:f}".replace(".", "," if _takes_comma(control, code) else ".")
    day = as_date(amount)
    if control.type == "number" or control.attributes.get("maxlength") == "4":
        return str(day.year)
    if control.type != "date" and (shown := _DATE_PATTERN.search(control.prompt.lower())):
        parts = (shown[1], shown[3], shown[4])
        numbers = (day.year if len(p) == 4 else day.month if p == "mm" else day.day for p in parts)
        return shown[2].join(f"{number:02}" for number in numbers)
    return day.isoformat()
