"""Which places of a site's templates hold lists, as its pages have shown so far."""

from collections import Counter
from collections.abc import Iterable

from ontocrawl.page.tree import Node

_TRIES = 6
_MAX_PLACES = 50_000


class Experience:
    """A place is passed over once it has held no list on several pages, at about this size."""

    def __init__(self) -> None:
        self._tries: Counter[int] = Counter()
        self._fruitful: set[int] = set()
        self._tried: set[int] = set()

    def may_hold_a_list(self, parent: Node) -> bool:
        place = _place_of(parent)
        self._tried.add(place)
        return place in self._fruitful or self._tries.get(place, 0) < _TRIES

    def end_page(self, holders: Iterable[Node]) -> None:
        """`holders` are the parents of the records that were found on it."""
        self._fruitful.update(map(_place_of, holders))
        if len(self._tries) < _MAX_PLACES:
            self._tries.update(self._tried)
        self._tried = set()


def _place_of(parent: Node) -> int:
    return parent.path << 5 | len(parent.children).bit_length()
