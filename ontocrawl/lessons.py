"""A lesson is one answer to one question about a site, by a person or by the advisor."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from ontocrawl.items import SAME_AS

ACCEPTED, REJECTED, ADDED = "accepted", "rejected", "added"
NAME, IGNORED = "name", "ignored"
"""What a column can be, besides a property."""
KINDS = "list", "pages", "menu", "markup", "values", "portal"
"""The kinds of collection."""
INVERSE = "^"
"""The prefix of a property that runs the other way round."""
DOUBTFUL = "?"
"""The suffix of a class that the advisor is unsure of, or that a user gives to most of a table."""
BY_THE_QUERY = "the query"
"""Stands for a model's name where only a search's query has shown a column's property."""


class Subject(NamedTuple):
    """What lessons apply to: every crawl of one host with one ontology."""

    host: str
    ontology: str
    """The namespace of its terms."""


class CollectionKey(NamedTuple):
    """Enough to find a collection again when its members or its markup have changed."""

    id: str
    kind: str
    title: str
    page: str
    """The path of a page that shows it."""
    layout: str
    """A digest of its place in the site's templates."""
    links: str = ""
    """The folder that its members' own pages lie in."""
    examples: tuple[str, ...] = ()


class EntityKey(NamedTuple):
    """Identifies an entity. The name and the page find it again if its IRI has changed."""

    id: str
    """Its IRI, without the base."""
    name: str = ""
    page: str = ""


class ClassKey(NamedTuple):
    """All of a site's things of one class and its subclasses."""

    id: str
    """The class's IRI. It is empty for search forms, which are about no class in particular."""


class Pick(NamedTuple):
    """Where a rule finds a text: by a CSS or XPath selector, then by a regular expression."""

    select: str = ""
    pattern: str = ""


class Rule(NamedTuple):
    """Where the things of one class are, as a user says it."""

    id: str
    """Its name."""
    pages: str
    """An address pattern."""
    rows: str = ""
    """The selector of the rows. Without it, each page is one thing."""
    fields: tuple[tuple[str, Pick], ...] = ()
    """Where to find each property's value, and the NAME."""
    only: bool = False
    """Whether the class has no things but those of rules."""
    adds: bool = False
    """Whether it makes no things, and only adds values to those that are found without it."""


Topic = Literal[
    "class",
    "column",
    "verdict",
    "label",
    "merge",
    "split",
    "statement",
    "rule",
    "subclass",
    "relation",
    "field",
]


class Lesson(NamedTuple):
    """By topic:

    class      `answer` is a class; for a collection it may be REJECTED
    column     `answer` is a property, NAME or IGNORED, for the column `part`
    verdict    `answer` is ACCEPTED or REJECTED
    label      `answer` is the entity's name
    merge      the entity is `other`
    split      the mention `value` on the page `part` is the separate thing number `answer`
    statement  `answer` is ACCEPTED, REJECTED or ADDED, for the property `part` with the literal
               `value` or the entity `other`
    rule       `answer` is the class of the things that the rule finds
    subclass   `answer` is the class that the text `part` shows a thing to have, or IGNORED
    relation   `answer` is a property, perhaps after INVERSE, or IGNORED, for the tie `part`
    field      `answer` is a property or IGNORED, for the field `part` of a search form

    An empty answer withdraws the earlier one. In advice, `value` is a digest of the terms that
    were on offer.
    """

    about: CollectionKey | EntityKey | ClassKey | Rule
    topic: Topic
    answer: str
    part: str = ""
    value: str = ""
    other: EntityKey | None = None
    by: str = ""
    """The model that gave it as advice. A person's lesson overrules advice without replacing it."""
    time: str = ""
    """When a workspace took it, if it is about an entity. It is no part of what it says."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Lesson) and self[:-1] == other[:-1]

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(self[:-1])

    @property
    def question(self) -> tuple[str, ...]:
        """What the lesson answers. It is equal for lessons that replace each other."""
        target = self.other.id if self.other and self.topic == "statement" else ""
        kind = type(self.about).__name__ + " advice" * bool(self.by)
        return kind, self.about.id, self.topic, self.part, self.value, target

    @property
    def term(self) -> str:
        """Its answer, without the mark of doubt that a collection's class may have."""
        is_marked = self.topic == "class" and isinstance(self.about, CollectionKey)
        return self.answer.removesuffix(DOUBTFUL) if is_marked else self.answer

    @property
    def content(self) -> tuple[str, ...]:
        """The question with its answer. It is equal for lessons that say the same."""
        rule = repr(self.about) if isinstance(self.about, Rule) else ""
        return *self.question, self.answer, self.other.id if self.other else rule

    @property
    def spelling(self) -> str:
        """The lesson as text for stored digests, which a field added later must not change."""
        fields = self._replace(time="")._asdict()
        said = (f"{k}={v!r}" for k, v in fields.items() if v or k not in ("by", "time"))
        return f"Lesson({', '.join(said)})"

    @property
    def shapes_reading(self) -> bool:
        """Whether pages must be interpreted again for it; the others only edit the result."""
        return not isinstance(self.about, EntityKey) or self.topic == "split" or self.unlinks

    @property
    def unlinks(self) -> bool:
        """Whether it says that an entity is not the known thing whose IRI it had."""
        return (self.answer, self.part, self.value) == (REJECTED, SAME_AS, self.about.id)


def standing(lessons: Iterable[Lesson]) -> list[Lesson]:
    """Return the last answer to each question, in an order that does not depend on their times."""
    latest = {lesson.question: lesson for lesson in lessons}
    return [latest[question] for question in sorted(latest) if latest[question].answer]
