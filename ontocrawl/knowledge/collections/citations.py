"""References in the usual styles: authors first, then the year and the title in either order."""

import re
from typing import NamedTuple

from ontocrawl.matching.names import personal, split_names
from ontocrawl.matching.values import YEAR
from ontocrawl.page.model import ITALIC, STRONG, UNSEEN, Record

_YEAR_AFTER_AUTHORS = re.compile(r"[\s,.]*\(?\b(?:1[5-9]|20)\d\d[a-z]?\b\)?[\s,.:]+")
_QUOTED = re.compile(r"[\"“«„‘]([^\"“”«»]{8,}?)[,.]?[\"”»“’](?!\w)[,.]?\s*")
# A full stop after an initial ends the authors only if a word in lower case soon follows.
_END_OF_AUTHORS = re.compile(
    r"(?<=\w\w)[.:]\s+|(?<=\.)[.:]\s+|(?<=[A-Z])\.\s+(?=[^\s,.;]{2,}(?: [^\s,.;]+){2})"
)
_END_OF_TITLE = re.compile(r"(?<=[?!])\s+(?=[A-Z])|(?<!\bvs)(?<![A-Z])\.(?:\s+|$)")
_END_OF_VENUE = re.compile(r",|\.\s|\.$|\s\(?\d|\s(?:vol|pp)\b", re.IGNORECASE)
_LEAD_IN = re.compile(r"^(?:in|em|en|dans):?\s+", re.IGNORECASE)
_MAX_LENGTH = 1500


class Citation(NamedTuple):
    authors: str
    title: str
    year: str
    venue: str
    rest: str
    """All that follows the title."""


def read_citation(record: Record, language: str) -> Citation | None:
    shown = [span for span in record.fields if not span.style & UNSEEN]
    text = record.text
    if not shown or len(text) > _MAX_LENGTH or not (years := YEAR.findall(text)):
        return None
    if shown[0].line != shown[len(shown) // 2].line:  # a card or a row of a table
        return None
    marked = [
        s.text for s in shown if (s.link or s.style & (STRONG | ITALIC)) and s.text.count(" ") > 1
    ]
    for start, end in _ends_of_authors(text, marked):
        names = split_names(text[:start])
        if names and sum(_is_author(name, language) for name in names) >= 0.7 * len(names):
            title, rest = _title(text[end:], marked)
            if title.count(" ") and not _is_author(title, language) > 0.9:
                stated = YEAR.findall(text[start:end]) or YEAR.findall(rest)[-1:] or years
                italics = (s.text for s in shown if s.style & ITALIC and s.text[0].isupper())
                italic = next((each for each in italics if each in rest), "")
                venue = italic or _END_OF_VENUE.split(_LEAD_IN.sub("", rest), maxsplit=1)[0]
                is_venue = len(venue) > 2 and venue[0].isalpha() and "http" not in venue
                return Citation(
                    "; ".join(names), title, stated[0], venue.strip(" .,") * is_venue, rest
                )
    return None


def _ends_of_authors(text: str, marked: list[str]) -> list[tuple[int, int]]:
    """The places where the authors may end and the title start, earliest first."""
    found = [match.span() for match in (_YEAR_AFTER_AUTHORS.search(text),) if match]
    found += [(match.start(), match.start()) for match in (_QUOTED.search(text),) if match]
    found += [
        match.span()
        for match in _END_OF_AUTHORS.finditer(text, 0, min(found, default=(len(text),))[0])
    ]
    found += [(at, at) for part in marked if (at := text.find(part)) > 0 and part.count(" ") > 3]
    return sorted(place for place in found if place[0])[:4]


def _is_author(name: str, language: str) -> float:
    has_initial = bool(re.search(r"\b[A-Z]{1,2}\b", name)) and name.count(" ") < 5
    return 1.0 if has_initial and personal(name, language) else personal(name, language)


def _title(text: str, marked: list[str]) -> tuple[str, str]:
    if quoted := _QUOTED.match(text):
        return quoted[1], text[quoted.end() :]
    if whole := next((part for part in marked if text.startswith(part)), ""):
        return whole.rstrip(".,"), text[len(whole) :].lstrip(" .,")
    title, *rest = _END_OF_TITLE.split(text, maxsplit=1)
    return title, "".join(rest)
