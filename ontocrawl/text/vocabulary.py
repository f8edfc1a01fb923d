"""The crop's terms, ready to be matched against pages in any language."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence, Sized
from dataclasses import replace
from functools import cache, cached_property

from ontocrawl.ontology.crop import Crop
from ontocrawl.ontology.labels import spell_out
from ontocrawl.ontology.model import Individual, Label, Property, Term, local_name
from ontocrawl.text import wordnet
from ontocrawl.text.glossary import to_english
from ontocrawl.text.labels import LabelMatcher
from ontocrawl.text.languages import in_any_language, languages
from ontocrawl.text.names import name_key
from ontocrawl.text.short_labels import class_nouns, without_domain_words
from ontocrawl.text.text import plain

MIN_STAND_IN_MATCH = 0.8
LARGE_CROP = 100
"""Among far more terms than this, nearly any noun is some term's label or its synonym."""
MAX_FAMILY = 40
"""A class with more subclasses than this is too abstract to say what a thing is."""


_INTERCHANGEABLE = ("phone", "author", "maker", "venue", "description", "website", "handle")
"""Shapes whose stand-in labels all mean the same."""


class Vocabulary:
    def __init__(self, crop: Crop) -> None:
        self.crop, self.ontology = crop, crop.ontology
        self.distinctness = _distinctness(crop.classes)
        self._matchers: dict[tuple[str, str], LabelMatcher] = {}
        self._shapes: dict[tuple[str, str], dict[str, float]] = {}
        self._choices: dict[Property, dict[str, str]] = {}
        self._naming: dict[str, list[Property]] = {}
        self._families: dict[str, list[str]] = {}

    def classes(self, code: str) -> LabelMatcher:
        """Return a matcher for the classes that a collection can have."""
        if ("classes", code) not in self._matchers:
            named = self.crop.placeable
            self._add("classes", code, named, class_nouns(named, self.ontology), self.distinctness)
        return self._matchers["classes", code]

    def value_classes(self, code: str) -> LabelMatcher:
        """Return a matcher for the classes that a value can have."""
        if ("values", code) not in self._matchers:
            self._add("values", code, self.crop.classes | self.crop.value_classes, {}, 0)
        return self._matchers["values", code]

    def properties(self, code: str) -> LabelMatcher:
        if ("properties", code) not in self._matchers:
            terms = self.crop.properties
            short = without_domain_words(terms, self.ontology)
            self._add("properties", code, terms, short, _distinctness(terms))
        return self._matchers["properties", code]

    def _add(
        self,
        kind: str,
        code: str,
        terms: Mapping[str, Term],
        short: Mapping[str, Label],
        by_meaning: float,
    ) -> None:
        labels = {iri: term.labels for iri, term in terms.items()}
        self._matchers[kind, code] = LabelMatcher(labels, code, short, by_meaning=by_meaning)

    def kinds_of(self, broad: str, code: str) -> LabelMatcher:
        """Return a matcher for subclasses by their own words: "Journal" for "journal article"."""
        if (broad, code) not in self._matchers:
            is_a = self.ontology.is_a
            below = [cls for cls in self.crop.classes.values() if is_a(cls.iri, broad)]
            users: dict[str, set[str]] = defaultdict(set)
            for cls in below:
                for word in (word for label in cls.labels for word in _words(label)):
                    users[word].add(cls.iri)
            labels = defaultdict(list)
            for cls in (cls for cls in below if cls.iri != broad):
                for label in cls.labels:
                    own = [w for w in _words(label) if all(is_a(u, cls.iri) for u in users[w])]
                    # The last word of an English label says what all of them are.
                    if label.language in ("", "en") and own[1:] and own == _words(label):
                        own = own[:-1]
                    if own and own != _words(label):
                        labels[cls.iri].append(replace(label, text=" ".join(own)))
            self._matchers[broad, code] = LabelMatcher(labels, code)
        return self._matchers[broad, code]

    def family(self, cls: str) -> list[str]:
        """Return a class and those of its superclasses that still say what a thing is, nearest
        first.
        """
        if cls not in self._families:
            is_person = cls in self.person_classes
            above = [
                each
                for each in self.crop.lineage(cls)[1:]
                if self._descendants[each] <= MAX_FAMILY or is_person
                if (each in self.person_classes) == is_person
                if is_person or each not in self._above_people
            ]
            self._families[cls] = [cls, *above]
        return self._families[cls]

    def are_kin(self, one: str, other: str) -> bool:
        """Whether a thing may be of both classes."""
        is_related = not set(self.family(one)).isdisjoint(self.family(other))
        return is_related or self.ontology.is_a(one, other) or self.ontology.is_a(other, one)

    @cached_property
    def _descendants(self) -> Counter[str]:
        return Counter(above for cls in self.crop.classes for above in self.ontology.above[cls])

    @cached_property
    def _above_people(self) -> set[str]:
        return {above for cls in self.person_classes for above in self.ontology.above[cls]}

    def properties_for(self, shape: str, code: str) -> dict[str, float]:
        """Return the properties that may hold an unlabelled value of a shape, such as a price."""
        if (shape, code) not in self._shapes:
            found: dict[str, float] = {}
            for each in sorted({"en", code} & languages().keys()):
                for rank, label in enumerate(languages()[each].stand_ins.get(shape, ())):
                    for prop, score in self.properties(each).match(label).items():
                        if score >= MIN_STAND_IN_MATCH:
                            found[prop] = max(score - 0.01 * rank, found.get(prop, 0.0))
            self._shapes[shape, code] = found
        return self._shapes[shape, code]

    def properties_like(self, label: str, code: str) -> dict[str, float]:
        """Return the properties for the shape that a label stands for: "homepage" for "Website"."""
        shape = _shapes_by_label(code).get(plain(label))
        return self.properties_for(shape, code) if shape else {}

    @cached_property
    def identifiers(self) -> set[str]:
        """The properties whose value tells one thing from the others of its site."""
        declared = {p.iri for p in self.crop.properties.values() if p.inverse_functional}
        called = (self.properties_for(shape, "en").items() for shape in ("key", "code"))
        return declared | {prop for found in called for prop, match in found if match > 0.8}

    @cached_property
    def contacts(self) -> set[str]:
        """The e-mail properties, whose value is mostly one thing's alone but may change."""
        return set(self.properties_for("email", "en"))

    def is_global_key(self, prop: str) -> bool:
        """Whether one value means one thing everywhere, as a DOI does and an SKU does not."""
        return self.properties_for("global key", "en").get(prop, 0) > 0.85

    def name_properties(self, cls: str) -> list[Property]:
        """Return the ontology's own property for a name, if any. A person's "title" is not one."""
        if cls not in self._naming:
            words = in_any_language("name_labels") - (
                {"title"} if cls in self.person_classes else set()
            )
            own = (prop for prop in self.crop.properties_of(cls) if prop.datatypes and prop.labels)
            naming = (prop for prop in own if plain(prop.labels[0].text) in words)
            home = cls.removesuffix(local_name(cls))
            self._naming[cls] = sorted(naming, key=lambda p: not p.iri.startswith(home))[:1]
        return self._naming[cls]

    @cached_property
    def aligned(self) -> dict[str, list[str]]:
        """The crop's properties by their own name, or else by that of what they specialise."""
        own, below = defaultdict(list), defaultdict(list)
        for prop in self.crop.properties.values():
            own[plain(spell_out(prop.name))].append(prop.iri)
            for parent in prop.parents - self.crop.properties.keys():
                below[plain(spell_out(local_name(parent)))].append(prop.iri)
        return {name: iris for name, iris in below.items() if len(iris) == 1} | own

    def choices(self, prop: Property) -> dict[str, str]:
        """Return the instances of an enumerated range, by the key of their names."""
        if prop not in self._choices:
            members = {member for union in prop.range for member in union}
            is_closed = bool(members) and members <= self._enumerations
            self._choices[prop] = {
                key: known.iri
                for key, namesakes in (self.known.items() if is_closed else ())
                for known in namesakes
                if any(self.ontology.above[cls] & members for cls in known.types)
            }
        return self._choices[prop]

    @cached_property
    def _enumerations(self) -> frozenset[str]:
        classes, above = self.ontology.classes, self.ontology.above
        closed = {iri for iri, cls in classes.items() if cls.is_enumerated}
        return frozenset(iri for iri in classes if above[iri] & closed)

    @cached_property
    def person_classes(self) -> frozenset[str]:
        """The classes of people: those called so, top classes such as "author", and subclasses."""
        trades = {
            iri
            for iri, cls in (self.crop.classes | self.crop.value_classes).items()
            if not self.ontology.classes[iri].parents & self.crop.classes.keys()
            if any(map(_is_a_trade, english_words(cls)[:1]))
        }
        return self._with_subclasses(self._called("person_words") | trades)

    @cached_property
    def plain_person_classes(self) -> set[str]:
        """The classes that any person belongs to, as opposed to a trade or a role."""
        return self._called("person_words")

    def takes_addresses(self, prop: Property) -> bool:
        return bool(prop.range) and all(union & self._document_classes for union in prop.range)

    @cached_property
    def _document_classes(self) -> frozenset[str]:
        """Classes whose instances are simply web addresses, as a home page is."""
        called = self._called("document_words")
        return self._with_subclasses(called) - set(self.crop.asked)

    def _called(self, kind: str) -> set[str]:
        words = in_any_language(kind)
        classes = self.ontology.classes.values()
        return {
            c.iri for c in classes if any(x.preferred and plain(x.text) in words for x in c.labels)
        }

    def _with_subclasses(self, classes: set[str]) -> frozenset[str]:
        return frozenset(iri for iri, above in self.ontology.above.items() if above & classes)

    @cached_property
    def known(self) -> dict[str, list[Individual]]:
        """The ontology's own instances, by the key of each of their names."""
        found = defaultdict(list)
        for individual in (each for each in self.ontology.individuals.values() if each.teaches):
            for key in {name_key(label.text) for label in individual.labels} - {""}:
                found[key].append(individual)
        return dict(found)

    def spellings(self, value: str) -> set[str]:
        """Return the keys of the ways in which a page may show a value that the ontology holds."""
        if individual := self.ontology.individuals.get(value):
            return {name_key(label.text) for label in individual.labels}
        return {name_key(value.rstrip("0").rstrip(".") if _is_decimal(value) else value)}


