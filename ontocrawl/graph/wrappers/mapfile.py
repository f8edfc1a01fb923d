"""The map file: which field of a record goes to which path through the ontology."""

import difflib
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ontocrawl.errors import InputError, check_names
from ontocrawl.graph.iris import BASE_IRI
from ontocrawl.graph.translation.model import DATUM, ModelStep
from ontocrawl.inputs import read_toml
from ontocrawl.ontology.lookup import find_class
from ontocrawl.ontology.model import Property, local_name
from ontocrawl.text.vocabulary import Vocabulary

LABEL, ALT_LABEL, ID, SOURCE = SPECIAL = "label", "altLabel", "@id", "@source"
"""What any object can have, whatever the ontology's properties are."""
_KEYS = ("class", "locale", "base", "fields")
_STEP = re.compile(r"(<[^<>]+>|[^<>/\[\]]+)(?:\[([^\[\]]+)\])?")
_PATH = re.compile(rf"{_STEP.pattern}(?:/{_STEP.pattern})*")
_LOCALE = re.compile(r"[a-z]{2}(-[A-Z]{2})?")
ModelPath = tuple[ModelStep, ...]


@dataclass
class RecordMap:
    cls: str
    fields: dict[ModelPath, str]
    """For each data vertex, the dotted path of the field that fills it."""
    locale: str
    base: str


def read_map(path: Path, vocabulary: Vocabulary) -> RecordMap:
    data = read_toml(path)
    try:
        return _record_map(data, vocabulary)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _record_map(data: dict[str, Any], vocabulary: Vocabulary) -> RecordMap:
    check_names(data, _KEYS, "key")
    if not isinstance(data.get("class"), str):
        raise InputError('name the class of the records, as in class = "Book"')
    if not isinstance(data.get("fields"), dict) or not (given := list(_flat(data["fields"]))):
        raise InputError('it needs a [fields] table, with lines such as title = "label"')
    locale, base = str(data.get("locale", "en")), str(data.get("base", "urn:ontocrawl:records:"))
    if not _LOCALE.fullmatch(locale):
        raise InputError(f"write the locale like pt or en-GB, not {locale!r}")
    if not BASE_IRI.fullmatch(base):
        raise InputError(f"base must be an IRI ending in / # or :, not {base!r}")
    cls = find_class(vocabulary.ontology, data["class"])
    fields: dict[ModelPath, str] = {}
    for name, target in given:
        try:
            steps = _path(target, cls, vocabulary)
        except InputError as error:
            raise InputError(f"field {name}: {error}") from None
        if fields.setdefault(steps, name) != name:
            raise InputError(
                f"the vertex {target} can be filled by one field only, "
                f"but both {fields[steps]} and {name} are mapped to it"
            )
    return RecordMap(cls, fields, locale, base)


def _flat(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, object]]:
    """Yield each dotted key with its value. TOML reads one without quotes as nested tables."""
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flat(value, f"{prefix}{key}.")
        else:
            yield from ((prefix + key, v) for v in (value if isinstance(value, list) else [value]))


def _path(text: object, cls: str, vocabulary: Vocabulary) -> ModelPath:
    if not isinstance(text, str) or not _PATH.fullmatch(text):
        raise InputError(f'write a path of properties like "address/city/label", not {text!r}')
    ontology = vocabulary.ontology
    written = [(name.strip(), target) for name, target in _STEP.findall(text)]
    steps: list[ModelStep] = []
    for number, (name, target) in enumerate(written, 1):
        is_last = number == len(written)
        if name in SPECIAL:
            if not is_last or target:
                raise InputError(f"nothing can follow {name}")
            return *steps, (name, DATUM)
        prop = _property(name, cls, vocabulary)
        if is_last and not target and _takes_values(prop, vocabulary):
            return *steps, (prop.iri, DATUM)
        if not prop.takes_things:
            raise InputError(f"{name} takes a literal, so nothing can follow it")
        value = find_class(ontology, target) if target else _only_range(prop, name, cls, vocabulary)
        if not ontology.allows(prop, cls, value):
            raise InputError(f"{name} cannot lead from {local_name(cls)} to {local_name(value)}")
        steps.append((prop.iri, cls := value))
    return *steps, (LABEL, DATUM)


def _takes_values(prop: Property, vocabulary: Vocabulary) -> bool:
    """Tell whether a property takes literals, listed members or addresses, and no named objects."""
    is_address = vocabulary.takes_addresses(prop) or not prop.range
    return bool(prop.datatypes or vocabulary.choices(prop) or (is_address and not prop.expected_on))


def _only_range(prop: Property, name: str, cls: str, vocabulary: Vocabulary) -> str:
    ontology = vocabulary.ontology
    local = (union for owner, union in prop.expected_on.items() if ontology.is_a(cls, owner))
    named = {each for union in (*prop.range, *local) for each in union} & ontology.classes.keys()
    fitting = {vocabulary.crop.stand_in(c) for c in named if ontology.allows(prop, cls, c)}
    if len(fitting) != 1:
        choices = " or ".join(f"{name}[{local_name(each)}]" for each in sorted(fitting))
        raise InputError(f"say which class {name} leads to: {choices or name + '[Class]'}")
    return fitting.pop()


def _property(name: str, cls: str, vocabulary: Vocabulary) -> Property:
    """Return the property that an IRI, a prefixed name, a local name or a label stands for."""
    ontology = vocabulary.ontology
    prefix, _, local = name.partition(":")
    iris = name.strip("<>"), f"{dict(ontology.graph.namespaces()).get(prefix)}{local}"
    every, folded = ontology.properties.values(), name.casefold()
    own = [prop for prop in every if ontology.in_domain(prop, cls)]
    matches = (
        [prop for prop in every if prop.iri in iris or prop.name == name],
        [p for p in every if folded in (p.name.casefold(), *(x.text.casefold() for x in p.labels))],
    )
    for found in matches:
        fitting = [prop for prop in found if prop in own]
        # A property that is made for the class wins over a namesake that is only mentioned.
        fitting = [prop for prop in fitting if prop.domain] or fitting
        fitting = [prop for prop in fitting if _namespace(prop.iri) == _namespace(cls)] or fitting
        if len(fitting) == 1:
            return fitting[0]
        if fitting:
            choices = ", ".join(f"<{prop.iri}>" for prop in fitting)
            raise InputError(f"several properties are called {name!r}; choose from {choices}")
    nearest = difflib.get_close_matches(name, [*(prop.name for prop in own), LABEL], 3, 0)
    problem = "is outside the domain of" if any(matches) else "has no property"
    raise InputError(f"{local_name(cls)} {problem} {name!r}; the nearest are {', '.join(nearest)}")


def _namespace(iri: str) -> str:
    return iri.removesuffix(local_name(iri))
