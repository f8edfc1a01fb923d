"""How well a text on a page names each of a set of terms."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain

from ontocrawl.memo import forgettable, remembered
from ontocrawl.ontology.model import Label
from ontocrawl.text.forms import DERIVED, NOTHING, TRANSLATION, WordForms
from ontocrawl.text.glossary import from_english
from ontocrawl.text.languages import in_any_language, language
from ontocrawl.text.lemmas import lemma
from ontocrawl.text.text import fold, plain, words

MAX_WORDS = 14
"""A longer text is a sentence or a title, and no label."""
ALTERNATIVE_LABEL = 0.95
OTHER_LANGUAGE = 0.7
ACRONYM = 0.85
SHORTENED = 0.85
WITH_MODIFIERS = 0.85
"""The label is the phrase's noun: "invited speakers"."""
WITH_COMPLEMENT = 0.9
"""Words follow a preposition: "speakers at the summit"."""
WITHOUT_PREPOSITION = 0.8
"""The label's last word is missing: "published" for "published by"."""
SINGULAR = 0.6
AS_MODIFIER = 0.35
"""The label only qualifies another noun: "speaker guidelines", "guidelines for speakers"."""

_BREAK = re.compile(r"[,;:|/()\[\]·•»>&+]|\s[-–—]\s|\.\s")
_JOINED = re.compile(r"(?<=\w)(?:['’]s\b|\((?:e?s|a|as|os)\))")
_NUMBER = re.compile(r"(?<=[^\W\d])[- ]?(\d{1,2})\b")
_BEFORE_DIGITS = re.compile(r"(?<=[A-Za-z]{3})(?=\d\d?\b)")
_MAX_REMEMBERED = 20_000


@dataclass(frozen=True, slots=True)
class _Phrasing:
    term: str
    lemmas: tuple[str, ...]
    preposition: str
    """The preposition that it ends with, which tells "author of" from "author"."""
    weight: float
    is_english_noun: bool = False


@dataclass(slots=True)
class _Word:
    forms: Mapping[str, float]
    phrase: int
    is_filler: bool
    is_complement: bool
    is_plural: bool
    followed_by: str = ""


