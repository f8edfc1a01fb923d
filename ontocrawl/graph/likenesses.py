"""Which known things bear the names of a site's things, or nearly. The known ones may be many, so
the site's names are indexed and the others pass by once."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from heapq import nsmallest
from typing import NamedTuple

import Levenshtein

from ontocrawl.ontology.model import Individual
from ontocrawl.text.names import NameIndex, key_without_titles, name_key, name_parts
from ontocrawl.text.text import plain

_MIN_LENGTH, _LONG = 6, 15
"""The length from which a name may have one mistyped letter, and from which it may have two."""
_MAX_SCANNED = 40
_THREE_PIECES = 11
"""The least length that holds three pieces of three letters, wherever the first begins."""
_NUMBERS = re.compile(r"\d+|\b[IVX]+\b")
_Half = tuple[int, str, str]
"""The length of a name's key, one half of that key, and the numbers in the name."""


class NameLikeness(NamedTuple):
    rank: int
    """Which of the thing's names it is, from 0."""
    is_exact: bool


class Named(NamedTuple):
    names: Sequence[str]
    is_person: bool


def likenesses(
    things: Sequence[Named], known: Iterable[Individual]
) -> list[dict[Individual, NameLikeness]]:
    """Return, for each thing, the known ones that are named alike."""
    index, found = _Index(things), [dict[Individual, NameLikeness]() for _ in things]
    for entry in known:
        for label in entry.labels:
            for number, own in index.like(label.text):
                # Many people go by "A. Reis", among them some that the list lacks.
                if not label.preferred and _is_abridged(things[number], own.rank):
                    own = NameLikeness(0, False)
                earlier = found[number].get(entry, own)
                found[number][entry] = min(earlier, own, key=lambda x: (not x.is_exact, x.rank))
    return found


class _Index:
    def __init__(self, things: Sequence[Named]) -> None:
        self._things = things
        self._exact: dict[str, list[tuple[int, int]]] = defaultdict(list)
        self._halves: dict[_Half, list[tuple[int, str]]] = defaultdict(list)
        """One slip leaves the first or the second half of a name as it is, and its numbers."""
        self._trigrams: dict[_Half, dict[str, list[tuple[int, str]]]] = {}
        self._people: NameIndex[int] = NameIndex()
        self._surnames: set[str] = set()
        for number, (names, is_person) in enumerate(things):
            for rank, name in enumerate(names):
                self._exact[name_key(name)].append((number, rank))
            key, numbers = name_key(names[0]), _numbers_in(names[0])
            for length in range(len(key) - 1, len(key) + 2) if len(key) >= _MIN_LENGTH else ():
                for half in key[: length // 2], key[length // 2 - length :]:
                    self._halves[length, half, numbers].append((number, key))
            if is_person:
                self._people.add(names[0], number, is_person=True)
                self._surnames.update(name_parts(names[0])[1:])

    def like(self, text: str) -> Iterator[tuple[int, NameLikeness]]:
        if not (key := name_key(text)):
            return
        for number, rank in self._exact.get(key, ()):
            yield number, NameLikeness(rank, True)
        numbers = _numbers_in(text)
        for half in key[: len(key) // 2], key[len(key) // 2 :]:
            for number, own in self._near(key, (len(key), half, numbers)):
                if _is_slip(key, own):
                    yield number, NameLikeness(0, False)
        if self._surnames and not self._surnames.isdisjoint(plain(text).split()):
            for number in self._people.variants(text):
                name = self._things[number].names[0]
                is_same = key_without_titles(text) == name_key(name)
                yield number, NameLikeness(0, is_same or name_parts(text) == name_parts(name))

    def _near(self, key: str, half: _Half) -> Iterable[tuple[int, str]]:
        """Return the names with this half that may be within two slips of `key`.

        Thousands may begin alike. But of any three separate pieces of `key`, two slips leave one
        whole, so it is enough to look at the names that have one of its three rarest.
        """
        names = self._halves.get(half, ())
        if len(names) <= _MAX_SCANNED or len(key) < _THREE_PIECES:
            return names
        if half not in self._trigrams:
            self._trigrams[half] = _by_trigram(names)
        holders = self._trigrams[half]
        pieces = [holders.get(key[at : at + 3], ()) for at in range(len(key) - 2)]
        choices = (nsmallest(3, pieces[start::3], key=len) for start in range(3))
        return set().union(*min(choices, key=lambda rarest: sum(map(len, rarest))))


def _by_trigram(names: Iterable[tuple[int, str]]) -> dict[str, list[tuple[int, str]]]:
    holders = defaultdict(list)
    for name in names:
        for at in range(len(key := name[1]) - 2):
            holders[key[at : at + 3]].append(name)
    return holders


def _numbers_in(name: str) -> str:
    return " ".join(_NUMBERS.findall(name))


def _is_abridged(thing: Named, rank: int) -> bool:
    parts = name_parts(thing.names[rank]) if thing.is_person else []
    return bool(parts) and (len(parts[0]) == 1 or (len(parts) == 1 and parts[0].isascii()))


def _is_slip(one: str, other: str) -> bool:
    distance = Levenshtein.distance(one, other, score_cutoff=2)
    return distance < 2 or (distance == 2 and (len(one) >= _LONG or sorted(one) == sorted(other)))
