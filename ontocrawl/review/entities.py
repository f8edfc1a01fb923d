"""The pages on which entities and statements are judged and corrected."""

import json
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice
from typing import TypeVar
from urllib.parse import urlencode

from starlette.responses import JSONResponse, RedirectResponse, Response

from ontocrawl.errors import InputError
from ontocrawl.items import MATCHES, Entity
from ontocrawl.ontology.model import Ontology
from ontocrawl.review.context import Ask, NotFoundError
from ontocrawl.review.picture import draw
from ontocrawl.text.terms import classes_of
from ontocrawl.text.text import fold
from ontocrawl.workspace.curation.effects import between
from ontocrawl.workspace.curation.judging import EntityJudge
from ontocrawl.workspace.curation.listing import (
    SORTS,
    UNDECIDED,
    Filter,
    Listing,
    Selection,
    StatementRow,
)

MAX_COMPLETIONS = 12
MAX_STATEMENTS = 200
T = TypeVar("T")


def show_entities(ask: Ask) -> Response:
    listing = ask.context.listing(ask.portal)
    chosen = listing.select_entities(ask.query)
    return ask.render(
        "entities.html",
        listing=listing,
        counts=chosen.counts,
        paged=ask.paged(chosen.rows),
        sorts=SORTS,
    )


def show_duplicates(ask: Ask) -> Response:
    pairs = ask.context.listing(ask.portal).duplicates()
    return ask.render("duplicates.html", paged=ask.paged(pairs))


def show_statements(ask: Ask) -> Response:
    listing = ask.context.listing(ask.portal)
    chosen = listing.select_statements(ask.query)
    classes = ask.portal.crop.ontology.classes
    return ask.render(
        "statements.html",
        listing=listing,
        counts=chosen.counts,
        paged=ask.paged(chosen.rows),
        unused=[each for each in ask.portal.reading.suggestions if each.subject in classes],
    )


def judge_entities(ask: Ask) -> Response:
    iris = [ask.field("iri")]
    if "shown" in ask.form:
        listing = ask.context.listing(ask.portal)
        iris = [entity.iri for entity in _all_chosen(ask, listing.select_entities)]
    return ask.done(EntityJudge(ask.portal).judge_entities(iris, ask.field("verdict")))


def judge_statements(ask: Ask) -> Response:
    if "shown" in ask.form:
        listing = ask.context.listing(ask.portal)
        claims = [row.claim for row in _all_chosen(ask, listing.select_statements)]
    else:
        subject, prop, value = _texts(ask.field("claim"), 3)
        claims = [(subject, prop, value)]
    return ask.done(EntityJudge(ask.portal).judge_statements(claims, ask.field("verdict")))


def show_entity(ask: Ask) -> Response:
    portal, listing = ask.portal, ask.context.listing(ask.portal)
    corrections = portal.validation.corrections
    if not (entity := listing.by_iri.get(corrections.survivor(ask.query.get("iri", "")))):
        raise NotFoundError(f"{portal.name} has no such entity now")
    rows = [*listing.statements_of(entity), *listing.pointing_to(entity.iri)]
    uses = _uses(entity, rows, listing)
    return ask.render(
        "entity.html",
        entity=entity,
        listing=listing,
        paged=ask.paged(rows, MAX_STATEMENTS),
        pictures=[draw(entity, rows, listing, sides) for sides in (2, 1)],
        absorbed=[
            corrections.index.by_iri[each] for each in corrections.absorbed.get(entity.iri, ())
        ],
        mentions=EntityJudge(portal).mentions(entity.iri) if "split" in ask.query else None,
        classes=classes_of(portal.crop),
        dropped_by=partial(_dropped_by, portal.crop.ontology, uses),
        properties=sorted(portal.crop.properties_of(entity.type), key=lambda p: p.name.casefold()),
    )


