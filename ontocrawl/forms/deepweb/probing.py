"""Learn what a form's fields search from the site's own records, where their labels do not say."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from ontocrawl.forms.concepts import CONFIDENT
from ontocrawl.forms.deepweb.asking import enumerations
from ontocrawl.forms.deepweb.columns import MIN_ROWS, MOSTLY, ResultColumn, amounts_in, likeness
from ontocrawl.forms.deepweb.details import links_of, read_own_page
from ontocrawl.forms.deepweb.filling import Filling, choose, fill_interval, fill_text
from ontocrawl.forms.deepweb.intervals import asked_intervals
from ontocrawl.forms.deepweb.pages import FetchedPage, OpenForm, Step
from ontocrawl.forms.deepweb.query import Condition, as_amount
from ontocrawl.forms.deepweb.results import Reader
from ontocrawl.forms.deepweb.rewriting import FieldWay, by_selectivity, is_keyword_box, is_served
from ontocrawl.forms.deepweb.session import Session
from ontocrawl.forms.field_ids import field_id, option_id
from ontocrawl.forms.model import FormAttribute, Option
from ontocrawl.forms.options import COMPARISONS, real_options
from ontocrawl.forms.words import says, spelled, without
from ontocrawl.ontology.model import Property
from ontocrawl.text.text import plain

MAX_PROBES, MAX_PROBES_FOR_ONE = 14, 5
SEED_WORDS = ("e", "a", "the", "de", "1")
"""Some record of nearly any site has one of them."""
_SAMPLED_DETAILS = 3
_UNKNOWN_RESEMBLANCE = 0.5


class FormSlot(NamedTuple):
    """An attribute of a form, or one option of its field selector."""

    form: OpenForm
    attribute: FormAttribute
    option: Option | None

    @property
    def id(self) -> str:
        return option_id(self.option) if self.option else field_id(self.attribute)

    @property
    def words(self) -> list[str]:
        label = self.option.text if self.option else self.attribute.label
        return _subject(label or self.attribute.value_controls[0].name)

    @property
    def is_settled(self) -> bool:
        """A box for keywords never is: it may search more than it says."""
        attribute = self.attribute
        if self.option:
            return self.option in attribute.selectable.values()
        return attribute.confidence >= CONFIDENT and not is_keyword_box(attribute)

    def filling(self, condition: Condition) -> Filling | None:
        attribute, code = self.attribute, self.form.schema.form.language
        if condition.kind == "text":
            fillings = fill_text(condition, attribute, code)
        else:
            asked = next(iter(asked_intervals([condition])))
            fillings = fill_interval(asked, condition.kind, attribute, code)
        chosen = [choose(x, self.option) for x in attribute.selectors if self.option in x.options]
        return fillings[0] | (chosen[0] if chosen else {}) if fillings else None


def slots_of(forms: Sequence[OpenForm]) -> Iterator[FormSlot]:
    for form in forms:
        for attribute in form.schema.attributes:
            control = attribute.value_controls[0]
            is_preset = not control.is_choice and control.value.isdecimal()
            if attribute.selectors:
                yield from (
                    FormSlot(form, attribute, option) for option in attribute.selectors[0].options
                )
            elif not (is_preset or says(attribute.label, "ordering")):
                yield FormSlot(form, attribute, None)


def _subject(label: str) -> list[str]:
    subject = without(label, "lower", "upper", "operator", "search", *COMPARISONS)
    return (subject.removesuffix(" is") or spelled(label)).split()


class Prober:
    def __init__(self, session: Session, forms: Sequence[OpenForm], reader: Reader) -> None:
        self._session, self._forms, self._reader = session, forms, reader
        self._slots = list({slot.id: slot for slot in reversed([*slots_of(forms)])}.values())[::-1]
        self._probes = MAX_PROBES if session.may_submit else 0
        self._columns: list[ResultColumn] = []

    def learn(self, query: Sequence[Condition]) -> Step[None]:
        """Give the forms' attributes the concepts that they prove to have."""
        session = self._session
        yield from self.survey(query)
        for column in (each for each in self._columns if each.prop):
            for slot in (x for x in self._headed_like(column) if x.id not in session.fields):
                self._settle(slot, column.prop)
        for condition in by_selectivity(query):
            if not any(is_served(condition, form.schema) for form in self._forms):
                yield from self._find_field(condition)

    def survey(self, query: Sequence[Condition]) -> Step[list[ResultColumn]]:
        """Read the columns of a sample of the records, and of their own pages if need be."""
        session, reader = self._session, self._reader
        yield from self._take_sample(query)
        sample = session.haul.sample
        self._columns = reader.columns(sample)
        if session.may_submit and {x.prop.iri for x in query} - {x.prop for x in self._columns}:
            # What only a record's own page shows must not be looked for in the list.
            pages = []
            for url, result in islice(links_of(sample, reader).items(), _SAMPLED_DETAILS):
                if seen := (yield from read_own_page(session, url, result.label)).observation:
                    pages.append(seen)
            if pages:
                self._columns = reader.columns(sample, pages)
        return self._columns

    def give_up(self, way: FieldWay) -> None:
        """Take the concept from a field that does not search as it should."""
        option = way.attribute.selectable.get(way.conditions[0].prop.iri)
        self._settle(FormSlot(self._forms[0], way.attribute, option), "")

    def _take_sample(self, query: Sequence[Condition]) -> Step[None]:
        """Get a page of the site's records, whichever they are."""
        haul = self._session.haul
        needed = MIN_ROWS if any(each.kind != "text" for each in query) else 1
        for form in self._forms:
            haul.take_sample(form.page.as_results())
        for form, filling in self._openings(query):
            if haul.sample_size >= needed or self._probes <= MAX_PROBES_FOR_ONE:
                return
            haul.take_sample((yield from self._probe(form, filling)))

    def _openings(self, query: Sequence[Condition]) -> Iterator[tuple[OpenForm, Filling]]:
        form = max(self._forms, key=lambda each: len(each.schema.attributes))
        yield form, {}
        anything = Property(iri="", labels=[])
        boxes = [x for x in self._slots if not x.attribute.value_controls[0].is_choice]
        boxes.sort(
            key=lambda x: (x.attribute.value_type != "char", bool(x.option and not x.option.value))
        )
        asked = [value for each in query if each.kind == "text" for value in each.values[:1]]
        for word in (SEED_WORDS[0], *asked[:1], SEED_WORDS[2]):
            trials = ((x.form, x.filling(Condition(anything, "contains", (word,)))) for x in boxes)
            yield from islice(((form, filling) for form, filling in trials if filling), 2)
            if word == SEED_WORDS[0]:
                yield from ((form, options[0]) for options in enumerations(form.schema)[:1])

    def _find_field(self, condition: Condition) -> Step[None]:
        prop, reader = condition.prop, self._reader
        column = next((each for each in self._columns if each.prop == prop.iri), None)
        known, column = column, column or reader.column_for(condition, self._columns)
        slots = self._candidates(condition, column)
        headed = self._headed_like(column) if column else []
        slot = next((each for each in headed if each.id not in self._session.fields), None)
        slot = slot or next((x for x in slots if _offers(x, condition, column)), None)
        if not slot and column and column.is_listed:
            slot = yield from self._by_seen_value(condition, column, slots)
        elif not slot and condition.kind == "text":
            slot, column = yield from self._by_asked_value(condition, slots, known)
        if slot:
            self._settle(slot, prop.iri)
            if column and not column.prop:
                reader.adopt(column, prop)

    def _headed_like(self, column: ResultColumn) -> list[FormSlot]:
        words = _subject(column.heading)
        return [slot for slot in self._slots if words and slot.words == words]

    def _candidates(self, condition: Condition, column: ResultColumn | None) -> list[FormSlot]:
        """Return the fields that may take a condition, the likeliest first.

        None is named after another column, unless that may be the one.
        """
        prop, heading = condition.prop, set(_subject(column.heading) if column else ())
        resemblance = {
            slot.id: 0.0 if column or each.prop else _resemblance(condition, each)
            for each in self._columns
            for slot in self._headed_like(each)
        }
        free = (x for x in self._slots if not (x.is_settled or x.id in self._session.fields))
        return sorted(
            (slot for slot in free if resemblance.get(slot.id, 1)),
            key=lambda slot: (
                -len(heading.intersection(slot.words)),
                slot.attribute.concept != prop.iri,
                -resemblance.get(slot.id, _UNKNOWN_RESEMBLANCE),
                condition.kind == "text" and slot.attribute.value_type not in ("char", "id"),
                -likeness(" ".join(slot.words), prop),
            ),
        )

    def _by_seen_value(
        self, condition: Condition, column: ResultColumn, slots: Sequence[FormSlot]
    ) -> Step[FormSlot | None]:
        """Find the field that gives the records which have one of the column's own values."""
        trials = (
            (slot, seen, filling)
            for slot in slots
            for seen, filling in _first_filling(slot, seen_conditions(condition, column))
        )
        for slot, seen, filling in islice(trials, MAX_PROBES_FOR_ONE):
            page = yield from self._probe(slot.form, filling)
            if page.observation and page.records and self._bears_out(page, seen, column):
                return slot
        if column.values[condition.prop.iri] and self._session.may_submit:
            for slot in (each for each in slots if each.attribute.concept == condition.prop.iri):
                self._settle(slot, "")
        return None

    def _bears_out(self, page: FetchedPage, seen: Condition, column: ResultColumn) -> bool:
        assert page.observation
        if seen.kind == "text":
            shown = [plain(seen.values[0]) in plain(record.text) for record in page.records]
            return sum(shown) / len(shown) >= max(0.5, min(1.0, 2 * column.share(seen)))
        now = next((x for x in self._reader.columns([page.observation]) if x.id == column.id), None)
        return bool(now and now.share(seen) >= MOSTLY > column.share(seen))

    def _by_asked_value(
        self, condition: Condition, slots: Sequence[FormSlot], known: ResultColumn | None
    ) -> Step[tuple[FormSlot | None, ResultColumn | None]]:
        """Find a field whose answers show what was asked, for a property that no column has.

        Failing that, take a box that gives other records than the sample's: their pages may show
        it.
        """
        trials = ((slot, filling) for slot in slots if (filling := slot.filling(condition)))
        sample = [page.regions[0].records[0].text for page in self._session.haul.sample]
        hopeful = None
        for slot, filling in islice(trials, MAX_PROBES_FOR_ONE):
            page = yield from self._probe(slot.form, filling)
            if page.observation and page.records:
                columns = self._reader.columns([page.observation])
                loose = replace(condition, operator="contains")
                own = (x for x in columns if x.prop == loose.prop.iri and x.share(loose) > 0.5)
                if column := next(own, None) or self._reader.column_for(loose, columns):
                    return slot, column
                hopeful = hopeful or (slot if known or page.records[0].text not in sample else None)
        return hopeful, None

    def _probe(self, form: OpenForm, filling: Filling) -> Step[FetchedPage]:
        self._probes -= 1
        return (
            (yield from self._session.send(form, filling))
            if self._probes >= 0
            else FetchedPage(None)
        )

    def _settle(self, slot: FormSlot, prop: str) -> None:
        self._session.fields[slot.id] = prop
        for form in self._forms:
            self._session.apply_fields(form.schema)


