"""Printing that keeps crawled and typed text as text."""

import re
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from ontocrawl.errors import InputError

MAX_WARNINGS = 20
QUIET_LOG: dict[str, object] = {"LOG_LEVEL": "WARNING", "LOG_FORMAT": "%(levelname)s: %(message)s"}
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def parse_settings(pairs: Iterable[str], workspace: Path | None = None) -> dict[str, str]:
    settings = {"ONTOCRAWL_WORKSPACE": str(workspace)} if workspace else {}
    for pair in pairs:
        name, equals, settings[name] = pair.partition("=")
        if not equals:
            raise InputError(f"write a setting as NAME=VALUE, not {pair!r}")
    return settings


def printable(text: object) -> str:
    return _CONTROL.sub("", str(text))


def say(*lines: object) -> None:
    for line in lines:
        print(printable(line))


def complain(problem: object, kind: str = "error") -> None:
    sys.stdout.flush()
    print(f"{kind}: {printable(problem)}", file=sys.stderr)


def warn(warnings: Sequence[str]) -> None:
    for warning in warnings[:MAX_WARNINGS]:
        complain(warning, "warning")
    if rest := warnings[MAX_WARNINGS:]:
        complain(f"and {len(rest)} more", "warning")


def print_table(headers: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    table = Table(*(Column(Text(printable(header)), overflow="fold") for header in headers))
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    Console().print(table)
