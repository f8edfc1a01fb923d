"""What the ontologies of several graphs say about a class or a property."""

import re
from collections.abc import Iterable
from functools import cache

from ontocrawl.ontology.crop import Crop
from ontocrawl.ontology.model import Individual, Property, local_name
from ontocrawl.text.vocabulary import Vocabulary

_SIZED_KEY = re.compile(r"(gtin|isbn|ean)[_-]?\d+", re.IGNORECASE)


class JointSchema:
    """What several ontologies say together.

    Portals may bring different ontologies, and a pipeline may use terms that are in none.
    """

    def __init__(self, crops: Iterable[Crop | Vocabulary]) -> None:
        given = (each if isinstance(each, Vocabulary) else Vocabulary(each) for each in crops)
        distinct = {(each.ontology.name, *each.crop.asked): each for each in given}
        self._vocabularies = [distinct[key] for key in sorted(distinct)]
        self.properties: dict[str, Property] = {}
        self.individuals: dict[str, Individual] = {}
        """The instances that OB holds."""
        self._above: dict[str, frozenset[str]] = {}
        for vocabulary in self._vocabularies:
            self.properties |= vocabulary.ontology.properties
            self.individuals |= vocabulary.ontology.individuals
            self._above |= vocabulary.ontology.above
        self.are_disjoint = cache(self._are_disjoint)
        self.are_kin = cache(self._are_kin)
        self.is_global_key = cache(self._is_global_key)

    def has_class(self, cls: str) -> bool:
        return cls in self._above

    def above(self, cls: str) -> frozenset[str]:
        return self._above.get(cls) or frozenset([cls])

    def is_person(self, cls: str) -> bool:
        return any(cls in each.person_classes for each in self._vocabularies)

    def is_dependent(self, cls: str) -> bool:
        """Whether its instances only carry another thing's values, as an offer does."""
        return any(self.above(cls) & each.crop.dependents for each in self._vocabularies)

    def is_single(self, prop: str, cls: str) -> bool:
        found = self.properties.get(prop)
        return bool(found and (found.functional or self.above(cls) & found.single_on))

    def is_inverse_functional(self, prop: str) -> bool:
        return prop in self.properties and self.properties[prop].inverse_functional

    def is_identifier(self, prop: str) -> bool:
        """Whether things with different values are different things, as with a code."""
        return self.is_global_key(prop) or any(prop in x.identifiers for x in self._vocabularies)

    def _is_global_key(self, prop: str) -> bool:
        is_sized = bool(_SIZED_KEY.fullmatch(local_name(prop)))
        return is_sized or any(each.is_global_key(prop) for each in self._vocabularies)

    def _are_disjoint(self, one: str, other: str) -> bool:
        return any(each.ontology.are_disjoint(one, other) for each in self._knowing(one, other))

    def _are_kin(self, one: str, other: str) -> bool:
        """Whether one thing could well be found under both."""
        if one in self.above(other) or other in self.above(one):
            return True
        return not self.are_disjoint(one, other) and any(
            not set(each.family(one)).isdisjoint(each.family(other))
            or {one, other} <= each.person_classes
            for each in self._knowing(one, other)
        )

    def _knowing(self, *classes: str) -> list[Vocabulary]:
        return [v for v in self._vocabularies if all(c in v.ontology.classes for c in classes)]
