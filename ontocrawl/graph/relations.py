"""Relationship retrieval (NECOW, step iii-D): keep the associations that OB has a property for."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from ontocrawl.graph.associations import Association, associations
from ontocrawl.graph.identity import Things
from ontocrawl.graph.references import Statement
from ontocrawl.graph.things import Thing
from ontocrawl.items import Relation
from ontocrawl.mapping.values.trust import MIN_PROPERTY_MATCH
from ontocrawl.ontology.model import Property
from ontocrawl.site.pages import Site
from ontocrawl.text.vocabulary import Vocabulary

Way = tuple[Property, bool]
"""A property, and whether it runs from an association's source to its target."""
MAX_SUGGESTIONS = 10_000


class Suggestion(NamedTuple):
    """A relation that OB allows and the site does not state. It waits for a review."""

    subject: str
    property: str
    value: str
    """Two things' IRIs, or two classes' where no instances are associated."""
    reason: str


class Relations:
    """Stated both ways where OB has an inverse."""

    def __init__(
        self,
        classes: Mapping[Thing, str],
        things: Things,
        labelled: list[Statement],
        site: Site,
        vocabulary: Vocabulary,
    ) -> None:
        self._class, self._vocabulary, self._ontology = classes, vocabulary, vocabulary.ontology
        self._fitting: dict[tuple[str, str], list[Property]] = {}
        self._found: dict[Thing, list[Relation]] = defaultdict(list)
        self._related: set[tuple[Thing, Thing]] = set()
        self._doubts: dict[Suggestion, None] = {}
        for statement in labelled:
            self._state(statement)
        self._is_stated = {(statement.source, statement.prop.iri) for statement in labelled}
        unlabelled = [each for each in associations(things, site) if not self._by_label(each)]
        for association in sorted(unlabelled, key=lambda each: each.is_mention):
            self._by_classes(association)
        self._relate_the_portal(things)

    def of(self, thing: Thing) -> list[Relation]:
        first = {(r.property, r.target): r for r in reversed(self._found.get(thing, ()))}
        return [first[key] for key in sorted(first)]

    def suggestions(self) -> list[Suggestion]:
        """Associations that several properties fit, then properties that nothing was found for."""
        used = {each.property for found in self._found.values() for each in found}
        classes = sorted(set(self._class.values()))
        unused = [
            Suggestion(one, prop.iri, other, "the ontology allows it, but the site shows none")
            for one in classes
            for other in classes
            for prop in self._fit(one, other)
            if prop.domain and prop.range and prop.iri not in used
        ]
        once = {each.property: each for each in reversed(unused)}
        return [*list(self._doubts)[:MAX_SUGGESTIONS], *sorted(once.values())]

    def _fit(self, source: str, target: str) -> list[Property]:
        if (source, target) not in self._fitting:
            properties = self._vocabulary.crop.properties_of(source)
            self._fitting[source, target] = [
                p for p in properties if self._ontology.allows(p, source, target)
            ]
        return self._fitting[source, target]

    def _by_label(self, association: Association) -> bool:
        matches = self._vocabulary.properties(association.page.language).match(association.label)
        fitting = (
            self._fit(self._class[association.source], self._class[association.target])
            if matches
            else []
        )
        best = max(fitting, key=lambda prop: matches.get(prop.iri, 0), default=None)
        if is_named := best is not None and matches.get(best.iri, 0) >= MIN_PROPERTY_MATCH:
            assert best
            self._state(association.statement(best, forward=True))
        return is_named

    def _by_classes(self, association: Association) -> None:
        source, target = association.source, association.target
        if _pair(source, target) in self._related:
            return
        ways = self._ways(source, target)
        # What a thing states, or where it is placed, is the whole of it. Mentions add nothing.
        ends = {True: source, False: target}
        if association.is_mention:
            ways = [w for w in ways if (ends[w[1]], w[0].iri) not in self._is_stated]
        elif len(ways) == 1 and not ways[0][1]:
            self._is_stated.add((target, ways[0][0].iri))
        if len(ways) == 1:
            self._state(association.statement(ways[0][0], forward=ways[0][1]))
        elif self._class[source] != self._class[target]:
            for prop, forward in ways:
                subject, value = (source, target) if forward else (target, source)
                reason = f"associated on {association.page.url}, but several properties fit"
                self._doubts[Suggestion(subject.iri, prop.iri, value.iri, reason)] = None

    def _ways(self, source: Thing, target: Thing) -> list[Way]:
        """The most general properties that are made for two things' classes.

        One that fits both ways round, as "part of" does, needs a label to give its direction.
        """
        one, other = self._class[source], self._class[target]
        forth, back = self._fit(one, other), self._fit(other, one)
        ways = [(p, True) for p in forth if p not in back]
        inverses = {iri for prop in forth for iri in prop.inverses}
        ways += [(p, False) for p in back if p not in forth and p.iri not in inverses]
        ways = [(p, forward) for p, forward in ways if p.domain and p.range]
        general = {iri for prop, _ in ways for iri in (prop.iri, *prop.inverses)}
        return [way for way in ways if general.isdisjoint(way[0].parents)]

    def _relate_the_portal(self, things: Things) -> None:
        """What a portal lists as its own, and ties to nothing else of that kind, is its owner's."""
        for owner in (thing for thing in things.all if thing.table.kind == "portal"):
            listed = [t for t in things.all if t is not owner and t.table.kind != "values"]
            for thing in listed:
                ways = self._ways(thing, owner)
                if len(ways) == 1 and _pair(thing, owner) not in self._related:
                    prop, forward = ways[0]
                    names = {prop.iri} if forward else prop.inverses
                    if not any(each.property in names for each in self._found.get(thing, ())):
                        association = Association(
                            thing,
                            owner,
                            "",
                            thing.mentions[0].host,
                            "on the portal of " + owner.name,
                        )
                        self._state(association.statement(prop, forward=forward))

    def _state(self, statement: Statement) -> None:
        source, prop, target, page, quote = statement
        one, other = self._class[source], self._class[target]
        if prop not in self._fit(one, other):
            return
        ways = [(source, prop, target)]
        ways += [(target, p, source) for p in self._fit(other, one) if p.iri in prop.inverses]
        for subject, each, value in ways:
            if self._ontology.is_single(each, self._class[subject]):
                stated = (r.target for r in self._found.get(subject, ()) if r.property == each.iri)
                if next(stated, value.iri) != value.iri:
                    return
        self._related.add(_pair(source, target))
        for subject, each, value in ways:
            self._found[subject].append(Relation(each.iri, value.iri, page, quote))


def _pair(one: Thing, other: Thing) -> tuple[Thing, Thing]:
    return (one, other) if one.iri < other.iri else (other, one)
