"""The part of the ontology that a crawl looks for (NECOW, step i)."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from rdflib import OWL, RDF, RDFS, SKOS, Literal, URIRef

from ontocrawl.ontology.lookup import find_class
from ontocrawl.ontology.model import Class, Label, Ontology, Property

_DEPENDENT = re.compile(
    r"offer|offering|(\w+ )?(address|rating|coordinates|specification|interval)|contact point"
    r"|nutrition information"
)
_ALIGNING = (
    *(RDFS.subClassOf, OWL.equivalentClass, RDFS.subPropertyOf, OWL.equivalentProperty),
    *(SKOS.exactMatch, SKOS.closeMatch),
)
_VALUE = re.compile(r"(has )?(numeric(al)? )?value")


class Quantity(NamedTuple):
    cls: str
    value: Property
    unit: Property | None


class Crop:
    """The classes asked for with their subclasses, their properties, and what those point to.

    Of several equivalent classes one stands for all, and answers to the labels of all.
    """

    def __init__(self, ontology: Ontology, names: Sequence[str] = ()) -> None:
        self.ontology = ontology
        self.asked = [find_class(ontology, name) for name in names]
        above, asked = ontology.above, set(self.asked)
        self._stand_in = self._stand_ins(asked)
        if asked:
            wanted = {iri for iri in above if not asked.isdisjoint(above[iri])}
        else:
            wanted = {iri for iri in above if self._is_own(iri)}
        wanted = {iri for iri in wanted if iri in asked or not self._is_retired(iri)}
        self.classes = self._merged(wanted)
        self._properties: dict[str, list[Property]] = {}
        self.dependents_through = cache(self._dependents_through)
        self._quantity = cache(self._quantity_of)
        self._lineages: dict[str, list[str]] = {}
        self._by_domain: dict[str, list[Property]] = defaultdict(list)
        """Each property under the classes that its domain names, or else under ""."""
        for prop in ontology.properties.values():
            if self._is_own(prop.iri) and not self._is_retired(prop.iri):
                for member in frozenset().union(*prop.domain) or [""]:
                    self._by_domain[member].append(prop)
        self.properties = self._properties_with_domains() | {p.iri: p for p in self._by_domain[""]}
        pointed_to = {
            member
            for prop in self.properties.values()
            for union in (*prop.range, *(v for c, v in prop.expected_on.items() if c in wanted))
            for member in union
            if member in ontology.classes and member not in wanted
        }
        self.value_classes = self._merged(pointed_to)
        """Classes whose instances count only as values of the crop's properties."""
        for dependent in sorted(
            {d for p in self.properties.values() for d in self.dependents_through(p)}
        ):
            self.properties |= {p.iri: p for p in self.properties_of(dependent) if p.datatypes}
        quantities = filter(None, map(self.quantity_through, list(self.properties.values())))
        self.quantity_properties = {p.iri: p for each in quantities for p in each[1:] if p}
        """These are declared in the output, and no label on a page is matched to them."""

    def quantity_through(self, prop: Property) -> Quantity | None:
        """Return the class, value and unit of the quantities that a property leads to, if any."""
        members = sorted({m for union in prop.range for m in union} & self.ontology.classes.keys())
        return None if prop.datatypes else next(filter(None, map(self._quantity, members)), None)

    def _quantity_of(self, cls: str) -> Quantity | None:
        own = {p.labels[0].text.lower(): p for p in self._fitting(self._values_and_units, cls)}
        value = next((p for text, p in own.items() if _VALUE.fullmatch(text)), None)
        units = sorted((text for text in own if "unit" in text.split()), key=lambda x: "code" in x)
        return (
            Quantity(cls, value, None if "code" in units[0] else own[units[0]])
            if value and units
            else None
        )

    @cached_property
    def _values_and_units(self) -> set[Property]:
        return {
            prop
            for properties in self._by_domain.values()
            for prop in properties
            if prop.domain and prop.labels and prop.datatypes
            if _VALUE.fullmatch(text := prop.labels[0].text.lower()) or "unit" in text.split()
        }

    def _dependents_through(self, prop: Property) -> list[str]:
        """Return the classes of the nameless objects that a property is there to lead to."""
        words = {word.rstrip("s") for label in prop.labels for word in label.text.lower().split()}
        return [
            iri
            for iri in sorted(
                {member for union in prop.range for member in union} & self.dependents
            )
            if self.ontology.classes[iri].labels[0].text.lower().split()[-1].rstrip("s") in words
        ]

    @cached_property
    def dependents(self) -> set[str]:
        """Classes such as Offer and Address, whose instances only carry another thing's values."""
        named = {
            iri
            for iri, cls in (self.classes | self.value_classes).items()
            if cls.labels and _DEPENDENT.fullmatch(cls.labels[0].text.lower())
        }
        ranges = {m for p in self.properties.values() for union in p.range for m in union}
        has_owner = any(self.ontology.above[iri].isdisjoint(named) for iri in self.classes)
        quantities = {
            each.cls for p in self.properties.values() if (each := self.quantity_through(p))
        }
        return (named & ranges) | quantities if has_owner else set()

    def properties_of(self, cls: str) -> list[Property]:
        if cls not in self._properties:
            self._properties[cls] = self.properties_beyond(cls, None)
        return self._properties[cls]

    def properties_beyond(self, cls: str, parent: str | None) -> list[Property]:
        """Return the properties of a class that its superclass `parent` does not have."""
        above = self.ontology.above
        domains = above[cls] - above[parent] if parent else above[cls] | {""}
        near = {prop for domain in domains for prop in self._by_domain.get(domain, ())}
        found = self._fitting(near, cls)
        return [p for p in found if not self.ontology.in_domain(p, parent)] if parent else found

    def _properties_with_domains(self) -> dict[str, Property]:
        """Return the properties whose domains hold the crop's classes, class by class."""
        found: dict[str, Property] = {}
        waiting = dict(self._by_domain)
        for cls in self.classes:
            domains = self.ontology.above[cls] & waiting.keys()
            near = {prop for domain in domains for prop in waiting[domain]}
            found |= {prop.iri: prop for prop in self._fitting(near, cls)}
            waiting |= {x: [p for p in waiting[x] if p.iri not in found] for x in domains}
        return found

    def _fitting(self, properties: Iterable[Property], cls: str) -> list[Property]:
        fitting = (prop for prop in properties if self.ontology.in_domain(prop, cls))
        return sorted(fitting, key=lambda prop: prop.iri)

    def reachable_properties(self, cls: str) -> list[Property]:
        """Return a class's properties, and those of the dependent objects that they lead to."""
        own = self.properties_of(cls)
        dependents = (each for link in own for each in self.dependents_through(link))
        return [*own, *(prop for each in dependents for prop in self.properties_of(each))]

    @cached_property
    def placeable(self) -> dict[str, Class]:
        """The classes that a thing on a page can have."""
        above = self.ontology.above
        return {i: cls for i, cls in self.classes.items() if above[i].isdisjoint(self.dependents)}

    def lineage(self, cls: str) -> list[str]:
        """Return `cls` and its superclasses within the crop, most specific first."""
        if cls not in self._lineages:
            above = self.ontology.above
            inside = (iri for iri in above[cls] if iri in self.classes or iri == cls)
            self._lineages[cls] = sorted(inside, key=lambda iri: (-len(above[iri]), iri))
        return self._lineages[cls]

    def stand_in(self, cls: str) -> str:
        """Return the class that stands for `cls` and its equivalents."""
        return self._stand_in[cls]

    @cached_property
    def children(self) -> dict[str | None, list[str]]:
        """The crop as a forest; its roots are the children of None."""
        children: dict[str | None, list[str]] = {}
        for iri in self.classes:
            children.setdefault(next(iter(self.lineage(iri)[1:]), None), []).append(iri)
        return children

    def _is_own(self, iri: str) -> bool:
        """Tell whether a term is the ontology's own, and not one that it only aligns itself to."""
        described = any(predicate != RDF.type for predicate, _ in self._about(iri))
        return described or iri in self._constrained or iri not in self._aligned_to

    def _about(self, iri: str) -> Iterable[tuple[object, object]]:
        return self.ontology.graph.predicate_objects(URIRef(iri))

    @cached_property
    def _constrained(self) -> Counter[str]:
        properties = self.ontology.properties.values()
        return Counter(m for p in properties for union in (*p.domain, *p.range) for m in union)

    @cached_property
    def _aligned_to(self) -> set[str]:
        """Terms that a term of another namespace specialises, or is said to match."""
        graph = self.ontology.graph
        return {
            str(other)
            for kind in _ALIGNING
            for term, other in graph.subject_objects(kind)
            # One that is declared as OWL wants it may be there to be used, beside those under it.
            if kind != RDFS.subPropertyOf or (other, RDF.type, RDF.Property) in graph
            if not str(other).startswith(str(term)[: max(map(str(term).rfind, "#/:"))])
        }

    def _is_retired(self, iri: str) -> bool:
        return any(
            (p == OWL.deprecated and isinstance(o, Literal) and str(o) == "true")
            or str(p).endswith("schema.org/supersededBy")
            for p, o in self._about(iri)
        )

    def _stand_ins(self, asked: set[str]) -> dict[str, str]:
        above = self.ontology.above

        def rank(iri: str) -> tuple[bool, int, int, str]:
            said = sum(1 for _ in self._about(iri))
            return iri not in asked, -self._constrained[iri], -said, iri

        groups = {iri: [a for a in above[iri] if iri in above[a]] for iri in above}
        return {iri: min(same, key=rank) if same[1:] else iri for iri, same in groups.items()}

    def _merged(self, iris: set[str]) -> dict[str, Class]:
        labels: dict[str, list[Label]] = {self._stand_in[iri]: [] for iri in sorted(iris)}
        for iri, stand_in in sorted(self._stand_in.items(), key=lambda x: (x[0] != x[1], x[0])):
            if stand_in in labels:
                labels[stand_in] += self.ontology.classes[iri].labels
        return {iri: Class(iri=iri, labels=list(dict.fromkeys(x))) for iri, x in labels.items()}
