"""A portal's entities and statements, filtered and counted by facet."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import Generic, NamedTuple, TypeVar

from ontocrawl.graph.corrections import Claim, Stated, statements_of, value_of
from ontocrawl.items import IRI, MATCHES, Attribute, Entity, Relation
from ontocrawl.lessons import REJECTED
from ontocrawl.text.text import fold
from ontocrawl.workspace.curation.duplicates import likely_duplicates
from ontocrawl.workspace.curation.portal import StoredPortal
from ontocrawl.workspace.curation.sheets import find_sheet

UNDECIDED, SUGGESTED = "undecided", "suggested"
LOW_CONFIDENCE, HIGH_CONFIDENCE = 0.7, 0.9
Filter = Mapping[str, str]
"""The chosen values of facets, with spaces between, and `text`, `source`, `collection`, `sort`."""
SORTS: dict[str, Callable[[Entity], float]] = {
    "least sure first": lambda entity: entity.confidence,
    "most statements first": lambda entity: -len(statements_of(entity)),
    "fewest statements first": lambda entity: len(statements_of(entity)),
}
T = TypeVar("T")


class StatementRow(NamedTuple):
    subject: Entity
    stated: Stated
    is_suggested: bool = False

    @property
    def claim(self) -> Claim:
        return self.subject.iri, self.stated.property, value_of(self.stated)


@dataclass
class Selection(Generic[T]):
    rows: list[T]
    counts: dict[str, Counter[str]]
    """For each facet, what each of its values would select, with the others as they are."""


class Listing:
    """It holds until an entity is corrected. Verdicts are looked up as they are now."""

    def __init__(self, portal: StoredPortal) -> None:
        self._portal, self._reading = portal, portal.reading
        self._validation = portal.validation
        self._edits = self._validation.corrections.edits
        self._verdicts: dict[str, list[str]] = {}
        corrected = map(self._validation.corrections.apply, self._reading.index.by_iri.values())
        self.entities = sorted(filter(None, corrected), key=lambda entity: fold(entity.label))
        self.by_iri = {entity.iri: entity for entity in self.entities}
        self._open_matches = self._find_open_matches()

    def follow(self, portal: StoredPortal) -> bool:
        """Take over the latest verdicts. False if more has changed, and a new listing is needed."""
        validation = portal.validation
        if portal.reading is not self._reading or validation.corrections.edits != self._edits:
            return False
        if validation is not self._validation:
            self._validation, self._verdicts = validation, {}
            self._open_matches = self._find_open_matches()
        return True

    def verdict(self, iri: str) -> str:
        return self._validation.verdicts.get(iri, UNDECIDED)

    def verdict_on(self, row: StatementRow) -> str:
        verdict = self._validation.verdict_on(row.subject.iri, row.stated)
        if row.is_suggested and not self.has_own_verdict(row):
            is_settled = row.stated.property in MATCHES and row.claim not in self._open_matches
            return REJECTED if verdict == REJECTED or is_settled else SUGGESTED
        return verdict or UNDECIDED

    def has_own_verdict(self, row: StatementRow) -> bool:
        return row.claim in self._validation.statement_verdicts

    def is_typed(self, row: StatementRow) -> bool:
        return row.claim in self._validation.corrections.added and row.claim not in self._offered

    def duplicates(self) -> list[tuple[Entity, Entity]]:
        return [x for x in self._alike if REJECTED not in map(self.verdict, (x[0].iri, x[1].iri))]

    def statements_of(self, entity: Entity) -> list[StatementRow]:
        rows = [StatementRow(entity, each) for each in statements_of(entity)]
        if suggested := self._suggested.get(entity.iri):
            claims = {row.claim for row in rows}
            more = (StatementRow(entity, each, True) for each in suggested)
            rows += (row for row in more if row.claim not in claims)
        return rows

    def pointing_to(self, iri: str) -> Iterator[StatementRow]:
        """Yield the relations to an entity, less those that only mirror one of its own."""
        properties = self._portal.crop.ontology.properties
        mirrored = {
            (each.target, inverse)
            for each in self.by_iri[iri].relations
            for inverse in properties[each.property].inverses
        }
        for entity in self.entities:
            for each in entity.relations:
                if each.target == iri and (entity.iri, each.property) not in mirrored:
                    yield StatementRow(entity, each)

    def open_suggestions(self) -> Counter[str]:
        """Count the suggestions that have no verdict, by property."""
        rows = (row for iri in self._suggested for row in self.statements_of(self.by_iri[iri]))
        return Counter(row.stated.property for row in rows if self.verdict_on(row) == SUGGESTED)

    def select_entities(self, wanted: Filter) -> Selection[Entity]:
        rows = self.entities
        if "entities" not in self._verdicts:
            self._verdicts["entities"] = [self.verdict(entity.iri) for entity in rows]
        masks = [_contain(self._entity_texts, fold(wanted["text"]))] if "text" in wanted else []
        if source := wanted.get("source"):
            masks.append([any(source in url for url in entity.sources) for entity in rows])
        if iris := self._collection(wanted):
            masks.append([entity.iri in iris for entity in rows])
        facets = {"verdict": self._verdicts["entities"]} | self._entity_facets
        chosen = _select(rows, facets, masks, wanted)
        if order := SORTS.get(wanted.get("sort", "")):
            chosen.rows = sorted(chosen.rows, key=order)
        return chosen

    def select_statements(self, wanted: Filter) -> Selection[StatementRow]:
        rows = self._statements
        if "statements" not in self._verdicts:
            self._verdicts["statements"] = self._statement_verdicts()
        masks = [_contain(self._statement_texts, fold(wanted["text"]))] if "text" in wanted else []
        if source := wanted.get("source"):
            masks.append([source in row.stated.source for row in rows])
        if iris := self._collection(wanted):
            masks.append([row.subject.iri in iris for row in rows])
        facets = {"verdict": self._verdicts["statements"]} | self._statement_facets
        return _select(rows, facets, masks, wanted)

    def shown_value(self, stated: Stated) -> str:
        target = self.by_iri.get(stated.target) if isinstance(stated, Relation) else None
        return target.label if target else value_of(stated)

    def _find_open_matches(self) -> set[Claim]:
        return {each[:3] for each in self._validation.open_matches(self._reading.suggestions)}

    def _statement_verdicts(self) -> list[str]:
        validation = self._validation
        judged = {*validation.verdicts, *(claim[0] for claim in validation.statement_verdicts)}
        judged.update(self._suggested)
        return [
            self.verdict_on(row)
            if row.subject.iri in judged or getattr(row.stated, "target", "") in judged
            else UNDECIDED
            for row in self._statements
        ]

    def _collection(self, wanted: Filter) -> set[str] | None:
        if "collection" not in wanted:
            return None
        iris = find_sheet(self._portal, wanted["collection"]).iris
        return {"", *map(self._validation.corrections.survivor, iris)}

    @cached_property
    def _suggested(self) -> dict[str, list[Stated]]:
        found: dict[str, list[Stated]] = {}
        for subject, prop, value, reason in self._reading.suggestions:
            one, other = self.by_iri.get(subject), self.by_iri.get(value)
            ontology = self._portal.crop.ontology
            if one and prop in MATCHES:
                page = next(iter(one.sources), "")
                found.setdefault(subject, []).append(Attribute(prop, value, IRI, page, reason))
            elif one and other and ontology.allows(ontology.properties[prop], one.type, other.type):
                found.setdefault(subject, []).append(Relation(prop, value, "", reason))
        return found

    @cached_property
    def _statements(self) -> list[StatementRow]:
        return [row for entity in self.entities for row in self.statements_of(entity)]

    @cached_property
    def _entity_texts(self) -> list[str]:
        found = self._reading.index.by_iri  # with the names that they had before any correction
        texts = (
            (e.label, found[e.iri].label, *e.alt_labels, *(each.value for each in e.attributes))
            for e in self.entities
        )
        return [fold("\n".join(each)) for each in texts]

    @cached_property
    def _alike(self) -> list[tuple[Entity, Entity]]:
        return likely_duplicates(self.entities, self._portal.vocabulary)

    @cached_property
    def _offered(self) -> set[Claim]:
        return {each[:3] for each in self._reading.suggestions}

    @cached_property
    def _statement_texts(self) -> list[str]:
        rows = self._statements
        return [fold(f"{row.subject.label}\n{self.shown_value(row.stated)}") for row in rows]

    @cached_property
    def _entity_facets(self) -> dict[str, list[str]]:
        facets = {
            "class": [entity.type for entity in self.entities],
            "confidence": list(map(_band, self.entities)),
        }
        if changes := self._portal.changes:
            states = {entity.iri: "new" for entity in changes.new}
            states |= {change.entity.iri: "changed" for change in changes.changed}
            facets["change"] = [states.get(entity.iri, "same") for entity in self.entities]
        return facets

    @cached_property
    def _statement_facets(self) -> dict[str, list[str]]:
        return {
            "property": [row.stated.property for row in self._statements],
            "class": [row.subject.type for row in self._statements],
            "confidence": [_band(row.subject) for row in self._statements],
        }


def _band(entity: Entity) -> str:
    if entity.confidence < LOW_CONFIDENCE:
        return "low"
    return "medium" if entity.confidence < HIGH_CONFIDENCE else "high"


def _contain(texts: list[str], words: str) -> list[bool]:
    """Tell for each text whether it has all the words, in any order."""
    found = [True] * len(texts)
    for word in words.replace(",", " ").split():
        found = [has_others and word in text for has_others, text in zip(found, texts, strict=True)]
    return found


def _select(
    rows: list[T], facets: Mapping[str, list[str]], masks: Sequence[list[bool]], wanted: Filter
) -> Selection[T]:
    """Filter the rows and count the facets, a whole column at a time for speed."""
    chosen = {
        name: list(map(set(wanted[name].split()).__contains__, column))
        for name, column in facets.items()
        if name in wanted
    }

    def mask_without(facet: str) -> list[bool] | None:
        others = [*masks, *(mask for name, mask in chosen.items() if name != facet)]
        return list(map(all, zip(*others, strict=True))) if others[1:] else next(iter(others), None)

    whole = mask_without("")
    counts = {}
    for name, column in facets.items():
        mask = mask_without(name) if name in chosen else whole
        counts[name] = Counter(column if mask is None else compress(column, mask))
    return Selection(rows if whole is None else list(compress(rows, whole)), counts)
