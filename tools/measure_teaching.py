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
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import fmean

from rdflib import RDFS, SKOS, Graph

from ontocrawl.curation.sheets import sheets_of
from ontocrawl.curation.teaching import teach
from ontocrawl.curation.terms import classes_of
from ontocrawl.curation.workspace import Workspace
from ontocrawl.knowledge.values.columns import cells_of
from ontocrawl.lessons.model import NAME, REJECTED
from ontocrawl.outputs import write_graph

DECISIONS = 5
SETTINGS = ("AUTOTHROTTLE_ENABLED=False", "DOWNLOAD_DELAY=0", "ONTOCRAWL_RENDER=never")


def strip_synonyms(source, target):
    graph = Graph().parse(source)
    graph.remove((None, SKOS.altLabel, None)).remove((None, SKOS.hiddenLabel, None))
    for term, label in list(graph.subject_objects(RDFS.label)):
        if not (label.language or "en").startswith("en"):
            graph.remove((term, RDFS.label, label))
    graph.serialize(target, format="turtle")


class Oracle:
    """A reviewer who knows the gold."""

    def __init__(self, gold, ontology, name_key):
        self.above, self.key, self.scored = ontology.above, name_key, set(gold["scored_classes"])
        self.classes, self.required = defaultdict(set), set()
        for entity in gold["entities"]:
            for key in map(name_key, entity["names"]):
                self.classes[key] |= {entity["class"], *entity.get("also", ())}
                self.required |= set() if entity.get("optional") else {key}

    def worth(self, key, cls):
        """What an entity of this name and class adds to the hits, less the false hits."""
        if cls and self.above(cls) & self.classes.get(key, set()):
            return int(key in self.required)
        return -bool(cls and self.above(cls) & self.scored)

    def options(self, portal, sheet):
        """Each decision about a collection, after what it would gain."""
        entities = portal.reading.index.by_iri
        by_name = {
            self.key(name): e for e in entities.values() for name in (*e.alt_labels, e.label)
        }
        things, collection = sheet.findings.things.all, sheet.collection
        own = [entities[thing.iri] for thing in things if thing.collection is collection]
        held = sum(
            max(self.worth(self.key(n), e.type) for n in (e.label, *e.alt_labels)) for e in own
        )
        yield -held, REJECTED, {}
        for column in ("", *(each.id for each in sheet.columns)) if sheet.takes_lessons else ():
            cells = (cells_of(member).get(column) for member in collection.members)
            names = [facts[0].text for facts in cells if facts] if column else sheet.names
            keys = set(map(self.key, names))
            likely = Counter(cls for key in keys for cls in self.classes.get(key, ()))
            for cls in sorted(likely.keys() & {each.iri for each in classes_of(portal.crop)}):
                gain = -held * bool(column)
                for key in keys:
                    now = by_name[key].type if key in by_name else None
                    then = now if now and cls in self.above(now) else cls
                    gain += self.worth(key, then) - self.worth(key, now)
                yield gain - bool(column), cls, {column: NAME} if column else {}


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
            if gain <= 0:
                break
            teach(portal, sheet, cls, columns)
            ranks.append(rank)
        write_graph(work / "taught.nt", *workspace.graph())
        workspace.save_lessons(work / "lessons.toml")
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
