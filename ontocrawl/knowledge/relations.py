"""Relationship retrieval (NECOW, step iii-D): keep the associations that OB has a property for."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ontocrawl.items import Relation
from ontocrawl.knowledge.hierarchy import most_specific
from ontocrawl.knowledge.identity import Things
from ontocrawl.knowledge.model import Fact, Member, Thing
from ontocrawl.knowledge.naming import clean_name
from ontocrawl.knowledge.weights import MIN_PROPERTY_MATCH
from ontocrawl.matching.vocabulary import Vocabulary
from ontocrawl.ontology.model import Property

_BETWEEN_NAMES = re.compile(r"\s*(?:[,;/&()]|(?<=\w\w\w)\.(?:\s|$)|\s(?:and|e|y|et|und|[-–])\s)\s*")
_BYLINE = re.compile(r"^(?:by|with|por|com|con|par|avec|von|mit|di)\s+", re.IGNORECASE)
_MAX_MENTION_TEXT = 400
_PROSE = 150


class _Association(NamedTuple):
    source: Thing
    target: Thing
    label: str
    where: Member
    must_be_labelled: bool = False


def find_relations(things: Things, vocabulary: Vocabulary) -> dict[str, list[Relation]]:
    """The relations of each thing, by its IRI, stated both ways where OB has an inverse."""
    return _Finder(things, vocabulary).relations()


class _Finder:
    def __init__(self, things: Things, vocabulary: Vocabulary) -> None:
        self._things, self._vocabulary, self._ontology = things, vocabulary, vocabulary.ontology
        self._class = {t: most_specific(t.classes, vocabulary.crop) for t in things.all}
        self._fitting: dict[tuple[str, str], list[Property]] = {}
        self._found: dict[Thing, dict[tuple[str, Thing], str]] = defaultdict(dict)

    def relations(self) -> dict[str, list[Relation]]:
        unlabelled, labelled = [], set()
        for association in self._associations():
            source, target = association[:2]
            if prop := self._by_label(association):
                self._state(source, prop, target, association.where)
                labelled |= {(source, target), (target, source)}
            elif not association.must_be_labelled:
                unlabelled.append(association)
        for source, target, _, where, _ in unlabelled:
            if (source, target) not in labelled and (only := self._only_way(source, target)):
                self._state(*only, where)
        return {
            thing.iri: [Relation(prop, target.iri, url) for (prop, target), url in found.items()]
            for thing, found in self._found.items()
        }

    def _associations(self) -> Iterator[_Association]:
        for thing in self._things.all:
            for member in thing.members:
                owner = self._things.at(member.host.url) if member.record else None
                if owner and owner is not thing:
                    heading = next(iter(member.cues.get("heading", ())), "")
                    yield _Association(owner, thing, heading, member)
                for fact in member.facts:
                    weak = len(fact.text) > _PROSE and fact.how != "label"
                    for target in self._mentioned(fact):
                        if target is not thing:
                            yield _Association(
                                thing,
                                target,
                                fact.label,
                                member,
                                weak or fact.how == "words before",
                            )

    def _mentioned(self, fact: Fact) -> Iterator[Thing]:
        if fact.how in ("unit", "anchor"):
            return
        linked = [thing for _, url in fact.links if (thing := self._things.at(url))]
        yield from linked
        if len(fact.text) <= _MAX_MENTION_TEXT and fact.how != "words before":
            text = _BYLINE.sub("", fact.text)
            whole = self._things.named(clean_name(text))
            parts = (self._things.named(part) for part in _BETWEEN_NAMES.split(text) if part[2:])
            for found in [whole] if whole else parts:
                if len(found) == 1 and found[0] not in linked:
                    yield found[0]

    def _fit(self, source: Thing, target: Thing) -> list[Property]:
        key = self._class[source], self._class[target]
        if key not in self._fitting:
            properties = self._vocabulary.crop.properties_of(key[0])
            self._fitting[key] = [p for p in properties if self._ontology.allows(p, *key)]
        return self._fitting[key]

    def _by_label(self, association: _Association) -> Property | None:
        matcher = self._vocabulary.properties(association.where.host.language)
        if not (matches := matcher.match(association.label)):
            return None
        best = max(self._fit(*association[:2]), key=lambda p: matches.get(p.iri, 0), default=None)
        return best if best and matches.get(best.iri, 0) >= MIN_PROPERTY_MATCH else None

    def _only_way(self, source: Thing, target: Thing) -> tuple[Thing, Property, Thing] | None:
        """The one property that is made for these two classes, if there is just one."""
        ways = [(source, p, target) for p in self._fit(source, target) if p.domain and p.range]
        inverses = {iri for _, prop, _ in ways for iri in prop.inverses}
        ways += [
            (target, prop, source)
            for prop in self._fit(target, source)
            if prop.domain and prop.range and prop.iri not in inverses
        ]
        # One that fits both ways round, as "part of" does, needs a label to give its direction.
        return ways[0] if len(ways) == 1 and ways[0][1] not in self._fit(*ways[0][::-2]) else None

    def _state(self, source: Thing, prop: Property, target: Thing, where: Member) -> None:
        ways = [(source, prop, target)]
        ways += [(target, p, source) for p in self._fit(target, source) if p.iri in prop.inverses]
        for subject, each, value in ways:
            if self._ontology.is_single(each, self._class[subject]) and any(
                iri == each.iri and other is not value for iri, other in self._found[subject]
            ):
                return
        for subject, each, value in ways:
            self._found[subject].setdefault((each.iri, value), where.host.url)
