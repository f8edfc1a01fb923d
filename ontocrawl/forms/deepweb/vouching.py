"""An empty answer counts only if the same fields are seen to give records for a like question."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from enum import Enum, auto
from itertools import islice
from typing import NamedTuple

from ontocrawl.forms.deepweb.columns import ResultColumn
from ontocrawl.forms.deepweb.filling import Filling, choose, fill_interval, fill_text, written_out
from ontocrawl.forms.deepweb.intervals import EVERYTHING, asked_intervals
from ontocrawl.forms.deepweb.pages import OpenForm, Step
from ontocrawl.forms.deepweb.probing import SEED_WORDS, Prober, seen_conditions
from ontocrawl.forms.deepweb.query import Condition
from ontocrawl.forms.deepweb.results import Reader
from ontocrawl.forms.deepweb.rewriting import FieldWay, QueryPlan, selecting
from ontocrawl.forms.deepweb.session import Session
from ontocrawl.forms.options import real_options
from ontocrawl.page.model import Record, lines_of, text_of
from ontocrawl.text.text import plain

_MAX_TRIALS = 3
_MIN_PART = 3
_CASES = str.title, str.lower, str.upper


class Finds(Enum):
    ALL = auto()
    USUAL_CASE = auto()
    """It minds case, and the values that were seen are all written in one of the usual ways."""
    OWN_CASE = auto()
    NOTHING = auto()


class Testimony(NamedTuple):
    way: FieldWay
    finds: Finds
    evidence: str


class Witness:
    def __init__(self, session: Session, form: OpenForm, reader: Reader) -> None:
        self._session, self._form, self._reader = session, form, reader
        self._prober, self._code = Prober(session, [form], reader), form.schema.form.language
        self._columns: list[ResultColumn] | None = None

    def examine(self, plan: QueryPlan) -> Step[list[Testimony]]:
        """Try the fields that the answers so far do not bear out. One that fails is given up."""
        testimonies = []
        for way in filter(self._is_doubtful, plan.ways):
            # Together with others, a sound question may well have no answer.
            alone = way.fillings if plan.ways[1:] and not self._session.haul.answers else []
            if evidence := (yield from self._first_answered(alone)):
                testimonies.append(Testimony(way, Finds.ALL, evidence))
            else:
                testimonies.append((yield from self._by_like_question(way, plan)))
        for way in (each.way for each in testimonies if each.finds is Finds.NOTHING):
            self._prober.give_up(way)
        return testimonies

    def _is_doubtful(self, way: FieldWay) -> bool:
        answers, condition = self._session.haul.answers, way.conditions[0]
        if not answers or condition.kind != "text" or way.attribute.value_controls[0].is_choice:
            return not answers
        records = [record for page in answers for record in page.regions[0].records]
        for value in condition.values:
            showing = [record for record in records if _shows(record, value)]
            if not showing:
                columns = self._reader.columns(answers[:1])
                return any(column.prop == condition.prop.iri for column in columns)
            if condition.operator == "contains" and all(_shows_alone(x, value) for x in showing):
                return True
        return False

    def _by_like_question(self, way: FieldWay, plan: QueryPlan) -> Step[Testimony]:
        condition, control = way.conditions[0], way.attribute.value_controls[0]
        name = way.attribute.label or control.name
        failed = Testimony(way, Finds.NOTHING, f"its field {name!r} gave no record for any value")
        if control.is_choice:
            others = (way.fillings[0] | choose(control, x) for x in real_options(control))
            evidence = yield from self._first_answered(x for x in others if x not in way.fillings)
            return Testimony(way, Finds.ALL, evidence) if evidence else failed
        if self._columns is None:
            self._columns = yield from self._prober.survey([x.conditions[0] for x in plan.ways])
        column = next((x for x in self._columns if x.prop == condition.prop.iri), None)
        seen = seen_conditions(condition, column) if column else []
        if not (column and seen and condition.kind == "text"):
            evidence = yield from self._first_answered(self._fillings(way, seen))
            return Testimony(way, Finds.ALL, evidence) if evidence else failed
        values = column.values[condition.prop.iri]
        value = _part_of(values) if condition.operator == "contains" else seen[0].values[0]
        is_usual = any(all(case(x) == x for x in values) for case in _CASES)
        recased = value.lower() if value != value.lower() else value.upper()
        trials = [(recased, Finds.ALL), (value, Finds.USUAL_CASE if is_usual else Finds.OWN_CASE)]
        for text, finds in trials[:1] if recased == value else trials:
            like = self._fillings(way, [replace(seen[0], values=(text,))])
            if evidence := (
                yield from self._first_answered(like, text if column.is_listed else "")
            ):
                return Testimony(way, finds, evidence)
        evidence = f"its field {name!r} does not find {value!r}, which a record shows"
        return failed._replace(evidence=evidence)

    def _fillings(self, way: FieldWay, conditions: Sequence[Condition]) -> Iterator[Filling]:
        """Yield the field's fillings for other conditions, or for what nearly any record has."""
        own, attribute = way.conditions[0], way.attribute
        if own.kind == "text":
            words = [replace(own, operator="contains", values=(x,)) for x in SEED_WORDS[::2]]
            found = (fill_text(x, attribute, self._code) for x in conditions or words)
        else:
            spans = [asked_intervals([x])[0] for x in conditions] or [EVERYTHING[own.kind]]
            found = (fill_interval(x, own.kind, attribute, self._code) for x in spans)
        selector = selecting(attribute, own.prop) or {}
        return (filling | selector for fillings in found for filling in fillings)

    def _first_answered(self, fillings: Iterable[Filling], shown: str = "") -> Step[str]:
        """Send fillings until one gives records that show a text, and say which; else nothing."""
        for filling in islice(fillings, _MAX_TRIALS):
            page = yield from self._session.send(self._form, filling)
            if any(_shows(record, shown) for record in page.records):
                self._session.haul.take_sample(page)
                return f"it finds records for {written_out(filling)}"
        return ""


def respelled(condition: Condition) -> Condition:
    """Return a condition in the other usual cases, for a box that minds case."""
    spellings = (case(value) for value in condition.values for case in _CASES)
    others = tuple(x for x in dict.fromkeys(spellings) if x not in condition.values)
    return replace(condition, values=others or condition.values)


def _shows(record: Record, value: str) -> bool:
    text = plain(record.text).replace(" ", "")
    return all(word in text for word in plain(value).split())


def _shows_alone(record: Record, value: str) -> bool:
    return any(plain(text_of(line)) == plain(value) for line in lines_of(record.fields))


def _part_of(values: Sequence[str]) -> str:
    """Return a later word of one of the values, or else a value's beginning."""
    later = (word for value in values for word in value.split()[1:])
    words = [x for x in later if x.isalpha() and x.isascii() and len(x) >= _MIN_PART]
    return max(words, key=len, default="") or (value := max(values, key=len))[:-1] or value
