"""Terms that a label only resembles: it shares a word with them, or shortens one of theirs."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Generic, TypeVar

from ontocrawl.ontology.model import Label
from ontocrawl.text.glossary import to_english
from ontocrawl.text.languages import in_any_language
from ontocrawl.text.lemmas import is_common_word, lemma
from ontocrawl.text.text import fold, shared_start, words

T = TypeVar("T")
_MAX_WORDS, _MIN_STEM = 4, 5
_ASIDE = re.compile(r"\(.*|\[.*")


class Overlaps(Generic[T]):
    def __init__(self, terms: Mapping[T, Iterable[Label]]) -> None:
        self._by_initial: dict[str, list[tuple[str, T, int]]] = defaultdict(list)
        for term, labels in terms.items():
            for own in (_content(label.text) for label in labels):
                initials = ["".join(word[0] for word in own)] * (len(own) > 1)
                for word, count in (*((x, len(own)) for x in own), *((x, 1) for x in initials)):
                    self._by_initial[word[0]].append((word, term, count))

    def of(self, label: str, code: str) -> dict[T, float]:
        """Score the terms that a label resembles, from 0 to 1.

        A match scores less if it is a small part of either, or if several terms share it.
        """
        own = _content(_ASIDE.sub("", label))
        found: dict[T, dict[str, float]] = defaultdict(dict)
        for word in own if len(own) <= _MAX_WORDS else ():
            base = lemma(word, code)
            is_short = not is_common_word(word, code) or len(word) < 5
            for form in {word, base, *to_english(code).get(base, ())}:
                for other, term, count in self._by_initial.get(form[0], ()):
                    if _is_alike(form, other, may_be_short=is_short):
                        found[term][word] = max(1 / count, found[term].get(word, 0))
        scores = {x: (len(y) / len(own) * min(1, sum(y.values()))) ** 0.5 for x, y in found.items()}
        best = max(scores.values(), default=0)
        leaders = [term for term, score in scores.items() if score > 0.9 * best]
        return {term: scores[term] / len(leaders) for term in leaders}


def _content(text: str) -> list[str]:
    idle = in_any_language("function_words")
    return [x for x in map(fold, words(text)) if x[1:] and x not in idle and not x.isdecimal()]


def _is_alike(word: str, other: str, *, may_be_short: bool) -> bool:
    """Whether two words share a stem, as "founded" and "founding" do, or one is shortened.

    Examples of shortened words are "prep" and "dmg".
    """
    shared = shared_start(word, other)
    if word == other or shared >= max(_MIN_STEM, min(len(word), len(other)) - 3):
        return True
    letters = iter(other)
    is_contracted = not re.search("[aeiou]", word[1:]) and word[-1] in other[-2:]
    return may_be_short and (
        shared == len(word) or (is_contracted and all(x in letters for x in word))
    )
