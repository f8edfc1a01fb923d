"""Match the rows that a page shows with the records that it has fetched, and write the others."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import quote

from ontocrawl.crawl.browser.grids import add_column, header_over
from ontocrawl.crawl.browser.json_paging import JsonList, JsonRecord
from ontocrawl.crawl.browser.snapshots import ShownText, texts_in
from ontocrawl.navigation.orders import words_of
from ontocrawl.page.tree import Element
from ontocrawl.text.text import plain, tidy

MAX_COLUMNS = 40
_SAMPLE = 50
_INTERNAL = re.compile(r"(?:^|\s)(?:ids?|pk|uuid|guid|key|slug|typename|cursor|token|hash)$")
_NO_VALUE = re.compile(r"True$|False$|/|data:|https?://\S+/api/")
_TAGS = re.compile(r"</?[a-z][^<>]*>")
_ADDRESSES = ("href", "src", "alt", "title", "data-href", "onclick")


class ValueFormat(NamedTuple):
    """How a text is made of one of a record's values."""

    before: str
    key: str
    after: str
    is_quoted: bool

    def of(self, record: JsonRecord) -> str:
        """Return the text for a record, or "" if the record lacks the value."""
        value = record.get(self.key, "")
        return value and self.before + (quote(value, "") if self.is_quoted else value) + self.after


def formats(texts: Sequence[str], records: Sequence[JsonRecord]) -> Iterator[ValueFormat]:
    """Yield the formats that make each text from its record, those that use an identifier first."""
    text, first = next(((t, r) for t, r in zip(texts, records, strict=True) if t), ("", {}))
    for key in sorted(first, key=lambda key: (not _is_internal(key), len(key))):
        for value in dict.fromkeys((first[key], quote(first[key], "")) if first[key] else ()):
            for found in re.finditer(rf"(?<!\d){re.escape(value)}(?!\d)", text):
                for is_quoted in (False, True):
                    way = ValueFormat(text[: found.start()], key, text[found.end() :], is_quoted)
                    if all(way.of(r) == t for t, r in zip(texts, records, strict=True)):
                        yield way


@dataclass
class ShownRecords:
    json_list: JsonList
    rows: dict[Element, JsonRecord]

    def fills(self, root: Element) -> bool:
        """Whether the rows have most of the texts outside the page's menus."""
        content = [x for x in texts_in(root) if {"nav", "header", "footer"}.isdisjoint(x.path)]
        return 3 * sum(len(list(texts_in(row))) for row in self.rows) >= 2 * len(content)

    def add_unshown_values(self) -> None:
        """Give each row the values that the page fetched for it and does not show."""
        header = header_over(next(iter(self.rows)))
        shown = {row: " ".join(text.value for text in texts_in(row)) for row in self.rows}
        labels = {plain(x.value) for row in (header, *list(self.rows)[:1]) for x in _texts(row)}
        keys = dict.fromkeys(key for record in self.rows.values() for key in record)
        for key in list(keys)[:MAX_COLUMNS]:
            values = {row: tidy(_TAGS.sub(" ", x.get(key, ""))) for row, x in self.rows.items()}
            given = {row: value for row, value in values.items() if value}
            is_shown = 2 * sum(value in shown[row] for row, value in given.items()) >= len(given)
            label = _label(key, keys)
            if is_shown or _is_internal(key) or label in labels:
                continue
            if not any(map(_NO_VALUE.match, given.values())):
                add_column(header, label.capitalize(), values)

    def template(self) -> "RowTemplate | None":
        """Return a template for more rows, if the records explain all that differs between rows."""
        rows, records = list(self.rows)[:_SAMPLE], list(self.rows.values())[:_SAMPLE]
        if len({row.getparent() for row in rows}) > 1:
            return None
        if len({tuple(each.tag for each in row.iter()) for row in rows}) > 1:
            return None
        ways: list[ValueFormat | None] = []
        has_fixed_text = False
        for slots in zip(*map(_slots, rows), strict=True):
            texts = [_read(*slot) for slot in slots]
            found = list(formats(texts, records))
            if len(set(texts)) == 1:
                found = [way for way in found if not (way.before or way.after)]
                has_fixed_text |= bool(texts[0]) and not found
            elif not found:
                return None
            ways.append(min(found, key=lambda way: len(way.before + way.after), default=None))
        same = {k: v for k, v in records[0].items() if all(x.get(k) == v for x in records)}
        unused = {k: v for k, v in same.items() if all(k != way.key for way in ways if way)}
        return RowTemplate(list(self.rows)[-1], ways, unused if has_fixed_text else {})


