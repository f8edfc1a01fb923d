"""Coreference: which mentions are one and the same thing."""

from collections import defaultdict

from ontocrawl.graph.hierarchy import most_specific
from ontocrawl.graph.splits import Splits
from ontocrawl.graph.things import Thing
from ontocrawl.page.urls import address_of, is_in_page, is_web
from ontocrawl.site.model import Mention, Table
from ontocrawl.site.pages import Site
from ontocrawl.text.names import NameIndex, name_key, without_titles
from ontocrawl.text.naming import clean_name, names_agree, split_gloss
from ontocrawl.text.text import plain
from ontocrawl.text.vocabulary import Vocabulary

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

    def named_in(self, text: str) -> list[Thing]:
        """The things whose names stand in a text, each the only one of its name."""
        found = (self._by_name.exactly(name) for name in self._by_name.names_in(text))
        return [named[0] for named in found if len(named) == 1]

    def place(self, mention: Mention, table: Table) -> Thing | None:
        """Join a mention to the thing that it is, or make one. None if its link is another's."""
        cls = most_specific(mention.classes, self._vocabulary.crop)
        is_person = cls in self._vocabulary.person_classes
        names = split_gloss(without_titles(mention.name) if is_person else mention.name)
        mention.name, *glosses = names if is_person else (mention.name, *names)
        names = [mention.name, *glosses]
        thing = self.at(mention.link)
        if thing and not self._are_kin(cls, thing):
            return None
        if (
            thing
            and self._site.is_outside(mention.link)
            and not names_agree(thing.name, mention.name)
        ):
            thing = None  # two people may link to one employer
        values = self._compared_values(mention)
        keys = [
            (prop, v)
            for prop in values.keys() & self._vocabulary.keys
            for v in sorted(values[prop])
        ]
        if group := self._splits.group_of(mention):
            thing, keys = self._split_off.get(group), []
        elif not thing or thing in self._split_off.values():
            thing = self._by_same_key(keys, cls, mention) or self._namesake(mention, cls, values)
        if thing is None:
            thing = Thing(mention.name, str(table.cls), mention.confidence, table)
            self.all.append(thing)
            self._split_off |= {group: thing} if group else {}
        thing.mentions.append(mention)
        thing.confidence = max(thing.confidence, mention.confidence)
        thing.other_names += tuple(name for name in glosses if name not in thing.other_names)
        thing.add_classes(mention.classes)
        if is_web(mention.link):
            self._by_link.setdefault(self._link_key(mention.link), thing)
        self._by_key.update((key, thing) for key in keys if key not in self._by_key)
        if thing in self._values:
            self._values[thing] = values | self._values[thing]
        for name in names:
            self._by_name.add(name, thing, is_person=is_person and name == mention.name)
        return thing

    def add_name(self, name: str, thing: Thing) -> None:
        self._by_name.add(name, thing, is_person=False)

    def settle_names(self) -> None:
        """A thing's own page names it, unless the lists that lead there all call it otherwise."""
        for thing in self.all:
            thing.mentions.sort(key=lambda mention: mention.row is not None or mention.page is None)
            first = thing.mentions[0]
            listed = [m.name for m in thing.mentions if m.row and m.page]
            agreed = not listed or any(names_agree(first.name, name) for name in listed)
            thing.name = first.name if agreed else listed[0]
            translated = map(clean_name, first.page.translated_titles if first.page else ())
            names = [*thing.other_names, *(mention.name for mention in thing.mentions), *translated]
            others = {name_key(name): name for name in reversed(names)}
            others.pop(name_key(thing.name), None)
            thing.other_names = tuple(sorted(others.values())[:MAX_OTHER_NAMES])

    def _link_key(self, url: str) -> str:
        return self._site.key_of(url) + "".join(url.partition("#")[1:])

    def _are_kin(self, cls: str, thing: Thing) -> bool:
        return self._vocabulary.are_kin(cls, thing.broad_class)

    def _values_of(self, thing: Thing) -> dict[str, set[str]]:
        """Each property's values come from the first mention that has any."""
        if thing not in self._values:
            found = map(self._compared_values, reversed(thing.mentions))
            self._values[thing] = {prop: each for values in found for prop, each in values.items()}
        return self._values[thing]

    def _compared_values(self, mention: Mention) -> dict[str, set[str]]:
        values: dict[str, set[str]] = defaultdict(set)
        for attribute in (
            *mention.attributes,
            *(a for part in mention.parts for a in part.attributes),
        ):
            if (
                len(attribute.value) <= _MAX_COMPARED_LENGTH
                or attribute.property in self._vocabulary.keys
            ):
                values[attribute.property].add(plain(attribute.value).replace(" ", ""))
        return values

    def _by_same_key(self, keys: list[tuple[str, str]], cls: str, mention: Mention) -> Thing | None:
        """Shops reuse an SKU and offices share an address, so the names must agree too."""
        found = (self._by_key[key] for key in sorted(keys) if key in self._by_key)
        is_global = any(self._vocabulary.is_global_key(prop) for prop, _ in keys)
        fitting = (
            t
            for t in found
            if self._are_kin(cls, t) and (is_global or names_agree(t.name, mention.name))
        )
        return next(fitting, None)

    def _namesake(self, mention: Mention, cls: str, values: dict[str, set[str]]) -> Thing | None:
        exact = self._by_name.exactly(mention.name) or self._by_name.exactly(
            split_gloss(mention.name)[0]
        )
        is_person = cls in self._vocabulary.person_classes
        named = exact or (self._by_name.variants(mention.name) if is_person else [])
        kin = [
            t
            for t in named[:_MAX_NAMESAKES]
            if self._are_kin(cls, t) and not self._differ(mention, cls, values, t)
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

    def _owner(self, mention: Mention) -> Thing | None:
        """The thing in whose page a mention has its place."""
        page, fragment = address_of(mention.link), is_in_page(mention.link)
        return self.at(page) if fragment else None

    def _differ(
        self, mention: Mention, cls: str, values: dict[str, set[str]], thing: Thing
    ) -> bool:
        """Whether a namesake is known to be another thing."""
        vocabulary, known = self._vocabulary, self._values_of(thing)
        ontology, other = vocabulary.ontology, most_specific(thing.classes, vocabulary.crop)
        shared = values.keys() & known.keys()
        if mention.host.language != thing.mentions[0].host.language:  # texts are translated
            shared -= {each.property for each in mention.attributes if not each.datatype}
            shared |= values.keys() & known.keys() & vocabulary.keys
        clashes = {prop for prop in shared if values[prop].isdisjoint(known[prop])}
        if any(
            p in vocabulary.keys or ontology.is_single(ontology.properties[p], cls) for p in clashes
        ):
            return True
        if clashes and mention.row and mention.host.answers_for:  # a database lists each once
            return True
        is_other_kind = not (ontology.is_a(cls, other) or ontology.is_a(other, cls))
        if is_other_kind and ontology.are_disjoint(cls, other):
            return True
        is_person = cls in vocabulary.person_classes
        has_own_address = (
            is_web(mention.link)
            and not self._site.is_outside(mention.link)
            and not is_in_page(mention.link)
        )
        others = [
            m
            for m in thing.mentions[:_MAX_NAMESAKES]
            if m.link and not self._site.is_outside(m.link) and not is_in_page(m.link)
        ]
        if not is_person and (owner := self._owner(mention)):  # two classes each have a `run`
            owners = {self._owner(other) for other in thing.mentions[:_MAX_NAMESAKES]}
            if owner is not thing and owner not in owners and None not in owners:
                return True
        if has_own_address and others:  # two pages, so any difference makes them two things
            side_by_side = any(m.row and mention.row and m.host is mention.host for m in others)
            return (
                bool(clashes)
                or (is_other_kind and not is_person)
                or (side_by_side and not mention.page)
            )
        return is_other_kind and not is_person and mention.page is not None
