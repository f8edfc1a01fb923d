"""The commands as Python functions."""

import json
import logging
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from rdflib import Graph
from scrapy.settings import Settings
from scrapy.utils.log import configure_logging

from ontocrawl.crawl.fallback import failed_outcome
from ontocrawl.crawl.outcome import Outcome
from ontocrawl.crawl.portal import PortalCrawl
from ontocrawl.crawl.search import Search
from ontocrawl.errors import InputError, OntocrawlError
from ontocrawl.graph.merging import join_portals
from ontocrawl.outputs import check_output, write_graph
from ontocrawl.portals import Portal, portal_from
from ontocrawl.project import project_settings
from ontocrawl.running import run_async, run_blocking, run_crawls, signals_as_interrupts
from ontocrawl.sources import load_ontology
from ontocrawl.spiders.checks import read_settings, setup_for
from ontocrawl.spiders.deepweb import DeepWebSpider
from ontocrawl.spiders.defaults import set_defaults
from ontocrawl.spiders.portal import PortalSpider
from ontocrawl.tools import File, evaluate, explain, export, merge, translate

__all__ = [
    "crawl",
    "crawl_async",
    "crawl_on_nodes",
    "deploy",
    "evaluate",
    "explain",
    "export",
    "graph_of",
    "graph_of_async",
    "has_graph",
    "merge",
    "search",
    "search_async",
    "translate",
]
PROJECT = "ontocrawl"
_NOT_FROM_THE_PROJECT = {"JOBDIR": None, "LOG_FILE": None, "STATS_DUMP": False}
GivenSettings = Mapping[str, object] | None
OnPage = Callable[[PortalCrawl], None]
logger = logging.getLogger(__name__)


def graph_of(
    url: File, ontology: File, *, settings: GivenSettings = None, **arguments: object
) -> Graph:
    """Return a portal's contents as a graph, or with `query` the answers of its search form.

    `url` may be a folder or a WARC file, and `arguments` are those of the spiders. A failure raises
    OntocrawlError.
    """
    outcome = run_blocking(partial(_one, {"url": url, "ontology": ontology} | arguments, settings))
    if outcome.interrupted:
        raise KeyboardInterrupt
    return _graph(outcome)


async def graph_of_async(
    url: File, ontology: File, *, settings: GivenSettings = None, **arguments: object
) -> Graph:
    """Like `graph_of`."""
    given = {"url": url, "ontology": ontology} | arguments
    return _graph(await run_async(partial(_one, given, settings)))


def crawl(
    portals: Sequence[Portal],
    output: File | None = None,
    settings: GivenSettings = None,
    on_page: OnPage = lambda _: None,
) -> list[Outcome]:
    """Crawl the portals side by side and write one graph.

    If none can begin, that raises OntocrawlError. A portal that fails has its `error` set and
    takes part with its last good graph; if all fail, `output` is left alone.
    """
    return run_blocking(partial(_crawl, portals, output, settings, on_page))


async def crawl_async(
    portals: Sequence[Portal],
    output: File | None = None,
    settings: GivenSettings = None,
    on_page: OnPage = lambda _: None,
) -> list[Outcome]:
    """Like `crawl`."""
    return await run_async(partial(_crawl, portals, output, settings, on_page))


def search(
    portal: Portal,
    output: File | None = None,
    settings: GivenSettings = None,
    *,
    only_explain: bool = False,
) -> Search:
    """Put `portal.query` to its addresses, or harvest them."""
    return run_blocking(partial(_search, portal, output, settings, only_explain))


async def search_async(
    portal: Portal, output: File | None = None, settings: GivenSettings = None
) -> Search:
    """Like `search`."""
    return await run_async(partial(_search, portal, output, settings, False))


def crawl_on_nodes(
    portals: Sequence[Portal],
    nodes: Sequence[str],
    output: File | None = None,
    settings: GivenSettings = None,
    tell: Callable[[str], None] = logger.info,
) -> list[Outcome]:
    """Like `crawl`, on Scrapyd nodes. The workspace here ends up as if the crawls had run here."""
    from ontocrawl.nodes.client import ScrapydNode
    from ontocrawl.nodes.dispatch import Dispatcher
    from ontocrawl.nodes.shipping import check_login

    setup, portals = read_settings(_project(settings)), _checked(portals, output)
    setup = replace(setup, output=str(output or ""))
    for portal in portals:
        check_login(portal)
    sent = {
        name: json.dumps(value) if isinstance(value, dict) else value
        for name, value in (settings or {}).items()
        if name not in ("ONTOCRAWL_WORKSPACE", "LOG_FILE", "FEEDS")
    }
    sent |= {"FEEDS": "{}", "JOBDIR": ""}
    if setup.advisor:  # it may have been named in the environment here
        sent |= {"ONTOCRAWL_ADVISOR": setup.advisor, "ONTOCRAWL_ADVISOR_MODEL": setup.advisor_model}
    dispatcher = Dispatcher(list(map(ScrapydNode, dict.fromkeys(nodes))), setup, sent, tell)
    with signals_as_interrupts():  # or the jobs would crawl on, unwatched
        outcomes = dispatcher.crawl(portals)
    return _written(outcomes, output, setup.workspace)


