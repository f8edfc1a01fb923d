"""Dates, times of day and lengths of time as people write them, in any locale."""

import re
from collections.abc import Iterator
from datetime import date, datetime
from decimal import Decimal
from typing import NamedTuple

from ontocrawl.memo import remembered
from ontocrawl.text.locales import SECONDS, is_month_first, months, time_units
from ontocrawl.text.numbers import read_number
from ontocrawl.text.text import fold

YEAR = re.compile(r"(?<![\w.,-])(?:1[5-9]|20)\d\d(?![\w]|[.,]\d)")
STAMP = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z| ?[+-]\d\d:?\d\d)?")
_DAY = r"(?<!\d)(?P<day>\d\d?)(?:st|nd|rd|th|er|[.º°]{1,2})?"
_UNTIL = r"(?: ?(?:[-–—/&]|\w{1,3}) ?(?P<last>\d\d?)(?:st|nd|rd|th|\.)?)?"
_MONTH = r"(?P<month>[^\s\d,./’-]{2,12})\.?"
_IN_YEAR = r"(?P<year>\d{4})(?!\d)"
_FORMS = [
    re.compile(form)
    for form in (
        rf"(?<![\d./-]){_IN_YEAR}(?P<mark>[-/.]) ?(?P<month>\d\d?)(?P=mark) ?{_DAY}(?!\d)",
        r"(?P<year>\d{4}) ?[年년] ?(?P<month>\d\d?) ?[月월] ?(?P<day>\d\d?)",
        rf"(?<![\d./])(?P<a>\d\d?)(?P<mark>[-/.]) ?(?P<b>\d\d?)(?P=mark) ?{_IN_YEAR}",
        r"(?:^|(?<=, ))(?P<a>\d\d?)(?P<mark>[/.])(?P<b>\d\d)(?P=mark)(?P<year>\d\d)$",
        rf"{_DAY}{_UNTIL}[ -]?(?:(?:de|of) |d’)?{_MONTH},?[ -](?:del? )?{_IN_YEAR}",
        rf"{_MONTH} {_DAY}{_UNTIL},? {_IN_YEAR}",
        rf"{_IN_YEAR}(?:\.| m\.)?,? {_MONTH} {_DAY}(?!\d)",
    )
]
_MONTH_OF_YEAR = re.compile(rf"{_MONTH},? (?:de )?{_IN_YEAR}|^(?P<y>\d{{4}})-(?P<m>\d\d)$")
_TIME = re.compile(
    r"(?<![\d:.+])(?P<hour>[01]?\d|2[0-3])"
    r"(?:(?:[:h]|\.(?=\d\d ?(?:uhr|[ap]\.?m|h\b)))(?P<minute>[0-5]\d)"
    r"(?::(?P<second>[0-5]\d))?(?!\d)|(?= ?(?:[ap]\.?m|uhr)\b|h\b))(?: ?(?P<half>[ap])\.? ?m\b)?",
    re.IGNORECASE,
)
_HOURS = re.compile(
    r"(?<![\d:./-])(\d\d?)(?:\.(\d\d))? ?[-–—] ?(?=\d\d?(?:[.:]\d\d)? ?(?:uhr|[ap]\.?m|h)\b)",
    re.IGNORECASE,
)
"""The start of "7–9 pm", which only its end shows to be a time."""
_AFTERNOON = re.compile(r"(?:午後|下午|晚上|오후) ?(\d\d?:\d\d)")
_FIRST_DAY = re.compile(
    r"(?<![\w.])(?:(?P<day>\d\d?)(?:st|nd|rd|th|\.)?(?:[ /]?(?P<month>\d\d?|[^\W\d]{3,12})\.?)?"
    r"|(?P<name>[^\W\d]{3,12})\.? (?P<nth>\d\d?)(?:st|nd|rd|th)?) ?[-–—] ?$"
)
"""The start of "28 April – 2 May 2027", which has its year from the end."""
_ISO_DURATION = re.compile(
    r"P(?=.)(\d+Y)?(\d+M)?(\d+D)?(T(?=.)(\d+H)?(\d+M)?(\d+(\.\d+)?S)?)?", re.ASCII
)
_LENGTH = re.compile(r"(\d+ \d/\d|\d* ?[¼-¾]|\d+(?:[.,]\d+)?)[ -]?([^\W\d]*)")
_CLOCK = re.compile(r"(\d+):([0-5]\d):([0-5]\d)")
_HOURS_AND_MINUTES = re.compile(r"(\d+):([0-5]\d) ?([^\W\d]+)\.?")
_BUDDHIST_ERA, _LAST_SHORT_YEAR = 543, 68


