"""The classes that a table can be given, and what their words and properties say of them."""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from ontocrawl.mapping.values.trust import MIN_NAMING
from ontocrawl.memo import remembered
from ontocrawl.ontology.model import Property, local_name
from ontocrawl.text import wordnet
from ontocrawl.text.glossary import to_english
from ontocrawl.text.languages import in_any_language
from ontocrawl.text.lemmas import lemma
from ontocrawl.text.text import plain, shared_start
from ontocrawl.text.vocabulary import Vocabulary, english_words

Scores = dict[str, float]
_KINDS = {
    "a group": ("organization", "social group", "people"),
    "a collection": ("collection", "section", "topic"),
    "a place": ("location", "structure", "facility"),
    "an event": ("event", "activity"),
    "a work": ("communication", "creation", "publication"),
    "an article": ("article", "publication", "paper", "post", "book"),
    "a product": ("commodity", "product", "food", "item"),
}
_MIN_STEM = 5


@dataclass
class Target:
    """A class that is broad enough to stand for a table, with all that lies below it."""

    iri: str
    below: set[str] = field(default_factory=set)
    traits: Scores = field(default_factory=dict)
    properties: Scores = field(default_factory=dict)
    """How much each property speaks for it, which is less if other targets have it too."""
    related: set[str] = field(default_factory=set)


