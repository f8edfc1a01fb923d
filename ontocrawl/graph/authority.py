"""Which known instance or concept a thing is, and where that is in doubt."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from enum import IntEnum
from functools import cache
from itertools import product
from typing import NamedTuple

from rdflib import SKOS

from ontocrawl.graph.likenesses import Named, NameLikeness, likenesses
from ontocrawl.graph.sameness import Description, Sameness, ValuesByProperty, clashes
from ontocrawl.graph.schema import JointSchema
from ontocrawl.items import EXACT_MATCH, SAME_AS, Attribute
from ontocrawl.ontology.known import CONCEPT
from ontocrawl.ontology.model import Individual, local_name
from ontocrawl.text.naming import names_agree
from ontocrawl.text.vocabulary import Vocabulary

_NOTATION = str(SKOS.notation)
_MIN_CODE_LENGTH = 4


class Strength(IntEnum):
    """What a thing and an entry have in common."""

    NEAR_NAME = 0
    CODE = 1
    """A code or an e-mail address, under another name."""
    NAME = 2
    NAME_AND_CODE = 3
    KEY = 4


class Match(NamedTuple):
    entry: Individual
    strength: Strength
    doubt: str = ""
    """Why it is not sure; empty if it is."""
    agreeing: frozenset[str] = frozenset()
    differing: Sequence[str] = ()
    """The properties that speak for it and against it."""


class Sought(NamedTuple):
    names: Sequence[str]
    description: Description


def matches_of(things: Sequence[Sought], vocabulary: Vocabulary) -> list[list[Match]]:
    """Return each thing's one sure match, or else its doubtful ones, the likeliest first."""
    known = vocabulary.ontology.individuals.values()
    if not known:
        return [[] for _ in things]
    people = vocabulary.person_classes
    named = [Named(names, not people.isdisjoint(own.types)) for names, own in things]
    alike = likenesses(named, known)
    authority = _Authority(vocabulary, things, alike)
    return [authority.matches(*each) for each in zip(things, alike, strict=True)]


def is_open_concept(entry: Individual) -> bool:
    """Whether nothing says which class of things it may stand for."""
    return entry.is_concept and not entry.may_be and entry.types <= {CONCEPT}


