"""Names of things, and of people in particular."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from typing import Generic, TypeVar

import Levenshtein

from ontocrawl.memo import remembered, shared
from ontocrawl.text.languages import in_any_language
from ontocrawl.text.name_kinds import kinds_of_name
from ontocrawl.text.text import fold, is_unspaced, plain, words

_NO_NAME = re.compile(r"[\d@:/!?]")
_BRACKETED = re.compile(r"[(（\"“][^()]*[)）\"”]")
_SIGNS = re.compile(r"(?<=\w)(?:[+#]+|[<>=!*/&|^%~-]+$)|^~")
_BETWEEN_NAMES = re.compile(r"\s*(?:, (?:and|&)\s|[,·•|]|\s(?:and|e|y|et|und|&|/)\s)\s*")
_MAY_PART_NAMES = re.compile(r"[,·•|&/]|\s(?:and|e|y|et|und)\s")
_JOINER = re.compile(r"^\s*(?:and|&)\s")
_INVERTED = re.compile(r"[^\W\d_]+, [^\W\d_]+")
_DECIMAL = re.compile(r"[.,/](?<=\d.)(?=\d)")
_AFTER_A_WORD = re.compile(r"\w\w\.$")
_ET_AL = re.compile(r",? et al\.?")
_INITIALS = re.compile(r"(?:[^\W\d_a-z]\.?[ -]?){1,3}")
T = TypeVar("T")
_LEAD_IN = re.compile(r"^(?:by|with|por|com|con|par|avec|von|mit|di)\s+", re.IGNORECASE)
_MAX_COMPARED = 200
_MAX_NAME_PARTS, _MIN_LONE_WORD = 7, 4


@remembered
def name_key(name: str) -> str:
    """Return a key shared by two spellings of one name. "C", "C++" and "C#" stay different."""
    if (joined := name.replace(" ", "")).isalnum() and joined.isascii():
        return joined.lower()
    spelled = _DECIMAL.sub(" point ", name.replace("&", " and "))
    has_signs = "+" in name or "#" in name or not (name[:1].isalnum() and name[-1].isalnum())
    return plain(spelled).replace(" ", "") + "".join(_SIGNS.findall(name) if has_signs else ())


@remembered
def without_titles(name: str) -> str:
    """Return a person's name without "Prof. Dr." before it or ", PhD" after it."""
    parts = name.split()
    honorifics, degrees = in_any_language("honorifics"), in_any_language("degrees")
    while len(parts) > 2 and plain(parts[0]).partition(" ")[0] in honorifics:
        del parts[0]
    while len(parts) > 2 and plain(parts[-1]).replace(" ", "") in degrees:
        del parts[-1]
    return " ".join(parts).rstrip(",")


@remembered
def key_without_titles(name: str) -> str:
    return sys.intern(name_key(without_titles(name)))


@remembered
def personal(name: str) -> float:
    """Score how much a text looks like a person's name, from 0 to 1. One word is not enough."""
    bare = without_titles(_BRACKETED.sub(" ", name))
    is_one_word = " " not in bare and not is_unspaced(bare)
    return 0.0 if is_one_word or _NO_NAME.search(bare) else kinds_of_name(bare).person


def name_parts(name: str) -> list[str]:
    """Return a person's names and initials, given names first."""
    family, comma, given = without_titles(name).partition(",")
    *surname, last = family.split() or [""]
    if surname and not comma and len(last) <= 3 and last.isupper() and not surname[0].isupper():
        family, comma, given = " ".join(surname), ",", " ".join(last)  # "Reis AB"
    parts = plain(f"{given} {family}" if comma else family).split()
    particles = in_any_language("particles")
    return [part for n, part in enumerate(parts) if n == 0 or part not in particles]


def may_be_same_person(one: list[str], other: list[str]) -> bool:
    """Whether the shorter name is the longer with parts left out or cut to initials."""
    short, long = sorted((one, other), key=len)
    if len(short) < 2 or not _abbreviates(short[0], long[0]) or short[-1] not in long[1:]:
        return False
    if len(short[-1]) == 1 or (len(short[0]) == 1 and short[-1] != long[-1]):
        return False
    remaining = iter(long)
    return all(any(_abbreviates(part, each) for each in remaining) for part in short)


def _abbreviates(one: str, other: str) -> bool:
    return one == other or (one[0] == other[0] and 1 in (len(one), len(other)))


def split_names(text: str) -> list[str]:
    """Return the names in "A. Reis, B. Lund and C. Diaz" or "Reis, A., Lund, B."."""
    return list(_split_names(text))


