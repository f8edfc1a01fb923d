"""Rank the answers of all sources together (Dong et al., RSEM and equation 7)."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

from ontocrawl.items import Entity
from ontocrawl.text.text import plain

Vector = Counter[str]


def quality(filled: int, possible: int, similarity: float) -> float:
    """Score how complete a record is, and how like the domain (equation 7)."""
    return filled / possible + similarity


def cosine(record: Vector, domain: Vector, domain_length: float) -> float:
    length = math.hypot(*record.values()) * domain_length
    return sum(count * domain[word] for word, count in record.items()) / length if length else 0.0


def rank(
    answers: Sequence[Entity], entities: Mapping[str, Entity], possible: int
) -> list[tuple[Entity, float]]:
    """Score the answers, best first. The ontology has `possible` properties for them."""
    vectors = [_words(answer, entities) for answer in answers]
    domain: Vector = Counter(word for vector in vectors for word in vector)
    length = math.hypot(*domain.values())
    scored = []
    for answer, vector in zip(answers, vectors, strict=True):
        filled = {a.property for a in answer.attributes} | {r.property for r in answer.relations}
        similarity = cosine(vector, domain, length)
        scored.append((answer, quality(min(len(filled), possible), possible or 1, similarity)))
    return sorted(scored, key=lambda pair: (-pair[1], pair[0].label, pair[0].iri))


def _words(answer: Entity, entities: Mapping[str, Entity]) -> Vector:
    related = (entities[r.target].label for r in answer.relations if r.target in entities)
    texts = {answer.label, *related, *(a.value for a in answer.attributes if a.datatype is None)}
    return Counter(word for text in texts for word in plain(text).split())
