"""English nouns' senses and hypernyms, from the extract of WordNet 3.0 in `data/`."""

import lzma
from bisect import bisect_left
from functools import cache
from importlib.resources import files

from ontocrawl.memo import remembered


@cache
def _tables() -> tuple[list[str], list[str]]:
    packed = (files("ontocrawl.text") / "data" / "wordnet.txt.xz").read_bytes()
    words, _, hypernyms = lzma.decompress(packed).decode().partition("\n\n")
    return words.split("\n"), hypernyms.split("\n")


@remembered
def senses(noun: str, most: int = 3) -> tuple[int, ...]:
    """The commonest first; six at most are known. `noun` is one or two lower-case words."""
    words, start = _tables()[0], noun + "\t"
    line = words[min(bisect_left(words, start), len(words) - 1)]
    numbers = line[len(start) :].split()[:most] if line.startswith(start) else ()
    return tuple(int(number, 16) for number in numbers)


def path_to_root(sense: int) -> list[int]:
    """A sense and its hypernyms, nearest first."""
    path, hypernyms = [sense], _tables()[1]
    while (above := hypernyms[path[-1]]) != "-" and int(above, 16) not in path:
        path.append(int(above, 16))
    return path
