"""The list of collections, and the decisions that are taken on one with a single press."""

from collections import Counter

from starlette.responses import Response

from ontocrawl.errors import InputError
from ontocrawl.review.context import Ask, NotFoundError
from ontocrawl.text.terms import classes_of
from ontocrawl.text.text import fold
from ontocrawl.workspace.curation.sheets import Sheet, find_sheet, sheets_of
from ontocrawl.workspace.curation.teaching import Plan

PAGE_SIZE = 15


def show_all(ask: Ask) -> Response:
    sheets = sheets_of(ask.portal)
    if text := fold(ask.query.get("text", "")):
        sheets = [s for s in sheets if text in fold("\n".join((s.title, s.key.page, *s.names)))]
    states = Counter(sheet.state for sheet in sheets)
    sheets = [sheet for sheet in sheets if ask.query.get("state", sheet.state) == sheet.state]
    paged, classes = ask.paged(sheets, PAGE_SIZE), classes_of(ask.portal.crop)
    return ask.render("collections.html", paged=paged, states=states, classes=classes)


def decide(ask: Ask) -> Response:
    plan, action = Plan(ask.portal, sheet_asked_for(ask)), ask.field("action")
    if action == "withdraw":
        plan.withdraw_all()
    elif action == "reject":
        plan.reject()
    elif cls := ask.field("class"):
        plan.give_class(cls, mostly=action == "most")
    else:
        raise InputError("choose a class first")
    effect = plan.preview()
    return ask.done(plan.save(), effect)


def sheet_asked_for(ask: Ask) -> Sheet:
    try:
        return find_sheet(ask.portal, ask.request.path_params["id"])
    except InputError as error:
        raise NotFoundError(f"{error}; the site may have changed since") from None
