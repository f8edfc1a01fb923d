"""Names of things, and of people in particular."""

import re
from functools import lru_cache

from ontocrawl.matching.languages import in_any_language, is_common_word
from ontocrawl.matching.text import fold, plain

_NAME_PART = re.compile(r"[^\W\d_]+(?:[-'’.]{1,2}[^\W\d_]+)*\.?")
_SIGNS = re.compile(r"(?<=\w)[+#]+")
_MAX_NAME_PARTS = 7


def name_key(name: str) -> str:
    """What two spellings of one name share. "C", "C++" and "C#" stay different."""
    return plain(name.replace("&", " and ")).replace(" ", "") + "".join(_SIGNS.findall(name))


def without_titles(name: str) -> str:
    """A person's name without "Prof. Dr." before it or ", PhD" after it."""
    parts = name.split()
    honorifics, degrees = in_any_language("honorifics"), in_any_language("degrees")
    while len(parts) > 2 and plain(parts[0]).partition(" ")[0] in honorifics:
        del parts[0]
    while len(parts) > 2 and plain(parts[-1]).replace(" ", "") in degrees:
        del parts[-1]
    return " ".join(parts).rstrip(",")


@lru_cache(maxsize=50_000)
def personal(name: str, code: str) -> float:
    """How much a text in a language looks like a person's name, from 0 to 1."""
    particles = in_any_language("particles") - {"of"}
    parts = without_titles(name).replace(",", " ").split()
    parts = [part for part in parts if not part.islower() or fold(part) not in particles]
    if not 2 <= len(parts) <= _MAX_NAME_PARTS or not all(map(_NAME_PART.fullmatch, parts)):
        return 0.0
    if not all(part[0].isupper() or part[1:2] in ("'", "’") for part in parts):
        return 0.0
    ordinary = [
        len(part) > 2 and (is_common_word(part, code) or is_common_word(part, "en"))
        for part in parts
    ]
    # "Grace Wood" may be someone, but a whole list of such names is more likely one of titles.
    return 0.25 if all(ordinary) else 0.6 if ordinary[0] and sum(ordinary) > 1 else 1.0


def name_parts(name: str) -> list[str]:
    """A person's names and initials, given names first."""
    family, comma, given = without_titles(name).partition(",")
    parts = plain(f"{given} {family}" if comma else family).split()
    particles = in_any_language("particles")
    return [part for n, part in enumerate(parts) if n == 0 or part not in particles]


def may_be_same_person(one: list[str], other: list[str]) -> bool:
    """Whether the shorter name is the longer with parts left out or cut to initials."""
    short, long = sorted((one, other), key=len)
    if len(short) < 2 or not _abbreviates(short[0], long[0]) or short[-1] not in long[1:]:
        return False
    if len(short[-1]) == 1 or (len(short[0]) == 1 and short[-1] != long[-1]):
        return False
    remaining = iter(long)
    return all(any(_abbreviates(part, each) for each in remaining) for part in short)


def _abbreviates(one: str, other: str) -> bool:
    return one == other or (one[0] == other[0] and 1 in (len(one), len(other)))
