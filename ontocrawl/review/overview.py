"""The pages that say how things stand: portals, changes and the link tree."""

from collections.abc import Sequence
from dataclasses import dataclass

from starlette.responses import RedirectResponse, Response

from ontocrawl.graph.gaps.model import Gap
from ontocrawl.items import MATCHES, Entity
from ontocrawl.lessons import ACCEPTED, REJECTED
from ontocrawl.review.context import Ask, NotFoundError
from ontocrawl.summary import lapsed_lines
from ontocrawl.text.terms import classes_of
from ontocrawl.workspace.curation.bearing import lapsed_terms
from ontocrawl.workspace.curation.link_tree import link_tree
from ontocrawl.workspace.curation.listing import LOW_CONFIDENCE
from ontocrawl.workspace.curation.portal import StoredPortal
from ontocrawl.workspace.curation.questions import (
    ClassStanding,
    class_standings,
    question_about,
    questions_of,
)
from ontocrawl.workspace.curation.sheets import Sheet, sheets_of
from ontocrawl.workspace.store import StoredCrawl

MAX_CRAWLS = 8
_TOLD_BY_CLASS = "class", "doubt", "table"


@dataclass
class Standing:
    """The figures and lists that a portal's overview shows."""

    portal: StoredPortal
    crawls: list[StoredCrawl]
    entities: list[Entity]
    """The entities that are not rejected."""
    classes: list[ClassStanding]
    accepted: int
    rejected: int
    doubtful: int
    suggestions: int
    matches: dict[str, int]
    """The number of suggested matches with known things, by the property that they would have."""
    gaps: list[Gap]
    """What is missing from the graph, without the gaps that the lines for the classes show."""
    lapsed: list[str]


def show_workspace(ask: Ask) -> Response:
    if len(ask.portals) == 1:
        return RedirectResponse(f"/portals/{ask.portals[0].id}/", 303)
    return ask.render("workspace.html", standings=[_standing(ask, each) for each in ask.portals])


def show_portal(ask: Ask) -> Response:
    portal = ask.portal
    is_read = portal.is_quick_to_read or "read" in ask.query
    standing = _standing(ask, portal, sheets_of(portal) if is_read else ())
    skipped = ask.query.get("skip", "").split()
    waiting = [x for x in questions_of(portal) if x.address not in skipped] if is_read else []
    return ask.render(
        "portal.html",
        standing=standing,
        root=next(iter(link_tree(portal.requests, standing.entities).values()), None),
        is_read=is_read,
        question=question_about(waiting[0]) if waiting else None,
        left=len(waiting) - 1,
        classes=classes_of(portal.crop),
    )


def show_tree(ask: Ask) -> Response:
    branches = link_tree(ask.portal.requests, _standing(ask, ask.portal).entities)
    if not (root := branches.get(ask.query.get("under") or next(iter(branches), ""))):
        raise NotFoundError("the stored crawl did not ask for that page")
    return ask.render("tree.html", root=root, paged=ask.paged(root.children))


def show_changes(ask: Ask) -> Response:
    changes, kind = ask.portal.changes, ask.query.get("kind", "new")
    if kind not in ("new", "changed", "gone"):
        raise NotFoundError("a change is new, changed or gone")
    rows = ask.paged(getattr(changes, kind, []))
    known = ask.context.listing(ask.portal).by_iri
    return ask.render("changes.html", changes=changes, kind=kind, paged=rows, known=known)


def _standing(ask: Ask, portal: StoredPortal, sheets: Sequence[Sheet] = ()) -> Standing:
    listing = ask.context.listing(portal)
    verdicts = portal.validation.verdicts
    entities = [each for each in listing.entities if verdicts.get(each.iri) != REJECTED]
    with portal.open() as store:
        crawls = store.crawls()[:MAX_CRAWLS]
    suggested = listing.open_suggestions()
    matches = {prop: suggested.pop(prop) for prop in MATCHES if prop in suggested}
    return Standing(
        portal,
        crawls,
        entities,
        class_standings(portal, entities, sheets),
        accepted=sum(verdicts.get(entity.iri) == ACCEPTED for entity in entities),
        rejected=len(listing.entities) - len(entities),
        doubtful=sum(e.confidence < LOW_CONFIDENCE and e.iri not in verdicts for e in entities),
        suggestions=suggested.total(),
        matches=matches,
        gaps=[x for x in portal.gaps() if not (sheets and x.kind in _TOLD_BY_CLASS)],
        lapsed=list(lapsed_lines(lapsed_terms(portal.lessons, portal.crop.ontology))),
    )
