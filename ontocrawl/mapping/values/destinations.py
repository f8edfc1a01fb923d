"""Where a value can go: a class's own properties, and those of its dependent objects."""

from collections.abc import Iterator
from dataclasses import dataclass

from ontocrawl.ontology.model import Property
from ontocrawl.text.vocabulary import Vocabulary


@dataclass(frozen=True, eq=False)
class Destination:
    prop: Property
    via: tuple[str, str] | None = None
    """The property and the class of the object in between, as `offers` and `Offer` for a price."""
    kind: str = "literal"
    """Or "address" (of a web page), "choice" (one of OB's own instances) or "relation"."""


class Destinations:
    """Those of one class, by the IRI of their last property."""

    def __init__(self, cls: str, vocabulary: Vocabulary) -> None:
        self.cls, self._vocabulary = cls, vocabulary
        self.by_property: dict[str, Destination] = {}
        for destination in self._all():
            self.by_property.setdefault(destination.prop.iri, destination)
        self.choices = [
            destination for destination in self.by_property.values() if destination.kind == "choice"
        ]

    def _all(self) -> Iterator[Destination]:
        crop = self._vocabulary.crop
        own = crop.properties_of(self.cls)
        links = [(p, d) for p in own for d in crop.dependents_through(p)]
        for prop in own:
            if prop.datatypes or not crop.dependents_through(prop):
                if prop not in self._vocabulary.name_properties(self.cls):
                    yield Destination(prop, kind=self._kind(prop))
        for link, dependent in links:
            for prop in crop.properties_of(dependent):
                if prop.domain and prop.iri in crop.properties and self._kind(prop) != "relation":
                    yield Destination(prop, (link.iri, dependent), self._kind(prop))

    def _kind(self, prop: Property) -> str:
        vocabulary = self._vocabulary
        if prop.datatypes:
            return "literal"
        if vocabulary.takes_addresses(prop):
            return "address"
        return "choice" if vocabulary.choices(prop) else "relation"

    def leading_to(self, cls: str) -> Destination | None:
        """The one relation that is made for values of this class, if there is just one."""
        ontology = self._vocabulary.ontology
        found = [
            destination
            for destination in self.by_property.values()
            if destination.kind == "relation" and destination.prop.range
            if ontology.allows(destination.prop, self.cls, cls)
        ]
        return found[0] if len(found) == 1 else None
