"""Read an RDF file back into entities."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from sys import intern

import pyoxigraph as ox
from rdflib import PROV, RDF, RDFS, SKOS, XSD

from ontocrawl.graph.rdf import FORMATS, LANGUAGE
from ontocrawl.inputs import read_text
from ontocrawl.items import IRI, OF_EVIDENCE, Attribute, Entity, Relation
from ontocrawl.ontology.model import local_name
from ontocrawl.ontology.syntax import syntax_error
from ontocrawl.page.urls import is_web

BLANK = "urn:ontocrawl:blank:"
"""How the IRIs that stand for blank nodes start."""
_TYPE, _SUBCLASS, _SOURCE, _STRING = map(
    str, (RDF.type, RDFS.subClassOf, PROV.wasDerivedFrom, XSD.string)
)
_LABELS = [str(RDFS.label), str(SKOS.prefLabel), str(SKOS.altLabel)]
_OF_SCHEMAS = ("http://www.w3.org/2002/07/owl#", str(RDF), str(RDFS))


@dataclass
class GraphFile:
    entities: list[Entity] = field(default_factory=list)
    """An instance of several classes comes once for each; only the first holds its facts."""
    parents: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    """The class hierarchy that the file declares."""


def read_graph(path: Path) -> GraphFile:
    graph = GraphFile()
    about: dict[str, list[Attribute]] = defaultdict(list)
    for subject, statement in _statements(path):
        if statement.property == _SUBCLASS:
            graph.parents[subject].add(statement.value)
        about[subject].append(statement)
    types = {
        subject: classes for subject, said in about.items() if (classes := _classes_among(said))
    }
    for subject in sorted(types):
        first, *others = types[subject]
        entity = _entity(subject, first, about[subject], types)
        graph.entities += [entity, *(Entity(subject, cls, entity.label) for cls in others)]
    return graph


def _classes_among(said: list[Attribute]) -> list[str]:
    stated = {each.value for each in said if each.property == _TYPE and each.datatype == IRI}
    return sorted(cls for cls in stated if not cls.startswith((*_OF_SCHEMAS, BLANK)))


def _entity(iri: str, cls: str, said: list[Attribute], types: dict[str, list[str]]) -> Entity:
    entity = Entity(iri, cls, "")
    names: list[tuple[int, str]] = []
    for each in sorted(said, key=lambda each: (each.property, each.value, each.source)):
        if each.property in _LABELS:
            names.append((_LABELS.index(each.property), each.value))
        elif each.property == _TYPE:
            entity.sources[:0] = filter(is_web, [each.source])
        elif each.datatype != IRI:
            entity.attributes.append(each)
            if local_name(each.property) in ("name", "title"):
                names.append((len(_LABELS), each.value))
        elif each.property == _SOURCE:
            entity.sources.append(each.value)
        elif each.value in types:
            entity.relations.append(Relation(each.property, each.value, each.source))
        elif not each.value.startswith(BLANK):
            entity.attributes.append(each)
    entity.sources = list(dict.fromkeys(entity.sources))
    if names := sorted(names):
        entity.label = names[0][1]
        others = (name for rank, name in names if rank < len(_LABELS) and name != entity.label)
        entity.alt_labels = list(dict.fromkeys(others))
    return entity


def _statements(path: Path) -> Iterator[tuple[str, Attribute]]:
    """Yield each statement's subject, and the rest of it with its named graph as the source."""
    content = read_text(path)
    prefix = f"{BLANK}{hashlib.sha256(content.encode()).hexdigest()[:8]}-"
    blanks: dict[object, str] = {}

    def name(term: object) -> str:
        if isinstance(term, ox.NamedNode):
            return intern(term.value)
        return blanks.setdefault(term, f"{prefix}{len(blanks)}")

    for quad in _quads(content, path):
        subject, value, graph = name(quad.subject), quad.object, quad.graph_name
        if subject.startswith(OF_EVIDENCE):
            continue
        if isinstance(value, ox.Literal):
            text = value.value
            kind = LANGUAGE + value.language if value.language else value.datatype.value
        else:
            text, kind = name(value), IRI
        source = name(graph) if isinstance(graph, ox.NamedNode) else ""
        datatype = None if kind == _STRING else intern(kind)
        yield subject, Attribute(name(quad.predicate), text, datatype, source)


def _quads(text: str, path: Path) -> Iterator[ox.Quad]:
    try:
        if not (syntax := FORMATS.get(path.suffix[1:].lower())):
            raise ValueError(f"a graph must end in one of .{', .'.join(FORMATS)}")
        yield from ox.parse(text, syntax, base_iri=path.resolve().as_uri())
    except (SyntaxError, ValueError) as error:
        raise syntax_error(str(path), error) from None
