"""Crawl from Python, with no Scrapy project around it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from scrapy import signals
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.settings import Settings

from ontocrawl.errors import InputError, OntocrawlError
from ontocrawl.graph.writers import EXTENSIONS, writer_for
from ontocrawl.items import Entity
from ontocrawl.outputs import OutputFile
from ontocrawl.portals import Portal
from ontocrawl.run import PortalRun
from ontocrawl.spiders.portal import PortalSpider, open_run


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
        if output.suffix[1:].lower() not in EXTENSIONS:
            raise InputError(f"{output} must end in one of .{', .'.join(EXTENSIONS)}")
        inputs = [path for portal in portals for path in portal.input_files]
        OutputFile(output).check(output.suffix[1:], inputs)
    project = Settings()
    project.setmodule("ontocrawl.settings", "project")
    project.setdict(dict(settings or {}), "cmdline")
    runs = [open_run(portal, project) for portal in portals]
    process = AsyncCrawlerProcess(project)

    def page_arrived(spider: PortalSpider) -> None:
        on_page(spider.run)

    tasks = []
    for run in runs:
        crawler = process.create_crawler(PortalSpider)
        crawler.signals.connect(page_arrived, signals.response_received)
        tasks.append(process.crawl(crawler, run))
    process.start()
    for run, task in zip(runs, tasks, strict=True):
        if not task.done() or task.cancelled():
            run.interrupted = True
            run.fail(OntocrawlError("stopped by force; the same command resumes"))
        elif error := task.exception():
            run.fail(OntocrawlError(f"the crawl of {run.portal.url} could not start: {error}"))
    if output and not all(run.error for run in runs):
        _write(runs, output)
    return runs


def _write(runs: list[PortalRun], path: Path) -> None:
    output = OutputFile(path)
    file, complete = output.open(), False
    try:
        with output.failures():
            writer = writer_for(file, path.suffix[1:].lower(), [run.crop for run in runs])
            for entity in _one_for_each_iri(runs):
                writer.add(entity)
            writer.finish()
        complete = True
    finally:
        output.close(file, keep=complete)


def _one_for_each_iri(runs: list[PortalRun]) -> Iterable[Entity]:
    """Portals may find the same known thing; it keeps the first one's class, name and values."""
    entities: dict[str, Entity] = {}
    for entity in (entity for run in runs for entity in run.entities):
        if first := entities.get(entity.iri):
            stated = {attribute.property for attribute in first.attributes}
            entity = replace(
                first,
                attributes=first.attributes
                + [a for a in entity.attributes if a.property not in stated],
                relations=first.relations + entity.relations,
                sources=first.sources + entity.sources,
            )
        entities[entity.iri] = entity
    return entities.values()
