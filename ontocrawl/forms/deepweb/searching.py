"""Answer a query from one source."""

import re
from collections.abc import Sequence
from itertools import product

from ontocrawl.forms.deepweb.asking import Asker
from ontocrawl.forms.deepweb.blocks import keep_data_block
from ontocrawl.forms.deepweb.details import fetch_details
from ontocrawl.forms.deepweb.filling import written_out
from ontocrawl.forms.deepweb.pages import OpenForm, SourceError, Step
from ontocrawl.forms.deepweb.paging import joined, read_list
from ontocrawl.forms.deepweb.presets import opened, presets
from ontocrawl.forms.deepweb.probing import Prober, slots_of
from ontocrawl.forms.deepweb.query import Condition
from ontocrawl.forms.deepweb.results import Reader
from ontocrawl.forms.deepweb.rewriting import QueryPlan, by_selectivity, is_served, rewrite
from ontocrawl.forms.deepweb.session import Session
from ontocrawl.forms.deepweb.submission import Fetch
from ontocrawl.forms.deepweb.verdicts import SourceVerdict, complete, partial, together, unknown
from ontocrawl.forms.deepweb.vouching import Finds, Testimony, Witness, respelled
from ontocrawl.text.text import plain

MAX_LIST_PAGES = 40
"""A list of up to so many pages is read whole and filtered, if no form can narrow it."""
_FEW_PAGES, _FEW_ROWS = 3, 8
_COUNT = re.compile(r"\s*\(\d[\d,.]*\)$")


def search(session: Session, query: Sequence[Condition], reader: Reader) -> Step[SourceVerdict]:
    haul = session.haul
    verdict = yield from _answer(session, query, reader)
    if 0 < len(haul.seen) < _FEW_ROWS:
        yield from _find_amounts(session, query, reader)
    details = yield from fetch_details(session, query, reader)
    reader.complete_columns(haul.answers, haul.details)
    return together([verdict, details])


def explain(session: Session, query: Sequence[Condition], reader: Reader) -> Step[SourceVerdict]:
    """Say what a source would be asked, and submit nothing."""
    form, plan = yield from _planned(session, query, reader)
    if not form:
        raise session.finder.explained(session.finder.why_no_form)
    schema = form.schema
    lines = [f"{schema.form.method.upper()} {schema.form.action}"]
    lines += (f"  {written_out(filling)}" for filling in plan.fillings)
    first = next(iter(plan.fillings), {})
    if taken_back := opened(schema, first):
        lines.append(f"its presets are taken back: {written_out(taken_back)}")
    for preset in presets(schema, first):
        lines.append(f"it presets {preset}, so it is asked in {len(preset.fillings)} ways")
    if not query:
        lines.append("it would be harvested")
    if rest := "; ".join(map(str, plan.left_out)):
        lines.append(f"left out unless a probe finds their fields, and checked afterwards: {rest}")
    return unknown(*lines, *filter(None, [session.finder.trouble]))


def _answer(session: Session, query: Sequence[Condition], reader: Reader) -> Step[SourceVerdict]:
    """Ask by the form, less the fields that prove unsound; failing that, by links or the list."""
    form, plan = yield from _planned(session, query, reader)
    doubts: list[str] = []
    for _ in range(len(query) + 1):
        if not (form and plan.ways):
            break
        verdict = yield from _follow(session, form, plan, reader)
        testimonies = yield from Witness(session, form, reader).examine(plan)
        if not (failed := [each.evidence for each in testimonies if each.finds is Finds.NOTHING]):
            verdicts = [verdict, *(complete(each.evidence) for each in testimonies)]
            if minding := [each for each in testimonies if each.finds is not Finds.ALL]:
                verdicts = [*verdicts, (yield from _in_other_cases(session, form, minding, reader))]
            return together(verdicts[::-1])
        doubts += failed if verdict.is_complete else verdict.evidence
        form, plan = yield from _learned(session, query, reader)
    try:
        by_links = yield from _follow_facets(session, query)
        extent, evidence = by_links or (yield from _read_whole_list(session, form, query, reader))
        return SourceVerdict(extent, (*doubts[:1], *evidence))
    except SourceError as error:
        reasons = *dict.fromkeys(doubts), str(error)
        if not session.haul.answers:
            raise session.finder.explained("; ".join(reasons)) from None
        return partial(*reasons)


def _planned(
    session: Session, query: Sequence[Condition], reader: Reader
) -> Step[tuple[OpenForm | None, QueryPlan]]:
    """Choose a form, and plan what to enter.

    Scripts are run and fields are probed only while there is something to gain.
    """
    forms = yield from session.finder.find(reader.names_class)
    form, plan = _best_form(forms, query)
    if form and all(is_served(each, form.schema) for each in query):
        return form, plan
    if form and plan.ways and session.may_submit and _is_sure(plan, form):
        has_more = session.finder.may_have_more or any(not x.is_settled for x in slots_of(forms))
        if not has_more:
            return form, plan
        session.haul.take_sample(page := (yield from session.send(form, plan.fillings[0])))
        if not plan.fillings[1:] and (page.page_count or _FEW_PAGES + 1) <= _FEW_PAGES:
            return form, plan
    return (yield from _learned(session, query, reader))


