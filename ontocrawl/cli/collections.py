"""`ontocrawl collections` and `ontocrawl teach`."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence

from ontocrawl.cli.terminal import complain, print_table, say
from ontocrawl.errors import InputError
from ontocrawl.lessons import IGNORED, NAME, REJECTED
from ontocrawl.ontology.model import local_name
from ontocrawl.text.text import counted, shortened, tidy
from ontocrawl.workspace.curation.portal import StoredPortal
from ontocrawl.workspace.curation.sheets import Sheet, find_sheet, sheets_of
from ontocrawl.workspace.curation.teaching import forget, teach

_MAX_CELL = 50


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


def teach_and_report(
    portals: Sequence[StoredPortal],
    wanted: str,
    cls: str,
    roles: Mapping[str, str],
    *,
    reject: bool,
    forgets: bool,
) -> None:
    if bool(cls or roles) + reject + forgets != 1:
        raise InputError("give --reject, --forget, or any of --class, --name, --map and --ignore")
    portal = _holding(portals, wanted)
    sheet, before = find_sheet(portal, wanted), instances_of(portal)
    if forgets:
        forget(portal, sheet)
    else:
        teach(portal, sheet, REJECTED if reject else cls, roles)
    say(portal.decisions.history()[0].summary.replace("\n", " "))
    report_changes(portal, before)


def report_changes(portal: StoredPortal, before: Counter[str]) -> None:
    after = instances_of(portal)
    for name in sorted(before | after):
        if before[name] != after[name]:
            say(f"{after[name] - before[name]:>+8}  {name}, now {after[name]}")
    if "search" in portal.crawl.report:
        say("Later searches of this site remember this.")
    else:
        say("ontocrawl export writes the graph; the next crawl remembers this.")
    if portal.crawl.pipelines:
        complain("your own pipelines must see new entities, so those wait for a crawl", "warning")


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


def instances_of(portal: StoredPortal) -> Counter[str]:
    return Counter(local_name(entity.type) for entity in portal.validation.graph())


def _heading(sheet: Sheet) -> str:
    cls = sheet.collection.cls
    state = f"{sheet.state} as {local_name(cls)}" if cls else sheet.state
    title = f'"{_short(sheet.title)}", {sheet.kind} of {sheet.size} at {sheet.key.page}'
    return f"{sheet.key.id}  {title}: {state}"


def _print_sheet(sheet: Sheet) -> None:
    say(_heading(sheet), sheet.verdict, *(f"  {line}" for line in sheet.reasons))
    # Turned on its side, since a terminal has more room for rows than for columns.
    rows = [("(name)", "", *(_short(member.name) for member in sheet.rows[:3]))]
    for column in sheet.columns:
        role = local_name(column.role or column.property) + f" ({column.by})" * bool(column.by)
        rows.append((column.title, role, *map(_short, column.cells[:3])))
    print_table(("Column", "Read as", *(f"Row {n + 1}" for n in range(len(sheet.rows[:3])))), rows)


def _as_data(portal: StoredPortal, sheet: Sheet) -> dict[str, object]:
    return {
        "portal": portal.portal.url,
        "id": sheet.key.id,
        "kind": sheet.collection.kind,
        "title": sheet.title,
        "page": sheet.key.page,
        "state": sheet.state,
        "class": sheet.collection.cls,
        "doubt": round(sheet.doubt, 2),
        "reasons": [sheet.verdict, *sheet.reasons],
        "names": sheet.names,
        "columns": [column._asdict() for column in sheet.columns],
    }


def _short(text: str) -> str:
    return shortened(tidy(text), _MAX_CELL)
