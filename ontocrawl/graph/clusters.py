"""Sets of entities that are one thing, and what speaks for or against joining two."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import product

from ontocrawl.graph.literals import comparable, global_key
from ontocrawl.graph.schema import Schema
from ontocrawl.items import Entity
from ontocrawl.ontology.model import local_name
from ontocrawl.text.names import name_key, name_parts, without_titles

_NAMES = ("name", "title")


@dataclass(eq=False, slots=True)
class Mention:
    """An entity as one graph has it."""

    entity: Entity
    graph: int
    cluster: "Cluster" = field(init=False)
    links: list[tuple[str, "Mention"]] = field(default_factory=list)
    linked_from: list["Mention"] = field(default_factory=list)


@dataclass(eq=False, slots=True)
class Cluster:
    mentions: list[Mention]
    graphs: set[int]
    types: set[str]
    values: dict[str, set[str]]
    """For each property, its values in comparable form."""

    @property
    def neighbours(self) -> set["Cluster"]:
        linked = {target.cluster for each in self.mentions for _, target in each.links}
        return linked | {source.cluster for each in self.mentions for source in each.linked_from}


class Clusters:
    def __init__(self, graphs: Sequence[Sequence[Entity]], schema: Schema) -> None:
        self._schema = schema
        found = [Mention(entity, n) for n, graph in enumerate(graphs) for entity in graph]
        # From here on nothing depends on the order in which the graphs were given.
        self.mentions = sorted(
            found, key=lambda each: (each.entity.iri, each.entity.sources, repr(each.entity))
        )
        self.by_iri = {(each.graph, each.entity.iri): each for each in self.mentions}
        for each in self.mentions:
            entity = each.entity
            each.cluster = Cluster([each], {each.graph}, {entity.type}, self._values(entity))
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
            for prop, values in small.values.items():
                large.values[prop] |= values
            for mention in small.mentions:
                mention.cluster = large

    def is_person(self, cluster: Cluster) -> bool:
        return any(map(self._schema.is_person, cluster.types))

    def name(self, cluster: Cluster) -> str:
        """A person's fullest name; of other things, the one that most graphs use."""
        labels = [each.entity.label for each in cluster.mentions if each.entity.label]
        if len(distinct := sorted(set(labels))) < 2:
            return "".join(distinct)
        if self.is_person(cluster):
            return max(distinct, key=lambda name: _fullness(name, labels.count(name)))
        return max(distinct, key=lambda name: (labels.count(name), not name.isupper(), len(name)))

    def are_disjoint(self, one: Cluster, other: Cluster) -> bool:
        return any(self._schema.are_disjoint(*pair) for pair in product(one.types, other.types))

    def are_kin(self, one: Cluster, other: Cluster) -> bool:
        return any(self._schema.are_kin(*pair) for pair in product(one.types, other.types))

    def conflict(self, one: Cluster, other: Cluster) -> bool:
        """Whether their classes, keys or single-valued properties show them to be two things."""
        schema, types = self._schema, one.types | other.types

        def is_single(prop: str) -> bool:
            return any(schema.is_single(prop, cls) for cls in types)

        if self.are_disjoint(one, other) or (self.known(one) and self.known(other)):
            return True
        if any(schema.is_global_key(p) or is_single(p) for p in clashes(one.values, other.values)):
            return True
        return any(map(is_single, clashes(_targets(one), _targets(other))))

    def known(self, cluster: Cluster) -> set[str]:
        """OB's own IRIs for it."""
        return {each.entity.iri for each in cluster.mentions} & self._schema.known

    def _values(self, entity: Entity) -> dict[str, set[str]]:
        values: dict[str, set[str]] = defaultdict(set)
        for each in entity.attributes:
            if self._schema.is_global_key(each.property):
                values[each.property].add(global_key(each.value))
            # A name that is repeated as a value says nothing more, and may be spelt otherwise.
            elif each.value != entity.label or local_name(each.property).lower() not in _NAMES:
                values[each.property].add(comparable(each))
        return values


def clashes(one: dict[str, set[str]], other: dict[str, set[str]]) -> Iterable[str]:
    """The properties that both have, with no value in common."""
    return (prop for prop in one.keys() & other.keys() if one[prop].isdisjoint(other[prop]))


def _targets(cluster: Cluster) -> dict[str, set[str]]:
    """By name too, or two pairs that point at each other would each wait for the other."""
    targets: dict[str, set[str]] = defaultdict(set)
    for prop, target in (link for mention in cluster.mentions for link in mention.links):
        if target.entity.label:
            targets[prop] |= {str(id(target.cluster)), name_key(target.entity.label)}
    return targets


def _fullness(name: str, uses: int) -> tuple[int, int, bool, bool, bool]:
    words = sum(len(part) > 1 for part in name_parts(name))
    return words, uses, name == without_titles(name), "," not in name, not name.isascii()
