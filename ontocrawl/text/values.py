"""Read a text as a literal of a property's type. What cannot be read safely is not guessed."""

import operator
import re
from datetime import datetime
from decimal import Decimal

from ontocrawl.memo import remembered
from ontocrawl.ontology.model import Property
from ontocrawl.text.languages import in_any_language, language, languages
from ontocrawl.text.text import fold, plain

XSD = "http://www.w3.org/2001/XMLSchema#"
YEAR = re.compile(r"(?<![\w.,-])(?:1[5-9]|20)\d\d(?![\w]|[.,]\d)")
CURRENCY = r"(?:[A-Z]{0,2}\$|[€£¥₹₽₩₺]|\b(?:USD|EUR|GBP|BRL|CHF|JPY|CAD|AUD|MXN|INR|kr|zł|Kč)\b)"
_CURRENCIES = {"€": "EUR", "£": "GBP", "₹": "INR", "₽": "RUB", "₩": "KRW", "₺": "TRY", "zł": "PLN"}
_CURRENCIES |= {"Kč": "CZK", "R$": "BRL", "US$": "USD", "CA$": "CAD", "A$": "AUD", "MX$": "MXN"}
_DOLLARS = {"US": "USD", "CA": "CAD", "AU": "AUD", "NZ": "NZD", "MX": "MXN", "CO": "COP"}
_DOLLARS |= {"AR": "ARS", "CL": "CLP", "SG": "SGD", "HK": "HKD"}
_NUMBER = re.compile(r"(?<![\w.,])[-−]?\d+(?:[.,]\d+|[ '’]\d{3}(?!\d))*")
_GROUPED = re.compile(r"\d{1,3}([.,])(?:\d{2,3}\1)*\d{3}")
_SCALED = re.compile(r"\d\s?(?:[kKMB]|bn|mil|mill?[ihoóõ]\w*|bil\w*)\b")
_ISO_DATE = re.compile(
    r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?)?"
)
_NUMERIC_DATE = re.compile(r"\b(\d\d?)([/.-])(\d\d?)\2\d{4}\b")
_TIME = re.compile(r"\b([01]?\d|2[0-3])[:h]([0-5]\d)(?::([0-5]\d))?\s*([ap])?", re.IGNORECASE)
_ISO_DURATION = re.compile(r"P(?=.*\d)(\d+Y)?(\d+M)?(\d+D)?(T(\d+H)?(\d+M)?(\d+(\.\d+)?S)?)?")
_DURATION_PART = re.compile(r"(\d+(?:[.,]\d+)?)\s*([a-z]*)")
_DURATION_UNITS = {
    86400: re.compile(r"d|days?|dias?|jours?|tage?|giorn[oi]"),
    3600: re.compile(r"h|hrs?|hours?|horas?|heures?|std|stunden?|or[ae]"),
    60: re.compile(r"m|mn|mins?|minut\w+"),
    1: re.compile(r"s|secs?|se[cgk][ou]nd\w*"),
}
_INTEGERS = {"integer", "int", "long", "short", "byte", "nonNegativeInteger", "positiveInteger"}
_INTEGERS |= {"unsignedInt", "unsignedLong", "unsignedShort", "unsignedByte"}
NUMERIC = {*_INTEGERS, "decimal", "float", "double", "gYear"}
"""The local names of the datatypes whose values compare as numbers."""
_MAX_TYPED_LENGTH = 80
_FACETS = {
    **dict.fromkeys(("minInclusive", "minLength"), operator.ge),
    **dict.fromkeys(("maxInclusive", "maxLength"), operator.le),
    "minExclusive": operator.gt,
    "maxExclusive": operator.lt,
    "length": operator.eq,
}
READABLE = {
    "string",
    "normalizedString",
    "token",
    "anyURI",
    "boolean",
    "decimal",
    "float",
    "double",
}
READABLE |= {"gYear", "gYearMonth", "date", "dateTime", "dateTimeStamp", "time", "duration"}
READABLE |= {"dayTimeDuration", *_INTEGERS}


def read_value(text: str, datatype: str, locale: str) -> str | None:
    """The lexical form of `text` as `datatype`, on a page whose locale is "pt" or "en-GB"."""
    kind, code = datatype.removeprefix(XSD), locale[:2]
    if not text or plain(text) in in_any_language("nothing"):
        return None
    if kind == "anyURI":
        return text if re.fullmatch(r"(https?|ftp|mailto|tel):\S+", text) else None
    if kind in ("string", "normalizedString", "token") or kind == datatype:
        return text if plain(text) else None
    if len(text) > _MAX_TYPED_LENGTH:
        return None
    if kind in _INTEGERS or kind in ("decimal", "float", "double"):
        return _as_number(read_number(text, code), kind)
    if kind == "gYear":
        years = set(YEAR.findall(text))
        return years.pop() if len(years) == 1 else None
    if kind in ("date", "dateTime", "dateTimeStamp", "gYearMonth"):
        return _as_date(text, kind, locale)
    if kind == "time":
        return _time_of_day(text)
    if kind in ("duration", "dayTimeDuration"):
        return _duration(text)
    if kind == "boolean":
        answers = {"true": in_any_language("yes"), "false": in_any_language("no")}
        return next((value for value, texts in answers.items() if plain(text) in texts), None)
    return None


