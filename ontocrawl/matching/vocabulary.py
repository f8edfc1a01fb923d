"""The crop's terms, ready to be matched against pages in any language."""

from collections import defaultdict
from dataclasses import replace
from functools import cached_property

from ontocrawl.matching.labels import LabelMatcher
from ontocrawl.matching.languages import in_any_language, languages
from ontocrawl.matching.names import name_key
from ontocrawl.matching.text import plain
from ontocrawl.ontology.crop import Crop
from ontocrawl.ontology.model import Individual

MIN_STAND_IN_MATCH = 0.7


class Vocabulary:
    def __init__(self, crop: Crop) -> None:
        self.crop, self.ontology = crop, crop.ontology
        self._matchers: dict[tuple[str, str], LabelMatcher] = {}
        self._shapes: dict[str, dict[str, float]] = {}

    def classes(self, code: str) -> LabelMatcher:
        return self._matcher("classes", code)

    def properties(self, code: str) -> LabelMatcher:
        return self._matcher("properties", code)

    def _matcher(self, kind: str, code: str) -> LabelMatcher:
        if (kind, code) not in self._matchers:
            terms = self.crop.classes if kind == "classes" else self.crop.properties
            labels = {iri: term.labels for iri, term in terms.items()}
            self._matchers[kind, code] = LabelMatcher(labels, code)
        return self._matchers[kind, code]

    def kinds_of(self, broad: str, code: str) -> LabelMatcher:
        """Matches subclasses by their distinguishing words: "Journal" for "journal article"."""
        if (broad, code) not in self._matchers:
            below = [c for c in self.crop.classes.values() if self.ontology.is_a(c.iri, broad)]
            users: dict[str, set[str]] = defaultdict(set)
            for cls in below:
                for word in (word for label in cls.labels for word in plain(label.text).split()):
                    users[word].add(cls.iri)
            is_a, labels = self.ontology.is_a, defaultdict(list)
            for cls in (cls for cls in below if cls.iri != broad):
                for label in cls.labels:
                    words = plain(label.text).split()
                    own = [w for w in words if all(is_a(user, cls.iri) for user in users[w])]
                    if own and own != words:
                        labels[cls.iri].append(replace(label, text=" ".join(own)))
            self._matchers[broad, code] = LabelMatcher(labels, code)
        return self._matchers[broad, code]

    def properties_for(self, shape: str, code: str) -> dict[str, float]:
        """The properties that an unlabelled value of some shape, such as a price, may belong to."""
        if (key := f"{shape} {code}") not in self._shapes:
            found: dict[str, float] = {}
            for each in {"en", code} & languages().keys():
                for label in languages()[each].stand_ins.get(shape, ()):
                    for prop, score in self.properties(code).match(label).items():
                        if score >= MIN_STAND_IN_MATCH:
                            found[prop] = max(score, found.get(prop, 0.0))
            self._shapes[key] = found
        return self._shapes[key]

    @cached_property
    def person_classes(self) -> frozenset[str]:
        return self._classes_called("person_words")

    @cached_property
    def document_classes(self) -> frozenset[str]:
        """Classes whose instances are simply web addresses, as a home page is."""
        return self._classes_called("document_words")

    def _classes_called(self, kind: str) -> frozenset[str]:
        called = {
            iri
            for iri, cls in self.ontology.classes.items()
            if any(plain(label.text) in in_any_language(kind) for label in cls.labels)
        }
        return frozenset(iri for iri, above in self.ontology.above.items() if above & called)

    @cached_property
    def known(self) -> dict[str, list[Individual]]:
        """OB's own instances, by the key of each of their names."""
        found = defaultdict(list)
        for individual in self.ontology.individuals.values():
            for key in {name_key(label.text) for label in individual.labels} - {""}:
                found[key].append(individual)
        return dict(found)
