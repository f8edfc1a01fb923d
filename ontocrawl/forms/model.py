"""A form as it is written, and the interface schema that is read from it."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

DomainType = Literal["range", "finite", "infinite", "boolean"]
ValueType = Literal["date", "time", "datetime", "currency", "id", "number", "char"]
Logic = Literal["conjunctive", "disjunctive", "exclusive", "hybrid"]
FieldRole = Literal[
    "value", "day", "month", "year", "time", "first", "last", "operator", "selector"
]


class Option(NamedTuple):
    text: str
    value: str
    is_default: bool = False
    is_disabled: bool = False


class FormPlace(NamedTuple):
    """Where a text or a control is."""

    order: int
    row: int
    """Line breaks, blocks and table rows start a new one."""
    ancestors: tuple[int, ...]
    cell: tuple[int, int, int] | None
    """Table, row and column."""


@dataclass(eq=False)
class Text:
    text: str
    place: FormPlace
    tag: str = ""
    """"label", "legend", "heading" or "link" if it is inside one."""


@dataclass(eq=False)
class Control:
    """Radio buttons or check boxes with one name are one control."""

    name: str
    type: str
    """An input's type, "select" or "textarea"."""
    place: FormPlace
    attributes: dict[str, str]
    options: list[Option] = field(default_factory=list)
    stated_label: str = ""
    """What the markup ties to it."""
    boxes: list["Control"] = field(default_factory=list)
    value: str = ""
    """What it sends if it is left as it is, to the letter."""
    is_disabled: bool = False

    @property
    def is_box(self) -> bool:
        return self.type in ("radio", "checkbox")

    @property
    def is_choice(self) -> bool:
        return self.is_box or self.type == "select"

    @property
    def prompt(self) -> str:
        """What the control itself shows or says."""
        get = self.attributes.get
        shown = "" if self.is_choice else get("value", "")
        return get("placeholder") or get("aria-label") or get("title") or shown

    @property
    def caption(self) -> str:
        """What a button says."""
        return self.attributes.get("value") or self.attributes.get("alt") or self.prompt


@dataclass
class Form:
    index: int
    attributes: dict[str, str]
    action: str
    language: str
    texts: list[Text] = field(default_factory=list)
    controls: list[Control] = field(default_factory=list)
    """Those that a user fills in."""
    buttons: list[Control] = field(default_factory=list)
    hidden: list[Control] = field(default_factory=list)
    submitter: Control | None = None
    """The button that a search presses. It may overrule the action, the method and the type."""

    @property
    def method(self) -> str:
        method = self._setting("method")
        return method if method in ("post", "dialog") else "get"

    @property
    def enctype(self) -> str:
        return self._setting("enctype")

    def _setting(self, name: str) -> str:
        own = self.submitter.attributes if self.submitter else {}
        return own.get(f"form{name}", self.attributes.get(name, "")).lower()


@dataclass(eq=False)
class Field:
    """A control in its part of an attribute."""

    control: Control
    label: str = ""
    text: Text | None = None
    """The text that won it, which other controls may share."""
    role: FieldRole = "value"
    bound: Literal["", "lower", "upper"] = ""
    """The end of a range that it belongs to."""


@dataclass(eq=False)
class FormAttribute:
    """One condition of a query."""

    label: str
    fields: list[Field]
    domain_type: DomainType = "infinite"
    value_type: ValueType = "char"
    default: str | None = None
    unit: str | None = None
    concept: str | None = None
    matched_by: str = ""
    """"label", "name", "values", "similarity", "advice" or "records"."""
    confidence: float = 0.0
    selectable: dict[str, Option] = field(default_factory=dict)
    """With a field selector, the option that makes the box search each concept."""

    @property
    def names(self) -> list[str]:
        controls = (box for each in self.fields for box in each.control.boxes or [each.control])
        return list(dict.fromkeys(control.name for control in controls))

    @property
    def is_disabled(self) -> bool:
        controls = (box for each in self.fields for box in each.control.boxes or [each.control])
        return all(control.is_disabled for control in controls)

    @property
    def has_bounds(self) -> bool:
        return any(each.bound for each in self.fields)

    @property
    def value_controls(self) -> list[Control]:
        return [each.control for each in self.fields if each.role not in ("operator", "selector")]

    @property
    def selectors(self) -> list[Control]:
        """The lists that choose which field its box searches."""
        return [each.control for each in self.fields if each.role == "selector"]

    @property
    def options(self) -> list[Option]:
        return [option for control in self.value_controls for option in control.options]


@dataclass
class Schema:
    form: Form
    asks_for_records: bool
    veto: str
    """Why submitting it may harm someone; empty if nothing says so."""
    attributes: list[FormAttribute]
    logic: Logic
    doubt: str = ""
    """Why it is not plainly a query; then it is sent only if the user trusts its address."""

    @property
    def is_search(self) -> bool:
        """Two separate judgements must agree."""
        return self.asks_for_records and not self.veto
