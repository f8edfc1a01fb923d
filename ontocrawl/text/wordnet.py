"""English nouns' senses and hypernyms, from the extract of WordNet 3.0 in `data/`."""

import lzma
from array import array
from bisect import bisect_left
from functools import cache
from importlib.resources import files

import numpy as np

from ontocrawl.memo import remembered


class _Lines:
    """A text's lines by number, without a string object for each."""

    def __init__(self, text: bytes) -> None:
        ends = np.flatnonzero(np.frombuffer(text, np.uint8) == ord("\n")) + 1
        self._text, self._starts = text, array("I", [0, *ends.tolist(), len(text) + 1])

    def __len__(self) -> int:
        return len(self._starts) - 1

    def __getitem__(self, number: int) -> str:
        return self._text[self._starts[number] : self._starts[number + 1] - 1].decode()


@cache
def _tables() -> tuple[_Lines, _Lines]:
    packed = (files("ontocrawl.text") / "data" / "wordnet.txt.xz").read_bytes()
    words, _, hypernyms = lzma.decompress(packed).partition(b"\n\n")
    return _Lines(words), _Lines(hypernyms)


@remembered
def senses(noun: str, most: int = 3) -> tuple[int, ...]:
    """Return a noun's senses, the commonest first; six at most are known.

    `noun` is one or two lower-case words.
    """
    words, start = _tables()[0], noun + "\t"
    line = words[min(bisect_left(words, start), len(words) - 1)]
    numbers = line[len(start) :].split()[:most] if line.startswith(start) else ()
    return tuple(int(number, 16) for number in numbers)


@remembered
def path_to_root(sense: int) -> list[int]:
    """Return a sense and its hypernyms, nearest first."""
    path, hypernyms = [sense], _tables()[1]
    while (above := hypernyms[path[-1]]) != "-" and int(above, 16) not in path:
        path.append(int(above, 16))
    return path
