"""What the words on a form say. The lists are in `words.toml`."""

import re
import tomllib
from functools import cache
from importlib.resources import files

from ontocrawl.memo import remembered
from ontocrawl.text.text import plain

ACTING = ("change", "order", "subscription", "message", "account")
"""The kinds of words by which a control may act on someone's behalf."""
_WORD_BREAK = re.compile(
    r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|(?<=\D)(?=\d)|(?<=\d)(?=\D)|_"
)
_UNSPACED_SCRIPTS = "\u0e00"


@cache
def _pattern(kinds: tuple[str, ...]) -> re.Pattern[str]:
    lists = tomllib.loads((files("ontocrawl.forms") / "words.toml").read_text("utf-8"))
    words = {w.strip() for kind in kinds for text in lists[kind].values() for w in text.split(",")}
    return re.compile("|".join(map(_as_pattern, sorted(words, key=lambda w: (-len(w), w)))))


def _as_pattern(word: str) -> str:
    if word >= _UNSPACED_SCRIPTS:
        return plain(word)
    return rf"\b{plain(word)}" + (r"\w*" if word.endswith("*") else r"\b")


@remembered
def spelled(text: str) -> str:
    """Return the plain words of a text, or of a name such as `txtMinPrice`."""
    return plain(_WORD_BREAK.sub(" ", text[:300]))


def says(text: str, *kinds: str) -> bool:
    """Tell whether a text holds a word of one of these kinds."""
    return bool(_pattern(kinds).search(spelled(text)))


def is_only(text: str, *kinds: str) -> bool:
    return says(text, *kinds) and not without(text, *kinds)


def without(text: str, *kinds: str) -> str:
    return " ".join(_pattern(kinds).sub(" ", spelled(text)).split())
