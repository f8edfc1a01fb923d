"""The parts of a text that have a shape of their own, such as a price, a date or some names.

A shape stands in for the label of a value that has none.
"""

import re
from collections.abc import Iterator

from ontocrawl.memo import remembered
from ontocrawl.site.fact_model import Fact
from ontocrawl.text.dates import STAMP, YEAR, dates_in, read_duration, read_moment, times_in
from ontocrawl.text.languages import any_of
from ontocrawl.text.locales import kinds_of_unit
from ontocrawl.text.names import personal, split_names
from ontocrawl.text.numbers import CURRENCY, without_remarks
from ontocrawl.text.text import fold, without_footnotes

Shaped = tuple[str, str]
"""A shape, and the text that has it."""
TEXT = "text"
"""The shape of words that have no other."""
MIN_PARAGRAPH = 100
_NO_NAMES = ("email", "website", "phone", "date", "price", "number", "doi", "duration")
_MAX_SEARCHED, _MAX_SHORT = 600, 120
_AMOUNT = r"\d+(?:[.,]\d+|[ '’]\d{3}(?!\d))*(?:[.,]?[⁰¹²³⁴-⁹]{2})?"
_PRICE = re.compile(
    rf"{CURRENCY}\s?{_AMOUNT}(?: ?[kKM]\b| \w*illion)?"
    rf"|{_AMOUNT}(?:[.,]-)?\s?{CURRENCY}(?:[\d⁰¹²³⁴-⁹]{{2}}(?![\w.,]))?"
)
_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+")
_MASKED_AT = re.compile(
    r"\s*[(\[{<]\s*(?:at|arroba|@)\s*[)\]}>]\s*| AT (?=\S+ DOT )", re.IGNORECASE
)
_MASKED_DOT = re.compile(
    r"\s*[(\[{<]\s*(?:dot|ponto|punto|punkt|\.)\s*[)\]}>]\s*| DOT ", re.IGNORECASE
)
DOI = re.compile(r"\b10\.\d{4,9}/[^\s\"<>?#]+[^\s\"<>?#.,;)]")
_PHONE = re.compile(
    r"(?:\+\d{1,3}[ .-]?)?(?:\(\d{2,4}\) ?\d{3,5}[ .-]?|\d{3}[.-]\d{3}[.-])\d{4}\b"
    r"|\+\d[\d ().-]{7,16}\d|^0\d{1,4}(?:[ ./-]\d{2,7}){1,4}(?<=.{10})$"
)
_WHOLE_SHAPES = {
    "code": re.compile(r"[A-Z]{2,5}[ -]?\d{3,6}[A-Z]?"),
    "handle": re.compile(r"@([\w.-]+)"),
    "website": re.compile(r"(?:https?://|www\.)[\w.-]+\.[a-z]{2,}\S*"),
    "number": re.compile(r"[-−]?\d[\d.,]*"),
    "file format": re.compile(
        r"csv|tsv|json|geojson|xml|xlsx?|ods|pdf|html|zip|shp|kml|kmz|rdf|ttl|txt|docx?|epub|wms|wfs"
        r"|api",
        re.IGNORECASE,
    ),
}
_ISBN = re.compile(r"\b97[89](?:-?\d){10}\b")
_RANGE = re.compile(r"(?:[^\W\d]{1,6}\.? ?)?(\d{1,5}) ?[-–—]{1,2} ?(\d{1,5})\.?")
_DEGREES = r"(-?\d{1,3}\.\d{3,})°? ?"
_POSITION = re.compile(rf"(?<![\d.]){_DEGREES}([NS]?)(?:[,;/ ]|%2C|&\w+=) ?{_DEGREES}([EW]?)")
_STREET = re.compile(
    r"\d{1,5}\w?,? (?:[^\W\d][\w.'’-]* ?){2,5}|(?:[^\W\d][\w.'’-]*,? ){1,5}\d[\w/-]{0,6}"
)
_POST_CODE = re.compile(r"\b(?:\d{4,5}(?:-\d{3,4})?|[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2})\b")
_MEASURE = re.compile(r"(?<![\w.,/-])(\d[\d.,]*(?: ?[x×] ?\d[\d.,]*)*) ?\(?([^\W\d]+)\)?")
_TWO_EVENTS = re.compile(r"^[^\W\d]+:? \d[^,;]*[,;] [^\W\d]+:? \d")
_METRES = re.compile(r"[\d.,]+ ?m")
_BETWEEN = re.compile(r"\s*[·•|]\s*|\s[-–—/]\s")
_IN_A_SERIES = re.compile(r"\s*[,;()\[\]]\s+|\s*[()\[\]]\s*|(?<=\w\w\w)\.\s|:\s")
_SIGNED = re.compile(
    rf"(?:^|\d )(?i:{any_of('by')}) ((?:[A-ZÀ-Þ][\w.'’-]* ?)+?)(?: ?[|·•,–—]| on |$)"
)
# The Italian word means "of" too, except at the start of a line.
_BYLINE = re.compile(rf"(?:{any_of('by')}|di)\s+", re.IGNORECASE)


def shapes_in(fact: Fact, locale: str) -> Iterator[Shaped]:
    if fact.image:
        yield "picture", fact.image
    for anchor, url in fact.links:
        if url.startswith(("mailto:", "tel:")):
            scheme, _, address = url.partition("?")[0].partition(":")
            shown = anchor if any(map(str.isdigit, anchor)) else address
            yield ("email", address) if scheme == "mailto" else ("phone", shown)
        elif doi := "/10." in url and DOI.search(url):
            yield "doi", doi[0]
        elif "map" in url:
            yield from _position(url)
    yield from _in_text(fact.text, locale) if fact.text else ()