def read_number(text: str, code: str) -> Decimal | None:
    """The only number in a text: "1.299,00 €" is 1299 anywhere, "1.299" depends on `code`."""
    numbers = _NUMBER.findall(re.sub(CURRENCY, lambda m: " " + m[0] + " ", text))
    if len(numbers) != 1 or _SCALED.search(text):
        return None
    digits = re.sub(r"[ '’]", "", numbers[0]).lstrip("-−")
    negative = numbers[0][0] in "-−" or bool(re.match(rf"[-−]{CURRENCY}", text))
    whole, mark, fraction = re.fullmatch(r"(.*?)(?:([.,])(\d+))?", digits).groups("")  # type: ignore[union-attr]
    if _GROUPED.fullmatch(digits) and whole != "0":
        # No price has three decimals, whatever the language.
        if mark in whole or mark != language(code).decimal_mark or re.search(CURRENCY, text):
            whole, mark, fraction = digits, "", ""
    if not whole.isdecimal() and (not _GROUPED.fullmatch(whole) or (mark and mark in whole)):
        return None
    value = Decimal(f"{re.sub('[.,]', '', whole)}.{fraction or 0}")
    return -value if negative else value


def _as_number(value: Decimal | None, kind: str) -> str | None:
    if value is None:
        return None
    whole = value == value.to_integral_value()
    unsigned = kind.startswith(("nonNegative", "unsigned", "positive"))
    if kind in _INTEGERS and (not whole or (unsigned and value < kind.startswith("positive"))):
        return None
    return str(int(value)) if whole else f"{value:f}".rstrip("0")


def _as_date(text: str, kind: str, locale: str) -> str | None:
    moment = _moment(text, locale, needs_day=kind != "gYearMonth")
    if moment is None:
        return None
    if kind.startswith("dateTime"):
        stated = _TIME.search(text.replace("T", " ")) and (kind == "dateTime" or moment.tzinfo)
        return moment.isoformat(timespec="seconds") if stated else None
    return moment.date().isoformat()[: 10 if kind == "date" else 7]


@remembered
def _moment(text: str, locale: str, *, needs_day: bool) -> datetime | None:
    if len(stamps := _ISO_DATE.findall(text)) == 1:
        try:
            return datetime.fromisoformat(stamps[0])
        except ValueError:
            return None
    if len(YEAR.findall(text.replace("-", " ").replace(".", " "))) != 1:
        return None
    code, order = locale[:2], None
    if numeric := _NUMERIC_DATE.search(text):
        first, second = int(numeric[1]), int(numeric[3])
        # English is written both ways round; only a region or a day past 12 settles it.
        if locale == "en" and first != second and max(first, second) <= 12:
            return None
        order = "MDY" if second > 12 or (locale == "en-US" and first <= 12) else "DMY"
    import dateparser

    settings = {
        "PARSERS": ["absolute-time"],
        "REQUIRE_PARTS": ["year", "month", "day"][: 2 + needs_day],
    } | ({"DATE_ORDER": order} if order else {})
    known = [code] if code in languages() and code != "en" else []
    moment: datetime | None = dateparser.parse(text, languages=[*known, "en"], settings=settings)
    return moment


def _time_of_day(text: str) -> str | None:
    times = _TIME.findall(text)
    if len(times) != 1:
        return None
    hour, minute, second, half = times[0]
    hours = int(hour) % 12 + 12 * (half in "pP") if half else int(hour)
    return f"{hours:02}:{minute}:{second or '00'}"


def _duration(text: str) -> str | None:
    if _ISO_DURATION.fullmatch(text):
        return text
    seconds, last = 0.0, 0
    if re.search(r"\d\s*[-–/:]\s*\d", text):
        return None
    for number, unit in _DURATION_PART.findall(fold(text)):
        size = next((size for size, names in _DURATION_UNITS.items() if names.fullmatch(unit)), 0)
        size = size or (60 if last == 3600 and not unit else 0)  # "1h30"
        if not size or (last and size >= last):
            return None
        seconds, last = seconds + float(number.replace(",", ".")) * size, size
    hours, rest = divmod(round(seconds), 3600)
    parts = zip((hours, *divmod(rest, 60)), "HMS", strict=True)
    return "PT" + "".join(f"{n}{unit}" for n, unit in parts if n) if round(seconds) else None


def within_limits(value: str, prop: Property) -> str | None:
    """The value as the property's range lists it, or None if the range rules it out."""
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


def currency_in(text: str, locale: str) -> str | None:
    """The ISO code of the currency that a price is written in. A bare "$" needs a region."""
    for sign in re.findall(CURRENCY, text)[:1]:
        if sign == "$":
            return _DOLLARS.get(locale.partition("-")[2])
        return _CURRENCIES.get(sign) or (sign if sign.isupper() and sign.isalpha() else None)
    return None
