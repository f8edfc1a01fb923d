"""A search's best answers as a table."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ontocrawl.forms.deepweb.answers import Answers
from ontocrawl.forms.deepweb.query import Condition
from ontocrawl.forms.deepweb.results import Reader
from ontocrawl.items import Entity

MAX_COLUMNS = 4


class AnswerRow(NamedTuple):
    entity: Entity
    score: float
    cells: list[str]


class AnswerTable(NamedTuple):
    headers: list[str]
    rows: list[AnswerRow]
    total: int


def tabulate(
    finished: list[Entity], answers: Answers, query: Sequence[Condition], reader: Reader, limit: int
) -> AnswerTable:
    """Tabulate the best answers: first the properties that were asked, then the best filled."""
    entities, properties = (
        {entity.iri: entity for entity in finished},
        reader.vocabulary.crop.properties,
    )
    ranked = [(entities[e.iri], score) for e, score in answers.ranked if e.iri in entities]
    filled = Counter(
        prop
        for entity, _ in ranked[:limit]
        for prop in sorted(
            {a.property for a in entity.attributes if a.value != entity.label}
            | {r.property for r in entity.relations}
        )
        if prop in properties
    )
    asked = [condition.prop.iri for condition in query if condition.prop.iri in filled]
    columns = list(dict.fromkeys([*asked, *(p for p, _ in filled.most_common())]))[:MAX_COLUMNS]
    rows = [
        AnswerRow(entity, score, [next(reader.values(entity, p, entities), "") for p in columns])
        for entity, score in ranked[:limit]
    ]
    return AnswerTable([properties[prop].name for prop in columns], rows, len(ranked))
