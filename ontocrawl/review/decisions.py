"""The history of decisions, undoing them, and the lessons file."""

import re
from urllib.parse import quote, urlencode

from starlette.datastructures import UploadFile
from starlette.responses import Response

from ontocrawl.errors import InputError
from ontocrawl.lessons import CollectionKey, EntityKey, Rule
from ontocrawl.review.context import Ask, number_in
from ontocrawl.review.downloads import attachment
from ontocrawl.workspace.curation.lessons_file import take_in
from ontocrawl.workspace.curation.sheets import sheets_of
from ontocrawl.workspace.decisions import Decision
from ontocrawl.workspace.lessons_format import read_lessons, write_lessons

_FILE_NAME, _IN_A_BROWSER = "lessons.toml", "browser/"
_COPY_NUMBER = re.compile(r" ?\(\d+\)(?=\.\w+$)")
"""The "(1)" that a browser adds to the name of a second download."""


def show(ask: Ask) -> Response:
    decisions = ask.context.workspace.decisions
    paged = ask.paged(decisions.history())
    effects = {each: decisions.effect_of(each) for each in paged.rows}
    links = {each: _link_to_subject(ask, each) for each in paged.rows}
    return ask.render("decisions.html", paged=paged, effects=effects, links=links)


def undo(ask: Ask) -> Response:
    """Undo or redo the decision that the form names. With no form, undo the latest that stands."""
    decisions = ask.context.workspace.decisions
    standing = (each.id for each in decisions.history() if not each.is_undone)
    if not (decision := number_in(ask.field("decision")) if ask.form else next(standing, 0)):
        raise InputError("there is nothing to undo")
    decisions.set_undone(decision, "redo" not in ask.form)
    return ask.done(decision)


def save(ask: Ask) -> Response:
    decisions = ask.context.workspace.decisions
    for subject, lessons in (content := decisions.all_lessons()).items():
        decisions.note(_IN_A_BROWSER + _FILE_NAME, subject, lessons)
    return attachment(write_lessons(content).encode(), _FILE_NAME, "application/toml")


def load(ask: Ask) -> Response:
    upload, workspace = ask.form.get("file"), ask.context.workspace
    if not isinstance(upload, UploadFile) or not upload.filename:
        raise InputError("choose a lessons file first")
    content = read_lessons(upload.file.read(), upload.filename)
    name = _IN_A_BROWSER + _COPY_NUMBER.sub("", upload.filename)
    if not (taken := take_in(name, content, workspace.decisions, workspace.crops())):
        raise InputError(f"{upload.filename} has no change that this workspace has not had")
    return ask.done(taken[-1])


def _link_to_subject(ask: Ask, decision: Decision) -> str:
    """Return a link to the one entity or collection that a decision is about, or ""."""
    keys = {lesson.about for lesson in ask.context.workspace.decisions.taught_by(decision)}
    for portal in (x for x in ask.portals if x.subject == decision[2:4] and len(keys) == 1):
        (key,), home = keys, f"/portals/{portal.id}"
        if isinstance(key, EntityKey) and (iri := portal.reading.index.find(key)):
            return f"{home}/entity?{urlencode({'iri': iri})}"
        for sheet in sheets_of(portal) if isinstance(key, CollectionKey | Rule) else ():
            if sheet.key.id == key.id:
                return f"{home}/collections/{quote(sheet.address, safe='')}"
    return ""
