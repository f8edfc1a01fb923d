"""Get all of a source's records, with no query."""

from collections import Counter

from ontocrawl.forms.deepweb.asking import Asker, searchable
from ontocrawl.forms.deepweb.details import fetch_details
from ontocrawl.forms.deepweb.filling import fill_text
from ontocrawl.forms.deepweb.pages import OpenForm, SourceError, Step, same_form
from ontocrawl.forms.deepweb.probing import SEED_WORDS
from ontocrawl.forms.deepweb.query import Condition, kind_of
from ontocrawl.forms.deepweb.results import Reader
from ontocrawl.forms.deepweb.rewriting import selecting
from ontocrawl.forms.deepweb.session import Session
from ontocrawl.forms.deepweb.submission import Fetch
from ontocrawl.forms.deepweb.verdicts import SourceVerdict, together, unknown
from ontocrawl.forms.model import Schema
from ontocrawl.ontology.model import Property
from ontocrawl.page.model import Record
from ontocrawl.text.text import plain

MAX_BARREN_WORDS = 12
"""The harvest ends when so many words in a row have found nothing new."""
PATIENCE = 3
_MIN_WORD_LENGTH = 3
_BY_WORDS = "it was harvested by words, which cannot show that nothing is missing"


def harvest(session: Session, reader: Reader) -> Step[SourceVerdict]:
    finder = session.finder
    forms = (yield from finder.find(reader.names_class)) or (yield from finder.explore())
    if not forms:
        raise finder.explained(finder.why_no_form)
    form = max(forms, key=lambda each: len(each.schema.attributes))
    return (yield from harvest_form(session, form, reader))


def harvest_at(session: Session, schema: Schema, reader: Reader) -> Step[SourceVerdict]:
    """Harvest one form that was seen on the session's page."""
    page = yield Fetch(session.url, session.url)
    if not (form := same_form(page, schema)):
        raise SourceError(page.problem or "its page no longer shows it")
    return (yield from harvest_form(session, form, reader))


def harvest_form(session: Session, form: OpenForm, reader: Reader) -> Step[SourceVerdict]:
    """Harvest a form by the cheapest means that proves complete.

    Those are an empty search, its options, its ranges, and then words.
    """
    asker = Asker(session, form, reader)
    outcome = yield from asker.whole({})
    if not (outcome.texts or outcome.is_cut):
        outcome = yield from asker.in_parts({}, outcome)
    verdict = outcome.verdict
    if outcome.is_cut or not outcome.texts:
        if (yield from _reuse_words(asker, form.schema, reader)):
            verdict = unknown(_BY_WORDS)
    return together([verdict, (yield from fetch_details(session, [], reader))])


def _reuse_words(asker: Asker, schema: Schema, reader: Reader) -> Step[bool]:
    """Search for the words that the records' names so far use most. True if any found more."""
    boxes = [x for x in schema.attributes if x.domain_type == "infinite" and x.value_type == "char"]
    if not boxes:
        return False
    texts = (p for p, a in searchable(schema, reader) if a is boxes[0] and kind_of(p) == "text")
    prop = next(texts, None) or Property(iri="", labels=[])
    words: Counter[str] = Counter(dict.fromkeys(SEED_WORDS, 0))
    tried: set[str] = set()
    barren = new = 0
    while barren < MAX_BARREN_WORDS and (untried := [word for word in words if word not in tried]):
        tried.add(word := max(untried, key=lambda w: (w in SEED_WORDS[:2], words[w])))
        barren += 1
        for filling in fill_text(Condition(prop, "contains", (word,)), boxes[0], "")[-1:]:
            selector = selecting(boxes[0], prop) or {}
            outcome = yield from asker.once(filling | selector, patience=PATIENCE)
            barren, new = 0 if outcome.new else barren, new + outcome.new
            words.update(
                w for page in outcome.pages for r in page.regions[0].records for w in _name_words(r)
            )
    return bool(new)


def _name_words(record: Record) -> list[str]:
    """Return the words of a record's first text, which a box is likeliest to search."""
    texts = (plain(span.text).split() for span in record.fields)
    kept = ([w for w in words if len(w) >= _MIN_WORD_LENGTH and w.isalpha()] for words in texts)
    return next(filter(None, kept), [])
