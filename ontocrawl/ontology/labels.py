"""The words by which a term may appear on a page."""

import re
from collections.abc import Iterator
from dataclasses import replace

from rdflib import DC, DCTERMS, FOAF, RDFS, SKOS, Graph, Literal, URIRef
from rdflib.term import Node

from ontocrawl.ontology.model import Label, local_name

_OBO = "http://www.geneontology.org/formats/oboInOwl#"
_XL = "http://www.w3.org/2008/05/skos-xl#"
_PREFERRED = (RDFS.label, SKOS.prefLabel)
_OTHER = (SKOS.altLabel, SKOS.hiddenLabel, URIRef(_OBO + "hasExactSynonym"))
_NAMES = (
    FOAF.name,
    DCTERMS.title,
    DC.title,
    URIRef("https://schema.org/name"),
    URIRef("http://schema.org/name"),
)
_OPAQUE = re.compile(r"\d{3}|^[A-Za-z]?\d+$")


def spell_out(name: str) -> str:
    """`hasISBNNumber` and `has_ISBN_number` as "has ISBN number"."""
    letters = []
    for before, letter, after in zip(" " + name, name, name[1:] + " ", strict=False):
        if letter.isupper() and (before.islower() or (before.isupper() and after.islower())):
            letters.append(" ")
        letters.append(" " if letter == "_" else letter)
    words = "".join(letters).split()
    return " ".join(word if word.isupper() else word.lower() for word in words)


def term_labels(graph: Graph, term: Node) -> list[Label]:
    """A class's or property's labels. Its local name is one too, unless that is a code."""
    labels = _stated(graph, term, _PREFERRED)
    # Some labels are identifiers, as "givenName" is; "LinkedIn" is a word.
    is_identifier = [
        x.text == local_name(str(term)) or x.text[0].islower() or "_" in x.text for x in labels
    ]
    labels = [
        replace(label, text=spell_out(label.text)) if spelt and " " not in label.text else label
        for label, spelt in zip(labels, is_identifier, strict=True)
    ]
    name = local_name(str(term))
    known = {label.text.casefold() for label in labels}
    if not _OPAQUE.search(name) and spell_out(name).casefold() not in known:
        labels.append(Label(spell_out(name), preferred=not labels))
    return labels


def individual_labels(graph: Graph, term: Node) -> list[Label]:
    name = local_name(str(term))
    unnamed = [] if _OPAQUE.search(name) else [Label(spell_out(name))]
    return _stated(graph, term, _PREFERRED + _NAMES) or unnamed


def _texts(graph: Graph, term: Node) -> Iterator[tuple[Node, Node]]:
    """With SKOS-XL's labels as plain ones."""
    for predicate, value in graph.predicate_objects(term):
        if str(predicate).startswith(_XL):
            plain = URIRef(str(predicate).replace(_XL, str(SKOS)))
            yield from ((plain, text) for text in graph.objects(value, URIRef(_XL + "literalForm")))
        else:
            yield predicate, value


def _stated(graph: Graph, term: Node, preferred: tuple[URIRef, ...]) -> list[Label]:
    labels = {
        Label(text, (value.language or "").partition("-")[0].lower(), predicate in preferred)
        for predicate, value in _texts(graph, term)
        if isinstance(value, Literal) and (predicate in preferred or predicate in _OTHER)
        if (text := " ".join(value.split()))
    }
    return sorted(labels, key=lambda x: (not x.preferred, x.language != "en", x.language, x.text))
