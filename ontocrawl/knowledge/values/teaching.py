"""Learn what slots mean from the values that OB already has for some members."""

from collections import Counter
from collections.abc import Iterator

from ontocrawl.knowledge.model import Member
from ontocrawl.knowledge.values.candidates import Proposer, SlotKey, slot_of
from ontocrawl.knowledge.values.targets import Target, Targets
from ontocrawl.matching.names import name_key, split_names
from ontocrawl.matching.values import XSD, read_value
from ontocrawl.matching.vocabulary import Vocabulary


def taught_slots(
    members: list[Member], targets: Targets, proposer: Proposer, vocabulary: Vocabulary
) -> dict[SlotKey, Target]:
    """The slots that show known values which labels and shapes do not lead to."""
    votes: Counter[tuple[SlotKey, Target]] = Counter()
    examples: Counter[Target] = Counter()
    for member in members if vocabulary.known else ():
        for target, keys in _known_values(member, targets, vocabulary):
            examples[target] += 1
            untaught = (
                c.fact for c in proposer.candidates(member, targets, {}) if c.target is target
            )
            if any(keys & _value_keys(fact.text, member) for fact in untaught):
                continue
            facts = (f for f in member.facts if f.how in ("plain", "label", "heading", "piece"))
            slots = {slot_of(fact) for fact in facts if keys & _value_keys(fact.text, member)}
            votes.update((slot, target) for slot in slots)
    taught: dict[SlotKey, Target] = {}
    for (slot, target), count in sorted(votes.items(), key=lambda v: (-v[1], repr(v[0][0]))):
        if 2 * count > examples[target] and target not in taught.values():
            taught.setdefault(slot, target)
    return taught


def _known_values(
    member: Member, targets: Targets, vocabulary: Vocabulary
) -> Iterator[tuple[Target, set[str]]]:
    for known in vocabulary.known.get(name_key(member.name), ())[:1]:
        for iri, values in known.values.items():
            if target := targets.by_property.get(iri):
                yield target, {key for value in values for key in vocabulary.spellings(value)}


def _value_keys(text: str, member: Member) -> set[str]:
    """The forms in which OB may hold a value that a page writes like this."""
    locale = member.host.observation.locale
    typed = (read_value(text, XSD + kind, locale) for kind in ("decimal", "date", "duration"))
    return {name_key(each) for each in (text, *split_names(text), *typed) if each}
