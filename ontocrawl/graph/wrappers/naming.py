"""Give objects their IRIs. Those that get the same one are merged later."""

from collections import defaultdict

from ontocrawl.graph.authority import Sought, matches_of
from ontocrawl.graph.iris import slug_of
from ontocrawl.graph.sameness import Description, Sameness
from ontocrawl.graph.schema import JointSchema
from ontocrawl.graph.wrappers.objects import Object
from ontocrawl.items import IRI, Entity, Relation
from ontocrawl.ontology.model import local_name
from ontocrawl.text.names import name_key
from ontocrawl.text.text import plain
from ontocrawl.text.vocabulary import Vocabulary

_MAX_LABEL = 80


def name_objects(objects: list[Object], vocabulary: Vocabulary, base: str) -> list[Entity]:
    """Give objects IRIs. Equal objects share one, and so do namesakes that differ in no value."""
    signatures = {each: each.signature for each in objects}
    namesakes: dict[tuple[str, str], list[Object]] = defaultdict(list)
    for each in objects:
        namesakes[vocabulary.family(each.entity.type)[-1], name_key(each.entity.label)].append(each)
    sameness = Sameness(JointSchema([vocabulary]))
    by_slug: dict[str, list[list[Object]]] = defaultdict(list)
    matches = matches_of([_sought(group, sameness) for group in namesakes.values()], vocabulary)
    for ((_, key), group), found in zip(namesakes.items(), matches, strict=True):
        is_one = bool(key) and _agree(group, sameness)
        known = next((each.entry.iri for each in found if not each.doubt), "")
        given = {each.entity.iri for each in group} - {""}
        iri = (given.pop() if given else known) if is_one else ""
        equal: dict[str, list[Object]] = defaultdict(list)
        for each in group:
            each.entity.iri = each.entity.iri or iri
            if not each.entity.iri:
                equal["" if is_one else signatures[each]].append(each)
        for same in equal.values():
            by_slug[min(_slug(each.entity) for each in same)].append(same)
    for slug, things in by_slug.items():
        for same in things:
            is_clear = len(things) == 1 and plain(same[0].entity.label)
            suffix = "" if is_clear else "-" + min(signatures[each] for each in same)[:10]
            for each in same:
                each.entity.iri = base + slug + suffix
    return _entities(objects)


def _entities(objects: list[Object]) -> list[Entity]:
    named = {each.entity.iri for each in objects if each.entity.label}
    for each in objects:
        entity = each.entity
        entity.relations = [Relation(prop, target.entity.iri) for prop, target in each.links]
        if entity.iri not in named:
            words = [
                local_name(a.value) if a.datatype == IRI else a.value for a in entity.attributes
            ]
            words += [target.entity.label for _, target in each.links if target.entity.iri in named]
            content, kind = ", ".join(words[:3])[:_MAX_LABEL], local_name(entity.type)
            entity.label = f"{content} ({kind})" if content else kind
    return [each.entity for each in objects]


def _agree(group: list[Object], sameness: Sameness) -> bool:
    """Tell whether namesakes differ in no value.

    Records are rows of one table, so any difference makes namesakes two things.
    """
    whole = Description({each.entity.type for each in group}, {})
    if sameness.are_disjoint(whole, whole):
        return False
    seen: dict[str, set[str]] = {}
    for each in group:
        values = sameness.values_of(each.entity.attributes, each.entity.label)
        if each.entity.iri:
            values[""].add(each.entity.iri)
        for prop, target in each.links:
            values[prop].add(name_key(target.entity.label) or target.signature)
        if any(seen.setdefault(prop, own) != own for prop, own in values.items()):
            return False
    return True


def _sought(group: list[Object], sameness: Sameness) -> Sought:
    name, attributes = group[0].entity.label, [x for each in group for x in each.entity.attributes]
    own = Description({each.entity.type for each in group}, sameness.values_of(attributes, name))
    return Sought([name], own)


def _slug(entity: Entity) -> str:
    return slug_of(entity.label) or slug_of(local_name(entity.type))
