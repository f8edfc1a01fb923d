"""A query in the ontology's terms: conditions that must all hold."""

import json
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Literal

from ontocrawl.errors import InputError
from ontocrawl.ontology.crop import Crop
from ontocrawl.ontology.model import Property, local_name
from ontocrawl.text.names import name_key, name_parts
from ontocrawl.text.terms import find_term
from ontocrawl.text.text import tidy
from ontocrawl.text.values import NUMERIC

OPERATORS = ("=", "contains", "<", "<=", ">", ">=", "between", "in")
Kind = Literal["text", "number", "date"]
_FOR_TEXT = ("=", "contains", "in")
_WRITTEN = re.compile(
    r"\s*(.+?)\s*(<=|>=|[!<=>~]+|\s(?:contains|between|in)\s)\s*(.*?)\s*", re.DOTALL
)
_SECOND_CONDITION = re.compile(
    r"(?:\s(?:and|or|&&?)\s|;)\s*(?:[\w ]+?\s*[<=>]|\w+\s(?:contains\s|between\s+\d))",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"[-+]?\d{1,30}(?:\.\d{1,30})?")
_CODE = re.compile(r"\d[\d -]{7,}[\dXx]")
"""Such as an ISBN, whose hyphens mean nothing."""
_EXAMPLES = {"number": "a number such as 12.5", "date": "a date such as 2001-07-31"}


@dataclass(frozen=True)
class Condition:
    prop: Property
    operator: str
    values: tuple[str, ...]

    @property
    def kind(self) -> Kind:
        return kind_of(self.prop)

    def __str__(self) -> str:
        joined = (" and " if self.operator == "between" else ", ").join(self.values)
        return f"{self.prop.name} {self.operator} {joined}"

    def holds(self, value: str) -> bool:
        if self.kind == "text":
            return any(_text_fits(wanted, self.operator, value) for wanted in self.values)
        have, wanted = as_amount(value, self.kind), self.amounts
        if have is None:
            return False
        low, high = wanted[0], wanted[-1]
        outcomes = {"<": have < low, "<=": have <= low, ">": have > low, ">=": have >= low}
        return (outcomes | {"between": low <= have <= high}).get(self.operator, have in wanted)

    @property
    def amounts(self) -> list[Decimal]:
        return [n for value in self.values if (n := as_amount(value, self.kind)) is not None]


def kind_of(prop: Property) -> Kind:
    names = [local_name(datatype) for datatype in prop.datatypes]
    if any(name.startswith("date") for name in names):
        return "date"
    return "number" if not NUMERIC.isdisjoint(names) else "text"


def as_amount(text: str, kind: Kind) -> Decimal | None:
    """Read a number, or a date as the number of its day."""
    if kind == "number":
        return Decimal(text) if _NUMBER.fullmatch(text) else None
    try:
        return Decimal(date.fromisoformat(text.partition("T")[0]).toordinal())
    except ValueError:
        return None


def _text_fits(wanted: str, operator: str, value: str) -> bool:
    wanted, value = tidy(wanted), tidy(value)
    if operator == "contains":
        return wanted.casefold() in value.casefold()
    if _CODE.fullmatch(wanted) and _CODE.fullmatch(value):
        return name_key(wanted) == name_key(value)
    is_inverted = value.count(",") == 1 and name_parts(value) == name_parts(wanted)
    return wanted.casefold() == value.casefold() or is_inverted


def read_query(text: str, crop: Crop) -> list[Condition]:
    """Read conditions from JSON: `[[property, operator, value], ...]`."""
    shape = 'query must be JSON like [["author", "=", "Roald Dahl"], ["pages", "<", 300]]'
    try:
        rows = json.loads(text or "[]", parse_float=str)
    except ValueError as error:
        raise InputError(f"{shape}: {error}") from None
    if not isinstance(rows, list) or not all(isinstance(r, list) and len(r) == 3 for r in rows):
        raise InputError(shape)
    return [_condition(str(name), str(operator), value, crop) for name, operator, value in rows]


def as_json(written: Iterable[str]) -> str:
    """Turn written conditions, such as "pages between 100 and 200", into a query's JSON."""
    rows = []
    for text in written:
        if not (parts := _WRITTEN.fullmatch(text)):
            raise InputError(
                f"cannot read {text!r}; write a property, one of {' '.join(OPERATORS)}, and a value"
            )
        name, operator, value = parts[1], parts[2].strip(), parts[3]
        if _SECOND_CONDITION.search(re.sub(r'"[^"]*"', "", value)) and _unquoted(value) == value:
            raise InputError(
                f"{text!r} holds several conditions; give each its own --where (all must hold), "
                "or put the value in quotes"
            )
        separator = {"between": r"\s+and\s+", "in": r",\s*(?=(?:[^\"]*\"[^\"]*\")*[^\"]*$)"}.get(
            operator
        )
        values = [
            _unquoted(each) for each in (re.split(separator, value) if separator else [value])
        ]
        rows.append([name, operator, values if separator else values[0]])
    return json.dumps(rows)


def _unquoted(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'" else text


def _condition(name: str, operator: str, value: object, crop: Crop) -> Condition:
    prop = crop.properties[find_term(name, crop.properties.values(), "property of the ontology")]
    kind = kind_of(prop)
    allowed = _FOR_TEXT if kind == "text" else tuple(o for o in OPERATORS if o != "contains")
    if operator not in allowed:
        raise InputError(f"{prop.name} does not take {operator!r}; it takes: {' '.join(allowed)}")
    given = value if isinstance(value, list) else [value]
    count = {"between": 2, "in": max(1, len(given))}.get(operator, 1)
    if len(given) != count or not all(isinstance(v, str | int) and str(v).strip() for v in given):
        needs = {"between": "two values, the low one first", "in": "a list of values"}
        raise InputError(f"{prop.name} {operator} needs {needs.get(operator, 'one value')}")
    condition = Condition(prop, operator, tuple(str(each).strip() for each in given))
    if kind != "text" and len(condition.amounts) != count:
        raise InputError(f"cannot read {condition}: {prop.name} takes {_EXAMPLES[kind]}")
    if operator == "between" and condition.amounts[0] > condition.amounts[1]:
        raise InputError(f"{condition} must give the low value first")
    return condition


def asked_class(properties: Iterable[Property], crop: Crop) -> str:
    """Return the answers' class: it has every property asked about, and the most others."""
    wanted = set(properties)
    sizes: Counter[str] = Counter()
    for cls in sorted(
        crop.classes.keys() - crop.dependents, key=lambda c: (len(crop.lineage(c)), c)
    ):
        is_topmost = not any(above in sizes for above in crop.lineage(cls))
        if is_topmost and wanted.issubset(crop.reachable_properties(cls)):
            sizes[cls] = len(crop.properties_of(cls))
    if not sizes:
        raise InputError(f"no class has all of: {', '.join(sorted(p.name for p in wanted))}")
    return sizes.most_common(1)[0][0]