class Targets:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary, crop = vocabulary, vocabulary.crop
        self.all: dict[str, Target] = {}
        self._target_of = {cls: self._broad_class(cls) for cls in crop.placeable}
        for cls, iri in self._target_of.items():
            self.all.setdefault(iri, Target(iri)).below.add(cls)
        self._below: dict[str, list[str]] = defaultdict(list)
        """The targets under each class."""
        for iri in self.all:
            for above in crop.ontology.above[iri]:
                self._below[above].append(iri)
        self._describe()
        self.named, self.hinted = remembered(self._named), remembered(self._hinted)
        self.named_as_a_set = remembered(self._named_as_a_set)
        self.ranged, self.fielded = remembered(self._ranged), remembered(self._fielded)
        self.kind_of, self._word_scores = (
            remembered(self._kind_of),
            remembered(self._scores_of_word),
        )
        self._index_words()

    def targets_of(self, cls: str) -> list[str]:
        """Return a list of the one target that stands for a class, or an empty list."""
        return [self._target_of[cls]] if cls in self._target_of else []

    def attribute_match(self, label: str, code: str) -> float:
        """Score how well a label names a property whose values are literals, not names."""
        vocabulary = self.vocabulary
        matches = vocabulary.properties(code).match(label)
        best = max(matches, key=matches.__getitem__, default="")
        if not (best and vocabulary.crop.properties[best].datatypes):
            return 0.0
        is_naming = not in_any_language("name_labels").isdisjoint(plain(label).split())
        return 0.0 if is_naming or self.named(label, code) else matches[best] ** 3

    def _broad_class(self, cls: str) -> str:
        """Return the nearest class at or above `cls` that was asked for, or its family's top."""
        crop, top = self.vocabulary.crop, self.vocabulary.family(cls)[-1]
        asked = set(map(crop.stand_in, crop.asked))
        is_person = cls in self.vocabulary.person_classes
        nearest = (
            each for each in crop.lineage(cls) if each in asked or (is_person and each == top)
        )
        return next(nearest, top)

    def _describe(self) -> None:
        vocabulary, crop = self.vocabulary, self.vocabulary.crop
        owners: dict[Property, list[Target]] = defaultdict(list)
        for target in self.all.values():
            own = {p for cls in sorted(target.below)[:30] for p in crop.reachable_properties(cls)}
            for prop in own:
                owners[prop].append(target)
        for prop, targets in owners.items():
            meant = [t for t in targets if not t.below.isdisjoint(prop.expected_on)]
            is_general, targets = not (prop.domain or meant), (not prop.domain and meant) or targets
            ranges = self._targets_in_range(prop)
            for target in targets:
                target.properties[prop.iri] = (0.3 if is_general else 1) / len(targets) ** 0.5
                for other in ranges if len(targets) <= 30 else ():
                    target.related.add(other)
                    self.all[other].related.add(target.iri)
        sizes = {iri: math.log(2 + sum(x.properties.values())) for iri, x in self.all.items()}
        richest, people = (
            max(sizes.values(), default=1),
            vocabulary.person_classes & {*crop.classes},
        )
        for target in self.all.values():
            senses = self._senses(target.iri)
            above = {each for sense in senses[:2] for each in wordnet.path_to_root(sense)}
            names = {plain(local_name(cls)) for cls in vocabulary.ontology.above[target.iri]}
            target.traits = {
                f"class is {kind}": any(
                    not above.isdisjoint(wordnet.senses(noun)[:1]) or noun in names
                    for noun in nouns
                )
                for kind, nouns in _KINDS.items()
            }
            target.traits |= {
                "class is a person": target.iri in vocabulary.person_classes,
                "class is any person": target.iri in vocabulary.plain_person_classes,
                # A class whose words we do not know may be one of people just as well.
                "class is above people": not senses
                or any(vocabulary.ontology.is_a(x, target.iri) for x in people),
                "class was asked for": any(
                    vocabulary.ontology.is_a(c, target.iri) for c in crop.asked
                ),
                "one class in so many": 1 / len(self.all),
                "class is poor in properties": richest - sizes[target.iri],
                "class's properties": sum(target.properties.values()),
            }

    def _targets_in_range(self, prop: Property) -> set[str]:
        crop = self.vocabulary.crop
        members = {m for union in prop.range for m in union if m in crop.ontology.classes}
        direct = {iri for member in members for iri in self.targets_of(crop.stand_in(member))}
        narrow = {iri for member in members for iri in self._below.get(member, ())[:3]}
        return direct | (narrow if len(narrow) <= 2 < len(self.all) or len(narrow) == 1 else set())

    def _senses(self, cls: str) -> tuple[int, ...]:
        """Return the WordNet senses of the noun in a class's English label."""
        for words in english_words(self.vocabulary.crop.classes[cls]):
            if found := words and (
                wordnet.senses(" ".join(words[-2:])) or wordnet.senses(words[-1])
            ):
                return found
        return ()

    def _index_words(self) -> None:
        self._by_start: dict[str, list[tuple[str, str, float]]] = defaultdict(list)
        self._by_sense: dict[int, Scores] = defaultdict(dict)
        self._by_own_sense: dict[int, set[str]] = defaultdict(set)
        for iri, target in self.all.items():
            for cls in target.below:
                weight = 1.0 if cls == iri else 0.8 if len(target.below) < 15 else 0.5
                for label in self.vocabulary.crop.classes[cls].labels:
                    for word in (word for word in plain(label.text).split() if len(word) > 2):
                        self._by_start[word[:3]].append((word, iri, weight))
                for rank, sense in enumerate(self._senses(cls)):
                    if rank < 2:
                        self._by_own_sense[sense].add(iri)
                    for level, above in enumerate(wordnet.path_to_root(sense)[:-4][:3] or [sense]):
                        score = weight * 0.9**rank * 0.7**level
                        self._by_sense[above][iri] = max(score, self._by_sense[above].get(iri, 0))

    def _named(self, text: str, code: str) -> Scores:
        """Score how well a text names each target, or a class below it."""
        return self._by_target(self.vocabulary.classes(code).match(text))

    def _named_as_a_set(self, text: str, code: str) -> Scores:
        matches = self.vocabulary.classes(code).match_plural(text)
        return self._by_target({cls: x for cls, x in matches.items() if x >= MIN_NAMING})

    def _by_target(self, matches: Mapping[str, float]) -> Scores:
        scores: Scores = {}
        for cls, match in matches.items():
            for iri in self.targets_of(cls):
                scores[iri] = max(match, scores.get(iri, 0))
        return scores

    def _hinted(self, text: str, code: str) -> Scores:
        """Score how near a text's words come to each target's, in spelling or in meaning."""
        scores: Scores = {}
        words = plain(text).split()
        for word in words if len(words) <= 8 else ():
            for iri, score in self._word_scores(word, code).items():
                scores[iri] = max(score, scores.get(iri, 0))
        return scores

    def _scores_of_word(self, word: str, code: str) -> Scores:
        scores: Scores = {}
        base = lemma(word, code)
        english = {
            lemma(word, "en"),
            *to_english(code).get(base, ()),
            *to_english(code).get(word, ()),
        }
        for form in {word, base, *english}:
            for own, iri, weight in self._by_start.get(form[:3], ()):
                shared = shared_start(form, own)
                if form == own or shared >= max(_MIN_STEM, len(own) - 3):
                    score = weight * (1 if form == own else 0.8)
                    scores[iri] = max(score, scores.get(iri, 0))
        for noun in english if len(word) > 2 else ():
            for rank, sense in enumerate(wordnet.senses(noun)):
                for level, above in enumerate(wordnet.path_to_root(sense)[:3]):
                    for iri, score in self._by_sense.get(above, {}).items():
                        scores[iri] = max(0.8 * score * 0.9**rank * 0.7**level, scores.get(iri, 0))
        return scores

    def _kind_of(self, name: str, code: str) -> set[str]:
        """Return the targets that WordNet has a name's noun under, as "dagger" is under weapon."""
        words = plain(name).split()
        nouns = (
            [" ".join(words), lemma(words[-1], "en")] if code == "en" and 0 < len(words) < 6 else []
        )
        senses = next(filter(None, map(wordnet.senses, nouns)), ())
        above = (each for sense in senses[:2] for each in wordnet.path_to_root(sense))
        return {iri for each in above for iri in self._by_own_sense.get(each, ())}

    def _ranged(self, label: str, code: str) -> Scores:
        """Score how well a label names a property whose values are of each target."""
        scores: Scores = {}
        for prop, match in self.vocabulary.properties(code).match(label).items():
            for iri in self._targets_in_range(self.vocabulary.crop.properties[prop]):
                scores[iri] = max(match, scores.get(iri, 0))
        return scores

    def _fielded(self, label: str, code: str) -> Scores:
        """Score how much a field with this label speaks for each target."""
        matches = self.vocabulary.properties(code).match(label)
        best = max(matches.values(), default=0)
        props = [prop for prop, match in matches.items() if match >= max(0.75, best - 0.05)]
        weights = (
            {
                iri: max((t.properties.get(p, 0) for p in props), default=0)
                for iri, t in self.all.items()
            }
            if props
            else {}
        )
        return {iri: weight * best for iri, weight in weights.items() if weight}
