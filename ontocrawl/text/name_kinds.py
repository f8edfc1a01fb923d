"""Whether a text is the name of a person, an organisation or a place, in any script.

A linear model over the letters of its words decides. `tools/fit_names.py` fits it.
"""

import math
import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from io import BytesIO
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from ontocrawl.memo import remembered
from ontocrawl.text.text import fold

BUCKETS = 2**18
SCALE = 24
"""Weights are stored as bytes, in units of one over this."""
MAX_WORDS = 9
_WORD = re.compile(r"[^\s,;:()\[\]\"“”/|·•–—-]+")
_UNSPACED = re.compile("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")


class NameKinds(NamedTuple):
    """The probability of each kind of name. The remainder is that of any other text."""

    person: float = 0.0
    organisation: float = 0.0
    place: float = 0.0


@remembered
def kinds_of_name(text: str) -> NameKinds:
    if not 0 < len(words := _WORD.findall(text)) <= MAX_WORDS:
        return NameKinds()
    parts = (*map(_weights_of, _text_features(text, words)), *map(_weights_of_word, words))
    odds = [math.exp(min(sum(own) / SCALE, 30)) for own in zip(*parts, strict=True)]
    total = 1 + sum(odds)
    return NameKinds(*(each / total for each in odds))


def buckets_of(text: str) -> list[int]:
    """Return the model's features that a text has."""
    words = _WORD.findall(text)
    own = (feature for word in words for feature in _word_features(word))
    return list(map(_bucket, (*_text_features(text, words), *own)))


@remembered
def _weights_of(feature: str) -> list[int]:
    weights: list[int] = _weights()[_bucket(feature)].tolist()
    return weights


@remembered
def _weights_of_word(word: str) -> list[int]:
    rows = _weights().take(list(map(_bucket, _word_features(word))), axis=0)
    weights: list[int] = np.add.reduce(rows, dtype=int).tolist()
    return weights


def _text_features(text: str, words: list[str]) -> list[str]:
    shapes = " ".join(map(_shape, words[:5]))
    whole = [f"count {len(words)}", f"shapes {shapes}", f"script {_script(text)}"]
    whole += [f"has {sign}" for sign in ",:(&?" if sign in text]
    return whole + ([f"first {fold(words[0])}", f"last {fold(words[-1])}"] if words[1:] else [])


def _word_features(word: str) -> Iterator[str]:
    yield f"shape {_shape(word)}"
    letters = f"<{fold(word).rstrip('.')}>"
    yield letters
    for size in (1, 2) if _UNSPACED.search(word) else (3, 4):
        yield from (letters[at : at + size] for at in range(len(letters) - size + 1))


@remembered
def _shape(word: str) -> str:
    if _UNSPACED.search(word):
        return f"unspaced {min(len(word), 6)}"
    if any(map(str.isdigit, word)):
        return "0"
    if len(word.replace(".", "")) <= 2 and word.isupper():
        return "A." if "." in word else "A"
    return "Aa" if word[0].isupper() else "a" if word[0].islower() else "other"


def _script(text: str) -> str:
    letter = next(filter(str.isalpha, text), " ")
    return unicodedata.name(letter, "").partition(" ")[0]


def _bucket(feature: str) -> int:
    return crc32(feature.encode(errors="replace")) % BUCKETS


@cache
def _weights() -> NDArray[np.int8]:
    packed = (files("ontocrawl.text") / "data" / "name_kinds.npz").read_bytes()
    weights: NDArray[np.int8] = np.load(BytesIO(packed))["weights"]
    return weights
