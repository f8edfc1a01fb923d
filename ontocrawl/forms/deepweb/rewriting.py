"""Turn a query into the submissions of one form whose answers are its minimum superset."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ontocrawl.forms.deepweb.filling import Filling, choose, fill_interval, fill_text
from ontocrawl.forms.deepweb.intervals import asked_intervals
from ontocrawl.forms.deepweb.query import Condition
from ontocrawl.forms.model import FormAttribute, Schema
from ontocrawl.forms.words import says, without
from ontocrawl.ontology.model import Property
from ontocrawl.text.languages import in_any_language
from ontocrawl.text.text import plain


@dataclass
class Way:
    """How one attribute can express the conditions on one property."""

    conditions: list[Condition]
    attribute: FormAttribute
    fillings: list[Filling]
    """Their answers together hold all the true ones."""
    is_guess: bool = False
    """Whether the box does not say that it searches this property."""


@dataclass
class Plan:
    ways: list[Way] = field(default_factory=list)
    spare: list[Way] = field(default_factory=list)
    """They would multiply the submissions, and so wait until a source cuts its answer short."""

    @property
    def fillings(self) -> list[Filling]:
        combined: list[Filling] = [{}]
        for way in self.ways:
            combined = [one | other for one in combined for other in way.fillings]
        return combined if self.ways else []

    def left_out(self, query: Sequence[Condition]) -> list[Condition]:
        return [c for c in query if not any(c in way.conditions for way in self.ways)]


def rewrite(
    query: Sequence[Condition], schema: Schema, *, free: Sequence[FormAttribute] | None = None
) -> Plan:
    """The most selective conditions choose their attributes first. `free` limits which."""
    plan, used = Plan(), set()
    for conditions in sorted(_groups(query), key=_selectivity, reverse=True):
        for way in _ways(conditions, schema.attributes if free is None else free, schema):
            # A box that may search something else could lose answers, so it is a last resort.
            if way.attribute not in used and not way.is_guess:
                used.add(way.attribute)
                (plan.spare if plan.ways and way.fillings[1:] else plan.ways).append(way)
                break
    return plan


def guesses(query: Sequence[Condition], schema: Schema) -> list[Plan]:
    """A plan for each text condition that a box for keywords might take."""
    groups = sorted(_groups(query), key=_selectivity, reverse=True)
    ways = (way for each in groups for way in _ways(each, schema.attributes, schema))
    return [Plan([way]) for way in ways if way.is_guess]


def selecting(attribute: FormAttribute, prop: Property) -> Filling | None:
    """What makes an attribute search a property; None if nothing does."""
    selectors = [each.control for each in attribute.fields if each.role == "selector"]
    if option := attribute.selectable.get(prop.iri):
        return choose(next(each for each in selectors if option in each.options), option)
    return {} if attribute.concept == prop.iri and not selectors else None


def is_keyword_box(attribute: FormAttribute) -> bool:
    control = attribute.value_controls[0]
    is_open = not control.is_choice and attribute.value_type == "char" and not attribute.selectable
    is_unlabelled = not attribute.concept or not without(attribute.label, "asking", "search")
    return is_open and (is_unlabelled or says(attribute.label, "free_text"))


def _groups(query: Sequence[Condition]) -> list[list[Condition]]:
    """Bounds on one property go together. Each text condition stands alone."""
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
) -> Iterator[Way]:
    first, code = conditions[0], schema.form.language
    for attribute in sorted(attributes, key=lambda each: bool(each.selectable)):
        selector = selecting(attribute, first.prop)
        is_guess = selector is None and first.kind == "text" and is_keyword_box(attribute)
        if selector is None and not is_guess:
            continue
        if first.kind == "text":
            fillings = fill_text(first, attribute, code)
        else:
            each = [
                fill_interval(i, first.kind, attribute, code) for i in asked_intervals(conditions)
            ]
            fillings = [filling for own in each for filling in own] if all(each) else []
        unique = {tuple(filling.items()): filling | (selector or {}) for filling in fillings}
        if unique:
            yield Way(conditions, attribute, list(unique.values()), is_guess)
