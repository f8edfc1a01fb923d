"""The commands that work on what crawls have stored, and their options."""

from pathlib import Path
from typing import Annotated

import typer

from ontocrawl.cli.options import OtherOntology, Settings, WhichPortal, WorkspaceFolder
from ontocrawl.errors import InputError
from ontocrawl.inputs import WORKSPACE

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
    wanted: Annotated[
        str, typer.Argument(metavar="[ID]", help="From ontocrawl collections; or a rule's name.")
    ] = "",
    cls: Annotated[str, typer.Option("--class", help="The class of its members.")] = "",
    mostly: Annotated[bool, typer.Option("--mostly", help="Leave out the odd rows.")] = False,
    reject: Annotated[bool, typer.Option("--reject", help="They are no instances.")] = False,
    name: Annotated[str, typer.Option(metavar="COLUMN", help="It holds their names.")] = "",
    mapped: Annotated[
        list[str] | None, typer.Option("--map", metavar="COLUMN=PROPERTY", help="Map a column.")
    ] = None,
    ignore: Annotated[list[str] | None, typer.Option(metavar="COLUMN", help="Leave it.")] = None,
    pages: Annotated[str, typer.Option(metavar="PATTERN", help="Add a rule for these pages.")] = "",
    rows: Annotated[str, typer.Option(metavar="SELECTOR", help="Its rows, in CSS or XPath.")] = "",
    select: Annotated[
        list[str] | None,
        typer.Option(metavar="FIELD=SELECTOR", help="Where the name or a property is in a row."),
    ] = None,
    pattern: Annotated[
        list[str] | None, typer.Option(metavar="FIELD=REGEX", help="The part of that text to take.")
    ] = None,
    only: Annotated[bool, typer.Option("--only", help="Only rules give its class.")] = False,
    adds: Annotated[bool, typer.Option("--adds", help="The rule only adds values.")] = False,
    forget: Annotated[bool, typer.Option("--forget", help="Withdraw what was taught.")] = False,
    preview: Annotated[bool, typer.Option("--preview", help="Say what it would do.")] = False,
    workspace: WorkspaceFolder = WORKSPACE,
    portal: WhichPortal = "",
    ontology: OtherOntology = "",
) -> None:
    """Give a collection a class, reject it, or say what its columns are; or add a rule.

    Example: ontocrawl teach 3fa2c19 --class Course --name Title --map ECTS=credits

    Example: ontocrawl teach --pages '/courses/*' --class Course --select credits=.ects
    """
    from ontocrawl.cli.collections import plan_for, roles_from
    from ontocrawl.cli.effects import decide_and_report
    from ontocrawl.cli.rules import fields_from, rule_and_report
    from ontocrawl.cli.terminal import say
    from ontocrawl.lessons import Rule
    from ontocrawl.workspace.curation.workspace import Workspace

    roles, fields = (
        roles_from(name, mapped or [], ignore or []),
        fields_from(select or [], pattern or []),
    )
    if pages and (roles or reject or forget or mostly):
        raise InputError("a rule takes --class, --rows, --select, --pattern, --only and --adds")
    if not pages and (rows or fields or only or adds or not wanted):
        raise InputError("give a collection's ID, or --pages for a rule")
    if not pages and (bool(cls or roles) + reject + forget != 1 or mostly > bool(cls)):
        raise InputError("give --reject, --forget, or any of --class, --name, --map and --ignore")
    portals = Workspace(workspace, ontology).crawled(portal)
    if pages:
        rule = Rule(wanted, pages, rows, fields, only, adds)
        rule_and_report(portals, rule, cls, is_saved=not preview)
        return
    plan = plan_for(portals, wanted)
    if forget or reject:
        (plan.withdraw_all if forget else plan.reject)()
    elif cls:
        plan.give_class(cls, mostly=mostly)
    plan.give_roles(roles)
    say(plan.summary.replace("\n", " "))
    decide_and_report(plan.portal, plan.summary, plan.lessons, is_saved=not preview)


@commands.command()
def advise(
    reply: Annotated[Path | None, typer.Option(metavar="FILE", help="Take this reply.")] = None,
    model: Annotated[str, typer.Option(metavar="NAME", help="Who gave it, for the record.")] = "",
    forget: Annotated[bool, typer.Option("--forget", help="Withdraw all advice.")] = False,
    workspace: WorkspaceFolder = WORKSPACE,
    portal: WhichPortal = "",
    ontology: OtherOntology = "",
) -> None:
    """Print the advisor's next prompt, to paste into any chat; or take the chat's reply.

    Example: ontocrawl advise > prompt.txt; ontocrawl advise --reply reply.txt
    """
    from ontocrawl.cli.advice import forget_advice, print_prompt, take_reply
    from ontocrawl.workspace.curation.workspace import Workspace

    if reply and forget:
        raise InputError("give --reply or --forget, not both")
    portals = Workspace(workspace, ontology).crawled(portal)
    if reply:
        take_reply(portals, reply, model)
    else:
        (forget_advice if forget else print_prompt)(portals)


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
    evidence: Annotated[
        bool, typer.Option("--evidence", help="Add each statement's page, quote and who decided.")
    ] = False,
    workspace: WorkspaceFolder = WORKSPACE,
    portal: WhichPortal = "",
    ontology: OtherOntology = "",
) -> None:
    """Write the graph from the workspace, with every decision applied and no crawl.

    Example: ontocrawl export --accepted-only -o strict.ttl
    """
    from ontocrawl.cli.review import export_and_report

    export_and_report(
        output, workspace, portal, ontology, accepted_only=accepted_only, evidence=evidence
    )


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
