"""What a decision does to the graph: worked out before it is saved, and told after."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ontocrawl.graph.corrections import statements_of, value_of
from ontocrawl.graph.findings import Findings
from ontocrawl.graph.rule_reports import RuleReport
from ontocrawl.graph.validation import Validation
from ontocrawl.items import Entity
from ontocrawl.lessons import IGNORED, NAME, CollectionKey, Lesson, standing
from ontocrawl.mapping.keys import key_of
from ontocrawl.site.fields import cells_of, column_named
from ontocrawl.workspace.curation.columns import properties_from
from ontocrawl.workspace.curation.portal import StoredPortal
from ontocrawl.workspace.curation.sheets import Sheet, sheets_of


@dataclass
class PropertyCoverage:
    """How well a column or a rule's field gives a property."""

    lesson: Lesson
    property: str
    rows: int
    failures: list[tuple[str, str]]
    """Each row that gets no value from it: its name, and its text if it has one."""
    texts: dict[str, str] = field(default_factory=dict)
    """What a rule finds, by the names of the rows."""

    def __post_init__(self) -> None:
        self.filled, self.failed = self.rows - len(self.failures), dict(self.failures)


class Affected(NamedTuple):
    """Another collection, whose class changes."""

    id: str
    address: str
    title: str
    size: int
    cls: str | None


class Shift(NamedTuple):
    """The change in the statements with one property, about the entities that stay."""

    property: str
    before: int
    after: int
    replaced: int
    """How many of the earlier ones are gone."""


@dataclass
class Effect:
    gained: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    lost: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    """The names of entities, by class."""
    reclassed: Counter[tuple[str, str]] = field(default_factory=Counter)
    renamed: list[tuple[str, str]] = field(default_factory=list)
    dropped: Counter[str] = field(default_factory=Counter)
    """By property, the statements that entities lose along with their former class."""
    shifts: list[Shift] = field(default_factory=list)
    coverages: list[PropertyCoverage] = field(default_factory=list)
    others: list[Affected] = field(default_factory=list)
    totals: Counter[str] = field(default_factory=Counter)
    """The entities afterwards, by class."""

    @property
    def values_gained(self) -> int:
        return sum(max(0, each.after - each.before) for each in self.shifts)

    @property
    def values_lost(self) -> int:
        return sum(max(0, each.before - each.after) for each in self.shifts)

    @property
    def empty_rules(self) -> list[str]:
        """The properties that a new rule fills nowhere. Such a rule would fail the next crawl."""
        return [x.property for x in self.coverages if x.lesson.topic == "rule" and not x.filled]

    @property
    def changes_the_graph(self) -> bool:
        return bool(self.gained or self.lost or self.reclassed or self.renamed or self.shifts)


def effect_of(portal: StoredPortal, lessons: Sequence[Lesson]) -> Effect:
    """Work out what lessons would change, saving nothing.

    If they are saved next, the pages need not be read again.
    """
    before, after = portal.reading, portal.reading_with(lessons)
    together = standing([*portal.lessons, *portal.with_inherited(lessons)])
    effect = between(
        portal.validation.graph(), Validation(after.index, together, portal.crop).graph()
    )
    sheets = sheets_of(portal, after)
    effect.coverages = [x for each in lessons for x in _coverages(each, after.findings, sheets)]
    earlier = {key_of(x).id: x.cls for x in before.findings.tables if x.mentions}
    own = {each.about.id for each in lessons}
    effect.others = [
        Affected(sheet.key.id, sheet.address, sheet.title, sheet.size, sheet.collection.cls)
        for sheet in sheets
        if sheet.takes_lessons and sheet.key.id not in own
        if sheet.collection.cls != earlier.get(sheet.key.id)
    ]
    return effect


def between(before: Sequence[Entity], after: Sequence[Entity]) -> Effect:
    effect = Effect(totals=Counter(entity.type for entity in after))
    then, now = ({entity.iri: entity for entity in graph} for graph in (before, after))
    for iri in sorted(then.keys() - now.keys()):
        effect.lost[then[iri].type].append(then[iri].label)
    had, has, gone = Counter[str](), Counter[str](), Counter[str]()
    for iri, entity in now.items():
        if not (earlier := then.get(iri)):
            effect.gained[entity.type].append(entity.label)
            continue
        old, new = (
            {(x.property, value_of(x)) for x in statements_of(y)} for y in (earlier, entity)
        )
        had.update(prop for prop, _ in old)
        has.update(prop for prop, _ in new)
        gone.update(prop for prop, _ in old - new)
        if earlier.type != entity.type:
            effect.reclassed[earlier.type, entity.type] += 1
            effect.dropped.update(prop for prop, _ in old - new)
        if earlier.label != entity.label:
            effect.renamed.append((earlier.label, entity.label))
    shifts = (Shift(prop, had[prop], has[prop], gone[prop]) for prop in sorted(had | has))
    effect.shifts = [x for x in shifts if x.replaced or x.before != x.after]
    return effect


def _coverages(
    lesson: Lesson, findings: Findings, sheets: Sequence[Sheet]
) -> Iterator[PropertyCoverage]:
    for applied in (each for each in findings.rules if each.checked.lesson == lesson):
        report = RuleReport(applied, findings)
        owner = next((x for x in sheets if lesson in x.clicked.values()), None)
        rows = [(x.name, x.thing.mentions if x.thing else []) for x in owner.rows] if owner else []
        rows = rows or [(mention.name, [mention]) for mention in applied.picks]
        for prop in applied.checked.properties:
            failing, texts, failures = set(report.failures(prop)), {}, []
            for name, mentions in rows:
                picked = [each for each in mentions if each in applied.picks]
                texts[name] = next(filter(None, (report.text_of(x, prop) for x in picked)), "")
                failures += [(name, texts[name])] * failing.issuperset(picked)
            yield PropertyCoverage(lesson, prop, len(rows), failures, texts)
    is_mapping = lesson.topic == "column" and lesson.answer not in (NAME, IGNORED, "")
    if is_mapping and isinstance(lesson.about, CollectionKey):
        related = {x.source for x in findings.labelled if x.prop.iri == lesson.answer}
        for sheet in (x for x in sheets if lesson in x.collection.lessons):
            failures = []
            for row in sheet.rows:
                cells = [(x, cells_of(x).get(column_named(lesson.part), [])) for x in row.mentions]
                is_read = any(lesson.answer in properties_from(*cell) for cell in cells)
                # A name that was read may still lead to no thing.
                is_named = any(x.property == lesson.answer for y, _ in cells for x in y.references)
                if not is_read or (is_named and row.thing not in related):
                    shown = (fact.text for _, facts in cells for fact in facts)
                    failures.append((row.name, next(shown, "")))
            yield PropertyCoverage(lesson, lesson.answer, len(sheet.rows), failures)