def edit_entity(ask: Ask) -> Response:
    judge, iri = EntityJudge(ask.portal), ask.field("iri")
    match ask.field("action"):
        case "correct":
            before = _with_its_neighbours(ask, iri)
            decision = judge.correct(iri, ask.field("class"), ask.field("label"))
            by_iri = ask.context.listing(ask.portal).by_iri
            return ask.done(decision, between(before, [by_iri[x.iri] for x in before]))
        case "add":
            decision = judge.state(iri, ask.field("property"), ask.field("value"))
        case "replace":
            iri, prop, old = _texts(ask.field("claim"), 3)
            decision = judge.state(iri, prop, ask.field("value").replace("\r\n", "\n"), old)
        case "merge":
            decision = judge.merge(iri, ask.field("into").strip())
        case "unmerge":
            decision = judge.unmerge(iri)
        case "unlink":
            # This page goes with the IRI, so the list shows the entity under its new one.
            query = urlencode({"text": judge.entity(iri).label, "did": judge.unlink(iri)})
            return RedirectResponse(f"/portals/{ask.portal.id}/entities?{query}", 303)
        case "split":
            ticked = (_texts(str(each), 2) for each in ask.form.getlist("mention"))
            decision = judge.split(iri, [(page, name) for page, name in ticked])
        case other:
            raise InputError(f"there is no action {other!r}")
    return ask.done(decision)


def _with_its_neighbours(ask: Ask, iri: str) -> list[Entity]:
    listing, entity = ask.context.listing(ask.portal), EntityJudge(ask.portal).entity(iri)
    others = {row.subject.iri: row.subject for row in listing.pointing_to(entity.iri)}
    return list((others | {entity.iri: listing.by_iri[entity.iri]}).values())


def complete_name(ask: Ask) -> Response:
    text, entities = fold(ask.query.get("text", "")), ask.context.listing(ask.portal).entities
    names = (entity.label for entity in entities if text in fold(entity.label))
    return JSONResponse(list(dict.fromkeys(islice(names, MAX_COMPLETIONS))))


def _uses(
    entity: Entity, rows: Sequence[StatementRow], listing: Listing
) -> Counter[tuple[str, ...]]:
    """Count statements by their property and the classes at their ends, with "" for the entity."""
    uses: Counter[tuple[str, ...]] = Counter()
    for subject, prop, value in (row.claim for row in rows if not row.is_suggested):
        ends = [listing.by_iri[iri] for iri in (subject, value) if iri in listing.by_iri]
        uses[prop, *("" if end.iri == entity.iri else end.type for end in ends)] += 1
    return uses


def _dropped_by(ontology: Ontology, uses: Counter[tuple[str, ...]], cls: str) -> int:
    """Return how many of the statements around an entity another class would not allow."""
    dropped = 0
    for (name, *classes), count in uses.items():
        if (prop := ontology.properties.get(name)) and name not in MATCHES:
            ends = [each or cls for each in classes]
            fits = ontology.allows(prop, *ends) if ends[1:] else ontology.in_domain(prop, cls)
            dropped += 0 if fits else count
    return dropped


def _all_chosen(ask: Ask, select: Callable[[Filter], Selection[T]]) -> list[T]:
    """Return the rows that a verdict on the whole filter is for.

    Earlier verdicts are overruled only where the filter asks for them.
    """
    rows = select(ask.query).rows
    if str(len(rows)) != ask.field("shown"):
        raise InputError("the list has changed since you saw it; reload it, and decide again")
    return select({"verdict": UNDECIDED} | ask.query).rows if ask.field("verdict") else rows


def _texts(written: str, count: int) -> list[str]:
    """Read a form's texts, which travel as JSON because a form would change their line breaks."""
    try:
        texts = json.loads(written)
        json.dumps(texts, ensure_ascii=False).encode()  # JSON can name what is no character
    except ValueError:
        texts = None
    if not isinstance(texts, list) or list(map(type, texts)) != [str] * count:
        raise InputError("the form was not complete; reload the page")
    return texts
