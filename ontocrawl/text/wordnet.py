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
def senses(noun: str) -> tuple[int, ...]:
    """Up to three, the commonest first. `noun` is one or two lower-case words."""
    words, start = _tables()[0], noun + "\t"
    line = words[min(bisect_left(words, start), len(words) - 1)]
    return tuple(int(x, 16) for x in line[len(start) :].split()) if line.startswith(start) else ()


def path_to_root(sense: int) -> list[int]:
    """A sense and its hypernyms, nearest first."""
    path, hypernyms = [sense], _tables()[1]
    while (above := hypernyms[path[-1]]) != "-" and int(above, 16) not in path:
        path.append(int(above, 16))
    return path
