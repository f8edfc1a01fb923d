"""A lesson is one answer to one question about a collection or an entity."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

ACCEPTED, REJECTED, ADDED = "accepted", "rejected", "added"
NAME, IGNORED = "name", "ignored"
"""What a column can be, besides a property."""
KINDS = "list", "pages", "menu", "markup", "values", "portal"
"""Of collections."""


class Subject(NamedTuple):
    """Lessons hold for every crawl of one host with one ontology."""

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
    """The name and the page find an entity again if its IRI has changed."""

    id: str
    """Its IRI, without the base."""
    name: str = ""
    page: str = ""


Topic = Literal["class", "column", "verdict", "label", "merge", "split", "statement"]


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

    An empty answer withdraws the earlier one.
    """

    about: CollectionKey | EntityKey
    topic: Topic
    answer: str
    part: str = ""
    value: str = ""
    other: EntityKey | None = None

    @property
    def question(self) -> tuple[str, ...]:
        """Equal for lessons that replace each other."""
        target = self.other.id if self.other and self.topic == "statement" else ""
        kind = type(self.about).__name__
        return kind, self.about.id, self.topic, self.part, self.value, target

    @property
    def content(self) -> tuple[str, ...]:
        """Equal for lessons that say the same."""
        return *self.question, self.answer, self.other.id if self.other else ""

    @property
    def shapes_reading(self) -> bool:
        """Whether pages must be interpreted again for it; the others only edit the result."""
        return isinstance(self.about, CollectionKey) or self.topic == "split"


def standing(lessons: Iterable[Lesson]) -> list[Lesson]:
    """The last answer to each question, in an order that does not depend on when it was given."""
    latest = {lesson.question: lesson for lesson in lessons}
    return [latest[question] for question in sorted(latest) if latest[question].answer]
