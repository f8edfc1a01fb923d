"""Learn what slots mean from the values that OB already has for some mentions."""

from collections import Counter
from collections.abc import Iterator

from ontocrawl.mapping.values.candidates import Proposer, SlotKey, slot_of
from ontocrawl.mapping.values.destinations import Destination, Destinations
from ontocrawl.site.model import Mention
from ontocrawl.text.names import name_key, split_names
from ontocrawl.text.values import XSD, read_value
from ontocrawl.text.vocabulary import Vocabulary


def taught_slots(
    mentions: list[Mention], destinations: Destinations, proposer: Proposer, vocabulary: Vocabulary
) -> dict[SlotKey, Destination]:
    """The slots that show known values which labels and shapes do not lead to."""
    votes: Counter[tuple[SlotKey, Destination]] = Counter()
    examples: Counter[Destination] = Counter()
    for mention in mentions if vocabulary.known else ():
        for destination, keys in _known_values(mention, destinations, vocabulary):
            examples[destination] += 1
            untaught = (
                c.fact
                for c in proposer.candidates(mention, destinations, {})
                if c.destination is destination
            )
            if any(keys & _value_keys(fact.text, mention) for fact in untaught):
                continue
            facts = (f for f in mention.facts if f.how in ("plain", "label", "heading", "piece"))
            slots = {slot_of(fact) for fact in facts if keys & _value_keys(fact.text, mention)}
            votes.update((slot, destination) for slot in slots)
    taught: dict[SlotKey, Destination] = {}
    for (slot, destination), count in sorted(votes.items(), key=lambda v: (-v[1], repr(v[0][0]))):
        if 2 * count > examples[destination] and destination not in taught.values():
            taught.setdefault(slot, destination)
    return taught


def _known_values(
    mention: Mention, destinations: Destinations, vocabulary: Vocabulary
) -> Iterator[tuple[Destination, set[str]]]:
    for known in vocabulary.known.get(name_key(mention.name), ())[:1]:
        for iri, values in known.values.items():
            if destination := destinations.by_property.get(iri):
                yield destination, {key for value in values for key in vocabulary.spellings(value)}


def _value_keys(text: str, mention: Mention) -> set[str]:
    """The forms in which OB may hold a value that a page writes like this."""
    locale = mention.host.observation.locale
    typed = (read_value(text, XSD + kind, locale) for kind in ("decimal", "date", "duration"))
    return {name_key(each) for each in (text, *split_names(text), *typed) if each}