def deploy(
    nodes: Sequence[str],
    portals: Sequence[Portal] = (),
    files: Sequence[Path] = (),
    modules: Sequence[str] = (),
) -> None:
    """Put the project on Scrapyd nodes, with these portals and one's own files and modules."""
    from ontocrawl.nodes.client import ScrapydNode
    from ontocrawl.nodes.egg import write_egg
    from ontocrawl.nodes.project import project_shipment
    from ontocrawl.nodes.shipping import shipment

    targets, module = list(map(ScrapydNode, nodes)), read_settings(_project(None)).settings_module
    for portal in portals:
        load_ontology(portal.ontology, portal.known)
    shipped = shipment(portals, files)
    if module and module != "ontocrawl.settings" and (project := project_settings()):
        shipped = project_shipment(project, portals, files)
    with TemporaryDirectory() as folder:
        write_egg(egg := Path(folder, "project.egg"), shipped, modules, settings=module)
        for node in targets:
            node.add_version(PROJECT, str(time.time_ns() // 10**6), egg)


def has_graph(outcomes: Sequence[Outcome]) -> bool:
    """Whether the outcomes may replace an earlier output without losing a portal's part of it."""
    is_whole = not any(each.lost_earlier_graph for each in outcomes)
    return is_whole and any(each.entities and not each.error for each in outcomes)


async def _one(given: dict[str, object], settings: GivenSettings, stop: threading.Event) -> Outcome:
    output = str(given.pop("output", None) or "")
    if workspace := given.pop("workspace", None):
        settings = {**(settings or {}), "ONTOCRAWL_WORKSPACE": str(workspace)}
    if (portal := portal_from(given)).query:
        return (await _search(portal, output, settings, False, stop)).outcome()
    return (await _crawl([portal], output, settings, lambda _: None, stop))[0]


def _graph(outcome: Outcome) -> Graph:
    if outcome.error:
        raise outcome.error
    if any(map(outcome.figures.get, ("missing", "stopped_by", "is_partial"))):
        logger.warning("The graph may be incomplete:\n%s", "\n".join(outcome.summary))
    return outcome.graph()


async def _crawl(
    portals: Sequence[Portal],
    output: File | None,
    settings: GivenSettings,
    on_page: OnPage,
    stop: threading.Event,
) -> list[Outcome]:
    project, portals = _project(settings), _checked(portals, output)
    runs: dict[Portal, PortalCrawl] = {}
    failures: dict[Portal, OntocrawlError] = {}
    for portal in portals:
        setup = replace(setup_for(portal, project), output=str(output or ""))
        try:
            runs[portal] = PortalCrawl(portal, setup)
        except OntocrawlError as error:
            failures[portal] = error
    if not runs:
        raise failures[portals[0]]
    await run_crawls(list(runs.values()), PortalSpider, project, stop, on_page)
    outcomes = {portal: run.outcome() for portal, run in runs.items()}
    for portal, failure in failures.items():
        outcomes[portal] = failed_outcome(portal, failure, setup)
        with suppress(OntocrawlError):  # it has its error already
            outcomes[portal].write_report(setup.workspace)
    return _written([outcomes[portal] for portal in portals], output, setup.workspace)


async def _search(
    portal: Portal,
    output: File | None,
    settings: GivenSettings,
    only_explain: bool,
    stop: threading.Event,
) -> Search:
    _checked([portal], output)
    project = _project(settings)
    run = Search(portal, setup_for(portal, project), only_explain=only_explain)
    await run_crawls([run], DeepWebSpider, project, stop)
    if output and not run.error and not only_explain:
        write_graph(Path(output), run.entities, [run.inputs.crop], evidence=portal.evidence)
    return run


def _checked(portals: Sequence[Portal], output: File | None) -> list[Portal]:
    """Check that the output can be written, and return the portals without duplicates."""
    if not portals:
        raise InputError("no portal was given")
    if output:
        inputs = [path for portal in portals for path in portal.input_files]
        check_output(Path(output), inputs, evidence=any(each.evidence for each in portals))
    return list({portal.key: portal for portal in portals}.values())


def _project(settings: GivenSettings) -> Settings:
    """Return the settings, over those of the enclosing Scrapy project so that its pipelines run."""
    project = project_settings() or Settings()
    project.setmodule("ontocrawl.settings", "addon")
    project.setdict(_NOT_FROM_THE_PROJECT, "project")
    project["FEEDS"].clear()
    project.setdict(dict(settings or {}), "cmdline")
    set_defaults(project)
    if {"LOG_LEVEL", "LOG_FILE"} & {*(settings or ())}:  # else the caller's logging stays as it is
        read_settings(project)
        configure_logging(project)
    return project


def _written(outcomes: list[Outcome], path: File | None, workspace: Path) -> list[Outcome]:
    if not has_graph(outcomes):
        return outcomes
    if path:
        crops = [each.crop for each in outcomes if each.crop]
        merged = join_portals([each.entities for each in outcomes], crops)
        for warning in merged.warnings:
            logger.info(warning)
        try:
            evidence = any(each.portal.evidence for each in outcomes)
            write_graph(Path(path), merged.entities, crops, evidence=evidence)
        except OntocrawlError as error:
            for outcome in outcomes:
                outcome.error = outcome.error or error
                with suppress(OntocrawlError):
                    outcome.write_report(workspace)
            raise
    for outcome in outcomes:
        outcome.mark_delivered(workspace)
    return outcomes
