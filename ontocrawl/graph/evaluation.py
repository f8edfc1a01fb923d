"""Precision, recall and F of a graph against a gold graph, and NECOW's grade."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, partial

from ontocrawl.graph.pairing import Compared, are_alike, are_in_line, pair_up
from ontocrawl.graph.reading import GraphFile
from ontocrawl.items import SAME_AS
from ontocrawl.ontology.model import Ontology, local_name, reachable

HIGH_RECALL = 0.70
AVERAGE_RECALL = 0.40
Above = Callable[[str], frozenset[str]]
_Triple = tuple[object, str, object]


@dataclass(frozen=True)
class Score:
    correct: int
    found: int
    gold: int

    @property
    def precision(self) -> float:
        return self.correct / self.found if self.found else 0.0

    @property
    def recall(self) -> float:
        return self.correct / self.gold if self.gold else 0.0

    @property
    def f(self) -> float:
        return 2 * self.correct / (self.found + self.gold) if self.correct else 0.0


@dataclass(frozen=True)
class Evaluation:
    classes: dict[str, Score]
    """By IRI. A class's instances include those of its subclasses."""
    instances: Score
    """Counting those found under the gold class, a superclass or a subclass."""
    exact: Score
    """Counting only those found under the gold class itself."""
    attributes: Score
    relations: Score

    @property
    def grade(self) -> str:
        """NECOW's "semantic potentiality", which goes by recall alone."""
        recall = self.instances.recall
        return "high" if recall >= HIGH_RECALL else "average" if recall > AVERAGE_RECALL else "low"


def compare(graph: GraphFile, gold: GraphFile, ontology: Ontology | None = None) -> Evaluation:
    """Score a graph against a gold graph.

    The class hierarchy is the ontology's, together with what the two files declare.
    """
    parents: dict[str, set[str]] = defaultdict(set)
    declared = {iri: cls.parents for iri, cls in ontology.classes.items()} if ontology else {}
    for hierarchy in (graph.parents, gold.parents, declared):
        for cls, direct in hierarchy.items():
            parents[cls] |= direct
    above = cache(partial(reachable, edges=parents))
    found, wanted = _instances(graph, above), _instances(gold, above)
    pairs = pair_up(found, wanted)
    correct = Counter(cls for one, other in pairs.items() for cls in one.classes & other.classes)
    in_graph, in_gold = (Counter(c for x in side for c in x.classes) for side in (found, wanted))
    stated = {cls for each in (*found, *wanted) for cls in each.types}
    inverses = {iri: p.inverses for iri, p in ontology.properties.items()} if ontology else {}
    values, links = _facts(found, pairs, inverses)
    gold_values, gold_links = _facts(wanted, {}, inverses)
    return Evaluation(
        {
            cls: Score(correct[cls], in_graph[cls], in_gold[cls])
            for cls in sorted(stated, key=lambda iri: (local_name(iri), iri))
        },
        Score(sum(are_in_line(*pair) for pair in pairs.items()), len(found), len(wanted)),
        Score(sum(are_alike(*pair) for pair in pairs.items()), len(found), len(wanted)),
        Score(len(values & gold_values), len(values), len(gold_values)),
        Score(len(links & gold_links), len(links), len(gold_links)),
    )


def _instances(graph: GraphFile, above: Above) -> list[Compared]:
    instances: dict[str, Compared] = {}
    for entity in graph.entities:
        instance = instances.setdefault(entity.iri, Compared(entity))
        instance.types.add(entity.type)
        instance.classes |= above(entity.type)
    for each in instances.values():
        each.types = {c for c in each.types if not any(above(c) < above(o) for o in each.types)}
    return list(instances.values())


def _facts(
    instances: list[Compared],
    in_gold: Mapping[Compared, Compared],
    inverses: Mapping[str, set[str]],
) -> tuple[set[_Triple], set[frozenset[_Triple]]]:
    """Return attributes and relations, about the gold instances where there are any.

    A relation and its inverse are one fact.
    """
    things = {each.entity.iri: in_gold.get(each, each) for each in instances}
    values: set[_Triple] = set()
    links: set[frozenset[_Triple]] = set()
    for instance in instances:
        subject = things[instance.entity.iri]
        values |= {(subject, prop, value) for prop, value in instance.values}
        for relation in (each for each in instance.entity.relations if each.property != SAME_AS):
            prop, target = relation.property, things[relation.target]
            backward = ((target, inverse, subject) for inverse in inverses.get(prop, ()))
            links.add(frozenset([(subject, prop, target), *backward]))
    return values, links
