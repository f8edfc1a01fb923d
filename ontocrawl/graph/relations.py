"""Relationship retrieval (NECOW, step iii-D): keep the associations that OB has a property for."""

import sys
from collections import defaultdict
from itertools import chain
from typing import NamedTuple

from ontocrawl.graph.associations import PROSE, Association, associations
from ontocrawl.graph.identity import Things
from ontocrawl.graph.references import Statement
from ontocrawl.graph.things import Pair, Thing, pair_of
from ontocrawl.graph.ways import ACCEPT, Tie, WayChooser
from ontocrawl.items import Relation
from ontocrawl.mapping.rules import label_for
from ontocrawl.site.site import Site

_WELL_NAMED = 0.8
_ADDS_TO_OTHERS = 1.5
"""The log-odds from which a tie adds to the values that a surer one has given a thing."""
MAX_SUGGESTIONS = 10_000


class Suggestion(NamedTuple):
    """A relation or a match that waits for a review.

    It is a relation that the ontology allows and the site does not state, or a doubtful match with
    a known thing.
    """

    subject: str
    property: str
    value: str
    """Two things' IRIs, or two classes' where no instances are associated."""
    reason: str


class Relations:
    """The relations between a site's things, stated both ways where there is an inverse."""

    def __init__(
        self, chooser: WayChooser, things: Things, labelled: list[Statement], site: Site
    ) -> None:
        self.chooser, self._class, self._fit = chooser, chooser.classes, chooser.fitting
        self._ontology = chooser.vocabulary.ontology
        self._found: dict[Thing, list[Relation]] = defaultdict(list)
        self._values: dict[tuple[Thing, str], dict[Thing, str]] = defaultdict(dict)
        """For a thing and a property, each value with its class."""
        self._related: set[Pair] = set()
        self._doubts: dict[Suggestion, None] = {}
        self._in_fields = {(x.source, x.prop.iri) for x in labelled if x.is_labelled}
        self._ruled = {(x.source, x.prop.iri) for x in labelled if _is_by_rule(x)}
        for statement in labelled:
            self._state(statement)
        self.sets = chooser.sets_of(associations(things, site))
        for tie in chooser.best_ties(self.sets, labelled):
            (self._take if tie.score >= ACCEPT else self._doubt)(tie)
        self._relate_the_portal(things)
        del self._values, self._related, self._in_fields, self._ruled

    def of(self, thing: Thing) -> list[Relation]:
        first = {(r.property, r.target): r for r in reversed(self._found.get(thing, ()))}
        return [first[key] for key in sorted(first)]

    def suggestions(self) -> list[Suggestion]:
        """Return associations that several properties fit, then properties that got nothing."""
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
        return [*self._doubts, *sorted(once.values())]

    def _take(self, tie: Tie) -> None:
        """Add a tie's statements.

        Only a label relates two things a second time, or adds to what a field has said.
        """
        statements, prop = tie.statements(), tie.way.prop
        if tie.features.get("named by its label", 0) < _WELL_NAMED:
            is_passing = tie.associations[0].kind == PROSE or tie.score < _ADDS_TO_OTHERS
            statements = [
                each
                for each in statements
                if pair_of(each.source, each.target) not in self._related
                if not (is_passing and self._values.get((each.source, prop.iri)))
                if (each.source, prop.iri) not in self._in_fields
                if all((each.target, inverse) not in self._in_fields for inverse in prop.inverses)
            ]
        for each in statements:
            self._state(each)

    def _doubt(self, tie: Tie) -> None:
        for each in tie.associations:
            classes = self._class[each.source], self._class[each.target]
            ways = self.chooser.general_ways(*classes)
            if (
                pair_of(each.source, each.target) in self._related
                or len(self._doubts) >= MAX_SUGGESTIONS
            ):
                continue
            cause = "several properties fit" if ways[1:] else "it may mean nothing"
            for prop, forward in ways if classes[0] != classes[1] else ():
                subject, _, value, page, *_ = each.statement(prop, forward=forward)
                reason = f"associated on {page}, but {cause}"
                self._doubts[Suggestion(subject.iri, prop.iri, value.iri, reason)] = None

    def _relate_the_portal(self, things: Things) -> None:
        """Relate the owner to what its portal lists and ties to nothing else of that kind."""
        for owner in (thing for thing in things.all if thing.table.kind == "portal"):
            listed = [t for t in things.all if t is not owner and t.table.kind != "values"]
            for thing in listed:
                ways = self.chooser.general_ways(self._class[thing], self._class[owner])
                if len(ways) == 1 and pair_of(thing, owner) not in self._related:
                    prop, forward = ways[0]
                    names = {prop.iri} if forward else prop.inverses
                    if not any(self._values.get((thing, name)) for name in names):
                        page, quote = thing.mentions[0].host, f"on the portal of {owner.name}"
                        association = Association(thing, owner, "", "", page, quote)
                        self._state(association.statement(prop, forward=forward))

    def _state(self, statement: Statement) -> None:
        source, prop, target, page, quote, _, evidence = statement
        one, other = self._class[source], self._class[target]
        if prop not in self._fit(one, other) or target in self._values[source, prop.iri]:
            return
        ends = {(source, prop.iri), *((target, inverse) for inverse in prop.inverses)}
        if not (self._ruled.isdisjoint(ends) or _is_by_rule(statement)):
            return
        ways = [(source, prop, target)]
        ways += [(target, p, source) for p in self._fit(other, one) if p.iri in prop.inverses]
        for subject, each, value in ways:
            classes = chain(self._values[subject, each.iri].values(), [self._class[value]])
            if not self._ontology.has_room(each, self._class[subject], classes):
                return
        self._related.add(pair_of(source, target))
        for subject, each, value in ways:
            self._values[subject, each.iri][value] = self._class[value]
            self._found[subject].append(
                Relation(each.iri, value.iri, page, sys.intern(quote), evidence)
            )


def _is_by_rule(statement: Statement) -> bool:
    return statement.quote.startswith(f"{label_for(statement.prop.iri)}:")
