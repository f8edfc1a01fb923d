"""Remembering what a site's template repeats, in memory that does not grow with the site."""

from collections.abc import Callable, Hashable, Mapping
from functools import lru_cache
from typing import ParamSpec, TypeVar, cast

SIZE = 8192
_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")
_Value = TypeVar("_Value", bound=Hashable)


def remembered(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """`lru_cache`, with one size for the whole program and with the function's own types."""
    return cast(Callable[_Arguments, _Result], lru_cache(SIZE)(function))


def shared(value: _Value) -> _Value:
    """An equal value that was seen lately, so that all pages hold one copy; or else this one."""
    return cast(_Value, _first(value))


def shared_mapping(mapping: Mapping[str, _Value]) -> Mapping[str, _Value]:
    return _mapping(tuple(mapping.items()))


@remembered
def _mapping(items: tuple[tuple[str, _Value], ...]) -> Mapping[str, _Value]:
    return dict(items)


# A score of 1.0 must not come back as the number 1.
_first = lru_cache(SIZE, typed=True)(lambda value: value)
