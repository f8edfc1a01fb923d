"""Coreference: which members are one and the same thing."""

from collections import defaultdict

from ontocrawl.knowledge import weights
from ontocrawl.knowledge.hierarchy import most_specific
from ontocrawl.knowledge.mentions import Splits
from ontocrawl.knowledge.model import Collection, Member, Thing
from ontocrawl.knowledge.naming import clean_name, names_agree, split_gloss
from ontocrawl.knowledge.site import Site
from ontocrawl.matching.names import NameIndex, name_key, without_titles
from ontocrawl.matching.text import plain
from ontocrawl.matching.vocabulary import Vocabulary
from ontocrawl.page.urls import address_of, is_in_page, is_web

MAX_OTHER_NAMES = 5
_MAX_NAMESAKES = 30
_MAX_COMPARED_LENGTH = 60


class Things:
    """The things of a site, found by link, by key or by name."""

    def __init__(self, site: Site, vocabulary: Vocabulary, splits: Splits) -> None:
        self._site, self._vocabulary, self._splits = site, vocabulary, splits
        self._split_off: dict[object, Thing] = {}
        self.all: list[Thing] = []
        self._by_link: dict[str, Thing] = {}
        self._by_key: dict[tuple[str, str], Thing] = {}
        self._by_name: NameIndex[Thing] = NameIndex()
        self._values: dict[Thing, dict[str, set[str]]] = {}
        """Only for things that have had a namesake."""

    def at(self, url: str) -> Thing | None:
        return self._by_link.get(self._link_key(url)) if is_web(url) else None

    def named(self, name: str) -> list[Thing]:
        """The things with this name, or else the people of whose name it is a variant."""
        return (
            self._by_name.exactly(name)
            or self._by_name.exactly(split_gloss(name)[0])
            or self._by_name.variants(name)
        )

    def place(self, member: Member, collection: Collection) -> Thing | None:
        """Join a member to the thing that it is, or make one. None if its link is another's."""
        cls = most_specific(member.classes, self._vocabulary.crop)
        is_person = cls in self._vocabulary.person_classes
        names = split_gloss(without_titles(member.name) if is_person else member.name)
        member.name, *glosses = names if is_person else (member.name, *names)
        names = [member.name, *glosses]
        thing = self.at(member.link)
        if thing and not self._are_kin(cls, thing):
            return None
        if (
            thing
            and self._site.is_outside(member.link)
            and not names_agree(thing.name, member.name)
        ):
            thing = None  # two people may link to one employer
        values = self._compared_values(member)
        keys = [
            (prop, v)
            for prop in values.keys() & self._vocabulary.keys
            for v in sorted(values[prop])
        ]
        if group := self._splits.group_of(member):
            thing, keys = self._split_off.get(group), []
        elif not thing or thing in self._split_off.values():
            thing = self._by_same_key(keys, cls, member) or self._namesake(member, cls, values)
        if thing is None:
            thing = Thing(member.name, str(collection.cls), _confidence(collection), collection)
            self.all.append(thing)
            self._split_off |= {group: thing} if group else {}
        thing.members.append(member)
        thing.other_names += tuple(name for name in glosses if name not in thing.other_names)
        thing.add_classes(member.classes)
        if is_web(member.link):
            self._by_link.setdefault(self._link_key(member.link), thing)
        self._by_key.update((key, thing) for key in keys if key not in self._by_key)
        if thing in self._values:
            self._values[thing] = values | self._values[thing]
        for name in names:
            self._by_name.add(name, thing, is_person=is_person and name == member.name)
        return thing

    def add_name(self, name: str, thing: Thing) -> None:
        self._by_name.add(name, thing, is_person=False)

    def settle_names(self) -> None:
        """A thing's own page names it, unless the lists that lead there all call it otherwise."""
        for thing in self.all:
            thing.members.sort(key=lambda member: member.record is not None or member.page is None)
            first = thing.members[0]
            listed = [m.name for m in thing.members if m.record and m.page]
            agreed = not listed or any(names_agree(first.name, name) for name in listed)
            thing.name = first.name if agreed else listed[0]
            translated = map(clean_name, first.page.translated_titles if first.page else ())
            names = [*thing.other_names, *(member.name for member in thing.members), *translated]
            others = {name_key(name): name for name in reversed(names)}
            others.pop(name_key(thing.name), None)
            thing.other_names = tuple(sorted(others.values())[:MAX_OTHER_NAMES])

    def _link_key(self, url: str) -> str:
        return self._site.key_of(url) + "".join(url.partition("#")[1:])

    def _are_kin(self, cls: str, thing: Thing) -> bool:
        vocabulary = self._vocabulary
        is_a = vocabulary.ontology.is_a
        related = not set(vocabulary.family(cls)).isdisjoint(vocabulary.family(thing.broad_class))
        return related or is_a(cls, thing.broad_class) or is_a(thing.broad_class, cls)

    def _values_of(self, thing: Thing) -> dict[str, set[str]]:
        """Each property's values come from the first member that has any."""
        if thing not in self._values:
            found = map(self._compared_values, reversed(thing.members))
            self._values[thing] = {prop: each for values in found for prop, each in values.items()}
        return self._values[thing]

    def _compared_values(self, member: Member) -> dict[str, set[str]]:
        values: dict[str, set[str]] = defaultdict(set)
        for attribute in (
            *member.attributes,
            *(a for part in member.parts for a in part.attributes),
        ):
            if (
                len(attribute.value) <= _MAX_COMPARED_LENGTH
                or attribute.property in self._vocabulary.keys
            ):
                values[attribute.property].add(plain(attribute.value).replace(" ", ""))
        return values

    def _by_same_key(self, keys: list[tuple[str, str]], cls: str, member: Member) -> Thing | None:
        """Shops reuse an SKU and offices share an address, so the names must agree too."""
        found = (self._by_key[key] for key in sorted(keys) if key in self._by_key)
        is_global = any(self._vocabulary.is_global_key(prop) for prop, _ in keys)
        fitting = (
            t
            for t in found
            if self._are_kin(cls, t) and (is_global or names_agree(t.name, member.name))
        )
        return next(fitting, None)

    def _namesake(self, member: Member, cls: str, values: dict[str, set[str]]) -> Thing | None:
        exact = self._by_name.exactly(member.name) or self._by_name.exactly(
            split_gloss(member.name)[0]
        )
        is_person = cls in self._vocabulary.person_classes
        named = exact or (self._by_name.variants(member.name) if is_person else [])
        kin = [
            t
            for t in named[:_MAX_NAMESAKES]
            if self._are_kin(cls, t) and not self._differ(member, cls, values, t)
            if t not in self._split_off.values()
        ]
        if exact and kin[1:]:  # the one that most is known about in common
            return max(
                kin,
                key=lambda t: sum(
                    bool(v & self._values_of(t).get(p, set())) for p, v in values.items()
                ),
            )
        return kin[0] if len(kin) == 1 else None

    def _owner(self, member: Member) -> Thing | None:
        """The thing in whose page a member has its place."""
        page, fragment = address_of(member.link), is_in_page(member.link)
        return self.at(page) if fragment else None

    def _differ(self, member: Member, cls: str, values: dict[str, set[str]], thing: Thing) -> bool:
        """Whether a namesake is known to be another thing."""
        vocabulary, known = self._vocabulary, self._values_of(thing)
        ontology, other = vocabulary.ontology, most_specific(thing.classes, vocabulary.crop)
        shared = values.keys() & known.keys()
        clashes = {prop for prop in shared if values[prop].isdisjoint(known[prop])}
        if any(
            p in vocabulary.keys or ontology.is_single(ontology.properties[p], cls) for p in clashes
        ):
            return True
        if clashes and member.record and member.host.answers_for:  # a database lists each once
            return True
        is_other_kind = not (ontology.is_a(cls, other) or ontology.is_a(other, cls))
        if is_other_kind and ontology.are_disjoint(cls, other):
            return True
        is_person = cls in vocabulary.person_classes
        has_own_address = (
            is_web(member.link)
            and not self._site.is_outside(member.link)
            and not is_in_page(member.link)
        )
        others = [
            m
            for m in thing.members[:_MAX_NAMESAKES]
            if m.link and not self._site.is_outside(m.link) and not is_in_page(m.link)
        ]
        if not is_person and (owner := self._owner(member)):  # two classes each have a `run`
            owners = {self._owner(other) for other in thing.members[:_MAX_NAMESAKES]}
            if owner is not thing and owner not in owners and None not in owners:
                return True
        if has_own_address and others:  # two pages, so any difference makes them two things
            side_by_side = any(m.record and member.record and m.host is member.host for m in others)
            return (
                bool(clashes)
                or (is_other_kind and not is_person)
                or (side_by_side and not member.page)
            )
        return is_other_kind and not is_person and member.page is not None


def _confidence(collection: Collection) -> float:
    above = collection.score(str(collection.cls)) - weights.ACCEPT
    return min(1.0, 0.5 + 0.5 * above / (weights.SURE - weights.ACCEPT))
