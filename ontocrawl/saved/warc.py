"""A site in a WARC file. Only the places of its records are held in memory."""

import logging
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any, NamedTuple

from warcio.archiveiterator import WARCIterator
from warcio.exceptions import ArchiveLoadFailed

from ontocrawl.errors import InputError
from ontocrawl.page.urls import is_web, page_key
from ontocrawl.saved.model import Reply

logger = logging.getLogger(__name__)
_UNDONE = ("content-encoding", "content-length", "transfer-encoding")
"""The headers that no longer hold once a body is unpacked."""


class _Capture(NamedTuple):
    url: str
    status: int
    is_html: bool
    head_at: int
    body_at: int
    """The offsets of the records with its headers and its body.

    A revisit has only the headers, and its body is that of an earlier record.
    """


class Warc:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._exact: dict[str, _Capture] = {}
        self._by_key: dict[str, _Capture] = {}
        try:
            with path.open("rb") as file:
                for capture in _captures_in(file):
                    for known, key in (
                        (self._exact, capture.url),
                        (self._by_key, page_key(capture.url)),
                    ):
                        if capture.status == 200 or key not in known:  # the latest good one
                            known[key] = capture
        except ArchiveLoadFailed as error:
            cause = " ".join(str(error).split())[:300]
            raise InputError(f"{path} is neither a folder nor a WARC file: {cause}") from None
        pages = ((key, x) for key, x in self._by_key.items() if x.status == 200 and x.is_html)
        self._unread = {key: capture.url for key, capture in pages}

    def __contains__(self, url: str) -> bool:
        return page_key(url.partition("#")[0]) in self._by_key

    def unread(self) -> list[str]:
        return list(self._unread.values())

    def read(self, url: str) -> Reply | None:
        key = page_key(url := url.partition("#")[0])
        if not (capture := self._exact.get(url) or self._by_key.get(key)):
            return None
        self._unread.pop(key, None)
        with self._path.open("rb") as file:
            headers = _headers_of(_record_at(file, capture.head_at))
            body = _record_at(file, capture.body_at).content_stream().read()
        return Reply(body, [x for x in headers if x[0].lower() not in _UNDONE], capture.status)


def _captures_in(file: IO[bytes]) -> Iterator[_Capture]:
    records, bodies, end = WARCIterator(file), dict[str, int](), 0
    for record in records:
        place = records.get_record_offset()
        if getattr(record.raw_stream, "limit", 0):
            break
        end = place + records.get_record_length()
        url = record.rec_headers.get_header("WARC-Target-URI", "")
        if record.rec_type not in ("response", "resource", "revisit") or not is_web(url):
            continue
        digest = record.rec_headers.get_header("WARC-Payload-Digest")
        if record.rec_type != "revisit":
            bodies[digest or url] = place
        status = record.http_headers.get_statuscode() if record.http_headers else "200"
        if status.isdecimal() and (body_at := bodies.get(digest or url)) is not None:
            kinds = (x for name, x in _headers_of(record) if name.lower() == "content-type")
            yield _Capture(url, int(status), "html" in next(kinds, "").lower(), place, body_at)
    file.seek(end)
    if file.read(100).strip():
        logger.warning("%s is cut off after %d bytes, so pages may be missing", file.name, end)


def _record_at(file: IO[bytes], place: int) -> Any:
    file.seek(place)
    return next(WARCIterator(file))


def _headers_of(record: Any) -> list[tuple[str, str]]:
    if record.http_headers:
        return list(record.http_headers.headers)
    return [("Content-Type", record.content_type or "")]
