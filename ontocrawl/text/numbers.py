"""Numbers and amounts of money as people write them, in any locale."""

import re
import unicodedata
from decimal import Decimal
from typing import NamedTuple

from price_parser.parser import SAFE_CURRENCY_SYMBOLS

from ontocrawl.text.locales import decimal_mark, locale_of, magnitudes
from ontocrawl.text.text import fold, is_unspaced, without_asides

_CODES = "USD EUR GBP BRL CHF JPY CNY CAD AUD NZD MXN ARS INR SEK NOK PLN CZK HUF TRY ZAR kr Ft"
_ALL_SIGNS = {*map(str.strip, SAFE_CURRENCY_SYMBOLS), *_CODES.split(), *"円元원"}
_SIGNS = sorted(_ALL_SIGNS, key=lambda sign: (-len(sign), sign))
_WORDS = [sign for sign in _SIGNS if sign[1:] and sign.strip(".").isalpha()]
_MARKS = "|".join(re.escape(sign) for sign in _SIGNS if sign not in _WORDS)
_SPELT = rf"(?<![^\W\d])(?:{'|'.join(map(re.escape, _WORDS))})(?![^\W\d])"
_FIRSTS = re.escape("".join(sorted({sign[0] for sign in _SIGNS})))
CURRENCY = f"(?:(?=[{_FIRSTS}])(?:{_SPELT}|{_MARKS}))"
_HAS_CURRENCY = re.compile(CURRENCY)
_OWN_SIGNS = {"₽": "RUB", "₺": "TRY", "₴": "UAH", "zł": "PLN", "Kč": "CZK", "US$": "USD"}
"""Signs that stand for one currency each, and that English does not use."""
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_FIGURE = re.compile(
    r"(?<![^\W\u2e80-\ud7ff])(?<![.,])(?P<sign>[-−])?"
    r"(?:(?:(?P<whole>\d+) ?)?(?P<vulgar>[¼-¾⅐-⅞])"
    r"|(?:(?P<mixed>\d+) )?(?P<over>[1-7])[/⁄](?P<under>[2348])(?![\d/])"
    r"|(?P<digits>(?:\d+|(?=\.\d))(?:[.,]\d+|[ '’]\d{3}(?!\d))*)(?P<power>[eE][-+]?\d\d?\b)?"
    rf"(?:[.,]?(?P<raised>[{_RAISED}]+))?)"
    r"(?:(?P<gap> ?)(?P<word>[^\W\d]+))?"
)
_GROUPED = re.compile(r"\d{1,3}([.,])(?:\d{2,3}\1)*\d{3}")
_THREE_PLACES = re.compile(r"\d[.,]\d{3}(?!\d)")
_OUT_OF = re.compile(r"(?<=\d) ?(?:/| out of | de | sur | von | su ) ?(?:5|10|100)\b")
_CENTS_AFTER = re.compile(rf"(?<=\d)({CURRENCY})(\d\d|[{_RAISED}]{{2}})(?![\w.,])")
_IN_STEPS = re.compile(r"\d[\u2e80-\ud7ff]\d")
"""As in 1億2000万, which has a figure for each magnitude."""
_MINUS = re.compile(r"^[–—](?=\d)|^[-−–—] (?=[\d.,]+ ?°)|^[Mm]inus (?=\d)")
_WORDY_ASIDE = re.compile(r"\((?=[^()]*[^\W\d]{4})[^()]*\)")
_OTHER_MARKS = str.maketrans("٫٬，．", ".,,.")


class Figure(NamedTuple):
    value: Decimal | None
    """None if its marks make no sense, as in "1.2.3"."""
    is_money: bool


def read_number(text: str, locale: str) -> Decimal | None:
    """Return the only number in a text, or its only amount: "1.299,00 €" is 1299 in any locale.

    What is in brackets counts only if nothing else does: "240 lb (109 kg)" is 240.
    """
    text = _OUT_OF.sub("", _MINUS.sub("-", without_remarks(text)).translate(_OTHER_MARKS))
    text = _CENTS_AFTER.sub(r".\2 \1", text)
    if _IN_STEPS.search(text):
        return None
    found = _figures(without_asides(text), locale) or _figures(text, locale)
    found = [each for each in found if each.is_money] or found
    return found[0].value if len(found) == 1 else None


