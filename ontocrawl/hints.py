"""The commands that a crawl's summary suggests."""

from pathlib import Path

from ontocrawl.graph.gaps.model import Commands
from ontocrawl.portals import FILES, LISTS, Portal

WORKSPACE = Path(".ontocrawl")
_BUDGETS = ("max_pages", "max_minutes")


def commands_for(portal: Portal, workspace: Path, output: str, stopped_by: str) -> Commands:
    elsewhere = ("--workspace", str(workspace)) if workspace != WORKSPACE else ()
    crawling = [portal.name, "--config", portal.config] if portal.config else [portal.url]
    for name in () if portal.config else (*FILES, *LISTS):
        values = getattr(portal, name)
        for value in values if name in LISTS else filter(None, [values]):
            crawling += [f"--{name}", value]
    if not portal.config:
        expect = ",".join(f"{cls}={least}" for cls, least in portal.expect)
        said = {"expect": expect, "advisor": portal.advisor, "advisor-model": portal.advisor_model}
        crawling += (x for name, value in said.items() if value for x in (f"--{name}", value))
        crawling += ["--forms"] * portal.forms
    spent = (name for name in _BUDGETS if stopped_by.startswith(name))
    budget = (x for name in spent for x in (f"--{name.replace('_', '-')}", _tenfold(portal, name)))
    return Commands(
        (*crawling, "-o", output or "out.ttl", *elsewhere),
        (*elsewhere, *("--portal", portal.name) * bool(portal.name)),
        tuple(budget),
    )


def _tenfold(portal: Portal, budget: str) -> str:
    return str(max(1, round(10 * getattr(portal, budget))))
