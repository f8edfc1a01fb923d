"""What is known about each language, from the word lists in `data/`."""

import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files

from ontocrawl.text.text import fold, plain

Words = frozenset[str]
_MIN_FUNCTION_WORDS = 8


@dataclass(frozen=True, eq=False)
class Language:
    code: str
    head_last: bool
    """Whether a noun phrase ends with its noun ("course calendar") or starts with it."""
    articles: Words
    prepositions: Words
    conjunctions: Words
    fillers: Words
    """Words that do not change what a heading is about: "all our", "list"."""
    name_labels: Words
    type_labels: Words
    """Labels of fields that say what kind of thing a record is."""
    collectives: Words
    """Singular nouns that name a set."""
    code_words: Words
    """Last words of an identifier's label that stand for each other."""
    empty_headings: Words
    """Headings that say nothing of what follows."""
    totals: Words
    """The first words of a table's summary rows."""
    person_words: Words
    document_words: Words
    honorifics: Words
    degrees: Words
    particles: Words
    """Lower-case parts of people's names."""
    nothing: Words
    """Ways to say that there is no value."""
    by: Words
    """What stands before the name of a maker, and says nothing else."""
    below: Words
    at_most: Words
    at_least: Words
    above: Words
    """These four bound a range, as in a form's options."""
    yes: Words
    no: Words
    controls: Words
    """Texts that operate a site and name nothing."""
    leaves: Words
    """Texts of links that end a session."""
    acts: Words
    """Texts of links that change something when followed."""
    missing_page: Words
    passing_page: Words
    """Whole titles of pages that say that the real one cannot be shown just now."""
    login: Words
    loading: Words
    short_for: dict[str, list[str]]
    """The words that an abbreviation implies."""
    stand_ins: dict[str, list[str]]
    """For each shape of value, the labels that a property for it would have."""

    @cached_property
    def function_words(self) -> Words:
        return self.articles | self.prepositions | self.conjunctions


@cache
def languages() -> dict[str, Language]:
    found = {}
    for file in sorted((files("ontocrawl.text") / "data").iterdir(), key=lambda f: f.name):
        code, _, suffix = file.name.partition(".")
        if suffix == "toml" and len(code) == 2:
            data = tomllib.loads(file.read_text(encoding="utf-8"))
            found[code] = Language(
                code=code,
                head_last=data.pop("head_last"),
                short_for={k: v.split(", ") for k, v in data.pop("short_for", {}).items()},
                stand_ins={key: text.split(", ") for key, text in data.pop("stand_ins").items()},
                **{
                    key: frozenset(map(plain, text.split(","))) - {""} for key, text in data.items()
                },
            )
    return found


def language(code: str) -> Language:
    """Return the rules of a language; English ones stand in for languages without a word list."""
    return languages().get(code) or languages()["en"]


@cache
def in_any_language(*kinds: str) -> Words:
    lists = (getattr(each, kind) for each in languages().values() for kind in kinds)
    return frozenset(word for words in lists for word in words)


def any_of(kind: str) -> str:
    """Return a regular expression for the words of a kind, in any language."""
    return f"(?:{'|'.join(map(re.escape, sorted(in_any_language(kind))))})"


def detect(texts: Iterable[str], declared: str) -> str:
    """Detect a page's language by its function words; templates often declare the wrong one."""
    if declared and declared not in languages():
        return declared
    owners, votes = _languages_by_word(), dict.fromkeys(languages(), 0)
    for word in filter(owners.__contains__, fold(" ".join(texts)).split()):
        for code in owners[word]:
            votes[code] += 1
    best = max(votes, key=lambda code: (votes[code], code == "en"))
    if not declared:
        return best if votes[best] >= 2 else "en"
    return best if votes[best] >= max(_MIN_FUNCTION_WORDS, 2 * votes[declared]) else declared


@cache
def _languages_by_word() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for code, each in languages().items():
        for word in (word for word in each.function_words if len(word) > 1):
            found.setdefault(word, []).append(code)
    return found
