"""Schemas and the unified interface as plain data."""

from ontocrawl.forms.model import FormAttribute, Schema
from ontocrawl.forms.unified import UnifiedAttribute
from ontocrawl.json_data import Json


def schema_as_data(schema: Schema) -> Json:
    form = schema.form
    return {
        "index": form.index,
        "search": schema.is_search,
        "veto": schema.veto or None,
        "doubt": (schema.is_search and schema.doubt) or None,
        "action": form.action,
        "method": form.method,
        "name": form.attributes.get("name") or form.attributes.get("id"),
        "logic": schema.logic,
        "attributes": list(map(_attribute_as_data, schema.attributes)),
    }


def _attribute_as_data(attribute: FormAttribute) -> Json:
    return {
        "label": attribute.label or None,
        "fields": [name for name in attribute.names if name],
        "domain_type": attribute.domain_type,
        "value_type": attribute.value_type,
        "default": attribute.default,
        "unit": attribute.unit,
        "concept": attribute.concept,
        "matched_by": attribute.matched_by or None,
    }


def unified_as_data(attribute: UnifiedAttribute) -> Json:
    mappings = [
        {
            "source": each.source,
            "form": each.form,
            "fields": [name for local in each.attributes for name in local.names if name],
            "cardinality": each.cardinality,
        }
        for each in attribute.mappings
    ]
    return {**vars(attribute), "mappings": mappings}
