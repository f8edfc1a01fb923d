"""Send each mention's record through the semantic translator."""

from collections.abc import Sequence

from ontocrawl.graph.translation.model import (
    DATUM,
    Instance,
    Location,
    ModelStep,
    Slot,
    model_from_paths,
)
from ontocrawl.graph.translation.translator import Translator
from ontocrawl.items import Attribute
from ontocrawl.mapping.values.destinations import Destination
from ontocrawl.mapping.values.slots import FilledSlots
from ontocrawl.site.fact_model import Part, Reference
from ontocrawl.site.model import Mention

_NAME: ModelStep = "name", DATUM
_OTHER_THING = "a named thing"


def assemble(mentions: list[Mention], fillings: list[FilledSlots], cls: str) -> None:
    """Set the mentions' attributes, parts and references.

    The record's root slot holds the name and the literals. Each name under a relation is a child
    slot, since it describes an object of its own.
    """
    used = list(dict.fromkeys(destination for filling in fillings for destination in filling))
    literals = [destination for destination in used if destination.kind != "relation"]
    paths: dict[tuple[ModelStep, ...], Location] = {(_NAME,): Location("record", 1)}
    paths |= {
        _path(destination): Location("record", n) for n, destination in enumerate(literals, 2)
    }
    paths |= {_path(t): Location(t.prop.iri, 1) for t in used if t.kind == "relation"}
    translator = Translator(*model_from_paths(cls, paths))
    for mention, filling in zip(mentions, fillings, strict=True):
        children = [
            Slot(destination.prop.iri, [[value]])
            for destination, values in filling.items()
            for value in values
            if destination.kind == "relation"
        ]
        attributes: list[Sequence[object]] = [
            [mention.name],
            *(filling.get(destination, []) for destination in literals),
        ]
        (entity,) = translator.translate(Slot("record", attributes, children))
        _unpack(entity, mention)


def _path(destination: Destination) -> tuple[ModelStep, ...]:
    if destination.kind == "relation":
        return (destination.prop.iri, _OTHER_THING), _NAME
    last = destination.prop.iri, DATUM
    return (destination.via, last) if destination.via else (last,)


def _unpack(entity: Instance, mention: Mention) -> None:
    attributes, references, parts = [], [], []
    for child in entity.children:
        vertex = child.vertex
        below = [value for each in child.children for value in each.values]
        if vertex.concept == DATUM:
            attributes += [value for value in child.values if isinstance(value, Attribute)]
        elif vertex.concept == _OTHER_THING:
            references += [value for value in below if isinstance(value, Reference)]
        else:
            parts.append(Part(vertex.property, vertex.concept, below))
    mention.attributes, mention.references = tuple(attributes), tuple(references)
    mention.parts = tuple(parts)
