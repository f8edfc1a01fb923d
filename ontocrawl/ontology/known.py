"""Read a `known` file in the ontology's terms. It may be long, so no rdflib graph is built."""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache

import pyoxigraph as ox
from rdflib import OWL, RDFS, SKOS

from ontocrawl.errors import InputError
from ontocrawl.items import OF_EVIDENCE, SAME_AS, TYPE
from ontocrawl.ontology.alignment import WIKIDATA, Alignment
from ontocrawl.ontology.census import BUILT_IN
from ontocrawl.ontology.individuals import without_aliases
from ontocrawl.ontology.labels import (
    NAMING,
    OTHER_NAMING,
    SKOS_XL,
    in_order,
    named_after,
    spell_out,
)
from ontocrawl.ontology.model import Individual, Label, Ontology, local_name

CONCEPT = str(SKOS.Concept)
_BLANK = "_:"
_TYPING = {TYPE, WIKIDATA + "P31"}
_OF_INDIVIDUALS = {str(OWL.NamedIndividual), str(OWL.Thing), str(RDFS.Resource)}
_NAME = re.compile(r"((preferred|full|legal|official) )?name( for .*)?|fn|pref label")
_OTHER_NAME = re.compile(
    r"(variant|alternat\w+|alt|hidden) (name|label|title)( for .*)?|acronym|alternative"
)
_GIVEN, _FAMILY = ("given name", "first name"), ("family name", "last name", "surname")
_LIFE = re.compile(r"^([^,\d]+, [^,\d]+?),? \(?\d{4}-(\d{4})?\)?$")
"""As libraries write people: "Reis, Ana, 1950-"."""
_Said = tuple[str, str, str | None]
"""A predicate, a text or an IRI, and a literal's language."""


def add_known(ontology: Ontology, quads: Iterable[ox.Quad], name: str) -> None:
    listed = _List(ontology, quads)
    found = listed.individuals()
    if not any(each.types or each.may_be or each.is_concept for each in found.values()):
        kinds = [kind for kind, _ in listed.kinds.most_common(1)]
        raise InputError(
            f"{name} holds no SKOS concept and no instance of any class of {ontology.name}"
            + "".join(f"; map its class in either file: <{x}> owl:equivalentClass …" for x in kinds)
        )
    ontology.individuals = found | ontology.individuals
    ontology.keys |= listed.alignment.keys()


class _List:
    def __init__(self, ontology: Ontology, quads: Iterable[ox.Quad]) -> None:
        self._ontology = ontology
        self._about: dict[str, list[_Said]] = defaultdict(list)
        self._links: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for quad in quads:
            if (subject := _name(quad.subject)).startswith(OF_EVIDENCE):
                continue
            predicate, value = sys.intern(quad.predicate.value), quad.object
            if isinstance(value, ox.Literal):
                language = sys.intern((value.language or "").partition("-")[0].lower())
                self._about[subject].append((predicate, value.value, language))
            else:
                self._about[subject].append((predicate, target := sys.intern(_name(value)), None))
                self._links[predicate].append((subject, target))
        self.alignment = Alignment(ontology, lambda predicate: self._links.get(predicate, ()))
        self._role = cache(self._role_of)
        self.kinds: Counter[str] = Counter()
        """Its own classes, by their use."""

    def individuals(self) -> dict[str, Individual]:
        kinds: dict[str, list[str]] = defaultdict(list)
        for predicate in [each for each in self._links if self._role(each) == "type"]:
            for subject, kind in self._links[predicate]:
                kinds[subject].append(kind)
        iris = (
            iri
            for iri, own in kinds.items()
            if not iri.startswith(_BLANK) and iri not in self._ontology.classes
            if all(kind in _OF_INDIVIDUALS or not kind.startswith(BUILT_IN) for kind in own)
        )
        return {
            same[0]: self._individual(same, {kind for x in same for kind in kinds.get(x, ())})
            for same in without_aliases(iris, self._links.get(SAME_AS, ()))
        }

    def _individual(self, same: list[str], kinds: set[str]) -> Individual:
        alignment, iri = self.alignment, same[0]
        said = [each for alias in same for each in self._about.get(alias, ())]
        found = Individual(iri=iri, labels=self._labels(said) or named_after(iri), types=set())
        self.kinds.update(kinds := {kind for kind in kinds if not kind.startswith(BUILT_IN)})
        found.types.update(*map(alignment.classes, kinds))
        if found.types <= {CONCEPT} and any(CONCEPT in alignment.above(kind) for kind in kinds):
            found.is_concept = True
            found.types |= alignment.concept_classes.get(iri, frozenset())
        if not found.types:
            found.may_be = frozenset().union(*map(alignment.possible_classes, kinds))
        found.teaches = bool(found.types)
        for predicate, value, language in said:
            if self._role(predicate) != "type" and (language is not None or value[:2] != _BLANK):
                for prop in alignment.properties(predicate) or [predicate]:
                    found.values.setdefault(prop, []).append(value)
        return found

    def _labels(self, said: list[_Said]) -> list[Label]:
        labels, parts = set(), {}
        for predicate, value, language in said:
            if (role := self._role(predicate)) in ("name", "other name"):
                for text, code in self._texts(value, language):
                    labels.add(Label(text, code, role == "name"))
                    labels.add(Label(_LIFE.sub(r"\1", text), code, role == "name"))
            elif role in ("given", "family") and language is not None:
                parts[role] = " ".join(value.split())
        if len(parts) == 2:
            labels.add(Label(f"{parts['given']} {parts['family']}", "", not labels))
        return in_order(label for label in labels if label.text)

    def _texts(self, value: str, language: str | None) -> Iterator[tuple[str, str]]:
        """Yield a literal's text and language, or those of a SKOS-XL label."""
        forms = (x[1:] for x in self._about.get(value, ()) if x[0] == SKOS_XL + "literalForm")
        for text, code in forms if language is None else [(value, language)]:
            yield " ".join(text.split()), code or ""

    def _role_of(self, predicate: str) -> str:
        """Tell a predicate's role by what it is mapped to, or else by what it is called."""
        above, name = self.alignment.above(predicate), spell_out(local_name(predicate)).lower()
        if not above.isdisjoint(_TYPING):
            return "type"
        if not above.isdisjoint(map(str, OTHER_NAMING)) or _OTHER_NAME.fullmatch(name):
            return "other name"
        if name in _GIVEN or name in _FAMILY:
            return "given" if name in _GIVEN else "family"
        return "name" if not above.isdisjoint(map(str, NAMING)) or _NAME.fullmatch(name) else ""


def _name(term: object) -> str:
    return term.value if isinstance(term, ox.NamedNode) else str(term)
