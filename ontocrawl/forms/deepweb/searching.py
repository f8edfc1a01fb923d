"""Answer a query from one source."""

import re
from collections.abc import Sequence
from itertools import product

from ontocrawl.forms.deepweb.blocks import keep_data_block
from ontocrawl.forms.deepweb.details import fetch_details
from ontocrawl.forms.deepweb.filling import written_out
from ontocrawl.forms.deepweb.harvesting import ask_in_parts, enumerations
from ontocrawl.forms.deepweb.probing import Prober, slots_of
from ontocrawl.forms.deepweb.query import Condition
from ontocrawl.forms.deepweb.results import Reader
from ontocrawl.forms.deepweb.rewriting import Plan, by_selectivity, is_served, rewrite
from ontocrawl.forms.deepweb.session import OpenForm, Page, Session, SourceError, Step, same_form
from ontocrawl.forms.deepweb.submission import Fetch
from ontocrawl.forms.model import FormAttribute
from ontocrawl.text.text import plain

MAX_LIST_PAGES = 40
"""A list of up to so many pages is read whole and filtered, if no form can narrow it."""
_FEW_PAGES = 3
_COUNT = re.compile(r"\s*\(\d[\d,.]*\)$")
_MAX_REFINEMENTS = 6


def search(session: Session, query: Sequence[Condition], reader: Reader) -> Step[None]:
    form, plan = yield from _planned(session, query, reader)
    if form and plan.ways:
        yield from _follow(session, form, plan)
        if not session.answers and (yield from Prober(session, [form], reader).doubts(plan)):
            form, plan = yield from _learned(session, query, reader)
            yield from _follow(session, form, plan) if form else ()
    if not plan.ways and not (yield from _follow_facets(session, query)):
        yield from _read_whole_list(session, form, query)
    yield from fetch_details(session, query, reader)
    reader.complete_columns(session.answers, session.details)


def explain(session: Session, query: Sequence[Condition], reader: Reader) -> Step[None]:
    """Note what the source would be asked. Nothing is submitted."""
    session.may_submit = False
    form, plan = yield from _planned(session, query, reader)
    if not form:
        raise SourceError(session.why_no_form)
    session.note(f"{form.schema.form.method.upper()} {form.schema.form.action}")
    for filling in plan.fillings:
        session.note(f"  {written_out(filling)}")
    if not query:
        session.note("it would be harvested")
    if rest := "; ".join(map(str, plan.left_out)):
        session.note(f"left out unless a probe finds their fields, and checked afterwards: {rest}")


def _planned(
    session: Session, query: Sequence[Condition], reader: Reader
) -> Step[tuple[OpenForm | None, Plan]]:
    """Scripts are run and fields are probed only while there is something to gain."""
    forms = yield from session.find_forms(reader.names_class)
    form, plan = _best_form(forms, query)
    if form and all(is_served(each, form.schema) for each in query):
        return form, plan
    if form and plan.ways and session.may_submit and _is_sure(plan, form):
        has_more = session.may_have_more_forms or any(not x.is_settled for x in slots_of(forms))
        if not has_more:
            return form, plan
        session.take_sample(page := (yield from session.send(form, plan.fillings[0])))
        if not plan.fillings[1:] and (page.page_count or _FEW_PAGES + 1) <= _FEW_PAGES:
            return form, plan
    return (yield from _learned(session, query, reader))


def _learned(
    session: Session, query: Sequence[Condition], reader: Reader
) -> Step[tuple[OpenForm | None, Plan]]:
    if forms := (yield from session.explore()):
        yield from Prober(session, forms, reader).learn(query)
    return _best_form(forms, query)


def _is_sure(plan: Plan, form: OpenForm) -> bool:
    return all(is_served(each, form.schema) for way in plan.ways for each in way.conditions)


def _best_form(forms: list[OpenForm], query: Sequence[Condition]) -> tuple[OpenForm | None, Plan]:
    plans = [(form, rewrite(query, form.schema)) for form in forms]
    if not plans:
        return None, Plan(left_out=list(query))
    return max(plans, key=lambda p: (len(p[1].ways), len(p[0].schema.attributes)))


def _follow(session: Session, form: OpenForm, plan: Plan) -> Step[None]:
    used = {way.attribute for way in (*plan.ways, *plan.spare)}
    splits = [way.fillings for way in plan.spare] + enumerations(form.schema, without=used)
    for filling in plan.fillings:
        page = yield from session.send(form, filling)
        page = yield from _refine(session, page, form, plan.left_out)
        outcome = yield from session.read_all(page, form.page)
        if outcome.is_capped:
            yield from ask_in_parts(session, form, filling, splits)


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
        rest = plan.left_out
    return page


def _is_empty(attribute: FormAttribute) -> bool:
    boxes = (control for control in attribute.value_controls if not control.is_choice)
    return attribute.default is None and not any(box.attributes.get("value") for box in boxes)


def _follow_facets(session: Session, query: Sequence[Condition]) -> Step[bool]:
    """Links that filter a list by the very values that a condition asks for. False if none do."""
    for condition, origin in product(by_selectivity(query), session.pages):
        seen = origin.observation
        if not seen or condition.kind != "text" or condition.operator == "contains":
            continue
        here = seen.url.partition("?")[0]
        links = [x for x in seen.links if x.role == "link" and x.url.startswith(f"{here}?")]
        facets = {x.url: text for x in links if condition.holds(text := _COUNT.sub("", x.text))}
        if len(set(map(plain, facets.values()))) >= len(condition.values):
            for url in facets:
                page = yield Fetch(url, seen.url)
                if page.observation:
                    keep_data_block(page.observation, page.html, seen)
                yield from session.read_all(page, origin)
            return True
    return False


def _read_whole_list(
    session: Session, form: OpenForm | None, query: Sequence[Condition]
) -> Step[None]:
    """All that an empty search gives, or with no form all that the page lists."""
    cause = "its form cannot narrow the query" if form else session.why_no_form
    lists = (x for x in (form.schema.attributes if form else ()) if x.domain_type == "finite")
    if {each.concept for each in lists} & {each.prop.iri for each in query}:
        cause = "its lists do not offer the value"
    origin = form.page if form else session.pages[-1]
    page = (yield from session.send(form, {})) if form else origin.as_results()
    if not page.records:
        raise SourceError(cause)
    session.take_sample(page)
    cause += f", and its list has over {MAX_LIST_PAGES} pages"
    if (page.page_count or 0) > MAX_LIST_PAGES:
        raise SourceError(cause)
    outcome = yield from session.read_all(page, origin, most=MAX_LIST_PAGES)
    if outcome.is_unfinished:
        session.note(f"{cause}, so some records may be missing")
    elif outcome.is_capped:
        yield from ask_in_parts(session, form, {}, enumerations(form.schema)) if form else ()
