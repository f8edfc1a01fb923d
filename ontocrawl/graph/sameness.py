"""What shows two descriptions to be of one thing, or of two.

Crawls, merges, translations and known instances all go by these rules.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Set
from itertools import product
from typing import NamedTuple, Protocol

from ontocrawl.graph.literals import NUMBER, comparable, global_key
from ontocrawl.graph.schema import JointSchema
from ontocrawl.items import Attribute
from ontocrawl.ontology.model import local_name
from ontocrawl.text.text import plain

ValuesByProperty = dict[str, set[str]]
"""For each property, its values in comparable form."""
_NAMES = ("name", "title")
_MIN_KEY_LENGTH = 8
"""Shorter than any DOI, ISBN or GTIN: "n/a" and "0" identify nothing."""
_MAX_TELLING_LENGTH = 60
"""Longer texts differ by being cut or reworded."""


class Described(Protocol):
    @property
    def types(self) -> Set[str]: ...

    @property
    def values(self) -> Mapping[str, set[str]]: ...


class Description(NamedTuple):
    types: Set[str]
    values: Mapping[str, set[str]]


class Sameness:
    def __init__(self, schema: JointSchema) -> None:
        self.schema = schema

    def values_of(self, attributes: Iterable[Attribute], name: str) -> ValuesByProperty:
        values: ValuesByProperty = defaultdict(set)
        for each in attributes:
            if self.schema.is_global_key(each.property):
                values[each.property].add(global_key(each.value))
            # A name that is repeated as a value says nothing more, and may be spelt otherwise.
            elif each.value != name or local_name(each.property).lower() not in _NAMES:
                form = comparable(each)
                values[each.property].add(form if NUMBER.fullmatch(form) else _letters(form))
        return values

    def keys(self, values: Mapping[str, set[str]]) -> Iterator[Hashable]:
        """Yield the values that identify a thing, whatever it is called."""
        for prop in sorted(values):
            if self.schema.is_global_key(prop):
                yield from sorted(x for x in values[prop] if len(x.lstrip("0")) >= _MIN_KEY_LENGTH)
            elif self.schema.is_inverse_functional(prop):
                yield from ((prop, value) for value in sorted(values[prop]) if value)

    def are_disjoint(self, one: Described, other: Described) -> bool:
        return any(self.schema.are_disjoint(*pair) for pair in product(one.types, other.types))

    def are_kin(self, one: Described, other: Described) -> bool:
        return any(self.schema.are_kin(*pair) for pair in product(one.types, other.types))

    def conflict(self, one: Described, other: Described) -> bool:
        """Whether their classes, identifiers or single values show namesakes to be two things."""
        return self.are_disjoint(one, other) or any(
            self.schema.is_identifier(prop) or self.is_single(prop, one, other)
            for prop in clashes(one.values, other.values)
        )

    def is_single(self, prop: str, *described: Described) -> bool:
        return any(self.schema.is_single(prop, cls) for each in described for cls in each.types)

    def may_share_a_key(self, one: Described, other: Described) -> bool:
        """Whether two things that share a key may be one.

        A chapter may carry its book's ISBN, but has a class or a DOI of its own.
        """
        return (
            self.are_kin(one, other)
            and not self.are_disjoint(one, other)
            and not any(map(self.schema.is_global_key, clashes(one.values, other.values)))
        )


def clashes(one: Mapping[str, set[str]], other: Mapping[str, set[str]]) -> list[str]:
    """Return the properties that both have, with no value in common."""
    return [
        prop
        for prop in one.keys() & other.keys()
        if one[prop].isdisjoint(other[prop])
        if min(map(len, one[prop] | other[prop]), default=0) <= _MAX_TELLING_LENGTH
    ]


def _letters(text: str) -> str:
    return plain(text).replace(" ", "") or text
