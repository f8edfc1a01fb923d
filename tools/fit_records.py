"""Fit the record finder's weights on a labelled corpus, and measure what each part is worth.

    python tools/fit_records.py BENCH [--ablate] [-v]

BENCH is the folder with the `records.py` benchmark, whose scorer and corpus are used.
"""

import argparse
import json
import sys
import tarfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ontocrawl.page.model import text_of, visible
from ontocrawl.page.parser import parse_page
from ontocrawl.page.records import ranking, separators
from ontocrawl.page.records.cuts import Cutter, refine
from ontocrawl.page.records.omini import object_rich_subtrees
from ontocrawl.page.records.regions import SUBTREES, proposals_with_ranker
from ontocrawl.page.records.tables import Grids
from ontocrawl.page.tree import Page

FIXTURES = Path(__file__).parent.parent / "tests" / "pages"
NAMES = list(ranking.WEIGHTS)
PENALTY = 0.25
FOLDS = 8
CANDIDATES = 40


@dataclass
class Example:
    gold: dict
    page: Page
    proposals: list
    features: np.ndarray
    f1: np.ndarray
    """Of each proposal, and last of saying that there is no list."""


def read_pages(corpus):
    with tarfile.open(corpus / "pages.tar.xz") as tar:
        content = {Path(m.name).name: tar.extractfile(m).read() for m in tar if m.isfile()}
    for gold in json.loads((corpus / "gold.json").read_text("utf-8"))["pages"]:
        yield gold, parse_page(content[gold["file"]].decode(gold["encoding"], "replace"))


def read_fixtures():
    """The test suite's pages, which are short and modern, as the corpus's are not."""
    for line in (FIXTURES / "expected.tsv").read_text("utf-8").splitlines():
        name, count, _ = line.split("\t")
        gold = {"file": name, "records": [None] * int(count), "by_count": True}
        yield gold, parse_page((FIXTURES / name).read_text("utf-8"))


def f1_of(gold, page, cuts):
    if gold.get("by_count"):
        return float(len(cuts) == len(gold["records"]))
    if not 0.2 * len(gold["records"]) <= len(cuts) <= 5 * len(gold["records"]):
        return 0.0
    spans = page.observation.spans
    records = [{"text": text_of(visible(spans[cut.start : cut.end]))} for cut in cuts]
    return scorer.prf([scorer.match(gold, {"regions": [{"records": records}]})])[2]


def example(gold, page):
    proposals, ranker = proposals_with_ranker(page, Grids(page))
    rows = [[*map(ranker.features(p).get, NAMES), 0.0] for p in proposals]
    best = sorted(range(len(rows)), key=lambda n: -rows[n][0])[:CANDIDATES]
    proposals, rows = [proposals[n] for n in best], [rows[n] for n in best]
    f1 = [f1_of(gold, page, p.cuts) for p in proposals] + [float(not gold["records"])]
    return Example(
        gold, page, proposals, np.array([*rows, [0.0] * len(NAMES) + [1.0]]), np.array(f1)
    )


def fit(examples, without=None):
    """Maximise the probability of each page's best proposals; the last weight is the threshold."""
    examples = [e for e in examples if e.f1.max() > 0.5]
    weights = np.zeros(len(NAMES) + 1)
    used = np.array([name != without for name in (*NAMES, "")])
    penalty = PENALTY * np.array([1.0] * len(NAMES) + [0.0])
    for _ in range(25):
        gradient, hessian = -penalty * weights, np.diag(penalty + 1e-3)
        for each in examples:
            rows = each.features * used
            odds = np.exp((scores := rows @ weights) - scores.max())
            good = odds * (each.f1 >= each.f1.max() - 0.03) + 1e-300
            odds, good = odds / odds.sum(), good / good.sum()
            gradient += (good - odds) @ rows
            centred = rows - odds @ rows
            hessian += centred.T @ (centred * odds[:, None])
        weights += 0.5 * np.linalg.solve(hessian, gradient)
    return weights


def outcome(example, weights):
    return example.f1[np.argmax(example.features @ weights)]


def macro(pairs):
    """As the benchmark does it: rightly finding no list counts for nothing."""
    return np.mean([f1 for each, f1 in pairs if each.gold["records"] or not f1])


