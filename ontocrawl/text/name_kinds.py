"""Whether a text is the name of a person, an organisation or a place, in any script.

A linear model over the letters of its words decides. `tools/fit_names.py` fits it.
"""

import math
import re
import unicodedata
from array import array
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from io import BytesIO
from typing import NamedTuple
from zlib import crc32

import numpy as np

from ontocrawl.memo import remembered
from ontocrawl.text.text import fold

BUCKETS = 2**18
SCALE = 24
"""Weights are stored as bytes, in units of one over this."""
MAX_WORDS = 9
_FIELD = 2**26
_WORD = re.compile(r"[^\s,;:()\[\]\"“”/|·•–—-]+")
_UNSPACED = re.compile("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")


class NameKinds(NamedTuple):
    """The probability of each kind of name. The remainder is that of any other text."""

    person: float = 0.0
    organisation: float = 0.0
    place: float = 0.0


_NO_NAME = NameKinds()


class _Word(NamedTuple):
    shape: str
    weights: int
    as_first: int
    as_last: int


@remembered
def kinds_of_name(text: str) -> NameKinds:
    if not 0 < len(words := _WORD.findall(text)) <= MAX_WORDS:
        return _NO_NAME
    read = list(map(_word, words))
    total = _weigh_whole(*_whole(text, [word.shape for word in read]))
    total += sum([word.weights for word in read])
    if read[1:]:
        total += read[0].as_first + read[-1].as_last
    person, organisation, place = [math.exp(min(x / SCALE, 30)) for x in _unpacked(total)]
    odds = 1 + (person + organisation + place)
    return NameKinds(person / odds, organisation / odds, place / odds)


def buckets_of(text: str) -> list[int]:
    """Return the model's features that a text has."""
    words = _WORD.findall(text)
    features = _text_features(*_whole(text, list(map(_shape, words))))
    features += [f"first {fold(words[0])}", f"last {fold(words[-1])}"] if words[1:] else []
    return _buckets(features + [x for word in words for x in _word_features(word, _shape(word))])


@remembered
def _word(word: str) -> _Word:
    shape, folded, weights = _shape(word), fold(word), _weights()
    *own, first, last = _buckets(
        [*_word_features(word, shape), f"first {folded}", f"last {folded}"]
    )
    return _Word(shape, sum(map(weights.__getitem__, own)), weights[first], weights[last])


@remembered
def _weigh_whole(count: int, shapes: str, script: str, signs: str) -> int:
    return sum(map(_weights().__getitem__, _buckets(_text_features(count, shapes, script, signs))))


def _whole(text: str, shapes: list[str]) -> tuple[int, str, str, str]:
    signs = "".join(filter(text.__contains__, ",:(&?"))
    return len(shapes), " ".join(shapes[:5]), _script(text), signs


def _text_features(count: int, shapes: str, script: str, signs: str) -> list[str]:
    return [f"count {count}", f"shapes {shapes}", f"script {script}", *(f"has {x}" for x in signs)]


def _word_features(word: str, shape: str) -> list[str]:
    letters = f"<{fold(word).rstrip('.')}>"
    sizes = (1, 2) if shape.startswith("unspaced") else (3, 4)
    runs = [letters[at : at + size] for size in sizes for at in range(len(letters) - size + 1)]
    return [f"shape {shape}", letters, *runs]


def _shape(word: str) -> str:
    if not word.isascii() and _UNSPACED.search(word):
        return f"unspaced {min(len(word), 6)}"
    if not word.isalpha() and any(map(str.isdigit, word)):
        return "0"
    if word.isupper() and len(word.replace(".", "")) <= 2:
        return "A." if "." in word else "A"
    return "Aa" if word[0].isupper() else "a" if word[0].islower() else "other"


def _script(text: str) -> str:
    letter = next(filter(str.isalpha, text), " ")
    return unicodedata.name(letter, "").partition(" ")[0]


def _buckets(features: list[str]) -> list[int]:
    return [crc32(feature.encode("utf-8", "replace")) % BUCKETS for feature in features]


@cache
def _weights() -> Sequence[int]:
    """Return each bucket's three weights as one number, so that one sum adds up all three."""
    packed = (files("ontocrawl.text") / "data" / "name_kinds.npz").read_bytes()
    result = array("q", [0]) * BUCKETS
    total = np.frombuffer(result, np.int64)
    for weights in np.load(BytesIO(packed))["weights"].T[::-1]:
        total *= _FIELD
        total += weights
    return result


def _unpacked(total: int) -> tuple[int, int, int]:
    rest, person = divmod(total + _FIELD // 2, _FIELD)
    place, organisation = divmod(rest + _FIELD // 2, _FIELD)
    return person - _FIELD // 2, organisation - _FIELD // 2, place
