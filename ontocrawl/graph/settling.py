"""Choose each of a thing's values among those of its mentions."""

from ontocrawl.graph.hierarchy import most_specific
from ontocrawl.graph.things import Thing
from ontocrawl.items import Attribute
from ontocrawl.site.model import Part
from ontocrawl.text.text import plain
from ontocrawl.text.vocabulary import Vocabulary


def settle_values(thing: Thing, vocabulary: Vocabulary) -> None:
    """Each property's values come from one mention: the thing's own page first.

    A column that a user mapped to the property comes before that.
    """
    ontology, cls = vocabulary.ontology, most_specific(thing.classes, vocabulary.crop)
    parts: dict[tuple[str, str], Part] = {}
    attributes: list[Attribute] = []
    taught = [
        [a for a in mention.attributes if a.property in mention.roles.values()]
        for mention in thing.mentions
        if mention.roles
    ]
    for offered in (*taught, *(mention.attributes for mention in thing.mentions)):
        fitting = [a for a in offered if ontology.in_domain(ontology.properties[a.property], cls)]
        _add_new(attributes, fitting)
    for mention in thing.mentions:
        for part in mention.parts:
            iri = f"{thing.iri}-{plain(ontology.classes[part.cls].name).replace(' ', '-')}"
            merged = parts.setdefault(
                (part.property, part.cls), Part(part.property, part.cls, [], iri)
            )
            _add_new(merged.attributes, part.attributes)
    thing.parts = tuple(parts.values())
    for prop in vocabulary.name_properties(cls):
        attributes.append(
            Attribute(prop.iri, thing.name, None, thing.mentions[0].host.url, thing.name)
        )
    thing.attributes = tuple(sorted(attributes, key=lambda attribute: attribute.property))


def _add_new(settled: list[Attribute], more: list[Attribute]) -> None:
    has = {attribute.property for attribute in settled}
    settled += [attribute for attribute in more if attribute.property not in has]
