"""Pair the instances of a graph with those of a gold graph, one to one."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from ontocrawl.graph.literals import comparable
from ontocrawl.graph.reading import BLANK
from ontocrawl.items import SAME_AS, Entity
from ontocrawl.ontology.model import local_name
from ontocrawl.text.names import key_without_titles, name_key

_MAX_COMPARED = 20
"""More gold candidates than this are looked up by their values, and not compared one by one."""
ComparableValue = tuple[str, str]
"""A property, and a literal in comparable form."""


@dataclass(eq=False)
class Compared:
    """An instance of either graph."""

    entity: Entity
    types: set[str] = field(default_factory=set)
    """The most specific of its stated classes."""
    classes: set[str] = field(default_factory=set)
    """Its stated classes with all their superclasses."""

    @cached_property
    def values(self) -> frozenset[ComparableValue]:
        stated = (each for each in self.entity.attributes if each.property != SAME_AS)
        return frozenset((each.property, comparable(each)) for each in stated)

    @cached_property
    def label_key(self) -> str:
        return name_key(self.entity.label)


def are_in_line(one: Compared, other: Compared) -> bool:
    """Tell whether the class of one is that of the other, or a subclass of it."""
    return bool(one.types & other.classes or other.types & one.classes)


def are_alike(one: Compared, other: Compared) -> bool:
    """Tell whether they have the same class."""
    return bool(one.types & other.classes and other.types & one.classes)


def pair_up(found: list[Compared], gold: list[Compared]) -> dict[Compared, Compared]:
    """Return the gold instance of each found one: by IRI, else by name, else through its owner."""
    gold_by_iri = {each.entity.iri: each for each in gold}
    pairs = _Pairing({x: gold_by_iri[x.entity.iri] for x in found if x.entity.iri in gold_by_iri})
    by_name = _grouped((key, each) for each in gold for key in _name_keys(each.entity))
    pairs.add_best(
        proposal
        for one in found
        if one not in pairs.gold_of
        for key in _name_keys(one.entity)
        if key in by_name
        for proposal in by_name[key].proposals_for(one)
        if one.classes & proposal.gold[0].classes
    )
    _pair_nameless(pairs, {each.entity.iri: each for each in found}, gold_by_iri)
    return pairs.gold_of


class _Proposal(NamedTuple):
    likeness: tuple[bool, bool, int, bool]
    found: Compared
    gold: list[Compared]
    """Any of these would do, the last first. Proposals may share this list."""


class _Pairing:
    def __init__(self, gold_of: dict[Compared, Compared]) -> None:
        self.gold_of, self._taken = gold_of, set(gold_of.values())

    def add_best(self, proposals: Iterable[_Proposal]) -> list[tuple[Compared, Compared]]:
        """Pair the most alike first, and return the new pairs."""
        added = []
        for _, one, gold in sorted(proposals, key=lambda proposal: proposal.likeness, reverse=True):
            while gold and one not in self.gold_of:
                if (other := gold.pop()) not in self._taken:
                    self.gold_of[one] = other
                    self._taken.add(other)
                    added.append((one, other))
        return added


class _Candidates:
    """Gold instances that compete for the same found ones, as namesakes do."""

    def __init__(self, members: list[Compared]) -> None:
        self._members = members

    def proposals_for(self, one: Compared) -> Iterator[_Proposal]:
        singled_out: Iterable[Compared] = self._members
        if len(self._members) > _MAX_COMPARED:
            holders = self._rare_values
            singled_out = [x for value in sorted(one.values) for x in holders.get(value, ())]
            for common, alike in self._interchangeable:
                yield _proposal(one, alike, common)
        for other in singled_out:
            yield _proposal(one, [other], other.values)

    @cached_property
    def _rare_values(self) -> dict[ComparableValue, list[Compared]]:
        """The values that few members have, each with those members."""
        holders = defaultdict(list)
        for member in self._members:
            for value in member.values:
                holders[value].append(member)
        return {value: few for value, few in holders.items() if len(few) <= _MAX_COMPARED}

    @cached_property
    def _interchangeable(self) -> list[tuple[frozenset[ComparableValue], list[Compared]]]:
        """Groups of members that differ only in rare values, each with its other values."""
        groups: dict[tuple[frozenset[ComparableValue], Hashable], list[Compared]] = defaultdict(
            list
        )
        for each in reversed(self._members):
            common = frozenset(value for value in each.values if value not in self._rare_values)
            groups[common, (frozenset(each.types), each.label_key)].append(each)
        return [(common, members) for (common, _), members in groups.items()]


def _proposal(one: Compared, gold: list[Compared], values: frozenset[ComparableValue]) -> _Proposal:
    other, shared = gold[0], len(one.values & values)
    is_same_label = one.label_key == other.label_key
    likeness = are_in_line(one, other), is_same_label, shared, are_alike(one, other)
    return _Proposal(likeness, one, gold)


def _grouped(keyed: Iterable[tuple[str, Compared]]) -> dict[str, _Candidates]:
    groups = defaultdict(list)
    for key, member in keyed:
        groups[key].append(member)
    return {key: _Candidates(members) for key, members in groups.items()}


def _pair_nameless(
    pairs: _Pairing, found: Mapping[str, Compared], gold: Mapping[str, Compared]
) -> None:
    """Pair each gold instance without a name, such as an offer, through its owner."""
    for owner, gold_owner in (waiting := list(pairs.gold_of.items())):
        linked = ((link.property, gold[link.target]) for link in gold_owner.entity.relations)
        if nameless := _grouped((prop, part) for prop, part in linked if not part.entity.label):
            waiting += pairs.add_best(
                proposal
                for link in owner.entity.relations
                if link.property in nameless
                for proposal in nameless[link.property].proposals_for(found[link.target])
            )


def _name_keys(entity: Entity) -> list[str]:
    label = entity.label or ("" if entity.iri.startswith(BLANK) else local_name(entity.iri))
    return sorted(set(map(key_without_titles, (label, *entity.alt_labels))) - {""})
