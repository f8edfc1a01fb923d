"""The words by which a term may appear on a page."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from rdflib import DC, DCTERMS, FOAF, RDFS, SKOS, Graph, Literal, URIRef
from rdflib.term import Node

from ontocrawl.ontology.model import Label, local_name

_OBO = "http://www.geneontology.org/formats/oboInOwl#"
SKOS_XL = "http://www.w3.org/2008/05/skos-xl#"
_PREFERRED = (RDFS.label, SKOS.prefLabel)
OTHER_NAMING = (SKOS.altLabel, SKOS.hiddenLabel, URIRef(_OBO + "hasExactSynonym"))
NAMING = (
    *_PREFERRED,
    FOAF.name,
    DCTERMS.title,
    DC.title,
    URIRef("https://schema.org/name"),
    URIRef("http://schema.org/name"),
)
_OPAQUE = re.compile(r"\d{3}|^[A-Za-z]?\d+$")


def spell_out(name: str) -> str:
    """Split a name into words: `hasISBNNumber` and `has_ISBN_number` give "has ISBN number"."""
    letters = []
    for before, letter, after in zip(" " + name, name, name[1:] + " ", strict=False):
        if letter.isupper() and (before.islower() or (before.isupper() and after.islower())):
            letters.append(" ")
        letters.append(" " if letter == "_" else letter)
    words = "".join(letters).split()
    return " ".join(word if word.isupper() else word.lower() for word in words)


def term_labels(graph: Graph, term: Node) -> list[Label]:
    """Return a class's or property's labels. Its local name is one too, unless that is a code."""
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
    return _stated(graph, term, NAMING) or named_after(str(term))


def named_after(iri: str) -> list[Label]:
    """Return an instance's local name as its label, unless that is a code."""
    return [] if _OPAQUE.search(name := local_name(iri)) else [Label(spell_out(name))]


def _texts(graph: Graph, term: Node) -> Iterator[tuple[Node, Node]]:
    """Yield a term's predicates and objects, with SKOS-XL's labels as plain ones."""
    for predicate, value in graph.predicate_objects(term):
        if str(predicate).startswith(SKOS_XL):
            plain = URIRef(str(predicate).replace(SKOS_XL, str(SKOS)))
            yield from (
                (plain, text) for text in graph.objects(value, URIRef(SKOS_XL + "literalForm"))
            )
        else:
            yield predicate, value


def _stated(graph: Graph, term: Node, preferred: tuple[URIRef, ...]) -> list[Label]:
    labels = {
        Label(text, (value.language or "").partition("-")[0].lower(), predicate in preferred)
        for predicate, value in _texts(graph, term)
        if isinstance(value, Literal) and (predicate in preferred or predicate in OTHER_NAMING)
        if (text := " ".join(value.split()))
    }
    return in_order(labels)


def in_order(labels: Iterable[Label]) -> list[Label]:
    return sorted(labels, key=lambda x: (not x.preferred, x.language != "en", x.language, x.text))
