"""Answer a query from one source."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ontocrawl.forms.deepweb.details import fetch_details
from ontocrawl.forms.deepweb.filling import Filling, fill_text
from ontocrawl.forms.deepweb.harvesting import SEED_WORDS, ask_in_parts, enumerations
from ontocrawl.forms.deepweb.query import Condition
from ontocrawl.forms.deepweb.results import Reader
from ontocrawl.forms.deepweb.rewriting import Plan, guesses, rewrite
from ontocrawl.forms.deepweb.session import OpenForm, Page, Session, SourceError, Step, same_form
from ontocrawl.forms.model import FormAttribute

_MAX_REFINEMENTS = 6


def search(session: Session, query: Sequence[Condition], reader: Reader) -> Step[None]:
    form, plan = _best_form((yield from session.find_forms()), query)
    if plan.ways:
        yield from _follow(session, form, plan, query)
    elif _lacks_the_option(form, query):
        if (yield from session.ask(form, {})).is_capped or not session.answers:
            raise SourceError("its lists do not offer the value")
    else:
        yield from _try_keywords(session, form, query, reader)
    yield from fetch_details(session, query, reader)


def explain(session: Session, query: Sequence[Condition]) -> Step[None]:
    """Note what the source would be asked. Nothing is submitted."""
    form, plan = _best_form((yield from session.find_forms()), query)
    plan = plan if plan.ways else next(iter(guesses(query, form.schema)), plan)
    session.note(f"{form.schema.form.method.upper()} {form.schema.form.action}")
    for filling in plan.fillings:
        session.note("  " + ", ".join(f"{name}={value}" for name, value in filling.items()))
    if not plan.ways:
        session.note("its form cannot narrow the query" if query else "it would be harvested")
    elif plan.ways[0].is_guess:
        session.note("the box does not say what it searches, so it would be probed if nothing fits")
    if plan.ways and (rest := plan.left_out(query)):
        session.note("left out, and checked afterwards: " + "; ".join(map(str, rest)))


def _lacks_the_option(form: OpenForm, query: Sequence[Condition]) -> bool:
    """Then "any" is the tightest choice: the site may have the value under another spelling."""
    listed = {each.concept for each in form.schema.attributes if each.domain_type == "finite"}
    return not guesses(query, form.schema) and any(c.prop.iri in listed for c in query)


def _best_form(forms: list[OpenForm], query: Sequence[Condition]) -> tuple[OpenForm, Plan]:
    plans = [(form, rewrite(query, form.schema)) for form in forms]
    return max(
        plans,
        key=lambda p: (
            len(p[1].ways),
            bool(guesses(query, p[0].schema)),
            len(p[0].schema.attributes),
        ),
    )


def _follow(session: Session, form: OpenForm, plan: Plan, query: Sequence[Condition]) -> Step[None]:
    used = {way.attribute for way in (*plan.ways, *plan.spare)}
    splits = [way.fillings for way in plan.spare] + enumerations(form.schema, without=used)
    for filling in plan.fillings:
        page = yield from session.send(form, filling)
        page = yield from _refine(session, page, form, list(_unsent(plan, query)))
        outcome = yield from session.read_all(page, form)
        if outcome.is_capped:
            yield from ask_in_parts(session, form, filling, splits)


def _unsent(plan: Plan, query: Sequence[Condition]) -> Iterator[Condition]:
    """Those left out, and the upper ends that an operator list could not take with the lower."""
    yield from plan.left_out(query)
    for way in plan.ways:
        bounds = [half for condition in way.conditions for half in _halves(condition)]
        if bounds[1:] and any(each.role == "operator" for each in way.attribute.fields):
            yield from (each for each in bounds if "<" in each.operator)


def _halves(condition: Condition) -> list[Condition]:
    if condition.operator != "between":
        return [condition]
    ends = zip((">=", "<="), condition.values, strict=True)
    return [replace(condition, operator=operator, values=(value,)) for operator, value in ends]


def _refine(session: Session, page: Page, form: OpenForm, rest: list[Condition]) -> Step[Page]:
    """Some forms keep what was asked and grow a row for one more condition."""
    size = len(form.schema.attributes)
    for _ in range(_MAX_REFINEMENTS):
        grown = same_form(page, form.schema) if rest and page.next_url else None
        if not grown or len(grown.schema.attributes) <= size:
            break
        size = len(grown.schema.attributes)
        empty = [each for each in grown.schema.attributes if _is_empty(each)]
        plan = rewrite(rest, grown.schema, free=empty)
        if len(plan.fillings) != 1:
            break
        page = yield from session.send(grown, plan.fillings[0], is_current=True)
        rest = list(_unsent(plan, rest))
    return page


def _is_empty(attribute: FormAttribute) -> bool:
    boxes = (control for control in attribute.value_controls if not control.is_choice)
    return attribute.default is None and not any(box.attributes.get("value") for box in boxes)


def _try_keywords(
    session: Session, form: OpenForm, query: Sequence[Condition], reader: Reader
) -> Step[None]:
    """A box that does not say what it searches must prove it, by an answer or by a probe."""
    for plan in guesses(query, form.schema):
        yield from _follow(session, form, plan, query)
        condition = plan.ways[0].conditions[0]
        entities = reader.entities(reader.findings(session.answers, []))
        verdicts = {reader.verdict(e, [condition], entities) for e in reader.candidates(entities)}
        if verdicts - {False} or (yield from _probe(session, form, plan, reader)):
            return
    raise SourceError("its form cannot narrow the query")


def _probe(session: Session, form: OpenForm, plan: Plan, reader: Reader) -> Step[bool]:
    """Whether the box finds a record by a value of the property that the record was seen with."""
    way = plan.ways[0]
    prop = way.conditions[0].prop

    def values_found_by(text: str) -> Step[list[str]]:
        asked = Condition(prop, "contains", (text,))
        fillings: list[Filling] = fill_text(asked, way.attribute, form.schema.form.language)
        page = yield from session.send(form, fillings[0])
        entities = reader.entities(
            reader.findings([page.observation] if page.observation else [], [])
        )
        return [
            v for e in reader.candidates(entities) for v in reader.values(e, prop.iri, entities)
        ]

    for word in SEED_WORDS:
        if seen := (yield from values_found_by(word)):
            value = max(seen, key=len)
            return value in (yield from values_found_by(value))
    return False
