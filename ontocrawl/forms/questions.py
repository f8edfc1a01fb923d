"""The advisor's prompt about search forms: which property each field asks for."""

from collections.abc import Iterator, Sequence

from ontocrawl.forms.field_ids import field_id, option_id
from ontocrawl.forms.model import FormAttribute, Schema
from ontocrawl.forms.options import real_options
from ontocrawl.forms.words import says
from ontocrawl.graph.advisor.questions import NONE, PromptQuestion, Questionnaire, Quoter, warm_up
from ontocrawl.graph.advisor.terms import names_for, property_lines
from ontocrawl.lessons import IGNORED, ClassKey, Lesson
from ontocrawl.mapping.advice import Advice
from ontocrawl.ontology.crop import Crop

MAX_FIELDS, _MAX_OPTIONS, _ROOM_FOR_PROPERTIES = 60, 5, 4000
_TASK = """\
A program will fill in a website's search form. For each field of the form, say which property of \
the records it narrows the search by. Say `none` for a field that searches everything, or that \
sorts or pages the results."""
_WARM_UP = warm_up(
    "Properties: height (decimal), planted (date), species",
    ('list "Results per page": "10"; "20"; "50"', NONE),
    ('list "Art": "Taxus baccata"; "Quercus robur"', "species"),
    ('text "Taller than", named "min_h"', "height"),
    offered="height planted species",
)


def about_fields(forms: Sequence[Schema], advice: Advice, crop: Crop) -> Questionnaire | None:
    """Write the questions about the fields that are new; None if there are none."""
    attributes = (x for form in forms if form.is_search for x in form.attributes)
    lines = dict(pair for each in attributes for pair in _lines(each, Quoter("")))
    new = [part for part in list(lines)[:MAX_FIELDS] if part not in advice.about("", "field")]
    if not (new and (properties := sorted(crop.properties.values(), key=lambda prop: prop.iri))):
        return None
    choices = {name: iri for iri, name in names_for(properties).items()} | {NONE: IGNORED}
    heading = ["# The form", "Properties:", *property_lines(properties, crop, _ROOM_FOR_PROPERTIES)]
    asked = (PromptQuestion(lines[x], choices, Lesson(ClassKey(""), "field", "", x)) for x in new)
    parts = [*_WARM_UP, "\n".join(heading), *asked]
    return Questionnaire("its search form", _TASK, advice.terms, parts)


def _lines(attribute: FormAttribute, quote: Quoter) -> Iterator[tuple[str, str]]:
    if says(attribute.label, "ordering"):
        return
    control = attribute.value_controls[0]
    options = "; ".join(quote(each.text, 30) for each in real_options(control)[:_MAX_OPTIONS])
    kind = "list" if control.is_choice else "range" if attribute.has_bounds else "text"
    head = f"{kind} {quote(attribute.label, 60)}, named {quote(control.name, 40)}"
    yield field_id(attribute), head + f": {options}" * bool(options)
    for selector in attribute.selectors:
        for option in selector.options:
            yield option_id(option), f"a text box when set to search in {quote(option.text, 40)}"
