"""HTML building blocks for the demo portal. Plain strings are always escaped."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape


class Html(str):
    """Finished markup, which is not escaped again."""

    __slots__ = ()


def join(parts: Iterable[str], separator: str = "") -> Html:
    escaped = (part if isinstance(part, Html) else escape(part, quote=False) for part in parts)
    return Html(escape(separator).join(escaped))


def tag(name: str, /, *children: str, **attributes: str) -> Html:
    """Build an element. Write ``class_`` for ``class`` and ``aria_label`` for ``aria-label``."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{escape(value)}"'
        for key, value in attributes.items()
    )
    return Html(f"<{name}{written}>{join(children)}</{name}>")


def link(text: str, href: str) -> Html:
    return tag("a", text, href=href)


def mail(address: str) -> Html:
    return link(address, f"mailto:{address}")


def bullets(items: Iterable[str], **attributes: str) -> Html:
    return tag("ul", *(tag("li", item) for item in items), **attributes)


def listing(heading: str, items: Sequence[str]) -> Html:
    """A heading over a list, or nothing if the list is empty."""
    return join([tag("h2", heading), bullets(items)] if items else [])


def fields(values: Mapping[str, str]) -> Html:
    """A definition list of the values that are not empty."""
    rows = (join([tag("dt", label), tag("dd", value)]) for label, value in values.items() if value)
    return tag("dl", *rows)


def table(headers: Iterable[str], rows: Iterable[Iterable[str]]) -> Html:
    head = tag("tr", *(tag("th", header) for header in headers))
    body = (tag("tr", *(tag("td", cell) for cell in row)) for row in rows)
    return tag("table", tag("thead", head), tag("tbody", *body))


def card(title: str, *lines: str) -> Html:
    return tag("div", tag("h3", title), *(tag("p", line) for line in lines), class_="card")


def grid(cards: Iterable[Html]) -> Html:
    return tag("div", *cards, class_="grid")
