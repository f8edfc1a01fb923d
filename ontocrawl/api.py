"""The commands as Python functions, with no Scrapy project around them."""

import logging
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from scrapy import signals
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.settings import Settings

from ontocrawl.base_run import Run
from ontocrawl.errors import OntocrawlError
from ontocrawl.graph.merging import join_portals
from ontocrawl.outputs import check_output, write_graph
from ontocrawl.portals import Portal
from ontocrawl.run import PortalRun
from ontocrawl.search_run import SearchRun
from ontocrawl.spiders.deepweb import DeepWebSpider
from ontocrawl.spiders.portal import PortalSpider, open_portal
from ontocrawl.tools import evaluate, explain, export, merge, translate

__all__ = ["crawl", "evaluate", "explain", "export", "has_graph", "merge", "search", "translate"]
R = TypeVar("R", bound=Run)
logger = logging.getLogger(__name__)


def crawl(
    portals: Sequence[Portal],
    output: Path | None = None,
    settings: Mapping[str, object] | None = None,
    on_page: Callable[[PortalRun], None] = lambda _: None,
) -> list[PortalRun]:
    """Crawl the portals side by side and write one graph. Scrapy allows this once in a process.

    Bad input raises OntocrawlError before any page is fetched. A portal that fails later has its
    `error` set and takes part with its last good graph; if all fail, `output` is left alone.
    """
    if output:
        check_output(output, [path for portal in portals for path in portal.input_files])
    project = _project(settings)
    portals = list({portal.key: portal for portal in portals}.values())
    runs = [open_portal(portal, project) for portal in portals]
    _run_all(runs, PortalSpider, project, on_page)
    if output and has_graph(runs):
        _write(runs, output)
    return runs


def search(
    portal: Portal,
    output: Path | None = None,
    settings: Mapping[str, object] | None = None,
    *,
    only_explain: bool = False,
) -> SearchRun:
    """Put `portal.query` to its addresses, or harvest them. This too works once in a process."""
    if output:
        check_output(output, portal.input_files)
    project = _project(settings)
    run = DeepWebSpider.open_run(portal, project, only_explain=only_explain)
    _run_all([run], DeepWebSpider, project, lambda _: None)
    if output and not run.error and not only_explain:
        write_graph(output, run.entities, [run.crop])
    return run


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
        on_page(next(run for run in runs if run is spider.run))

    tasks = []
    for run in runs:
        crawler = process.create_crawler(spider)
        crawler.signals.connect(page_arrived, signals.response_received)
        tasks.append(process.crawl(crawler, run))
    process.start()
    for run, task in zip(runs, tasks, strict=True):
        if not task.done() or task.cancelled():
            run.interrupted = True
            run.fail(OntocrawlError("stopped by force; run the same command again"))
        elif error := task.exception():
            run.fail(OntocrawlError(f"the crawl of {run.portal.url} could not start: {error}"))


def has_graph(runs: list[PortalRun]) -> bool:
    """Whether these runs may replace an earlier output without losing a portal's part of it."""
    return not all(run.error for run in runs) and not any(run.lost_earlier_graph for run in runs)


def _write(runs: list[PortalRun], path: Path) -> None:
    crops = [run.crop for run in runs]
    merged = join_portals([run.entities for run in runs], crops)
    for warning in merged.warnings:
        logger.info(warning)
    write_graph(path, merged.entities, crops)
