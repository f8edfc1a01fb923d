"""The commands and their options."""

import io
import sys
from pathlib import Path
from typing import Annotated

import typer

from ontocrawl import __version__
from ontocrawl.cli.options import (
    Advisor,
    AdvisorModel,
    Allow,
    Classes,
    Cookies,
    CrawlWorkspace,
    Deny,
    Expect,
    Headers,
    Known,
    Lessons,
    MaxMinutes,
    OntologySource,
    Render,
    Settings,
    Shapes,
    Trust,
    WithEvidence,
)
from ontocrawl.cli.workspace_commands import commands
from ontocrawl.errors import InputError, OntocrawlError
from ontocrawl.own_process import collect_less, use_one_thread

app = typer.Typer(
    help="Give it an ontology and a web portal's address; get the portal's contents as RDF.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def _names(listed: list[str] | None) -> list[str]:
    return [name.strip() for name in ",".join(listed or ()).split(",") if name.strip()]


def _arguments(context: typer.Context) -> dict[str, object]:
    """The options that were given and are a spider's arguments, which have the same names."""
    from ontocrawl.portals import ARGUMENTS

    given = {name: x for name, x in context.params.items() if name in ARGUMENTS}
    return {name: x for name, x in given.items() if x not in (None, (), []) and x is not False}


def _show_version(asked: bool) -> None:
    if asked:
        print(f"ontocrawl {__version__}")
        raise typer.Exit


@app.callback()
def options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    pass


@app.command()
def demo(
    folder: Annotated[Path, typer.Option(help="Where the graph goes.")] = Path("ontocrawl-demo"),
    serve: Annotated[bool, typer.Option("--serve", help="Only serve it, until Ctrl-C.")] = False,
    review: Annotated[bool, typer.Option("--review", help="Then open it for review.")] = False,
) -> None:
    """Serve a sample university on this machine, crawl it, and show what was found."""
    from ontocrawl.cli.demonstration import run_demo, serve_demo

    raise typer.Exit(serve_demo() if serve else run_demo(folder, reviews=review))


@app.command()
def crawl(
    context: typer.Context,
    output: Annotated[
        Path,
        typer.Option("--output", "-o", help=".ttl .nt .nq .trig .jsonld .rdf .owl .jsonl or .csv"),
    ],
    targets: Annotated[
        list[str] | None,
        typer.Argument(metavar="URL...", help="Start pages or saved pages; with --config, names."),
    ] = None,
    ontology: Annotated[
        str | None, typer.Option(help="A file, a URL, or education, books or products.")
    ] = None,
    classes: Classes = None,
    config: Annotated[Path | None, typer.Option(help="A portals.toml to crawl.")] = None,
    saved: Annotated[
        str | None, typer.Option(metavar="FOLDER|WARC", help="Read these, with no network.")
    ] = None,
    known: Known = None,
    lessons: Lessons = None,
    allow: Allow = None,
    deny: Deny = None,
    trust: Trust = None,
    max_pages: Annotated[int | None, typer.Option(help="Budget of requests.")] = None,
    max_minutes: MaxMinutes = None,
    render: Render = None,
    cookies: Cookies = None,
    headers: Headers = None,
    scrapyd: Annotated[
        list[str] | None, typer.Option(metavar="URL", help="Crawl on this node; may be repeated.")
    ] = None,
    advisor: Advisor = None,
    advisor_model: AdvisorModel = None,
    expect: Expect = None,
    shapes: Shapes = None,
    evidence: WithEvidence = False,
    forms: Annotated[bool, typer.Option("--forms", help="Harvest its search forms too.")] = False,
    fresh: Annotated[bool, typer.Option("--fresh", help="Ignore earlier crawls.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Accept losses at once.")] = False,
    workspace: CrawlWorkspace = None,
    settings: Settings = None,
) -> None:
    """Crawl portals into one graph.

    Example: ontocrawl crawl https://example.edu --ontology education -o out.ttl
    """
    from ontocrawl.cli.crawl import crawl_and_report, dispatch_and_report
    from ontocrawl.cli.terminal import parse_settings
    from ontocrawl.portals import portal_from, read_portals

    given = _arguments(context)
    targets = list(dict.fromkeys(targets or ()))
    if config:
        portals = read_portals(config, targets, given)
    elif targets or saved:
        portals = [portal_from(given | {"url": url}) for url in targets or [""]]
    else:
        raise InputError("give a portal's address, or --config portals.toml")
    own = parse_settings(settings or [], workspace)
    if scrapyd:
        raise typer.Exit(dispatch_and_report(portals, scrapyd, output, own))
    raise typer.Exit(crawl_and_report(portals, output, own))


@app.command()
def deploy(
    nodes: Annotated[list[str], typer.Argument(metavar="URL...", help="Scrapyd nodes.")],
    config: Annotated[Path | None, typer.Option(help="A portals.toml, with its files.")] = None,
    files: Annotated[
        list[Path] | None, typer.Option("--file", help="A further ontology or lessons file.")
    ] = None,
    modules: Annotated[
        list[str] | None, typer.Option("--module", help="A module of yours, such as a pipeline's.")
    ] = None,
) -> None:
    """Put the project on Scrapyd nodes, with your ontologies, for jobs that you schedule.

    Example: ontocrawl deploy http://localhost:6800 --config portals.toml
    """
    from ontocrawl import api
    from ontocrawl.portals import read_portals

    api.deploy(nodes, read_portals(config) if config else [], files or [], modules or [])
    print(f"Deployed the project {api.PROJECT}.")


@app.command("ontology")
def show_ontology(
    source: Annotated[str, typer.Argument(metavar="FILE", help="Or a URL, or a bundled name.")],
    classes: Classes = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one line of JSON.")] = False,
) -> None:
    """Show an ontology's crop, the labels that will be matched, and what would match poorly."""
    from ontocrawl.cli.ontology import show

    show(source, _names(classes), as_json=as_json)


@app.command()
def records(
    sources: Annotated[list[str], typer.Argument(metavar="FILE|URL...")],
    as_json: Annotated[bool, typer.Option("--json", help="One line of JSON a page.")] = False,
    minor: Annotated[bool, typer.Option("--all", help="Minor lists too.")] = False,
    url_map: Annotated[
        Path | None, typer.Option(help="A JSON object from files to the URLs they came from.")
    ] = None,
) -> None:
    """Show the record lists of pages, the main one first, and their next-page links."""
    from ontocrawl.cli.pages import read_url_map
    from ontocrawl.cli.records import show

    addresses = read_url_map(url_map) if url_map else {}
    raise typer.Exit(show(sources, addresses, as_json=as_json, minor=minor))


@app.command()
def search(
    context: typer.Context,
    urls: Annotated[list[str], typer.Argument(metavar="URL...", help="Pages with search forms.")],
    ontology: OntologySource,
    where: Annotated[
        list[str] | None, typer.Option(help="A condition; with none, all is harvested.")
    ] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Also write RDF.")] = None,
    classes: Classes = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="Show the plan; submit nothing.")
    ] = False,
    limit: Annotated[int, typer.Option(min=1, help="Rows of the table.")] = 20,
    max_pages: Annotated[int | None, typer.Option(help="Budget of requests for a source.")] = None,
    fresh: Annotated[bool, typer.Option("--fresh", help="Do not resume a search.")] = False,
    max_minutes: MaxMinutes = None,
    known: Known = None,
    lessons: Lessons = None,
    allow: Allow = None,
    deny: Deny = None,
    trust: Trust = None,
    render: Render = None,
    cookies: Cookies = None,
    headers: Headers = None,
    expect: Expect = None,
    shapes: Shapes = None,
    evidence: WithEvidence = False,
    advisor: Advisor = None,
    advisor_model: AdvisorModel = None,
    workspace: CrawlWorkspace = None,
    settings: Settings = None,
) -> None:
    """Ask sites' own search forms, and rank the answers.

    Example: ontocrawl search URL --ontology books --where 'author = Roald Dahl'
    """
    from ontocrawl.cli.search import search_and_report
    from ontocrawl.cli.terminal import parse_settings
    from ontocrawl.forms.deepweb.query import as_json
    from ontocrawl.portals import portal_from

    portal = portal_from(_arguments(context) | {"url": urls, "query": as_json(where or ())})
    own = parse_settings(settings or [], workspace)
    raise typer.Exit(search_and_report(portal, output, own, limit=limit, explain=explain))


