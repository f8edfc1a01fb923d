"""A region as plain data: records with named fields."""

import re
from collections import Counter
from typing import Any

from ontocrawl.page.model import Region, Span, visible

_WORD = re.compile(r"\w")
Json = dict[str, Any]


def column_names(region: Region) -> list[str]:
    """Its header where a column has one, else the end of its path. No two are the same."""
    names: list[str] = []
    used: Counter[str] = Counter()
    for column in region.columns:
        name = column.header or "/".join(column.path.split("/")[-2:])
        used[name] += 1
        names.append(name if used[name] == 1 else f"{name} #{used[name]}")
    return names


def region_as_data(region: Region) -> Json:
    names = column_names(region)
    groups = {
        column.group: name
        for column, name in reversed(list(zip(region.columns, names, strict=True)))
    }
    records = []
    for record in region.records:
        fields: Json = {}
        items: dict[int, Json] = {}
        shown = set(visible(record.fields))
        for span in record.fields:
            if not (span.image or span.link or (span in shown and _WORD.search(span.text))):
                continue
            target = fields
            if span.item:
                if span.item not in items:
                    items[span.item] = {}
                    fields.setdefault(groups[region.columns[span.slot].group], []).append(
                        items[span.item]
                    )
                target = items[span.item]
            _put(target, names[span.slot], span)
        extras = {"headings": list(record.headings)} if record.headings else {}
        records.append(
            {"text": record.text, "fields": fields, **extras}
            | ({"parent": record.parent} if record.parent >= 0 else {})
        )
    return {"xpath": region.xpath, "records": records}


def _put(fields: Json, name: str, span: Span) -> None:
    value = {"text": span.text, "link": span.link, "image": span.image}
    if earlier := fields.get(name):
        value = value | earlier | {"text": f"{earlier.get('text', '')} {span.text}".strip()}
    fields[name] = {key: part for key, part in value.items() if part}
