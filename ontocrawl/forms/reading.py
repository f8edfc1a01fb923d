"""Flatten a page's forms into texts, controls and row breaks: WISE's interface expression."""

import re
from collections import defaultdict
from contextlib import suppress

from lxml import etree

from ontocrawl.forms.model import Control, Form, FormPlace, Option, Text
from ontocrawl.forms.submitting import submitter
from ontocrawl.page.parser import base_of, parse_html
from ontocrawl.page.tree import INLINE, Element
from ontocrawl.page.urls import Resolver
from ontocrawl.text.languages import detect
from ontocrawl.text.text import tidy

# A browser gives a form the controls up to its end tag, however the tags nest. Empty markers in
# place of the two tags keep the parser from closing a form at the end of a table cell.
_FORM_TAG = re.compile(r"<(/?)form(?=[\s/>])", re.IGNORECASE)
_MARKER = "data-form-tag"
_CONTROLS = ("input", "select", "textarea", "button")
_SILENT = ("script", "style", "template", "svg", "datalist", "title")
_BUTTONS = ("submit", "button", "image", "reset")
_TEXT_TAGS = {"label": "label", "legend": "legend", "a": "link"}
_TEXT_TAGS |= {f"h{level}": "heading" for level in range(1, 7)}
_SAME_ROW = INLINE | {"td", "th", "dd", "label", "param", "img", *_CONTROLS}
_UNSTATED_VALUES = {"radio": "on", "checkbox": "on", "color": "#000000"}
_VERBATIM = ("hidden", "radio", "checkbox", "submit")
_ASCII_SPACES = re.compile(r"[ \t\r\n\f]+")
_MAX_ANCESTORS = 12


def read_forms(html: str, url: str = "") -> list[Form]:
    root = parse_html(_FORM_TAG.sub(rf'<param {_MARKER}="\1" ', html))
    etree.strip_elements(root, etree.Comment, etree.PI, *_SILENT, with_tail=False)
    walk = _Walk(root, Resolver(base_of(root, url)), url)
    for event, element in etree.iterwalk(root, events=("start", "end")):
        (walk.enter if event == "start" else walk.leave)(element)
    return walk.finish()


