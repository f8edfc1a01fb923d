"""Two-phase matching of a form's attributes to the ontology's properties (Dong et al.)."""

import re
from collections import ChainMap, Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from ontocrawl.forms.field_ids import field_id, option_id
from ontocrawl.forms.model import FormAttribute
from ontocrawl.forms.options import (
    COMPARISONS,
    MONEY,
    MOSTLY,
    are_years,
    is_ordered,
    real_options,
    share,
)
from ontocrawl.forms.words import is_only, says, spelled, without
from ontocrawl.ontology.model import Property
from ontocrawl.text.glossary import to_english
from ontocrawl.text.languages import in_any_language, language
from ontocrawl.text.lemmas import lemma
from ontocrawl.text.names import name_key
from ontocrawl.text.similarity import phrase_similarity
from ontocrawl.text.text import plain, shared_start
from ontocrawl.text.vocabulary import Vocabulary

MIN_DIRECT = 0.6
MIN_INDIRECT = 0.62
CONFIDENT = 0.8
"""From here on a match is worth remembering."""
TRUST = {"label": 1.0, "values": 0.95, "name": 0.85, "similarity": 0.8}
_WHOLE_LABEL = 0.93
_BY_CLASS = 0.9
_IMPLIED = 0.95
_IN_PART = 0.68
_BY_STEM = -0.03
_GENERIC = 0.3
_STEM = 5
_MISFIT = 0.66
_REMEMBERED = 0.95
"""Less than the ontology's own label, so that editing the ontology overrules a lesson."""
_TAKEN = 0.75
_SECOND_WITNESS = 0.15
_MIN_KNOWN_OPTIONS = 2
_MAX_WORDS = 6
_ENDINGS = ("", "e", "ed", "ing", "al", "ure", "ion", "cation")


class ConceptMatch(NamedTuple):
    score: float
    prop: str
    how: str


