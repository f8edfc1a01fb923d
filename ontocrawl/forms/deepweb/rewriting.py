"""Turn a query into the submissions of one form whose answers are its minimum superset."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from ontocrawl.forms.concepts import CONFIDENT
from ontocrawl.forms.deepweb.filling import Filling, choose, fill_interval, fill_text
from ontocrawl.forms.deepweb.intervals import asked_intervals
from ontocrawl.forms.deepweb.query import Condition
from ontocrawl.forms.model import FormAttribute, Schema
from ontocrawl.forms.words import says, without
from ontocrawl.ontology.model import Property
from ontocrawl.text.languages import in_any_language
from ontocrawl.text.text import plain


@dataclass
class FieldWay:
    """How one attribute can express the conditions on one property."""

    conditions: list[Condition]
    attribute: FormAttribute
    fillings: list[Filling]
    """Their answers together hold all the true ones."""


@dataclass
class QueryPlan:
    ways: list[FieldWay] = field(default_factory=list)
    spare: list[FieldWay] = field(default_factory=list)
    """They would multiply the submissions, and so wait until a source cuts its answer short."""
    left_out: list[Condition] = field(default_factory=list)
    """The conditions that are not sent, and the ends of ranges that are not."""

    @property
    def fillings(self) -> list[Filling]:
        combined: list[Filling] = [{}]
        for way in self.ways:
            combined = [one | other for one in combined for other in way.fillings]
        return combined if self.ways else []


def rewrite(
    query: Sequence[Condition], schema: Schema, *, free: Sequence[FormAttribute] | None = None
) -> QueryPlan:
    """Plan how a form can ask a query, with all its attributes or only the `free` ones.

    The most selective conditions choose their attributes first.
    """
    plan, used = QueryPlan(), set()
    waiting = sorted(_groups(query), key=_selectivity, reverse=True)
    for conditions in waiting:
        attributes = [x for x in (schema.attributes if free is None else free) if x not in used]
        if way := next(_ways(conditions, attributes, schema), None):
            used.add(way.attribute)
            is_spare = bool(plan.ways and way.fillings[1:])
            (plan.spare if is_spare else plan.ways).append(way)
            plan.left_out += conditions * is_spare
            waiting += ([end] for end in _other_ends(way, schema))
        else:
            plan.left_out += conditions
    return plan


def is_served(condition: Condition, schema: Schema) -> bool:
    """Tell whether a field that surely searches its property can take it."""
    sure = [x for x in schema.attributes if x.selectable or x.confidence >= CONFIDENT]
    return any(_ways([condition], sure, schema))


def by_selectivity(query: Sequence[Condition]) -> list[Condition]:
    return sorted(query, key=lambda condition: _selectivity([condition]), reverse=True)


def _other_ends(way: FieldWay, schema: Schema) -> Iterator[Condition]:
    """Yield the ends of a range that a box could not take together with the first."""
    ends = [end for condition in way.conditions for end in _ends(condition)]
    if ends[1:] and not (way.fillings[1:] or way.attribute.value_controls[0].is_choice):
        sent = set(way.fillings[0].values())
        for end in ends:
            alone = next(_ways([end], [way.attribute], schema), None)
            if not alone or not sent.issuperset(alone.fillings[0].values()):
                yield end


def _ends(condition: Condition) -> list[Condition]:
    if condition.operator != "between":
        return [condition]
    ends = zip((">=", "<="), condition.values, strict=True)
    return [replace(condition, operator=operator, values=(value,)) for operator, value in ends]


def selecting(attribute: FormAttribute, prop: Property) -> Filling | None:
    """Return what makes an attribute search a property; None if nothing does."""
    if option := attribute.selectable.get(prop.iri):
        return choose(next(each for each in attribute.selectors if option in each.options), option)
    return {} if attribute.concept == prop.iri and not attribute.selectors else None


def is_keyword_box(attribute: FormAttribute) -> bool:
    control = attribute.value_controls[0]
    is_open = not control.is_choice and attribute.value_type == "char" and not attribute.selectable
    is_unlabelled = not attribute.concept or not without(attribute.label, "asking", "search")
    return is_open and (is_unlabelled or says(attribute.label, "free_text", "search"))


def _groups(query: Sequence[Condition]) -> list[list[Condition]]:
    """Group the bounds on each property. Each text condition stands alone."""
    groups: dict[object, list[Condition]] = defaultdict(list)
    for condition in query:
        groups[condition if condition.kind == "text" else condition.prop].append(condition)
    return list(groups.values())


def _selectivity(conditions: list[Condition]) -> float:
    first = conditions[0]
    if first.kind != "text":
        return 3.0 if first.operator == "=" else 1.0
    if all(plain(value) in in_any_language("function_words") for value in first.values):
        return 0.0
    return (2 if first.operator == "contains" else 3) + min(map(len, first.values)) / 100


def _ways(
    conditions: list[Condition], attributes: Sequence[FormAttribute], schema: Schema
) -> Iterator[FieldWay]:
    first, code = conditions[0], schema.form.language
    for attribute in sorted(attributes, key=_standing):
        if (selector := selecting(attribute, first.prop)) is None:
            continue
        if first.kind == "text":
            fillings = fill_text(first, attribute, code)
        else:
            each = [
                fill_interval(i, first.kind, attribute, code) for i in asked_intervals(conditions)
            ]
            fillings = [filling for own in each for filling in own] if all(each) else []
        unique = {tuple(filling.items()): filling | selector for filling in fillings}
        if unique:
            yield FieldWay(conditions, attribute, list(unique.values()))


def _standing(attribute: FormAttribute) -> tuple[bool, float]:
    """Rank an attribute: a sure field first, then a field selector, then a doubtful field."""
    confidence = CONFIDENT if attribute.selectable else attribute.confidence
    return confidence < CONFIDENT, -confidence
