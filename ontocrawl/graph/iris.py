"""Readable IRIs that follow their things from crawl to crawl, and never pass to another."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, MutableMapping, Set
from itertools import chain
from typing import NamedTuple
from urllib.parse import quote

from ontocrawl.graph.identity import Things
from ontocrawl.graph.splits import mention_of
from ontocrawl.graph.things import Thing
from ontocrawl.ontology.model import local_name
from ontocrawl.text.names import name_key
from ontocrawl.text.text import plain, shared_start
from ontocrawl.text.vocabulary import Vocabulary

BASE_IRI = re.compile(r"[A-Za-z][\w+.-]*:[^\s<>\"{}|\\^`]*[/#:]")
_MAX_SLUG = 80
_ALIKE_AT_A_PAGE, _ALIKE_WITH_A_KEY = 0.5, 0.25
_KEY = re.compile(r"(\S+) is (\S+) of a ")
_AT = re.compile(r"(\S*) at (/.*?)(?: as .*)?")


class _Marks(NamedTuple):
    """The texts by which the workspace knows a thing again."""

    keys: list[str]
    """One text for each identifier that no other thing has."""
    place: str
    """Its name with its own page, or else with the page that lists it."""
    record: str
    """Its name with its values."""
    names: list[str]


def assign_iris(
    things: Things, vocabulary: Vocabulary, base: str, minted: MutableMapping[str, str]
) -> None:
    """Give each thing that has no known IRI the one that it had before, or a new one.

    `minted` maps marks to the ends of IRIs, and is brought up to date.
    """
    marks = _marks_of([thing for thing in things.all if not thing.iri], things, vocabulary)
    split_off = {thing: marks.pop(thing) for thing in list(marks) if things.is_split_off(thing)}
    memory = _Memory(minted, things)
    # What a user has split off is the new thing, even if it has the page that the old one had.
    for thing, slug in (*memory.claims(marks), *memory.claims(split_off)) if minted else ():
        thing.iri = base + slug
    del memory
    known = (iri.removeprefix(base) for iri in vocabulary.ontology.individuals)
    reserved = {*minted.values(), *known}
    namesakes = Counter(slug_of(thing.name) for thing in marks)
    for thing, own in chain(marks.items(), split_off.items()):
        slug, salt = slug_of(thing.name), own.place
        clashes = namesakes[slug] > 1 or not slug
        while not thing.iri:
            if clashes or slug in reserved:
                salt = hashlib.sha256(salt.encode()).hexdigest()
                slug, clashes = f"{slug_of(thing.name)}-{salt[:6]}".lstrip("-"), False
            else:
                thing.iri = base + slug
                reserved.add(slug)
        texts = *own.keys, own.place, own.record, *own.names
        minted.update(dict.fromkeys(filter(None, texts), thing.iri.removeprefix(base)))


def slug_of(name: str) -> str:
    slug = plain(name)
    if len(slug) > _MAX_SLUG:
        slug = slug[:_MAX_SLUG].rpartition(" ")[0] or slug[:_MAX_SLUG]
    return quote(slug.replace(" ", "-"))


def _marks_of(unnamed: list[Thing], things: Things, vocabulary: Vocabulary) -> dict[Thing, _Marks]:
    marks, schema = {}, things.sameness.schema
    for thing in unnamed:
        name, values = name_key(thing.name), things.description_of(thing).values
        top = vocabulary.crop.lineage(thing.broad_class)[-1]
        telling = (p for p in sorted(values) if schema.is_identifier(p) or p in vocabulary.contacts)
        keys = [f"{local_name(p)} is {x} of a {top}" for p in telling for x in sorted(values[p])]
        digest = hashlib.sha256(repr(sorted((p, sorted(x)) for p, x in values.items())).encode())
        record = f"{name} with {digest.hexdigest()[:12]}" if values else ""
        pages = sorted(x.page.key.partition("/")[2] for x in thing.mentions if x.page)
        shown = min(mention.host.key.partition("/")[2] for mention in thing.mentions)
        place = f"{name} at /{pages[0]}" if pages else f"{name} a {top} on /{shown}"
        # The last name holds when the list that shows it is given another class.
        names = [f"{name} a {top}", *([] if pages else [f"{name} on /{shown}"])]
        marks[thing] = _Marks(keys, place, record, names)
    counts = Counter(x for own in marks.values() for x in (*own.keys, own.place, own.record))
    for thing, own in marks.items():  # namesakes on one page are told apart by their records
        place = own.place
        place += f" as {mention_of(thing.mentions[0])[1]}" if counts[place] > 1 else ""
        keys = [key for key in own.keys if counts[key] == 1]
        marks[thing] = _Marks(keys, place, own.record * (counts[own.record] == 1), own.names)
    return marks


class _Memory:
    """The IRIs that earlier crawls have given out."""

    def __init__(self, minted: Mapping[str, str], things: Things) -> None:
        self._minted, schema = minted, things.sameness.schema
        self._identifiers = {
            local_name(x) for x in schema.properties if minted and schema.is_identifier(x)
        }
        self._taken: set[str] = set()
        self._keys: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        self._names: dict[str, set[str]] = defaultdict(set)
        self._at_page: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for mark, slug in minted.items():
            if key := _KEY.match(mark):
                self._keys[slug][key[1]].add(key[2])
                continue
            self._names[slug].add(mark.partition(" ")[0])
            if at := _AT.fullmatch(mark):
                self._at_page[at[2]].append((at[1], slug))

    def claims(self, marks: Mapping[Thing, _Marks]) -> Iterator[tuple[Thing, str]]:
        """Yield things with the earlier IRIs that they claim, the surer kinds of claim first."""
        namesakes = Counter(own.names[0] for own in marks.values())
        earlier = Counter(name for names in self._names.values() for name in names)
        waiting, taken = dict(marks), self._taken

        def by_name(own: _Marks) -> list[str]:
            is_alone = namesakes[own.names[0]] == 1 == earlier[own.place.partition(" ")[0]]
            return self._unrefuted(own, own.names) if is_alone or not own.keys else []

        kinds: tuple[Callable[[_Marks], list[str]], ...] = (
            self._by_key_and_name,
            lambda own: self._slugs([own.place] if _AT.fullmatch(own.place) else []),
            self._by_key,
            lambda own: self._slugs([own.record]),
            lambda own: self._unrefuted(own, [own.place]),
            self._by_page,
            by_name,
        )
        for kind in kinds:
            for thing, own in list(waiting.items()):
                if slug := next((each for each in kind(own) if each not in taken), ""):
                    taken.add(slug)
                    del waiting[thing]
                    yield thing, slug

    def _slugs(self, marks: list[str]) -> list[str]:
        return [self._minted[mark] for mark in marks if mark in self._minted]

    def _by_key_and_name(self, own: _Marks) -> list[str]:
        name = own.place.partition(" ")[0]
        return [slug for slug in self._slugs(own.keys) if name in self._names[slug]]

    def _by_key(self, own: _Marks) -> list[str]:
        """Return the earlier slugs that share a key with a thing.

        An office's mailbox passes to the next holder, so for such a key the names must be alike
        too.
        """
        return [
            slug
            for key in own.keys
            for slug in self._unrefuted(own, [key])
            if key.partition(" ")[0] in self._identifiers
            or _likeness(own, self._names[slug]) >= _ALIKE_WITH_A_KEY
        ]

    def _by_page(self, own: _Marks) -> list[str]:
        """Return the earlier slugs with the same page and a like name.

        An address that is reused for something else does not pass its IRI on.
        """
        earlier = self._at_page.get(at[2], []) if (at := _AT.fullmatch(own.place)) else []
        alike = (slug for name, slug in earlier if _likeness(own, [name]) >= _ALIKE_AT_A_PAGE)
        return [slug for slug in alike if not self._is_refuted(own, slug, self._keys[slug].keys())]

    def _unrefuted(self, own: _Marks, marks: list[str]) -> list[str]:
        return [
            slug
            for slug in self._slugs(marks)
            if not self._is_refuted(own, slug, self._identifiers)
        ]

    def _is_refuted(self, own: _Marks, slug: str, props: Set[str]) -> bool:
        """Whether that IRI's thing had another value of one of these properties."""
        now: dict[str, set[str]] = defaultdict(set)
        for key in filter(None, map(_KEY.match, own.keys)):
            now[key[1]].add(key[2])
        then = self._keys.get(slug, {})
        return any(now[x].isdisjoint(then[x]) for x in now.keys() & then.keys() & props)


def _likeness(own: _Marks, earlier: Iterable[str]) -> float:
    """Return the share of the shorter name that a name and an earlier one start or end with."""
    name = own.place.partition(" ")[0]
    shares = (
        max(shared_start(name, x), shared_start(name[::-1], x[::-1]))
        / (min(len(name), len(x)) or 1)
        for x in earlier
    )
    return max(shares, default=0)
