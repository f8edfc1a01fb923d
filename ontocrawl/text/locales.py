"""What the Unicode CLDR, through Babel, says of a page's locale."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import product
from typing import TYPE_CHECKING, Literal

from ontocrawl.text.text import fold

if TYPE_CHECKING:
    from babel import Locale

SECONDS = {"year": 0, "month": 0, "week": 604800, "day": 86400, "hour": 3600, "minute": 60}
SECONDS |= {"second": 1}
"""Years and months have no fixed length."""
_LENGTHS: tuple[Literal["narrow", "short", "long"], ...] = "narrow", "short", "long"


@cache
def locale_of(tag: str) -> "Locale":
    """For a tag such as "pt-BR". A region or a language that is unknown is passed over."""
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
    """By their folded names and abbreviations, English ones too."""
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
    """The folded words and letters that multiply a number: "million", "k", "mio", "万"."""
    found = {"bn": 10**9, "mn": 10**6}
    for locale in _with_english(tag):
        for by_plural in locale.compact_decimal_formats.values():
            for size, form in (x for forms in by_plural.values() for x in forms.items()):
                if parts := re.fullmatch(r"(0+)\s?([^\W\d]+)\W*", form.pattern):
                    found[fold(parts[2])] = int(size) // 10 ** (len(parts[1]) - 1)
    return found


@cache
def time_units(tag: str) -> dict[str, str]:
    """Each folded word for a unit of time, with that unit's key in SECONDS."""
    from babel.units import format_unit

    found = {"hrs": "hour", "mins": "minute", "mn": "minute", "secs": "second"}
    # The smaller units come later, so that "m" is a minute.
    for locale, unit, length, count in product(_with_english(tag), SECONDS, _LENGTHS, (1, 2, 5)):
        written = format_unit(count, f"duration-{unit}", length, locale=locale)
        found[fold(re.sub(r"[\d.]", "", written)).strip()] = unit
    return found


def _with_english(tag: str) -> Iterator["Locale"]:
    yield from (locale_of("en"), locale_of(tag))
