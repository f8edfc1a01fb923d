"""Tell query interfaces from other forms. The HTTP method proves nothing either way."""

from itertools import pairwise
from urllib.parse import urlsplit

from ontocrawl.forms.model import Control, Field, Form
from ontocrawl.forms.options import are_operators
from ontocrawl.forms.words import is_only, says, spelled

MIN_SEARCH_SCORE = 2.0
WEIGHTS = {
    "button says search": 3.0,
    "box says search": 3.0,
    "form says search": 2.0,
    "text says search": 1.0,
    "hidden field says search": 0.7,
    "narrowing lists": 2.0,
    "ranges or dates": 1.5,
    "only presentation": -5.0,
    "one list": -1.2,
    "labels state conditions": 2.0,
}
_HARMS = ("account", "message", "subscription", "order")
_PRIVATE_TYPES = {
    "password": "a password",
    "file": "a file",
    "email": "an e-mail address",
    "tel": "a phone number",
}
_MAX_PROMPT = 60


def search_score(form: Form, fields: list[Field]) -> float:
    """Return the evidence that a form asks for records."""
    if not fields:
        return 0.0
    typed = [each for each in fields if not each.control.is_choice]
    lists = [each for each in fields if each.control.is_choice and not is_presentation(each)]
    has_any = [f for f in lists if any(says(o.text, "any") for o in f.control.options[:1])]
    found = {
        "button says search": any(_mentions(_markup(button), "search") for button in form.buttons),
        "box says search": any(map(_is_search_box, typed)),
        "form says search": _mentions(_own_words(form), "search"),
        "text says search": any(
            says(t.text, "search") for t in form.texts if len(t.text) < _MAX_PROMPT
        ),
        "hidden field says search": any(_mentions(_markup(each), "search") for each in form.hidden),
        "narrowing lists": min(1.0, max(0, len(has_any) + len(lists) - 1) / 3),
        "ranges or dates": any(
            says(f"{f.label} {f.control.name}", "currency", "date") for f in fields
        ),
        "labels state conditions": sum(says(f.label, "operator") for f in typed) > 1,
        "only presentation": not typed and not lists,
        "one list": not typed and len(lists) == 1,
    }
    return sum(WEIGHTS[name] * value for name, value in found.items())


def veto(form: Form, fields: list[Field]) -> str:
    """Return why submitting a form may act on someone's behalf. One sign is enough."""
    compared = {b for a, b in pairwise(form.controls) if are_operators([x.text for x in a.options])}
    for control in form.controls:
        if control.type in _PRIVATE_TYPES:
            return f"it asks for {_PRIVATE_TYPES[control.type]}"
        if control.type == "textarea" and not (control in compared or _says_search(Field(control))):
            return "it takes a message"
        for option in control.options:
            if says(option.text, "bulk_action"):
                return f'it offers "{option.text}"'
    for each in (each for each in fields if not each.control.is_choice):
        words = " ".join(
            t[-_MAX_PROMPT:] for t in (each.label, each.control.name, each.control.prompt)
        )
        is_private = says(words, "reachable", *_HARMS) and not _says_search(each)
        if is_private or says(words, "own_account"):
            return f'it asks for "{each.label or each.control.name}"'
    buttons = [button for button in form.buttons if button.type != "reset"]
    # A page that is one form has other buttons too; only a search button would be pressed.
    if not any(says(button.caption, "search") for button in buttons):
        plain_search = len(fields) == 1 and _says_search(fields[0])
        for caption in (button.caption for button in buttons):
            is_sending = plain_search and not says(
                caption, "account", "subscription", "order", "change"
            )
            if says(caption, "change", *_HARMS) and not is_sending:
                return f'its button says "{caption}"'
        ticks = [
            each.control
            for each in fields
            if each.control.boxes and each.control.type == "checkbox"
        ]
        if form.method == "post" and ticks and all(each.control.is_choice for each in fields):
            return "it posts ticked rows"
    path = _path(form)
    last = path.rstrip("/").rpartition("/")[2]
    if says(last, "change", *_HARMS) and not _mentions(path, "search"):
        if not any(map(_says_search, fields)):
            return f"it is sent to {path}"
    return ""


def is_presentation(field: Field) -> bool:
    """Tell whether a list only sets the order, page size or language, or leads to a page."""
    control = field.control
    if not control.is_choice:
        return False
    leads = (
        sum(o.value.startswith(("http", "/")) for o in control.options) > len(control.options) / 2
    )
    words = f"{field.label[:_MAX_PROMPT]} {control.name} {control.attributes.get('id', '')}"
    return leads or says(words, "ordering", "presentation")


def _is_search_box(field: Field) -> bool:
    return is_only(field.control.name, "query_names") or _says_search(field)


def _says_search(field: Field) -> bool:
    """Tell whether a field is plainly for searching.

    A name such as `q` is too weak a sign to lift a veto.
    """
    control = field.control
    if control.type == "search":
        return True
    return _mentions(_markup(control), "search") or says(field.label[:_MAX_PROMPT], "search")


def _mentions(markup: str, kind: str) -> bool:
    """Tell whether markup has a word of a kind.

    Names in markup often run words together: "sitesearch".
    """
    return says(markup, kind) or "search" in spelled(markup).replace("research", "")


def _markup(control: Control) -> str:
    keys = ("name", "id", "value", "placeholder", "title", "alt", "aria-label", "class", "src")
    return " ".join(control.attributes.get(key, "")[-_MAX_PROMPT:] for key in keys)


def _path(form: Form) -> str:
    try:
        return urlsplit(form.attributes.get("action", "")).path
    except ValueError:
        return ""


def _own_words(form: Form) -> str:
    own = (form.attributes.get(key, "") for key in ("name", "id", "class", "role", "aria-label"))
    return " ".join((*own, form.attributes.get("action", "")[-2 * _MAX_PROMPT :]))
