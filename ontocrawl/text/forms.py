"""The label words that a word on a page may stand for, and how surely."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from types import MappingProxyType

from ontocrawl.memo import remembered
from ontocrawl.text import wordnet
from ontocrawl.text.glossary import to_english
from ontocrawl.text.languages import language
from ontocrawl.text.lemmas import lemma
from ontocrawl.text.text import edit_cost, fold, is_unspaced

MAX_EDIT_COST = 0.2
MIN_FUZZY_LENGTH = 6
TRANSLATION = 0.92
AMBIGUOUS = 0.55
"""A translation of a word that the ontology itself uses in another sense."""
DERIVED = 0.8
"""From the same stem: "exhibit" and "exhibition", "publisher" and "published"."""
SYNONYM = 0.72
COMPOUND = 0.87
"""A synonym of two words, which seldom has another sense."""
HYPONYM = 0.68
"""The word is a kind of what the label names: "sculptor" for "artist"."""
RARE_SYNONYM = 0.59
"""What the label means is a rarer sense of the word: "classes" for "course"."""
WITHIN, AT_THE_END = 0.75, 0.85
"""In a script without spaces, the label is a part of the word."""
MAX_HYPERNYM_STEPS = 3
NOTHING: Mapping[str, float] = MappingProxyType({})
_SUFFIX = re.compile(r"(?<=\w{5})(?:ation|ion|ment|ing|[eo]r|ed|e)$")
_MIN_COMPOUND_PART = 4
_ANY_DEPTH = ("person", "organization")


class WordForms:
    def __init__(
        self,
        wanted: Collection[str],
        native: Collection[str],
        nouns: Collection[str],
        code: str,
        trust: float = 1,
    ) -> None:
        """`wanted` are all the label words.

        `native` are whole labels in the page's language, which need no translation, and `nouns`
        the English ones that WordNet may lead to, with so much `trust`.
        """
        self._wanted, self._native, self._code, self._trust = wanted, native, code, trust
        self._by_start: dict[str, list[str]] = defaultdict(list)
        self._by_stem: dict[str, list[str]] = defaultdict(list)
        self._by_sense: dict[int, list[tuple[str, int]]] = defaultdict(list)
        for word in wanted:
            self._by_start[word[:2]].append(word)
            self._by_stem[_SUFFIX.sub("", word)].append(word)
        self._unspaced = [word for word in wanted if word[1:] and is_unspaced(word)]
        for noun in nouns:
            for rank, sense in enumerate(wordnet.senses(noun)[:2]):
                self._by_sense[sense].append((noun, rank))
        self.of = remembered(self._find)
        """The label words that a word, or one of `units`, may stand for, and how surely."""

    def units(self, words: list[str]) -> list[str]:
        """Regroup words into units: "publishing house" is one, and a German compound is two."""
        found, at = [], 0
        while at < len(words):
            pair = " ".join(words[at : at + 2]).lower()
            if " " in pair and wordnet.senses(pair) and self.of(pair):
                found.append(pair)
                at += 2
            else:
                found += self._parts(words[at])
                at += 1
        return found

    def _parts(self, word: str) -> list[str]:
        """Split a German compound in two, if its last part is a word that we look for."""
        if self._code != "de" or len(word) < 2 * _MIN_COMPOUND_PART or self.of(word):
            return [word]
        for cut in range(_MIN_COMPOUND_PART, len(word) - _MIN_COMPOUND_PART + 1):
            if max(self.of(word[cut:]).values(), default=0) >= TRANSLATION:
                first = word[:cut]
                return [first if self.of(first) else first.removesuffix("s"), word[cut:]]
        return [word]

    def _find(self, word: str) -> Mapping[str, float]:
        return (self._of_pair(word) if " " in word else self._of_word(word)) or NOTHING

    def _of_pair(self, pair: str) -> dict[str, float]:
        meanings = {} if pair.rpartition(" ")[2] in self._wanted else self._by_meaning(pair)
        return {x: COMPOUND * self._trust for x, how in meanings.items() if how == SYNONYM}

    def _of_word(self, word: str) -> dict[str, float]:
        folded, own = fold(word), lemma(word, self._code)
        english = dict.fromkeys([lemma(word, "en")], 1.0)
        glossary = to_english(self._code)
        translated = glossary.get(folded) or glossary.get(own, [])
        if self._code == "de" and not translated:  # plurals that the lemmatiser reads as verbs
            translated = glossary.get(folded.removesuffix("n"), [])
        english = {lemma(each, "en"): TRANSLATION for each in translated} or english
        english |= dict.fromkeys(language("en").short_for.get(folded, ()), 1.0)
        forms = {form: weight for form, weight in english.items() if form in self._wanted}
        if own in self._native:
            forms = dict.fromkeys(forms, AMBIGUOUS)
        forms |= {form: 1.0 for form in (folded, own, lemma(word, "en")) if form in self._wanted}
        if folded.endswith(("ed", "en")) and (verb := lemma(word, "en")) != folded:
            agents = (verb.removesuffix("e") + ending for ending in ("er", "or"))
            forms |= {agent: DERIVED for agent in agents if agent in self._wanted}
        if forms:
            return forms
        if is_unspaced(folded):
            inside = (label for label in self._unspaced if label in folded)
            return {label: AT_THE_END if folded.endswith(label) else WITHIN for label in inside}
        if len(folded) > 4 and folded.endswith("s") and folded[:-1] in self._wanted:
            return {folded[:-1]: 1.0}  # a plural that the dictionary has as a word of its own
        if len(own) >= MIN_FUZZY_LENGTH:
            costs = {near: edit_cost(own, near) for near in self._by_start.get(own[:2], ())}
            # "Organisation" is "organization", but "contract" is not "contact".
            forms = {
                near: 1 - cost
                for near, cost in costs.items()
                if cost <= MAX_EDIT_COST and not (wordnet.senses(own) and _differ(own, near))
            }
        for noun, weight in english.items() if translated or self._code == "en" else ():
            related = dict.fromkeys(self._by_stem.get(_SUFFIX.sub("", noun), ()), DERIVED)
            meanings = {form: self._trust * how for form, how in self._by_meaning(noun).items()}
            for form, closeness in (meanings | related).items():
                forms[form] = max(forms.get(form, 0.0), weight * closeness)
        return forms

    def _by_meaning(self, noun: str) -> dict[str, float]:
        found: dict[str, float] = {}
        for rank, sense in enumerate(wordnet.senses(noun)[:2] if self._by_sense else ()):
            for steps, above in enumerate(wordnet.path_to_root(sense)):
                for label, label_rank in self._by_sense.get(above, ()):
                    is_near = steps <= MAX_HYPERNYM_STEPS or label in _ANY_DEPTH
                    if not steps and rank + label_rank < 2:
                        found[label] = SYNONYM
                    elif steps and is_near and not rank + label_rank:
                        found.setdefault(label, HYPONYM)
        for sense in wordnet.senses(noun, 6)[2:] if self._by_sense else ():
            for label, label_rank in self._by_sense.get(sense, ()):
                if not label_rank:
                    found.setdefault(label, RARE_SYNONYM)
        return found


def _differ(one: str, other: str) -> bool:
    """Whether two English nouns are different words, and not spellings of one."""
    others = wordnet.senses(other)
    return bool(others) and set(others).isdisjoint(wordnet.senses(one))
