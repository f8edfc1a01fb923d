"""The ontology's terms as a prompt offers them."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from rdflib import RDFS, SKOS, Literal, URIRef

from ontocrawl.graph.advisor.questions import NONE
from ontocrawl.ontology.crop import Crop
from ontocrawl.ontology.model import Class, Property, Term, local_name
from ontocrawl.text.names import name_key
from ontocrawl.text.text import shortened, tidy

_DEFINING = SKOS.definition, URIRef("http://purl.obolibrary.org/obo/IAO_0000115"), RDFS.comment
_MAX_DEFINITION, _MIN_DEFINITION = 200, 40
_MAX_SYNONYMS = 4
_OPAQUE = re.compile(r"\d{3}")
_MARKUP = re.compile(r"<[^<>]*>|\[\[|\]\]|\\n")


def names_for(terms: Iterable[Term]) -> dict[str, str]:
    """Map each term's IRI to a word that no other term has."""
    names, taken = {}, Counter([NONE])
    for term in terms:
        name = term.labels[0].text if term.labels and _OPAQUE.search(term.name) else term.name
        name = re.sub(r"\W+", "_", name).strip("_") or "term"
        taken[name.casefold()] += 1
        names[term.iri] = name + f"~{taken[name.casefold()]}" * (taken[name.casefold()] > 1)
    return names


def class_lines(classes: Sequence[Class], crop: Crop, room: int) -> list[str]:
    names = names_for(classes)

    def head(cls: Class) -> str:
        above = next((names[iri] for iri in crop.lineage(cls.iri)[1:] if iri in names), "")
        return names[cls.iri] + f" (a kind of {above})" * bool(above)

    return _described(classes, names, list(map(head, classes)), crop, room)


def property_lines(properties: Sequence[Property], crop: Crop, room: int) -> list[str]:
    names = names_for(properties)

    def head(prop: Property) -> str:
        things = sorted({local_name(member) for union in prop.range for member in union})
        values = sorted({*map(local_name, prop.datatypes), *things[:3]} - {"string"})
        return names[prop.iri] + f" ({', '.join(values)})" * bool(values)

    return _described(properties, names, list(map(head, properties)), crop, room)


def _described(
    terms: Sequence[Term], names: dict[str, str], heads: list[str], crop: Crop, room: int
) -> list[str]:
    """Return a prompt's lines for some terms, with as much of each definition as fits."""
    share = min((room - sum(map(len, heads))) // (len(terms) or 1), _MAX_DEFINITION)
    if share < _MIN_DEFINITION:
        return [", ".join(heads if share >= 0 else names.values())]
    meanings = (shortened(_meaning(term, crop), share) for term in terms)
    return [f"- {head}{': ' * bool(x)}{x}" for head, x in zip(heads, meanings, strict=True)]


def _meaning(term: Term, crop: Crop) -> str:
    graph, own = crop.ontology.graph, name_key(term.name)
    said = (x for kind in _DEFINING for x in sorted(graph.objects(URIRef(term.iri), kind), key=str))
    texts = sorted(said, key=lambda x: isinstance(x, Literal) and (x.language or "en")[:2] != "en")
    labels = sorted(term.labels, key=lambda x: (x.language not in ("", "en"), not x.preferred))
    others = list({name_key(x.text): x.text for x in labels if name_key(x.text) != own}.values())
    synonyms = f"Also: {', '.join(others[:_MAX_SYNONYMS])}" * bool(others)
    return tidy(" ".join((*(_MARKUP.sub(" ", str(x)) for x in texts[:1]), synonyms)))
