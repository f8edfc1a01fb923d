"""Write OB´ in any RDF syntax without holding it in memory."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, count
from tempfile import TemporaryFile
from typing import IO
from urllib.parse import quote

import pyoxigraph as ox
from rdflib import OWL, PROV, RDF, RDFS, SKOS, XSD, BNode, Literal
from rdflib.term import Node

from ontocrawl.errors import StorageError
from ontocrawl.graph.provenance import PREFIXES, Provenance
from ontocrawl.items import IRI, LABEL, REVIEW, TYPE, Attribute, Entity, Relation
from ontocrawl.ontology.crop import Crop
from ontocrawl.ontology.declarations import declarations

FORMATS = {
    "ttl": ox.RdfFormat.TURTLE,
    "nt": ox.RdfFormat.N_TRIPLES,
    "nq": ox.RdfFormat.N_QUADS,
    "trig": ox.RdfFormat.TRIG,
    "jsonld": ox.RdfFormat.JSON_LD,
    "rdf": ox.RdfFormat.RDF_XML,
    "owl": ox.RdfFormat.RDF_XML,
}
LANGUAGE = "@"
"""Before a language tag that stands in the place of an attribute's datatype."""
_PREFIXES = {"owl": OWL, "prov": PROV, "rdf": RDF, "rdfs": RDFS, "skos": SKOS, "xsd": XSD}
_TYPE, _LABEL, _ALT_LABEL, _SOURCE = (
    ox.NamedNode(iri) for iri in (RDF.type, RDFS.label, SKOS.altLabel, PROV.wasDerivedFrom)
)
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_NOT_IN_IRI = re.compile(r"[^\w\-.~:/?#@!$&'()*+,;=%]|%(?![0-9A-Fa-f]{2})")
_XML_NAME_AT_END = re.compile(r"[^\W\d][\w.-]*$")
_PREFIX_NAME = re.compile(r"([A-Za-z][\w-]*)?")


class RdfWriter:
    """Writes entities as RDF.

    Entities are pushed and pyoxigraph's writers pull; a temporary file joins the two.
    """

    def __init__(
        self, file: IO[bytes], extension: str, crops: Sequence[Crop], *, evidence: bool = False
    ) -> None:
        self._file, self._format = file, FORMATS[extension]
        self._spool = TemporaryFile()  # noqa: SIM115 - closed by finish
        self._prefixes = (PREFIXES if evidence else {}) | prefixes_of(crops)
        self._provenance = Provenance() if evidence else None
        triples: dict[tuple[Node, Node, Node], None] = {}
        for crop in crops:
            triples |= dict.fromkeys(declarations(crop))
        header = ox.Quad(ox.BlankNode("graph"), _TYPE, ox.NamedNode(OWL.Ontology))
        self._write([header, *(ox.Quad(*map(_term, triple)) for triple in triples)])  # type: ignore[arg-type]
        self._write(list(Provenance.declarations()) if evidence else [])

    def add(self, entity: Entity) -> None:
        named = self._format.supports_datasets and self._format != ox.RdfFormat.JSON_LD
        self._write(list(dict.fromkeys(quads_of(entity, named=named))))
        if self._provenance:
            self._write(list(_evidence_of(entity, self._provenance)))

    def finish(self) -> None:
        with self._spool:
            self._spool.seek(0)
            quads = ox.parse(self._spool, ox.RdfFormat.N_QUADS, lenient=True)
            ox.serialize(quads, self._file, self._format, prefixes=self._prefixes)
        self._file.write(b"\n" if self._format in (FORMATS["rdf"], FORMATS["jsonld"]) else b"")

    def _write(self, quads: list[ox.Quad]) -> None:
        if self._format == ox.RdfFormat.RDF_XML:
            for iri in {quad.predicate.value for quad in quads}:
                if not _XML_NAME_AT_END.search(iri):
                    raise StorageError(f"RDF/XML cannot name the property {iri}; use .ttl instead")
        self._spool.write(ox.serialize(quads, format=ox.RdfFormat.N_QUADS) or b"")


def quads_of(entity: Entity, *, named: bool) -> Iterator[ox.Quad]:
    """Yield an entity's statements; if `named`, each in the graph of its page."""
    subject, first = _iri(entity.iri), next(iter(entity.sources), "")

    def quad(predicate: ox.NamedNode, value: ox.NamedNode | ox.Literal, page: str) -> ox.Quad:
        graph = _iri(page or first) if named and (page or first) else None
        return ox.Quad(subject, predicate, value, graph)

    yield quad(_TYPE, _iri(entity.type), first)
    yield quad(_LABEL, _text(entity.label), first)
    for name in entity.alt_labels:
        yield quad(_ALT_LABEL, _text(name), first)
    for statements in (entity.attributes, entity.relations):
        for each in statements:
            yield quad(_iri(each.property), _value(each), each.source)
    for page in entity.sources:
        yield quad(_SOURCE, _iri(page), page)