def _offers(slot: FormSlot, condition: Condition, column: ResultColumn | None) -> bool:
    """Tell whether a field lists the column's values, or else the very text that is asked."""
    options = {plain(x.text) for x in real_options(slot.attribute.value_controls[0])}
    if not options or condition.kind != "text":
        return False
    if column:
        return sum(plain(text) in options for text in column.texts) >= MOSTLY * len(column.texts)
    return condition.operator != "contains" and options >= set(map(plain, condition.values))


def _resemblance(condition: Condition, column: ResultColumn) -> float:
    """Score from 0 to 1 how much the text that is asked looks like a column's texts."""
    asked = condition.values[0]

    def traits(text: str) -> tuple[bool, bool]:
        return any(map(str.isalpha, text)), any(map(str.isdigit, text))

    sizes = ((len(asked), len(text)) for text in column.texts if traits(text) == traits(asked))
    return sum(min(each) / max(each) for each in sizes) / len(column.texts)


def seen_conditions(condition: Condition, column: ResultColumn) -> list[Condition]:
    """Return conditions on the same property that a few of the column's cells fulfil."""
    values = column.values[condition.prop.iri]
    if condition.kind == "text":
        counts = Counter(values)
        # Odd signs may be cut or stand for others, and one letter is found anywhere.
        rare = sorted(counts, key=lambda x: (not x.replace(" ", "").isalnum(), counts[x], -len(x)))
        operator = "contains" if condition.operator == "contains" else "="
        return [replace(condition, operator=operator, values=(value,)) for value in rare[:1]]
    amounts = amounts_in(column, condition)
    middle = [x for x in values if as_amount(x, condition.kind) in amounts[len(amounts) // 2 :][:1]]
    operators = ("=",) if condition.operator in ("=", "in") else (">=", "<=")
    return [replace(condition, operator=x, values=(middle[0],)) for x in operators if middle]


def _first_filling(
    slot: FormSlot, conditions: Sequence[Condition]
) -> list[tuple[Condition, Filling]]:
    return [(each, filling) for each in conditions if (filling := slot.filling(each))][:1]
