"""Precision, recall and F of a graph against a gold graph, and NECOW's grade."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache, partial

from ontocrawl.graph.literals import comparable
from ontocrawl.graph.reading import BLANK, GraphFile
from ontocrawl.items import SAME_AS, Entity
from ontocrawl.ontology.model import Ontology, local_name, reachable
from ontocrawl.text.names import name_key, without_titles

HIGH_RECALL = 0.70
AVERAGE_RECALL = 0.40
Above = Callable[[str], frozenset[str]]
Fact = tuple[object, str, object]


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


@dataclass(eq=False)
class _Instance:
    entity: Entity
    types: set[str] = field(default_factory=set)
    """The most specific of those stated."""
    classes: set[str] = field(default_factory=set)


def compare(graph: GraphFile, gold: GraphFile, ontology: Ontology | None = None) -> Evaluation:
    """The class hierarchy is the ontology's, together with what the two files declare."""
    parents: dict[str, set[str]] = defaultdict(set)
    declared = {iri: cls.parents for iri, cls in ontology.classes.items()} if ontology else {}
    for hierarchy in (graph.parents, gold.parents, declared):
        for cls, direct in hierarchy.items():
            parents[cls] |= direct
    above = cache(partial(reachable, edges=parents))
    found, wanted = _instances(graph, above), _instances(gold, above)
    pairs = _match(found, wanted)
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
        Score(sum(_are_in_line(*pair) for pair in pairs.items()), len(found), len(wanted)),
        Score(sum(_are_alike(*pair) for pair in pairs.items()), len(found), len(wanted)),
        Score(len(values & gold_values), len(values), len(gold_values)),
        Score(len(links & gold_links), len(links), len(gold_links)),
    )


def _instances(graph: GraphFile, above: Above) -> list[_Instance]:
    instances: dict[str, _Instance] = {}
    for entity in graph.entities:
        instance = instances.setdefault(entity.iri, _Instance(entity))
        instance.types.add(entity.type)
        instance.classes |= above(entity.type)
    for each in instances.values():
        each.types = {c for c in each.types if not any(above(c) < above(o) for o in each.types)}
    return list(instances.values())


def _are_in_line(one: _Instance, other: _Instance) -> bool:
    return bool(one.types & other.classes or other.types & one.classes)


def _are_alike(one: _Instance, other: _Instance) -> bool:
    return bool(one.types & other.classes and other.types & one.classes)


def _match(found: list[_Instance], gold: list[_Instance]) -> dict[_Instance, _Instance]:
    """One to one, so a duplicate is an error. Of namesakes, the most alike are paired first."""
    by_iri = {each.entity.iri: each for each in gold}
    pairs = {each: by_iri[each.entity.iri] for each in found if each.entity.iri in by_iri}
    taken = set(pairs.values())
    by_name: dict[str, list[_Instance]] = defaultdict(list)
    for each in gold:
        for key in _names(each.entity):
            by_name[key].append(each)
    candidates = [
        (one, other)
        for one in found
        for key in ([] if one in pairs else _names(one.entity))
        for other in by_name[key]
        if one.classes & other.classes
    ]
    for one, other in sorted(candidates, key=lambda pair: _likeness(*pair), reverse=True):
        if one not in pairs and other not in taken:
            pairs[one] = other
            taken.add(other)
    _match_parts(pairs, found, by_iri)
    return pairs


def _match_parts(
    pairs: dict[_Instance, _Instance], found: list[_Instance], gold: Mapping[str, _Instance]
) -> None:
    """A gold instance without a name, such as an offer, is found through its owner."""
    by_iri, taken = {each.entity.iri: each for each in found}, set(pairs.values())
    for owner, gold_owner in (waiting := list(pairs.items())):
        nameless = [r for r in gold_owner.entity.relations if not gold[r.target].entity.label]
        candidates = [
            (by_iri[link.target], gold[wanted.target])
            for wanted in nameless
            for link in owner.entity.relations
            if link.property == wanted.property
        ]
        for one, other in sorted(candidates, key=lambda pair: _likeness(*pair), reverse=True):
            if one not in pairs and other not in taken:
                pairs[one] = other
                taken.add(other)
                waiting.append((one, other))


def _names(entity: Entity) -> list[str]:
    label = entity.label or ("" if entity.iri.startswith(BLANK) else local_name(entity.iri))
    return sorted({name_key(without_titles(name)) for name in (label, *entity.alt_labels)} - {""})


def _likeness(one: _Instance, other: _Instance) -> tuple[bool, bool, int, bool]:
    same_label = name_key(one.entity.label) == name_key(other.entity.label)
    shared = len(_values(one.entity) & _values(other.entity))
    return _are_in_line(one, other), same_label, shared, _are_alike(one, other)


def _values(entity: Entity) -> set[tuple[str, str]]:
    return {(a.property, comparable(a)) for a in entity.attributes if a.property != SAME_AS}


def _facts(
    instances: list[_Instance],
    in_gold: Mapping[_Instance, _Instance],
    inverses: Mapping[str, set[str]],
) -> tuple[set[Fact], set[frozenset[Fact]]]:
    """Attributes and relations, about the gold instances where there are any.

    A relation and its inverse are one fact.
    """
    things = {each.entity.iri: in_gold.get(each, each) for each in instances}
    values: set[Fact] = set()
    links: set[frozenset[Fact]] = set()
    for entity in (each.entity for each in instances):
        subject = things[entity.iri]
        values |= {(subject, prop, value) for prop, value in _values(entity)}
        for relation in (each for each in entity.relations if each.property != SAME_AS):
            prop, target = relation.property, things[relation.target]
            backward = ((target, inverse, subject) for inverse in inverses.get(prop, ()))
            links.add(frozenset([(subject, prop, target), *backward]))
    return values, links
