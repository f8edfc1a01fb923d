"""Facts that must be kept until a whole site has been read, compressed."""

import zlib
from collections.abc import Iterator, Sequence

import msgspec

from ontocrawl.site.model import Fact

_DECODER = msgspec.msgpack.Decoder(list[Fact])


class PackedFacts:
    __slots__ = ("_data",)

    def __init__(self, facts: Sequence[Fact]) -> None:
        self._data = zlib.compress(msgspec.msgpack.encode(facts), 1)

    def __iter__(self) -> Iterator[Fact]:
        return iter(_DECODER.decode(zlib.decompress(self._data)))
