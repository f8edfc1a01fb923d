"""The stages that finish a site's entities. Crawls, searches, exports and reviews all run these.

Each stage gets all entities before the next gets any, so it can rely on the whole of the last.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol

from ontocrawl.graph.findings import Findings
from ontocrawl.graph.hierarchy import most_specific
from ontocrawl.graph.index import EntityIndex
from ontocrawl.graph.relations import Suggestion
from ontocrawl.graph.validation import Validation
from ontocrawl.items import Entity
from ontocrawl.lessons import Lesson


@dataclass
class Draft:
    """One site's graph on its way through the stages."""

    findings: Findings
    lessons: Sequence[Lesson] = ()
    base_iri: str = ""
    entities: dict[str, Entity] = field(init=False)
    """As the last stage left them, by the IRIs that they began with."""

    def __post_init__(self) -> None:
        self.entities = {entity.iri: entity for entity in self.findings.bare_entities()}

    @cached_property
    def found(self) -> EntityIndex:
        """The graph that verdicts refer to: before them, and whatever a user's pipelines change."""
        return EntityIndex(entities_of(self.findings), self.base_iri, self.findings.origin)

    def open_matches(self) -> list[Suggestion]:
        """The doubtful matches with known things that wait for a review."""
        if not (doubtful := self.findings.doubtful_matches) or not self.lessons:
            return doubtful
        crop = self.findings.vocabulary.crop
        return Validation(self.found, self.lessons, crop).open_matches(doubtful)


class Stage(Protocol):
    def __init__(self, draft: Draft) -> None: ...

    def __call__(self, entity: Entity) -> Entity | None: ...


class HierarchyAnalysis:
    """NECOW's step iii-C: of the classes that a thing was found under, it keeps the narrowest."""

    def __init__(self, draft: Draft) -> None:
        self._findings = draft.findings

    def __call__(self, entity: Entity) -> Entity:
        if thing := self._findings.by_iri.get(entity.iri):
            cls = most_specific(thing.classes, self._findings.vocabulary.crop)
            if cls != entity.type:
                self._findings.set_class(entity, cls)
        return entity


class RelationshipRetrieval:
    """NECOW's step iii-D: the associations that OB has a property for, by the entities' types."""

    def __init__(self, draft: Draft) -> None:
        self._findings = draft.findings
        types = {iri: entity.type for iri, entity in draft.entities.items()}
        self._relations = draft.findings.relations_between(types)

    def __call__(self, entity: Entity) -> Entity:
        if thing := self._findings.by_iri.get(entity.iri):
            entity.relations += self._findings.relations_of(thing, self._relations)
        return entity


class PreValidation:
    """NECOW's step iv: the verdicts and corrections of earlier reviews."""

    def __init__(self, draft: Draft) -> None:
        crop = draft.findings.vocabulary.crop
        self._validation = Validation(draft.found, draft.lessons, crop) if draft.lessons else None

    def __call__(self, entity: Entity) -> Entity | None:
        """Return the corrected entity, or None if it was rejected or merged into another."""
        return self._validation.apply(entity) if self._validation else entity


STAGES: tuple[type[Stage], ...] = HierarchyAnalysis, RelationshipRetrieval, PreValidation


def entities_of(
    findings: Findings, lessons: Sequence[Lesson] = (), base_iri: str = ""
) -> list[Entity]:
    """Run the stages without Scrapy, and return the entities."""
    draft = Draft(findings, lessons, base_iri)
    for stage in (begin(draft) for begin in STAGES):
        passed = ((iri, stage(entity)) for iri, entity in draft.entities.items())
        draft.entities = {iri: entity for iri, entity in passed if entity}
    return list(draft.entities.values())
