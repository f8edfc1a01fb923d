"""What in a crop would match poorly, and what to do about it."""

from collections import defaultdict

from rdflib import URIRef

from ontocrawl.ontology.crop import Crop
from ontocrawl.ontology.model import Term
from ontocrawl.text.text import plain
from ontocrawl.text.values import READABLE, XSD
from ontocrawl.text.vocabulary import LARGE_CROP

_MAX_LABEL_WORDS = 3


def advice(crop: Crop) -> dict[str, list[str]]:
    """Return each problem, with the names of the terms that have it."""
    terms: list[Term] = [*crop.classes.values(), *crop.properties.values()]
    graph = crop.ontology.graph
    owners = defaultdict(set)
    for cls in crop.classes.values():
        for label in cls.labels:
            owners[plain(label.text)].add(cls.name)
    problems = {
        "These have no words to match; give them an rdfs:label": [
            term.name for term in terms if not term.labels
        ],
        "These have only long labels, which sites seldom use; add a short skos:altLabel": [
            term.name
            for term in terms
            if term.labels and all(x.text.count(" ") >= _MAX_LABEL_WORDS for x in term.labels)
        ],
        "These labels name several classes, and cannot tell them apart": [
            f'"{text}" ({", ".join(sorted(names))})'
            for text, names in owners.items()
            if len(names) > 1
        ],
        "These have a range that no value can be read as; is it misspelt?": [
            f"{prop.name} (xsd:{kind.removeprefix(XSD)})"
            for prop in crop.properties.values()
            for kind in sorted(prop.datatypes)
            if kind.startswith(XSD) and kind.removeprefix(XSD) not in READABLE
        ],
        "These are used as classes but never declared; are they misspelt?": [
            cls.name for cls in crop.classes.values() if (URIRef(cls.iri), None, None) not in graph
        ],
        "So many classes compete for a site's words; choose from these with --classes": [
            crop.classes[root].name
            for root in crop.children[None]
            if len(crop.classes) > LARGE_CROP
        ],
    }
    return {problem: names for problem, names in problems.items() if names}
