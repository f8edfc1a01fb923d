"""What a value looks like. The shape stands in for the label of a value that has none."""

import re
from collections.abc import Iterator

from ontocrawl.knowledge.model import Fact
from ontocrawl.matching.values import CURRENCY, YEAR

MAX_SHORT_TEXT = 300
_AMOUNT = r"\d+(?:[.,]\d+|[ '’]\d{3}(?!\d))*"
_PRICE = re.compile(rf"{CURRENCY}\s?{_AMOUNT}|{_AMOUNT}\s?{CURRENCY}")
_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+")
_DOI = re.compile(r"\b10\.\d{4,9}/[^\s\"<>?#]+[^\s\"<>?#.,;)]")
_HANDLE = re.compile(r"@([\w.-]+)")
_PHONE = re.compile(r"\+?\(?\d[\d ().-]{7,18}\d")
_DATE = re.compile(
    r"\b\d{4}-\d\d-\d\d\b|\b\d\d?[/.]\d\d?[/.]\d{4}\b"
    r"|\b\d\d?(?:st|nd|rd|th|er|\.|º)?(?: de)? [^\W\d]{3,10}\.?,?(?: de)? \d{4}\b"
    r"|\b[A-Z][a-z]{2,8}\.? \d\d?(?:st|nd|rd|th)?,? \d{4}\b"
)
_CODE = re.compile(r"[A-Z]{2,5}[ -]?\d{3,6}[A-Z]?")


def shapes_in(fact: Fact) -> Iterator[tuple[str, str]]:
    """Each shape that is found in a fact, with the part that has it."""
    text = fact.text
    for anchor, url in fact.links:
        if url.startswith(("mailto:", "tel:")):
            scheme, _, address = url.partition("?")[0].partition(":")
            yield "email" if scheme == "mailto" else "phone", anchor if scheme == "tel" else address
        elif doi := "/10." in url and _DOI.search(url):
            yield "doi", doi[0]
    if len(text) > MAX_SHORT_TEXT * 2:
        return
    if "@" in text:
        yield from (("email", email) for email in _EMAIL.findall(text))
        if handle := _HANDLE.fullmatch(text):
            yield "handle", handle[1]
    if not any(map(str.isdigit, text)):
        return
    yield from (("doi", doi) for doi in _DOI.findall(text))
    if len(text) <= 60:
        yield from (("price", price) for price in _PRICE.findall(text)[:1])
        yield from (("date", date) for date in _DATE.findall(text)[:1])
        if _PHONE.fullmatch(text) and not _DATE.search(text) and re.search(r"^\+|\(", text):
            yield "phone", text
        if _CODE.fullmatch(text):
            yield "code", text
    if years := YEAR.findall(text):
        yield "year", years[-1]


def is_prose(text: str) -> bool:
    """Running text, as opposed to a citation or an address, where most words have capitals."""
    words = text.split()
    return sum(word[0].islower() for word in words) >= 0.6 * len(words)
