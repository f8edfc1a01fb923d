"""How observations and entities are written into the database."""

import json
import zlib
from itertools import starmap
from typing import Any

from ontocrawl.items import Attribute, Entity, Evidence, Relation
from ontocrawl.memo import remembered
from ontocrawl.page.model import (
    Observation,
    Record,
    Region,
    shared_column,
    shared_link,
    shared_span,
    shared_step,
)


def pack_observation(page: Observation) -> bytes:
    regions = [(r.xpath, r.score, r.place, r.template, r.columns, r.records) for r in page.regions]
    parts = page.url, page.title, page.locale, page.spans, page.links
    rest = page.embedded, page.meta, page.declared_language
    layout = list(page.steps.items()), list(page.headers.items()), list(page.stamps.items())
    directives = page.robots, page.canonical
    data = json.dumps([*parts, regions, *rest, *layout, *directives], separators=(",", ":"))
    return zlib.compress(data.encode(), 1)


def unpack_observation(data: bytes) -> Observation:
    parts = json.loads(zlib.decompress(data))
    url, title, locale, spans, links, regions, embedded, meta, declared = parts[:9]
    regions = [_region(*region) for region in regions]
    # Version 1 of the store has no steps, and has headers only in its lists.
    steps, headers, stamps, robots, canonical = (*parts[9:], *[None] * 5)[:5]
    return Observation(
        url,
        title,
        locale,
        list(starmap(shared_span, spans)),
        list(starmap(shared_link, links)),
        regions,
        tuple(embedded),
        meta,
        declared,
        {slot: shared_step(*step) for slot, step in steps or ()},
        _headers_in(regions) if headers is None else dict(headers),
        dict(stamps or ()),
        tuple(robots or ()),
        canonical or "",
    )


def _headers_in(regions: list[Region]) -> dict[int, str]:
    return {
        field.line: header
        for region in reversed(regions)
        for record in region.records
        for field in record.fields
        if (header := region.columns[field.slot].header)
    }


def _region(
    xpath: str, score: float, place: int, template: int, columns: list[Any], records: list[Any]
) -> Region:
    return Region(
        xpath,
        score,
        place,
        template,
        tuple(starmap(shared_column, columns)),
        [
            Record(start, end, tuple(starmap(shared_span, fields)), tuple(headings), parent)
            for start, end, fields, headings, parent in records
        ],
    )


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
