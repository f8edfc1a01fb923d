"""How observations and entities are written into the database."""

import json
import zlib
from itertools import starmap
from typing import Any

from ontocrawl.items import Attribute, Entity, Relation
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
    rest = page.embedded, page.meta, page.declared_language, list(page.steps.items())
    data = json.dumps([*parts, regions, *rest], separators=(",", ":"))
    return zlib.compress(data.encode(), 1)


def unpack_observation(data: bytes) -> Observation:
    parts = json.loads(zlib.decompress(data))
    url, title, locale, spans, links, regions, embedded, meta, declared = parts[:9]
    steps = parts[9] if parts[9:] else ()  # version 1 of the store has none
    return Observation(
        url,
        title,
        locale,
        list(starmap(shared_span, spans)),
        list(starmap(shared_link, links)),
        [_region(*region) for region in regions],
        tuple(embedded),
        meta,
        declared,
        {slot: shared_step(*step) for slot, step in steps},
    )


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


def pack_entity(entity: Entity) -> str:
    return json.dumps(
        entity, default=lambda item: {name: getattr(item, name) for name in item.__slots__}
    )


def unpack_entity(data: str) -> Entity:
    fields = json.loads(data)
    fields["attributes"] = [Attribute(**each) for each in fields["attributes"]]
    fields["relations"] = [Relation(**each) for each in fields["relations"]]
    return Entity(**fields)
