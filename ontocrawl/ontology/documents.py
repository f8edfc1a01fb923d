"""Read an ontology file together with the neighbouring files that it imports."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from rdflib import OWL, RDF, Graph

from ontocrawl.errors import InputError
from ontocrawl.inputs import read_bytes
from ontocrawl.ontology.syntax import MAX_BYTES, parse

_SUFFIXES = {".ttl", ".owl", ".rdf", ".rdfs", ".owx", ".ofn", ".nt", ".n3", ".xml", ".jsonld"}


@dataclass
class Document:
    name: str
    graph: Graph
    warnings: list[str] = field(default_factory=list)
    imported: list[Path] = field(default_factory=list)


def read_file(path: Path) -> Graph:
    return parse(read_bytes(path, MAX_BYTES), str(path), path.resolve().as_uri())


def with_imports(name: str, graph: Graph, folder: Path | None = None) -> Document:
    """Add to `graph` all that it imports from `folder`. Imports are never downloaded."""
    document, neighbours = Document(name, graph), _Neighbours(folder)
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
    """The IRIs by which other ontologies import this one."""
    ontologies = graph.subjects(RDF.type, OWL.Ontology)
    return {_key(iri) for iri in (*ontologies, *graph.objects(None, OWL.versionIRI))}


class _Neighbours:
    """The ontologies in a folder, each read at most once and only when it may be needed."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        self._graphs: dict[Path, Graph] = {}

    def find(self, wanted: str) -> tuple[Path, Graph] | None:
        last = wanted.rpartition("/")[2]
        for path in sorted(self._files(), key=lambda path: (last not in path.name, path)):
            if last in (path.name, path.stem):
                graph = read_file(path)  # clearly the file meant, so its faults are errors
                if last == path.name or wanted in _names(graph) or not _names(graph):
                    return path, graph
            elif wanted in _names(graph := self._read(path)):
                return path, graph
        return None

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
