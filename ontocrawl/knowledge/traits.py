"""Whether a collection is a set of things at all, whatever their class."""

from statistics import fmean

from ontocrawl.knowledge.model import Collection, Member
from ontocrawl.knowledge.weights import TRAITS
from ontocrawl.matching.names import name_key
from ontocrawl.matching.vocabulary import Vocabulary

SAMPLE = 200


def sample_of(collection: Collection) -> list[Member]:
    return collection.members[:: len(collection.members) // SAMPLE + 1]


def is_label(member: Member, vocabulary: Vocabulary) -> bool:
    """Whether a name is one of the ontology's own terms, as a heading or a menu entry would be."""
    code = member.host.language
    matchers = vocabulary.classes(code), vocabulary.properties(code)
    return any(matcher.best(member.name) >= 0.93 for matcher in matchers)


def weigh_traits(collection: Collection, vocabulary: Vocabulary, found: dict[str, float]) -> None:
    """Set the collection's traits: those `found` by whoever proposed it, and those of its names."""
    members = sample_of(collection)
    places = {(member.host.key, name_key(member.name)) for member in members}
    names = len({name_key(member.name) for member in collection.members})
    numbered = fmean(_is_numbering(member.name) for member in members)
    found = {
        "many members": min(1.0, max(0, names - 2) / 5),
        "few members": {1: 1.0, 2: 0.4}.get(names, 0.0),
        "names are labels": max(numbered, fmean(is_label(m, vocabulary) for m in members)),
        "names repeat": 1
        - (len(places) if members[0].record else len({n for _, n in places})) / len(members),
        "names agree with links": fmean(map(_agrees, members)),
    } | found
    collection.traits = {name: TRAITS[name] * value for name, value in found.items() if value}


def _is_numbering(name: str) -> bool:
    """A date, a time or "Week 3"."""
    digits = sum(map(str.isdigit, name))
    return len(name) < 30 and digits > 0 and sum(map(str.isalpha, name)) <= max(4, digits + 4)


def _agrees(member: Member) -> bool:
    if not member.page:
        return False
    texts = [member.page.name] if member.record else member.page.anchors
    key = name_key(member.name)
    return any(key in name_key(text) or name_key(text) in key for text in texts)