class _Walk:
    def __init__(self, root: Element, resolve: Resolver, url: str) -> None:
        self._root, self._resolve, self._url = root, resolve, url
        self._forms: list[Form] = []
        self._form: Form | None = None
        self._by_owner: list[tuple[Control, Form | None]] = []
        self._open: list[int] = []
        self._tags: list[str] = []
        self._cells: list[tuple[int, int, int]] = []
        self._inside: Element | None = None
        self._run: Text | None = None
        self._after_element = False
        self._count = self._row = self._index = 0
        self._row_is_used = False
        self._by_id = {each.get("id"): each for each in root.iterfind(".//*[@id]")}
        self._labels = {each.get("for"): each for each in root.iterfind(".//label[@for]")}

    def enter(self, element: Element) -> None:
        if self._inside is not None:
            return
        tag = str(element.tag)
        self._count += 1
        self._break_at(tag)
        self._count_cells(element)
        if self._after_element:  # two elements side by side are two texts
            self._run = None
        if (marker := element.get(_MARKER)) is not None:
            self._form = None if marker else self._new_form(element)
        self._open.append(self._count)
        self._tags.append(_TEXT_TAGS.get(tag) or (self._tags[-1] if self._tags else ""))
        if tag in _CONTROLS:
            self._by_owner.append((self._control(element), self._form))
            self._inside = element
        else:
            self._add_text(element.text)

    def leave(self, element: Element) -> None:
        if self._inside is not None and element is not self._inside:
            return
        self._inside = None
        self._open.pop()
        self._tags.pop()
        self._break_at(str(element.tag))
        if element.tag == "table" and self._cells:
            self._cells.pop()
        self._after_element = True
        self._add_text(element.tail)

    def finish(self) -> list[Form]:
        by_id = {form.attributes.get("id"): form for form in reversed(self._forms)}
        for control, around in self._by_owner:
            named = control.attributes.get("form")
            if not (form := by_id.get(named) if named else around):
                continue
            if control.type in _BUTTONS:
                form.buttons.append(control)
            else:
                (form.hidden if control.type == "hidden" else form.controls).append(control)
        declared = self._root.get("lang", "").lower()[:2]
        page_text = (text[:200] for text in self._root.itertext() if len(text) > 20)
        code = detect((str(t) for t, _ in zip(page_text, range(300), strict=False)), declared)
        for form in self._forms:
            form.language, form.submitter = code, submitter(form)
            if form.submitter and "formaction" in form.submitter.attributes:
                form.action = self._address(form.submitter.attributes["formaction"])
            for text in form.texts:
                text.text = tidy(text.text)
        return self._forms

    def _new_form(self, element: Element) -> Form:
        attributes = {str(name): str(value) for name, value in element.items()}
        address = self._address(attributes.get("action", "").strip())
        self._forms.append(Form(len(self._forms), attributes, address, ""))
        return self._forms[-1]

    def _address(self, action: str) -> str:
        return (self._resolve(action) or action) if action else self._url

    def _break_at(self, tag: str) -> None:
        if tag not in INLINE or tag in ("label", "br", *_CONTROLS):
            self._run = None
        if (tag not in _SAME_ROW or tag == "br") and self._row_is_used:
            self._row, self._row_is_used = self._row + 1, False

    def _count_cells(self, element: Element) -> None:
        if element.tag == "table":
            self._cells.append((self._count, 0, 0))
        elif element.tag in ("tr", "td", "th") and self._cells:
            table, row, column = self._cells[-1]
            self._cells[-1] = (
                (table, row + 1, 0) if element.tag == "tr" else (table, row, column + 1)
            )

    def _place(self) -> FormPlace:
        self._index += 1
        self._row_is_used = True
        cell = self._cells[-1] if self._cells else None
        return FormPlace(self._index, self._row, tuple(self._open[-_MAX_ANCESTORS:]), cell)

    def _add_text(self, text: str | None) -> None:
        if not text or not self._form:
            return
        if self._run and not self._run.text.rstrip().endswith(":"):
            self._run.text += text
        elif text.strip():
            self._run = Text(text, self._place(), self._tags[-1] if self._tags else "")
            self._form.texts.append(self._run)
        self._after_element &= not text.strip()

    def _control(self, element: Element) -> Control:
        attributes = defaultdict(
            str, {str(name): tidy(str(value)) for name, value in element.items()}
        )
        kind = attributes["type"].lower() or "text"
        kind = "submit" if element.tag == "button" and kind not in ("button", "reset") else kind
        kind = str(element.tag) if element.tag in ("select", "textarea") else kind
        control = Control(element.get("name", ""), kind, self._place(), dict(attributes))
        control.value, control.is_disabled = _value_of(element, kind), _is_disabled(element)
        if element.tag == "button":
            classes = (each.get("class", "") + " " + each.get("alt", "") for each in element.iter())
            control.attributes |= {"value": _text_of(element), "class": " ".join(classes)}
        for option in element.iter("option"):
            text = _text_of(option) or option.get("label", "")
            is_default = option.get("selected") is not None
            value = option.get("value", _ASCII_SPACES.sub(" ", option.text or "").strip(" "))
            groups = option.iterancestors("optgroup")
            is_disabled = any(each.get("disabled") is not None for each in (option, *groups))
            control.options.append(Option(text, value, is_default, is_disabled))
        control.stated_label = self._stated_label(element)
        return control

    def _stated_label(self, element: Element) -> str:
        named = (self._by_id.get(each) for each in element.get("aria-labelledby", "").split())
        labels = [each for each in named if each is not None]
        if not labels and (label := self._labels.get(element.get("id"))) is not None:
            labels = [label]
        labels = labels or [
            each
            for each in element.iterancestors("label")
            if len(list(each.iter("input", "select", "textarea"))) == 1
        ]
        return " ".join(map(_text_of, labels[:3]))


def _value_of(element: Element, kind: str) -> str:
    if kind == "textarea":
        return (element.text or "").removeprefix("\r").removeprefix("\n")
    value = element.get("value", _UNSTATED_VALUES.get(kind, ""))
    if kind == "range" and not value:
        with suppress(ValueError):
            return f"{(float(element.get('min', '0')) + float(element.get('max', '100'))) / 2:g}"
    return value if kind in _VERBATIM else value.replace("\r", "").replace("\n", "")


def _is_disabled(element: Element) -> bool:
    """Tell whether a control is disabled.

    A disabled fieldset disables all but what is in its first legend.
    """
    inner = element
    for outer in element.iterancestors():
        if outer.tag == "fieldset" and outer.get("disabled") is not None:
            if inner is not outer.find("legend"):
                return True
        inner = outer
    return element.get("disabled") is not None


def _text_of(element: Element) -> str:
    """Return an element's text, without the options of a list that is inside it."""
    if element.tag != "option" and element.find(".//option") is not None:
        return tidy("".join(map(str, element.xpath(".//text()[not(ancestor::select)]"))))  # type: ignore[arg-type]
    return tidy("".join(map(str, element.itertext())))
