"""What the options of a list say about it."""

import re

from ontocrawl.forms.model import Control, Field, FieldRole, Option
from ontocrawl.forms.words import is_only, says, spelled
from ontocrawl.text.dates import YEAR
from ontocrawl.text.numbers import CURRENCY

MOSTLY = 0.6
COMPARISONS = ("less", "greater", "equal")
"""Kinds of words."""
MONEY = re.compile(CURRENCY)
_MONTH = re.compile(
    r"\b(?:[jgy]an|fe[bv]|ma[rz]|a[pbv]r|ma[yig]|ju[nil]|a[ugo]|se[pt]|o[ckut]|nov|d[ei][cz]|ene)"
)
_CLOCK = re.compile(r"\d:\d\d|\d ?[ap]\.?m\b", re.IGNORECASE)
_INTERVAL = re.compile(
    r"\d\D{0,6}\s?(?:-|–|to|a|bis|à)\s?\D{0,3}\d|\d\D{0,6}(?:\+|or (?:more|less)|and (?:up|over))"
    r"|(?:[<>≤≥]|under|over|up to|less than|more than|below|above|last|within|até|hasta|bis)"
    r"\D{0,5}\d",
    re.IGNORECASE,
)

_SIGN = re.compile(r"[!<=>≤≥≠]{1,2}|(?:NOT )?I?LIKE\b.*|IS (?:NOT )?NULL")
_AMOUNT = re.compile(rf"^\D{{0,4}}\d|{_INTERVAL.pattern}", re.IGNORECASE)


def real_options(control: Control) -> list[Option]:
    """Return the options, less those that leave the choice open: "Any", "Select...", a rule."""
    return [
        option
        for number, option in enumerate(control.options)
        if spelled(option.text) and not option.is_disabled
        if number > 1 or not (says(option.text, "any") or not (option.value or control.is_box))
    ]


def share(options: list[Option], pattern: re.Pattern[str]) -> float:
    return sum(bool(pattern.search(each.text)) for each in options) / max(1, len(options))


def are_operators(texts: list[str]) -> bool:
    operators = sum(
        says(t, "operator") or is_only(t, "and", "or", *COMPARISONS) or bool(_SIGN.fullmatch(t))
        for t in texts
    )
    return operators >= max(2, min(4, len(texts) / 2))


def is_ordered(control: Control) -> bool:
    """Tell whether a list's options are amounts."""
    return share(real_options(control), _AMOUNT) >= MOSTLY


def are_intervals(options: list[Option]) -> bool:
    return share(options, _INTERVAL) >= MOSTLY


def are_years(options: list[Option]) -> bool:
    return bool(options) and all(YEAR.fullmatch(option.text) for option in options[1:5] or options)


def date_part(field: Field) -> FieldRole | None:
    """Return the part of a date or a time that a control holds."""
    control = field.control
    options = real_options(control)
    if control.is_box:
        return None
    months = sum(bool(_MONTH.search(spelled(option.text))) for option in options)
    if len(options) >= 12 and months >= 0.8 * len(options):
        return "month"
    if are_years(options):
        return "year"
    if share(options, _CLOCK) >= MOSTLY or control.type == "time":
        return "time"
    if len(options) == 31 and is_ordered(control):
        return "day"
    parts: tuple[FieldRole, ...] = ("day", "month", "year")
    named = [part for part in parts if says(f"{control.name} {control.prompt} {field.label}", part)]
    if len(options) == 12 and is_ordered(control) and "month" in named:
        return "month"
    return named[0] if len(named) == 1 else None
