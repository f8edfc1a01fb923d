"""Evidence across a user's pipelines, which may rebuild, change or add statements."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from ontocrawl.graph.corrections import statements_of, value_of
from ontocrawl.items import IRI, LABEL, TYPE, Attribute, Entity, Evidence, Relation, now


class Ledger:
    """A record of what was decided before the pipelines ran."""

    def __init__(self, entities: Iterable[Entity]) -> None:
        self._statements: dict[tuple[str, str, str], dict[str, tuple[Evidence, ...]]] = {}
        self._grounds: dict[str, list[Attribute]] = {}
        self._by_looks: dict[tuple[str, ...], list[str]] = defaultdict(list)
        self._quotes: set[str] = set()
        for entity in entities:
            self._grounds[entity.iri] = list(map(replace, entity.grounds))
            self._by_looks[entity.label, *entity.sources].append(entity.iri)
            for each in statements_of(entity):
                claim = entity.iri, each.property, value_of(each)
                self._statements.setdefault(claim, {})[each.source] = each.evidence
                self._quotes.add(each.quote)

    def settle(self, entities: Sequence[Entity]) -> None:
        """Give back its evidence to what is unchanged, and credit the pipelines with the rest."""
        changed = (Evidence("pipeline", time=now()),)
        former = {entity.iri: self._former_iri(entity) for entity in entities}
        for entity in entities:
            iri = former[entity.iri]
            # Copies, since a pipeline may have given one object to several entities.
            entity.attributes = list(map(replace, entity.attributes))
            entity.relations = list(map(replace, entity.relations))
            for each in statements_of(entity):
                value = value_of(each)
                value = former.get(value, value) if isinstance(each, Relation) else value
                by_page = self._statements.get((iri, each.property, value), {})
                each.evidence = by_page.get(each.source, next(iter(by_page.values()), changed))
                if not by_page and each.quote in self._quotes:  # it would show what was masked
                    each.quote = ""
            names = (Attribute(LABEL, name) for name in (entity.label, *entity.alt_labels))
            earlier, entity.grounds = self._grounds.get(iri, ()), []
            for claimed in (Attribute(TYPE, entity.type, IRI), *names):
                same = [
                    x for x in earlier if (x.property, x.value) == (claimed.property, claimed.value)
                ]
                entity.grounds += same or [replace(claimed, evidence=changed)]

    def _former_iri(self, entity: Entity) -> str:
        """Return an entity's IRI before the pipelines, found by name and pages if it changed."""
        alike = self._by_looks.get((entity.label, *entity.sources), ())
        return alike[0] if entity.iri not in self._grounds and len(alike) == 1 else entity.iri
