"""Readable IRIs that stay the same from crawl to crawl."""

import hashlib
import re
from collections import Counter
from collections.abc import MutableMapping
from urllib.parse import quote

from ontocrawl.graph.splits import mention_of
from ontocrawl.graph.things import Thing
from ontocrawl.text.names import name_key
from ontocrawl.text.text import plain
from ontocrawl.text.vocabulary import Vocabulary

BASE_IRI = re.compile(r"[A-Za-z][\w+.-]*:[^\s<>\"{}|\\^`]*[/#:]")
_MAX_SLUG = 80


def assign_iris(
    things: list[Thing], vocabulary: Vocabulary, base: str, minted: MutableMapping[str, str]
) -> None:
    """Give each thing OB's IRI for it, the one that it had before, or a new one.

    `minted` maps what identifies a thing to the end of its IRI, and is brought up to date.
    """
    used: set[str] = set()
    for thing in things:
        if (known := _known_iri(thing, vocabulary)) and known not in used:
            used.add(known)
            thing.iri = known
    keys = {thing: _keys(thing, vocabulary) for thing in things if not thing.iri}
    twins = Counter(own[0] for own in keys.values())
    for thing, own in keys.items():  # namesakes on one page are told apart by their records
        own[0] += f" as {mention_of(thing.mentions[0])[1]}" if twins[own[0]] > 1 else ""
    for rank in range(3):  # every claim by page comes before any claim by name
        for thing, own in keys.items():
            slug = minted.get(own[rank]) if own[rank:] and not thing.iri else None
            if slug and base + slug not in used:
                thing.iri = base + slug
                used.add(thing.iri)
    reserved = {
        *minted.values(),
        *(iri.removeprefix(base) for iri in vocabulary.ontology.individuals),
    }
    namesakes = Counter(slug_of(thing.name) for thing in keys)
    for thing, own in keys.items():
        slug, salt = slug_of(thing.name), own[0]
        clashes = namesakes[slug] > 1 or not slug
        while not thing.iri:
            if clashes or slug in reserved:
                salt = hashlib.sha256(salt.encode()).hexdigest()
                slug, clashes = f"{slug_of(thing.name)}-{salt[:6]}".lstrip("-"), False
            else:
                thing.iri = base + slug
                reserved.add(slug)
        minted.update(dict.fromkeys(own, thing.iri.removeprefix(base)))


def _known_iri(thing: Thing, vocabulary: Vocabulary) -> str | None:
    crop = vocabulary.crop
    family = set(vocabulary.family(thing.broad_class))
    for name in (thing.name, *thing.other_names):
        fitting = [
            known
            for known in vocabulary.known.get(name_key(name), ())
            if any(family & crop.ontology.above[cls] for cls in known.types)
            if not any(crop.ontology.are_disjoint(a, b) for a in known.types for b in thing.classes)
        ]
        if len(fitting) == 1:
            types = map(crop.stand_in, sorted(fitting[0].types))
            thing.add_classes({cls: 1.0 for cls in types if cls in crop.classes})
            return fitting[0].iri
    return None


def _keys(thing: Thing, vocabulary: Vocabulary) -> list[str]:
    name = name_key(thing.name)
    pages = sorted(mention.page.key.partition("/")[2] for mention in thing.mentions if mention.page)
    top = vocabulary.crop.lineage(thing.broad_class)[-1]
    # With the name in it, an address that is reused for something else does not pass its IRI on.
    if pages:
        return [f"{name} at /{pages[0]}", f"{name} a {top}"]
    # The last one holds when the list that shows it is given another class.
    shown = min(mention.host.key.partition("/")[2] for mention in thing.mentions)
    return [f"{name} a {top} on /{shown}", f"{name} a {top}", f"{name} on /{shown}"]


def slug_of(name: str) -> str:
    slug = plain(name)
    if len(slug) > _MAX_SLUG:
        slug = slug[:_MAX_SLUG].rpartition(" ")[0] or slug[:_MAX_SLUG]
    return quote(slug.replace(" ", "-"))