class ConceptMatcher:
    """`remembered` maps labels and option texts, by `name_key`, to properties."""

    def __init__(self, vocabulary: Vocabulary, remembered: Mapping[str, str] | None = None) -> None:
        self._vocabulary, self.properties = vocabulary, vocabulary.crop.properties
        self._remembered = {k: p for k, p in (remembered or {}).items() if p in self.properties}
        self.advice: Mapping[str, str] = {}
        """The advisor's property for a field or for a selector's option, by its id."""

    def match(self, attributes: list[FormAttribute], code: str) -> None:
        """Set the attributes' concepts.

        The surest choose first: a form seldom asks a thing twice.
        """
        ranked = [(self._candidates(attribute, code), attribute) for attribute in attributes]
        taken: set[str] = set()
        for matches, attribute in sorted(ranked, key=lambda p: -max(p[0], default=(0,))[0]):
            enough = [match for match in matches if match.score >= MIN_DIRECT * TRUST[match.how]]
            if advised := self.advice.get(field_id(attribute)):
                enough = [ConceptMatch(1.0, advised, "advice")] * (advised in self.properties)
            if enough:
                best = max(enough, key=lambda m: m.score * (_TAKEN if m.prop in taken else 1))
                attribute.concept, attribute.matched_by = best.prop, best.how
                attribute.confidence = round(min(1.0, best.score), 2)
                taken.add(best.prop)
            self._match_selector(attribute, code)
        for attribute in [each for each in attributes if self._is_anothers(each, attributes)]:
            attribute.concept, attribute.matched_by, attribute.confidence = None, "", 0.0

    def _is_anothers(self, attribute: FormAttribute, form: list[FormAttribute]) -> bool:
        """Tell whether an attribute was matched to a property of another class than the form's.

        A bare name or a measure is that of what the form finds: beside "Author", no job's.
        """
        sure = {each.concept for each in form if each.confidence >= _WHOLE_LABEL}
        is_bare = plain(attribute.label) in in_any_language("name_labels")
        is_own = is_bare or is_ordered(attribute.value_controls[0])
        if not (sure and is_own and attribute.concept) or attribute.concept in sure:
            return False
        return not any(attribute.concept in own and own & sure for own in self._by_class)

    @cached_property
    def _by_class(self) -> list[set[str]]:
        crop = self._vocabulary.crop
        return [{prop.iri for prop in crop.reachable_properties(cls)} for cls in crop.classes]

    def is_label(self, text: str, code: str) -> bool:
        is_amount = any(word.isdecimal() for word in text.split())
        return not is_amount and self._vocabulary.properties(code).best(text) >= _WHOLE_LABEL

    def _match_selector(self, attribute: FormAttribute, code: str) -> None:
        for option in (option for control in attribute.selectors for option in control.options):
            found = self._by_text(option.text, code)
            if advised := self.advice.get(option_id(option)):
                found = {advised: 1.0} if advised in self.properties else {}
            if (best := max(sorted(found), key=found.__getitem__, default="")) and found[
                best
            ] >= CONFIDENT:
                attribute.selectable.setdefault(best, option)

    def _candidates(self, attribute: FormAttribute, code: str) -> list[ConceptMatch]:
        names = " ".join(_own_name(control.name) for control in attribute.value_controls[:1])
        witnesses = {
            "label": self._by_text(attribute.label, code),
            "name": self._by_text(names, code),
            "values": self._by_values(attribute, code),
        }
        for word in _implied(attribute):
            for prop, score in self._by_text(word, "en").items():
                witnesses["label"][prop] = max(witnesses["label"].get(prop, 0), _IMPLIED * score)
        if any(each.role == "first" for each in attribute.fields):
            witnesses["label"] = self._about_people(witnesses["label"])
        if not any(score >= MIN_DIRECT for found in witnesses.values() for score in found.values()):
            witnesses["similarity"] = self._indirectly(attribute.label or names, code)
        by_property: dict[str, list[ConceptMatch]] = defaultdict(list)
        for how, found in witnesses.items():
            for prop, score in found.items():
                by_property[prop].append(ConceptMatch(score * TRUST[how], prop, how))
        matches = []
        for prop, each in sorted(by_property.items()):
            best, *others = sorted(each, reverse=True)
            score = best.score + _SECOND_WITNESS * sum(other.score for other in others)
            fit = 1 if _fits(attribute, self.properties[prop]) else _MISFIT
            matches.append(best._replace(score=score * fit))
        return matches

    def _about_people(self, found: dict[str, float]) -> dict[str, float]:
        """Correct the scores of an attribute that takes a first and a last name.

        A first and a last name are no thing's title, and may be of whoever it is related to.
        """
        vocabulary = self._vocabulary
        people = vocabulary.person_classes
        names = {x.iri for cls in people for x in vocabulary.name_properties(cls)}
        titles = {x.iri for cls in vocabulary.crop.classes for x in vocabulary.name_properties(cls)}
        related = {prop: _IN_PART for cls in people for prop in self._leading_to.get(cls, ())}
        return related | {p: s for p, s in found.items() if p not in titles - names or not people}

    def _by_text(self, text: str, code: str) -> dict[str, float]:
        """Score the properties by a text's own words (phase one).

        A label may ask, bound or offer alternatives: "Select a city or ZIP".
        """
        found: dict[str, float] = defaultdict(float)
        if known := self._remembered.get(name_key(text)):
            found[known] = _REMEMBERED
        core = without(text, "asking", "lower", "upper", "operator", *COMPARISONS)
        vocabulary = self._vocabulary
        for trust, words in ((1.0, text), (0.98, without(text, "asking")), (0.97, core)):
            direct = vocabulary.properties(code).match(words)
            by_class = vocabulary.value_classes(code).match(words).items()
            led_to = {
                p: _BY_CLASS * s for cls, s in by_class for p in self._leading_to.get(cls, ())[:1]
            }
            for prop, score in (*direct.items(), *led_to.items()):
                found[prop] = max(found[prop], trust * score)
        for prop, score in self._in_part(_lemmas(core, code)):
            found[prop] = max(found[prop], score)
        for prop, score in vocabulary.properties_like(core, code).items():
            found[prop] = max(found[prop], _IN_PART * score)
        # In "keywords in the title", the other word says what is searched.
        if says(text, "free_text") and (rest := without(core, "free_text")):
            if specific := {p: s for p, s in self._by_text(rest, code).items() if s >= CONFIDENT}:
                return {prop: score * _GENERIC for prop, score in found.items()} | specific
        return found

    def _in_part(self, words: list[str]) -> Iterator[tuple[str, float]]:
        """Score the properties whose labels hold all the words, or have only words among them."""
        for prop, phrases in self._phrases.items() if 0 < len(words) <= _MAX_WORDS else ():
            for rank, phrase in enumerate(phrases):
                few, many = sorted((words, phrase), key=len)
                if all(any(_share_stem(word, each) for each in many) for word in few):
                    score = _IN_PART + 0.1 * len(few) / len(many) - 0.01 * bool(rank)
                    yield prop, score + _BY_STEM * (not set(few) <= set(many))

    def _by_values(self, attribute: FormAttribute, code: str) -> dict[str, float]:
        options = real_options(attribute.value_controls[0])
        keys = {
            name_key(each)
            for o in options
            for each in (o.text, *to_english(code).get(plain(o.text), ()))
        }
        hits: dict[str, int] = defaultdict(int)
        for key in keys:
            types = {t for known in self._vocabulary.known.get(key, ()) for t in known.types}
            props = {p for cls in types for p in self._leading_to.get(cls, ())}
            for prop in props | ({self._remembered[key]} if key in self._remembered else set()):
                hits[prop] += 1
        found = {
            prop: min(1.0, MIN_DIRECT + count / len(options))
            for prop, count in hits.items()
            if count >= _MIN_KNOWN_OPTIONS
        }
        units = [
            without(re.sub(r"[\d\W]+", " ", each.text), "lower", "upper", "or").split()[-1:]
            for each in options
        ]
        if is_ordered(attribute.value_controls[0]):  # "100 to 199 pages"
            for unit, count in Counter(word for each in units for word in each).most_common(1):
                named = (
                    self._vocabulary.properties(code).match(unit)
                    if count > len(options) / 2
                    else {}
                )
                found |= {prop: score for prop, score in named.items() if score >= CONFIDENT}
        shapes = ["year", "date"] if are_years(options) or says(attribute.label, "decade") else []
        for shape in shapes + ["price"] * _are_prices(attribute):
            found |= {p: 0.75 * s for p, s in self._by_text(shape, "en").items() if s >= MIN_DIRECT}
        return found

    def _indirectly(self, text: str, code: str) -> dict[str, float]:
        """Score the properties by how similar their labels are to a text (phase two)."""
        words = _lemmas(without(text, "asking", "lower", "upper"), code)[:_MAX_WORDS]
        scores = {
            prop: max((phrase_similarity(words, phrase) for phrase in phrases), default=0.0)
            for prop, phrases in self._phrases.items()
        }
        return {prop: score for prop, score in scores.items() if score >= MIN_INDIRECT}

    @cached_property
    def _phrases(self) -> dict[str, list[list[str]]]:
        return {
            iri: [
                w for x in prop.labels if x.language in ("", "en") and (w := _lemmas(x.text, "en"))
            ]
            for iri, prop in self.properties.items()
        }

    @cached_property
    def _leading_to(self) -> dict[str, list[str]]:
        """For each class, the properties whose values it gives."""
        found = defaultdict(list)
        for iri, prop in sorted(self.properties.items()):
            for cls in {member for union in prop.range for member in union}:
                found[cls].append(iri)
        return {cls: props for cls, props in found.items() if len(props) == 1}


