"""The demo portal's library catalogue. Its invented books can be reached only through its form."""

from collections.abc import Mapping
from itertools import product
from typing import NamedTuple
from urllib.parse import urlencode

from ontocrawl.cli.demo.layout import DemoPage, page
from ontocrawl.cli.demo.markup import Html, join, link, table, tag

PATH = "/library/"
PAGE_SIZE = 10
_SUBJECTS = ("Tides", "Lighthouses", "Salt Marshes", "River Pilots", "Sea Charts", "Harbour Law")
_TITLES = (
    "A Short History of {}",
    "{} for Beginners",
    "Notes on {}",
    "The Future of {}",
    "{} in Winter",
    "Rethinking {}",
)
_AUTHORS = ("Ines Calloway", "Bram Oosterhuis", "Noor Haddadi", "Felix Amundsen", "Yara Quintela")
_PUBLISHERS = ("Tarn Press", "Quayside Books", "Estuary Editions")
_LENGTHS = {
    "Any length": range(10_000),
    "Under 200 pages": range(200),
    "200 to 399 pages": range(200, 400),
    "400 pages or more": range(400, 10_000),
}


class Book(NamedTuple):
    title: str
    author: str
    publisher: str
    year: int
    pages: int


BOOKS = [
    Book(
        title.format(subject),
        _AUTHORS[n % 5],
        _PUBLISHERS[n // 2 % 3],
        1981 + n * 7 % 43,
        96 + n * 83 % 510,
    )
    for n, (subject, title) in enumerate(product(_SUBJECTS, _TITLES))
]


def catalogue(asked: Mapping[str, str]) -> DemoPage:
    """The form, and the results if it was submitted."""
    lengths = tag("select", *(tag("option", each) for each in _LENGTHS), name="length")
    form = tag(
        "form",
        tag("p", "Title ", Html('<input name="title">')),
        tag("p", "Author ", Html('<input name="author">')),
        tag("p", "Length ", lengths),
        tag("button", "Search"),
        action=PATH,
    )
    return page(PATH, "Library catalogue", form, _results(asked) if asked else Html())


def _results(asked: Mapping[str, str]) -> Html:
    title, author = asked.get("title", "").casefold(), asked.get("author", "").casefold()
    length = _LENGTHS.get(asked.get("length", ""), _LENGTHS["Any length"])
    found = [
        b
        for b in BOOKS
        if title in b.title.casefold() and author in b.author.casefold() and b.pages in length
    ]
    start = int(text) if (text := asked.get("start", "")[:6]).isdecimal() else 0
    if not (shown := found[start : start + PAGE_SIZE]):
        return tag("p", "Nothing matches your search.")
    following = f"{PATH}?{urlencode({**asked, 'start': start + PAGE_SIZE})}"
    return join(
        [
            table(("Title", "Author", "Publisher", "Year", "Pages"), (map(str, b) for b in shown)),
            tag("p", link("Next", following)) if found[start + PAGE_SIZE :] else "",
        ]
    )
