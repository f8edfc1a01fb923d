"""What an address is to the page that links to it: another view of it, or its list, varied."""

import re
from collections.abc import Iterable

from ontocrawl.memo import remembered
from ontocrawl.text.text import plain

_PARTS = re.compile("[/?&=:;]")
_NUMBER = re.compile(r"\d+")
_FILE_TYPE = re.compile(r"\.\w{2,5}$")
SUBJECT = "*"


def view_shape(own: str, other: str) -> str:
    """Return the pattern by which `other` is built around the subject of `own`, or "" if it is not.

    Both are keys. From `/wiki/Oslo`, `/w?action=edit&title=Oslo` has "w/action/edit/title/*".
    """
    parts = _parts(other)
    subject = next((each for each in _subjects(own) if each in parts), None)
    if subject is None or own == other:
        return ""
    return "/".join(SUBJECT if each == subject else _NUMBER.sub("0", each) for each in parts)


def added_keys(own: str, other: str) -> frozenset[str]:
    """Return the query keys that an address adds to a page's own."""
    (path, _, query), (other_path, _, other_query) = own.partition("?"), other.partition("?")
    return _keys(other_query) - _keys(query) if path == other_path else frozenset()


def _keys(query: str) -> frozenset[str]:
    return frozenset(pair.partition("=")[0] for pair in query.split("&") if pair)


@remembered
def _subjects(key: str) -> tuple[str, ...]:
    """Return the values of a key's query, numbers first, or else the end of its path."""
    path, _, query = key.partition("?")
    ends = [_PARTS.split(pair)[-1] for pair in query.split("&") if pair] or _PARTS.split(path)[1:]
    found = _plain(ends if query else ends[-1:])
    return tuple(sorted(found, key=lambda each: not each.isdecimal()))


@remembered
def _parts(key: str) -> tuple[str, ...]:
    return _plain(_PARTS.split(key.partition("/")[2] or key.partition("?")[2]))


def _plain(parts: Iterable[str]) -> tuple[str, ...]:
    return tuple(filter(None, (plain(_FILE_TYPE.sub("", each)) for each in parts)))