def _distinctness(terms: Sized) -> float:
    """Weigh a match with one of these terms: 1 if they are few, and less the more there are."""
    return float(min(1, (LARGE_CROP / (len(terms) or 1)) ** 0.15))


@cache
def _shapes_by_label(code: str) -> dict[str, str]:
    return {
        plain(label): shape
        for each in sorted({"en", code} & languages().keys())
        for shape, labels in languages()[each].stand_ins.items()
        for label in labels
        if shape in _INTERCHANGEABLE
    }


def _words(label: Label) -> list[str]:
    return plain(label.text.replace("'s", "")).split()


def english_words(term: Term) -> list[list[str]]:
    """Return the words of each English label of a term, then of the others' translations."""
    own = [_words(label) for label in term.labels if label.language in ("", "en")]
    glossed = (to_english(x.language).get(plain(x.text), ()) for x in term.labels if x.language)
    return [words for words in own if words] + [text.split() for x in glossed for text in x[:1]]


def _is_a_trade(words: list[str]) -> bool:
    """Whether its noun is first a kind of person; a "publisher" may also be a firm."""
    senses = wordnet.senses(words[-1])
    person = wordnet.senses("person")[0]
    return bool(senses) and person in wordnet.path_to_root(senses[0]) and not _may_be_a_body(senses)


def _may_be_a_body(senses: Sequence[int]) -> bool:
    group = wordnet.senses("group")[0]
    return any(group in wordnet.path_to_root(sense) for sense in senses[:3])


def _is_decimal(text: str) -> bool:
    return "." in text and text.replace(".", "", 1).isdecimal()