@dataclass
class RowTemplate:
    last: Element
    ways: list[ValueFormat | None]
    """The format of each of a row's slots, or None for a slot that is the same in every row."""
    premises: JsonRecord
    """Values that all the rows shared. A text that seems fixed may have come of one of them."""

    def fits(self, record: JsonRecord) -> bool:
        return all(record.get(key) == value for key, value in self.premises.items())

    def shown(self, record: JsonRecord) -> tuple[str, ...]:
        """Return the texts of a record's row.

        Other values, such as the time of asking, may vary.
        """
        return tuple(way.of(record) for way in self.ways if way)

    def add(self, record: JsonRecord) -> None:
        row = deepcopy(self.last)
        for (element, name), way in zip(_slots(row), self.ways, strict=True):
            if way and name in ("text", "tail"):
                setattr(element, name, tidy(way.of(record)) + " ")
            elif way:
                element.set(name, tidy(way.of(record)))
        for mark in row.iter("row-name"):
            mark.set("row", tidy("".join(map(str, row.itertext()))).replace(" ", ""))
        self.last.addnext(row)
        self.last = row


def shown_records(root: Element, json_lists: Sequence[JsonList]) -> ShownRecords | None:
    """Return the largest list whose rows each show a text of one record of a JSON list."""
    texts: dict[str, list[ShownText]] = defaultdict(list)
    for text in texts_in(root) if json_lists else ():
        texts[text.value].append(text)
    best = None
    for json_list in json_lists:
        records = json_list.records
        for key in list(records[0])[:MAX_COLUMNS]:
            rows = _rows_named_by(key, records, texts)
            if len(rows) > (len(best.rows) if best else 1):
                best = ShownRecords(json_list, rows)
    return best


def _rows_named_by(
    key: str, records: list[JsonRecord], texts: dict[str, list[ShownText]]
) -> dict[Element, JsonRecord]:
    named: dict[str, list[JsonRecord]] = defaultdict(list)
    for record in records:
        named[record.get(key, "")].append(record)
    names = [name for name in named if name in texts and any(map(str.isalpha, name))]
    if 2 * len(named) <= len(records) or not names:
        return {}
    ((path, _),) = Counter(x for name in names for x in {t.path for t in texts[name]}).most_common(
        1
    )
    holders = {name: [x.holder for x in texts[name] if x.path == path] for name in names}
    pairs = [
        pair
        for name, found in holders.items()
        if len(found) <= len(named[name])  # or the rows only mention it
        for pair in zip(found, named[name], strict=False)
    ]
    held = Counter(each for holder, _ in pairs for each in (holder, *holder.iterancestors()))
    rows = {}
    for holder, record in pairs if pairs[1:] else ():
        if own := [each for each in (holder, *holder.iterancestors()) if held[each] == 1]:
            rows[own[-1]] = record
    order = {id(record): n for n, record in enumerate(records)}
    return dict(sorted(rows.items(), key=lambda pair: order[id(pair[1])]))


def _slots(row: Element) -> Iterator[tuple[Element, str]]:
    for element in row.iter():
        names = ("text", *_ADDRESSES) if isinstance(element.tag, str) else ()
        yield from ((element, name) for name in (*names, *["tail"] * (element is not row)))


def _read(element: Element, name: str) -> str:
    return tidy((getattr(element, name) if name in ("text", "tail") else element.get(name)) or "")


def _texts(element: Element | None) -> Iterator[ShownText]:
    return iter(()) if element is None else texts_in(element)


def _is_internal(key: str) -> bool:
    return bool(_INTERNAL.search(words_of(key.replace("_", " "))))


def _label(key: str, keys: dict[str, None]) -> str:
    """Return the column label for a key.

    `category.name` gives "category", and an object that wraps all the values adds no word.
    """
    *above, last = key.split(".")
    above = [x for x in above if 2 * sum(k.startswith(f"{x}.") for k in keys) <= len(keys)]
    words = above if above and last in ("name", "title", "label") else [*above, last]
    return words_of(" ".join(words).replace("_", " "))
