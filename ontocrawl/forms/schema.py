"""From a page to the interface schemas of its forms."""

from dataclasses import replace

from ontocrawl.forms.added import added_attributes, is_added
from ontocrawl.forms.concepts import ConceptMatcher
from ontocrawl.forms.facts import describe, logic_of
from ontocrawl.forms.grouping import group_fields
from ontocrawl.forms.labels import label_controls
from ontocrawl.forms.locating import MIN_SEARCH_SCORE, search_score, veto
from ontocrawl.forms.model import Form, Schema
from ontocrawl.forms.reading import read_forms
from ontocrawl.forms.submitting import doubt
from ontocrawl.forms.words import says


def read_schemas(html: str, url: str = "", matcher: ConceptMatcher | None = None) -> list[Schema]:
    """Return the schema of each form on a page. Without a matcher they have no concepts."""
    return [_schema(form, matcher) for form in read_forms(html, url)]


def _schema(form: Form, matcher: ConceptMatcher | None) -> Schema:
    added = list(added_attributes([each for each in form.controls if is_added(each)]))
    own = replace(form, controls=[each for each in form.controls if not is_added(each)])
    fields, more = label_controls(own), [attribute.fields[0] for attribute in added]
    # Conditions that compare make a query of a form that is sent by GET, whatever they compare.
    is_query = form.method == "get" and any(attribute.fields[1:] for attribute in added)
    objection = veto(own, fields) if is_query else veto(form, fields + more)
    asks = is_query or search_score(form, fields + more) >= MIN_SEARCH_SCORE

    def names_property(text: str) -> bool:
        return bool(matcher and matcher.is_label(text, form.language))

    attributes = group_fields(fields, form, names_property, is_query=not objection) + added
    if matcher:
        matcher.match([a for a in attributes if not says(a.label, "ordering")], form.language)
    for attribute in attributes:
        prop = matcher.properties[attribute.concept] if matcher and attribute.concept else None
        describe(attribute, prop, form)
    attributes = [attribute for attribute in attributes if attribute.names != [""]]
    logic = logic_of(attributes, form)
    compares = any(each.role == "operator" for attribute in attributes for each in attribute.fields)
    return Schema(form, asks, objection, attributes, logic, doubt(form, compares=compares))
