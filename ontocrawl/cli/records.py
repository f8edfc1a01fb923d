"""`ontocrawl records`: a page's lists as tables, or as JSON."""

import json
import os
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from multiprocessing import Pool
from typing import Any, NamedTuple, TypeVar

from ontocrawl.cli.pages import read_page
from ontocrawl.cli.terminal import complain, printable, say
from ontocrawl.errors import InputError
from ontocrawl.json_data import Json
from ontocrawl.page.records.regions import find_regions
from ontocrawl.page.records.views import region_as_data
from ontocrawl.page.urls import is_web
from ontocrawl.text.text import counted, shortened

MAX_ROWS = 20
MAX_COLUMNS = 6
_MAX_CELL = 80
_MANY = 16
T = TypeVar("T")


class _PageLists(NamedTuple):
    regions: list[Json]
    following: str | None
    is_cut_short: bool
    has_only_minor: bool


def show(sources: list[str], addresses: dict[str, str], *, as_json: bool, minor: bool) -> int:
    """Print each page's lists and return the exit code. An unreadable page stops no other."""
    exit_code = 0
    read = partial(_read, addresses=addresses, minor=minor, hints=not as_json)
    for source, reading in zip(sources, _each(read, sources), strict=True):
        if isinstance(reading, InputError):
            complain(reading)
            exit_code = reading.exit_code
            continue
        regions, following = reading.regions, reading.following
        if reading.is_cut_short:
            complain(f"{source} nests its tags too deeply; its end was not read", "warning")
        if as_json:
            print(json.dumps({"source": source, "next": following, "regions": regions}))
            continue
        say(f"{source}: {len(regions) or 'no'} list{'s' * (len(regions) != 1)}")
        if reading.has_only_minor:
            say("It has minor lists, which --all shows.")
        for region in regions:
            _print_table(region)
        say(f"Next page: {following or 'none'}", "")
    return exit_code


def _each(read: Callable[[str], T], sources: list[str]) -> Iterator[T]:
    """Read the sources in order: many files on several cores, but addresses one by one."""
    if len(sources) < _MANY or any(is_web(source.lower()) for source in sources):
        yield from map(read, sources)
    else:
        with Pool(min(os.cpu_count() or 1, len(sources) // _MANY + 1)) as pool:
            yield from pool.imap(read, sources)


def _read(
    source: str, *, addresses: dict[str, str], minor: bool, hints: bool
) -> _PageLists | InputError:
    try:
        page = read_page(source, addresses)
    except InputError as error:
        return error
    regions = list(map(region_as_data, find_regions(page, minor=minor)))
    following = next((x.url for x in page.observation.links if x.role == "next"), None)
    has_only_minor = hints and not regions and not minor and bool(find_regions(page, minor=True))
    return _PageLists(regions, following, page.is_cut_short, has_only_minor)


def _print_table(region: Json) -> None:
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    records = region["records"]
    rows = [{name: _cell(value) for name, value in r["fields"].items()} for r in records[:MAX_ROWS]]
    filled = Counter(name for row in rows for name, text in row.items() if text)
    fullest = dict(filled.most_common(MAX_COLUMNS))
    names = [name for name in filled if name in fullest]
    table = Table(*(Column(Text(printable(name))) for name in names))
    heading = records[0].get("headings", [""])[0]
    if len({r.get("headings", [""])[0] for r in records}) > 1:
        heading = None
    for record, row in zip(records, rows, strict=False):
        nearest = record.get("headings", [""])[0]
        if nearest != heading and nearest and "parent" not in record:
            table.add_section()
            table.add_row(Text(printable(heading := nearest), "bold"))
        indent = ""
        while "parent" in record:
            record, indent = records[record["parent"]], indent + "· "
        cells = [row.get(name, "") for name in names] or [""]
        table.add_row(*map(Text, (indent + cells[0], *cells[1:])))
    under = "".join(f' under "{text}"' for text in records[0].get("headings", [])[-1:])
    say(
        "",
        f"{counted(len(records), 'record')}{under}, score {region['score']}, at {region['xpath']}",
    )
    Console().print(table)
    if len(records) > MAX_ROWS or len(filled) > MAX_COLUMNS:
        say(f"Shown: {len(rows)} records and {len(names)} of {len(filled)} columns; see --json.")


def _cell(value: Any) -> str:
    if isinstance(value, list):
        text = "; ".join(" ".join(map(_cell, item.values())) for item in value)
    else:
        text = value.get("text", "")
    return printable(shortened(text, _MAX_CELL))