def cross_validated(examples, without=None):
    pairs = []
    for fold in range(FOLDS):
        rest = [e for n, e in enumerate(examples) if n % FOLDS != fold]
        weights = fit(rest + fixtures, without)
        pairs += [(each, outcome(each, weights)) for each in examples[fold::FOLDS]]
    return macro(pairs)


def omini_alone(gold, page):
    for subtree in object_rich_subtrees(page, SUBTREES)[:1]:
        return f1_of(gold, page, cut_at(page, subtree, separators.best_separator(page, subtree)))
    return 0.0


def cut_at(page, subtree, tag):
    marks = {child for child in subtree.children if child.tag == tag}
    return refine(page, Cutter(page).runs(subtree, marks))


def print_probabilities(examples):
    """Over the subtrees in which some tag separates the records, and there is a choice."""
    hits, total = {heuristic: [0, 0, 0] for heuristic in separators.HEURISTICS}, 0
    for each in examples:
        for subtree in object_rich_subtrees(each.page, SUBTREES):
            tags = {child.tag for child in subtree.children}
            f1 = {tag: f1_of(each.gold, each.page, cut_at(each.page, subtree, tag)) for tag in tags}
            if len(tags) > 1 and max(f1.values()) >= 0.8:
                total += 1
                for heuristic, counts in hits.items():
                    for rank, tag in enumerate(heuristic(each.page, subtree)[:3]):
                        counts[rank] += f1[tag] == max(f1.values())
    for heuristic, counts in hits.items():
        print(
            f"    {heuristic.__name__}: {tuple(round((n + 0.5) / (total + 1), 2) for n in counts)},"
        )
    print(f"from {total} subtrees")


def ablate(examples):
    print(f"Omini alone: {macro([(e, omini_alone(e.gold, e.page)) for e in examples]):.3f}")
    for heuristic, probabilities in list(separators.HEURISTICS.items()):
        separators.HEURISTICS[heuristic] = ()
        alone = macro([(e, omini_alone(e.gold, e.page)) for e in examples])
        whole = cross_validated([example(e.gold, e.page) for e in examples])
        print(f"without {heuristic.__name__}: Omini alone {alone:.3f}, all {whole:.3f}")
        separators.HEURISTICS[heuristic] = probabilities
    for name in NAMES:
        print(f"without the feature {name}: {cross_validated(examples, name):.3f}")
    for method in sorted({m for each in examples for p in each.proposals for m in p.methods}):
        reduced = []
        for each in examples:
            kept = [p.methods != {method} for p in each.proposals] + [True]
            reduced.append(Example(each.gold, each.page, [], each.features[kept], each.f1[kept]))
        print(f"without proposals by {method}: {cross_validated(reduced):.3f}")


def print_misses(examples, weights):
    for each in examples:
        chosen, best = int(np.argmax(each.features @ weights)), int(np.argmax(each.f1))
        if each.f1[chosen] < 1:
            print(f"{each.gold['file']}: {len(each.gold['records'])} records")
            for index in dict.fromkeys((chosen, best)):
                cuts = each.proposals[index].cuts if index < len(each.proposals) else []
                steps = [
                    f"{c.parent.step}>{'+'.join(n.step for n in c.nodes[:4])}" for c in cuts[1:2]
                ]
                score = each.features[index] @ weights
                print(f"    F1 {each.f1[index]:.2f}, score {score:.1f}: {len(cuts)}", *steps)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bench", type=Path)
    parser.add_argument("--ablate", action="store_true", help="leave out each part in turn")
    parser.add_argument("-v", action="store_true", help="show the pages that go wrong")
    args = parser.parse_args()
    sys.path.insert(0, str(args.bench))
    import records as scorer

    examples = [example(*pair) for pair in read_pages(args.bench.parent / "corpus" / "records")]
    fixtures = [example(*pair) for pair in read_fixtures()]
    weights = fit(examples + fixtures)
    if args.v:
        print_misses(examples + fixtures, weights)
    print("WEIGHTS =", {name: round(float(w), 1) for name, w in zip(NAMES, weights, strict=False)})
    print(f"MAIN_LIST = {weights[-1]:.1f}")
    print(f"best proposal: {macro([(e, e.f1.max()) for e in examples]):.3f}")
    print(f"fitted: {macro([(e, outcome(e, weights)) for e in examples]):.3f}")
    print(f"cross-validated: {cross_validated(examples):.3f}")
    if args.ablate:
        print_probabilities(examples)
        ablate(examples)