class _Authority:
    def __init__(
        self,
        vocabulary: Vocabulary,
        things: Sequence[Sought],
        alike: Sequence[Mapping[Individual, NameLikeness]],
    ) -> None:
        self._vocabulary, self._schema = vocabulary, JointSchema([vocabulary])
        self._sameness, self._keys = Sameness(self._schema), set(vocabulary.ontology.keys)
        used = {prop for thing in things for prop in thing.description.values}
        self._telling = {x for x in used if self._schema.is_identifier(x)}
        self._telling |= used & vocabulary.contacts.union(*self._keys)
        self._global = {local_name(x).lower(): x for x in used if self._schema.is_global_key(x)}
        self._notated = self._notated_properties(things, alike)
        self._keys |= {(prop,) for prop in self._notated}
        self._values = cache(self._values_of)
        wanted = {mark for thing in things for mark in self._marks(thing.description.values)}
        self._marked: dict[Hashable, list[Individual]] = defaultdict(list)
        for entry in vocabulary.ontology.individuals.values() if wanted else ():
            for mark in wanted.intersection(self._marks(self._values_of(entry, only_telling=True))):
                self._marked[mark].append(entry)

    def matches(self, thing: Sought, alike: Mapping[Individual, NameLikeness]) -> list[Match]:
        marks = self._marks(thing.description.values)
        entries = {*alike, *(entry for mark in marks for entry in self._marked.get(mark, ()))}
        fitting = (x for x in entries if self._may_be(thing.description, x))
        found = [match for x in fitting if (match := self._match(thing, x, alike.get(x)))]

        def order(match: Match) -> tuple[int, int]:
            """Sort key: the strongest first, and an entry's own name before its other names."""
            is_named = match.strength == Strength.NAME
            return -match.strength, alike[match.entry].rank if is_named else 0

        found.sort(key=lambda match: (order(match), bool(match.doubt), match.entry.iri))
        if not found or found[0].doubt:
            return found
        best, *rivals = (each for each in found if order(each) == order(found[0]))
        # A namesake is out of the way only by a value in which the best one agrees.
        if not (rivals := [x for x in rivals if best.agreeing.isdisjoint(x.differing)]):
            return [best]
        what = "key" if best.strength == Strength.KEY else "name"
        doubt = f"{1 + len(rivals)} known things have this {what}"
        return [each._replace(doubt=each.doubt or doubt) for each in (best, *rivals)]

    def _may_be(self, own: Description, entry: Individual) -> bool:
        schema = self._schema
        if any(schema.are_disjoint(*pair) for pair in product(own.types, entry.types - {CONCEPT})):
            return False
        pairs = product(own.types, entry.types or entry.may_be)
        return is_open_concept(entry) or any(schema.are_kin(*pair) for pair in pairs)

    def _match(
        self, thing: Sought, entry: Individual, likeness: NameLikeness | None
    ) -> Match | None:
        own, other = thing.description, Description(entry.types, self._values(entry))
        agreeing = frozenset(p for p, x in own.values.items() if x & other.values.get(p, set()))
        differing = [
            prop
            for prop in sorted(clashes(own.values, other.values))
            if prop in self._telling or self._sameness.is_single(prop, own, other)
        ]

        def match(strength: Strength, what: str, against: Sequence[str]) -> Match:
            doubt = f"{what} agrees, but {local_name(against[0])} differs" if against else ""
            return Match(entry, strength, doubt, agreeing, against)

        if set(self._keys_in(own.values)).intersection(self._keys_in(other.values)):
            return match(Strength.KEY, "a key", [*filter(self._schema.is_global_key, differing)])
        codes = sorted(filter(self._is_code, agreeing))
        texts = product(thing.names, (label.text for label in entry.labels))
        if codes and (likeness or any(names_agree(*pair) for pair in texts)):
            lasting = [prop for prop in differing if prop not in self._vocabulary.contacts]
            return match(Strength.NAME_AND_CODE, "the name", lasting)
        if codes:
            doubt = f"the {local_name(codes[0])} agrees, but the name differs"
            return Match(entry, Strength.CODE, doubt)
        if likeness and likeness.is_exact:
            return match(Strength.NAME, "the name", differing)
        is_near = likeness and not differing
        return Match(entry, Strength.NEAR_NAME, "the name is only alike") if is_near else None

    def _is_code(self, prop: str) -> bool:
        """Whether a property's value is a whole code, not one part of a key such as a year."""
        return prop in self._vocabulary.contacts or self._schema.is_identifier(prop)

    def _keys_in(self, values: Mapping[str, set[str]]) -> Iterator[Hashable]:
        yield from self._sameness.keys(values)
        for key in self._keys:
            yield from ((key, x) for x in product(*(values.get(p, ()) for p in key)) if all(x))

    def _marks(self, values: Mapping[str, set[str]]) -> Iterator[Hashable]:
        """Yield the keys and codes by which an entry is found even under another name."""
        yield from self._keys_in(values)
        for prop in filter(self._is_code, values.keys() & self._telling):
            yield from ((prop, value) for value in values[prop] if len(value) >= _MIN_CODE_LENGTH)

    def _values_of(self, entry: Individual, *, only_telling: bool = False) -> ValuesByProperty:
        stated = (
            Attribute(prop, value)
            for prop, value in self._stated(entry)
            if prop in (self._telling if only_telling else self._schema.properties)
        )
        return self._sameness.values_of(stated, entry.labels[0].text if entry.labels else "")

    def _stated(self, entry: Individual) -> Iterator[tuple[str, str]]:
        """Yield an entry's properties and values, in the terms of the user's ontology.

        An e-mail address or an ORCID means the same under any vocabulary's property.
        """
        for predicate, values in entry.values.items():
            if predicate in self._schema.properties:
                yield from ((predicate, value) for value in values)
            elif predicate == _NOTATION:
                yield from product(self._notated, values)
            elif predicate.lower().endswith(("mbox", "email")):
                yield from product(self._vocabulary.contacts, values)
            for name, prop in self._global.items():
                if predicate != prop and predicate.lower().endswith(("/" + name, "#" + name)):
                    yield from ((prop, value) for value in values)
        aliases = entry.iri, *entry.values.get(SAME_AS, ()), *entry.values.get(EXACT_MATCH, ())
        for name, prop in self._global.items():  # as https://orcid.org/ and https://doi.org/
            yield from ((prop, alias) for alias in aliases if f"//{name}.org/" in alias)

    def _notated_properties(
        self, things: Sequence[Sought], alike: Sequence[Mapping[Individual, NameLikeness]]
    ) -> set[str]:
        """Return the identifiers whose values are the list's notations.

        A number alone may be chance.
        """
        holders: dict[str, list[Individual]] = defaultdict(list)
        for entry in self._vocabulary.ontology.individuals.values() if self._telling else ():
            stated = (Attribute(_NOTATION, each) for each in entry.values.get(_NOTATION, ()))
            for code in self._sameness.values_of(stated, "").get(_NOTATION, ()):
                holders[code].append(entry)
        return {
            prop
            for thing, named in zip(things, alike, strict=True)
            for prop in filter(self._schema.is_identifier, thing.description.values)
            for code in thing.description.values[prop] & holders.keys()
            if any(entry in named for entry in holders[code])
            or (len(code) >= _MIN_CODE_LENGTH and not code.isdecimal())
        }
