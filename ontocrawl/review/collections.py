"""The pages on which collections are placed, rejected and mapped."""

from collections import Counter

from starlette.responses import Response

from ontocrawl.errors import InputError
from ontocrawl.lessons import REJECTED
from ontocrawl.mapping.values.destinations import properties_for
from ontocrawl.review.context import Ask
from ontocrawl.text.terms import classes_of
from ontocrawl.text.text import fold
from ontocrawl.workspace.curation.sheets import find_sheet, sheets_of
from ontocrawl.workspace.curation.teaching import forget, teach

PAGE_SIZE = 15


def show_all(ask: Ask) -> Response:
    sheets = sheets_of(ask.portal)
    if text := fold(ask.query.get("text", "")):
        sheets = [s for s in sheets if text in fold("\n".join((s.title, s.key.page, *s.names)))]
    states = Counter(sheet.state for sheet in sheets)
    sheets = [sheet for sheet in sheets if ask.query.get("state", sheet.state) == sheet.state]
    paged, classes = ask.paged(sheets, PAGE_SIZE), classes_of(ask.portal.crop)
    return ask.render("collections.html", paged=paged, states=states, classes=classes)


def show_one(ask: Ask) -> Response:
    portal = ask.portal
    sheet = find_sheet(portal, ask.request.path_params["id"])
    properties = properties_for(cls, portal.vocabulary) if (cls := sheet.collection.cls) else []
    return ask.render(
        "collection.html",
        sheet=sheet,
        classes=classes_of(portal.crop),
        properties=properties,
        paged=ask.paged(sheet.collection.mentions),
    )


def decide(ask: Ask) -> Response:
    portal, action = ask.portal, ask.field("action")
    sheet, before = (
        find_sheet(portal, ask.request.path_params["id"]),
        len(portal.reading.index.by_iri),
    )
    if action == "forget":
        decision = forget(portal, sheet)
    elif action == "column":
        decision = teach(portal, sheet, columns={ask.field("column"): ask.field("role")})
    elif cls := REJECTED if action == "reject" else ask.field("class"):
        decision = teach(portal, sheet, cls)
    else:
        raise InputError("choose a class first")
    return ask.done(decision, len(portal.reading.index.by_iri) - before)
