"""Whether a text is the name of a person, an organisation or a place, in any script.

A linear model over the letters of its words decides. `tools/fit_names.py` fits it.
"""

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
    """Probabilities. What is left of 1 is that of any other text."""

    person: float = 0.0
    organisation: float = 0.0
    place: float = 0.0


@remembered
def kinds_of_name(text: str) -> NameKinds:
    if not 0 < len(_WORD.findall(text)) <= MAX_WORDS:
        return NameKinds()
    logits = _weights()[buckets_of(text)].sum(axis=0) / SCALE
    odds = np.exp(np.minimum(logits, 30))
    return NameKinds(*(odds / (1 + odds.sum())).tolist())


def buckets_of(text: str) -> list[int]:
    """The model's features that a text has."""
    words = _WORD.findall(text)
    shapes = list(map(_shape, words))
    whole = [f"count {len(words)}", f"shapes {' '.join(shapes[:5])}", f"script {_script(text)}"]
    whole += [f"has {sign}" for sign in ",:(&?" if sign in text]
    whole += [f"first {fold(words[0])}", f"last {fold(words[-1])}"] if words[1:] else []
    return [*map(_bucket, whole), *(each for word in words for each in _word_buckets(word))]


@remembered
def _word_buckets(word: str) -> tuple[int, ...]:
    return tuple(map(_bucket, _word_features(word)))


def _word_features(word: str) -> Iterator[str]:
    yield f"shape {_shape(word)}"
    letters = f"<{fold(word).rstrip('.')}>"
    yield letters
    for size in (1, 2) if _UNSPACED.search(word) else (3, 4):
        yield from (letters[at : at + size] for at in range(len(letters) - size + 1))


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
def _weights() -> NDArray[np.int32]:
    packed = (files("ontocrawl.text") / "data" / "name_kinds.npz").read_bytes()
    weights: NDArray[np.int8] = np.load(BytesIO(packed))["weights"]
    return weights.astype(np.int32)
