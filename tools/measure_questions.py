"""How far the review app's own first questions mend the portals benchmark.

    python tools/measure_questions.py BENCH STORE [--check] [SITE...]

BENCH is the folder of the benchmark scripts. Each site is crawled once into STORE. A reviewer who
knows the gold then answers each question by the names that it is about, and never skips one. With
--check the sites are those that nothing was fitted to, and only the means are shown.
"""

import argparse
import json
import logging
import shutil
import sys
import time
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from rdflib import Graph
from reading.cases import Corpus

from ontocrawl.errors import EmptyResultError
from ontocrawl.outputs import write_graph
from ontocrawl.own_process import collect_less
from ontocrawl.text.names import without_titles
from ontocrawl.text.naming import split_gloss
from ontocrawl.workspace.curation.questions import question_about, questions_of
from ontocrawl.workspace.curation.teaching import Plan
from ontocrawl.workspace.curation.workspace import Workspace

QUESTIONS = 5
MOST, NEARLY_ALL, OF_A_SUBCLASS = 0.5, 0.9, 0.8


class Reviewer:
    def __init__(self, gold, ontology, name_key):
        self.above, self.key, self.classes = ontology.above, name_key, defaultdict(set)
        for entity in gold["entities"]:
            own = {x for cls in (entity["class"], *entity.get("also", ())) for x in self.above(cls)}
            for name in entity["names"]:
                self.classes[name_key(name)] |= own

    def answer(self, portal, question):
        """Yes if most names are of one class, and then with the narrowest that nearly all have."""
        table, plan, votes = question.sheet.collection, Plan(portal, question.sheet), Counter()
        for name in question.names:
            bare = split_gloss(without_titles(name))[0]
            votes.update(self.classes.get(self.key(name)) or self.classes.get(self.key(bare), ()))
        offered = portal.crop.placeable if question.sheet.takes_lessons else [table.cls]
        best = max(votes[cls] for cls in offered)
        if best <= MOST * len(question.names):
            plan.reject()
            return plan
        fitting = (cls for cls in offered if votes[cls] >= OF_A_SUBCLASS * best)
        cls = max(fitting, key=lambda x: (len(self.above(x)), votes[x], x))
        plan.give_class(cls, mostly=bool(table.cls) or best < NEARLY_ALL * len(question.names))
        return plan


def measure(corpus, name):
    """The instance F1 before and after, and the longest time that an answer took."""
    sys.path.insert(0, str(corpus.bench))
    from graphscore import Ontology, name_key, score

    collect_less()
    logging.getLogger("rdflib").setLevel(logging.ERROR)
    gold = json.loads((corpus.folder / name / "gold.json").read_bytes())
    ontology = Ontology(corpus.folder / gold["ontology"])
    with TemporaryDirectory() as folder:
        workspace = Workspace(shutil.copytree(corpus.workspace(name), Path(folder, "workspace")))

        def f1():
            try:
                write_graph(path := Path(folder, "graph.nt"), *workspace.graph())
            except EmptyResultError:
                return 0.0
            return score(gold, Graph().parse(path), ontology)["instances"].f1

        (portal,), reviewer = workspace.portals(), Reviewer(gold, ontology, name_key)
        before, seconds, waiting = f1(), [0.0], questions_of(portal)
        for _ in range(QUESTIONS):
            if waiting:
                plan, began = reviewer.answer(portal, question_about(waiting[0])), time.monotonic()
                plan.preview()
                plan.save()
                waiting = questions_of(portal)
                seconds.append(time.monotonic() - began)
        return before, f1(), max(seconds)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bench", type=Path)
    parser.add_argument("store", type=Path)
    parser.add_argument("sites", nargs="*")
    parser.add_argument("--check", action="store_true")
    arguments = parser.parse_args()
    if arguments.check and arguments.sites:
        parser.error("the check sites are measured only as a whole")
    bench = arguments.bench.resolve()
    folder = bench.parent / "corpus" / ("portals-check" if arguments.check else "portals")
    corpus = Corpus(folder, bench, arguments.store.resolve())
    names, row = arguments.sites or corpus.names(), "{:16} {:6.3f} {:6.3f} {:8.2f}"
    print(f"{'site':16} before  after  seconds")
    with ProcessPoolExecutor(max_tasks_per_child=1) as pool:
        rows = list(pool.map(partial(measure, corpus), names))
    for name, figures in () if arguments.check else zip(names, rows, strict=True):
        print(row.format(name, *figures))
    print(row.format("mean", *map(fmean, zip(*rows, strict=True))))


if __name__ == "__main__":
    main()
