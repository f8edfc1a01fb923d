"""The button that a search presses, and whether pressing it is plainly a query."""

import re
from urllib.parse import parse_qsl, urlsplit

from ontocrawl.forms.model import Control, Form
from ontocrawl.forms.words import is_only, says, spelled, without
from ontocrawl.text.languages import in_any_language

_FILE_TYPE = re.compile(r"\.\w{2,5}$")
_MAX_CAPTION_WORDS = 4


def submitter(form: Form) -> Control | None:
    """Return the first button that says "search" and no more, or else the form's default button."""
    buttons = [each for each in form.buttons if each.type in ("submit", "image")]
    buttons = [each for each in buttons if not each.is_disabled] or buttons
    searching = [each for each in buttons if says_only_search(each.caption)]
    marked = [each for each in buttons if _is_neutral(each.caption) and _is_named_search(each)]
    return next(iter(searching or marked or buttons), None)


def doubt(form: Form, *, compares: bool = False) -> str:
    """Return why sending a form is not plainly a query. Unknown words never count in its favour."""
    button = form.submitter
    caption = button.caption if button else ""
    if form.method == "dialog" or any(each.name == "_method" for each in form.hidden):
        return "it is sent by neither GET nor POST"
    if any("confirm" in f"{key} {value}" for key, value in _handlers(form, button)):
        return "it asks for a confirmation"
    if says_only_search(caption):
        return ""
    is_declared = form.attributes.get("role") == "search" or any(
        each.type == "search" for each in form.controls
    )
    if _is_neutral(caption):
        is_search_box = _has_only_a_search_box(form)
        is_plain = is_declared or is_search_box or _is_sent_to_search(form) or form.method == "get"
        return (
            "" if is_plain else "it is posted, and neither its button nor its address says search"
        )
    if form.method == "get" and not _joins_two_things(caption):
        is_one_word = " " not in spelled(caption)
        is_about_results = says(caption, "search") and says(caption, "showing")
        if is_declared or compares or is_about_results or not form.attributes.get("action"):
            return ""
        if _is_sent_to_search(form) or (is_one_word and _has_only_a_search_box(form)):
            return ""
    elif is_declared and not says(caption, "search") and " " not in spelled(caption):
        return ""
    return f'its button says "{caption}"'


def may_be_pressed(form: Form) -> bool:
    """Tell whether the browser may press a form's button.

    In a browser its button does whatever a script says, so its address vouches for nothing.
    """
    caption = form.submitter.caption if form.submitter else ""
    return says_only_search(caption) or _is_neutral(caption)


def says_only_search(caption: str) -> bool:
    """Tell whether a caption only says search, as "Find books" does, but not "Save search"."""
    words = [word for word in spelled(caption).split() if not word.isdecimal()]
    if not words or len(words) > _MAX_CAPTION_WORDS or _joins_two_things(caption):
        return False
    verbs = "search_before_object", "search_after_object", "search_alone"
    if says(caption, *verbs) and _is_neutral(without(caption, *verbs)):
        return True
    return is_only(words[0], "search_before_object") or is_only(words[-1], "search_after_object")


def _joins_two_things(caption: str) -> bool:
    conjunctions = in_any_language("conjunctions") | {
        "then",
        "i",
        "и",
        "en",
        "och",
        "og",
        "ja",
        "ve",
    }
    return bool(re.search(r"\w\s*[&+/,]\s*\w", caption)) or not conjunctions.isdisjoint(
        spelled(caption).split()[1:-1]
    )


def _is_neutral(caption: str) -> bool:
    return not re.search(r"[^\d ]", without(caption, "neutral", "showing"))


def _has_only_a_search_box(form: Form) -> bool:
    boxes = [each for each in form.controls if not each.is_choice]
    return len(boxes) == 1 and (is_only(boxes[0].name, "query_names") or _is_named_search(boxes[0]))


def _is_named_search(control: Control) -> bool:
    names = (control.attributes.get(key, "") for key in ("name", "id", "class", "placeholder"))
    return says(" ".join(names), "search_before_object", "search_after_object", "search_alone")


def _is_sent_to_search(form: Form) -> bool:
    """Tell whether the last telling part of a form's address is just a word for searching."""
    try:
        address = urlsplit(form.action)
    except ValueError:
        return False
    parts = [*_FILE_TYPE.sub("", address.path).split("/"), *dict(parse_qsl(address.query)).values()]
    telling = [part for part in parts if not _is_neutral(part) and len(part) < 20]
    return (
        bool(telling)
        and says_only_search(telling[-1])
        and " " not in without(telling[-1], "neutral", "showing")
    )


def _handlers(form: Form, button: Control | None) -> list[tuple[str, str]]:
    attributes = (*form.attributes.items(), *(button.attributes.items() if button else ()))
    return [(key, value.lower() * key.startswith("on")) for key, value in attributes]
