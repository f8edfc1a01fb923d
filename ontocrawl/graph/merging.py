"""The entities of several graphs as one graph."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from ontocrawl.graph.clusters import Cluster, Clusters
from ontocrawl.graph.consistency import make_consistent
from ontocrawl.graph.coreference import MINTED, corefer
from ontocrawl.graph.literals import comparable
from ontocrawl.graph.rdf import LANGUAGE
from ontocrawl.graph.reading import BLANK
from ontocrawl.graph.schema import JointSchema
from ontocrawl.items import IRI, SAME_AS, Attribute, Entity, Evidence, Relation
from ontocrawl.ontology.crop import Crop
from ontocrawl.ontology.model import local_name


@dataclass
class Merged:
    entities: list[Entity]
    joined: int
    """How many entities of the inputs turned out to be another one."""
    warnings: list[str]
    """What was left out, and why."""


def merge_entities(
    graphs: Sequence[Sequence[Entity]], crops: Iterable[Crop], *, local_iris: bool = False
) -> Merged:
    """Merge graphs, so that each thing is one entity and nothing contradicts the ontology.

    With `local_iris`, an IRI that OB does not hold means nothing outside its own graph.
    """
    schema = JointSchema(crops)
    clusters = corefer(graphs, schema, local_iris=local_iris)
    iris = _choose_iris(clusters, schema)
    owners = Counter(iri for each in iris for iri in {m.entity.iri for m in each.mentions})
    entities = []
    for cluster, iri in iris.items():
        entity = _fused(cluster, iri, clusters, schema)
        entity.relations = _relations(cluster, clusters, iris)
        former = {m.entity.iri: m.entity for m in cluster.mentions if owners[m.entity.iri] == 1}
        entity.attributes += [
            _same_as(former[other])
            for other in sorted(former.keys() - {iri})
            if not other.startswith(BLANK)
        ]
        entities.append(entity)
    entities.sort(key=lambda entity: entity.iri)
    return Merged(entities, len(clusters.by_iri) - len(entities), make_consistent(entities, schema))


def join_portals(graphs: Sequence[list[Entity]], crops: Iterable[Crop]) -> Merged:
    """Merge the graphs of several portals. That of a single one stays as it is."""
    return (
        merge_entities(graphs, crops, local_iris=True) if graphs[1:] else Merged(graphs[0], 0, [])
    )


def _choose_iris(clusters: Clusters, schema: JointSchema) -> dict[Cluster, str]:
    """Choose each cluster's IRI: the ontology's, else one that no crawl made, else its name's."""
    iris: dict[Cluster, str] = {}
    taken: set[str] = set()
    reserved = Counter(iri for x in clusters.all() for iri in {m.entity.iri for m in x.mentions})
    for cluster in clusters.all():
        name = clusters.name(cluster)
        best = min(
            (mention.entity for mention in cluster.mentions),
            key=lambda each: (
                each.iri not in schema.individuals,
                each.iri.startswith(BLANK),
                each.iri.startswith(MINTED),
                each.label != name,
                each.iri,
                each.sources,
            ),
        )
        iri, salt = best.iri, "".join(best.sources[:1]) or best.type
        # If two portals made one IRI, neither keeps it: it would pass on when its holder goes.
        is_shared = reserved[iri] > 1 and iri.startswith(MINTED)
        while iri in taken or (iri in reserved and (is_shared or iri != best.iri)):
            salt = hashlib.sha256(salt.encode()).hexdigest()
            iri = f"{best.iri}-{salt[:6]}"
        iris[cluster] = iri
        taken.add(iri)
    return iris


def _fused(cluster: Cluster, iri: str, clusters: Clusters, schema: JointSchema) -> Entity:
    parts = [mention.entity for mention in cluster.mentions]
    votes = Counter(part.type for part in parts)
    leaves = [c for c in votes if not any(schema.above(c) < schema.above(o) for o in votes)]
    cls = max(sorted(leaves), key=lambda c: (schema.has_class(c), votes[c], len(schema.above(c))))
    label = clusters.name(cluster) or local_name(iri)
    parts.sort(key=lambda part: (part.type != cls, part.label != label, -part.confidence))
    names = {name for part in parts for name in (part.label, *part.alt_labels)}
    attributes = [
        each if each.source else _from_page(each, next(iter(part.sources), ""))
        for part in parts
        for each in part.attributes
        if (each.property, each.value) != (SAME_AS, iri)
    ]
    return Entity(
        iri,
        cls,
        label,
        sorted(names - {label, ""}),
        _best_attested_first(attributes),
        [],
        list(dict.fromkeys(source for part in parts for source in part.sources)),
        max(part.confidence for part in parts),
        [each for part in parts for each in part.grounds],
    )


def _from_page(value: Attribute, page: str) -> Attribute:
    return Attribute(value.property, value.value, value.datatype, page, value.quote, value.evidence)


def _same_as(former: Entity) -> Attribute:
    page = next(iter(former.sources), "")
    times = (x.time for each in former.grounds if each.source == page for x in each.evidence[:1])
    evidence = Evidence("models", time=next(times, ""))
    return Attribute(SAME_AS, former.iri, IRI, page, "", (evidence,))


def _best_attested_first(attributes: list[Attribute]) -> list[Attribute]:
    """Order values by how often they are stated: each in one spelling, once for each page."""
    alike: dict[tuple[str, str, str], list[Attribute]] = {}
    for each in attributes:
        language = each.datatype if each.datatype and each.datatype[0] == LANGUAGE else ""
        alike.setdefault((each.property, comparable(each), language), []).append(each)
    return [
        each
        if each is group[0]
        else replace(each, value=group[0].value, datatype=group[0].datatype)
        for group in sorted(alike.values(), key=len, reverse=True)
        for each in {each.source: each for each in group}.values()
    ]


def _relations(cluster: Cluster, clusters: Clusters, iris: dict[Cluster, str]) -> list[Relation]:
    found: dict[tuple[str, str, str], Relation] = {}
    for mention in cluster.mentions:
        entity = mention.entity
        for each in entity.relations:
            other = clusters.by_iri.get((mention.graph, each.target))
            target = iris[other.cluster] if other else each.target
            source = each.source or next(iter(entity.sources), "")
            if target != iris[cluster] or each.target == entity.iri:
                moved = Relation(each.property, target, source, each.quote, each.evidence)
                found.setdefault((each.property, target, source), moved)
    votes = Counter(key[:2] for key in found)
    return [found[key] for key in sorted(found, key=lambda key: (-votes[key[:2]], key))]
