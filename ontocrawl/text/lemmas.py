"""Words as a dictionary has them."""

from functools import cache
from typing import TYPE_CHECKING

from ontocrawl.memo import remembered
from ontocrawl.text.text import fold

if TYPE_CHECKING:
    from simplemma.strategies import DictionaryFactory, LemmatizationStrategy


@remembered
def lemma(word: str, code: str) -> str:
    """Return the folded dictionary form of a word."""
    if len(word) < 4 or not word.isalpha() or code not in _languages():
        return fold(word)
    found = fold(_lemmatiser().get_lemma(word.lower(), code) or word)
    return "person" if found == "people" else found


@remembered
def is_common_word(word: str, code: str) -> bool:
    """Whether the dictionary has it in lower case, as it has "baker" but not "maria"."""
    found = _dictionary().get_lemma(word.lower(), code) if word and code in _languages() else None
    return bool(found and found.islower())


@cache
def _packed_dictionaries() -> "DictionaryFactory":
    """Return simplemma's packed dictionaries, which load several times faster than the others.

    By default only eight stay loaded, and a site in more languages would load them again and again.
    """
    from simplemma.strategies.dictionaries import StreamDictionaryFactory

    return StreamDictionaryFactory(cache_max_size=len(_languages()))


@cache
def _lemmatiser() -> "LemmatizationStrategy":
    from simplemma.strategies import DefaultStrategy

    return DefaultStrategy(dictionary_factory=_packed_dictionaries())


@cache
def _dictionary() -> "LemmatizationStrategy":
    from simplemma.strategies import DictionaryLookupStrategy

    return DictionaryLookupStrategy(_packed_dictionaries())


@cache
def _languages() -> frozenset[str]:
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    return frozenset(SUPPORTED_LANGUAGES)