def _evidence_of(entity: Entity, provenance: Provenance) -> Iterator[ox.Quad]:
    """Yield an entity's evidence, in the default graph so that one query fits every syntax."""
    subject, seen = _iri(entity.iri), set()
    stated: list[Attribute | Relation] = [*_grounds_of(entity), *entity.attributes]
    for each in stated + list(entity.relations):
        triple = ox.Triple(subject, _iri(each.property), _value(each))
        page = _iri(each.source) if each.source not in ("", REVIEW) else None
        for evidence in each.evidence or [None]:
            if (key := (triple, page, evidence and (evidence.by, evidence.name))) not in seen:
                seen.add(key)
                words = _text(each.quote) if each.quote else None
                yield from provenance.of(triple, page, words, evidence)


def _grounds_of(entity: Entity) -> Iterator[Attribute]:
    """Yield the evidence for an entity's present class and names, on its present pages."""
    first, pages = next(iter(entity.sources), ""), {*entity.sources, "", REVIEW}
    claims = [(TYPE, TYPE, entity.type), (LABEL, LABEL, entity.label)]
    claims += [(_ALT_LABEL.value, LABEL, name) for name in entity.alt_labels]
    for prop, kind, value in claims:
        own = [x for x in entity.grounds if (x.property, x.value) == (kind, value)]
        for each in own or [Attribute(kind, value, IRI if kind == TYPE else None, first)]:
            yield replace(each, property=prop, source=each.source * (each.source in pages))


def _value(statement: Attribute | Relation) -> ox.NamedNode | ox.Literal:
    if isinstance(statement, Relation):
        return _iri(statement.target)
    value, datatype = statement.value, statement.datatype
    return _iri(value) if datatype == IRI else _text(value, datatype)


def prefixes_of(crops: Iterable[Crop]) -> dict[str, str]:
    """Return the usual prefixes, and one for each ontology's own terms."""
    prefixes = {prefix: str(namespace) for prefix, namespace in _PREFIXES.items()}
    for crop in crops:
        terms = (*crop.classes, *crop.properties)
        declared = sorted(crop.ontology.graph.namespaces())
        for prefix, namespace in (*declared, (_prefix_for(own := crop.ontology.identity), own)):
            is_new = str(namespace) not in prefixes.values() and _PREFIX_NAME.fullmatch(prefix)
            if is_new and any(iri.startswith(namespace) for iri in terms):
                stem = _prefix_for(namespace) if prefix in prefixes else prefix
                names = chain([stem], (f"{stem}{number}" for number in count(2)))
                prefixes[next(x for x in names if x not in prefixes)] = _iri(namespace).value
    return prefixes


def _prefix_for(namespace: str) -> str:
    return str(["ns", *re.findall("[a-z]{2,}", namespace.lower())][-1])


def _term(node: Node) -> ox.NamedNode | ox.BlankNode | ox.Literal:
    if isinstance(node, Literal) and node.language:
        return ox.Literal(_text(node).value, language=node.language)
    if isinstance(node, Literal):
        return _text(node, node.datatype)
    return ox.BlankNode(str(node)) if isinstance(node, BNode) else _iri(str(node))


def _iri(text: str) -> ox.NamedNode:
    try:
        return ox.NamedNode(text)
    except ValueError:
        address, mark, fragment = _NOT_IN_IRI.sub(_escaped, text).partition("#")
    try:
        return ox.NamedNode(address + mark + fragment.replace("#", "%23"))
    except ValueError as error:
        raise StorageError(f"{text!r} cannot be written as an IRI: {error}") from None


def _escaped(match: re.Match[str]) -> str:
    return quote(match[0], safe="", errors="replace")


def _text(value: object, datatype: str | None = None) -> ox.Literal:
    """Make a literal of what XML can hold, so that every syntax gives the same graph."""
    if not (text := str(value)).isprintable():
        text = _NOT_IN_XML.sub("", re.sub("\r\n?", "\n", text))
    if datatype and datatype.startswith(LANGUAGE):
        return ox.Literal(text, language=datatype.removeprefix(LANGUAGE))
    return ox.Literal(text, datatype=_iri(datatype) if datatype else None)
