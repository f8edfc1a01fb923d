"""Ask one form a question until its whole answer is read: past presets, limits and refusals."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from ontocrawl.forms.deepweb.filling import Filling, choose, fill_interval
from ontocrawl.forms.deepweb.intervals import EVERYTHING, Interval, asked_intervals
from ontocrawl.forms.deepweb.pages import FetchedPage, OpenForm, Step, quoted, same_form
from ontocrawl.forms.deepweb.paging import USUAL_CAPS, ListOutcome, joined, read_list
from ontocrawl.forms.deepweb.presets import Preset, is_layout, presets
from ontocrawl.forms.deepweb.query import Condition, Kind, kind_of
from ontocrawl.forms.deepweb.refusals import Refusals
from ontocrawl.forms.deepweb.results import Reader
from ontocrawl.forms.deepweb.rewriting import QueryPlan, rewrite, selecting
from ontocrawl.forms.deepweb.session import Session
from ontocrawl.forms.deepweb.verdicts import complete, partial, together, unknown
from ontocrawl.forms.model import FormAttribute, Schema
from ontocrawl.forms.options import real_options
from ontocrawl.ontology.model import Property

MAX_VARIANTS = 40
"""Of one question, for the choices that its form cannot leave open."""
MAX_HALVINGS = 20
"""For a query; a harvest has only its budget."""
_MAX_REFINEMENTS = 6
_MIN_SPAN = 3
_MIN_OVERLAP = 3
Partitions = Sequence[list[Filling]]


class Asker:
    def __init__(
        self, session: Session, form: OpenForm, reader: Reader, plan: QueryPlan | None = None
    ) -> None:
        self._session, self._form, self._reader = session, form, reader
        self._plan, self._refusals = plan or QueryPlan(), Refusals(session, form)
        self._halvings = MAX_HALVINGS if reader.query else math.inf
        self._widest: FetchedPage | None = None
        """The first page of an empty search."""

    def whole(self, filling: Filling, *, most: float = math.inf) -> Step[ListOutcome]:
        """Ask a question in every way that the form's presets need, for up to `most` pages each."""
        varied, left, variants = list[Preset](), list[Preset](), 1
        for preset in sorted(presets(self._form.schema, filling), key=lambda x: len(x.fillings)):
            variants *= len(preset.fillings)
            is_affordable = variants <= MAX_VARIANTS or not self._reader.query
            (varied if is_affordable else left).append(preset)
        outcome = yield from self._each_way(filling, varied, most)
        doubts = (unknown(f"its form presets {each}, with too many others to ask") for each in left)
        return replace(outcome, verdict=together([outcome.verdict, *doubts]))

    def once(
        self, filling: Filling, *, patience: int = 0, most: float = math.inf
    ) -> Step[ListOutcome]:
        session, (origin, schema) = self._session, self._form
        page = yield from session.send(self._form, filling)
        page = yield from self._refined(page)
        outcome = yield from read_list(session, page, origin, schema, patience=patience, most=most)
        if not filling:
            self._widest = page
        if not (outcome.texts or page.problem):
            if refusal := (yield from self._refusals.in_answer(page, filling)):
                verdict = partial(f"it withholds its results{quoted(refusal)}")
                return replace(outcome, verdict=verdict, is_cut=True)
        elif outcome.is_cut and outcome.stated is None and filling and not outcome.pages[1:]:
            return (yield from self._against_widest(outcome))
        return outcome

    def in_parts(
        self, filling: Filling, whole: ListOutcome, splits: Partitions | None = None
    ) -> Step[ListOutcome]:
        """Ask once for each option of a list, or else for halves of a range, until none is cut."""
        if splits is None:
            splits = [way.fillings for way in self._plan.spare] + enumerations(self._form.schema)
        free = [each for each in splits if filling.keys().isdisjoint(each[0])]
        parts = []
        for part in free[0] if free else ():
            outcome = yield from self.once(filling | part)
            if outcome.is_cut:
                outcome = yield from self.in_parts(filling | part, outcome, free[1:])
            parts.append(outcome)
        if any(part.texts for part in parts):
            return _instead_of(whole, parts)
        return (yield from self._by_ranges(filling, whole))

    def _by_ranges(self, filling: Filling, whole: ListOutcome) -> Step[ListOutcome]:
        """Ask for the halves of a range, where the whole answer was cut or empty.

        A range with one end cannot divide, but may give all where an empty search gives none.
        """
        best = whole
        for prop, attribute in searchable(self._form.schema, self._reader):
            can_help = attribute.has_bounds or not (filling or whole.texts)
            if can_help and (span := self._span_to_divide(prop, attribute, filling)):
                spans = _halves(span, kind_of(prop)) if filling or whole.texts else [span]
                parts = yield from self._halved(filling, prop, attribute, spans)
                if any(part.texts for part in parts):
                    best = _instead_of(whole, parts)
                    if best.verdict.is_complete:
                        break
        return best

    def _span_to_divide(
        self, prop: Property, attribute: FormAttribute, filling: Filling
    ) -> Interval | None:
        """Return all of a range, or the part of it that the query asks for."""
        everything = EVERYTHING.get(kind_of(prop))
        if not everything or filling.keys().isdisjoint(attribute.names):
            return everything
        own = (
            x for x in self._plan.ways if x.attribute is attribute and x.conditions[0].prop == prop
        )
        asked = [span for way in own for span in asked_intervals(way.conditions)]
        if len(asked) != 1:
            return None
        low = asked[0].low if asked[0].low.is_finite() else everything.low
        high = min(asked[0].high, everything.high)
        return Interval(low, high) if high - low >= _MIN_SPAN else None

    def _each_way(
        self, filling: Filling, varied: Sequence[Preset], most: float
    ) -> Step[ListOutcome]:
        if not varied:
            outcome = yield from self.once(filling, most=most)
            return (yield from self.in_parts(filling, outcome)) if outcome.is_cut else outcome
        parts: list[ListOutcome] = []
        for choice in varied[0].fillings:
            parts.append(part := (yield from self._each_way(filling | choice, varied[1:], most)))
            if parts[1:] and len(part.texts) >= _MIN_OVERLAP and part.texts <= parts[0].texts:
                break  # its options do not divide the records
        return joined(parts)

    def _against_widest(self, outcome: ListOutcome) -> Step[ListOutcome]:
        """Learn from an empty search whether a round number of results is all that a page holds."""
        widest = self._widest = self._widest or (yield from self._session.send(self._form, {}))
        if len(widest.records) > outcome.rows or (
            len(widest.records) == outcome.rows and widest.onward(self._form.schema)
        ):
            verdict = complete(f"its list ends after {outcome.rows} results, and others are longer")
            return replace(outcome, verdict=verdict, is_cut=False)
        if (
            len(widest.records) == outcome.rows
            and {x.text for x in widest.records} != outcome.texts
        ):
            limit = partial(f"it shows at most {outcome.rows} results of a search")
            return replace(outcome, verdict=limit)
        return outcome

    def _halved(
        self, filling: Filling, prop: Property, attribute: FormAttribute, spans: Sequence[Interval]
    ) -> Step[list[ListOutcome]]:
        """Ask for these spans of a range, and for the halves of each whose answer is cut."""
        kind, code = kind_of(prop), self._form.schema.form.language
        asked = []
        for span in spans:
            if len(fillings := fill_interval(span, kind, attribute, code)) != 1:
                return []
            entered = filling | fillings[0] | (selecting(attribute, prop) or {})
            asked.append((span, (yield from self.once(entered))))
        is_ignored = asked[1:] and asked[0][1].texts and asked[0][1].texts == asked[1][1].texts
        parts = []
        for span, outcome in asked:
            is_divisible = attribute.has_bounds and span.high - span.low >= _MIN_SPAN
            if outcome.is_cut and is_divisible and self._halvings > 0 and not is_ignored:
                self._halvings -= 1
                halves = _halves(span, kind)
                parts += (yield from self._halved(filling, prop, attribute, halves)) or [outcome]
            else:
                parts.append(outcome)
        return parts

    def _refined(self, page: FetchedPage) -> Step[FetchedPage]:
        """Add the left-out conditions to a form that keeps its values and grows a row for more."""
        schema = self._form.schema
        size, rest = len(schema.attributes), list[Condition](self._plan.left_out)
        for _ in range(_MAX_REFINEMENTS):
            grown = same_form(page, schema) if rest and page.next_url else None
            if not grown or len(grown.schema.attributes) <= size:
                break
            size = len(grown.schema.attributes)
            empty = [each for each in grown.schema.attributes if _is_empty(each)]
            plan = rewrite(rest, grown.schema, free=empty)
            if len(plan.fillings) != 1:
                break
            page = yield from self._session.send(grown, plan.fillings[0], is_current=True)
            rest = plan.left_out
        return page


