"""The commands as Python functions, with no Scrapy project around them."""

import json
import logging
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from scrapy import signals
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.settings import Settings

from ontocrawl.crawl.fallback import failed_outcome
from ontocrawl.crawl.outcome import Outcome
from ontocrawl.crawl.portal import PortalCrawl
from ontocrawl.crawl.protocols import Crawl
from ontocrawl.crawl.search import Search
from ontocrawl.errors import OntocrawlError
from ontocrawl.graph.merging import join_portals
from ontocrawl.outputs import check_output, write_graph
from ontocrawl.portals import Portal
from ontocrawl.sources import load_ontology
from ontocrawl.spiders.checks import read_settings, setup_for
from ontocrawl.spiders.deepweb import DeepWebSpider
from ontocrawl.spiders.portal import PortalSpider
from ontocrawl.tools import evaluate, explain, export, merge, translate

__all__ = [
    "crawl",
    "crawl_on_nodes",
    "deploy",
    "evaluate",
    "explain",
    "export",
    "has_graph",
    "merge",
    "search",
    "translate",
]
PROJECT = "ontocrawl"
R = TypeVar("R", bound=Crawl)
logger = logging.getLogger(__name__)


def crawl(
    portals: Sequence[Portal],
    output: Path | None = None,
    settings: Mapping[str, object] | None = None,
    on_page: Callable[[PortalCrawl], None] = lambda _: None,
) -> list[Outcome]:
    """Crawl the portals side by side and write one graph. Scrapy allows this once in a process.

    If none can begin, that raises OntocrawlError. A portal that fails has its `error` set and
    takes part with its last good graph; if all fail, `output` is left alone.
    """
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
    _run_all(list(runs.values()), PortalSpider, project, on_page)
    outcomes = {portal: run.outcome() for portal, run in runs.items()}
    for portal, failure in failures.items():
        outcomes[portal] = failed_outcome(portal, failure, setup)
        with suppress(OntocrawlError):  # it has its error already
            outcomes[portal].write_report(setup.workspace)
    return _written([outcomes[portal] for portal in portals], output, setup.workspace)


def crawl_on_nodes(
    portals: Sequence[Portal],
    nodes: Sequence[str],
    output: Path | None = None,
    settings: Mapping[str, object] | None = None,
    tell: Callable[[str], None] = logger.info,
) -> list[Outcome]:
    """Like `crawl`, on Scrapyd nodes. The workspace here ends up as if the crawls had run here."""
    from ontocrawl.nodes.client import Node
    from ontocrawl.nodes.dispatch import Dispatcher
    from ontocrawl.nodes.egg import check_login

    setup, portals = read_settings(_project(settings)), _checked(portals, output)
    for portal in portals:
        check_login(portal)
    sent = {
        name: json.dumps(value) if isinstance(value, dict) else value
        for name, value in (settings or {}).items()
        if name not in ("ONTOCRAWL_WORKSPACE", "LOG_FILE", "FEEDS")
    }
    dispatcher = Dispatcher(list(map(Node, dict.fromkeys(nodes))), setup, sent, tell)
    return _written(dispatcher.crawl(portals), output, setup.workspace)


def deploy(
    nodes: Sequence[str],
    portals: Sequence[Portal] = (),
    files: Sequence[Path] = (),
    modules: Sequence[str] = (),
) -> None:
    """Put the project on Scrapyd nodes, with these portals and one's own files and modules."""
    from ontocrawl.nodes.client import Node
    from ontocrawl.nodes.egg import write_egg

    targets = list(map(Node, nodes))
    for portal in portals:
        load_ontology(portal.ontology, portal.known)
    with TemporaryDirectory() as folder:
        write_egg(egg := Path(folder, "project.egg"), portals, modules, files)
        for node in targets:
            node.add_version(PROJECT, str(time.time_ns() // 10**6), egg)


def search(
    portal: Portal,
    output: Path | None = None,
    settings: Mapping[str, object] | None = None,
    *,
    only_explain: bool = False,
) -> Search:
    """Put `portal.query` to its addresses, or harvest them. This too works once in a process."""
    _checked([portal], output)
    project = _project(settings)
    run = DeepWebSpider.open(portal, project, only_explain=only_explain)
    _run_all([run], DeepWebSpider, project, lambda _: None)
    if output and not run.error and not only_explain:
        write_graph(output, run.entities, [run.inputs.crop])
    return run


def has_graph(outcomes: Sequence[Outcome]) -> bool:
    """Whether these may replace an earlier output without losing a portal's part of it."""
    is_whole = not any(each.lost_earlier_graph for each in outcomes)
    return is_whole and any(each.entities and not each.error for each in outcomes)


def _checked(portals: Sequence[Portal], output: Path | None) -> list[Portal]:
    """Each portal once."""
    if output:
        check_output(output, [path for portal in portals for path in portal.input_files])
    return list({portal.key: portal for portal in portals}.values())


def _project(settings: Mapping[str, object] | None) -> Settings:
    project = Settings()
    project.setmodule("ontocrawl.settings", "project")
    project.setdict(dict(settings or {}), "cmdline")
    return project


def _run_all(
    runs: list[R], spider: type[PortalSpider], project: Settings, on_page: Callable[[R], None]
) -> None:
    process = AsyncCrawlerProcess(project)

    def page_arrived(spider: PortalSpider) -> None:
        on_page(next(run for run in runs if run is spider.crawl))

    tasks = []
    for run in runs:
        crawler = process.create_crawler(spider)
        crawler.signals.connect(page_arrived, signals.response_received)
        tasks.append(process.crawl(crawler, run))
    process.start()
    for run, task in zip(runs, tasks, strict=True):
        if not task.done() or task.cancelled():
            run.status.interrupted = True
            run.status.fail(OntocrawlError("stopped by force; run the same command again"))
        elif error := task.exception():
            run.status.fail(
                OntocrawlError(f"the crawl of {run.inputs.portal.url} could not start: {error}")
            )


def _written(outcomes: list[Outcome], path: Path | None, workspace: Path) -> list[Outcome]:
    if not has_graph(outcomes):
        return outcomes
    if path:
        crops = [each.crop for each in outcomes if each.crop]
        merged = join_portals([each.entities for each in outcomes], crops)
        for warning in merged.warnings:
            logger.info(warning)
        try:
            write_graph(path, merged.entities, crops)
        except OntocrawlError as error:
            for outcome in outcomes:
                outcome.error = outcome.error or error
                with suppress(OntocrawlError):
                    outcome.write_report(workspace)
            raise
    for outcome in outcomes:
        outcome.mark_delivered(workspace)
    return outcomes
