"""`ontocrawl records`: a page's lists as tables, or as JSON."""

import gc
import json
from collections import Counter
from typing import Any

from ontocrawl.cli.pages import read_page
from ontocrawl.cli.terminal import complain, printable, say
from ontocrawl.errors import InputError
from ontocrawl.page.records.regions import find_regions
from ontocrawl.page.records.views import Json, region_as_data

MAX_ROWS = 20
MAX_COLUMNS = 6
_MAX_CELL = 80


def show(sources: list[str], addresses: dict[str, str], *, as_json: bool, minor: bool) -> int:
    """Returns the exit code. One unreadable source does not keep the others from being shown."""
    gc.set_threshold(500_000)  # a page is very many small objects that all die together
    exit_code = 0
    for source in sources:
        try:
            page = read_page(source, addresses)
        except InputError as error:
            complain(error)
            exit_code = error.exit_code
            continue
        if page.is_cut_short:
            complain(f"{source} nests its tags too deeply; its end was not read", "warning")
        regions = list(map(region_as_data, find_regions(page, minor=minor)))
        following = next((x.url for x in page.observation.links if x.role == "next"), None)
        if as_json:
            print(json.dumps({"source": source, "next": following, "regions": regions}))
            continue
        say(f"{source}: {len(regions) or 'no'} list{'s' * (len(regions) != 1)}")
        if not regions and not minor and find_regions(page):
            say("It has minor lists, which --all shows.")
        for region in regions:
            _print_table(region)
        say(f"Next page: {following or 'none'}", "")
    return exit_code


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
    say("", f"{len(records)} records{under}, score {region['score']}, at {region['xpath']}")
    Console().print(table)
    if len(records) > MAX_ROWS or len(filled) > MAX_COLUMNS:
        say(f"Shown: {len(rows)} records and {len(names)} of {len(filled)} columns; see --json.")


def _cell(value: Any) -> str:
    if isinstance(value, list):
        text = "; ".join(" ".join(map(_cell, item.values())) for item in value)
    else:
        text = value.get("text", "")
    return printable(text if len(text) <= _MAX_CELL else text[: _MAX_CELL - 1] + "…")