def enumerations(schema: Schema) -> list[list[Filling]]:
    """Return a filling for each option of each list that divides the records, longest first."""
    lists = (x.fields[0].control for x in schema.attributes if not (x.fields[1:] or is_layout(x)))
    found = ([choose(control, option) for option in real_options(control)] for control in lists)
    return sorted((each for each in found if each[1:]), key=len, reverse=True)


def searchable(schema: Schema, reader: Reader) -> Iterator[tuple[Property, FormAttribute]]:
    for attribute in schema.attributes:
        for iri in attribute.selectable or filter(None, [attribute.concept]):
            yield reader.vocabulary.crop.properties[iri], attribute


def _instead_of(whole: ListOutcome, parts: Sequence[ListOutcome]) -> ListOutcome:
    """Join the answers to the parts of a question, and check them against its whole answer.

    Parts lose the records that have no value to divide by; what the whole showed tells.
    """
    result = joined(parts)
    texts = result.texts | whole.texts
    stated = 0 if whole.stated in USUAL_CAPS else whole.stated or 0
    verdict = result.verdict
    if stated > max(len(texts), result.rows):
        verdict = partial(f"it states {stated} results, and {len(texts)} could be read")
    elif texts != result.texts and stated != len(texts):
        verdict = together([whole.verdict, verdict])
    is_cut = result.is_cut or verdict != result.verdict
    return replace(result, verdict=verdict, is_cut=is_cut, texts=texts, new=result.new + whole.new)


def _halves(span: Interval, kind: Kind) -> list[Interval]:
    """Cut a span in two.

    Numbers crowd near nothing, so they are halved by their order of magnitude first.
    """
    least = max(span.low, Decimal(1))
    is_wide = kind == "number" and span.high > 4 * least
    middle = Decimal(int((least * span.high).sqrt() if is_wide else (span.low + span.high) / 2))
    return [Interval(span.low, middle), Interval(middle + 1, span.high)]


def _is_empty(attribute: FormAttribute) -> bool:
    boxes = (control for control in attribute.value_controls if not control.is_choice)
    return attribute.default is None and not any(box.attributes.get("value") for box in boxes)
