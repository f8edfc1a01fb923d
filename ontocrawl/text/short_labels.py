"""Sites leave out the words of a label that go without saying."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from ontocrawl.ontology.model import Label, Ontology, Property, Term
from ontocrawl.text.languages import language
from ontocrawl.text.lemmas import lemma
from ontocrawl.text.text import plain

_NEUTRAL = ("average", "mean", "overall", "aggregate", "current", "main", "primary", "full")
"""First words that do not change what a value is."""


def class_nouns(classes: Mapping[str, Term], ontology: Ontology) -> dict[str, Label]:
    """Label a class by its noun alone, "project" for "research project", if that is clear.

    It is clear if all classes with that noun are this class or below it.
    """
    users: dict[str, set[str]] = defaultdict(set)
    for iri, cls in classes.items():
        for words in _english(cls):
            if language("en").function_words.isdisjoint(words):
                users[lemma(words[-1], "en")].add(iri)
    return {
        iri: Label(noun, "en", False)
        for iri, cls in classes.items()
        if ontology.classes[iri].parents.isdisjoint(classes)  # it must not guess a subclass
        for words in _english(cls)[:1]
        if words[1:] and iri in users[noun := lemma(words[-1], "en")]
        if all(ontology.is_a(user, iri) for user in users[noun])
    }


def without_domain_words(
    properties: Mapping[str, Property], ontology: Ontology
) -> dict[str, Label]:
    """Return property labels without their implied words.

    On a course's page, "course code" is just "code". "Average rating" is "rating".
    """
    users = Counter(
        word
        for prop in properties.values()
        for word in {w for each in _english(prop) for w in each}
    )
    found = {}
    for iri, prop in properties.items():
        owners = (ontology.classes.get(member) for union in prop.domain for member in union)
        implied = {word for cls in owners if cls for words in _english(cls) for word in words}
        for first, *rest in _english(prop)[:1]:
            if not rest or not language("en").function_words.isdisjoint((first, *rest)):
                continue
            if first in implied or (first in _NEUTRAL and users[rest[-1]] == 1):
                found[iri] = Label(" ".join(rest), "en", False)
    return found


def _english(term: Term) -> list[list[str]]:
    texts = (plain(label.text) for label in term.labels if label.language in ("", "en"))
    return [text.split() for text in texts if text]