def _implied(attribute: FormAttribute) -> tuple[str, ...]:
    """Return what a label asks for without naming it, as "Where?" and "Leaving from" do."""
    label, control = attribute.label, attribute.value_controls[0]
    roles = {each.role for each in attribute.fields}
    if "first" in roles or is_only(label, "first", "last"):
        return "name", "author"
    is_open = says(label, "search", "free_text") or "selector" in roles
    is_bare = not without(label, "search", "free_text", "asking", "where")
    if not control.is_choice and ((is_open and is_bare) or is_only(control.name, "query_names")):
        return ("keyword",)
    if is_ordered(control) or attribute.fields[1:] or says(label, "calendar", "time"):
        return ()
    ends = tuple(word for word in ("origin", "destination") if says(label, word))
    return ends or ("location", "destination") * says(label, "where")


def _share_stem(one: str, other: str) -> bool:
    """Tell whether two words share a stem, as "published" and "publication" do."""
    stem = shared_start(one, other)
    return one == other or (stem >= _STEM and (one[stem:] in _ENDINGS or other[stem:] in _ENDINGS))


def _own_name(name: str) -> str:
    """Return a control's name in words, without the containers that frameworks put before it."""
    return spelled(name.rpartition("$")[2].rpartition(":")[2].rpartition(".")[2])


def _lemmas(text: str, code: str) -> list[str]:
    words = [
        w
        for w in spelled(text).split()
        if w not in language(code).function_words | language("en").function_words
        and not w.isdecimal()
    ]
    glossary = ChainMap(language("en").short_for, to_english(code))
    return [lemma((glossary.get(w) or glossary.get(lemma(w, code)) or [w])[0], "en") for w in words]


def _are_prices(attribute: FormAttribute) -> bool:
    return share(real_options(attribute.value_controls[0]), MONEY) >= MOSTLY


def _fits(attribute: FormAttribute, prop: Property) -> bool:
    """Tell whether the control can hold a value of the property's range."""
    control = attribute.value_controls[0]
    kinds = {datatype.rpartition("#")[2] for datatype in prop.datatypes}
    if control.type == "checkbox" and not control.options:
        return "boolean" in kinds
    is_amount = bool(kinds) and not kinds & {
        "string",
        "boolean",
        "date",
        "dateTime",
        "time",
        "Literal",
    }
    is_worded = len(real_options(control)) > 2 and not any(
        c.isdigit() for o in control.options for c in o.text
    )
    is_dated = attribute.fields[0].role in ("day", "month") or control.type == "date"
    if (is_dated or says(attribute.label, "calendar")) and not kinds & {
        "date",
        "dateTime",
        "gYear",
    }:
        return False
    is_scale = is_ordered(control) or attribute.has_bounds
    return not (is_amount and is_worded) and not (is_scale and not kinds)
