"""Link a site's things to known ones. A wrong link is worse than none, so doubts go to review."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from ontocrawl.graph.authority import Match, Sought, Strength, is_open_concept, matches_of
from ontocrawl.graph.identity import Things
from ontocrawl.graph.relations import Suggestion
from ontocrawl.graph.sameness import clashes
from ontocrawl.graph.things import Thing
from ontocrawl.items import EXACT_MATCH, IRI, MATCHES, SAME_AS, Attribute, Evidence
from ontocrawl.lessons import ADDED, REJECTED, EntityKey, Lesson
from ontocrawl.ontology.known import CONCEPT
from ontocrawl.ontology.model import Individual, local_name
from ontocrawl.page.urls import path_of
from ontocrawl.text.names import name_key
from ontocrawl.text.text import shortened
from ontocrawl.text.vocabulary import Vocabulary

MAX_CANDIDATES = 5
_MAX_SHOWN_VALUES = 3
_COVERED = 0.5
"""The share of a class's things that a thesaurus must hold for one word to be enough."""


class Linker:
    """Links things to known ones. Creating it gives each sure match its IRI or its link."""

    def __init__(self, things: Things, vocabulary: Vocabulary, lessons: Sequence[Lesson]) -> None:
        self._vocabulary, self._ontology = vocabulary, vocabulary.ontology
        own = things.all if self._ontology.individuals else []
        self._sought = {x: Sought((x.name, *x.other_names), things.description_of(x)) for x in own}
        found = matches_of(list(self._sought.values()), vocabulary)
        self._matches = dict(zip(own, found, strict=True))
        self._doubt_bare_words()
        self._doubt_rivals()
        self._doubt_the_reviewed(lessons)
        self._taken: set[Individual] = set()
        for thing, match in sorted(self._sure(), key=lambda pair: -pair[1].strength):
            self._link(thing, match.entry)

    def suggestions(self) -> Iterator[Suggestion]:
        """Yield the doubtful matches.

        Call this once the things have their IRIs. An entry that surely is one thing is offered for
        no other.
        """
        for thing, matches in self._matches.items():
            free = (x for x in matches if x.entry not in self._taken and x.entry.iri != thing.iri)
            for entry, _, doubt, *_ in islice(free, MAX_CANDIDATES):
                reason = f"{doubt}: {self._described(entry)}"
                yield Suggestion(thing.iri, self._property(thing, entry), entry.iri, reason)

    def _sure(self) -> list[tuple[Thing, Match]]:
        return [(thing, own[0]) for thing, own in self._matches.items() if own and not own[0].doubt]

    def _doubt(self, thing: Thing, why: str) -> None:
        self._matches[thing] = [each._replace(doubt=why) for each in self._matches[thing]]

    def _doubt_bare_words(self) -> None:
        """Doubt matches with a concept that rest on a single word.

        A thesaurus has a Mercury, whatever the site's Mercury is.
        """
        sure, sizes = self._sure(), Counter(thing.broad_class for thing in self._matches)
        held = Counter(thing.broad_class for thing, match in sure if match.entry.is_concept)
        for thing, (entry, strength, *_) in sure:
            cls, is_link = thing.broad_class, self._property(thing, entry) == EXACT_MATCH
            if is_link and is_open_concept(entry) and strength == Strength.NAME:
                if " " not in thing.name and held[cls] < max(2, _COVERED * sizes[cls]):
                    self._doubt(thing, "one word agrees, and the concept may be of any kind")

    def _doubt_rivals(self) -> None:
        """Doubt the matches of things that claim one entry, if they are namesakes or differ."""
        claims: dict[Individual, dict[Thing, tuple[bool, Strength]]] = defaultdict(dict)
        for thing, (entry, strength, *_) in self._sure():
            claims[entry][thing] = self._property(thing, entry) == SAME_AS, strength
        for own in (each for each in claims.values() if len(each) > 1):
            top = max(own.values())
            best = [thing for thing, strength in own.items() if strength == top]
            is_clear = all(self._may_be_one(best[0], thing) for thing in best[1:])
            for thing in own:
                if not is_clear or (thing not in best and not self._may_be_one(best[0], thing)):
                    self._doubt(thing, f"{len(own)} things of the portal may be this one")

    def _may_be_one(self, one: Thing, other: Thing) -> bool:
        """Whether two things may be one, like "MIT" and "Massachusetts Institute of Technology"."""
        values = (self._sought[each].description.values for each in (one, other))
        return (
            name_key(one.name) != name_key(other.name)
            and self._vocabulary.are_kin(one.broad_class, other.broad_class)
            and not clashes(*values)
        )

    def _doubt_the_reviewed(self, lessons: Sequence[Lesson]) -> None:
        """Leave to the review the matches it has decided, however sure they have become since."""
        decided: dict[str, list[tuple[str, Lesson]]] = defaultdict(list)
        for lesson in lessons:
            if isinstance(key := lesson.about, EntityKey) and lesson.part in MATCHES:
                decided[name_key(key.name or local_name(key.id))].append((key.page, lesson))
        namesakes = Counter(name_key(thing.name) for thing in self._matches)
        for thing, (entry, *_) in self._sure() if decided else ():
            keys = map(name_key, self._sought[thing].names)
            for page, lesson in (pair for key in keys for pair in decided[key]):
                if page in map(path_of, thing.sources) or namesakes[name_key(thing.name)] == 1:
                    if _overrules(lesson, entry):
                        self._doubt(thing, "a review has decided on it")

    def _property(self, thing: Thing, entry: Individual) -> str:
        """Return the property that links a thing to an entry.

        A concept is no instance of the thing's class, unless that is a class of concepts.
        """
        classes = thing.broad_class, *thing.classes
        is_one = any(self._ontology.is_a(cls, CONCEPT) for cls in classes)
        return EXACT_MATCH if entry.is_concept and not is_one else SAME_AS

    def _link(self, thing: Thing, entry: Individual) -> None:
        crop, prop = self._vocabulary.crop, self._property(thing, entry)
        if prop == SAME_AS and entry not in self._taken:
            thing.iri = entry.iri
        else:
            shown = thing.mentions[0].host.url, thing.name
            thing.link = Attribute(prop, entry.iri, IRI, *shown, (Evidence("known"),))
        self._taken.add(entry)
        types = map(crop.stand_in, sorted(entry.types - {CONCEPT}))
        thing.known_classes = tuple(cls for cls in types if cls in crop.classes)
        thing.add_classes(dict.fromkeys(thing.known_classes, 1.0))

    def _described(self, entry: Individual) -> str:
        """Describe an entry well enough for a person to tell namesakes apart."""
        names, known = {label.text for label in entry.labels}, self._ontology.individuals
        own_first = sorted(
            entry.values.items(), key=lambda x: x[0] not in self._ontology.properties
        )
        values = (
            f"{local_name(prop)} {shortened(_name_of(value, known), 40)}"
            for prop, (value, *_) in own_first
            if value not in names and not value.startswith(entry.iri)
        )
        shown = ", ".join(list(values)[:_MAX_SHOWN_VALUES])
        return _name_of(entry.iri, known) + f" ({shown})" * bool(shown)


def _overrules(lesson: Lesson, entry: Individual) -> bool:
    """Whether a lesson adds another match than this entry, or rejects it.

    A thing whose match was confirmed keeps its own IRI, and with it the verdicts on it.
    """
    if lesson.answer == ADDED:
        return (lesson.part, lesson.value) != (EXACT_MATCH, entry.iri)
    return lesson.answer == REJECTED and lesson.value == entry.iri


def _name_of(value: str, known: Mapping[str, Individual]) -> str:
    return next((label.text for label in known[value].labels), value) if value in known else value
