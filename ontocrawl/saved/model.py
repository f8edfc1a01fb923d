"""What a folder and a WARC file both offer."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol


class Reply(NamedTuple):
    body: bytes
    headers: Sequence[tuple[str, str]] = ()
    status: int = 200


class SavedPages(Protocol):
    def __contains__(self, url: str) -> bool: ...

    def unread(self) -> list[str]:
        """The addresses of the HTML pages that have not been asked for, the start page first."""

    def read(self, url: str) -> Reply | None: ...