def without_remarks(text: str) -> str:
    """Remove remarks that hold an amount: in "Free (£5 deposit)", that is not the price."""
    return _WORDY_ASIDE.sub(lambda x: "" if _HAS_CURRENCY.search(x[0]) else x[0], text)


def _figures(text: str, locale: str) -> list[Figure]:
    signs = [each.span() for each in _HAS_CURRENCY.finditer(text)]
    bare = _HAS_CURRENCY.sub(lambda sign: "¤" * len(sign[0]), text)
    if re.search(r"\d ?¤* ?[-–] ?¤* ?\d", bare):  # a range, whichever end has the currency
        signs = []
    is_foreign = bool(signs and _THREE_PLACES.search(text)) and not _is_local(text, locale)
    found = []
    for each in _FIGURE.finditer(bare):
        start, end = each.span()
        is_money = any(0 <= start - b <= 1 or 0 <= a - end <= 3 for a, b in signs)
        value = _value(each, locale, is_money=is_money, is_foreign=is_foreign)
        if value is not None and (each["sign"] or re.search(r"[-−]¤+ ?$", bare[:start])):
            value = -value
        found.append(Figure(value, is_money))
    return found


def _value(
    figure: re.Match[str], locale: str, *, is_money: bool, is_foreign: bool
) -> Decimal | None:
    if figure["vulgar"]:
        return int(figure["whole"] or 0) + round(Decimal(unicodedata.numeric(figure["vulgar"])), 4)
    if figure["over"]:
        part = round(Decimal(figure["over"]) / Decimal(figure["under"]), 4)
        return int(figure["mixed"] or 0) + part if part < 1 else None
    word, raised = fold(figure["word"] or ""), figure["raised"] or ""
    scale = magnitudes(locale).get(word[0] if is_unspaced(word) else word, 1) if word else 1
    if len(word) == 1 and word.isascii() and not is_money:  # "5 m" and "2t" are measures
        scale = scale if figure["word"] in "kKM" and not figure["gap"] else 1
    value = _decimal(figure["digits"], locale, is_foreign=is_foreign and scale == 1)
    if value is not None and is_money and len(raised) == 2:
        return value + Decimal(unicodedata.normalize("NFKC", raised)) / 100
    if value is None or (raised and value == 10):  # a power; other raised figures are footnotes
        return None
    power = int((figure["power"] or "e0")[1:])
    return (value * scale).scaleb(power) if power or scale > 1 else value


def _decimal(written: str, locale: str, *, is_foreign: bool) -> Decimal | None:
    digits = re.sub(r"[ '’]", "", written)
    whole, mark, fraction = re.fullmatch(r"(.*?)(?:([.,])(\d+))?", digits).groups("")  # type: ignore[union-attr]
    # A price in another country's money is written that country's way, and has no third decimal.
    if _GROUPED.fullmatch(digits) and whole != "0":
        if mark in whole or mark != decimal_mark(locale) or is_foreign:
            whole, mark, fraction = digits, "", ""
    whole = whole or "0"
    if not whole.isdecimal() and (not _GROUPED.fullmatch(whole) or (mark and mark in whole)):
        return None
    return Decimal(f"{re.sub('[.,]', '', whole)}.{fraction or 0}")


def _is_local(text: str, locale: str) -> bool:
    """Whether it is in the money of the page's country. English alone names no country."""
    return locale != "en" and currency_in(text, locale) in _currencies_of(locale)


def _currencies_of(locale: str) -> list[str]:
    from babel.core import get_global
    from babel.numbers import get_territory_currencies

    likely = get_global("likely_subtags").get(locale, "").rpartition("_")[2]
    return list(get_territory_currencies(locale.partition("-")[2] or likely))


def currency_in(text: str, locale: str) -> str | None:
    """Return the ISO code of the currency that a price is written in. A bare "$" needs a region."""
    from babel.numbers import is_currency

    if not (found := _HAS_CURRENCY.search(text)):
        return None
    if is_currency(sign := found[0]):
        return sign
    own = locale_of(locale).currency_symbols
    local = [code for code in _currencies_of(locale) if fold(own.get(code, "")) == fold(sign)]
    if local and (sign != "$" or "-" in locale):
        return local[0]
    english = {sign: code for code, sign in locale_of("en").currency_symbols.items()}
    return None if sign in "$¥" else _OWN_SIGNS.get(sign) or english.get(sign)
