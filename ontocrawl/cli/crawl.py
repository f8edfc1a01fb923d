"""`ontocrawl crawl`: a progress display, then each portal's summary."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from rich.console import Console
from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

from ontocrawl import api
from ontocrawl.cli.terminal import QUIET_LOG, complain, say
from ontocrawl.portals import Portal
from ontocrawl.run import PortalRun

_PAGES_PER_LINE = 100
"""How often progress is told where no display can be redrawn."""


def crawl_and_report(
    portals: Sequence[Portal], output: Path, settings: Mapping[str, object]
) -> int:
    """Returns the exit code."""
    console = Console(stderr=True)
    columns = SpinnerColumn(), TextColumn("{task.description}", markup=False), TimeElapsedColumn()
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as display:
        tasks = {portal: display.add_task(portal.url) for portal in portals}

        def show(run: PortalRun) -> None:
            pages, text = run.summary.pages, f"{run.portal.url}  {run.progress()}"
            if not console.is_terminal and pages and pages % _PAGES_PER_LINE == 0:
                console.print(text, markup=False, highlight=False)
            display.update(tasks[run.portal], description=text)

        runs = api.crawl(portals, output, QUIET_LOG | dict(settings), show)
    for run in runs:
        if run.summary.pages:
            say(*run.summary.lines(), "")
    if api.has_graph(runs):
        say(f"Wrote {output}")
    for error in filter(None, (run.error for run in runs)):
        complain(error)
    return max(run.exit_code for run in runs)
