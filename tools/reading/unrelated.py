"""Small ontologies about subjects that no site of a corpus is likely to have."""

import random

import sites

SUBJECTS = {
    "Mineral": ["hardness", "crystal system", "streak"],
    "Volcano": ["elevation", "last eruption"],
    "Spacecraft": ["launch date", "mass", "orbit"],
    "Aircraft": ["wingspan", "range"],
    "Disease": ["symptom", "incubation period"],
    "Wine": ["vintage", "grape", "price"],
    "Lighthouse": ["height", "address"],
    "Coin": ["denomination", "mint", "year"],
    "Beetle": ["habitat", "description"],
    "Locomotive": ["gauge", "top speed"],
    "Auction": ["start date", "reserve"],
    "Mortgage": ["interest rate", "term"],
    "Glacier": ["area", "country"],
    "Regiment": ["garrison", "motto"],
    "Vaccine": ["dose", "manufacturer"],
    "Opera": ["libretto", "premiere"],
}


def unrelated_ontology(seed: str) -> str:
    """In Turtle."""
    rng = random.Random(seed)
    turtle = sites.PREFIXES
    for cls in rng.sample(sorted(SUBJECTS), rng.choice([1, 2, 3, 5])):
        turtle += sites.classes(cls)
        for number, label in enumerate(SUBJECTS[cls]):
            turtle += sites.attribute(
                f"{cls.lower()}{number}", cls, "string", f'rdfs:label "{label}"'
            )
    return turtle