@remembered
def _split_names(text: str) -> list[str]:
    if ";" in text:
        return [name for part in text.split(";") if (name := _JOINER.sub("", part).strip(" ."))]
    if ", " in text and _INVERTED.fullmatch(text) and personal(text) > 0.8:
        return [text]
    names: list[str] = []
    text = _ET_AL.sub("", text) if " et al" in text else text
    for part in _BETWEEN_NAMES.split(text) if _MAY_PART_NAMES.search(text) else [text]:
        part = part.strip(" *†")
        is_acronym = names and len(part) == 3 and part.isalpha() and " " in names[-1]
        if names and _INITIALS.fullmatch(part) and "," not in names[-1] and not is_acronym:
            names[-1] += f", {part}"
        elif names and part.rstrip(".") in ("Jr", "Sr"):
            names[-1] += f" {part}"
        elif part := part.removesuffix(".") if _AFTER_A_WORD.search(part[-3:]) else part:
            names.append(part)
    return [name for name in names if plain(name)]


def without_lead_in(text: str) -> str:
    """Return the names in "By Ana Reis" or "with Ana Reis"."""
    return _LEAD_IN.sub("", text)


class NameIndex(Generic[T]):
    """Finds things by name without comparing all pairs."""

    def __init__(self) -> None:
        self._by_key: dict[str, list[T]] = defaultdict(list)
        self._people: dict[tuple[str, str], list[tuple[list[str], T]]] = defaultdict(list)
        self._lengths: dict[str, tuple[int, ...]] = {}
        """By their first two words, how many words names have, the most first."""
        self._first_words: set[str] = set()

    def names_in(self, text: str) -> Iterator[str]:
        """Yield the indexed names in a text, the longest at each place.

        A single word counts only with a capital, and not at the start.
        """
        written, at = words(text), 0
        folded = list(map(str.lower if text.isascii() else fold, written))
        while at < len(written):
            if folded[at] not in self._first_words:
                at += 1
                continue
            lengths = list(self._lengths.get(" ".join(folded[at : at + 2]), ()))
            lengths += [1] * (folded[at] in self._lengths)
            names = (" ".join(written[at : at + length]) for length in lengths)
            name = next((each for each in names if name_key(each) in self._by_key), "")
            if name and not (name.islower() and name.count(" ") < 2) and (at or " " in name):
                yield name
            at += name.count(" ") + 1

    def add(self, name: str, thing: T, *, is_person: bool) -> None:
        if thing not in (namesakes := self._by_key[sys.intern(name_key(name))])[-_MAX_COMPARED:]:
            namesakes.append(thing)
            if (own := plain(name).split())[1:] or len(name) >= _MIN_LONE_WORD:
                lengths = {len(own), *self._lengths.get(start := " ".join(own[:2]), ())}
                self._lengths[start] = shared(tuple(sorted(lengths, reverse=True)))
                self._first_words.update(own[:1])
            parts = name_parts(name) if is_person else []
            for block in _blocks(parts):
                self._people[block].append((parts, thing))

    def exactly(self, name: str) -> list[T]:
        return self._by_key.get(name_key(name)) or self._by_key.get(
            name_key(without_titles(name)), []
        )

    def variants(self, name: str) -> list[T]:
        """Return the people who may go by a name: with initials, in another order, or mistyped."""
        parts = name_parts(name) if self._people and name.count(" ") < _MAX_NAME_PARTS else []
        near = [
            pair for block in _blocks(parts) for pair in self._people.get(block, ())[:_MAX_COMPARED]
        ]
        found = [thing for other, thing in near if may_be_same_person(parts, other)]
        found = found or [thing for other, thing in near if _is_respelling(parts, other)]
        return list(dict.fromkeys(found))


def _blocks(parts: list[str]) -> list[tuple[str, str]]:
    """Return the index keys of a person's name.

    Two spellings of a name share a whole word, and the initial of another.
    """
    pairs = (
        (word, other[0])
        for n, word in enumerate(parts)
        for m, other in enumerate(parts)
        if n != m and 0 in (n, m)
    )
    return list(dict.fromkeys(pair for pair in pairs if pair[0][1:]))


def _is_respelling(one: list[str], other: list[str]) -> bool:
    """Whether two names differ only in word order, or by a slip in one long word.

    A slip is two letters swapped or one left out. Another letter makes another name: Hansen is not
    Hanson.
    """
    if sorted(one) == sorted(other):
        return True
    slips = [(a, b) for a, b in zip(one, other, strict=False) if a != b]
    if len(one) != len(other) or len(slips) != 1:
        return False
    a, b = slips[0]
    is_swap = sorted(a) == sorted(b) and Levenshtein.distance(a, b) <= 2
    is_left_out = len(a) != len(b) and Levenshtein.distance(a, b) == 1
    return max(len(a), len(b)) > 5 and (a[0], a[-1]) == (b[0], b[-1]) and (is_swap or is_left_out)
