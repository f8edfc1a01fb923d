"""A region as plain data: records with named fields."""

import re
from collections import Counter, defaultdict
from itertools import groupby

from ontocrawl.json_data import Json
from ontocrawl.page.model import Record, Region, Span, text_of, visible

_PUNCTUATION = re.compile(r"[\s.,;:|/·•()\[\]–—-]*")


def _field_names(region: Region) -> list[str]:
    """Name each column by its header or label, or else by the end of its path."""
    names: dict[object, str] = {}
    used: Counter[str] = Counter()
    for column in region.columns:
        if (key := column.header or column.label or column) not in names:
            name = key if isinstance(key, str) else "/".join(column.path.split("/")[-2:])
            used[name] += 1
            names[key] = name if used[name] == 1 else f"{name} #{used[name]}"
    return [names[column.header or column.label or column] for column in region.columns]


def region_as_data(region: Region) -> Json:
    names = _field_names(region)
    groups: dict[str, str] = {}
    for column, name in zip(region.columns, names, strict=True):
        groups.setdefault(column.group, name)
    records = []
    for record in region.records:
        data: Json = {"text": record.text, "fields": _fields(region, record, names, groups)}
        if record.headings:
            data["headings"] = list(record.headings)
        if record.parent >= 0:
            data["parent"] = record.parent
        records.append(data)
    return {"xpath": region.xpath, "score": round(region.score, 1), "records": records}


def _fields(region: Region, record: Record, names: list[str], groups: dict[str, str]) -> Json:
    parts: dict[str, list[Span]] = defaultdict(list)
    shown = set(visible(record.fields))
    for span in record.fields:
        column = region.columns[span.slot]
        is_content = span in shown and not column.is_label and not _PUNCTUATION.fullmatch(span.text)
        if span.image or span.link or is_content:
            is_named = column.header or column.label
            parts[groups[column.group] if span.item and not is_named else names[span.slot]].append(
                span
            )
    fields: Json = {}
    for name, spans in parts.items():
        if any(span.item for span in spans):
            items = (list(item) for _, item in groupby(spans, key=lambda span: span.item))
            fields[name] = [_child_slot(item, names) for item in items]
        elif len({span.link for span in spans} - {""}) > 1:
            fields[name] = [{name: _value([span])} for span in spans]
        else:
            fields[name] = _value(spans)
    return fields


def _child_slot(spans: list[Span], names: list[str]) -> Json:
    runs = groupby(spans, key=lambda span: names[span.slot])
    return {name: _value(list(run)) for name, run in runs}


def _value(spans: list[Span]) -> Json:
    value = {
        "text": text_of(spans) or spans[0].text,
        "link": next((span.link for span in spans if span.link), ""),
        "image": next((span.image for span in spans if span.image), ""),
    }
    return {key: part for key, part in value.items() if part}
