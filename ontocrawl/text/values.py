"""Read a text as a literal of a property's type. What cannot be read safely is not guessed."""

import math
import operator
import re
from collections.abc import Callable
from decimal import Decimal

from ontocrawl.ontology.model import Property
from ontocrawl.text import dates
from ontocrawl.text.languages import in_any_language
from ontocrawl.text.numbers import read_number
from ontocrawl.text.text import plain

XSD = "http://www.w3.org/2001/XMLSchema#"
_BITS = {"byte": 8, "short": 16, "int": 32, "long": 64}
_INTEGERS: dict[str, tuple[float, float]] = {
    "integer": (-math.inf, math.inf),
    "nonNegativeInteger": (0, math.inf),
    "positiveInteger": (1, math.inf),
    "nonPositiveInteger": (-math.inf, 0),
    "negativeInteger": (-math.inf, -1),
    **{name: (-(2 ** (bits - 1)), 2 ** (bits - 1) - 1) for name, bits in _BITS.items()},
    **{f"unsigned{name.title()}": (0, 2**bits - 1) for name, bits in _BITS.items()},
}
NUMBERS = {*_INTEGERS, "decimal", "float", "double"}
NUMERIC = {*NUMBERS, "gYear"}
"""The local names of the datatypes whose values compare as numbers."""
_TEXTS = ("string", "normalizedString", "token")
_MAX_TYPED_LENGTH = 120
_TICKS = {"true": "✓✔☑✅", "false": "✗✘✕❌"}
_FACETS = {
    **dict.fromkeys(("minInclusive", "minLength"), operator.ge),
    **dict.fromkeys(("maxInclusive", "maxLength"), operator.le),
    "minExclusive": operator.gt,
    "maxExclusive": operator.lt,
    "length": operator.eq,
}


def read_value(text: str, datatype: str, locale: str) -> str | None:
    """Return the lexical form of `text` as `datatype`, in a locale such as "pt" or "en-GB"."""
    kind = datatype.removeprefix(XSD)
    if kind in _TEXTS or kind == datatype:
        return None if says_nothing(text) else text
    if len(text) > _MAX_TYPED_LENGTH and kind != "anyURI":
        return None
    if kind in NUMBERS:
        return _as_number(read_number(text, locale), kind)
    return _READERS[kind](text, locale) if kind in _READERS else None


def says_nothing(text: str) -> bool:
    """Whether it only says that there is no value. "NA" and "Na" are also codes."""
    return not plain(text) or (plain(text) in in_any_language("nothing") and len(text) > 2)


def _as_number(value: Decimal | None, kind: str) -> str | None:
    if value is None:
        return None
    whole = value == value.to_integral_value()
    if kind in _INTEGERS and not (whole and _INTEGERS[kind][0] <= value <= _INTEGERS[kind][1]):
        return None
    return str(int(value)) if whole else f"{value:f}".rstrip("0")


def _address(text: str, _: str) -> str | None:
    return text if re.fullmatch(r"(https?|ftp|mailto|tel):\S+", text) else None


def _boolean(text: str, _: str) -> str | None:
    for value, words, digit in (("true", "yes", "1"), ("false", "no", "0")):
        if plain(text) in in_any_language(words) or text.strip("\ufe0f") in (digit, *_TICKS[value]):
            return value
    return None


def _year(text: str, locale: str) -> str | None:
    years = {f"{x.day.year:04}" for x in dates.dates_in(text, locale) if x.day}
    years = years or set(dates.YEAR.findall(text) or re.findall(r"^[12][0-9]{3}(?=-\d\d$|$)", text))
    return years.pop() if len(years) == 1 else None


def _date(text: str, locale: str) -> str | None:
    return day.isoformat() if (day := dates.read_date(text, locale)) else None


def _moment(text: str, locale: str) -> str | None:
    return x.isoformat(timespec="seconds") if (x := dates.read_moment(text, locale)) else None


def _zoned_moment(text: str, locale: str) -> str | None:
    return found if (found := _moment(text, locale)) and found[19:] else None


def _time(text: str, _: str) -> str | None:
    return found[0] if len(found := dates.times_in(text)) == 1 else None


def _duration_like(pattern: str) -> Callable[[str, str], str | None]:
    def read(text: str, locale: str) -> str | None:
        found = dates.read_duration(text, locale)
        return found if found and re.fullmatch(pattern, found) else None

    return read


_READERS: dict[str, Callable[[str, str], str | None]] = {
    "anyURI": _address,
    "boolean": _boolean,
    "gYear": _year,
    "gYearMonth": dates.read_month,
    "date": _date,
    "dateTime": _moment,
    "dateTimeStamp": _zoned_moment,
    "time": _time,
    "duration": dates.read_duration,
    "dayTimeDuration": _duration_like(r"P(\d+D)?(T.*)?"),
    "yearMonthDuration": _duration_like(r"P(\d+Y)?(\d+M)?"),
}
READABLE = {*_TEXTS, *NUMBERS, *_READERS}


def within_limits(value: str, prop: Property) -> str | None:
    """Return the value as the property's range lists it, or None if the range rules it out."""
    if prop.values:
        return next((each for each in sorted(prop.values) if plain(each) == plain(value)), None)
    for facet, bound in prop.facets.items():
        if facet == "pattern" and not _fits_pattern(value, bound):
            return None
        if test := _FACETS.get(facet):
            measured = str(len(value)) if facet.endswith("ength") else value
            # Dates and times compare as text.
            is_numeric = all(re.fullmatch(r"-?\d+(\.\d+)?", x) for x in (measured, bound))
            if not (
                test(Decimal(measured), Decimal(bound)) if is_numeric else test(measured, bound)
            ):
                return None
    return value


def _fits_pattern(value: str, pattern: str) -> bool:
    try:
        return bool(re.fullmatch(pattern, value))
    except re.error:  # XSD has escapes that Python lacks; what cannot be checked is not stated
        return False