class Dated(NamedTuple):
    text: str
    day: date | None
    """None if there is no such day, or if the order of day and month is open."""


@remembered
def dates_in(text: str, locale: str) -> list[Dated]:
    """Return a text's dates in order. "3–5 May 2021" gives its first day and its last."""
    found: dict[int, list[Dated]] = {}
    taken: set[int] = set()
    for match in (x for form in _FORMS if re.search(r"\d\d", text) for x in form.finditer(text)):
        if taken.isdisjoint(range(*match.span())) and (days := list(_days(match, locale))):
            taken.update(range(*match.span()))
            near = range(max(match.start() - 30, 0), match.start())
            before = "".join("|" if at in taken else text[at] for at in near)
            days = [*_first_day(before, days[0], locale), *days]
            found[match.start()] = [Dated(match[0], day) for day in days]
    return [each for start in sorted(found) for each in found[start]]


def _days(match: re.Match[str], locale: str) -> Iterator[date | None]:
    parts, year = match.groupdict(), int(match["year"])
    if len(match["year"]) == 2:
        year += 2000 if year <= _LAST_SHORT_YEAR else 1900
    elif locale.startswith("th") and year > 2200:
        year -= _BUDDHIST_ERA
    if parts.get("a"):
        a, b = int(match["a"]), int(match["b"])
        # English is written both ways round; only a region or a day past 12 settles it.
        is_open = locale == "en" and a != b and max(a, b) <= 12 and match["mark"] != "."
        is_swapped = b > 12 or (a <= 12 and match["mark"] != "." and is_month_first(locale))
        yield None if is_open else _date(year, *((a, b) if is_swapped else (b, a)))
    elif month := _month(match["month"], locale):
        yield from (_date(year, month, int(x)) for x in (parts["day"], parts.get("last")) if x)


def _first_day(before: str, last: date | None, locale: str) -> Iterator[date | None]:
    if last and (start := _FIRST_DAY.search(before)):
        word = start["month"] or start["name"]
        if month := _month(word, locale) if word else last.month:
            yield _date(last.year - (month > last.month), month, int(start["day"] or start["nth"]))


def _date(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day)
    except ValueError:
        return None


def _month(word: str, locale: str) -> int | None:
    return int(word) if word.isdecimal() else months(locale).get(fold(word))


def read_date(text: str, locale: str) -> date | None:
    """Return the date in a text, or None unless there is exactly one."""
    days = {each.day for each in dates_in(text, locale)}
    return days.pop() if len(days) == 1 else None if days else _in_another_form(text, locale)


@remembered
def _in_another_form(text: str, locale: str) -> date | None:
    """Read a date with dateparser, if the text seems to have a day and a year.

    It knows more forms, but is slow, and would otherwise take any number for a day.
    """
    if sorted(len(x) == 4 for x in re.findall(r"\d+", _TIME.sub("", text)))[-2:] != [False, True]:
        return None
    import dateparser
    from dateparser.data.languages_info import language_order

    settings = {"PARSERS": ["absolute-time"], "STRICT_PARSING": True}
    codes = [x for x in dict.fromkeys((locale.partition("-")[0], "en")) if x in language_order]
    moment: datetime | None = dateparser.parse(text, languages=codes, settings=settings)
    return moment.date() if moment else None