@app.command("forms")
def show_forms(
    sources: Annotated[list[str], typer.Argument(metavar="FILE|URL...")],
    ontology: Annotated[
        str | None, typer.Option(help="Match attributes to its properties.")
    ] = None,
    classes: Classes = None,
    as_json: Annotated[bool, typer.Option("--json", help="One line of JSON a page.")] = False,
    unified: Annotated[bool, typer.Option("--unified", help="Only the unified interface.")] = False,
    workspace: Annotated[Path | None, typer.Option(help="Use what its crawls matched.")] = None,
) -> None:
    """Show the interface schemas of pages' forms, and one interface over the search forms."""
    from ontocrawl.cli.forms import load_matcher, show

    if (classes or workspace) and not ontology:
        raise InputError("--classes and --workspace need --ontology")
    matcher = load_matcher(ontology, _names(classes), workspace) if ontology else None
    raise typer.Exit(show(sources, matcher, as_json=as_json, unified=unified))


@app.command()
def translate(
    source: Annotated[Path, typer.Argument(metavar="RECORDS", help="A JSON Lines file.")],
    map_file: Annotated[Path, typer.Option("--map", help="A TOML file: fields to properties.")],
    ontology: OntologySource,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Without it, Turtle is printed.")
    ] = None,
) -> None:
    """Turn any wrapper's records into RDF.

    Example: ontocrawl translate books.jsonl --map books.toml --ontology books -o books.ttl
    """
    from ontocrawl.cli.translate import show

    show(source, map_file, ontology, output)


@app.command()
def evaluate(
    graph: Annotated[Path, typer.Argument(metavar="GRAPH")],
    gold: Annotated[Path, typer.Argument(metavar="GOLD")],
    ontology: Annotated[str | None, typer.Option(help="For its subclasses and inverses.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one line of JSON.")] = False,
) -> None:
    """Score a graph against a gold graph: precision, recall and F by class, and a grade."""
    from ontocrawl.cli.evaluate import show

    show(graph, gold, ontology, as_json=as_json)


@app.command()
def merge(
    graphs: Annotated[list[Path], typer.Argument(metavar="GRAPH...")],
    ontology: OntologySource,
    output: Annotated[Path, typer.Option("--output", "-o", help="In any format of crawl's.")],
) -> None:
    """Merge graphs into one, in which each thing is one entity.

    Example: ontocrawl merge north.ttl south.ttl --ontology education -o all.ttl
    """
    from ontocrawl.cli.merge import show

    show(graphs, ontology, output)


app.add_typer(commands)


def main() -> None:
    collect_less()
    use_one_thread()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app()
    except OntocrawlError as error:
        from ontocrawl.cli.terminal import complain

        complain(error)
        sys.exit(error.exit_code)
