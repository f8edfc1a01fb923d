"""Where a value can go: a class's own properties, and those of its dependent objects."""

from collections.abc import Iterator
from dataclasses import dataclass

from ontocrawl.ontology.model import Property
from ontocrawl.text.values import XSD
from ontocrawl.text.vocabulary import Vocabulary


@dataclass(frozen=True, eq=False)
class Destination:
    prop: Property
    owner: str
    """The class that has the property."""
    datatypes: set[str]
    kind: str
    """ "literal", "address" (of a web page), "choice" (one of OB's own instances), "quantity" (an
    object for a number and its unit) or "relation"."""
    via: tuple[str, str] | None = None
    """The property and the class of the object in between, as `offers` and `Offer` for a price."""

    @property
    def takes_any_text(self) -> bool:
        return self.kind == "relation" or XSD + "string" in self.datatypes


class Destinations:
    """Where the values of one class can go, by the IRI of the last property on the way."""

    def __init__(self, cls: str, vocabulary: Vocabulary) -> None:
        self.cls, self._vocabulary = cls, vocabulary
        self.by_property: dict[str, Destination] = {}
        for destination in self._all():
            self.by_property.setdefault(destination.prop.iri, destination)
        self.choices = [each for each in self.by_property.values() if each.kind == "choice"]

    def _all(self) -> Iterator[Destination]:
        crop = self._vocabulary.crop
        own = crop.properties_of(self.cls)
        for prop in own:
            if prop.datatypes or not crop.dependents_through(prop):
                if prop not in self._vocabulary.name_properties(self.cls):
                    yield self._destination(prop, self.cls)
        for link, dependent in ((p, each) for p in own for each in crop.dependents_through(p)):
            for prop in crop.properties_of(dependent):
                found = self._destination(prop, dependent, (link.iri, dependent))
                if prop.domain and prop.iri in crop.properties:
                    if found.kind not in ("relation", "quantity"):
                        yield found

    def _destination(
        self, prop: Property, owner: str, via: tuple[str, str] | None = None
    ) -> Destination:
        vocabulary = self._vocabulary
        if datatypes := vocabulary.ontology.datatypes_of(prop, owner):
            return Destination(prop, owner, datatypes, "literal", via)
        if quantity := vocabulary.crop.quantity_through(prop):
            return Destination(prop, owner, datatypes, "quantity", (prop.iri, quantity.cls))
        is_address = vocabulary.takes_addresses(prop)
        kind = "address" if is_address else "choice" if vocabulary.choices(prop) else "relation"
        return Destination(prop, owner, datatypes, kind, via)

    def leading_to(self, cls: str) -> Destination | None:
        """Return the one relation that is made for values of this class, if there is just one."""
        ontology = self._vocabulary.ontology
        found = [
            destination
            for destination in self.by_property.values()
            if destination.kind == "relation" and destination.prop.range
            if ontology.allows(destination.prop, self.cls, cls)
        ]
        return found[0] if len(found) == 1 else None


def properties_for(cls: str, vocabulary: Vocabulary) -> list[Property]:
    """Return the properties that a column can fill for a class or its subclasses."""
    classes = (each for each in vocabulary.crop.classes if vocabulary.ontology.is_a(each, cls))
    found = (
        x.prop for each in classes for x in Destinations(each, vocabulary).by_property.values()
    )
    return sorted(set(found), key=lambda prop: (prop.name.casefold(), prop.iri))
