"""Read an ontology file together with the neighbouring files that it imports."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urljoin, urlsplit

from lxml import etree
from rdflib import OWL, RDF, Graph

from ontocrawl.errors import InputError
from ontocrawl.inputs import read_bytes
from ontocrawl.ontology.syntax import MAX_BYTES, parse

_SUFFIXES = {".ttl", ".owl", ".rdf", ".rdfs", ".owx", ".ofn", ".omn", ".nt", ".n3", ".xml"}
_SUFFIXES |= {".jsonld"}
CATALOG = "catalog-v001.xml"


@dataclass
class OntologyDocument:
    name: str
    graph: Graph
    warnings: list[str] = field(default_factory=list)
    imported: list[Path] = field(default_factory=list)


def read_file(path: Path) -> Graph:
    return parse(read_bytes(path, MAX_BYTES), str(path), path.resolve().as_uri())


def with_imports(name: str, graph: Graph, folder: Path | None = None) -> OntologyDocument:
    """Add to `graph` all that it imports from `folder`. Imports are never downloaded."""
    document, neighbours = OntologyDocument(name, graph), _Neighbours(folder)
    settled = _names(graph)
    while waiting := sorted({_key(i) for i in graph.objects(None, OWL.imports)} - settled):
        for wanted in waiting:
            settled.add(wanted)
            if (found := neighbours.find(wanted)) is None:
                document.warnings.append(
                    f"{name} imports {wanted}, which no file beside it holds; going on without it"
                )
                continue
            path, imported = found
            document.imported.append(path)
            graph += imported
            for prefix, namespace in imported.namespaces():
                graph.bind(prefix, namespace, override=False)
    return document


def _key(iri: object) -> str:
    return str(iri).rstrip("#/")


def _names(graph: Graph) -> set[str]:
    """Return the IRIs by which other ontologies import this one."""
    ontologies = graph.subjects(RDF.type, OWL.Ontology)
    return {_key(iri) for iri in (*ontologies, *graph.objects(None, OWL.versionIRI))}


class _Neighbours:
    """The ontologies in a folder, each read at most once and only when it may be needed."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        self._graphs: dict[Path, Graph] = {}

    def find(self, wanted: str) -> tuple[Path, Graph] | None:
        if (listed := self._catalog.get(wanted)) and listed.is_file():
            return listed, read_file(listed)
        last = wanted.rpartition("/")[2]
        for path in sorted(self._files(), key=lambda path: (last not in path.name, path)):
            if last in (path.name, path.stem):
                graph = read_file(path)  # clearly the file meant, so its faults are errors
                if last == path.name or wanted in _names(graph) or not _names(graph):
                    return path, graph
            elif wanted in _names(graph := self._read(path)):
                return path, graph
        return None

    @cached_property
    def _catalog(self) -> dict[str, Path]:
        """The files that Protégé's catalog gives for imports."""
        if not (self._folder and (path := self._folder / CATALOG).is_file()):
            return {}
        try:
            root = etree.fromstring(read_bytes(path, MAX_BYTES), base_url=path.resolve().as_uri())
        except etree.XMLSyntaxError as error:
            raise InputError(f"cannot read {path}: {error}") from None
        entries: Any = root.iter("{*}uri")
        places = {_key(x.get("name")): urlsplit(urljoin(x.base, x.get("uri"))) for x in entries}
        return {name: Path(unquote(x.path)) for name, x in places.items() if x.scheme == "file"}

    def _files(self) -> Iterator[Path]:
        files = self._folder.iterdir() if self._folder else ()
        return (path for path in files if path.suffix.lower() in _SUFFIXES and path.is_file())

    def _read(self, path: Path) -> Graph:
        if path not in self._graphs:
            try:
                self._graphs[path] = read_file(path)
            except InputError:  # a folder holds all sorts of files
                self._graphs[path] = Graph()
        return self._graphs[path]
