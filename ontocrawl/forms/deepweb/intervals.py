"""Stretches of numbers or days, as queries ask for them and as lists offer them."""

import re
from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from ontocrawl.forms.deepweb.query import Condition, Kind
from ontocrawl.text.dates import YEAR
from ontocrawl.text.languages import any_of, in_any_language
from ontocrawl.text.numbers import read_number
from ontocrawl.text.text import plain

ENDLESS = Decimal("Infinity")
_FIGURE = re.compile(r"\d{1,3}(?:\s\d{3})+\b|\d+(?:[.,]\d+)*")
_HIT_COUNT = re.compile(r"(?<=\S)\s*\(\d+\)$")
_DECADE = re.compile(r"0['’]?[a-z]")
_SCALED = re.compile(r"\d ?(?:[kKM]|mil|milli\w*|bn)\b")
_JUST = Decimal("1e-9")
_SIGNS = {"≤": "at_most", "<=": "at_most", "≥": "at_least", ">=": "at_least", "+": "at_least"}
_SIGNS |= {"<": "below", ">": "above"}
_BOUNDS = ("at_most", "at_least", "below", "above")


class Interval(NamedTuple):
    """With both its ends."""

    low: Decimal = -ENDLESS
    high: Decimal = ENDLESS

    def overlaps(self, other: "Interval") -> bool:
        return self.low <= other.high and other.low <= self.high

    def holds(self, other: "Interval") -> bool:
        return self.low <= other.low and other.high <= self.high

    def encloses(self, other: "Interval") -> bool:
        return self != other and self.holds(other)


EVERYTHING: dict[Kind, Interval] = {
    "number": Interval(Decimal(1), Decimal(2**30)),
    "date": Interval(Decimal(date(1000, 1, 2).toordinal()), Decimal(date(2999, 1, 1).toordinal())),
}


def asked_intervals(conditions: Sequence[Condition]) -> list[Interval]:
    """Return what conditions on one property leave; `in` leaves several."""
    intervals = [Interval()]
    for condition in conditions:
        amounts, operator = condition.amounts, condition.operator
        if operator in ("=", "in"):
            own = [Interval(amount, amount) for amount in amounts]
        else:
            own = [
                Interval(
                    -ENDLESS if "<" in operator else amounts[0],
                    ENDLESS if ">" in operator else amounts[-1],
                )
            ]
        both = (Interval(max(a.low, b.low), min(a.high, b.high)) for a in intervals for b in own)
        intervals = [each for each in both if each.low <= each.high]
    return intervals


def offered_interval(text: str, kind: Kind, code: str) -> Interval | None:
    """Read an option such as "100 to 199 pages" or "Before 1980"; None if it is unclear."""
    figures = _FIGURE.findall(text := _HIT_COUNT.sub("", text))
    numbers = [n for f in figures if (n := read_number("".join(f.split()), code)) is not None]
    if len(numbers) not in (1, 2) or _SCALED.search(text) or numbers[0] > numbers[-1]:
        return None
    if kind == "date" and (_DECADE.search(text) or not all(map(YEAR.fullmatch, figures))):
        return None
    low, high = numbers[0], numbers[-1]
    if kind == "date":
        low, high = _day(int(low), 1, 1), _day(int(high), 12, 31)
    step = 1 if kind == "date" else _JUST
    meanings = {
        "exact": Interval(low, high),
        "at_most": Interval(high=high),
        "at_least": Interval(low),
        "below": Interval(high=low - step),
        "above": Interval(high + step),
    }
    return meanings.get("exact" if numbers[1:] else _bound(text, figures[0]))


def _bound(text: str, figure: str) -> str:
    """Return what the words around a lone figure make of it.

    Unknown words give "", never a guess.
    """
    before, _, after = (plain(part.replace("&", " and ")) for part in text.partition(figure))
    signed = next((bound for sign, bound in _SIGNS.items() if sign in text), "")
    if before:
        for bound in _BOUNDS:
            # A particle or a currency may follow: "bis zu", "até R$".
            if re.fullmatch(rf"{any_of(bound)}(?: \w{{1,3}})?", before):
                return bound
        return ""
    for bound in _BOUNDS:
        if ending := re.search(rf"\b{any_of(bound)}$", after):
            return "" if ending[0] == "min" else bound  # which may be minutes
    return signed or ("exact" if in_any_language("conjunctions").isdisjoint(after.split()) else "")


def cover(asked: Interval, offered: Sequence[Interval]) -> list[int] | None:
    """Choose the offered intervals to ask for; None if they would leave out some answers."""
    holding = [n for n, each in enumerate(offered) if each.holds(asked)]
    if holding:
        inner = (n for n in holding if not any(offered[n].encloses(offered[m]) for m in holding))
        low, high = offered[best := next(inner)]
        # Between "0 to 100" and "100 to 200", a site may put 100 into either.
        return [
            n
            for n, each in enumerate(offered)
            if n == best or each.low == high == asked.high or each.high == low == asked.low
        ]
    chosen = sorted(
        (n for n, each in enumerate(offered) if each.overlaps(asked)), key=offered.__getitem__
    )
    # Amounts start at nothing, and "100 to 199" is followed without a gap by "200 to 299".
    reached = max(asked.low, Decimal(0)) - 1
    for number in chosen:
        if offered[number].low > reached + 1:
            return None
        reached = max(reached, offered[number].high)
    return chosen if reached >= asked.high else None


def _day(year: int, month: int, day: int) -> Decimal:
    return Decimal(date(year, month, day).toordinal())


def as_date(amount: Decimal) -> date:
    return date.fromordinal(max(1, min(int(amount), date.max.toordinal())))
