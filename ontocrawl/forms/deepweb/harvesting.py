"""Get all of a source's records, with no query."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from datetime import date
from decimal import Decimal

from ontocrawl.forms.deepweb.details import fetch_details
from ontocrawl.forms.deepweb.filling import Filling, choose, fill_interval, fill_text
from ontocrawl.forms.deepweb.intervals import Interval
from ontocrawl.forms.deepweb.query import Condition, Kind, kind_of
from ontocrawl.forms.deepweb.results import Reader
from ontocrawl.forms.deepweb.rewriting import selecting
from ontocrawl.forms.deepweb.session import OpenForm, Session, SourceError, Step, same_form
from ontocrawl.forms.deepweb.submission import Fetch
from ontocrawl.forms.locating import is_presentation
from ontocrawl.forms.model import FormAttribute, Schema
from ontocrawl.forms.options import real_options
from ontocrawl.ontology.model import Property
from ontocrawl.page.model import Record
from ontocrawl.text.text import plain

SEED_WORDS = ("e", "a", "the", "de", "1")
MAX_BARREN_WORDS = 12
"""The harvest ends when so many words in a row have found nothing new."""
PATIENCE = 3
_EVERYTHING: dict[Kind, Interval] = {
    "number": Interval(Decimal(1), Decimal(2**30)),
    "date": Interval(Decimal(date(1000, 1, 2).toordinal()), Decimal(date(2999, 1, 1).toordinal())),
}
_MIN_SPAN = 3
_MIN_WORD_LENGTH = 3


def harvest(session: Session, reader: Reader) -> Step[None]:
    forms = yield from session.find_forms(reader.names_class)
    if not (forms := forms or (yield from session.explore())):
        raise SourceError(session.why_no_form)
    yield from harvest_form(session, max(forms, key=lambda f: len(f.schema.attributes)), reader)


def harvest_at(session: Session, schema: Schema, reader: Reader) -> Step[None]:
    """One form that was seen on the session's page."""
    if form := same_form((yield Fetch(session.url, session.url)), schema):
        yield from harvest_form(session, form, reader)


def harvest_form(session: Session, form: OpenForm, reader: Reader) -> Step[None]:
    """By the cheapest means that proves complete: an empty search, options, ranges, then words."""
    outcome = yield from session.ask(form, {})
    is_complete = bool(outcome.count) and not outcome.is_capped
    if not is_complete and (splits := enumerations(form.schema)):
        is_complete = (yield from ask_in_parts(session, form, {}, splits)) and bool(session.answers)
    for prop, attribute in _searchable(form.schema, reader):
        if not is_complete and (whole := _EVERYTHING.get(kind_of(prop))):
            is_complete = (yield from _bisect(session, form, prop, attribute, whole)) and bool(
                session.answers
            )
    if not is_complete:
        yield from _reuse_words(session, form, reader)
    yield from fetch_details(session, [], reader)


def enumerations(schema: Schema, without: Collection[FormAttribute] = ()) -> list[list[Filling]]:
    """For each list that divides the records, a filling for each option. Longest first."""
    lists = (
        attribute.fields[0].control
        for attribute in schema.attributes
        if attribute not in without and not attribute.fields[1:] and not _is_layout(attribute)
    )
    found = ([choose(control, option) for option in real_options(control)] for control in lists)
    return sorted((each for each in found if each[1:]), key=len, reverse=True)


def _is_layout(attribute: FormAttribute) -> bool:
    return not attribute.concept and is_presentation(attribute.fields[0])


def ask_in_parts(
    session: Session, form: OpenForm, filling: Filling, splits: Sequence[list[Filling]]
) -> Step[bool]:
    """Ask once for each option, and divide again where an answer is cut short. True if none was."""
    if not splits:
        session.note("it cuts long answers short, so some records may be missing")
        return False
    is_complete = True
    for part in splits[0]:
        if (yield from session.ask(form, filling | part)).is_capped:
            is_complete &= yield from ask_in_parts(session, form, filling | part, splits[1:])
    return is_complete


def _searchable(schema: Schema, reader: Reader) -> Iterator[tuple[Property, FormAttribute]]:
    for attribute in schema.attributes:
        for iri in attribute.selectable or filter(None, [attribute.concept]):
            yield reader.vocabulary.crop.properties[iri], attribute


def _bisect(
    session: Session, form: OpenForm, prop: Property, attribute: FormAttribute, asked: Interval
) -> Step[bool]:
    fillings = fill_interval(asked, kind_of(prop), attribute, form.schema.form.language)
    if len(fillings) != 1:
        return False
    outcome = yield from session.ask(form, fillings[0] | (selecting(attribute, prop) or {}))
    if not outcome.is_capped or not attribute.has_bounds or asked.high - asked.low < _MIN_SPAN:
        return not outcome.is_capped
    # Numbers crowd near nothing, so they are halved by their order of magnitude first.
    is_wide = kind_of(prop) == "number" and asked.high > 4 * asked.low
    middle = Decimal(
        int((asked.low * asked.high).sqrt() if is_wide else (asked.low + asked.high) / 2)
    )
    lower = yield from _bisect(session, form, prop, attribute, Interval(asked.low, middle))
    return (
        yield from _bisect(session, form, prop, attribute, Interval(middle + 1, asked.high))
    ) and lower


def _reuse_words(session: Session, form: OpenForm, reader: Reader) -> Step[None]:
    """Search for the words that the names of the records so far use most."""
    boxes = [
        a for a in form.schema.attributes if a.domain_type == "infinite" and a.value_type == "char"
    ]
    if not boxes:
        return
    texts = (
        p for p, a in _searchable(form.schema, reader) if a is boxes[0] and kind_of(p) == "text"
    )
    prop = next(texts, None) or Property(iri="", labels=[])
    words: Counter[str] = Counter(dict.fromkeys(SEED_WORDS, 0))
    tried: set[str] = set()
    barren = 0
    while barren < MAX_BARREN_WORDS and (untried := [word for word in words if word not in tried]):
        tried.add(word := max(untried, key=lambda w: (w in SEED_WORDS[:2], words[w])))
        barren += 1
        for filling in fill_text(Condition(prop, "contains", (word,)), boxes[0], "")[-1:]:
            selector = selecting(boxes[0], prop) or {}
            outcome = yield from session.ask(form, filling | selector, patience=PATIENCE)
            barren *= not outcome.new
            words.update(
                w for page in outcome.pages for r in page.regions[0].records for w in _name_words(r)
            )
    session.note("it was harvested by words, which cannot show that nothing is missing")


def _name_words(record: Record) -> list[str]:
    """A box is likelier to search a record's first text, its name, than anything else."""
    texts = (plain(span.text).split() for span in record.fields)
    kept = ([w for w in words if len(w) >= _MIN_WORD_LENGTH and w.isalpha()] for words in texts)
    return next(filter(None, kept), [])