def _learned(
    session: Session, query: Sequence[Condition], reader: Reader
) -> Step[tuple[OpenForm | None, QueryPlan]]:
    if forms := (yield from session.finder.explore()):
        yield from Prober(session, forms, reader).learn(query)
    return _best_form(forms, query)


def _is_sure(plan: QueryPlan, form: OpenForm) -> bool:
    return all(is_served(each, form.schema) for way in plan.ways for each in way.conditions)


def _best_form(
    forms: list[OpenForm], query: Sequence[Condition]
) -> tuple[OpenForm | None, QueryPlan]:
    plans = [(form, rewrite(query, form.schema)) for form in forms]
    if not plans:
        return None, QueryPlan(left_out=list(query))
    return max(plans, key=lambda p: (len(p[1].ways), len(p[0].schema.attributes)))


def _find_amounts(session: Session, query: Sequence[Condition], reader: Reader) -> Step[None]:
    """Find the columns of the amounts that are asked about, in a sample of the records.

    In a few rows, a year may pass for a price. A sample of the records shows their columns.
    """
    given = {column.prop for column in reader.columns(session.haul.answers)}
    amounts = [each for each in query if each.kind != "text" and each.prop.iri not in given]
    if amounts and (forms := session.finder.forms):
        if session.haul.sample_size < _FEW_ROWS:
            session.haul.sample = []
        columns = yield from Prober(session, forms, reader).survey(amounts)
        reader.adopt_among(columns, amounts)


def _follow(
    session: Session, form: OpenForm, plan: QueryPlan, reader: Reader
) -> Step[SourceVerdict]:
    asker, outcomes = Asker(session, form, reader, plan), []
    for filling in plan.fillings:
        outcomes.append((yield from asker.whole(filling)))
    return joined(outcomes).verdict


def _in_other_cases(
    session: Session, form: OpenForm, minding: Sequence[Testimony], reader: Reader
) -> Step[SourceVerdict]:
    """Ask the boxes that mind case in the usual cases. A name may still be spelled in another."""
    conditions, known = [each.way.conditions[0] for each in minding], len(session.haul.seen)
    query = [respelled(each) if each in conditions else each for each in reader.query]
    verdict = yield from _follow(session, form, rewrite(query, form.schema), reader)
    remark = f"it minds case, so {conditions[0].prop.name} was also asked in the usual cases"
    is_spelled_out = all(value != value.lower() for each in conditions for value in each.values)
    is_usual = all(each.finds is Finds.USUAL_CASE for each in minding)
    is_found = len(session.haul.seen) > known or is_spelled_out or is_usual
    if is_found and all(each.operator != "contains" for each in conditions):
        return together([complete(remark), verdict])
    return together([unknown(f"{remark}, but its records may have another"), verdict])


def _follow_facets(session: Session, query: Sequence[Condition]) -> Step[SourceVerdict | None]:
    """Follow the links that filter a list by a condition's very values; None if there are none."""
    for condition, origin in product(by_selectivity(query), session.finder.pages):
        seen = origin.observation
        if not seen or condition.kind != "text" or condition.operator == "contains":
            continue
        here = seen.url.partition("?")[0]
        links = [x for x in seen.links if x.role == "link" and x.url.startswith(f"{here}?")]
        facets = {x.url: text for x in links if condition.holds(text := _COUNT.sub("", x.text))}
        if len(set(map(plain, facets.values()))) >= len(condition.values):
            outcomes = []
            for url in facets:
                page = yield Fetch(url, seen.url)
                if page.observation:
                    keep_data_block(page.observation, page.html, seen)
                outcomes.append((yield from read_list(session, page, origin)))
            if (outcome := joined(outcomes)).texts:
                return outcome.verdict
    return None


def _read_whole_list(
    session: Session, form: OpenForm | None, query: Sequence[Condition], reader: Reader
) -> Step[SourceVerdict]:
    """Read all that an empty search gives, or with no form all that the page lists."""
    cause = "its form cannot narrow the query" if form else session.finder.why_no_form
    lists = (x for x in (form.schema.attributes if form else ()) if x.domain_type == "finite")
    if {each.concept for each in lists} & {each.prop.iri for each in query}:
        cause = "its lists do not offer the value"
    origin = form.page if form else session.finder.pages[-1]
    page = (yield from session.send(form, {})) if form else origin.as_results()
    if not page.records:
        raise SourceError(f"{cause} ({page.problem})" if page.problem else cause)
    session.haul.take_sample(page)
    if (page.page_count or 0) > MAX_LIST_PAGES:
        raise SourceError(f"{cause}, and its list has over {MAX_LIST_PAGES} pages")
    if form:
        outcome = yield from Asker(session, form, reader).whole({}, most=MAX_LIST_PAGES)
    else:
        outcome = yield from read_list(session, page, origin, most=MAX_LIST_PAGES)
    extent, evidence = outcome.verdict
    return SourceVerdict(extent, (f"{cause}, so its list was read and filtered", *evidence))
