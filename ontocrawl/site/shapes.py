"""What a value looks like. The shape stands in for the label of a value that has none."""

import re
from collections.abc import Iterator

from ontocrawl.page.model import ITALIC
from ontocrawl.site.model import Fact
from ontocrawl.text.dates import YEAR
from ontocrawl.text.languages import any_of
from ontocrawl.text.names import personal, split_names
from ontocrawl.text.numbers import CURRENCY

MIN_PARAGRAPH = 100
_MAX_SEARCHED = 600
_MAX_SHORT = 60
_AMOUNT = r"\d+(?:[.,]\d+|[ '’]\d{3}(?!\d))*"
_PRICE = re.compile(rf"{CURRENCY}\s?{_AMOUNT}|{_AMOUNT}(?:[.,]-)?\s?{CURRENCY}")
_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+")
DOI = re.compile(r"\b10\.\d{4,9}/[^\s\"<>?#]+[^\s\"<>?#.,;)]")
_HANDLE = re.compile(r"@([\w.-]+)")
_PHONE = re.compile(
    r"(?:\+\d{1,3}[ .-]?)?(?:\(\d{2,4}\) ?\d{3,5}[ .-]?|\d{3}[.-]\d{3}[.-])\d{4}\b"
    r"|\+\d[\d ().-]{7,16}\d"
)
DATE = re.compile(
    r"\b\d{4}-\d\d-\d\d\b|\b\d\d?[/.]\d\d?[/.]\d{4}\b"
    r"|\b\d\d?(?:st|nd|rd|th|er|\.|º)?(?: de)? [^\W\d]{3,10}\.?,?(?: de)? \d{4}\b"
    r"|\b[A-Z][a-z]{2,8}\.? \d\d?(?:st|nd|rd|th)?,? \d{4}\b"
)
_CODE = re.compile(r"[A-Z]{2,5}[ -]?\d{3,6}[A-Z]?")
_ISBN = re.compile(r"\b97[89](?:-?\d){10}\b")
_FILE_FORMAT = re.compile(
    r"csv|tsv|json|geojson|xml|xlsx?|ods|pdf|html|zip|shp|kml|kmz|rdf|ttl|txt|docx?|epub|wms|wfs|api",
    re.IGNORECASE,
)
_WEB_ADDRESS = re.compile(r"(?:https?://|www\.)[\w.-]+\.[a-z]{2,}\S*")
_SIGNED = re.compile(
    rf"(?:^|\d )(?i:{any_of('by')}) ((?:[A-ZÀ-Þ][\w.'’-]* ?)+?)(?: ?[|·•,–—]| on |$)"
)
# The Italian word means "of" too, except at the start of a line.
_BYLINE = re.compile(rf"(?:{any_of('by')}|di)\s+", re.IGNORECASE)


def shapes_in(fact: Fact, language: str) -> Iterator[tuple[str, str]]:
    """Each shape that is found in a fact, with the part that has it."""
    text = fact.text
    if fact.how == "piece":
        if _FILE_FORMAT.fullmatch(text):
            yield "file format", text
        return
    yield from _in_links(fact)
    if len(text) >= MIN_PARAGRAPH and is_prose(text):
        yield "description", text
    if len(text) > _MAX_SEARCHED:
        return
    if "@" in text:
        yield from (("email", email) for email in _EMAIL.findall(text))
        if handle := _HANDLE.fullmatch(text):
            yield "handle", handle[1]
    if _WEB_ADDRESS.fullmatch(text):
        yield "website", next((url for _, url in fact.links), text)
    if _FILE_FORMAT.fullmatch(text):
        yield "file format", text
    is_wordy = len(text) > 3 and not YEAR.search(text[-5:]) and text[0].isupper() and not fact.links
    if fact.style & ITALIC and is_wordy and not is_prose(text):
        yield "venue", text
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
    if any(map(str.isdigit, text)):
        yield from _with_digits(text)


def _in_links(fact: Fact) -> Iterator[tuple[str, str]]:
    for anchor, url in fact.links:
        if url.startswith(("mailto:", "tel:")):
            scheme, _, address = url.partition("?")[0].partition(":")
            shown = anchor if any(map(str.isdigit, anchor)) else address
            yield ("email", address) if scheme == "mailto" else ("phone", shown)
        elif doi := "/10." in url and DOI.search(url):
            yield "doi", doi[0]


def _with_digits(text: str) -> Iterator[tuple[str, str]]:
    yield from (("doi", doi) for doi in DOI.findall(text))
    yield from (("isbn", isbn) for isbn in _ISBN.findall(text))
    if len(text) <= 2 * _MAX_SHORT:
        yield from (("phone", phone) for phone in _PHONE.findall(text)[:1])
        yield from (("date", date) for date in DATE.findall(text)[:1])
    if len(text) <= _MAX_SHORT:
        prices = (price for price in _PRICE.findall(text)[:1] if re.search("[1-9]", price))
        yield from (("price", price) for price in prices)
        if _CODE.fullmatch(text):
            yield "code", text
    if (years := YEAR.findall(text)) and (len(text) < MIN_PARAGRAPH or not is_prose(text)):
        yield "year", years[-1]


def is_prose(text: str) -> bool:
    """Running text, as opposed to a citation or an address, where most words have capitals."""
    words = text.split()
    return len(words) > 3 and sum(word[0].islower() for word in words) >= 0.6 * len(words)
