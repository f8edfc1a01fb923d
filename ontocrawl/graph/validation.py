"""Pre-validation (NECOW, step iv): what was rejected stays out, whichever crawl finds it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from ontocrawl.graph.corrections import Claim, Corrections, Stated, by_review, value_of
from ontocrawl.graph.index import EntityIndex
from ontocrawl.graph.relations import Suggestion
from ontocrawl.items import MATCHES, Attribute, Entity, Relation
from ontocrawl.lessons import ACCEPTED, ADDED, REJECTED, Lesson
from ontocrawl.ontology.crop import Crop

_Stated = TypeVar("_Stated", Attribute, Relation)


class Validation:
    def __init__(self, index: EntityIndex, lessons: Sequence[Lesson], crop: Crop) -> None:
        self.index, self._dependents = index, crop.dependents
        self.corrections = corrections = Corrections(index, lessons, crop)
        self.verdicts: dict[str, str] = {}
        """On entities, by IRI."""
        self.statement_verdicts: dict[Claim, str] = {}
        self._latest: dict[str | Claim, Lesson] = {}
        for iri, lesson in corrections.lessons:
            if lesson.topic == "verdict" and self.verdicts.get(iri) != REJECTED:
                self.verdicts[iri], self._latest[iri] = lesson.answer, lesson
            elif lesson.topic == "statement":
                verdict = ACCEPTED if lesson.answer == ADDED else lesson.answer
                for claim in corrections.claims(iri, lesson):
                    if self.statement_verdicts.get(claim) != REJECTED:
                        self.statement_verdicts[claim], self._latest[claim] = verdict, lesson
        for iri, absorbed in corrections.absorbed.items():
            accepted = [each for each in absorbed if self.verdicts.get(each) == ACCEPTED]
            if accepted and iri not in self.verdicts:  # for as long as they are one
                self.verdicts[iri], self._latest[iri] = ACCEPTED, self._latest[accepted[0]]
        for iri, verdict in list(self.verdicts.items()) if crop.dependents else ():
            for part in self._parts(iri):
                if verdict == REJECTED or part not in self.verdicts:
                    self.verdicts[part] = verdict

    def verdict_on(self, subject: str, statement: Stated) -> str:
        """Return a statement's own verdict, or else what follows from those on its two ends."""
        ends = [self.verdicts.get(subject, "")]
        if isinstance(statement, Relation):
            ends.append(self.verdicts.get(statement.target, ""))
        if REJECTED in ends:
            return REJECTED
        own = self.statement_verdicts.get((subject, statement.property, value_of(statement)))
        return own or (ACCEPTED if all(ends) else "")

    def open_matches(self, suggestions: Iterable[Suggestion]) -> list[Suggestion]:
        """Return the doubtful matches that no verdict has settled, be it one on a rival."""
        survivor, verdicts = self.corrections.survivor, self.statement_verdicts
        accepted = [claim for claim, x in verdicts.items() if x == ACCEPTED and claim[1] in MATCHES]
        settled = {end for subject, _, entry in accepted for end in (subject, entry)}
        return [
            each
            for each in suggestions
            if each.property in MATCHES and each[:3] not in verdicts
            if each.subject == survivor(each.subject) and settled.isdisjoint(each[:3])
            if self.verdicts.get(each.subject) != REJECTED
        ]

    def apply(self, entity: Entity) -> Entity | None:
        """Return the entity as it may be published, if it may."""
        if self.verdicts.get(entity.iri) == REJECTED:
            return None
        corrected = self.corrections.apply(entity)
        if not corrected or not (self.verdicts or self.statement_verdicts):
            return corrected
        kept, iri = self._with_only(corrected, (ACCEPTED, "")), entity.iri
        kept.attributes = [self._vouched(x, (iri, x.property, x.value)) for x in kept.attributes]
        kept.relations = [self._vouched(x, (iri, x.property, x.target)) for x in kept.relations]
        kept.grounds = [self._vouched(each, iri) for each in kept.grounds]
        return kept

    def graph(self, *, accepted_only: bool = False) -> list[Entity]:
        entities = list(filter(None, map(self.apply, self.index.by_iri.values())))
        if not accepted_only:
            return entities
        strict = [self._with_only(entity, (ACCEPTED,)) for entity in entities]
        # An accepted statement needs its two ends, if only with their class and name.
        needed = {relation.target for entity in strict for relation in entity.relations}
        return [
            entity
            for entity in strict
            if entity.iri in self.verdicts
            or entity.iri in needed
            or entity.attributes
            or entity.relations
        ]

    def _vouched(self, statement: _Stated, about: str | Claim) -> _Stated:
        """Add the acceptance by a person to a statement's evidence."""
        lesson = self._latest.get(about)
        if not lesson or any(each.by == "review" for each in statement.evidence):
            return statement
        return replace(statement, evidence=statement.evidence + by_review(lesson))

    def _with_only(self, entity: Entity, verdicts: tuple[str, ...]) -> Entity:
        iri = entity.iri
        return replace(
            entity,
            attributes=[a for a in entity.attributes if self.verdict_on(iri, a) in verdicts],
            relations=[r for r in entity.relations if self.verdict_on(iri, r) in verdicts],
        )

    def _parts(self, iri: str) -> Iterator[str]:
        """Yield an entity's dependent objects, such as offers, which exist only for their owner."""
        by_iri = self.index.by_iri
        for owner in (iri, *self.corrections.absorbed.get(iri, ())):
            for target in (relation.target for relation in by_iri[owner].relations):
                if target in by_iri and by_iri[target].type in self._dependents:
                    yield target
