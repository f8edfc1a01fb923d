"""The commands that work on what crawls have stored, and their options."""

from pathlib import Path
from typing import Annotated

import typer

from ontocrawl.cli.options import WORKSPACE, OtherOntology, Settings, WhichPortal, WorkspaceFolder
from ontocrawl.errors import InputError

commands = typer.Typer()


@commands.command()
def review(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")] = 8734,
    workspace: WorkspaceFolder = WORKSPACE,
    ontology: OtherOntology = "",
    settings: Settings = None,
) -> None:
    """Serve the web app on this machine: validation, the graph, search and SPARQL."""
    from ontocrawl.cli.review import serve_review

    serve_review(workspace, ontology, port, settings or [])


@commands.command()
def collections(
    wanted: Annotated[str, typer.Argument(metavar="[ID]", help="Show this one in full.")] = "",
    limit: Annotated[int, typer.Option(min=0, help="How many of each portal; 0 for all.")] = 20,
    as_json: Annotated[bool, typer.Option("--json", help="One line of JSON for each.")] = False,
    workspace: WorkspaceFolder = WORKSPACE,
    portal: WhichPortal = "",
    ontology: OtherOntology = "",
) -> None:
    """Show the lists and page sets that crawls saw, the largest doubt first."""
    from ontocrawl.cli.collections import show
    from ontocrawl.workspace.curation.workspace import Workspace

    show(Workspace(workspace, ontology).crawled(portal), wanted, limit, as_json=as_json)


@commands.command()
def teach(
    wanted: Annotated[str, typer.Argument(metavar="ID", help="From ontocrawl collections.")],
    cls: Annotated[str, typer.Option("--class", help="The class of its members.")] = "",
    reject: Annotated[bool, typer.Option("--reject", help="They are no instances.")] = False,
    name: Annotated[str, typer.Option(metavar="COLUMN", help="It holds their names.")] = "",
    mapped: Annotated[
        list[str] | None, typer.Option("--map", metavar="COLUMN=PROPERTY", help="Map a column.")
    ] = None,
    ignore: Annotated[list[str] | None, typer.Option(metavar="COLUMN", help="Leave it.")] = None,
    forget: Annotated[bool, typer.Option("--forget", help="Withdraw what was taught.")] = False,
    workspace: WorkspaceFolder = WORKSPACE,
    portal: WhichPortal = "",
    ontology: OtherOntology = "",
) -> None:
    """Give a collection a class, reject it, or say what its columns are.

    Example: ontocrawl teach 3fa2c19 --class Course --name Title --map ECTS=credits
    """
    from ontocrawl.cli.collections import roles_from, teach_and_report
    from ontocrawl.workspace.curation.workspace import Workspace

    roles = roles_from(name, mapped or [], ignore or [])
    portals = Workspace(workspace, ontology).crawled(portal)
    teach_and_report(portals, wanted, cls, roles, reject=reject, forgets=forget)


@commands.command()
def lessons(
    save: Annotated[Path | None, typer.Option(metavar="FILE", help="Write them there.")] = None,
    load: Annotated[Path | None, typer.Option(metavar="FILE", help="Add that file's.")] = None,
    workspace: WorkspaceFolder = WORKSPACE,
) -> None:
    """Print what reviews have decided, save it to a file for git, or load such a file.

    Example: ontocrawl lessons --save lessons.toml
    """
    from ontocrawl.cli.review import move_lessons

    move_lessons(workspace, save, load)


@commands.command()
def export(
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Without it, Turtle is printed.")
    ] = None,
    accepted_only: Annotated[
        bool, typer.Option("--accepted-only", help="Only what a review has accepted.")
    ] = False,
    workspace: WorkspaceFolder = WORKSPACE,
    portal: WhichPortal = "",
    ontology: OtherOntology = "",
) -> None:
    """Write the graph from the workspace, with every decision applied and no crawl.

    Example: ontocrawl export --accepted-only -o strict.ttl
    """
    from ontocrawl.cli.review import export_and_report

    export_and_report(output, workspace, portal, ontology, accepted_only=accepted_only)


@commands.command()
def diff(
    as_json: Annotated[bool, typer.Option("--json", help="One line of JSON a portal.")] = False,
    sparql: Annotated[bool, typer.Option("--sparql", help="Print a SPARQL Update.")] = False,
    graph: Annotated[str, typer.Option(metavar="IRI", help="The named graph to update.")] = "",
    replace: Annotated[
        bool, typer.Option("--replace", help="Let the update replace that graph whole.")
    ] = False,
    workspace: WorkspaceFolder = WORKSPACE,
    portal: WhichPortal = "",
    ontology: OtherOntology = "",
) -> None:
    """Show what each portal's last good crawl added, changed and removed.

    Example: ontocrawl diff --portal north --sparql > update.ru
    """
    from ontocrawl.cli.diff import show, show_update
    from ontocrawl.workspace.curation.workspace import Workspace

    if as_json if sparql else graph or replace:
        raise InputError("--graph and --replace go with --sparql, and --json does not")
    portals = Workspace(workspace, ontology).crawled(portal)
    if sparql:
        show_update(portals, graph, replaces=replace)
    else:
        show(portals, as_json=as_json)


@commands.command()
def explain(
    subject: Annotated[str, typer.Argument(metavar="NAME|URL", help="Or an entity's IRI.")],
    workspace: WorkspaceFolder = WORKSPACE,
    portal: WhichPortal = "",
    ontology: OtherOntology = "",
    save_page: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write the page's HTML as it was read.")
    ] = None,
) -> None:
    """Say why an entity got its class and values, or why a page was or was not used.

    Example: ontocrawl explain "Ada Lovelace"
    """
    from ontocrawl.cli.explain import show

    show(subject, workspace, portal, ontology, save_page)
