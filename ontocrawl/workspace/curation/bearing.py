"""Which lessons have something to apply to, and keeping it so when pages are read otherwise."""

from collections import Counter
from collections.abc import Iterator, Sequence

from ontocrawl.graph.findings import Findings
from ontocrawl.graph.index import EntityIndex
from ontocrawl.items import MATCHES
from ontocrawl.lessons import ADDED, IGNORED, NAME, REJECTED, EntityKey, Lesson
from ontocrawl.ontology.model import Ontology, local_name
from ontocrawl.site.fields import cells_of, column_named
from ontocrawl.site.model import Mention

_NAMING_TERMS = ("class", "column", "statement")


def idle_lessons(lessons: Sequence[Lesson], findings: Findings, index: EntityIndex) -> list[Lesson]:
    """Return the lessons about something that the portal does not show now. They wait for it."""
    used = {
        lesson
        for collection in findings.tables
        for lesson in collection.lessons
        if lesson.topic != "column"
        or any(column_named(lesson.part) in cells_of(m) for m in collection.mentions)
    }

    def bears(lesson: Lesson) -> bool:
        if not isinstance(lesson.about, EntityKey):
            return lesson in used
        return all(index.find(key) for key in (lesson.about, lesson.other) if key)

    return [lesson for lesson in lessons if not bears(lesson)]


def lapsed_terms(lessons: Sequence[Lesson], ontology: Ontology) -> dict[str, int]:
    """Count a user's lessons by the name of each class or property that the ontology lacks."""
    own = (each for each in lessons if not each.by and each.topic in _NAMING_TERMS)
    terms = (each.part if each.topic == "statement" else each.term for each in own)
    usable = {*ontology.classes, *ontology.properties, *MATCHES, REJECTED, NAME, IGNORED}
    return dict(Counter(local_name(term) for term in terms if term not in usable))


def inherited(
    judged: Sequence[tuple[str, Lesson]], before: Findings, after: Findings, index: EntityIndex
) -> Iterator[Lesson]:
    """Yield verdicts for the new entities that a name column or a split makes of judged ones.

    `judged` has each lesson with its entity's IRI before; `index` is of the entities after.
    """
    heirs = {
        _place(member): thing.iri
        for thing in after.things.all
        if thing.iri not in before.by_iri
        for member in thing.mentions
    }
    for iri, lesson in judged:
        if lesson.topic in ("verdict", "statement") and iri in before.by_iri:
            if lesson.answer != ADDED or iri not in after.by_iri:
                places = map(_place, before.by_iri[iri].mentions)
                for heir in sorted({heirs[place] for place in places if place in heirs}):
                    yield lesson._replace(about=index.key_of(heir))


def _place(member: Mention) -> tuple[str, object]:
    """Return a key for where a mention stands. A name under a relation has no record of its own."""
    is_page = member.page is member.host
    return member.host.url, member.row.start if member.row else is_page or member.name