def date_with_time(text: str, locale: str) -> str:
    """Return a text's date and time in ISO 8601, or "" unless it has both."""
    moment = read_moment(text, locale) if len(text) <= _MAX_SHORT else None
    return moment.isoformat() if moment else ""


def is_words(text: str, locale: str) -> bool:
    """Whether it is no address, date, price or the like, and so may be a name."""
    shapes = {shape for shape, part in _in_text(text, locale) if 2 * len(part) > len(text)}
    return shapes.isdisjoint(_NO_NAMES)


def is_prose(text: str) -> bool:
    """Whether a text is prose, not a citation or an address, where most words have capitals."""
    words = text.split()
    return len(words) > 3 and sum(word[0].islower() for word in words) >= 0.6 * len(words)


@remembered
def _in_text(text: str, locale: str) -> tuple[Shaped, ...]:
    is_paragraph = len(text) >= MIN_PARAGRAPH and is_prose(text)
    found = [("description", text)] * is_paragraph
    if len(text) > _MAX_SEARCHED:
        return tuple(found)
    unmasked = _MASKED_DOT.sub(".", _MASKED_AT.sub("@", text))
    found += (("email", email) for email in _EMAIL.findall(unmasked) if "@" in unmasked)
    has_digits = any(map(str.isdigit, text))
    found += _identifiers(text) if has_digits else ()
    if not is_paragraph:
        figures = list(_with_digits(text, locale)) if has_digits else []
        found += figures
        is_taken = "@" in unmasked or any(shape == "address" for shape, _ in figures)
        for segment in filter(None, _BETWEEN.split(without_footnotes(text))):
            found += _in_segment(segment, is_taken=is_taken)
    return tuple(found)


def _identifiers(text: str) -> Iterator[Shaped]:
    yield from (("doi", doi) for doi in DOI.findall(text))
    yield from (("isbn", isbn) for isbn in _ISBN.findall(text))
    yield from _position(text)


def _position(text: str) -> Iterator[Shaped]:
    if (found := _POSITION.search(text)) and abs(float(found[1])) <= 90:
        yield "latitude", "-" * (found[2] == "S") + found[1]
        yield "longitude", "-" * (found[4] == "W") + found[3]


def _with_digits(text: str, locale: str) -> Iterator[Shaped]:
    if years := YEAR.findall(text):
        yield "year", years[-1]
    if len(text) > 2 * _MAX_SHORT:
        return
    if days := dates_in(text, locale)[:2]:
        is_span = days[1:] and days[0].text == days[1].text
        texts = [str(each.day) if is_span or STAMP.match(text) else each.text for each in days]
        yield from zip(("date", "end date"), texts, strict=False)
        text = text.replace(days[0].text, " ").replace(days[-1].text, " ")
    yield from (("phone", phone) for phone in _PHONE.findall(text)[:1])
    if len(text) > _MAX_SHORT:
        return
    prices = [x for x in _PRICE.findall(without_remarks(text)) if re.search("[1-9]", x)]
    # In "Was £80, now £60" and "Doors 6pm, starts 7pm", only the words say which is which.
    if not (prices[1:] and re.match(r"[^\W\d]", text.partition(prices[0])[0])):
        yield from zip(("price", "next price"), prices, strict=False)
    if not ((times := times_in(text))[1:] and _TWO_EVENTS.search(text)):
        yield from zip(("time", "end time"), times, strict=False)
    for segment in _BETWEEN.split(text):
        if len(segment) < 30 and not _METRES.fullmatch(segment) and read_duration(segment, locale):
            yield "duration", segment
    units = kinds_of_unit(locale)
    yield from ((units[x], m[0]) for m in _MEASURE.finditer(text) if (x := fold(m[2])) in units)
    spans = (_RANGE.fullmatch(part) for part in (text, *text.split(", ")))
    if span := next(filter(None, spans), None):
        yield from (("start", span[1]), ("end", span[2]))
    first, comma, rest = text.partition(", ")
    if comma and (_STREET.fullmatch(first) or rest[:1].isdigit()) and _POST_CODE.search(rest):
        yield from [("address", text)] * (not YEAR.search(rest[-5:]))


def _in_segment(text: str, *, is_taken: bool) -> Iterator[Shaped]:
    for shape, pattern in _WHOLE_SHAPES.items():
        if whole := pattern.fullmatch(text):
            yield shape, whole[whole.lastindex or 0]
            return
    byline = _BYLINE.match(text)
    names = split_names(text[byline.end() :] if byline else text)
    if names and sum(personal(name) for name in names) >= 0.7 * len(names):
        yield "author", ", ".join(names)
    elif (
        len(text) < MIN_PARAGRAPH and (signed := _SIGNED.search(text)) and personal(signed[1]) > 0.5
    ):
        yield "author", signed[1].strip()
    elif byline and text.count(" ") < 4:
        yield "maker", text[byline.end() :]
    elif not is_taken:
        yield from _in_series(text)


def _in_series(text: str) -> Iterator[Shaped]:
    """Yield a text's worded parts, split at commas only if some parts are figures or people."""
    parts = [part.strip(" .") for part in _IN_A_SERIES.split(text) if part.strip(" .")]
    people = [part for part in parts[:1] if parts[1:] and personal(part) > 0.7]
    worded = [part for part in parts if _is_worded(part) and part not in people]
    yield from (("author", name) for name in people)
    yield from ((TEXT, part) for part in ([text] if parts and worded == parts else worded))


def _is_worded(text: str) -> bool:
    letters = sum(map(str.isalpha, text))
    return letters > 1 and 4 * sum(map(str.isdigit, text)) < letters and "://" not in text
