"""Names that differ by a slip are found among many that begin alike."""

import random

from ontocrawl.graph.likenesses import Named, likenesses
from ontocrawl.ontology.model import Individual, Label


def test_two_slips_are_found_among_thousands_of_names_that_begin_alike():
    chance = random.Random(0)
    topics = ["".join(chance.choices("abcdefgh", k=12)) for _ in range(3000)]
    things = [Named([f"An introduction to {topic}"], False) for topic in topics]
    known = []
    for number, topic in enumerate(topics):
        slipped = list(topic)
        slipped[chance.randrange(12)] = "z"
        slipped.insert(chance.randrange(12), "y")
        label = Label(f"An introduction to {''.join(slipped)}")
        known.append(Individual(iri=str(number), labels=[label], types=set()))
    found = likenesses(things, known)
    assert all(entry in alike for entry, alike in zip(known, found, strict=True))
    assert sum(map(len, found)) < 3020


def test_names_with_other_numbers_are_not_alike():
    things = [Named([f"Research seminar {number}"], False) for number in range(100)]
    entry = Individual(iri="x", labels=[Label("Research seminr 17")], types=set())
    assert [n for n, alike in enumerate(likenesses(things, [entry])) if alike] == [17]