class LabelMatcher:
    """Matches texts in one language against terms' labels, by lemma, spelling and meaning."""

    def __init__(
        self,
        terms: Mapping[str, Iterable[Label]],
        code: str,
        short: Mapping[str, Label] | None = None,
        *,
        by_meaning: float = 1,
    ) -> None:
        """`by_meaning` scales the match of a word that WordNet leads to."""
        self._code = code
        self._language, self._english = language(code), language("en")
        self._prepositions = self._language.prepositions | self._english.prepositions
        self._conjunctions = self._language.conjunctions | self._english.conjunctions
        self._articles = self._language.articles | {"the"}
        self._fillers = self._language.fillers | self._english.fillers
        self._by_lemma: dict[str, list[_Phrasing]] = defaultdict(list)
        self._numbers: dict[str, set[str]] = {}
        for term, labels in terms.items():
            if numbers := {number for label in labels for number in _NUMBER.findall(label.text)}:
                self._numbers[term] = numbers
            phrasings = {p for label in labels for p in self._phrasings(term, label)}
            phrasings |= {p for label in labels for p in self._translated(term, label)}
            if short and term in short:
                nouns_alone = self._phrasings(term, short[term])
                phrasings |= {
                    replace(p, weight=SHORTENED, is_english_noun=False) for p in nouns_alone
                }
            for phrasing in sorted(phrasings, key=lambda p: (p.lemmas, p.weight)):
                for word in set(phrasing.lemmas):
                    self._by_lemma[word].append(phrasing)
        single = (
            p.lemmas[0] for each in self._by_lemma.values() for p in each if p.is_english_noun
        )
        own = (label for labels in terms.values() for label in labels if label.language == code)
        native = {lemma(label.text, code) for label in own if code != "en"}
        nouns = set(single) if by_meaning else ()
        self._forms = WordForms(self._by_lemma.keys(), native, nouns, code, by_meaning)
        # Every name is asked about in several passes over a site, so a small cache would not do.
        self.match = forgettable(lru_cache(_MAX_REMEMBERED)(self._match))
        """Each term that a text names, with a score from 0 to 1."""
        self.match_plural = remembered(self._match_plural)
        """Like `match`, for a text that should name a set: "Become a sponsor" heads none."""

    def best(self, text: str) -> float:
        return max(found.values()) if (found := self.match(text)) else 0.0

    def _match_plural(self, text: str) -> Mapping[str, float]:
        return self.match(text) and self._match(text, plural=True)

    def _phrasings(self, term: str, label: Label) -> Iterable[_Phrasing]:
        code = label.language or "en"
        spoken = code in (self._code, "en")
        rules = language(code)
        parts = words(_BEFORE_DIGITS.sub(" ", _JOINED.sub("", label.text)))
        content = [word for word in parts if fold(word) not in rules.function_words] or parts
        last = fold(parts[-1]) if content and parts[-1] != content[-1] else ""
        weight = (1 if label.preferred else ALTERNATIVE_LABEL) * (1 if spoken else OTHER_LANGUAGE)
        # A label without a language tag may be in the site's language just as well.
        for each in {code if spoken else "", label.language or self._code} & {"", "en", self._code}:
            if lemmas := tuple(lemma(word, each) for word in content):
                yield _Phrasing(term, lemmas, last, weight, each == "en" and not lemmas[1:])
                if len(lemmas) > 2:
                    yield _Phrasing(
                        term, ("".join(word[0] for word in lemmas),), "", weight * ACRONYM
                    )
                if lemmas[1:] and lemmas[-1] in (codes := self._english.code_words):
                    for word in codes:  # "item number" is also "item no."
                        yield _Phrasing(term, (*lemmas[:-1], word), last, weight * WITH_COMPLEMENT)
                if len(lemmas) == 2:  # "data set" is also written "dataset"
                    yield _Phrasing(term, (fold(content[0]) + lemmas[1],), last, weight)

    def _translated(self, term: str, label: Label) -> Iterable[_Phrasing]:
        """Yield the glossary's translations of a label that is, or becomes, a phrase.

        Single words are translated from the page's side instead.
        """
        english = plain(_JOINED.sub("", label.text)) if label.language in ("", "en") else ""
        for text in from_english(self._code).get(english, ()):
            if " " in text or " " in english:
                for phrasing in self._phrasings(term, Label(text, self._code, label.preferred)):
                    if len(phrasing.lemmas[0]) > 4 or phrasing.lemmas[1:]:
                        yield replace(phrasing, weight=phrasing.weight * TRANSLATION)

    def _read(self, parts: list[list[str]]) -> list[_Word]:
        """Return the content words of a text, each with its place in a noun phrase."""
        found: list[_Word] = []
        phrase = 0
        for part in parts:
            phrase, complement, has_noun = phrase + 1, False, False
            for word in part:
                folded = fold(word)
                if folded in self._conjunctions:
                    phrase += 1
                elif folded in self._prepositions and folded not in self._by_lemma:
                    phrase, complement = phrase + 1, has_noun
                    if found:
                        found[-1].followed_by = folded
                elif word[0].isdigit():  # it tells "ISBN-13" from "ISBN-10", and nothing else
                    found.append(_Word(self._forms.of(word), phrase, True, complement, False))
                elif folded not in self._articles:
                    filler = folded in self._fillers or folded.rstrip("s") in self._fillers
                    has_noun |= not filler
                    found.append(
                        _Word(
                            self._forms.of(word), phrase, filler, complement, self.is_plural(word)
                        )
                    )
        return found

    def is_plural(self, word: str) -> bool:
        """Whether a word may be plural: also true of collective nouns, and in languages without a
        mark.
        """
        folded = fold(word)
        is_unmarked = self._code not in ("en", "pt", "es", "fr")
        return (
            is_unmarked
            or folded[-1] in "sx"
            or folded != lemma(word, "en")
            or folded in in_any_language("collectives")
        )

    def _match(self, text: str, *, plural: bool = False) -> Mapping[str, float]:
        if text.count(" ") >= MAX_WORDS or not self._by_lemma:
            return NOTHING
        parts = list(map(self._forms.units, _phrases(text)))
        if not any(map(self._forms.of, chain.from_iterable(parts))):  # as with most texts
            return NOTHING
        read = self._read(parts)
        phrasings = {p for word in read for form in word.forms for p in self._by_lemma[form]}
        fits = [(p, *fit) for p in phrasings if (fit := self._fit(p, read))]
        numbers = set(_NUMBER.findall(text))
        scores: dict[str, float] = {}
        for phrasing, score, covered in fits:
            # In "graduate programs", the longer label leaves less to the label "program".
            if any(covered < wider and better > 0.9 * score for _, better, wider in fits):
                score *= AS_MODIFIER
            has_modifiers = any(n not in covered and not w.is_filler for n, w in enumerate(read))
            if plural and has_modifiers and not any(read[n].is_plural for n in covered):
                score *= SINGULAR
            if numbers and numbers.isdisjoint(self._numbers.get(phrasing.term, numbers)):
                continue
            scores[phrasing.term] = max(score, scores.get(phrasing.term, 0.0))
        return dict(sorted(scores.items())) or NOTHING

    def _fit(self, phrasing: _Phrasing, read: list[_Word]) -> tuple[float, set[int]] | None:
        covered, likeness = set(), 1.0
        for wanted in phrasing.lemmas:
            places = [i for i, word in enumerate(read) if wanted in word.forms]
            if not places:
                return None
            covered.add(places[0])
            likeness = min(likeness, read[places[0]].forms[wanted])
        rest = [i for i, word in enumerate(read) if i not in covered and not word.is_filler]
        first, last = min(covered), max(covered)
        beside = [i for i in rest if read[i].phrase == read[first].phrase]
        score = phrasing.weight * likeness
        if phrasing.preposition != read[last].followed_by and phrasing.preposition:
            score *= WITHOUT_PREPOSITION
        is_made_by = read[last].followed_by in in_any_language("by")
        if is_made_by and not phrasing.preposition and not phrasing.lemmas[1:]:
            # Who a thing is "published by" is its publisher, and no date on which it was published.
            is_agent = phrasing.lemmas[0].endswith(("er", "or")) and likeness == DERIVED
            score = (
                phrasing.weight * WITH_COMPLEMENT
                if is_agent
                else score * (1 if read[last + 1 :] else WITHOUT_PREPOSITION)
            )
        outranked = any(i > last if self._language.head_last else i < first for i in beside)
        scattered = sum(first < i < last for i in rest) > 1
        if read[first].is_complement or outranked or scattered:
            return score * AS_MODIFIER, covered
        if beside:
            return score * WITH_MODIFIERS * 0.95 ** (len(rest) - 1), covered
        return score * WITH_COMPLEMENT * 0.98 ** len(rest) if rest else score, covered


@lru_cache(100)  # several matchers are asked about a text in turn
def _phrases(text: str) -> list[list[str]]:
    """Split a text at its punctuation, and return the words of each part."""
    if text.replace(" ", "").isalpha():
        return [text.split()]
    return [words(part) for part in _BREAK.split(_BEFORE_DIGITS.sub(" ", _JOINED.sub("", text)))]
