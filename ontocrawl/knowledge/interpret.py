"""From a site's observations to what it holds. No page is fetched and nothing is stored."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, MutableMapping
from dataclasses import dataclass
from functools import cached_property

from ontocrawl.items import Attribute, Entity, Relation
from ontocrawl.knowledge.attributes import read_attributes
from ontocrawl.knowledge.classify import classify
from ontocrawl.knowledge.hierarchy import most_specific
from ontocrawl.knowledge.identity import Things
from ontocrawl.knowledge.iris import assign_iris
from ontocrawl.knowledge.model import Collection, Member, Thing
from ontocrawl.knowledge.naming import name_pages
from ontocrawl.knowledge.own_entity import own_entity
from ontocrawl.knowledge.relations import find_relations
from ontocrawl.knowledge.site import Site, SitePage
from ontocrawl.matching.vocabulary import Vocabulary
from ontocrawl.page.model import Observation


@dataclass
class Findings:
    site: Site
    vocabulary: Vocabulary
    collections: list[Collection]
    things: Things

    def drafts(self) -> list[Entity]:
        """The entities, still with their broad class and without relations."""
        return [
            Entity(
                thing.iri,
                thing.broad_class,
                thing.name,
                list(thing.other_names),
                list(thing.attributes),
                sources=thing.sources,
                confidence=round(thing.confidence, 2),
            )
            for thing in sorted(self.things.all, key=lambda thing: thing.iri)
        ]

    def classes_of(self, iri: str) -> dict[str, float]:
        """Every class that an entity was found under, with the weight of the evidence."""
        return self._by_iri[iri].classes if iri in self._by_iri else {}

    def relations_of(self, iri: str) -> list[Relation]:
        return sorted(self._relations.get(iri, ()), key=lambda r: (r.property, r.target))

    @cached_property
    def _by_iri(self) -> dict[str, Thing]:
        return {thing.iri: thing for thing in self.things.all}

    @cached_property
    def _relations(self) -> dict[str, list[Relation]]:
        return find_relations(self.things, self.vocabulary)


def interpret(
    observations: Iterable[Observation],
    vocabulary: Vocabulary,
    *,
    start: str,
    redirects: Mapping[str, str],
    base_iri: str,
    minted: MutableMapping[str, str],
) -> Findings:
    site = Site(observations, start, redirects)
    name_pages(site, vocabulary)
    collections = classify(site, vocabulary)
    if any(collection.cls for collection in collections):
        collections += own_entity(site, vocabulary)
    things = Things(site, vocabulary)
    placed = list(things.gather(collections))
    _cede_records(placed)
    assign_iris(things.all, vocabulary, base_iri, minted)
    _add_attributes(placed, site, vocabulary)
    return Findings(site, vocabulary, collections, things)


def _cede_records(placed: list[tuple[Collection, Member, Thing]]) -> None:
    """What a page says in another thing's record is about that thing, not the page's own."""
    taken: dict[SitePage, set[int]] = defaultdict(set)
    own = {member.page: thing for _, member, thing in placed if not member.record}
    for _, member, thing in placed:
        if member.record and own.get(member.host, thing) is not thing:
            taken[member.host].update(range(member.record.start, member.record.end))
    for _, member, _ in placed:
        if not member.record:
            member.facts = [fact for fact in member.facts if fact.at not in taken[member.host]]


def _add_attributes(
    placed: list[tuple[Collection, Member, Thing]], site: Site, vocabulary: Vocabulary
) -> None:
    groups: dict[object, list[tuple[Member, str]]] = defaultdict(list)
    for collection, member, thing in placed:
        cls = most_specific(thing.classes, vocabulary.crop)
        groups[collection, member.record is None].append((member, cls))
    values: dict[Member, list[Attribute]] = {}
    for members in groups.values():
        values |= read_attributes(members, site, vocabulary)
    for thing in dict.fromkeys(thing for _, _, thing in placed):
        for member in thing.members:  # its own page comes first, and has the last word
            settled = {attribute.property for attribute in thing.attributes}
            thing.attributes += [a for a in values[member] if a.property not in settled]
        thing.attributes.sort(key=lambda attribute: attribute.property)
