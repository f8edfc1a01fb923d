"""Entities as flat, readable rows, for JSON Lines and CSV."""

import re
from collections.abc import Iterable

from ontocrawl.items import Entity
from ontocrawl.ontology.labels import spell_out
from ontocrawl.ontology.model import Term, local_name

FlatRow = dict[str, str | float | list[str]]
FIRST_COLUMNS = ("iri", "type", "label", "alt_labels")
LAST_COLUMNS = ("sources", "confidence")
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]")
_NEGATIVE_NUMBER = re.compile(r"-\d+(\.\d+)?")


def readable_name(term: Term) -> str:
    """Return a term's local name, or its label if the local name is a code."""
    texts = [label.text.casefold() for label in term.labels]
    is_code = texts and spell_out(term.name).casefold() not in texts
    return term.labels[0].text if is_code else term.name


def short_names(terms: Iterable[Term]) -> dict[str, str]:
    """Map each term to its readable name, or to its IRI where that name is taken."""
    names: dict[str, str] = {}
    taken = {*FIRST_COLUMNS, *LAST_COLUMNS}
    for term in terms:
        name = readable_name(term)
        names.setdefault(term.iri, term.iri if name in taken else name)
        taken.add(name)
    return names


def as_row(entity: Entity, names: dict[str, str]) -> FlatRow:
    values: dict[str, list[str]] = {}
    pairs = [(attribute.property, attribute.value) for attribute in entity.attributes]
    for prop, value in pairs + [(r.property, r.target) for r in entity.relations]:
        values.setdefault(names.get(prop, prop), []).append(str(value))
    return {
        "iri": entity.iri,
        "type": names.get(entity.type) or local_name(entity.type),
        "label": entity.label,
        "alt_labels": entity.alt_labels,
        **{name: list(dict.fromkeys(each)) for name, each in values.items()},
        "sources": entity.sources,
        "confidence": entity.confidence,
    }


def as_cell(value: str | float | list[str]) -> str:
    """Return a value as text that no spreadsheet will run as a formula."""
    text = " | ".join(value) if isinstance(value, list) else str(value)
    return "'" + text if _FORMULA.match(text) and not _NEGATIVE_NUMBER.fullmatch(text) else text
