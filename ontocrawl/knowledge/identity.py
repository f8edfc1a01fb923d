"""Coreference: which members are one and the same thing."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from ontocrawl.knowledge import weights
from ontocrawl.knowledge.hierarchy import classes_of, most_specific
from ontocrawl.knowledge.model import Collection, Member, Thing
from ontocrawl.knowledge.site import Site, SitePage
from ontocrawl.matching.names import may_be_same_person, name_key, name_parts, without_titles
from ontocrawl.matching.vocabulary import Vocabulary
from ontocrawl.page.urls import is_web

MAX_OTHER_NAMES = 5


class Things:
    """The things of a site, found by link or by name."""

    def __init__(self, site: Site, vocabulary: Vocabulary) -> None:
        self._site, self._vocabulary = site, vocabulary
        self.all: list[Thing] = []
        self._by_link: dict[str, Thing] = {}
        self._by_name: dict[str, list[Thing]] = defaultdict(list)
        self._by_surname: dict[str, list[Thing]] = defaultdict(list)
        self._records: set[tuple[SitePage, int, int]] = set()

    def at(self, url: str) -> Thing | None:
        return self._by_link.get(self._link_key(url)) if is_web(url) else None

    def named(self, name: str) -> list[Thing]:
        """The things with this name, or else the people of whose name it is a variant."""
        if found := self._by_name.get(name_key(name)) or self._by_name.get(
            name_key(without_titles(name))
        ):
            return found
        parts = name_parts(name)
        near = dict.fromkeys(t for part in parts[1:] for t in self._by_surname.get(part, ()))
        return [thing for thing in near if may_be_same_person(parts, name_parts(thing.name))]

    def gather(self, collections: list[Collection]) -> Iterator[tuple[Collection, Member, Thing]]:
        """Place the members of classed collections, best collection first."""
        placed = [collection for collection in collections if collection.cls]
        pages = {m.page: m for c in collections if c.kind == "pages" for m in c.members}
        waiting = []
        for collection in placed:
            names_at = Counter(
                link for link, _ in {(m.link, name_key(m.name)) for m in collection.members}
            )
            for member in collection.members:
                if not self._claim(member):
                    continue
                if member.link and 2 * names_at[member.link] > max(2, len(names_at) // 10):
                    member.link, member.page = (
                        "",
                        None,
                    )  # many records lead there, so it is no one's
                waiting.append((collection, member))
        # Members with a page of their own say what exists; the others join them.
        for collection, member in sorted(waiting, key=lambda pair: pair[1].page is None):
            if thing := self._place(member, collection):
                yield collection, member, thing
                own = pages.get(member.page)
                if own and own not in thing.members and self._place(own, collection) is thing:
                    yield collection, own, thing
        for thing in self.all:
            self._settle_names(thing)

    def _claim(self, member: Member) -> bool:
        """A record names one thing; the better reading of a list takes it."""
        if member.record:
            place = member.host, member.record.start, member.record.end
            if place in self._records:
                return False
            self._records.add(place)
        return True

    def _link_key(self, url: str) -> str:
        return self._site.key_of(url) + "".join(url.partition("#")[1:])

    def _place(self, member: Member, collection: Collection) -> Thing | None:
        cls, crop = collection.cls, self._vocabulary.crop
        assert cls
        classes = classes_of(member, collection, self._vocabulary)
        thing = self.at(member.link)
        if thing and (member in thing.members or not self._are_kin(cls, thing.broad_class)):
            return None
        if cls in self._vocabulary.person_classes:
            member.name = without_titles(member.name)
        thing = thing or self._namesake(member, most_specific(classes, crop))
        if thing is None:
            confidence = min(
                1.0,
                0.5
                + 0.5 * (collection.score(cls) - weights.ACCEPT) / (weights.SURE - weights.ACCEPT),
            )
            self.all.append(thing := Thing(member.name, cls, confidence))
            for part in (
                name_parts(member.name)[1:] if cls in self._vocabulary.person_classes else ()
            ):
                self._by_surname[part].append(thing)
        thing.members.append(member)
        for found, weight in classes.items():
            thing.classes[found] = max(weight, thing.classes.get(found, 0.0))
        if is_web(member.link):
            self._by_link[self._link_key(member.link)] = thing
        if thing not in (namesakes := self._by_name[name_key(member.name)]):
            namesakes.append(thing)
        return thing

    def _are_kin(self, one: str, other: str) -> bool:
        crop = self._vocabulary.crop
        related = not set(crop.lineage(one)).isdisjoint(crop.lineage(other))
        return related and not crop.ontology.are_disjoint(one, other)

    def _namesake(self, member: Member, cls: str) -> Thing | None:
        crop, is_person = self._vocabulary.crop, cls in self._vocabulary.person_classes
        named = (
            self.named(member.name) if is_person else self._by_name.get(name_key(member.name), [])
        )
        kin = [thing for thing in named[:20] if self._are_kin(cls, thing.broad_class)]
        if member.page:  # two pages with one name are two things if they are of different kinds
            is_a = crop.ontology.is_a
            kinds = {thing: most_specific(thing.classes, crop) for thing in kin}
            kin = [t for t in kin if is_person or is_a(cls, kinds[t]) or is_a(kinds[t], cls)]
        exact = any(
            name_key(m.name) == name_key(member.name) for t in kin[:1] for m in t.members[:9]
        )
        return kin[0] if exact or len(kin) == 1 else None

    def _settle_names(self, thing: Thing) -> None:
        thing.members.sort(key=lambda member: member.record is not None)
        names = {name_key(member.name): member.name for member in reversed(thing.members)}
        thing.name = thing.members[0].name
        del names[name_key(thing.name)]
        thing.other_names = sorted(names.values())[:MAX_OTHER_NAMES]
