"""What a table is made of, as bags of signs that can be compared with another table's."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator

from ontocrawl.page.urls import folder_of, is_web
from ontocrawl.site.model import PAGE, Mention, Table
from ontocrawl.site.site import Site
from ontocrawl.site.traits import few, row_of
from ontocrawl.text.text import plain

Bag = dict[Hashable, float]
Profile = dict[str, Bag]
SIGNS = (
    *("cuts", "places", "paths", "rows", "headings", "folders", "templates"),
    *("hosts", "hosts' templates", "hosts' folders", "hosts' names", "words", "spelling", "forms"),
)
"""The kinds of bag that are of length 1, so that the overlap of two is their cosine."""
NAMES = "names"
PARTS = "parts"
"""The runs of words that its names start or end with, by the share of names that do."""
_COLUMNS = 4
_NUMBER = re.compile(r"\d+")
_LIKE_LETTERS = re.compile(r"(.)\1+")


def profile_of(table: Table, site: Site) -> Profile:
    bags: dict[str, Counter[Hashable]] = defaultdict(Counter)
    for column in table.columns[:_COLUMNS]:
        for mention in few(column.sample):
            for kind, sign in _surroundings(mention, site):
                bags[kind][sign] += 1
    sample = table.columns[0].sample
    parts: Counter[Hashable] = Counter()
    for mention in sample:
        words, form = plain(mention.name).split(), _form_of(mention.name)
        bags["words"].update(set(words))
        bags["spelling"].update({word[n : n + 3] for word in words for n in range(len(word))})
        bags["forms"].update({form[n : n + 4] for n in range(len(form) - 2)})
        cuts = range(1, len(words))
        parts.update({"".join(part) for n in cuts for part in (words[:n], words[n:])})
    return {kind: _normalised(bag) for kind, bag in bags.items()} | {
        NAMES: dict.fromkeys(table.names, 1.0),
        PARTS: {part: count / len(sample) for part, count in parts.items()},
    }


def _surroundings(mention: Mention, site: Site) -> Iterator[tuple[str, Hashable]]:
    slots, cell, column = site.slots, mention.cell, mention.column
    yield "cuts", (column.key.unit, column.cut)
    yield "places", column.key.place
    yield from (("paths", step) for step in slots.steps(cell.slot))
    if column.key.unit != PAGE:
        yield "hosts", mention.host.number
        yield "hosts' templates", mention.host.template.pages[0].number
        yield from (("hosts' folders", part) for part in _folders(mention.host.url))
        yield from (("rows", slots.place(span.slot)) for span in row_of(mention))
        for text in (column.key.label, *cell.headings[:2]):
            yield from (("headings", word) for word in plain(_NUMBER.sub("0", text)).split())
        yield from (("hosts' names", word) for word in plain(mention.host.name).split())
    if is_web(mention.link):
        yield "folders", _NUMBER.sub("0", folder_of(mention.link))
    if mention.page:
        yield "templates", mention.page.template.pages[0].number


def _folders(url: str) -> list[str]:
    parts = _NUMBER.sub("0", url).split("/")[3:]
    return ["/".join(parts[: n + 1]) for n in range(min(3, len(parts)))]


def _form_of(name: str) -> str:
    """Return a name's pattern of letters and digits: "^Aa Aa, 0$" for "Ada Byron, 1815"."""
    kinds = (
        "0" if x.isdigit() else "A" if x.isupper() else "a" if x.isalpha() else x for x in name
    )
    return _LIKE_LETTERS.sub(r"\1", f"^{''.join(kinds)}$")


def _normalised(bag: Counter[Hashable]) -> Bag:
    total = bag.total()
    return {sign: math.sqrt(count / total) for sign, count in bag.items()}
