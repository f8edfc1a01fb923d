"""The rows in the JSON that a page has fetched, and the request for the rows that follow."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import urljoin, urlsplit

from ontocrawl.page.embedded import json_at

JsonRecord = dict[str, str]
"""A row's plain values, by their keys; those of an object in it are under `object.key`."""
_MAX_DEPTH = 6
_NUMBER = re.compile(r"(?<!%)(?<!%[0-9A-F])(\d{1,18})")
_NEXT = re.compile(r"(?:^|[._@])next(?:_?(?:page)?_?(?:url|link)|\.href)?$", re.IGNORECASE)
_TOTAL = re.compile(r"total|count|found", re.IGNORECASE)
_MORE = re.compile(r"(?:^|\.)(?:has_?)?(?:more|next)(?:_?[a-z]+)?$", re.IGNORECASE)
_LAST = re.compile(r"(?:^|\.)(?:is_?)?last(?:_?page)?$", re.IGNORECASE)
_POSITION = re.compile(
    r"[?&\n\"]_?(page(?:_?(?:no|number|index))?|offset|start|skip|from)[=\": ]{1,4}(\d{1,9})",
    re.IGNORECASE,
)
_CLOCK = 10**9
"""A number in a request that is larger than this is a time stamp, there to get past caches."""


@dataclass
class Exchange:
    url: str
    method: str
    headers: dict[str, str]
    body: str
    answer: str = ""

    @cached_property
    def data(self) -> object:
        return json_at(self.answer.lstrip(), 0)[0]

    @cached_property
    def lists(self) -> dict[str, list[JsonRecord]]:
        """Each list of objects in the answer, by the keys above it."""
        return dict(_lists(self.data, ""))

    @cached_property
    def stated(self) -> JsonRecord:
        """The answer's plain values outside its lists."""
        return dict(_values(self.data, "")) if isinstance(self.data, dict) else {}

    @property
    def promises(self) -> set[str]:
        """The keys by which the answer says that more follows."""
        return {
            key
            for key, value in self.stated.items()
            if (_MORE.search(key) and (value == "True" or "?" in value))
            or (_LAST.search(key) and value == "False")
        }


@dataclass
class JsonList:
    """One list, as the JSON answers from one address have given it."""

    place: str
    exchanges: list[Exchange] = field(default_factory=list)

    @property
    def records(self) -> list[JsonRecord]:
        found = (record for each in self.exchanges for record in each.lists[self.place])
        return list({tuple(record.items()): record for record in found}.values())

    @property
    def is_complete(self) -> bool:
        """Whether the last answer no longer promises more, or its total has been reached."""
        last = self.exchanges[-1]
        if promises := self.exchanges[0].promises:
            return not promises <= last.promises
        count = sum(len(each.lists[self.place]) for each in self.exchanges)
        totals = (value for key, value in last.stated.items() if _TOTAL.search(key))
        return bool(self.exchanges[1:]) and str(count) in totals

    def ends_with(self, answer: Exchange | None, *, is_missing: bool) -> bool:
        """Whether the list has ended, by an answer with no new rows or else by a missing page."""
        if answer:
            is_empty = not answer.lists.get(self.place) and _has_list(answer.data, self.place)
            return not answer.promises and (is_empty or self.place in answer.lists)
        first, last = (len(self.exchanges[n].lists[self.place]) for n in (0, -1))
        return is_missing and last < first and not self.exchanges[-1].promises

    def following(self) -> Exchange | None:
        """Return the request for the rows after those of the last answer, if that can be told."""
        last = self.exchanges[-1]
        for key, value in last.stated.items():
            if _NEXT.search(key) and "?" in value and last.method == "GET":
                return Exchange(urljoin(last.url, value), "GET", last.headers, "")
        text = self._extrapolated() if self.exchanges[1:] else self._guessed(last.stated)
        url, _, body = text.partition("\n")
        return Exchange(url, last.method, last.headers, body) if text else None

    def _guessed(self, stated: JsonRecord) -> str:
        """Guess the next request from a single one, whose answer states a total above its rows."""
        (only,) = self.exchanges
        text, size = f"{only.url}\n{only.body}", len(only.lists[self.place])
        totals = (x for key, x in stated.items() if _TOTAL.search(key) and x.isdecimal())
        if not (found := _POSITION.search(text)) or all(int(x[:18]) <= size for x in totals):
            return ""
        number = int(found[2]) + (1 if found[1].lower().startswith("page") else size)
        return f"{text[: found.start(2)]}{number}{text[found.end(2) :]}"

    def _extrapolated(self) -> str:
        """Derive the next request from the last two, if they differ only by a page or its rows."""
        first, second = (_NUMBER.split(f"{x.url}\n{x.body}") for x in self.exchanges[-2:])
        if first[::2] != second[::2]:
            return ""
        pairs = zip(map(int, first[1::2]), map(int, second[1::2]), strict=True)
        steps = {2 * n + 1: b - a for n, (a, b) in enumerate(pairs) if a != b and b < _CLOCK}
        if not steps or set(steps.values()) - {1, len(self.exchanges[-2].lists[self.place])}:
            return ""
        if any(x > 1 and self._may_be_cursor(second[n], x) for n, x in steps.items()):
            return ""
        return "".join(str(int(x) + steps[n]) if n in steps else x for n, x in enumerate(second))

    def _may_be_cursor(self, number: str, step: int) -> bool:
        """Whether a number may be a cursor, and not an offset.

        It may if the earlier page's last row has it, and the latest row's value is not a step
        further.
        """
        before, last = (each.lists[self.place][-1] for each in self.exchanges[-2:])
        following = str(int(number) + step)
        return any(x == number and last.get(key) != following for key, x in before.items())


def path_pattern(url: str) -> str:
    """Return an address's path with its numbers zeroed, which all pages of one list share."""
    return _NUMBER.sub("0", urlsplit(url).path)


def json_lists_in(exchanges: Sequence[Exchange]) -> list[JsonList]:
    json_lists: dict[tuple[str, str], list[Exchange]] = defaultdict(list)
    for each in {(each.url, each.body): each for each in exchanges}.values():
        for place in each.lists:
            json_lists[path_pattern(each.url), place].append(each)
    return [JsonList(place, found) for (_, place), found in json_lists.items()]


def _has_list(data: object, place: str) -> bool:
    """Whether the list is empty or null in the answer.

    An error message would lack it altogether.
    """
    for key in place.split("/")[1:]:
        data = {"0": data[0]} if isinstance(data, list) and data else data
        if not isinstance(data, dict) or key not in data:
            return False
        data = data[key]
    return not data


def _lists(data: object, place: str) -> Iterator[tuple[str, list[JsonRecord]]]:
    if isinstance(data, list) and data and all(isinstance(each, dict) for each in data):
        yield place, [dict(_values(each, "")) for each in data]
        data = {"0": data[0]} if len(data) == 1 else None  # a batch of one query
    if isinstance(data, dict) and place.count("/") < _MAX_DEPTH:
        for key, value in data.items():
            yield from _lists(value, f"{place}/{key}")


def _values(data: dict[str, object], above: str) -> Iterator[tuple[str, str]]:
    """Yield an object's plain values by dotted key. Numbers are texts already, as written."""
    for key, value in data.items():
        if isinstance(value, dict) and above.count(".") < 2:
            yield from _values(value, f"{above}{key}.")
        elif isinstance(value, str | bool):
            yield above + key, " ".join(str(value).split())
        elif isinstance(value, list) and all(isinstance(each, str) for each in value):
            yield above + key, ", ".join(value)
