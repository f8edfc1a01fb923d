"""Which of a class's properties a label names, and which are meant for values of some shape."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache, cached_property

from ontocrawl.mapping.values.destinations import Destination, Destinations
from ontocrawl.mapping.values.trust import MIN_NAMING
from ontocrawl.memo import remembered
from ontocrawl.site.pages import SitePage
from ontocrawl.text import wordnet
from ontocrawl.text.glossary import to_english
from ontocrawl.text.languages import language
from ontocrawl.text.lemmas import lemma
from ontocrawl.text.overlaps import Overlaps
from ontocrawl.text.text import plain
from ontocrawl.text.values import NUMBERS, XSD
from ontocrawl.text.vocabulary import Vocabulary, english_words

Matches = dict[Destination, float]
MIN_MATCH = 0.62
LOOSELY = 0.5
"""The property is a kind of what the shape is called: a founding date is a date."""
_NEAR, _A_KIND = 3, 0.8
_FOR_MACHINES = ("markup", "meta", "script", "hint")
_DAYS = {"date", "dateTime", "dateTimeStamp", "gYearMonth"}
_TYPES = {
    "date": _DAYS,
    "year": {"gYear"},
    "time": {"time"},
    "duration": {"duration", "dayTimeDuration"},
    "number": NUMBERS,
    "website": {"anyURI"},
}


class Meanings:
    def __init__(self, destinations: Destinations, vocabulary: Vocabulary) -> None:
        self.destinations, self._vocabulary = destinations, vocabulary
        self._named, self.for_shape = remembered(self._named_by), cache(self._for_shape)
        self.of_type, self._resembling = cache(self._of_type), remembered(self._resembled_by)

    def named(self, label: str, how: str, page: SitePage) -> Matches:
        """Return the destinations that a label names, by their property or their values' class.

        Labels meant for machines are read as English.
        """
        if not label:
            return {}
        return self._named(label, "" if how in _FOR_MACHINES else page.language)

    def resembling(self, label: str, how: str, page: SitePage) -> Matches:
        return self._resembling(label, "en" if how in _FOR_MACHINES else page.language)

    def _resembled_by(self, label: str, code: str) -> Matches:
        return self._overlaps.of(label, code) or self._kinds_of(label, code)

    def _kinds_of(self, label: str, code: str) -> Matches:
        """Return the properties whose noun is a kind of the label's, as genre is of category."""
        nouns = to_english(code).get(word := lemma(plain(label), code), ()) or (word,)
        senses = {sense for noun in nouns for sense in wordnet.senses(noun)}
        found = [
            destination
            for noun, destinations in self._by_noun.items()
            if any(
                senses.intersection(wordnet.path_to_root(x)[:_NEAR]) for x in wordnet.senses(noun)
            )
            for destination in destinations
        ]
        return dict.fromkeys(found, _A_KIND / max(1, len(found)))

    @cached_property
    def _overlaps(self) -> Overlaps[Destination]:
        return Overlaps({x: x.prop.labels for x in self.destinations.by_property.values()})

    def _named_by(self, label: str, code: str) -> Matches:
        vocabulary, usable = self._vocabulary, self.destinations.by_property
        aligned = () if code else vocabulary.aligned.get(plain(label), ())
        if exact := {usable[iri]: 1.0 for iri in aligned if iri in usable}:
            return exact
        found = self._usable(vocabulary.properties(code := code or "en").match(label))
        for cls, score in vocabulary.value_classes(code).match(label).items():
            if score >= MIN_NAMING and (destination := self.destinations.leading_to(cls)):
                found[destination] = max(0.9 * score, found.get(destination, 0))
        for destination, score in self._usable(vocabulary.properties_like(label, code)).items():
            found[destination] = max(0.85 * score, found.get(destination, 0))
        return {destination: score for destination, score in found.items() if score >= MIN_MATCH}

    def _for_shape(self, shape: str, code: str) -> Matches:
        nouns = (plain(text).split()[-1] for text in language("en").stand_ins.get(shape, ())[:1])
        loose = {each: LOOSELY for noun in nouns for each in self._by_noun.get(noun, ())}
        return loose | self._usable(self._vocabulary.properties_for(shape, code))

    def _of_type(self, shape: str) -> list[Destination]:
        """Return the destinations whose datatype is made for a shape."""
        types = {XSD + name for name in _TYPES.get(shape, ())}
        return [each for each in self.destinations.by_property.values() if each.datatypes & types]

    def above(self, noun: str) -> set[Destination]:
        """Return destinations whose noun is above this one in WordNet: material for "oak"."""
        above = (each for sense in wordnet.senses(noun) for each in wordnet.path_to_root(sense)[1:])
        return {destination for sense in above for destination in self._by_sense.get(sense, ())}

    @cached_property
    def _by_noun(self) -> dict[str, list[Destination]]:
        found = defaultdict(list)
        for destination in self.destinations.by_property.values():
            for words in english_words(destination.prop)[:1]:
                found[words[-1]].append(destination)
        return found

    @cached_property
    def _by_sense(self) -> dict[int, list[Destination]]:
        found: dict[int, list[Destination]] = defaultdict(list)
        for noun, destinations in self._by_noun.items():
            for sense in wordnet.senses(noun):
                # Nearly anything is an object, a location or an event.
                found[sense] += destinations * (len(wordnet.path_to_root(sense)) > 4)
        return found

    def _usable(self, scores: Mapping[str, float]) -> Matches:
        usable = self.destinations.by_property
        return {usable[iri]: score for iri, score in scores.items() if iri in usable}
