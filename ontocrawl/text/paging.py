"""The words and signs of pagers, and the words that tell a read."""

import re
import tomllib
from functools import cache
from importlib.resources import files

from ontocrawl.memo import remembered
from ontocrawl.text.text import plain

_ARROW = re.compile(r"[-=]*[>›→▶►▸❯〉＞⟩➔➜⇒]")
_DOUBLE_ARROW = re.compile(r"»|>>|≫|››")
_BACK_ARROW = re.compile(r"[<‹«←◀◄❮〈＜⟨≪]")


@cache
def _words() -> dict[str, str]:
    lists = tomllib.loads((files("ontocrawl.text") / "data" / "paging.toml").read_text("utf-8"))
    return {
        plain(word): kind
        for kind, by_language in lists.items()
        for words in by_language.values()
        for word in words.split(",")
    }


@cache
def reading_words(kind: str) -> frozenset[str]:
    """Return one of the lists in `reading.toml`, in all its languages."""
    lists = tomllib.loads((files("ontocrawl.text") / "data" / "reading.toml").read_text("utf-8"))
    return frozenset(plain(word) for words in lists[kind].values() for word in words.split(","))


@cache
def paging_words(*kinds: str) -> frozenset[str]:
    """Return the single words of the phrases of these kinds."""
    phrases = (phrase for phrase, kind in _words().items() if kind in kinds)
    return frozenset(word for phrase in phrases for word in phrase.split())


@remembered
def direction(text: str) -> str:
    """Return where a link's text leads: "next", "more", "back", "arrow", "double arrow", or ""."""
    text, known = text.strip("[]() "), _words()
    if text.count(" ") > 4:
        return ""
    words = [word for word in plain(text).split() if not word.isdecimal()]
    if not words:
        if _DOUBLE_ARROW.fullmatch(text):
            return "double arrow"
        return "arrow" if _ARROW.fullmatch(text) else "back" * bool(_BACK_ARROW.search(text))
    # "Next 20 results" is about pages; "Next steps" is not.
    telling = [word for word in words if known.get(word) != "unit"]
    said = known.get(" ".join(words)) or known.get(" ".join(telling), "")
    return said if said != "unit" else ""
