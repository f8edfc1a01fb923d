"""`ontocrawl search`: a ranked table of the answers."""

from collections.abc import Mapping
from pathlib import Path

from ontocrawl import api
from ontocrawl.cli.terminal import QUIET_LOG, complain, print_table, say
from ontocrawl.crawl.search import Search
from ontocrawl.forms.deepweb.table import tabulate
from ontocrawl.portals import Portal

_MAX_CELL = 60


def search_and_report(
    portal: Portal,
    output: Path | None,
    settings: Mapping[str, object],
    *,
    limit: int,
    explain: bool,
) -> int:
    """Search, print the ranked answers, and return the exit code."""
    run = api.search(portal, output, QUIET_LOG | dict(settings), only_explain=explain)
    if run.error:
        complain(run.error)
        return run.outcome().exit_code
    _print_answers(run, limit)
    say(*run.report())
    if output and not explain:
        say(f"Wrote {output}")
    return run.outcome().exit_code


def _print_answers(run: Search, limit: int) -> None:
    table = tabulate(run.entities, run.answers, run.query, run.reader, limit)
    rows = [
        (str(place), f"{row.score:.3f}", row.entity.label, *(c[:_MAX_CELL] for c in row.cells))
        for place, row in enumerate(table.rows, 1)
    ]
    if rows:
        print_table(("Rank", "Score", "Name", *table.headers), rows)
    if table.total > limit:
        say(f"Shown: the first {limit}; see --limit, or write them all with -o.")
