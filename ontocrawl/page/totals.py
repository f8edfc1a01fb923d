"""How many records a page says that its list has."""

import re
from collections.abc import Callable
from typing import NamedTuple

from ontocrawl.page.model import Observation, lines_of, text_of

_NUMBER = r"(\d{1,3}(?:[,. \u202f]\d{3})+|\d{1,12})(?![\d%])"
_RECORDS = r"(?:results?|resultados?|résultats?|treffer|matches|hits|records|rows|\w+ found)\b"
_TOTAL = re.compile(
    rf"(?:(?<![\d:.-])\d{{1,6}}\s*(?:-|–|to)\s*\d+|first \d+|\d+ results) of (?:about )?{_NUMBER}"
    rf"|^(?:found |about )?{_NUMBER} {_RECORDS}",
    re.IGNORECASE,
)
_SPAN = re.compile(
    rf"(?<![\d:.,/-])(\d{{1,6}}) ?(?:[-–]|[^\W\d]{{1,3}}) ?(\d{{1,6}}) \D{{1,12}}{_NUMBER}"
)
_PART = re.compile(rf"(?<![\d:.,/-])(\d{{1,4}}) (?:of|de|sur|von|di|van|av) {_NUMBER} [^\W\d]+")
_NO_YEAR = r"(?!(?:19|20)\d\d\b)"
_COUNTED = re.compile(rf"^(?:[^\W\d]+:? )?{_NO_YEAR}{_NUMBER} ([^\W\d]+)(?: [^\W\d]+)?\W*$")
_MAY_STATE_ONE = re.compile(r"\d [^\W\d]|\d \D{1,12}\d")
_has_figures = re.compile(r"\d").search
_MAX_LINE = 300


class Total(NamedTuple):
    number: int
    text: str


def stated_total(
    page: Observation, rows: int = 0, names_them: Callable[[str], bool] = lambda _: False
) -> Total | None:
    """Return the total that a page states for its list, if any.

    In any language, "21–40 de 249" is one if the page has so many `rows`, and "249 Kurse" is if
    that word `names_them`.
    """
    with_figures = {span.line for span in page.spans if _has_figures(span.text)}
    for spans in lines_of(span for span in page.spans if span.line in with_figures):
        text = text_of(spans)[:_MAX_LINE]
        if not _MAY_STATE_ONE.search(text):
            continue
        if found := _TOTAL.search(text):
            written = found[1] or found[2]
        elif (found := _SPAN.search(text)) and 2 < rows == int(found[2]) - int(found[1]) + 1:
            written = found[3]
        elif (found := _PART.search(text)) and 2 < rows == int(found[1]):
            written = found[2]
        elif (found := _COUNTED.match(text)) and not spans[0].link and names_them(found[2]):
            written = found[1]
        else:
            continue
        return Total(int(re.sub(r"\D", "", written)), found[0].strip())
    return None
