"""Remembering what a site's template repeats, in memory that does not grow with the site."""

from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import ParamSpec, TypeVar, cast

SIZE = 8192
_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")
_Value = TypeVar("_Value", bound=Hashable)


def remembered(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """`lru_cache`, with one size for the whole program and with the function's own types."""
    return cast(Callable[_Arguments, _Result], lru_cache(SIZE)(function))


@remembered
def shared(value: _Value) -> _Value:
    """An equal value that was seen lately, so that all pages hold one copy; or else this one."""
    return value
