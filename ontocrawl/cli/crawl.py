"""`ontocrawl crawl`: a progress display, then each portal's summary."""

import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from rich.console import Console
from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

from ontocrawl import api
from ontocrawl.cli.terminal import QUIET_LOG, complain, printable, say
from ontocrawl.crawl.outcome import Outcome
from ontocrawl.crawl.portal import PortalCrawl
from ontocrawl.portals import Portal

_PAGES_PER_LINE = 100
"""How often progress is told where no display can be redrawn."""


def crawl_and_report(
    portals: Sequence[Portal], output: Path, settings: Mapping[str, object]
) -> int:
    """Crawl with a progress display, print the summaries, and return the exit code."""
    console = Console(stderr=True)
    columns = SpinnerColumn(), TextColumn("{task.description}", markup=False), TimeElapsedColumn()
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as display:
        tasks = {portal: display.add_task(portal.url) for portal in portals}

        def show(run: PortalCrawl) -> None:
            pages, text = run.summary.pages, f"{run.portal.url}  {run.route.progress()}"
            if not console.is_terminal and pages and pages % _PAGES_PER_LINE == 0:
                console.print(text, markup=False, highlight=False)
            display.update(tasks[run.portal], description=text)

        outcomes = api.crawl(portals, output, QUIET_LOG | dict(settings), show)
    return _report(outcomes, output)


def dispatch_and_report(
    portals: Sequence[Portal], nodes: Sequence[str], output: Path, settings: Mapping[str, object]
) -> int:
    def tell(news: str) -> None:
        sys.stderr.write(printable(news) + "\n")

    return _report(api.crawl_on_nodes(portals, nodes, output, settings, tell), output)


def _report(outcomes: Sequence[Outcome], output: Path) -> int:
    for outcome in (each for each in outcomes if each.summary):
        say(*outcome.summary, "")
    if api.has_graph(outcomes):
        say(f"Wrote {output}")
    for error in filter(None, (outcome.error for outcome in outcomes)):
        complain(error)
    for lost in (each.portal for each in outcomes if each.lost_earlier_graph and outcomes[1:]):
        complain(
            f"{output} is left alone, since it would lose what {lost.name or lost.url} gave before"
        )
    return max(outcome.exit_code for outcome in outcomes)
