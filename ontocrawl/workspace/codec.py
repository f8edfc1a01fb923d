"""How observations and entities are written into the database."""

import json
import zlib
from itertools import starmap
from typing import Any, NamedTuple

import msgspec
from msgspec import Raw

from ontocrawl.items import Attribute, Entity, Evidence, Relation
from ontocrawl.memo import remembered
from ontocrawl.page.model import Link, Observation, Record, Region, RegionColumn, SlotStep, Span


class _Packed(NamedTuple):
    """An observation as a JSON array. Version 1 of the store has the first nine parts only."""

    url: str
    title: str
    locale: str
    spans: list[Span]
    links: list[Link]
    regions: list[tuple[str, float, int, int, tuple[RegionColumn, ...], list[Record]]]
    embedded: Raw
    meta: Raw
    """`embedded` and `meta` stay raw: only Python's own JSON can hold, say, half a character."""
    declared_language: str
    steps: list[tuple[int, SlotStep]] | None = None
    headers: list[tuple[int, str]] | None = None
    stamps: list[tuple[int, str]] | None = None
    robots: tuple[str, ...] = ()
    canonical: str = ""


_DECODER = msgspec.json.Decoder(_Packed, strict=False)


def pack_observation(page: Observation) -> bytes:
    regions = [(r.xpath, r.score, r.place, r.template, r.columns, r.records) for r in page.regions]
    parts = page.url, page.title, page.locale, page.spans, page.links, regions
    loose = (Raw(json.dumps(each)) for each in (page.embedded, page.meta))
    layout = list(page.steps.items()), list(page.headers.items()), list(page.stamps.items())
    rest = page.declared_language, *layout, page.robots, page.canonical
    return zlib.compress(msgspec.json.encode([*parts, *loose, *rest]), 1)


def unpack_observation(data: bytes) -> Observation:
    page = _DECODER.decode(zlib.decompress(data))
    regions = list(starmap(Region, page.regions))
    embedded, meta = (json.loads(bytes(each)) for each in (page.embedded, page.meta))
    return Observation(
        *page[:5],
        regions,
        tuple(embedded),
        meta,
        page.declared_language,
        dict(page.steps or ()),
        _headers_in(regions) if page.headers is None else dict(page.headers),
        dict(page.stamps or ()),
        page.robots,
        page.canonical,
    )


def _headers_in(regions: list[Region]) -> dict[int, str]:
    return {
        field.line: header
        for region in reversed(regions)
        for record in region.records
        for field in record.fields
        if (header := region.columns[field.slot].header)
    }


def pack_text(text: str) -> bytes:
    return zlib.compress(text.encode(errors="replace"), 1)


def unpack_text(data: bytes) -> str:
    return zlib.decompress(data).decode()


def pack_entity(entity: Entity) -> str:
    return json.dumps(entity, default=_fields_of, separators=(",", ":"))


def _fields_of(item: Any) -> object:
    if isinstance(item, Evidence):
        return item.by, item.name, item.confidence, item.time
    return {name: getattr(item, name) for name in item.__slots__}


def unpack_entity(data: str) -> Entity:
    fields = json.loads(data)
    for name, kind in (("attributes", Attribute), ("relations", Relation), ("grounds", Attribute)):
        for each in (statements := fields.get(name, ())):
            each["evidence"] = _evidence(*map(tuple, each.get("evidence", ())))
        fields[name] = [kind(**each) for each in statements]
    return Entity(**fields)


@remembered
def _evidence(*rows: tuple[Any, ...]) -> tuple[Evidence, ...]:
    return tuple(starmap(Evidence, rows))
