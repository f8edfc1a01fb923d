"""One interface over several forms, and the table that maps it to each (Dong et al.)."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ontocrawl.forms.model import DomainType, FormAttribute, Schema, ValueType
from ontocrawl.forms.options import real_options
from ontocrawl.forms.words import without
from ontocrawl.ontology.model import Property
from ontocrawl.text.names import name_key


class Correspondence(NamedTuple):
    """A row of the mapping table: the attributes of one form that a unified one stands for."""

    source: str
    form: int
    attributes: list[FormAttribute]

    @property
    def cardinality(self) -> str:
        """It is m:n where the value is spread over controls, or one box serves several concepts."""
        fields = [each for attribute in self.attributes for each in attribute.fields]
        return "1:1" if sum(each.role != "operator" for each in fields) == 1 else "m:n"


@dataclass
class UnifiedAttribute:
    label: str
    concept: str | None
    domain_type: DomainType
    value_type: ValueType
    values: list[str]
    """The options of all its lists, if it is finite."""
    mappings: list[Correspondence]


def unify(
    schemas: Mapping[str, Sequence[Schema]], properties: Mapping[str, Property]
) -> list[UnifiedAttribute]:
    """Unify the sources' search forms. Attributes with no concept join by their labels."""
    groups: dict[str, dict[tuple[str, int], list[FormAttribute]]] = defaultdict(dict)
    for source, found in schemas.items():
        for schema in (each for each in found if each.is_search):
            for attribute in schema.attributes:
                for key in _keys(attribute):
                    groups[key].setdefault((source, schema.form.index), []).append(attribute)
    unified = [
        _unified(properties.get(key), [Correspondence(*form, own) for form, own in forms.items()])
        for key, forms in groups.items()
    ]
    return sorted(unified, key=lambda each: (not each.concept, -len(each.mappings), each.label))


def _keys(attribute: FormAttribute) -> list[str]:
    label = name_key(without(attribute.label, "asking") or attribute.label or attribute.names[0])
    return list(dict.fromkeys([attribute.concept or label, *attribute.selectable]))


def _unified(prop: Property | None, mappings: list[Correspondence]) -> UnifiedAttribute:
    local = [attribute for each in mappings for attribute in each.attributes]
    # It offers the most that any form does; rewriting narrows a query to what each can take.
    offered = {attribute.domain_type for attribute in local}
    widest: tuple[DomainType, ...] = ("range", "infinite", "finite", "boolean")
    domain_type = next(each for each in widest if each in offered)
    options = (o for a in local for control in a.value_controls for o in real_options(control))
    values: dict[str, str] = {}
    for option in options if domain_type == "finite" else ():
        values.setdefault(name_key(option.text), option.text)
    usual_label = Counter(a.label or a.names[0] for a in local).most_common(1)[0][0]
    return UnifiedAttribute(
        prop.labels[0].text if prop and prop.labels else usual_label,
        prop.iri if prop else None,
        domain_type,
        Counter(attribute.value_type for attribute in local).most_common(1)[0][0],
        list(values.values()),
        mappings,
    )
