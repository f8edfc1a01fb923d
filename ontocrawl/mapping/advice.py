"""What the advisor has said about a site, as its stored lessons have it."""

import zlib
from collections import defaultdict
from collections.abc import Mapping, Sequence

from ontocrawl.items import Evidence
from ontocrawl.lessons import (
    BY_THE_QUERY,
    DOUBTFUL,
    IGNORED,
    INVERSE,
    REJECTED,
    ClassKey,
    CollectionKey,
    Lesson,
    Topic,
)
from ontocrawl.mapping.keys import find_again
from ontocrawl.site.model import Table
from ontocrawl.text.vocabulary import Vocabulary


class Advice:
    def __init__(self, lessons: Sequence[Lesson], vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._on_tables: dict[CollectionKey, Lesson] = {}
        self._on_classes: dict[tuple[str, Topic], dict[str, str]] = defaultdict(dict)
        self.guessed = {lesson.answer for lesson in lessons if lesson.by == BY_THE_QUERY}
        """The properties whose columns only a search's query has shown."""
        self.on_values = tuple(x for x in lessons if x.by and isinstance(x.about, ClassKey))
        self._models: dict[tuple[str, Topic, str], str] = {}
        crop = vocabulary.crop
        self.terms = f"{zlib.crc32(repr(sorted((*crop.classes, *crop.properties))).encode()):08x}"
        """A digest. That no term fits is advice only while the same terms are on offer."""
        for lesson in sorted((x for x in lessons if x.by), key=lambda x: x.value == self.terms):
            is_refusal = lesson.answer in (REJECTED, IGNORED)
            term = lesson.answer.removeprefix(INVERSE).removesuffix(DOUBTFUL)
            if lesson.value != self.terms and is_refusal:
                continue
            if not (is_refusal or term in crop.classes or term in vocabulary.ontology.properties):
                continue
            if isinstance(lesson.about, ClassKey):
                self._on_classes[lesson.about.id, lesson.topic][lesson.part] = lesson.answer
                self._models[lesson.about.id, lesson.topic, lesson.part] = lesson.by
            elif isinstance(lesson.about, CollectionKey):
                self._on_tables[lesson.about] = lesson

    def attach_to(self, tables: Sequence[Table]) -> None:
        for table, key in find_again(self._on_tables, tables).items() if self._on_tables else ():
            table.advice = self._on_tables[key]

    def key_for(self, cls: str) -> ClassKey:
        """Return the key for advice on a class.

        Advice holds for a whole family of classes, since they share their pages' templates.
        """
        return ClassKey(cls and self._vocabulary.family(cls)[-1])

    def about(self, cls: str, topic: Topic) -> Mapping[str, str]:
        """Return the advisor's answers on a class and topic, by the part that each is about."""
        return self._on_classes.get((self.key_for(cls).id, topic), {})

    def evidence(self, cls: str, topic: Topic, part: str) -> Evidence:
        """Return who gave the answer on a class, topic and part."""
        model = self._models[self.key_for(cls).id, topic, part]
        return Evidence("query") if model == BY_THE_QUERY else Evidence("advisor", model)
