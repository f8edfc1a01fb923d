"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from ontocrawl.project import default_workspace


def _workspace(context: typer.Context, given: Path) -> Path:
    source = context.get_parameter_source("workspace")
    return default_workspace() if source and source.name == "DEFAULT" else given


Classes = Annotated[
    list[str] | None, typer.Option(metavar="A,B", help="Only these classes and their subclasses.")
]
Trust = Annotated[
    list[str] | None,
    typer.Option(metavar="PATTERN", help="Addresses that only read, as in '/courses/*/plan'."),
]
OntologySource = Annotated[
    str, typer.Option(help="A file, a URL, or education, books or products.")
]
Settings = Annotated[
    list[str] | None, typer.Option("--set", "-s", metavar="NAME=VALUE", help="A setting.")
]
WorkspaceFolder = Annotated[
    Path, typer.Option("--workspace", help="The crawls' workspace.", callback=_workspace)
]
Advisor = Annotated[
    str | None, typer.Option(metavar="URL", help="A chat-completions endpoint to ask, or off.")
]
AdvisorModel = Annotated[str | None, typer.Option(metavar="NAME", help="The model to ask there.")]
CrawlWorkspace = Annotated[
    Path | None, typer.Option("--workspace", help="Where all state is kept.")
]
WhichPortal = Annotated[str, typer.Option(help="A portal's name, or part of its start URL.")]
OtherOntology = Annotated[str, typer.Option(help="In place of the crawl's own.")]
Known = Annotated[str | None, typer.Option(help="An RDF file of known instances.")]
Lessons = Annotated[str | None, typer.Option(help="A file of review decisions.")]
Allow = Annotated[
    list[str] | None,
    typer.Option(metavar="PATTERN", help="Further hosts, as in '*.example.org'; may repeat."),
]
Deny = Annotated[
    list[str] | None,
    typer.Option(metavar="PATTERN", help="What to leave, as in '/news/*/print'; may repeat."),
]
MaxMinutes = Annotated[float | None, typer.Option(help="Budget of time.")]
Render = Annotated[
    str | None, typer.Option(metavar="auto|always|never", help="Run pages in a browser.")
]
Cookies = Annotated[str | None, typer.Option(help="A login, as in 'sessionid=${SESSION}'.")]
Headers = Annotated[list[str] | None, typer.Option(help="A login, as in 'X-Key: ${KEY}'.")]
Expect = Annotated[
    list[str] | None, typer.Option(metavar="CLASS=N", help="Fail with fewer instances.")
]
Shapes = Annotated[str | None, typer.Option(help="Fail unless these SHACL shapes hold.")]
WithEvidence = Annotated[
    bool, typer.Option("--evidence", help="Also write why each statement is there.")
]
