"""English nouns' senses and hypernyms, from the extract of WordNet 3.0 in `data/`."""

import lzma
from array import array
from bisect import bisect_right
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

import numpy as np

from ontocrawl.memo import remembered

_BLOCK = 2000
"""About so many bytes of the list of nouns are searched for one."""


class _Nouns:
    """The sorted list of nouns, without a string object for each."""

    def __init__(self, text: bytes) -> None:
        self._text = text = b"\n%b\n" % text
        self._starts = [text.rfind(b"\n", 0, at) for at in range(1, len(text), _BLOCK)]
        self._firsts = [text[at : text.find(b"\t", at) + 1] for at in self._starts]
        self._starts.append(len(text))

    def senses(self, noun: str) -> list[bytes]:
        text, key = self._text, b"\n%b\t" % noun.encode(errors="replace")
        block = max(0, bisect_right(self._firsts, key) - 1)
        at = text.find(key, self._starts[block], self._starts[block + 1])
        return text[at + len(key) : text.find(b"\n", at + 1)].split() if at >= 0 else []


@cache
def _tables() -> tuple[_Nouns, bytes, Sequence[int]]:
    """Return the nouns, the lines that give each sense's hypernym, and where those lines end."""
    packed = (files("ontocrawl.text") / "data" / "wordnet.txt.xz").read_bytes()
    nouns, _, hypernyms = lzma.decompress(packed).partition(b"\n\n")
    hypernyms = b"\n%b\n" % hypernyms
    ends = np.flatnonzero(np.frombuffer(hypernyms, np.uint8) == ord("\n"))
    return _Nouns(nouns), hypernyms, array("q", ends.astype(np.int64).tobytes())


@remembered
def senses(noun: str, most: int = 3) -> tuple[int, ...]:
    """Return a noun's senses, the commonest first; six at most are known.

    `noun` is one or two lower-case words.
    """
    return tuple(int(number, 16) for number in _tables()[0].senses(noun)[:most])


@remembered
def path_to_root(sense: int) -> list[int]:
    """Return a sense and its hypernyms, nearest first."""
    path, (_, lines, ends) = [sense], _tables()
    while (above := lines[ends[path[-1]] + 1 : ends[path[-1] + 1]]) != b"-":
        if int(above, 16) in path:
            break
        path.append(int(above, 16))
    return path
