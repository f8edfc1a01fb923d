"""Remembering what a site's template repeats, in memory that does not grow with the site."""

from collections import deque
from collections.abc import Callable, Hashable, Mapping
from functools import lru_cache
from threading import Lock
from typing import Any, ParamSpec, TypeVar, cast
from weakref import WeakSet

SIZE = 6000
_KEPT_PAGES = 4
_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")
_Subject = TypeVar("_Subject")
_Value = TypeVar("_Value", bound=Hashable)


_caches: WeakSet[Any] = WeakSet()
_lock = Lock()


def remembered(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """`lru_cache`, with one size for the whole program and with the function's own types."""
    return cast(Callable[_Arguments, _Result], forgettable(lru_cache(SIZE)(function)))


def forgettable(cache: _Subject) -> _Subject:
    """Have `forget` call this object's `cache_clear`."""
    with _lock:
        _caches.add(cache)
    return cache


def forget() -> None:
    """Empty the forgettable caches. Each step of a large site's reading fills other ones."""
    with _lock:
        for cache in _caches:
            cache.cache_clear()


def shared(value: _Value) -> _Value:
    """Return an equal value seen lately, so that all pages hold one copy, or else this one."""
    return cast(_Value, _first(value))


def shared_mapping(mapping: Mapping[str, _Value]) -> Mapping[str, _Value]:
    return _mapping(tuple(mapping.items()))


@remembered
def _mapping(items: tuple[tuple[str, _Value], ...]) -> Mapping[str, _Value]:
    return dict(items)


# A score of 1.0 must not come back as the number 1.
_first = forgettable(lru_cache(SIZE, typed=True)(lambda value: value))


class Notebook:
    """A cache of results by their inputs, which drops those that the latest pages did not use."""

    def __init__(self, *, is_kept: bool) -> None:
        self.is_kept = is_kept
        self._pages = deque[dict[Hashable, Any]]([{}], _KEPT_PAGES)

    def turn_page(self) -> None:
        self._pages.appendleft({})

    def recall(self, key: Hashable) -> Any:
        """Return the result noted under a key, or None."""
        for page in self._pages:
            if (found := page.get(key)) is not None:
                return found if page is self._pages[0] else self.note(key, page.pop(key))
        return None

    def note(self, key: Hashable, result: _Result) -> _Result:
        if self.is_kept:
            self._pages[0][key] = result
        return result

    def result(self, key: Hashable, work: Callable[[], _Result]) -> _Result:
        found = self.recall(key)
        return self.note(key, work()) if found is None else cast(_Result, found)

    def keeping(
        self, work: Callable[[_Subject], _Result], key_of: Callable[[_Subject], Hashable]
    ) -> Callable[[_Subject], _Result]:
        """Return `work` with its results cached. `key_of` gives all that a result depends on."""
        if not self.is_kept:
            return work
        return lambda subject: self.result((work, key_of(subject)), lambda: work(subject))
