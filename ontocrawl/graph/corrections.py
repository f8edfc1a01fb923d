"""A user's edits to entities: classes, names, merges and added statements."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ontocrawl.graph.index import EntityIndex
from ontocrawl.graph.literals import NUMBER, comparable, typed
from ontocrawl.items import (
    IRI,
    LABEL,
    MATCHES,
    REVIEW,
    SAME_AS,
    TYPE,
    Attribute,
    Entity,
    Evidence,
    Relation,
)
from ontocrawl.lessons import ADDED, REJECTED, EntityKey, Lesson
from ontocrawl.ontology.crop import Crop

Claim = tuple[str, str, str]
"""A subject, a property, and a literal or an IRI."""
Stated = Attribute | Relation


def value_of(statement: Stated) -> str:
    return statement.value if isinstance(statement, Attribute) else statement.target


def statements_of(entity: Entity) -> list[Stated]:
    return [*entity.attributes, *entity.relations]


def by_review(lesson: Lesson) -> tuple[Evidence, ...]:
    return (Evidence("review", time=lesson.time),)


class Corrections:
    """Applies a user's edits, only to the entities they touch, so that each shows at once."""

    def __init__(self, index: EntityIndex, lessons: Sequence[Lesson], crop: Crop) -> None:
        self.index, self._ontology = index, crop.ontology
        self.lessons: list[tuple[str, Lesson]] = []
        """The lessons about entities that exist, each with its entity's IRI."""
        for lesson in lessons:
            if isinstance(lesson.about, EntityKey) and (iri := index.find(lesson.about)):
                self.lessons.append((iri, lesson))
        self._types = {i: x.answer for i, x in self._on("class") if x.answer in crop.classes}
        self._labels = {iri: lesson.answer for iri, lesson in self._on("label")}
        self._made = {(iri, lesson.topic): by_review(lesson) for iri, lesson in self.lessons}
        self._into: dict[str, str] = {}
        self.absorbed: dict[str, list[str]] = defaultdict(list)
        self._merge()
        self._added: dict[str, list[Stated]] = defaultdict(list)
        self._rejected: set[Claim] = set()
        self.added: set[Claim] = set()
        for iri, lesson in self._on("statement"):
            if lesson.answer == REJECTED:
                self._rejected.update(self.claims(iri, lesson))
            elif lesson.answer == ADDED:
                self._add(iri, lesson)
                self.added.update(self.claims(iri, lesson))
        self._touched = {*self._types, *self._labels, *self.absorbed, *self._added}
        self.edits = [
            lesson
            for iri, lesson in self.lessons
            if lesson.topic in ("class", "label", "merge")
            or lesson.answer == ADDED
            or (lesson.answer == REJECTED and (iri in self._touched or self._into))
        ]
        """The lessons that bear on what `apply` gives."""
        self._displaced: set[Claim] = set()
        for iri in sorted(self._touched - self._into.keys()):
            self._settle_rivals(iri)

    def survivor(self, iri: str) -> str:
        while iri in self._into:
            iri = self._into[iri]
        return iri

    def type_of(self, iri: str) -> str:
        """Return an entity's corrected class, or the most specific of those that were merged."""
        if iri in self._types:
            return self._types[iri]
        cls = self.index.by_iri[iri].type
        for other in (self.type_of(each) for each in self.absorbed.get(iri, ())):
            cls = other if cls in self._ontology.above.get(other, ()) else cls
        return cls

    def claims(self, iri: str, lesson: Lesson) -> list[Claim]:
        """Return the statement that a lesson is about, and its inverses."""
        subject = self.survivor(iri)
        if not lesson.other:
            return [(subject, lesson.part, self._as_stated(iri, lesson))]
        target = self.index.find(lesson.other)
        return self._both_ways((subject, lesson.part, self.survivor(target))) if target else []

    def apply(self, entity: Entity) -> Entity | None:
        """Return an entity as corrected, with rejected statements; None if merged away."""
        iri = entity.iri
        if iri in self._into:
            return None
        if iri not in self._touched and not (
            self._touched
            and any(r.target in self._touched or r.target in self._into for r in entity.relations)
        ):
            return entity
        label = self._labels.get(iri, entity.label)
        parts = [entity, *(self.index.by_iri[each] for each in self.absorbed.get(iri, ()))]
        names = [*entity.alt_labels, *(n for e in parts[1:] for n in (e.label, *e.alt_labels))]
        kept = [s for s in self._statements(entity) if self._claim(iri, s) not in self._displaced]
        same = [
            Attribute(SAME_AS, x.iri, IRI, REVIEW, "", self._made[x.iri, "merge"])
            for x in parts[1:]
        ]
        return Entity(
            iri,
            self.type_of(iri) if iri in self._touched else entity.type,
            label,
            [name for name in dict.fromkeys(names) if name != label],
            [each for each in kept if isinstance(each, Attribute)] + same,
            [each for each in kept if isinstance(each, Relation)],
            list(dict.fromkeys(page for each in parts for page in each.sources)),
            max(each.confidence for each in parts),
            self._grounds(parts),
        )

    def _grounds(self, parts: Sequence[Entity]) -> list[Attribute]:
        found: list[Attribute] = []
        for part in parts:
            if cls := self._types.get(part.iri):
                found.append(Attribute(TYPE, cls, IRI, REVIEW, "", self._made[part.iri, "class"]))
            if name := self._labels.get(part.iri):
                found.append(
                    Attribute(LABEL, name, None, REVIEW, "", self._made[part.iri, "label"])
                )
            found += part.grounds
        return found

    def _on(self, topic: str) -> Iterator[tuple[str, Lesson]]:
        return (pair for pair in self.lessons if pair[1].topic == topic)

    def _as_stated(self, iri: str, lesson: Lesson) -> str:
        """Return a lesson's value as the entity writes it: a number may be 6 or 6.0."""
        if not NUMBER.fullmatch(lesson.value):
            return lesson.value
        wanted = comparable(Attribute(lesson.part, lesson.value))
        numbers = (
            a for a in self.index.by_iri[iri].attributes if a.datatype and a.property == lesson.part
        )
        return next((each.value for each in numbers if comparable(each) == wanted), lesson.value)

    def _merge(self) -> None:
        """Apply the merges.

        What was rejected joins nothing that is not, or its values would come back.
        """
        rejected = {iri for iri, lesson in self._on("verdict") if lesson.answer == REJECTED}
        for iri, lesson in self._on("merge"):
            other = self.index.find(lesson.other) if lesson.other else None
            one, into = self.survivor(iri), self.survivor(other or iri)
            if one != into and (iri not in rejected or into in rejected):
                classes = self.type_of(one), self.type_of(into)
                is_known = all(cls in self._ontology.classes for cls in classes)
                if not (is_known and self._ontology.are_disjoint(*classes)):
                    self._into[one] = into
        for iri in self._into:
            self.absorbed[self.survivor(iri)].append(iri)

    def _add(self, iri: str, lesson: Lesson) -> None:
        prop, evidence = self._ontology.properties.get(lesson.part), by_review(lesson)
        if not prop and lesson.part not in MATCHES:
            return
        for subject, name, value in self.claims(iri, lesson):
            if lesson.other:
                self._added[subject].append(Relation(name, value, REVIEW, "", evidence))
            elif not prop or name in MATCHES or (not prop.datatypes and ":" in value):
                self._added[subject].append(Attribute(name, value, IRI, REVIEW, "", evidence))
            elif read := typed(value, prop, "en"):
                self._added[subject].append(replace(read, source=REVIEW, evidence=evidence))

    def _statements(self, entity: Entity) -> list[Stated]:
        """Return an entity's statements: the user's, its own, then those that it absorbed."""
        iri = entity.iri
        found: dict[Claim, Stated] = {}
        label = self._labels.get(iri, entity.label)
        for each in self._added.get(iri, ()):
            found.setdefault(self._claim(iri, each), each)
        for part in (entity, *(self.index.by_iri[other] for other in self.absorbed.get(iri, ()))):
            for each in statements_of(part):
                if isinstance(each, Relation):
                    each = replace(each, target=self.survivor(each.target))
                elif each.value == part.label != label:  # as in schema:name
                    made = self._made.get((iri, "label")) or self._made.get((part.iri, "merge"), ())
                    each = replace(each, value=label, evidence=made)
                found.setdefault(self._claim(iri, each), each)
        return [each for each in found.values() if self._fits(iri, each)]

    def _fits(self, iri: str, statement: Stated) -> bool:
        """Tell whether the ontology allows a statement, between the classes as they are now."""
        ontology, cls = self._ontology, self.type_of(iri)
        prop = ontology.properties.get(statement.property)
        if not prop or prop.iri in MATCHES or cls not in ontology.classes:
            return True
        if isinstance(statement, Attribute) or statement.target not in self.index.by_iri:
            return ontology.in_domain(prop, cls) or iri not in self._touched
        other = self.type_of(statement.target)
        is_asked = iri in self._touched or statement.target in self._touched
        return statement.target != iri and (not is_asked or ontology.allows(prop, cls, other))

    def _settle_rivals(self, iri: str) -> None:
        """Displace all but the first value of each property that takes only one."""
        cls, filled = self.type_of(iri), set()
        for each in self._statements(self.index.by_iri[iri]):
            claim, prop = self._claim(iri, each), self._ontology.properties.get(each.property)
            is_live = claim not in self._rejected and claim not in self._displaced
            if is_live and prop and self._ontology.is_single(prop, cls):
                if prop in filled:
                    self._displaced.update(self._both_ways(claim))
                filled.add(prop)

    def _both_ways(self, claim: Claim) -> list[Claim]:
        subject, name, target = claim
        prop = self._ontology.properties.get(name)
        return [claim, *((target, inverse, subject) for inverse in (prop.inverses if prop else ()))]

    @staticmethod
    def _claim(iri: str, statement: Stated) -> Claim:
        return iri, statement.property, value_of(statement)
