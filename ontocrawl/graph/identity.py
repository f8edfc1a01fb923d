"""Join a site's mentions into things: by link, by key and by name."""

import sys
from collections.abc import Hashable, Sequence
from functools import lru_cache

from ontocrawl.graph.hierarchy import most_specific
from ontocrawl.graph.sameness import Description, Sameness, ValuesByProperty, clashes
from ontocrawl.graph.schema import JointSchema
from ontocrawl.graph.splits import Group, Splits
from ontocrawl.graph.things import Thing
from ontocrawl.memo import SIZE, forgettable
from ontocrawl.page.urls import address_of, is_in_page, is_web
from ontocrawl.site.cells import Cell
from ontocrawl.site.model import Mention, Table
from ontocrawl.site.pages import SitePage
from ontocrawl.site.site import Site
from ontocrawl.text.names import NameIndex, name_key, personal, split_names, without_titles
from ontocrawl.text.naming import clean_name, names_agree, split_gloss
from ontocrawl.text.vocabulary import Vocabulary

MAX_OTHER_NAMES = 5
_MAX_NAMESAKES = 30


class Things:
    """The things of a site, found by link, by key or by name."""

    def __init__(self, site: Site, vocabulary: Vocabulary, splits: Splits) -> None:
        self._site, self._vocabulary, self._splits = site, vocabulary, splits
        self._split_off: dict[Group, Thing] = {}
        self.all: list[Thing] = []
        self._by_link: dict[str, Thing] = {}
        self.sameness = Sameness(JointSchema([vocabulary]))
        self._by_key: dict[Hashable, Thing] = {}
        self._by_name: NameIndex[Thing] = NameIndex()
        self._values: dict[Thing, ValuesByProperty] = {}
        """Only for things that have had a namesake."""
        self.named = forgettable(lru_cache(SIZE)(self._named))
        self._values_by_name = lru_cache(_MAX_NAMESAKES**2)(self._values_under)

    def at(self, url: str) -> Thing | None:
        return self._by_link.get(self._link_key(url)) if is_web(url) else None

    def _named(self, name: str) -> list[Thing]:
        """Return the things with this name, or else the people of whose name it is a variant."""
        return self._rather_not_split_off(
            self._by_name.exactly(name)
            or self._by_name.exactly(split_gloss(name)[0])
            or self._by_name.variants(name)
        )

    def is_split_off(self, thing: Thing) -> bool:
        return thing in self._split_off.values()

    def as_on(self, thing: Thing, page: SitePage) -> Thing:
        """Return the thing that a page means by a name: another, if a user split that page off."""
        if not self._splits or self.is_split_off(thing):
            return thing
        mention = Mention(thing.name, Cell(page, thing.name), has_its_cell=False)
        if not (group := self._splits.group_of(mention)):
            return thing
        if not (other := self._split_off.get(group)) or page.url not in other.sources:
            mention.classes, mention.confidence = thing.classes, thing.confidence
            other = self.place(mention, thing.table)
        return other or thing

    def named_in(self, text: str) -> list[Thing]:
        """Return the things whose names stand in a text, each the only one of its name."""
        names = self._by_name.names_in(text)
        found = (self._rather_not_split_off(self._by_name.exactly(name)) for name in names)
        return [named[0] for named in found if len(named) == 1]

    def is_outgrown_by(self, thing: Thing, text: str) -> bool:
        """Whether the text is a longer name, as "Applied Optics" is beside "Optics"."""
        if thing.broad_class in self._vocabulary.person_classes or not text.istitle():
            return False
        rest = text.removesuffix(f" {thing.name}").removeprefix(f"{thing.name} ")
        return rest.isalpha() and not self._vocabulary.classes("en").best(rest)

    def place(self, mention: Mention, table: Table) -> Thing | None:
        """Join a mention to the thing that it is, or make one.

        None if its link is another's, if it names several people, or if it may only join one.
        """
        cls = most_specific(mention.classes, self._vocabulary.crop)
        is_person = cls in self._vocabulary.person_classes
        if is_person and sum(" " in x and personal(x) > 0.5 for x in split_names(mention.name)) > 1:
            return None
        names = split_gloss(without_titles(mention.name) if is_person else mention.name)
        names = names if is_person else [mention.name, *names]
        mention.rename(names[0])
        thing = self.at(mention.link)
        if thing and not self._are_kin(cls, thing):
            return None
        if (
            thing
            and self._site.is_outside(mention.link)
            and not names_agree(thing.name, mention.name)
        ):
            thing = None  # two people may link to one employer
        own = Description({cls}, self._values_in(mention))
        keys = [*self.sameness.keys(own.values)]
        codes = [
            (p, x)
            for p in sorted(own.values.keys() & self._vocabulary.identifiers)
            for x in sorted(own.values[p])
        ]
        if group := self._splits.group_of(mention):
            thing, keys, codes = self._split_off.get(group), [], []
        elif not thing or self.is_split_off(thing):
            thing = self._by_same_key(keys, codes, own, mention) or self._namesake(mention, own)
        if thing is None and mention.only_adds:
            return None
        if thing is None:
            thing = Thing(mention.name, str(table.cls), mention.confidence, table)
            self.all.append(thing)
            self._split_off |= {group: thing} if group else {}
        thing.mentions.append(mention)
        mention.placed_as = str(table.cls)
        thing.confidence = max(thing.confidence, mention.confidence)
        thing.other_names += tuple(name for name in names[1:] if name not in thing.other_names)
        thing.add_classes(mention.classes)
        if is_web(mention.link):
            self._by_link.setdefault(sys.intern(self._link_key(mention.link)), thing)
        self._by_key.update((key, thing) for key in (*keys, *codes) if key not in self._by_key)
        if thing in self._values:
            self._values[thing] = {**own.values, **self._values[thing]}
        self.named.cache_clear()
        for name in names:
            if not group or name_key(name) != name_key(group.former.name):
                self._by_name.add(name, thing, is_person=is_person and name == mention.name)
        return thing

    def description_of(self, thing: Thing) -> Description:
        """Describe a thing, taking each property's values from the first mention that has any."""
        found = map(self._values_in, reversed(thing.mentions))
        values = {prop: each for values in found for prop, each in values.items()}
        return Description({thing.broad_class, *thing.classes}, values)

    def add_name(self, name: str, thing: Thing) -> None:
        self._by_name.add(name, thing, is_person=False)
        self.named.cache_clear()

    def settle_names(self) -> None:
        """Name each thing after its own page, unless the lists that lead there all disagree."""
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

    def _rather_not_split_off(self, things: list[Thing]) -> list[Thing]:
        """Prefer things that were not split off: a name with no lesson stays with its entity."""
        if not self._split_off:
            return things
        return [each for each in things if not self.is_split_off(each)] or things

    def _link_key(self, url: str) -> str:
        return self._site.key_of(url) + "".join(url.partition("#")[1:])

    def _are_kin(self, cls: str, thing: Thing) -> bool:
        return self._vocabulary.are_kin(cls, thing.broad_class)

    def _described(self, thing: Thing) -> Description:
        if thing not in self._values:
            self._values[thing] = dict(self.description_of(thing).values)
        return Description(
            {most_specific(thing.classes, self._vocabulary.crop)}, self._values[thing]
        )

    def _values_in(self, mention: Mention) -> ValuesByProperty:
        return self._values_by_name(mention, mention.name)

    def _values_under(self, mention: Mention, name: str) -> ValuesByProperty:
        parts = (each for part in mention.parts for each in part.attributes)
        return self.sameness.values_of((*mention.attributes, *parts), name)

    def _by_same_key(
        self,
        keys: Sequence[Hashable],
        codes: Sequence[Hashable],
        own: Description,
        mention: Mention,
    ) -> Thing | None:
        """Return the thing that has one of these keys or codes.

        Shops reuse an SKU, so for a mere code the names must agree too.
        """
        for key in (*keys, *codes):
            if (thing := self._by_key.get(key)) and self._are_kin(min(own.types), thing):
                is_named_so = names_agree(thing.name, mention.name)
                if key in keys and not (is_named_so or self._in_one_list(mention, thing)):
                    is_named_so = self.sameness.may_share_a_key(own, self._described(thing))
                if is_named_so and not self._are_other_rows(mention, own, thing):
                    return thing
        return None

    def _namesake(self, mention: Mention, own: Description) -> Thing | None:
        (cls,), index = own.types, self._by_name
        exact = index.exactly(mention.name) or index.exactly(split_gloss(mention.name)[0])
        is_person = cls in self._vocabulary.person_classes
        named = exact or (index.variants(mention.name) if is_person else [])
        kin = [
            thing
            for thing in named[:_MAX_NAMESAKES]
            if self._are_kin(cls, thing) and not self.is_split_off(thing)
            if not self._differ(mention, own, thing, is_variant=not exact)
        ]

        def in_common(thing: Thing) -> int:
            known = self._described(thing).values
            return sum(bool(values & known.get(prop, set())) for prop, values in own.values.items())

        return max(kin, key=in_common) if kin and (exact or not kin[1:]) else None

    def _in_one_list(self, mention: Mention, thing: Thing) -> bool:
        """Whether both are in a column that has a row, or a page, for each of its things."""
        column = mention.column
        is_there = any(each.column is column for each in thing.mentions[:_MAX_NAMESAKES])
        return is_there and mention.has_its_cell and column.names_each_once

    def _are_other_rows(self, mention: Mention, own: Description, thing: Thing) -> bool:
        """Whether a mention and a thing are different rows of one list.

        Two rows of one list are one thing only if they have its name and say the same.
        """
        is_list, column = self._in_one_list(mention, thing), mention.column
        rows = [each for each in thing.mentions[:_MAX_NAMESAKES] if each.column is column]
        if not (is_list or (rows and column.key.is_header and mention.has_its_cell)):
            return False
        if is_list and all(name_key(each.name) != name_key(mention.name) for each in rows):
            return True
        days = {each.property for each in mention.attributes if "date" in (each.datatype or "")}
        for each in rows:  # under other headings, a course may well have other credits
            is_beside = (each.host, each.cell.section) == (mention.host, mention.cell.section)
            if any(
                is_beside or prop in days for prop in clashes(own.values, self._values_in(each))
            ):
                return True
        return False

    def _owner(self, mention: Mention) -> Thing | None:
        """Return the thing in whose page a mention has its place."""
        page, fragment = address_of(mention.link), is_in_page(mention.link)
        return self.at(page) if fragment else None

    def _differ(
        self, mention: Mention, own: Description, thing: Thing, *, is_variant: bool
    ) -> bool:
        """Whether a namesake is known to be another thing."""
        vocabulary, known = self._vocabulary, self._described(thing)
        (cls,), (other,), ontology = own.types, known.types, vocabulary.ontology
        if mention.host.language != thing.mentions[0].host.language:  # texts are translated
            texts = {
                x.property for x in mention.attributes if not x.datatype
            } - vocabulary.identifiers
            own = own._replace(values={p: x for p, x in own.values.items() if p not in texts})
        if self.sameness.conflict(own, known) or self._are_other_rows(mention, own, thing):
            return True
        differing = clashes(own.values, known.values)
        is_person = cls in vocabulary.person_classes
        # A database lists each thing once, and a variant of a name is little to go by.
        if differing and mention.row and mention.host.answers_for:
            return True
        if is_variant and not vocabulary.contacts.isdisjoint(differing):
            return True
        is_other_kind = not (ontology.is_a(cls, other) or ontology.is_a(other, cls))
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
                bool(differing)
                or (is_other_kind and not is_person)
                or (side_by_side and not mention.page)
            )
        return is_other_kind and not is_person and mention.page is not None
