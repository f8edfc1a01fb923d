"""Build the request that a browser would send for a form, by HTML's form submission algorithm."""

import re
import secrets
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple
from urllib.parse import parse_qsl, quote_plus

from w3lib.encoding import resolve_encoding

from ontocrawl.forms.added import LOOSE_BOXES, TYPED, added_entries, is_added
from ontocrawl.forms.deepweb.filling import Filling, written_out
from ontocrawl.forms.model import Control, Form, Schema
from ontocrawl.forms.reading import read_forms
from ontocrawl.forms.words import ACTING, says
from ontocrawl.navigation.frontier import Body
from ontocrawl.text.paging import direction

_MULTIPART, _PLAIN = "multipart/form-data", "text/plain"
_ESCAPED_IN_NAMES = str.maketrans({'"': "%22", "\r": "%0D", "\n": "%0A"})
_LINE_BREAK = re.compile(r"\r\n?|\n")
_TOKEN = re.compile(r"(?=.*\d)\S{16,}")
SEARCHING, PAGING = "searching", "the next page of results"
EXPLORING, DETAILS = "running a form's scripts", "a result's own page"
TYPING = "searching in the browser"
"""Why a request is made."""
_EncodedPairs = list[tuple[bytes, bytes]]


class Typing(NamedTuple):
    """A search that only the page's own scripts can send."""

    form: int
    """Its number on the page."""
    filling: Filling
    button: str
    """The caption of the one to press."""
    box: str
    """The XPath of a box that belongs to no form, if it is that which takes the value."""


class Fetch(NamedTuple):
    url: str
    referer: str = ""
    body: Body | None = None
    is_search: bool = False
    """Whether it is a submission, or a further page of its results."""
    reason: str = SEARCHING
    asked: str = ""
    """What was entered in the form, for a search and its further pages."""
    typing: Typing | None = None

    @property
    def is_result(self) -> bool:
        return self.is_search or self.reason == DETAILS


def submit(schema: Schema, filling: Filling, page_url: str, page_charset: str) -> Fetch:
    if not schema.is_search:
        raise ValueError(f"only a search form may be submitted, not {schema.form.action}")
    return _request(schema.form, filling, page_url, page_charset)


def in_browser(schema: Schema, filling: Filling, page_url: str) -> Fetch:
    form = schema.form
    number = form.attributes.get(TYPED, "")
    box = f"({LOOSE_BOXES})[{number}]" if number.isdecimal() else ""
    typing = Typing(form.index, filling, form.submitter.caption if form.submitter else "", box)
    return Fetch(page_url, page_url, None, True, TYPING, f"{written_out(filling)} (typed)", typing)


def next_by_button(search: Schema, html: str, page_url: str, page_charset: str) -> Fetch | None:
    """Return the request of a pager that is a form.

    For a pager that is a form. It must go where the search went, and hold nothing that acts.
    """
    own = search.form
    asked = {control.name for control in own.controls}
    for form, button in _next_buttons(html, page_url):
        pager = replace(form, submitter=button)
        is_same_place = form.action.partition("?")[0] == own.action.partition("?")[0]
        if is_same_place and "formaction" not in button.attributes and not _may_act(pager, own):
            if pager.method in ("get", own.method) and asked >= {x.name for x in form.controls}:
                return _request(pager, {}, page_url, page_charset)
    return None


def _may_act(pager: Form, search: Form) -> bool:
    """Tell whether a pager sends a word of acting that the search did not."""
    asked = {control.name for control in search.controls}
    added = {pair for pair in _fixed(pager) - _fixed(search) if pair[0] not in asked}
    # A token may spell anything.
    texts = (text for pair in added for text in pair if not _TOKEN.fullmatch(text))
    return any(text == "_method" or says(text, *ACTING) for text in texts)


def _fixed(form: Form) -> set[tuple[str, str]]:
    controls = (*form.hidden, *filter(None, [form.submitter]))
    return {*parse_qsl(form.action.partition("?")[2]), *((x.name, x.value) for x in controls)}


def has_next_button(html: str) -> bool:
    return any(_next_buttons(html, ""))


