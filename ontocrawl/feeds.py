"""Scrapy's feeds, made safe: checked before the crawl, and replaced only on success."""

import logging
from pathlib import Path
from typing import IO, Any
from urllib.parse import urlparse

from scrapy import Spider
from scrapy.extensions.feedexport import FileFeedStorage
from scrapy.settings import BaseSettings
from scrapy.utils.misc import load_object

from ontocrawl.crawl.status import Status
from ontocrawl.errors import InputError, OntocrawlError
from ontocrawl.graph.rdf import FORMATS
from ontocrawl.graph.writers import check_evidence
from ontocrawl.outputs import OutputFile

logger = logging.getLogger(__name__)


def check_feeds(settings: BaseSettings, inputs: list[Path], *, evidence: bool) -> None:
    feeds = settings.getdict("FEEDS")
    extensions = [x.get("format") or Path(str(uri)).suffix[1:] for uri, x in feeds.items()]
    if evidence and extensions and FORMATS.keys().isdisjoint(extensions):
        check_evidence(extensions[0])
    for (uri, options), extension in zip(feeds.items(), extensions, strict=True):
        scheme = urlparse(str(uri)).scheme
        if extension not in settings.getwithbase("FEED_EXPORTERS"):
            raise InputError(f"unknown format {extension!r} for the output {uri}")
        if len(scheme) > 1 and scheme not in settings.getwithbase("FEED_STORAGES"):
            raise InputError(f"unknown storage {scheme!r} for the output {uri}")
        if scheme in ("", "file") and "%(" not in str(uri):
            usual = {} if "overwrite" in options else {"mode": settings["FEED_MODE"]}
            storage = SafeFileStorage(str(uri), feed_options=usual | options)
            storage.output.check(extension, inputs)
            if storage.write_mode == "xb" and Path(storage.path).exists():
                raise InputError(f"{uri} exists, and its feed's mode is create; -O replaces it")
            if storage.write_mode == "ab" and Path(storage.path).is_file():
                logger.warning("-o adds to %s, whose old values stay; -O replaces it", uri)


def guard_storages(settings: BaseSettings) -> dict[str, type]:
    """Return feed storages, by scheme, that store nothing once the crawl has failed."""
    guarded: dict[str, type] = {}
    for scheme in {urlparse(str(uri)).scheme for uri in settings.getdict("FEEDS")}:
        if path := settings.getwithbase("FEED_STORAGES").get(scheme):
            storage = load_object(path)
            own = type(storage.__name__, (_OnlyOnSuccess, storage), {})
            guarded[scheme] = SafeFileStorage if storage is FileFeedStorage else own
    return guarded


class _OnlyOnSuccess:
    def open(self, spider: Spider) -> Any:
        self._status: Status = spider.status  # type: ignore[attr-defined]
        return super().open(spider)  # type: ignore[misc]

    def store(self, file: IO[bytes]) -> Any:
        return None if self._status.error else super().store(file)  # type: ignore[misc]


class SafeFileStorage(FileFeedStorage):
    _status: Status

    def __init__(self, uri: str, *, feed_options: dict[str, Any] | None = None) -> None:
        super().__init__(uri, feed_options=feed_options)
        self.output = OutputFile(Path(self.path), append=self.write_mode == "ab")

    def open(self, spider: Spider) -> IO[bytes]:
        self._status = spider.status  # type: ignore[attr-defined]
        try:
            return self.output.open()
        except OntocrawlError as error:
            self._status.fail(error)
            raise

    def store(self, file: IO[bytes]) -> None:
        try:
            self.output.close(file, keep=not self._status.error)
        except OntocrawlError as error:
            self._status.fail(error)
