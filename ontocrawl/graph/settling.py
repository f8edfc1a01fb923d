"""Choose each of a thing's values among those of its mentions."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from ontocrawl.graph.grounds import name_ground
from ontocrawl.graph.hierarchy import most_specific
from ontocrawl.graph.iris import slug_of
from ontocrawl.graph.rdf import LANGUAGE
from ontocrawl.graph.things import Thing
from ontocrawl.items import Attribute
from ontocrawl.mapping.values.slots import ADVISED
from ontocrawl.site.fact_model import Part
from ontocrawl.site.model import Mention
from ontocrawl.text.vocabulary import Vocabulary

_OWN_PAGE, _CLEAR_LEAD, _BEYOND_DOUBT = 2.5, 0.5, 3.5
"""In log-odds."""


def settle_values(thing: Thing, vocabulary: Vocabulary) -> None:
    """Take each property's values from one of a thing's mentions.

    That is the thing's own page, unless it is far less sure of them than a list is.
    """
    ontology, cls = vocabulary.ontology, most_specific(thing.classes, vocabulary.crop)
    parts: dict[tuple[str, str], Part] = {}
    for part in (part for mention in thing.mentions for part in mention.parts):
        is_twin = any(key[1] == part.cls for key in parts) or vocabulary.crop.quantity_through(
            ontology.properties[part.property]
        )
        term = ontology.properties[part.property] if is_twin else ontology.classes[part.cls]
        iri = f"{thing.iri}-{slug_of(term.name)}"
        parts.setdefault((part.property, part.cls), Part(part.property, part.cls, [], iri))
    for key, part in parts.items():
        offers = (
            (x, y.attributes) for x in thing.mentions for y in x.parts if (y.property, y.cls) == key
        )
        part.attributes = _best(offers, vocabulary)
    attributes = _best(((mention, mention.attributes) for mention in thing.mentions), vocabulary)
    attributes = [x for x in attributes if ontology.in_domain(ontology.properties[x.property], cls)]
    thing.parts = tuple(parts.values())
    for prop in vocabulary.name_properties(cls):
        name = Attribute(prop.iri, thing.name, None, thing.mentions[0].host.url, thing.name)
        name.evidence = name_ground(thing, thing.name).evidence
        attributes.append(_tagged(name, thing.mentions[0], vocabulary))
    attributes += filter(None, [thing.link])
    thing.attributes = tuple(sorted(attributes, key=lambda attribute: attribute.property))


def _best(
    offers: Iterable[tuple[Mention, Sequence[Attribute]]], vocabulary: Vocabulary
) -> list[Attribute]:
    best: dict[str, tuple[float, Mention, list[Attribute]]] = {}
    for mention, attributes in offers:
        for each in attributes:
            score = mention.scores.get(each.property, 0)
            score = score if score > ADVISED / 2 else min(score, _BEYOND_DOUBT)
            score += _OWN_PAGE * (not mention.row)
            if each.property not in best or score > best[each.property][0] + _CLEAR_LEAD:
                best[each.property] = score, mention, []
            if best[each.property][1] is mention:
                best[each.property][2].append(_tagged(each, mention, vocabulary))
    return [each for _, _, attributes in best.values() for each in attributes]


def _tagged(attribute: Attribute, mention: Mention, vocabulary: Vocabulary) -> Attribute:
    if attribute.datatype or not vocabulary.ontology.properties[attribute.property].is_tagged:
        return attribute
    return replace(attribute, datatype=LANGUAGE + mention.host.stated_locale.partition("-")[0])
