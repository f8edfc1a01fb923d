"""From classed collections to things with values."""

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, partial
from itertools import islice

from ontocrawl.items import Attribute
from ontocrawl.knowledge.associations import loose_facts
from ontocrawl.knowledge.collections.sections import Sections
from ontocrawl.knowledge.collections.traits import is_term
from ontocrawl.knowledge.hierarchy import find_classes, most_specific
from ontocrawl.knowledge.identity import Things
from ontocrawl.knowledge.model import Collection, Member, Part, Thing
from ontocrawl.knowledge.site import Site, SitePage
from ontocrawl.knowledge.values.assembly import assemble
from ontocrawl.knowledge.values.candidates import Proposer
from ontocrawl.knowledge.values.slots import fill
from ontocrawl.knowledge.values.targets import Targets
from ontocrawl.lessons.model import REJECTED
from ontocrawl.matching.names import name_key
from ontocrawl.matching.text import plain
from ontocrawl.matching.vocabulary import Vocabulary

MAX_BATCH = 1000
_MAX_EXAMPLES = 50
Placed = list[tuple[Collection, Member]]


def gather(
    collections: list[Collection], things: Things, site: Site, vocabulary: Vocabulary
) -> None:
    placed = _claim(collections, vocabulary)
    placed += _sections(placed, site, vocabulary)
    _cede_records(placed)
    page_set_of = {m: c for c in collections if c.kind == "pages" for m in c.members}
    groups: dict[tuple[Collection, str], list[Member]] = defaultdict(list)
    for collection, member in placed:
        groups[page_set_of.get(member, collection), str(collection.cls)].append(member)
    proposer, targets = Proposer(site, vocabulary), cache(partial(Targets, vocabulary=vocabulary))
    for (_, broad), members in groups.items():
        # Every batch must see the members whose known values show what the slots mean.
        known = (member for member in members if name_key(member.name) in vocabulary.known)
        examples = list(islice(known, _MAX_EXAMPLES))
        for batch in _batches(members):
            find_classes(batch := list(dict.fromkeys((*batch, *examples))), broad, vocabulary)
            by_class = defaultdict(list)
            for member in batch:
                by_class[most_specific(member.classes, vocabulary.crop)].append(member)
            for cls, alike in by_class.items():
                assemble(alike, fill(alike, targets(cls), proposer, vocabulary), cls)
            for member in batch:
                member.loose_facts = loose_facts(member, site)
                member.forget_facts()
    # Pages say what exists, then links to other addresses; bare names join what is there.
    for collection, member in sorted(
        placed, key=lambda pair: (bool(pair[1].record), not pair[1].page, not pair[1].link)
    ):
        things.place(member, collection)


def _batches(members: list[Member]) -> Iterator[list[Member]]:
    """So that few facts are held at once. Each is spread over all, and so is a fair sample."""
    count = math.ceil(len(members) / MAX_BATCH)
    return (members[first::count] for first in range(count))


def _claim(collections: list[Collection], vocabulary: Vocabulary) -> Placed:
    """Each record and each page goes to the best collection that has it.

    A page that a placed record leads to comes along, even if its own set got no class.
    """
    page_sets = [c for c in collections if c.kind == "pages" and c.taught != REJECTED]
    pages = {member.page: member for c in page_sets for member in c.members}
    placed: Placed = []
    taken: set[object] = set()
    for collection in (each for each in collections if each.cls):
        for member in collection.members:
            place = (member.host, member.record[:2]) if member.record else member
            if place not in taken:
                taken.add(place)
                placed.append((collection, member))
            own = pages.get(member.page)
            if own and own not in taken and not is_term(own.name, own.host, vocabulary):
                taken.add(own)
                placed.append((collection, own))
    return placed


def _sections(placed: Placed, site: Site, vocabulary: Vocabulary) -> Placed:
    sections = Sections(site, vocabulary)
    found: dict[tuple[SitePage, int], tuple[Collection, Member]] = {}
    taken = {(member.host, member.record.start): member for _, member in placed if member.record}
    for collection, listed in placed:
        if (member := sections.member_for(listed)) and member.record:
            if (place := (member.host, member.record.start)) not in taken:
                found.setdefault(place, (collection, member))
            elif not taken[place].link and name_key(taken[place].name) == name_key(listed.name):
                taken[place].link = listed.link  # which tells it from a namesake on another page
    return list(found.values())


def _cede_records(placed: Placed) -> None:
    """What a page says in another thing's record is about that thing, not the page's own."""
    taken: dict[SitePage, set[int]] = defaultdict(set)
    for _, member in placed:
        record, host = member.record, member.host
        if record and name_key(member.name) != name_key(host.name):
            if not (host.name_line and record.start <= host.name_line.start < record.end):
                taken[host].update(range(record.start, record.end))
    for _, member in placed:
        if not member.record and member.host in taken:
            own = [
                fact
                for fact in member.facts
                if fact.at not in taken[member.host]
                or (
                    fact.how in ("label", "heading", "words before")
                    and fact.links
                    and fact.group not in taken[member.host]
                )
            ]
            member.fix_facts(own)


def settle_values(thing: Thing, vocabulary: Vocabulary) -> None:
    """Each property's values come from one member: the thing's own page first.

    A column that a user mapped to the property comes before that.
    """
    ontology, cls = vocabulary.ontology, most_specific(thing.classes, vocabulary.crop)
    parts: dict[tuple[str, str], Part] = {}
    attributes: list[Attribute] = []
    taught = [
        [a for a in member.attributes if a.property in member.roles.values()]
        for member in thing.members
        if member.roles
    ]
    for offered in (*taught, *(member.attributes for member in thing.members)):
        fitting = [a for a in offered if ontology.in_domain(ontology.properties[a.property], cls)]
        _add_new(attributes, fitting)
    for member in thing.members:
        for part in member.parts:
            iri = f"{thing.iri}-{plain(ontology.classes[part.cls].name).replace(' ', '-')}"
            merged = parts.setdefault(
                (part.property, part.cls), Part(part.property, part.cls, [], iri)
            )
            _add_new(merged.attributes, part.attributes)
    thing.parts = tuple(parts.values())
    for prop in vocabulary.name_properties(cls):
        attributes.append(
            Attribute(prop.iri, thing.name, None, thing.members[0].host.url, thing.name)
        )
    thing.attributes = tuple(sorted(attributes, key=lambda attribute: attribute.property))


def _add_new(settled: list[Attribute], more: list[Attribute]) -> None:
    has = {attribute.property for attribute in settled}
    settled += [attribute for attribute in more if attribute.property not in has]
