"""Sets of entities that are one thing, and what speaks for or against joining two."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from ontocrawl.graph.sameness import Sameness, ValuesByProperty, clashes
from ontocrawl.graph.schema import JointSchema
from ontocrawl.items import Entity
from ontocrawl.text.names import name_key, name_parts, without_titles


@dataclass(eq=False, slots=True)
class GraphMention:
    """An entity as one graph has it."""

    entity: Entity
    graph: int
    cluster: "Cluster" = field(init=False)
    links: list[tuple[str, "GraphMention"]] = field(default_factory=list)
    linked_from: list["GraphMention"] = field(default_factory=list)


@dataclass(eq=False, slots=True)
class Cluster:
    mentions: list[GraphMention]
    graphs: set[int]
    types: set[str]
    values: ValuesByProperty
    known: set[str]
    """The IRIs that the ontology has for it."""

    @property
    def neighbours(self) -> set["Cluster"]:
        linked = {target.cluster for each in self.mentions for _, target in each.links}
        return linked | {source.cluster for each in self.mentions for source in each.linked_from}


class Clusters:
    def __init__(self, graphs: Sequence[Sequence[Entity]], schema: JointSchema) -> None:
        self._schema, self.sameness = schema, Sameness(schema)
        found = [GraphMention(entity, n) for n, graph in enumerate(graphs) for entity in graph]
        # From here on nothing depends on the order in which the graphs were given.
        uses = Counter(each.entity.iri for each in found)
        found.sort(key=lambda each: repr(each.entity) if uses[each.entity.iri] > 1 else "")
        self.mentions = sorted(found, key=lambda each: (each.entity.iri, each.entity.sources))
        self.by_iri = {(each.graph, each.entity.iri): each for each in self.mentions}
        for each in self.mentions:
            entity = each.entity
            values = self.sameness.values_of(entity.attributes, entity.label)
            known = {entity.iri} if entity.iri in schema.individuals else set()
            each.cluster = Cluster([each], {each.graph}, {entity.type}, values, known)
            for relation in entity.relations:
                if target := self.by_iri.get((each.graph, relation.target)):
                    each.links.append((relation.property, target))
                    target.linked_from.append(each)

    def all(self) -> list[Cluster]:
        return list(dict.fromkeys(mention.cluster for mention in self.mentions))

    def join(self, one: Cluster, other: Cluster) -> None:
        if one is not other:
            small, large = sorted((other, one), key=lambda cluster: len(cluster.mentions))
            large.mentions += small.mentions
            large.graphs |= small.graphs
            large.types |= small.types
            large.known |= small.known
            for prop, values in small.values.items():
                large.values[prop] |= values
            for mention in small.mentions:
                mention.cluster = large

    def is_person(self, cluster: Cluster) -> bool:
        return any(map(self._schema.is_person, cluster.types))

    def name(self, cluster: Cluster) -> str:
        """Return a person's fullest name; of other things, the one that most graphs use."""
        labels = [each.entity.label for each in cluster.mentions if each.entity.label]
        if len(distinct := sorted(set(labels))) < 2:
            return "".join(distinct)
        uses = Counter(labels)
        if self.is_person(cluster):
            return max(distinct, key=lambda name: _fullness(name, uses[name]))
        return max(distinct, key=lambda name: (uses[name], not name.isupper(), len(name)))

    def conflict(self, one: Cluster, other: Cluster) -> bool:
        """Tell whether their own descriptions or what they point to show them to be two things."""
        if self.sameness.conflict(one, other) or (one.known and other.known):
            return True
        rivals = clashes(_targets(one), _targets(other))
        return any(self.sameness.is_single(prop, one, other) for prop in rivals)


def _targets(cluster: Cluster) -> dict[str, set[str]]:
    """Return what a cluster points to, by property.

    Names count too, or two pairs that point at each other would each wait for the other.
    """
    targets: dict[str, set[str]] = defaultdict(set)
    for prop, target in (link for mention in cluster.mentions for link in mention.links):
        if target.entity.label:
            targets[prop] |= {str(id(target.cluster)), name_key(target.entity.label)}
    return targets


def _fullness(name: str, uses: int) -> tuple[int, int, bool, bool, bool]:
    words = sum(len(part) > 1 for part in name_parts(name))
    return words, uses, name == without_titles(name), "," not in name, not name.isascii()
