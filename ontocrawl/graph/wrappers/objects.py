"""The translator's knowledge entities as objects with typed values."""

import hashlib
import math
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property

import pyoxigraph as ox

from ontocrawl.graph.literals import STRING, typed
from ontocrawl.graph.translation.model import DATUM, Instance
from ontocrawl.graph.wrappers.mapfile import ALT_LABEL, ID, LABEL, SOURCE
from ontocrawl.items import IRI, Attribute, Entity
from ontocrawl.ontology.model import Property, local_name
from ontocrawl.text.names import name_key
from ontocrawl.text.text import tidy
from ontocrawl.text.vocabulary import Vocabulary

_MAX_EXPONENT = 308


@dataclass(eq=False)
class Object:
    entity: Entity
    """With an IRI and a label only if the record gave them."""
    links: list[tuple[str, "Object"]] = field(default_factory=list)

    @cached_property
    def signature(self) -> str:
        """A digest that equal objects share."""
        entity = self.entity
        values = sorted({(each.property, each.value) for each in entity.attributes})
        links = sorted({(prop, target.signature) for prop, target in self.links})
        content = entity.iri, entity.type, name_key(entity.label), values, links
        return hashlib.sha256(ascii(content).encode()).hexdigest()


class ObjectReader:
    def __init__(self, vocabulary: Vocabulary, locale: str) -> None:
        self._vocabulary, self._locale = vocabulary, locale
        self.objects: list[Object] = []
        """Each comes after those that it points to."""
        self.warnings: list[str] = []
        self._place = ""

    def add(self, roots: list[Instance], place: str) -> None:
        """Take one record's entities. `place` names the record in warnings."""
        self._place = place
        made: dict[Instance, Object | None] = {}
        for root in roots:
            self._object(root, made)
        objects = [each for each in made.values() if each]
        pages = [page for each in objects for page in each.entity.sources]
        for each in objects:
            each.entity.sources = each.entity.sources or pages[:1]
        self.objects += objects

    def _object(self, instance: Instance, made: dict[Instance, Object | None]) -> Object | None:
        """Return an instance as an object; None if nothing of it could be read."""
        if instance not in made:
            found = Object(entity := Entity("", instance.vertex.concept, ""))
            for child in instance.children:
                if child.vertex.concept == DATUM:
                    for value in child.values:
                        self._fill(entity, child.vertex.property, value)
                elif target := self._object(child, made):
                    found.links.append((child.vertex.property, target))
            entity.label = entity.label or self._stated_name(entity)
            has_data = entity.iri or entity.label or entity.attributes or found.links
            made[instance] = found if has_data else None
        return made[instance]

    def _stated_name(self, entity: Entity) -> str:
        """Return the value of the ontology's own property for a name."""
        own = [prop.iri for prop in self._vocabulary.name_properties(entity.type)]
        names = [a.value for a in entity.attributes if local_name(a.property) == "name"]
        return next(iter(names or (a.value for a in entity.attributes if a.property in own)), "")

    def _fill(self, entity: Entity, target: str, value: object) -> None:
        if not (text := _text(value)):
            return
        if target == LABEL and not entity.label:
            entity.label = text
        elif target in (LABEL, ALT_LABEL):
            entity.alt_labels.append(text)
        elif target in (ID, SOURCE) and not _is_iri(text):
            self._warn(target, text, "an IRI")
        elif target == ID:
            entity.iri = entity.iri or text
        elif target == SOURCE:
            entity.sources.append(text)
        else:
            prop = self._vocabulary.ontology.properties[target]
            if attribute := self._attribute(prop, value, text):
                entity.attributes.append(attribute)
            else:
                kinds = prop.datatypes or {cls for union in prop.range for cls in union}
                wanted = " or ".join(sorted(map(local_name, kinds))) or "an IRI"
                limits = " within the range's limits" * bool(prop.facets or prop.values)
                self._warn(prop.name, text, wanted + limits)

    def _attribute(self, prop: Property, value: object, text: str) -> Attribute | None:
        if choices := self._vocabulary.choices(prop):
            if chosen := choices.get(name_key(local_name(text) if _is_iri(text) else text)):
                return Attribute(prop.iri, chosen, IRI)
        elif not prop.datatypes and _is_iri(text):
            return Attribute(prop.iri, text, IRI)
        # A wrapper has already said that this is the value, even if it reads "None" or "-".
        if prop.datatypes == {STRING} and not (prop.facets or prop.values):
            return Attribute(prop.iri, text)
        # JSON's own numbers are written the English way, whatever the locale.
        return typed(text, prop, self._locale if isinstance(value, str) else "en")

    def _warn(self, name: str, text: str, wanted: str) -> None:
        problem = f'left out {name} "{text:.80}": it cannot be read as {wanted}'
        self.warnings.append(f"{self._place}: {problem}")


def _text(value: object) -> str:
    if isinstance(value, Decimal) and abs(value.adjusted()) <= _MAX_EXPONENT:
        return f"{value:f}"
    if isinstance(value, float) and math.isnan(value):  # how data frames write a missing value
        return ""
    return str(value).lower() if isinstance(value, bool) else tidy(str(value))


def _is_iri(text: str) -> bool:
    try:
        ox.NamedNode(text)
    except ValueError:
        return False
    return True
