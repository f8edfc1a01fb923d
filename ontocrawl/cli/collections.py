"""`ontocrawl collections` and `ontocrawl teach`."""

import json
from collections.abc import Sequence

from ontocrawl.cli.terminal import print_table, say
from ontocrawl.errors import InputError
from ontocrawl.lessons import IGNORED, NAME
from ontocrawl.ontology.model import local_name
from ontocrawl.text.text import counted, shortened, tidy
from ontocrawl.workspace.curation.columns import cells_in, columns_of
from ontocrawl.workspace.curation.portal import StoredPortal
from ontocrawl.workspace.curation.sheets import Sheet, find_sheet, sheets_of
from ontocrawl.workspace.curation.teaching import Plan
from ontocrawl.workspace.explanation.reasons import plain_reasons

_MAX_CELL = 50
_STATES = {
    "placed": "gives {}",
    "taught": "gives {}, as you decided",
    "advised": "gives {}, as the advisor said",
    "unplaced": "left out",
    "rejected": "left out, as you decided",
}


def show(portals: Sequence[StoredPortal], wanted: str, limit: int, *, as_json: bool) -> None:
    chosen = [_holding(portals, wanted)] if wanted else portals
    for portal in chosen:
        sheets = [find_sheet(portal, wanted)] if wanted else sheets_of(portal)
        shown = sheets[: limit or None]
        if as_json:
            for sheet in shown:
                print(json.dumps(_as_data(portal, sheet)))
        elif wanted:
            _print_sheet(sheets[0])
        else:
            among = counted(len(sheets), "collection")
            say(f"{portal.name}: {len(shown)} of {among}, the largest doubt first")
            for sheet in shown:
                say(_heading(sheet), f"{'':9}{'; '.join(map(_short, sheet.names[:3]))}")
    if not (as_json or wanted):
        say("", "ontocrawl collections ID shows one in full; ontocrawl teach ID decides it.")


def roles_from(name: str, mapped: Sequence[str], ignored: Sequence[str]) -> dict[str, str]:
    roles = dict.fromkeys(ignored, IGNORED) | ({name: NAME} if name else {})
    for pair in mapped:
        column, _, prop = (part.strip() for part in pair.rpartition("="))
        if not column or not prop:
            raise InputError(f"write --map as COLUMN=PROPERTY, not {pair!r}")
        roles[column] = f":{prop}" if prop in (NAME, IGNORED) else prop
    return roles


def plan_for(portals: Sequence[StoredPortal], wanted: str) -> Plan:
    portal = _holding(portals, wanted)
    return Plan(portal, find_sheet(portal, wanted))


def one_of(portals: Sequence[StoredPortal]) -> StoredPortal:
    if portals[1:]:
        names = ", ".join(portal.name for portal in portals)
        raise InputError(f"choose a portal with --portal: {names}")
    return portals[0]


def _holding(portals: Sequence[StoredPortal], wanted: str) -> StoredPortal:
    found = [each for each in portals if any(s.key.id == wanted for s in sheets_of(each))]
    if len({portal.subject for portal in found}) > 1:
        names = ", ".join(portal.name for portal in found)
        raise InputError(
            f"several portals have a collection {wanted}; choose with --portal: {names}"
        )
    if not found:
        raise InputError(f"there is no collection {wanted!r}; ontocrawl collections lists them")
    return found[0]


def _heading(sheet: Sheet) -> str:
    cls = sheet.collection.cls
    state = _STATES[sheet.state].format(local_name(cls or ""))
    title = f'"{_short(sheet.title)}", {sheet.kind} of {sheet.size} at {sheet.key.page}'
    return f"{sheet.key.id}  {title}: {state}"


def _print_sheet(sheet: Sheet) -> None:
    say(_heading(sheet), sheet.verdict, *(f"  {line}" for line in _reasons(sheet)))
    # Turned on its side, since a terminal has more room for rows than for columns.
    shown = sheet.sample[:3]
    rows, cells = [("(name)", "", *(_short(x.name) for x in shown))], list(map(cells_in, shown))
    for column in (each for each in columns_of(sheet) if not each.is_minor):
        role = local_name(column.role or column.property) + f" ({column.by})" * bool(column.by)
        rows.append(
            (column.label or column.id, role, *(_short(x.get(column.id, "")) for x in cells))
        )
    print_table(("Column", "Read as", *(f"Row {n + 1}" for n in range(len(shown)))), rows)


def _as_data(portal: StoredPortal, sheet: Sheet) -> dict[str, object]:
    cells = list(map(cells_in, sheet.sample))
    return {
        "portal": portal.portal.url,
        "id": sheet.key.id,
        "kind": sheet.collection.kind,
        "title": sheet.title,
        "page": sheet.key.page,
        "state": sheet.state,
        "class": sheet.collection.cls,
        "doubt": round(sheet.doubt, 2),
        "reasons": [sheet.verdict, *_reasons(sheet)],
        "names": sheet.names,
        "columns": [
            {
                "id": column.id,
                "title": column.label or column.id,
                "cells": [each.get(column.id, "") for each in cells],
                **{name: getattr(column, name) for name in ("role", "property", "by")},
            }
            for column in columns_of(sheet)
            if not column.is_minor
        ],
    }


def _reasons(sheet: Sheet) -> list[str]:
    return list(map(": ".join, plain_reasons(sheet.collection)))


def _short(text: str) -> str:
    return shortened(tidy(text), _MAX_CELL)
