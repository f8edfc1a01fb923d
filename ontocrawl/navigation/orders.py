"""Spot the words and tokens that give away an order: a request that changes something.

Nothing is followed just because it passes here; `reads.py` asks for evidence of a read.
"""

import re
from urllib.parse import urlsplit

from ontocrawl.memo import remembered
from ontocrawl.page.patterns import split_address
from ontocrawl.text.languages import in_any_language
from ontocrawl.text.text import plain

_CAMEL_HUMP = re.compile("(?<=[a-z])(?=[A-Z])")
_FILE_TYPE = re.compile(r"\.\w{2,5}$")
_GUARD = re.compile(r"nonce|[cx]srf|sesskey|token$", re.IGNORECASE)
_RANDOM = re.compile(r"(?=.*\d)(?=.*[a-zA-Z])(?!.*[a-z]{7})[\w+/=]{16,}", re.ASCII)
_IDENTIFIER = re.compile(r"id$|page|cursor|chash", re.IGNORECASE)
_SHORT_ORDER = re.compile(r"(?:add|del|rm)(?:=|$)|(?:action|act|do|op|cmd)=(?:add|del|rm)$")
_MAX_ORDER_WORDS = 3


def is_order(url: str) -> bool:
    """Whether a whole part of an address is a verb that acts, as in `/3/delete`."""
    address = split_address(url)
    if ends_session(url) or any(map(_SHORT_ORDER.match, address.parameters)):
        return True
    is_manual = not address.parameters and address.path.endswith((".html", ".htm"))
    return not is_manual and not in_any_language("acts").isdisjoint(_phrases(url))


def says_order(url: str, text: str) -> bool:
    """Whether a link's text or a part of its address starts with a verb that acts."""
    starts = _starts(plain(text), *_phrases(url))
    return not in_any_language("acts").isdisjoint(starts) or is_order(url)


def ends_session(url: str, *texts: str) -> bool:
    return not in_any_language("leaves").isdisjoint(_starts(*map(plain, texts), *_phrases(url)))


def token_names(url: str) -> set[str]:
    """The parameters that guard a request against forgery, by their name or their random value."""
    if not urlsplit(url).query:
        return set()
    pairs = (each.partition("=") for each in split_address(url).parameters)
    return {
        name
        for name, _, value in pairs
        if not _IDENTIFIER.search(name) and (_GUARD.search(name) or _RANDOM.fullmatch(value))
    }


def words_of(text: str) -> str:
    """Return the plain words of an address's part or an identifier, splitting camel case."""
    return plain(_CAMEL_HUMP.sub(" ", text))


@remembered
def _phrases(url: str) -> tuple[str, ...]:
    address = split_address(url)
    path = _FILE_TYPE.sub("", address.path).split("/")
    pairs = " ".join(path[-2:]), " ".join(path[-3:-1])
    parts = (part for each in address.parameters for part in each.split("=", 1))
    return tuple(map(words_of, (*path, *pairs, *parts)))


def _starts(*phrases: str) -> set[str]:
    short = (phrase.split() for phrase in phrases if phrase.count(" ") < _MAX_ORDER_WORDS)
    return {" ".join(words[:n]) for words in short for n in range(1, len(words) + 1)}
