"""Leave out the statements with which a graph would contradict its ontology."""

from collections import defaultdict
from dataclasses import replace
from functools import cache, partial
from itertools import product

from ontocrawl.graph.corrections import Claim
from ontocrawl.graph.literals import STRING, comparable, typed
from ontocrawl.graph.schema import JointSchema
from ontocrawl.items import IRI, Attribute, Entity, Relation
from ontocrawl.ontology.model import Property, Union, local_name
from ontocrawl.text.values import within_limits


def make_consistent(entities: list[Entity], schema: JointSchema) -> list[str]:
    """Drop the statements that contradict the ontology, and return what was dropped and why.

    Of rival statements the first stays.
    """
    checker = _Checker(entities, schema)
    for entity in entities:
        entity.attributes = [a for each in entity.attributes if (a := checker.value(entity, each))]
        entity.relations = [each for each in entity.relations if checker.relation(entity, each)]
    return list(dict.fromkeys(checker.left_out))


class _Checker:
    def __init__(self, entities: list[Entity], schema: JointSchema) -> None:
        self._schema = schema
        self._entities = {entity.iri: entity for entity in entities}
        self._classes: dict[str, set[Union]] = defaultdict(set)
        """Each entity's class, and those that the domains and ranges of its statements imply."""
        for entity in entities:
            self._classes[entity.iri].add(frozenset([entity.type]))
        self._only_value: dict[tuple[str, str], str] = {}
        self._only_subject: dict[tuple[str, str], str] = {}
        self._limited = {
            prop.iri
            for prop in schema.properties.values()
            if prop.functional or prop.single_on or prop.inverse_functional
        }
        """The properties whose statements can be rivals."""
        self._exclude = cache(partial(_exclude_each_other, schema))
        self.left_out: list[str] = []

    def value(self, entity: Entity, attribute: Attribute) -> Attribute | None:
        if not (prop := self._schema.properties.get(attribute.property)):
            return attribute
        if fitting := _in_range(attribute, prop):
            is_limited = prop.iri in self._limited
            claims = [(entity.iri, prop.iri, comparable(fitting))] if is_limited else []
            if not (problem := self._admit(claims, [(entity.iri, u) for u in prop.domain])):
                return fitting
        else:
            problem = "it is outside the property's range"
        self._leave_out(entity, prop, attribute.value, problem)
        return None

    def relation(self, entity: Entity, relation: Relation) -> bool:
        if not (prop := self._schema.properties.get(relation.property)):
            return True
        subject, target, above = entity.iri, relation.target, self._schema.above(entity.type)
        claims = [(subject, prop.iri, target), *((target, p, subject) for p in prop.inverses)]
        claims = [claim for claim in claims if claim[1] in self._limited]
        ranges = [*prop.range, *(union for cls, union in prop.only.items() if cls in above)]
        needs = [*((subject, u) for u in prop.domain), *((target, u) for u in ranges)]
        problem = self._admit(claims, needs) if prop.takes_things else "the property takes literals"
        if problem:
            name = self._entities[target].label if target in self._entities else target
            self._leave_out(entity, prop, name, problem)
        return not problem

    def _admit(self, claims: list[Claim], needs: list[tuple[str, Union]]) -> str:
        """Admit statements and the classes that they imply, or return why they cannot hold."""
        for iri, union in needs:
            for held in self._classes[iri]:
                if self._exclude(union, held):
                    return "the property's domain or range rules it out"
        if claims and (problem := self._reserve(claims)):
            return problem
        for iri, union in needs:
            self._classes[iri].add(union)
        return ""

    def _reserve(self, claims: list[Claim]) -> str:
        """Give these statements the places that only one can have, or return why not."""
        schema = self._schema
        values = {
            (subject, prop): value
            for subject, prop, value in claims
            if subject in self._entities and schema.is_single(prop, self._entities[subject].type)
        }
        subjects = {(p, value): s for s, p, value in claims if schema.is_inverse_functional(p)}
        if any(self._only_value.get(key, value) != value for key, value in values.items()):
            return "only one value is allowed, and another was kept"
        if any(self._only_subject.get(key, iri) != iri for key, iri in subjects.items()):
            return "that value identifies another thing"
        self._only_value |= values
        self._only_subject |= subjects
        return ""

    def _leave_out(self, entity: Entity, prop: Property, value: str, why: str) -> None:
        self.left_out.append(f'{entity.label}: left out {local_name(prop.iri)} "{value}": {why}')


def _exclude_each_other(schema: JointSchema, one: Union, other: Union) -> bool:
    return all(schema.are_disjoint(*pair) for pair in product(one, other))


def _in_range(attribute: Attribute, prop: Property) -> Attribute | None:
    if attribute.datatype == IRI and prop.takes_things:
        return attribute
    # rdfs:Literal, which takes any type, is held as a string.
    if STRING in prop.datatypes or attribute.datatype in prop.datatypes:
        return attribute if within_limits(attribute.value, prop) is not None else None
    read = typed(attribute.value, prop, "en")
    return read and replace(attribute, value=read.value, datatype=read.datatype)
