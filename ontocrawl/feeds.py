"""Scrapy's file feeds, made safe: checked before the crawl, and replaced only on success."""

import logging
from pathlib import Path
from typing import IO, Any
from urllib.parse import urlparse

from scrapy import Spider
from scrapy.extensions.feedexport import FileFeedStorage
from scrapy.settings import BaseSettings

from ontocrawl.crawl.status import Status
from ontocrawl.errors import InputError, OntocrawlError
from ontocrawl.outputs import OutputFile

logger = logging.getLogger(__name__)


def check_feeds(settings: BaseSettings, inputs: list[Path]) -> None:
    for uri, options in settings.getdict("FEEDS").items():
        scheme = urlparse(str(uri)).scheme
        extension = options.get("format") or Path(str(uri)).suffix[1:]
        if extension not in settings.getwithbase("FEED_EXPORTERS"):
            raise InputError(f"unknown format {extension!r} for the output {uri}")
        if len(scheme) > 1 and scheme not in settings.getwithbase("FEED_STORAGES"):
            raise InputError(f"unknown storage {scheme!r} for the output {uri}")
        if scheme in ("", "file") and "%(" not in str(uri):
            storage = SafeFileStorage(str(uri), feed_options=options)
            storage.output.check(extension, inputs)
            if storage.write_mode == "ab" and Path(storage.path).is_file():
                logger.warning("-o adds to %s, whose old values stay; -O replaces it", uri)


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
