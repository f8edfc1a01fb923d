"""Conditions that a script adds to a form, once a browser has written them down as markup.

Such a condition is one control, named by its label, and perhaps a list of operators before it.
A script may rename the real controls for each operator, so the control carries what each one sends.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from html import escape

from ontocrawl.forms.model import Control, Field, FormAttribute, Option
from ontocrawl.forms.reading import read_forms
from ontocrawl.forms.words import says
from ontocrawl.page.parser import parse_html

SENDS = "data-sends"
TYPED = "data-typed"
"""Marks a form that stands for a loose box, by that box's number. Only the browser can send it."""
AGAIN = " again"
"""After the names of a condition that is added twice, for both ends of a range."""
PRESSABLE = (
    '//a[not(@href) or starts-with(@href, "#") or starts-with(@href, "javascript:")]'
    ' | //button[@type="button" or not(ancestor::form)] | //*[@role="menuitem"]'
    ' | //input[@type="button"]'
)
LOOSE_BOXES = (
    '//input[not(@type) or @type="text" or @type="search"][not(@name and ancestor::form or @form)]'
)
Entries = Sequence[tuple[str, str | None]]
"""Names and values. None stands for the value that is asked."""
_OPERATOR = " operator"


def may_add_conditions(html: str) -> bool:
    """Tell whether a page offers a search or a filter that only its scripts can make work.

    A page that the browser has built shows no script, so none is looked for.
    """
    root = parse_html(html)
    offers = root.xpath(f"{PRESSABLE} | {LOOSE_BOXES} | //select")
    for element in offers if isinstance(offers, list) else ():
        assert not isinstance(element, str | bytes | tuple)
        text = "" if element.tag == "select" else "".join(map(str, element.itertext()))
        words = " ".join((text, *(str(x) for name, x in element.items() if name != "href")))
        is_list = element.tag == "select" and element.get("name")
        if says(words, "adding" if is_list else "search") or says(text, "adding"):
            return True
    return any(
        not form.controls and says(" ".join(form.attributes.values()), "search")
        for form in read_forms(html)
    )


def as_markup(label: str, sends: Mapping[str, Entries], options: Sequence[Option]) -> str:
    """Write a condition as HTML controls.

    `sends` is by operator. With `options`, the value is chosen and not typed.
    """
    name, carried = escape(label), f'{SENDS}="{escape(json.dumps(sends))}"'
    operators = [Option(text, text) for text in sends if text]
    before = f'<select name="{name}{_OPERATOR}" {SENDS}>{_listed(operators)}</select>'
    value = f'<input name="{name}" {carried}>'
    if options:
        value = f'<select name="{name}" {carried}><option>{_listed(options)}</select>'
    return f"<p>{before * bool(operators)}{value}</p>"


def _listed(options: Sequence[Option]) -> str:
    return "".join(f'<option value="{escape(x.value)}">{escape(x.text)}</option>' for x in options)


def is_added(control: Control) -> bool:
    return SENDS in control.attributes


def added_attributes(controls: Sequence[Control]) -> Iterator[FormAttribute]:
    by_name = {control.name: control for control in controls}
    for control in (each for each in controls if each.attributes[SENDS]):
        operators = filter(None, [by_name.get(control.name + _OPERATOR)])
        fields = [Field(control, control.name), *(Field(x, role="operator") for x in operators)]
        yield FormAttribute(control.name, fields)


def added_entries(control: Control, filling: Mapping[str, str]) -> list[tuple[str, str]]:
    """Return the names and values that an added condition sends; none if it is not asked."""
    entries: dict[str, str] = {}
    for turn in (each for each in ("", AGAIN) if control.name + each in filling):
        with suppress(ValueError, TypeError, AttributeError, StopIteration):  # a page's own markup
            sends, asked = json.loads(control.attributes[SENDS]), filling[control.name + turn]
            chosen = sends.get(filling.get(control.name + _OPERATOR + turn))
            pairs = chosen or next(iter(sends.values()))
            if not any(value is None and name in entries for name, value in pairs):
                entries = {str(n): asked if v is None else str(v) for n, v in pairs} | entries
    return list(entries.items())
