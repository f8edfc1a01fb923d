"""The classes and properties that a decision or a query may name."""

import difflib
from collections.abc import Iterable

from ontocrawl.errors import InputError
from ontocrawl.ontology.crop import Crop
from ontocrawl.ontology.model import Class, Term
from ontocrawl.text.names import name_key


def classes_of(crop: Crop) -> list[Class]:
    """Return the classes that a collection can have, sorted by name."""
    return sorted(crop.placeable.values(), key=lambda cls: cls.name.casefold())


def find_term(name: str, terms: Iterable[Term], what: str) -> str:
    """Return the IRI that an IRI, a prefixed or local name, or a label stands for."""
    known, key = list(terms), name_key(name.rpartition(":")[2])
    found = (
        [term for term in known if term.iri == name]
        or [term for term in known if name_key(term.name) == key]
        or [term for term in known if any(name_key(x.text) == key for x in term.labels)]
    )
    if len(found) == 1:
        return found[0].iri
    if found:
        raise InputError(f"{name!r} could be {' or '.join(term.iri for term in found)}")
    near = difflib.get_close_matches(name, [term.name for term in known], 8, 0)
    raise InputError(f"{name!r} is no {what}; the nearest are: {', '.join(near) or 'none'}")
