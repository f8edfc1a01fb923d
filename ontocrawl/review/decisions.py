"""The history of decisions, undoing them, and the lessons file."""

from starlette.datastructures import UploadFile
from starlette.responses import Response

from ontocrawl.errors import InputError
from ontocrawl.lessons.file import read_lessons
from ontocrawl.review.context import Ask, number_in
from ontocrawl.review.downloads import attachment


def show(ask: Ask) -> Response:
    return ask.render("decisions.html", paged=ask.paged(ask.context.workspace.decisions.history()))


def undo(ask: Ask) -> Response:
    """With no decision named, the latest one that stands."""
    decisions = ask.context.workspace.decisions
    standing = (each.id for each in decisions.history() if not each.is_undone)
    if not (decision := number_in(ask.field("decision")) or next(standing, 0)):
        raise InputError("there is nothing to undo")
    decisions.set_undone(decision, "redo" not in ask.form)
    return ask.done(decision)


def save(ask: Ask) -> Response:
    return attachment(
        ask.context.workspace.lessons_text().encode(), "lessons.toml", "application/toml"
    )


def load(ask: Ask) -> Response:
    upload, decisions = ask.form.get("file"), ask.context.workspace.decisions
    if not isinstance(upload, UploadFile) or not upload.filename:
        raise InputError("choose a lessons file first")
    if not decisions.load(upload.filename, read_lessons(upload.file.read(), upload.filename)):
        raise InputError(f"{upload.filename} holds no lesson that is not here already")
    return ask.done(decisions.history()[0].id)
