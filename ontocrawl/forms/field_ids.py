"""The ids by which advice and probes speak of a form's fields."""

from collections.abc import Mapping

from ontocrawl.forms.model import FormAttribute, Option
from ontocrawl.text.text import plain


def settle(attribute: FormAttribute, proved: Mapping[str, str]) -> None:
    """Give an attribute the concept that records have proved; an empty one takes it away."""
    if (prop := proved.get(field_id(attribute))) is not None and attribute.matched_by != "advice":
        attribute.concept, attribute.confidence = prop or None, float(bool(prop))
        attribute.matched_by = "records" * bool(prop)
    for control in attribute.selectors:
        for option in (each for each in control.options if option_id(each) in proved):
            others = {iri: x for iri, x in attribute.selectable.items() if x != option}
            prop = proved[option_id(option)]
            attribute.selectable = others | ({prop: option} if prop else {})


def field_id(attribute: FormAttribute) -> str:
    return f"{plain(attribute.label)} [{attribute.value_controls[0].name}]"


def option_id(option: Option) -> str:
    return f"in {plain(option.text)}"
