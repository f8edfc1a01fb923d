"""Dong et al.'s ontology update: what confident matches teach is kept beside the ontology."""

import re
from collections.abc import Iterator

from ontocrawl.forms.concepts import CONFIDENT, ConceptMatcher
from ontocrawl.forms.model import FormAttribute, Schema
from ontocrawl.forms.options import is_ordered, real_options
from ontocrawl.forms.schema import read_schemas
from ontocrawl.forms.unified import unify
from ontocrawl.forms.words import without
from ontocrawl.text.names import name_key
from ontocrawl.text.vocabulary import Vocabulary

MAX_PAGES = 20
"""A portal repeats its few forms, so a crawl reads no more pages with new controls than this."""
MAX_OPTIONS = 500
_LIST_NAME = re.compile(r"<select\s[^<>]{0,500}?name\s*=\s*[\"']?([^\s\"'<>]+)", re.IGNORECASE)
_INPUT = re.compile(
    r"<input\s(?![^<>]{0,500}hidden)[^<>]{0,500}?name\s*=\s*[\"']?([^\s\"'<>]+)", re.IGNORECASE
)


class FormLearner:
    """It matches by the ontology alone, so that one wrong lesson cannot breed others."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._matcher = ConceptMatcher(vocabulary)
        self._seen: set[str] = set()
        self._others: set[frozenset[str]] = set()
        """The controls of pages with no plain search. They must not hide one that has fewer."""
        self._pages = 0
        self.lessons: set[tuple[str, str]] = set()
        """The key of a label or an option, and its property."""
        self.interfaces: dict[str, dict[str, list[str]]] = {}
        """For each page with search forms, the properties that they ask about, with any options."""

    def read(self, html: str, url: str) -> list[Schema]:
        """Return the page's search forms, if it has controls that no page before it had."""
        if self._pages >= MAX_PAGES:
            return []
        names = frozenset((*_LIST_NAME.findall(html), *_INPUT.findall(html)))
        if names <= self._seen or names in self._others:
            return []
        self._pages += not names <= self._seen.union(*self._others)
        searches = [each for each in read_schemas(html, url, self._matcher) if each.is_search]
        if any(not each.doubt for each in searches):
            self._seen |= names
        else:
            self._others.add(names)
        for attribute in (each for schema in searches for each in schema.attributes):
            self.lessons.update(_lessons(attribute))
        unified = unify({url: searches}, self._matcher.properties)
        if concepts := {
            each.concept: each.values[:MAX_OPTIONS] for each in unified if each.concept
        }:
            self.interfaces[url] = concepts
        return searches


def _lessons(attribute: FormAttribute) -> Iterator[tuple[str, str]]:
    if not attribute.concept or attribute.confidence < CONFIDENT:
        return
    control = attribute.value_controls[0]
    texts = [] if is_ordered(control) else [each.text for each in real_options(control)]
    if without(attribute.label, "asking", "any", "lower", "upper"):
        texts.insert(0, attribute.label)
    yield from ((name_key(text), attribute.concept) for text in texts[:MAX_OPTIONS])
