"""The writer for each output format."""

import csv
import io
import json
from collections.abc import Iterable, Sequence
from typing import IO, Protocol

from ontocrawl.errors import InputError
from ontocrawl.graph.rdf import FORMATS, RdfWriter
from ontocrawl.graph.rows import FIRST_COLUMNS, LAST_COLUMNS, FlatRow, as_cell, as_row, short_names
from ontocrawl.items import Entity
from ontocrawl.ontology.crop import Crop

EXTENSIONS = (*FORMATS, "jsonl", "csv")
APPENDABLE = ("ttl", "nt", "nq", "trig", "jsonl", "jsonlines", "jl")
"""Formats in which two documents, one after the other, are still one."""


class Writer(Protocol):
    def add(self, entity: Entity) -> None: ...

    def finish(self) -> None: ...


def check_evidence(extension: str) -> None:
    if extension not in FORMATS:
        raise InputError(
            f"evidence is written as RDF, which .{extension} is not; "
            f"use one of .{', .'.join(FORMATS)}"
        )


def writer_for(
    file: IO[bytes], extension: str, crops: Sequence[Crop], *, evidence: bool = False
) -> Writer:
    if evidence:
        check_evidence(extension)
    if extension in FORMATS:
        return RdfWriter(file, extension, crops, evidence=evidence)
    names = short_names(p for crop in crops for p in crop.properties.values())
    names |= short_names(cls for crop in crops for cls in crop.classes.values())
    return _CsvWriter(file, names) if extension == "csv" else _JsonLinesWriter(file, names)


def write_entities(
    file: IO[bytes],
    extension: str,
    entities: Iterable[Entity],
    crops: Sequence[Crop],
    *,
    evidence: bool = False,
) -> None:
    writer = writer_for(file, extension, crops, evidence=evidence)
    for entity in entities:
        writer.add(entity)
    writer.finish()


class _JsonLinesWriter:
    def __init__(self, file: IO[bytes], names: dict[str, str]) -> None:
        self._file, self._names = file, names

    def add(self, entity: Entity) -> None:
        line = json.dumps(as_row(entity, self._names), ensure_ascii=False)
        self._file.write(line.encode(errors="replace") + b"\n")

    def finish(self) -> None:
        pass


class _CsvWriter:
    """Writes CSV at the end, since the header holds only the properties that are used."""

    def __init__(self, file: IO[bytes], names: dict[str, str]) -> None:
        self._file, self._names = file, names
        self._rows: list[FlatRow] = []

    def add(self, entity: Entity) -> None:
        self._rows.append(as_row(entity, self._names))

    def finish(self) -> None:
        used = {name for row in self._rows for name in row} - {*FIRST_COLUMNS, *LAST_COLUMNS}
        columns = [*FIRST_COLUMNS, *sorted(used), *LAST_COLUMNS]
        header: FlatRow = {name: name for name in columns}
        for row in (header, *self._rows):
            csv.writer(line := io.StringIO()).writerow(as_cell(row.get(c, "")) for c in columns)
            self._file.write(line.getvalue().encode(errors="replace"))
