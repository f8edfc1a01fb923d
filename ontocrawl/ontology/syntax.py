"""Turn an ontology document into triples, whatever its syntax and whatever its file is called."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import pyoxigraph as ox
from lxml import etree
from rdflib import OWL, RDF, RDFS, XSD, BNode, Graph, Literal, URIRef
from rdflib.term import Node

from ontocrawl.errors import InputError

MAX_BYTES = 200 * 2**20
_OWL_XML_ROOT = "{http://www.w3.org/2002/07/owl#}Ontology"
# N-Triples starts with "<" too, but no IRI holds a space.
_XML = re.compile(r"\s*<(\?xml|!|[\w:.-]+\s|html>)", re.IGNORECASE)
_HTML = re.compile(r"<(!doctype\s+)?html[\s>]", re.IGNORECASE)
_JSON = re.compile(r'\s*(\[\s*)?\{\s*["}]')
_LANGUAGE_TAG = re.compile(r"[a-z]{2,8}(-[a-z0-9]{2,8})*(-x(-[a-z0-9]{1,8})+)?", re.IGNORECASE)
_FUNCTIONAL = re.compile(r"(\s*#.*\n)*\s*(Prefix|Ontology)\s*\(")
_MANCHESTER = re.compile(r"(\s*#.*\n)*\s*(Prefix|Ontology):\s")
_PREFIX = re.compile(r"^[ \t]*Prefix:\s+([\w.-]*):\s*<([^>]*)>", re.MULTILINE)
_OWN_PREFIXES = {"rdf": str(RDF), "rdfs": str(RDFS), "xsd": str(XSD), "owl": str(OWL)}
"""Manchester syntax has them without a declaration."""


def parse(content: bytes, name: str, base: str) -> Graph:
    """Read a document's triples and prefixes. Nothing is fetched, not even a JSON-LD context."""
    graph, term = Graph(bind_namespaces="none"), cache(_term)
    with _reading(content, name, base) as (parser, prefixes):
        graph.addN((term(q.subject), term(q.predicate), term(q.object), graph) for q in parser)
    for prefix, namespace in (prefixes | parser.prefixes).items():
        graph.bind(prefix, namespace)
    return graph


def quads_in(content: bytes, name: str, base: str) -> Iterator[ox.Quad]:
    """Yield a document's quads one by one, for one that is too long to be held as a graph."""
    with _reading(content, name, base) as (parser, _):
        yield from parser


@contextmanager
def _reading(
    content: bytes, name: str, base: str
) -> Iterator[tuple[ox.QuadParser, dict[str, str]]]:
    try:
        text, syntax, prefixes = _as_rdf(content)
        syntax = ox.RdfFormat.N_QUADS if name.lower().endswith(".nq") else syntax
        yield ox.parse(text, syntax, base_iri=base, rename_blank_nodes=True, lenient=True), prefixes
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(f"cannot read {name}: line {line} is not UTF-8; save it so") from None
    except (SyntaxError, ValueError) as error:
        raise syntax_error(name, error) from None


def syntax_error(name: str, error: Exception) -> InputError:
    is_remote = "LoadDocumentCallback" in str(error)
    cause = "its @context must be in the file; it is never downloaded" if is_remote else error
    return InputError(f"cannot read {name}: {cause}")


def _as_rdf(content: bytes) -> tuple[str, ox.RdfFormat, dict[str, str]]:
    encoding = json.detect_encoding(content)
    start = content[:65536].decode(encoding, "ignore")
    if not _XML.match(start):
        text = content.decode(encoding)
        if _FUNCTIONAL.match(start):
            return _from_owl(text, "ofn"), ox.RdfFormat.RDF_XML, {}
        if _MANCHESTER.match(start):
            prefixes = _OWN_PREFIXES | dict(_PREFIX.findall(text))
            declared = "".join(f"Prefix: {name}: <{iri}> " for name, iri in prefixes.items())
            text = _from_owl(declared + _PREFIX.sub("", text), "omn")
            return text, ox.RdfFormat.RDF_XML, prefixes
        # TriG includes Turtle and N-Triples.
        return text, ox.RdfFormat.JSON_LD if _JSON.match(start) else ox.RdfFormat.TRIG, {}
    if _HTML.search(start, 0, 200):
        raise ValueError("it is a web page, not an ontology")
    root = etree.fromstring(content.lstrip(), etree.XMLParser(remove_comments=True))
    text = etree.tostring(root, encoding="unicode")
    prefixes = {prefix or "": namespace for prefix, namespace in root.nsmap.items()}
    if root.tag == _OWL_XML_ROOT and not any("about" in str(key) for key in root.attrib):
        prefixes = {p.get("name", ""): p.get("IRI", "") for p in root.iterfind("{*}Prefix")}
        text = _from_owl(text, "owx")
    return text, ox.RdfFormat.RDF_XML, prefixes


def _from_owl(text: str, syntax: Any) -> str:
    import pyhornedowl

    try:
        return str(pyhornedowl.open_ontology_from_string(text, syntax).save_to_string("rdf"))
    except ValueError as error:  # its message is a dump of the parser's state
        said = re.search(r'"([^"]{10,150})', str(error))
        raise ValueError(f"it is not valid OWL{f': {said[1]}' if said else ''}") from None


def _term(term: object) -> Node:
    if isinstance(term, ox.NamedNode):
        return URIRef(term.value)
    if isinstance(term, ox.Literal):
        if term.language and not _LANGUAGE_TAG.fullmatch(term.language):
            raise ValueError(
                f'"{term.value[:40]}"@{term.language} needs a tag such as @en or @pt-BR'
            )
        plain = term.language or term.datatype.value == str(XSD.string)
        datatype = None if plain else term.datatype.value
        return Literal(term.value, term.language, datatype, normalize=False)
    if isinstance(term, ox.BlankNode):
        return BNode(term.value)
    raise ValueError("RDF 1.2 triple terms are not supported")
