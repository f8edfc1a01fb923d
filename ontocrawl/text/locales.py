"""What the Unicode CLDR, through Babel, says of a page's locale."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import product
from typing import TYPE_CHECKING, Literal

from ontocrawl.text.languages import in_any_language
from ontocrawl.text.text import fold, plain

if TYPE_CHECKING:
    from babel import Locale

SECONDS = {"year": 0, "month": 0, "week": 604800, "day": 86400, "hour": 3600, "minute": 60}
SECONDS |= {"second": 1}
"""Years and months have no fixed length."""
_UNITS = {
    "length": ("millimeter", "centimeter", "meter", "kilometer", "inch", "foot", "mile"),
    "area": ("square-meter", "square-kilometer", "square-foot", "hectare", "acre"),
    "mass": ("gram", "kilogram", "ounce", "pound", "tonne"),
    "volume": ("milliliter", "centiliter", "liter"),
}
_LENGTHS: tuple[Literal["narrow", "short", "long"], ...] = "narrow", "short", "long"


@cache
def locale_of(tag: str) -> "Locale":
    """Return the locale for a tag such as "pt-BR", ignoring an unknown region or language."""
    from babel import Locale, UnknownLocaleError

    try:
        return Locale.parse(tag, sep="-")
    except (UnknownLocaleError, ValueError):
        return locale_of(tag.rpartition("-")[0] or "en")


def decimal_mark(tag: str) -> str:
    return str(locale_of(tag).number_symbols["latn"]["decimal"])


def is_month_first(tag: str) -> bool:
    pattern = locale_of(tag).date_formats["short"].pattern
    return bool(pattern.find("M") < pattern.find("d") < pattern.find("y"))


@cache
def months(tag: str) -> dict[str, int]:
    """Map the folded names and abbreviations of months, English ones too, to their numbers."""
    found = {"sept": 9}
    for locale in _with_english(tag):
        for context in ("format", "stand-alone"):
            for width in ("abbreviated", "wide"):
                for number, name in locale.months[context][width].items():
                    if not any(map(str.isdigit, name)):
                        found[fold(name).split()[-1].strip(".").removeprefix("d’")] = number
    return found


@cache
def magnitudes(tag: str) -> dict[str, int]:
    """Return the folded words and letters that multiply a number: "million", "k", "mio", "万"."""
    found = {"bn": 10**9, "mn": 10**6}
    for locale in _with_english(tag):
        for by_plural in locale.compact_decimal_formats.values():
            for size, form in (x for forms in by_plural.values() for x in forms.items()):
                if parts := re.fullmatch(r"(0+)\s?([^\W\d]+)\W*", form.pattern):
                    found[fold(parts[2])] = int(size) // 10 ** (len(parts[1]) - 1)
    return found


@cache
def time_units(tag: str) -> dict[str, str]:
    """Return each folded word for a unit of time, with that unit's key in SECONDS."""
    found = {"hrs": "hour", "mins": "minute", "mn": "minute", "secs": "second"}
    # The smaller units come later, so that "m" is a minute.
    return found | {word: unit for unit in SECONDS for word in _words_for(f"duration-{unit}", tag)}


@cache
def kinds_of_unit(tag: str) -> dict[str, str]:
    """Map each folded word or sign for a common unit to what it measures."""
    units = ((kind, f"{kind}-{unit}") for kind, units in _UNITS.items() for unit in units)
    found = {word: kind for kind, unit in units for word in _words_for(unit, tag)}
    people = {word + end for word in in_any_language("person_words") for end in ("", "s", "en")}
    return {x: kind for x, kind in found.items() if x != "in"} | dict.fromkeys(people, "people")


@cache
def kinds_of_proper_name(tag: str) -> dict[str, str]:
    """Whether a plain name is a country's or a language's."""
    found: dict[str, str] = {}
    for locale in _with_english(tag):
        found |= dict.fromkeys(map(plain, locale.languages.values()), "language")
        found |= {plain(y): "country" for x, y in locale.territories.items() if x.isalpha()}
    return found


def _words_for(unit: str, tag: str) -> Iterator[str]:
    from babel.units import format_unit

    for locale, length, count in product(_with_english(tag), _LENGTHS, (1, 2, 5)):
        written = format_unit(count, unit, length, locale=locale)
        yield fold(written.replace(str(count), "", 1).replace(".", "")).strip()


def _with_english(tag: str) -> Iterator["Locale"]:
    yield from (locale_of("en"), locale_of(tag))
