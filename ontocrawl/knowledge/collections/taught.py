"""Apply a user's lessons to the collections that they are about."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from ontocrawl.knowledge import weights
from ontocrawl.knowledge.collections.keys import find_again, key_of
from ontocrawl.knowledge.model import Collection, Fact, Member
from ontocrawl.knowledge.naming import clean_name
from ontocrawl.knowledge.site import Site
from ontocrawl.knowledge.values.columns import cells_of, column_named
from ontocrawl.lessons.model import NAME, REJECTED, CollectionKey, Lesson
from ontocrawl.matching.names import name_key
from ontocrawl.matching.text import plain
from ontocrawl.matching.vocabulary import Vocabulary
from ontocrawl.page.urls import is_in_page

PLACED_BY_YOU = "you placed it"
COPY_OF_REJECTED = "you rejected a collection with the same members"
_MIN_COPY_LIKENESS = 0.6
_FORMER_NAME = -3
"""The slot of what was taken for the name before a lesson chose another column."""


class Teacher:
    def __init__(self, lessons: Sequence[Lesson], site: Site, vocabulary: Vocabulary) -> None:
        self._site, self._vocabulary = site, vocabulary
        self._lessons: dict[str, list[Lesson]] = defaultdict(list)
        for lesson in lessons:
            if isinstance(lesson.about, CollectionKey):
                self._lessons[lesson.about.id].append(lesson)
        abouts = (own[0].about for own in self._lessons.values())
        self._keys = [key for key in abouts if isinstance(key, CollectionKey)]

    def teach(self, collections: Sequence[Collection]) -> None:
        """Comes before they are weighed."""
        found = find_again(self._keys, collections) if self._keys else {}
        for collection, key in found.items():
            if not collection.lessons:
                collection.key, collection.lessons = key, self._lessons[key.id]
                collection.own_evidence = None
                self._apply(collection)

    def judged(self, collection: Collection) -> Collection:
        """For one that has its class by definition and may still grow: it can only be rejected."""
        layout = key_of(collection).layout
        for key in (key for key in self._keys if key.layout == layout):
            collection.key, collection.lessons = key, self._lessons[key.id]
            if any(lesson.answer == REJECTED for lesson in collection.lessons):
                collection.taught, collection.cls = REJECTED, None
        return collection

    def _apply(self, collection: Collection) -> None:
        crop = self._vocabulary.crop
        for lesson in collection.lessons:
            if lesson.topic == "class" and lesson.answer in (REJECTED, *crop.classes):
                collection.taught = lesson.answer
            elif lesson.answer == NAME:
                renamed = (
                    self._renamed(member, column_named(lesson.part))
                    for member in collection.members
                )
                collection.members = list(filter(None, renamed)) or collection.members
                collection.template = None  # others of its build are still read by another column
        roles = {
            column_named(each.part): each.answer
            for each in collection.lessons
            if each.topic == "column"
        }
        for member in collection.members:
            member.roles = roles

    def _renamed(self, member: Member, column: str) -> Member | None:
        cell = next(iter(cells_of(member).get(column, ())), None)
        if not cell or not plain(name := clean_name(cell.text)):
            return None
        header = next(iter(member.cues.get("column header", ())), "")
        links = ((member.name, member.link),) if member.link and member.record else ()
        former = Fact(header, member.name, "label" if header else "plain", links, _FORMER_NAME)
        cues = {**member.cues, "column header": (cell.label,)}
        renamed = replace(member, name=name, cues=cues)
        renamed.fix_facts([*member.facts, former])
        if member.record:
            renamed.link = next((url for _, url in cell.links), "")
            renamed.page = None if is_in_page(renamed.link) else self._site.page_at(renamed.link)
        return renamed


def add_taught_evidence(collection: Collection) -> None:
    """A class that was given is evidence like any other, so it spreads to like collections."""
    if collection.taught and collection.taught != REJECTED:
        for evidence in (collection.evidence, collection.own_evidence or {}):
            evidence.clear()
            evidence[collection.taught] = {PLACED_BY_YOU: weights.TAUGHT}


def discount_copies(collections: Sequence[Collection], vocabulary: Vocabulary) -> None:
    """What is rejected in a list must not come back through its members' own pages."""
    for rejected in (each for each in collections if each.taught == REJECTED and each.cls):
        family = vocabulary.family(str(rejected.cls))
        names = _names(rejected)
        for other in (each for each in collections if each.evidence and not each.taught):
            own = _names(other)
            if len(names & own) >= _MIN_COPY_LIKENESS * len(names | own):
                for cls, points in other.evidence.items():
                    if not set(vocabulary.family(cls)).isdisjoint(family):
                        points[COPY_OF_REJECTED] = -weights.TAUGHT


def _names(collection: Collection) -> set[object]:
    return {member.page or name_key(member.name) for member in collection.members}
