"""Scrapy item exporters for the finished graph (NECOW's OB´)."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any, ClassVar, Self

from scrapy.crawler import Crawler
from scrapy.exporters import BaseItemExporter

from ontocrawl.crawl.inputs import Inputs
from ontocrawl.crawl.status import Status
from ontocrawl.errors import InputError, OntocrawlError, StorageError
from ontocrawl.graph.rdf import FORMATS
from ontocrawl.graph.writers import Writer, writer_for
from ontocrawl.items import Entity
from ontocrawl.spiders.portal import spider_of


class EntityExporter(BaseItemExporter):
    extension: ClassVar[str]
    _writer: Writer

    def __init__(self, file: IO[bytes], inputs: Inputs, status: Status, **options: Any) -> None:
        super().__init__(dont_fail=True, **options)
        self._file, self._inputs, self._status = file, inputs, status

    @classmethod
    def from_crawler(cls, crawler: Crawler, file: IO[bytes], **options: Any) -> Self:
        spider = spider_of(crawler)
        return cls(file, spider.inputs, spider.status, **options)

    def start_exporting(self) -> None:
        with self._failing_the_crawl():
            crops, evidence = [self._inputs.crop], self._inputs.portal.evidence
            evidence = evidence and self.extension in FORMATS
            self._writer = writer_for(self._file, self.extension, crops, evidence=evidence)

    def export_item(self, item: Any) -> None:
        if not isinstance(item, Entity):
            remedy = "keep it from this feed with item_classes, and give it one of its own"
            self._status.fail(InputError(f"a {type(item).__name__} is no Entity; {remedy}"))
        if not self._status.error:
            with self._failing_the_crawl():
                self._writer.add(item)

    def finish_exporting(self) -> None:
        if not self._status.error:
            with self._failing_the_crawl():
                self._writer.finish()

    @contextmanager
    def _failing_the_crawl(self) -> Iterator[None]:
        """Turn an error into the crawl's failure. Scrapy would log it and keep the broken file."""
        try:
            yield
        except OntocrawlError as error:
            self._status.fail(error)
        except Exception as error:
            self._status.fail(StorageError(f"cannot write the .{self.extension} output: {error}"))


class TurtleExporter(EntityExporter):
    extension = "ttl"


class NTriplesExporter(EntityExporter):
    extension = "nt"


class NQuadsExporter(EntityExporter):
    extension = "nq"


class TrigExporter(EntityExporter):
    extension = "trig"


class JsonLdExporter(EntityExporter):
    extension = "jsonld"


class RdfXmlExporter(EntityExporter):
    extension = "rdf"


class JsonLinesExporter(EntityExporter):
    extension = "jsonl"


class CsvExporter(EntityExporter):
    extension = "csv"
