"""How much a few collection decisions mend the portals benchmark, without synonyms.

    python tools/measure_teaching.py BENCH [SITE...]

BENCH is the folder of the benchmark scripts. The ontologies keep only their English labels. After
one crawl, each decision is the one that the gold promises most for; none is tried and taken back.
"""

import argparse
import json
import logging
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path
from statistics import fmean

from rdflib import RDFS, SKOS, Graph

from ontocrawl.lessons import NAME, REJECTED
from ontocrawl.outputs import write_graph
from ontocrawl.site.fields import cells_of
from ontocrawl.text.terms import classes_of
from ontocrawl.workspace.curation import lessons_file
from ontocrawl.workspace.curation.sheets import sheets_of
from ontocrawl.workspace.curation.teaching import teach
from ontocrawl.workspace.curation.workspace import Workspace

DECISIONS, MIN_GAIN = 5, 2
SETTINGS = ("AUTOTHROTTLE_ENABLED=False", "DOWNLOAD_DELAY=0", "ONTOCRAWL_RENDER=never")


def strip_synonyms(source, target):
    graph = Graph().parse(source)
    graph.remove((None, SKOS.altLabel, None)).remove((None, SKOS.hiddenLabel, None))
    for term, label in list(graph.subject_objects(RDFS.label)):
        if not (label.language or "en").startswith("en"):
            graph.remove((term, RDFS.label, label))
    graph.serialize(target, format="turtle")


class Oracle:
    """A reviewer who knows the gold, and judges by the names that a collection shows."""

    def __init__(self, gold, ontology, name_key):
        self.above, self.key, self.gold = ontology.above, cache(name_key), gold["entities"]
        self.scored, self.named = set(gold["scored_classes"]), defaultdict(list)
        for number, entity in enumerate(self.gold):
            for name in entity["names"]:
                self.named[name_key(name)].append(number)

    def hit(self, names, cls):
        """The gold entity that an entity of these names and this class is, if any."""
        numbers = (n for name in names for n in self.named.get(self.key(name), ()))
        wanted = ((n, {self.gold[n]["class"], *self.gold[n].get("also", ())}) for n in numbers)
        return next((n for n, classes in wanted if self.above(cls) & classes), None)

    def worth(self, entities):
        """Hits less false hits."""
        hits = [(self.hit(names, cls), cls) for names, cls in entities]
        right = {n for n, _ in hits if n is not None and not self.gold[n].get("optional")}
        return len(right) - sum(n is None and bool(self.above(c) & self.scored) for n, c in hits)

    def options(self, portal, sheet):
        """Each decision about a collection, after what it would gain."""
        collection, things = sheet.collection, sheet.findings.things
        entities = {
            iri: ((each.label, *each.alt_labels), each.type)
            for iri, each in portal.reading.index.by_iri.items()
        }
        own = [entities[iri] for iri in sheet.iris]
        yield -self.worth(own), REJECTED, {}
        for column in ("", *(each.id for each in sheet.columns)) if sheet.takes_lessons else ():
            cells = (cells_of(member).get(column) for member in collection.mentions)
            names = {facts[0].text for facts in cells if facts} if column else sheet.names
            now = {name: [entities[t.iri] for t in things.named(name)] for name in names}
            before = self.worth({each for found in now.values() for each in found})
            before += self.worth(own) * bool(column)
            likely = {self.gold[n]["class"] for x in names for n in self.named.get(self.key(x), ())}
            for cls in sorted(likely & {each.iri for each in classes_of(portal.crop)}):
                after = {
                    (known, held if cls in self.above(held) else cls)
                    for name in names
                    for known, held in now[name] or [((name,), cls)]
                }
                yield self.worth(after) - before, cls, {column: NAME} if column else {}


def measure(bench, folder):
    sys.path.insert(0, str(bench))
    from graphscore import Ontology, name_key, score
    from serving import serve, unpacked

    logging.getLogger("rdflib").setLevel(logging.ERROR)
    gold = json.loads((folder / "gold.json").read_text(encoding="utf-8"))
    ontology = Ontology(folder.parent / gold["ontology"])
    with (
        tempfile.TemporaryDirectory() as name,
        unpacked(folder / "site.tar.xz") as root,
        serve(root) as site,
    ):
        work = Path(name)
        strip_synonyms(folder.parent / gold["ontology"], work / "ontology.ttl")

        def f1(file):
            found = Graph().parse(work / file) if (work / file).exists() else Graph()
            return score(gold, found, ontology)["instances"].f1

        def crawl(workspace, *options):
            command = ["ontocrawl", "crawl", site.url + gold["start"], "--ontology", "ontology.ttl"]
            command += ["--classes", ",".join(gold.get("classes", ())), "-o", f"{workspace}.nt"]
            command += [f"-s{each}" for each in (*SETTINGS, f"ONTOCRAWL_WORKSPACE={workspace}")]
            subprocess.run(
                [*command, *options], cwd=work, env=site.environment(), capture_output=True
            )
            return f1(f"{workspace}.nt")

        before = crawl("first")
        workspace, oracle, ranks = Workspace(work / "first"), Oracle(gold, ontology, name_key), []
        (portal,) = workspace.portals()
        for _ in range(DECISIONS):
            choices = [
                (*option, rank, sheet)
                for rank, sheet in enumerate(sheets_of(portal), 1)
                if not sheet.collection.lessons
                for option in oracle.options(portal, sheet)
            ]
            gain, cls, columns, rank, sheet = max(choices, key=lambda choice: choice[0])
            if gain < MIN_GAIN:
                break
            teach(portal, sheet, cls, columns)
            ranks.append(rank)
        write_graph(work / "taught.nt", *workspace.graph())
        lessons_file.save(work / "lessons.toml", workspace.decisions)
        return before, f1("taught.nt"), crawl("second", "--lessons", "lessons.toml"), ranks


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bench", type=Path)
    parser.add_argument("sites", nargs="*")
    arguments = parser.parse_args()
    bench = arguments.bench.resolve()
    folders = sorted(path.parent for path in bench.parent.glob("corpus/portals/*/gold.json"))
    folders = [each for each in folders if each.name in (arguments.sites or [each.name])]
    print(f"{'site':12} before  at once  new crawl  places of the decisions in the list")
    rows = []
    with ProcessPoolExecutor() as pool:
        for folder, row in zip(folders, pool.map(partial(measure, bench), folders), strict=True):
            print(
                f"{folder.name:12} {row[0]:6.3f} {row[1]:8.3f} {row[2]:10.3f}  {row[3]}", flush=True
            )
            rows.append(row[:3])
    print("{:12} {:6.3f} {:8.3f} {:10.3f}".format("mean", *map(fmean, zip(*rows, strict=True))))


if __name__ == "__main__":
    main()