def _next_buttons(html: str, page_url: str) -> Iterator[tuple[Form, Control]]:
    for form in read_forms(html, page_url):
        for button in (x for x in form.buttons if x.type == "submit" and not x.is_disabled):
            if direction(button.caption) in ("next", "arrow"):
                yield form, button


def _request(form: Form, filling: Filling, page_url: str, page_charset: str) -> Fetch:
    label, codec = _charset(form, page_charset)

    def encoded(text: str) -> bytes:
        return _LINE_BREAK.sub("\r\n", text).encode(codec, "xmlcharrefreplace")

    pairs = [(encoded(name), encoded(value)) for name, value in _entries(form, filling, label)]
    action = form.action.partition("#")[0]
    if form.method == "get":
        return Fetch(f"{action.partition('?')[0]}?{_urlencoded(pairs)}", page_url, is_search=True)
    if form.enctype == _MULTIPART:
        body = _multipart(pairs)
    elif form.enctype == _PLAIN:
        body = Body(_PLAIN, b"".join(b"%s=%s\r\n" % pair for pair in pairs))
    else:
        body = Body("application/x-www-form-urlencoded", _urlencoded(pairs).encode())
    return Fetch(action, page_url, body, is_search=True)


def _entries(form: Form, filling: Filling, charset: str) -> Iterator[tuple[str, str]]:
    """Yield the names and values to send, by HTML's "constructing the entry list"."""
    controls = (*form.hidden, *form.controls, *filter(None, [form.submitter]))
    radios = (each for each in form.controls if each.type == "radio")
    checked = {each.name: each for each in radios if "checked" in each.attributes}
    for control in sorted(controls, key=lambda each: each.place.order):
        name = control.name
        if control.is_disabled or not (name or control.type == "image"):
            continue
        if is_added(control):
            yield from added_entries(control, filling)
        elif control.type == "image":
            yield from ((f"{name}.{axis}".lstrip("."), "0") for axis in "xy")
        elif control.is_box:
            is_checked = "checked" in control.attributes and checked.get(name, control) is control
            if filling[name] == control.value if name in filling else is_checked:
                yield name, control.value
        elif name in filling and control in form.controls:
            yield name, filling[name]
        elif control.type == "hidden" and name.lower() == "_charset_":
            yield name, charset
        else:
            yield from ((name, value) for value in _defaults(control))
        if (dirname := control.attributes.get("dirname")) and not control.is_choice:
            yield dirname, "rtl" if control.attributes.get("dir") == "rtl" else "ltr"


def _defaults(control: Control) -> list[str]:
    if control.type != "select":
        return [control.value]
    chosen = [option for option in control.options if option.is_default]
    if "multiple" not in control.attributes:
        size = control.attributes.get("size", "")
        is_drop_down = not size.isdecimal() or int(size[:9]) <= 1
        enabled = [option for option in control.options if not option.is_disabled]
        chosen = chosen[-1:] or enabled[: int(is_drop_down)]
    return [option.value for option in chosen if not option.is_disabled]


def _charset(form: Form, page_charset: str) -> tuple[str, str]:
    """Return the name of a form's encoding on the web, and in Python."""
    accepted = form.attributes.get("accept-charset", "").replace(",", " ").split()
    codec = next(filter(None, map(resolve_encoding, (*accepted, page_charset))), "utf-8")
    if codec.startswith("utf"):
        return "UTF-8", "utf-8"
    return re.sub("^iso8859", "ISO-8859", re.sub("^cp(?=125)", "windows-", codec)), codec


def _urlencoded(pairs: _EncodedPairs) -> str:
    quoted = ("=".join(quote_plus(part, safe="*") for part in pair) for pair in pairs)
    return "&".join(quoted).replace("~", "%7E")


def _multipart(pairs: _EncodedPairs) -> Body:
    boundary = secrets.token_hex(16)
    parts = [
        b'--%s\r\nContent-Disposition: form-data; name="%s"\r\n\r\n%s\r\n'
        % (
            boundary.encode(),
            name.decode("latin-1").translate(_ESCAPED_IN_NAMES).encode("latin-1"),
            value,
        )
        for name, value in pairs
    ]
    return Body(
        f"{_MULTIPART}; boundary={boundary}", b"".join(parts) + f"--{boundary}--\r\n".encode()
    )
