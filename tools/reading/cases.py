"""The sites to learn from: those of a corpus, stored once, and generated plain ones."""

import json
import random
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterable, Mapping
from copy import copy
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from rdflib import RDF, RDFS, Graph, Literal, URIRef

from ontocrawl.mapping.survey import Survey
from ontocrawl.ontology.crop import Crop
from ontocrawl.site.model import Table
from ontocrawl.site.shelf import Shelf
from ontocrawl.site.site import Site
from ontocrawl.site.tables import find_tables
from ontocrawl.sources import load_ontology
from ontocrawl.text.names import name_key, without_titles
from ontocrawl.text.naming import split_gloss
from ontocrawl.text.vocabulary import Vocabulary
from ontocrawl.workspace.store import StoreReader

sys.path.append(str(Path(__file__).parents[2] / "tests"))
import plain_sites
import sites

KNOWN_PER_CLASS = 3
FIRST_PLAIN_SEED = 10_000
"""The property test uses lower ones."""


class Labelled(NamedTuple):
    names: list[str]
    classes: list[str]
    is_optional: bool


@dataclass
class Case:
    name: str
    shelf: Shelf
    start: str
    redirects: Mapping[str, str]
    ontology: str
    """In Turtle."""
    asked: list[str]
    scored: list[str]
    """The classes whose things are all labelled."""
    things: list[Labelled]
    gold: Mapping[str, Any] = field(default_factory=dict)
    """As the corpus has it, with values and links."""

    @cached_property
    def site(self) -> Site:
        return Site(self.shelf, self.start, self.redirects)

    @cached_property
    def _tables(self) -> list[Table]:
        return find_tables(self.site)

    def tables(self) -> list[Table]:
        return list(map(copy, self._tables))

    def survey(self, vocabulary: Vocabulary | None = None) -> Survey:
        return Survey(self.site, vocabulary or self.vocabulary(), self._tables)

    @cached_property
    def _by_name(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for number, thing in enumerate(self.things):
            for key in set(map(name_key, thing.names)):
                found[key].append(number)
        return found

    def named(self, name: str) -> list[int]:
        bare = split_gloss(without_titles(name))[0]
        return self._by_name.get(name_key(name)) or self._by_name.get(name_key(bare), [])

    def vocabulary(self, *, with_known: bool = False) -> Vocabulary:
        known = Graph()
        for cls, names in self._names_by_class().items() if with_known else ():
            count = KNOWN_PER_CLASS * (len(names) > 2 * KNOWN_PER_CLASS)
            for name in random.Random(self.name).sample(names, count):
                known.add((node := URIRef(f"urn:known:{len(known)}"), RDF.type, URIRef(cls)))
                known.add((node, RDFS.label, Literal(name)))
        return vocabulary_of(self.ontology, self.asked, known.serialize(format="nt"))

    def _names_by_class(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for thing in self.things:
            if not thing.is_optional:
                found[thing.classes[0]].append(thing.names[0])
        return found


def vocabulary_of(turtle: str, asked: Iterable[str] = (), known: str = "") -> Vocabulary:
    with TemporaryDirectory() as folder:
        path = Path(folder, "terms.ttl")
        path.write_text(f"{turtle}\n{known}", "utf-8")
        return Vocabulary(Crop(load_ontology(str(path)), tuple(asked)))


@dataclass(frozen=True)
class Corpus:
    folder: Path
    bench: Path
    """The folder of the benchmark's scripts, which serve the sites."""
    stored: Path

    def names(self) -> list[str]:
        return sorted(path.parent.name for path in self.folder.glob("*/gold.json"))

    def size(self, name: str) -> int:
        """A guess at how much work a site is."""
        return 10_000 if name.isdecimal() else (self.folder / name / "site.tar.xz").stat().st_size

    def workspace(self, name: str) -> Path:
        """It holds one crawl of the site."""
        if not any((self.stored / name).glob("*.sqlite")):
            self._store(name, json.loads((self.folder / name / "gold.json").read_bytes()))
        return self.stored / name

    def case(self, name: str) -> Case:
        if name.isdecimal():
            return _plain_case(int(name))
        gold = json.loads((self.folder / name / "gold.json").read_bytes())
        store = StoreReader(next(self.workspace(name).glob("*.sqlite")))
        visits = list(store.visits(store.kept_crawl().id))
        pages = [visit.observation for visit in visits if visit.observation]
        ends = {v.lead.url: v.observation.url if v.observation else v.final_url for v in visits}
        start = [v.observation.url for v in visits if v.observation and v.lead.is_start][-1]
        things = [
            Labelled(x["names"], [x["class"], *x.get("also", ())], bool(x.get("optional")))
            for x in gold["entities"]
        ]
        ontology = _turtle(self.folder / gold["ontology"])
        redirects = {asked: end for asked, end in ends.items() if asked != end}
        classes = gold.get("classes", []), gold["scored_classes"]
        return Case(name, Shelf.of(pages), start, redirects, ontology, *classes, things, gold)

    def _store(self, name: str, gold: Mapping[str, Any]) -> None:
        sys.path.append(str(self.bench))
        from portals import spider_arguments
        from serving import serve, unpacked

        workspace = self.stored / name
        with unpacked(self.folder / name / "site.tar.xz") as root, serve(root) as server:
            given = spider_arguments(server, self.folder / name, gold)
            command = ["scrapy", "crawl", "portal", *(f"-a{each}" for each in given)]
            command += [
                "-sAUTOTHROTTLE_ENABLED=0",
                "-sDOWNLOAD_DELAY=0",
                "-sONTOCRAWL_RENDER=never",
            ]
            command += [f"-sONTOCRAWL_WORKSPACE={workspace}", f"-O{workspace / 'graph.nt'}"]
            subprocess.run(command, env=server.environment(), capture_output=True, check=False)


@cache
def _turtle(path: Path) -> str:
    return path.read_text("utf-8") if path.suffix == ".ttl" else Graph().parse(path).serialize()


def _plain_case(seed: int) -> Case:
    site = plain_sites.plain_site(seed, is_hard=seed % 3 > 0)
    turtle = sites.PREFIXES + site.turtle
    iris = {iri.rpartition("#")[2]: iri for iri in vocabulary_of(turtle).crop.classes}
    things = [Labelled([x], [iris[kind.cls]], False) for kind in site.kinds for x in kind.things]
    shelf = Shelf.of(sites.observe(site.pages))
    return Case(str(seed), shelf, sites.ORIGIN + "/", {}, turtle, [], list(iris.values()), things)