def read_month(text: str, locale: str) -> str | None:
    """Return the one month in a text, in the form "2021-03", or None."""
    if day := read_date(text, locale):
        return day.isoformat()[:7]
    found = ((x["year"] or x["y"], x["month"] or x["m"]) for x in _MONTH_OF_YEAR.finditer(text))
    days = {day for year, word in found if (day := _date(int(year), _month(word, locale) or 0, 1))}
    return days.pop().isoformat()[:7] if len(days) == 1 else None


def read_moment(text: str, locale: str) -> datetime | None:
    """Return the date and time in a text. Of a range such as "18:00–20:00", take the start."""
    if len(stamps := STAMP.findall(text)) == 1 and not re.search(r"(?i)\d ?[ap]\.?m\b", text):
        try:
            return datetime.fromisoformat(stamps[0][:16] + stamps[0][16:].replace(" ", ""))
        except ValueError:
            return None
    day = read_date(text, locale)
    for each in dates_in(text, locale):
        text = text.replace(each.text, " ")
    return datetime.fromisoformat(f"{day}T{x[0]}") if day and (x := times_in(text)) else None


def times_in(text: str) -> list[str]:
    """Return a text's times of day, as "14:30:00". In "2:30–4:00 pm", both are after noon."""
    text = _AFTERNOON.sub(r" \1 pm", _HOURS.sub(lambda x: f"{x[1]}:{x[2] or '00'} – ", text))
    found, matches = [], list(_TIME.finditer(text))
    for each in matches:
        hour, last = int(each["hour"]), matches[-1]
        half = each["half"] or (last["half"] if hour % 12 <= int(last["hour"]) % 12 else "")
        if half and hour <= 12:
            hour = hour % 12 + 12 * (half in "pP")
        found.append(f"{hour:02}:{int(each['minute'] or 0):02}:{int(each['second'] or 0):02}")
    return found


def read_duration(text: str, locale: str) -> str | None:
    """Return the length of time in a text as an `xsd:duration`, or None."""
    if _ISO_DURATION.fullmatch(text):
        return text
    if clock := _CLOCK.fullmatch(text):
        text = "{}h {}min {}s".format(*clock.groups())
    elif (clock := _HOURS_AND_MINUTES.fullmatch(text)) and time_units(locale).get(
        fold(clock[3])
    ) == "hour":
        text = f"{clock[1]}h {clock[2]}min"
    if re.search(r"\d\s*[-–:]\s*\d", text):
        return None
    order, units = list(SECONDS), time_units(locale)
    amounts: dict[str, Decimal] = {}
    for number, word in _LENGTH.findall(text):
        last = next(reversed(amounts), "")
        unit = units.get(fold(word)) or ("minute" if last == "hour" and not word else "")  # 1h30
        amount = read_number(number.strip(), locale)
        if not unit or amount is None or (last and order.index(unit) <= order.index(last)):
            return None
        amounts[unit] = amount
    return _written(amounts)


def _written(amounts: dict[str, Decimal]) -> str | None:
    all_months = 12 * amounts.get("year", 0) + amounts.get("month", 0)
    seconds = round(sum(SECONDS[unit] * amount for unit, amount in amounts.items()))
    days = seconds // SECONDS["day"] if amounts.keys() & {"week", "day"} else 0
    hours, rest = divmod(seconds - days * SECONDS["day"], 3600)
    numbers = *divmod(int(all_months), 12), days, hours, *divmod(rest, 60)
    texts = [f"{n}{unit}" * bool(n) for n, unit in zip(numbers, "YMDHMS", strict=True)]
    written = f"P{''.join(texts[:3])}T{''.join(texts[3:])}".removesuffix("T")
    return written if written[1:] and all_months % 1 == 0 else None
