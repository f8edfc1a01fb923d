"""How observations and entities are written into the database."""

import json
import zlib
from typing import Any

from ontocrawl.items import Attribute, Entity, Relation
from ontocrawl.page.model import Column, Link, Observation, Record, Region, Span


def pack_observation(page: Observation) -> bytes:
    regions = [(r.xpath, r.score, r.place, r.template, r.columns, r.records) for r in page.regions]
    parts = page.url, page.title, page.locale, page.spans, page.links
    data = json.dumps(
        [*parts, regions, page.embedded, page.meta, page.declared_language], separators=(",", ":")
    )
    return zlib.compress(data.encode(), 1)


def unpack_observation(data: bytes) -> Observation:
    url, title, locale, spans, links, regions, *rest = json.loads(zlib.decompress(data))
    return Observation(
        url,
        title,
        locale,
        list(map(Span._make, spans)),
        list(map(Link._make, links)),
        [_region(*region) for region in regions],
        *rest,
    )


def _region(
    xpath: str, score: float, place: int, template: int, columns: list[Any], records: list[Any]
) -> Region:
    return Region(
        xpath,
        score,
        place,
        template,
        list(map(Column._make, columns)),
        [
            Record(start, end, list(map(Span._make, fields)), tuple(headings), parent)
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
