"""JSON Lines as the translator's records: each item of a nested list is a child slot."""

import difflib
import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path

from ontocrawl.errors import InputError
from ontocrawl.graph.translation.model import DATUM, ConfigurationError, Location, Slot
from ontocrawl.graph.wrappers.mapfile import ModelPath, RecordMap
from ontocrawl.inputs import read_text
from ontocrawl.json_data import Json

_ROOT = "."
"""The label of the root slot. Any other's is the dotted path of its list."""


def read_records(path: Path) -> dict[int, Json]:
    """Read a file of JSON Lines, and return its records by line number."""
    records = {}
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if line.strip():
            problem = f"{path}, line {number}: each line must be one JSON object"
            try:
                records[number] = json.loads(line, parse_float=Decimal, parse_int=Decimal)
            except (ValueError, ArithmeticError, RecursionError) as error:
                raise InputError(f"{problem} ({getattr(error, 'msg', 'too large')})") from None
            if not isinstance(records[number], dict):
                raise InputError(problem)
    if not records:
        raise InputError(f"{path} holds no records")
    return records


class RecordLayout:
    """The location map that follows from a map file and from where the records have lists."""

    def __init__(self, record_map: RecordMap, records: list[Json]) -> None:
        self._seen: set[str] = set()
        self._lists: set[str] = set()
        for record in records:
            self._survey(record)
        fields = record_map.fields
        self._slots = self._slot_labels(fields)
        self._fields: dict[str, list[str]] = defaultdict(list)
        self.locations: dict[ModelPath, Location] = {}
        for path, name in fields.items():
            label = name if name in self._slots else self._slot_around(name)
            self._fields[label].append(name)
            self.locations[path] = Location(label, len(self._fields[label]))
        self._children: dict[str, list[str]] = defaultdict(list)
        for label in sorted(self._slots):
            self._children[self._slot_around(label)].append(label)
        if _ROOT not in self._fields and len(self._children[_ROOT]) > 1:
            # Only the record itself says that its lists are about one thing.
            self._fields[_ROOT].append("")
            self.locations[(("", DATUM),)] = Location(_ROOT, 1)

    def absent_fields(self) -> dict[str, str]:
        """Return the mapped fields that no record has, each with the nearest that one has."""
        mapped = {name for names in self._fields.values() for name in names} - {""}
        return {
            name: "".join(difflib.get_close_matches(name, sorted(self._seen - mapped), 1))
            for name in sorted(mapped - self._seen)
        }

    def slots(self, item: object, label: str = _ROOT) -> list[Slot]:
        """Return the item as a slot; or its children, if none of its own fields is mapped."""
        children = [
            slot
            for child in self._children[label]
            for each in _values_at(item, child, label)
            for slot in self.slots(each, child)
        ]
        if label not in self._fields:
            return children
        attributes = []
        for name in self._fields[label]:
            values = list(_values_at(item, name, label)) if name else []
            if inner := next((value for value in values if isinstance(value, dict)), None):
                raise ConfigurationError(
                    f"{name} is a slot, not an attribute; "
                    f"map its fields, such as {name}.{next(iter(inner))}"
                )
            attributes.append(values)
        return [Slot(label, attributes, children)]

    def _survey(self, record: Json) -> None:
        waiting: list[tuple[object, str]] = [(record, "")]
        while waiting:
            value, name = waiting.pop()
            self._seen.add(name)
            if isinstance(value, list):
                self._lists.add(name)
                waiting += ((each, name) for each in value)
            elif isinstance(value, dict):
                waiting += ((each, f"{name}.{k}" if name else k) for k, each in value.items())

    def _slot_labels(self, fields: dict[ModelPath, str]) -> set[str]:
        """Return the lists of objects, and of values that stand for objects, as authors do."""
        around = {name[:n] for name in fields.values() for n, c in enumerate(name) if c == "."}
        owners = Counter(
            owner for owner, _ in {(p[:n], f) for p, f in fields.items() for n in range(1, len(p))}
        )
        alone = {name for path, name in fields.items() if owners[path[:-1]] == 1}
        return (around | alone) & self._lists

    def _slot_around(self, name: str) -> str:
        around = (label for label in self._slots if name.startswith(label + "."))
        return max(around, key=len, default=_ROOT)


def _values_at(value: object, name: str, at: str) -> Iterator[object]:
    """Yield the values of the field `name` within `value`, which is that of the field `at`."""
    if isinstance(value, list):
        for each in value:
            yield from _values_at(each, name, at)
    elif value is None or value == "" or value == {}:
        return
    elif at == name:
        yield value
    elif isinstance(value, dict):
        for key, inner in value.items():  # a key may itself hold a dot
            below = key if at == _ROOT else f"{at}.{key}"
            if name == below or name.startswith(below + "."):
                yield from _values_at(inner, name, below)
    else:
        raise ConfigurationError(
            f'the slot {at} must hold objects, since {name} is mapped, but it has "{value!s:.40}"'
        )
