"""Build the request that a browser would send for a form."""

import codecs
import secrets
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import urlencode

from ontocrawl.deepweb.filling import Filling
from ontocrawl.forms.model import Control, Form, Schema
from ontocrawl.forms.words import says
from ontocrawl.navigation.frontier import Body

_MULTIPART = "multipart/form-data"
_ESCAPED_IN_NAMES = str.maketrans({'"': "%22", "\r": "%0D", "\n": "%0A"})


class Fetch(NamedTuple):
    url: str
    referer: str = ""
    body: Body | None = None
    is_search: bool = False
    """Whether it is a submission, or a further page of its results."""


def submit(schema: Schema, filling: Filling, page_url: str, page_charset: str) -> Fetch:
    if not schema.is_search:
        raise ValueError(f"only a search form may be submitted, not {schema.form.action}")
    form = schema.form
    charset = _charset(form, page_charset)
    pairs = [
        (name.encode(charset, "xmlcharrefreplace"), value.encode(charset, "xmlcharrefreplace"))
        for name, value in _entries(form, filling)
    ]
    action = form.action.partition("#")[0]
    if form.method == "get":
        return Fetch(f"{action.partition('?')[0]}?{urlencode(pairs)}", page_url, is_search=True)
    if form.attributes.get("enctype", "").lower() == _MULTIPART:
        return Fetch(action, page_url, _multipart(pairs), is_search=True)
    return Fetch(
        action,
        page_url,
        Body("application/x-www-form-urlencoded", urlencode(pairs).encode()),
        is_search=True,
    )


def _entries(form: Form, filling: Filling) -> Iterator[tuple[str, str]]:
    """HTML's "constructing the entry list"."""
    buttons = [each for each in form.buttons if each.type in ("submit", "image")]
    pressed = [b for b in buttons if says(b.attributes.get("value", ""), "search")] or buttons
    for control in sorted(
        (*form.hidden, *form.controls, *pressed[:1]), key=lambda c: c.place.order
    ):
        name = control.name
        if not name or "disabled" in control.attributes:
            continue
        if control.type == "image":
            yield from ((f"{name}.x", "0"), (f"{name}.y", "0"))
        elif control.is_box:
            value = control.attributes.get("value", "on")
            if filling[name] == value if name in filling else "checked" in control.attributes:
                yield name, value
        elif name in filling and control in form.controls:
            yield name, filling[name]
        else:
            yield from ((name, value) for value in _defaults(control))


def _defaults(control: Control) -> list[str]:
    if control.type != "select":
        return [control.attributes.get("value", "")]
    chosen = [option.value for option in control.options if option.is_default]
    if "multiple" in control.attributes:
        return chosen
    return chosen[-1:] or [option.value for option in control.options[:1]]


def _charset(form: Form, page_charset: str) -> str:
    for name in (
        *form.attributes.get("accept-charset", "").replace(",", " ").split(),
        page_charset,
    ):
        try:
            found = codecs.lookup(name).name
        except LookupError:
            continue
        return "utf-8" if found.startswith("utf") else found
    return "utf-8"


def _multipart(pairs: list[tuple[bytes, bytes]]) -> Body:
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
