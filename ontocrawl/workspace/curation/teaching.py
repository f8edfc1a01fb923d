"""Decisions about whole collections."""

from collections.abc import Mapping

from ontocrawl.errors import InputError
from ontocrawl.lessons import IGNORED, NAME, REJECTED, Lesson
from ontocrawl.mapping.values.destinations import properties_for
from ontocrawl.ontology.model import local_name
from ontocrawl.site.fields import column_named
from ontocrawl.text.terms import classes_of, find_term
from ontocrawl.workspace.curation.portal import StoredPortal
from ontocrawl.workspace.curation.sheets import Sheet


def teach(
    portal: StoredPortal, sheet: Sheet, cls: str = "", columns: Mapping[str, str] | None = None
) -> int:
    """Give a collection a class or REJECTED, and columns their roles. Returns the decision.

    A role is a property, NAME, IGNORED, or empty to leave the column to the crawler.
    """
    if sheet.kind == "rule":
        raise InputError(f"{sheet.title} is a rule: teach it again with --pages, or forget it")
    if not sheet.takes_lessons and (cls != REJECTED or columns):
        raise InputError(f"the ontology gives {sheet.kind} their class; they can only be rejected")
    lessons, said = [], []
    if cls:
        cls = (
            cls
            if cls == REJECTED
            else find_term(cls, classes_of(portal.crop), "class of this crawl")
        )
        lessons.append(Lesson(sheet.key, "class", cls))
        said.append(REJECTED if cls == REJECTED else f"placed as {local_name(cls)}")
    for written, role in (columns or {}).items():
        column = _column(sheet, written)
        if role not in (NAME, IGNORED, ""):
            placed = cls or sheet.collection.cls
            if placed in (None, REJECTED):
                raise InputError("give the collection a class before its columns get properties")
            what = f"property of {local_name(str(placed))}"
            role = find_term(role, properties_for(str(placed), portal.vocabulary), what)
        if role == NAME:  # there is one name
            earlier = (each for each in sheet.collection.lessons if each.answer == NAME)
            lessons = [each._replace(answer="") for each in earlier] + lessons
        lessons.append(Lesson(sheet.key, "column", role, column))
        said.append(f"column {written} is {local_name(role) or 'automatic'}")
    if not lessons:
        raise InputError("say what to teach: a class, a rejection, or what a column is")
    return portal.decide(f"{sheet.title}: {', '.join(said)}", lessons)


def forget(portal: StoredPortal, sheet: Sheet) -> int:
    withdrawn = [lesson._replace(answer="") for lesson in sheet.collection.lessons]
    if not withdrawn:
        raise InputError(f"nothing was taught about {sheet.title}")
    return portal.decide(f"{sheet.title}: left to the crawler", withdrawn)


def _column(sheet: Sheet, written: str) -> str:
    for column in sheet.columns:
        if column.id in (column_named(written), f"#{written}"):
            return column.id
    titles = ", ".join(column.title for column in sheet.columns) or "none"
    raise InputError(f"{sheet.title} has no column {written!r}; there are: {titles}")
