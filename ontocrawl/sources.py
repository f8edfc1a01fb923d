"""Read what a portal's arguments name: its ontology and known instances."""

import logging
from http.client import HTTPException
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path
from urllib.request import Request, urlopen

from ontocrawl import USER_AGENT
from ontocrawl.errors import InputError
from ontocrawl.inputs import located, read_bytes
from ontocrawl.ontology.axioms import build
from ontocrawl.ontology.documents import OntologyDocument, read_file, with_imports
from ontocrawl.ontology.known import add_known
from ontocrawl.ontology.model import Ontology
from ontocrawl.ontology.syntax import MAX_BYTES, parse, quads_in

_RDF_TYPES = "text/turtle, application/rdf+xml, application/ld+json;q=0.9, */*;q=0.1"
_TIMEOUT_SECONDS = 60


def load_ontology(source: str, known: str | None = None) -> Ontology:
    """Read an ontology, and add the things in the `known` file to its instances."""
    # rdflib logs a traceback for each ill-typed literal, and such values are never used.
    logging.getLogger("rdflib.term").setLevel(logging.ERROR)
    ontology = build(_document(source))
    if known and is_web_address(known):
        content, _, url = download(known, _RDF_TYPES, MAX_BYTES)
        add_known(ontology, quads_in(content, known, url), known)
    elif known:
        path = Path(known).expanduser()
        content = read_bytes(path, MAX_BYTES)
        add_known(ontology, quads_in(content, known, path.resolve().as_uri()), known)
    return ontology


def bundled_ontologies() -> dict[str, Traversable]:
    folder = files("ontocrawl") / "ontologies"
    if not folder.is_dir():  # in a checkout they lie beside the package
        folder = Path(__file__).parent.parent / "ontologies"
    found = (file for file in folder.iterdir() if not file.name.startswith("."))
    return {file.name.rpartition(".")[0]: file for file in sorted(found, key=lambda f: f.name)}


def download(url: str, accept: str, max_bytes: int) -> tuple[bytes, str, str]:
    """Return the body, content type and final URL of a single document that the user named."""
    try:
        request = Request(url, headers={"Accept": accept, "User-Agent": USER_AGENT})
        with urlopen(request, timeout=_TIMEOUT_SECONDS) as response:
            body = response.read(max_bytes + 1)
            content_type, final_url = response.headers.get("Content-Type", ""), response.url
    except (OSError, ValueError, HTTPException) as error:
        raise InputError(f"cannot download {url}: {getattr(error, 'reason', error)}") from None
    if len(body) > max_bytes:
        raise InputError(f"{url} is larger than {max_bytes // 2**20} MB")
    return body, content_type, final_url


def is_web_address(source: str) -> bool:
    return source.lower().startswith(("http://", "https://"))


def _document(source: str) -> OntologyDocument:
    if is_web_address(source):
        body, _, url = download(source, _RDF_TYPES, MAX_BYTES)
        return with_imports(source, parse(body, source, url))
    path, bundled = Path(located(source)).expanduser(), bundled_ontologies()
    if not path.is_file() and (file := bundled.get(source)):
        return with_imports(source, parse(file.read_bytes(), source, f"urn:ontocrawl:{source}"))
    if not path.exists():
        raise InputError(
            f"the ontology {source} does not exist; "
            f"give a file, an http(s) URL or one of: {', '.join(bundled)}"
        )
    return with_imports(source, read_file(path), path.parent)
