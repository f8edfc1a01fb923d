"""Facts that must be kept until a whole site has been read, on disk."""

import sqlite3
import weakref
from collections.abc import Iterator, Sequence

import msgspec

from ontocrawl.errors import StorageError
from ontocrawl.site.fact_model import Fact

_DECODER = msgspec.msgpack.Decoder(list[Fact])


class FactFile:
    """A temporary database, which goes when the last of its facts is let go."""

    def __init__(self) -> None:
        self._db = sqlite3.connect("", check_same_thread=False)
        self._db.execute("CREATE TABLE facts (data BLOB)")
        weakref.finalize(self, self._db.close)

    def put(self, facts: Sequence[Fact]) -> "FiledFacts":
        try:
            added = self._db.execute(
                "INSERT INTO facts VALUES (?)", [msgspec.msgpack.encode(facts)]
            )
        except sqlite3.Error as error:
            raise StorageError(f"cannot write a temporary file: {error}") from None
        return FiledFacts(self, added.lastrowid or 0)

    def get(self, number: int) -> list[Fact]:
        (data,) = self._db.execute("SELECT data FROM facts WHERE rowid = ?", [number]).fetchone()
        return _DECODER.decode(data)


class FiledFacts:
    __slots__ = "_file", "_number"

    def __init__(self, file: FactFile, number: int) -> None:
        self._file, self._number = file, number

    def __iter__(self) -> Iterator[Fact]:
        return iter(self._file.get(self._number))
