"""An ontology as the crawler sees it: named terms, their labels and what they allow."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import unquote

from rdflib import Graph

from ontocrawl.memo import remembered


@remembered
def local_name(iri: str) -> str:
    return unquote(re.split(r"[#/:]", iri.rstrip("#/"))[-1])


@dataclass(frozen=True, slots=True)
class Label:
    text: str
    language: str = ""
    preferred: bool = True


@dataclass(kw_only=True, eq=False)
class Term:
    iri: str
    labels: list[Label]

    @property
    def name(self) -> str:
        return local_name(self.iri)


@dataclass(kw_only=True, eq=False)
class Class(Term):
    parents: set[str] = field(default_factory=set)
    """Direct superclasses. Equivalent classes are each other's."""
    disjoint: set[str] = field(default_factory=set)
    is_enumerated: bool = False
    """Whether the ontology lists all its instances."""


Union = frozenset[str]


@dataclass(kw_only=True, eq=False)
class Property(Term):
    domain: set[Union] = field(default_factory=set)
    """A subject must belong to a class of every one of these unions."""
    range: set[Union] = field(default_factory=set)
    datatypes: set[str] = field(default_factory=set)
    """The kinds of literal that it takes; empty if it takes none."""
    datatypes_on: dict[str, set[str]] = field(default_factory=dict)
    """Classes on which a restriction says which kinds of literal it takes."""
    is_tagged: bool = False
    """Whether its texts have a language tag (`rdf:langString`)."""
    values: frozenset[str] = frozenset()
    """The only literals that it takes, if its range lists them."""
    facets: dict[str, str] = field(default_factory=dict)
    """XSD facets of its range, such as `maxInclusive`."""
    takes_things: bool = False
    inverses: set[str] = field(default_factory=set)
    parents: set[str] = field(default_factory=set)
    """Its superproperties and equivalents, also those of other vocabularies."""
    functional: bool = False
    inverse_functional: bool = False
    expected_on: dict[str, Union] = field(default_factory=dict)
    """Classes that have a restriction on it, with the classes of value that those name."""
    only: dict[str, Union] = field(default_factory=dict)
    """Classes on which its values must come from a union (`owl:allValuesFrom`)."""
    single_on: set[str] = field(default_factory=set)
    """Classes on which it has at most one value."""
    limits: list[tuple[str, int, Union]] = field(default_factory=list)
    """On a class, it has at most so many values of a union of classes; if that is empty, of any."""


@dataclass(kw_only=True, eq=False)
class Individual(Term):
    types: set[str]
    values: dict[str, list[str]] = field(default_factory=dict)
    may_be: frozenset[str] = frozenset()
    """If it has no `types`, the classes that some things of its kind have."""
    is_concept: bool = False
    """Whether it is a SKOS concept, which stands for a thing and is no instance of its class."""
    teaches: bool = True
    """Whether its names are evidence of what a site holds, or only there to be linked to."""


@dataclass(frozen=True)
class Counts:
    """Distinct IRIs as the documents type them, without any reasoning."""

    classes: int
    object_properties: int
    datatype_properties: int
    plain_properties: int
    individuals: int
    skos_concepts: int


@dataclass(eq=False)
class Ontology:
    name: str
    graph: Graph
    counts: Counts
    classes: dict[str, Class]
    properties: dict[str, Property]
    individuals: dict[str, Individual]
    warnings: list[str]
    keys: set[tuple[str, ...]] = field(default_factory=set)
    """Properties whose values together identify one of the known things."""

    @cached_property
    def above(self) -> Mapping[str, frozenset[str]]:
        """Each class with all its superclasses."""
        parents = {iri: cls.parents for iri, cls in self.classes.items()}
        return {iri: reachable(iri, parents) for iri in parents}

    @cached_property
    def identity(self) -> str:
        """The namespace of most of its terms, which outlasts edits and moves of its file."""
        terms = sorted((*self.classes, *self.properties))
        return Counter(iri.removesuffix(local_name(iri)) for iri in terms).most_common(1)[0][0]

    def is_a(self, cls: str, other: str) -> bool:
        return other in self.above[cls]

    def are_disjoint(self, one: str, other: str) -> bool:
        return any(self.classes[a].disjoint & self.above[other] for a in self.above[one])

    def in_domain(self, prop: Property, cls: str) -> bool:
        return all(self.above[cls] & union for union in prop.domain)

    def is_made_for(self, prop: Property, cls: str) -> bool:
        """Tell whether its domain or a restriction ties it to a class, which it then may have."""
        is_tied = prop.domain or not self.above[cls].isdisjoint(prop.expected_on)
        return bool(is_tied) and self.in_domain(prop, cls)

    def datatypes_of(self, prop: Property, cls: str) -> set[str]:
        """Return a property's datatypes on a class: by the nearest restriction, or its range."""
        owners = sorted(self.above[cls] & prop.datatypes_on.keys())
        nearest = max(owners, key=lambda owner: len(self.above[owner]), default="")
        return prop.datatypes_on.get(nearest, prop.datatypes)

    def has_room(self, prop: Property, cls: str, values: Iterable[str]) -> bool:
        """Tell whether an instance may have values of these classes all at once."""
        limits = [(most, union) for on, most, union in prop.limits if on in self.above[cls]]
        limits += [(1, frozenset())] * self.is_single(prop, cls)
        above = [self.above[value] for value in values] if limits else []
        return all(sum(not x or bool(own & x) for own in above) <= most for most, x in limits)

    def allows(self, prop: Property, subject: str, value: str) -> bool:
        """Tell whether `prop` may lead from an instance of `subject` to one of `value`."""
        local = (union for cls, union in prop.only.items() if cls in self.above[subject])
        return (
            prop.takes_things
            and self.in_domain(prop, subject)
            and all(self.above[value] & union for union in (*prop.range, *local))
        )

    def is_single(self, prop: Property, cls: str) -> bool:
        return prop.functional or not self.above[cls].isdisjoint(prop.single_on)


def reachable(start: str, edges: Mapping[str, Iterable[str]]) -> frozenset[str]:
    """Return `start` and everything that `edges` lead to from it; cycles are fine."""
    found, waiting = {start}, [start]
    while waiting:
        new = set(edges.get(waiting.pop(), ())) - found
        found |= new
        waiting += new
    return frozenset(found)
