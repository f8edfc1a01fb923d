"""Fit the models that give columns and ties their properties, and measure them on other sites.

    python tools/fit_values.py BENCH STORE CORPUS... [--write] [--errors N]

Each CORPUS has a folder for each labelled site, and BENCH the scripts that serve and score them.
Each site is crawled once, into STORE; all else is offline.
"""

import argparse
import json
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from reading.cases import Case, Corpus
from reading.training import FOLDS
from reading.value_beliefs import BELIEFS, fitted
from reading.value_examples import Example, Recorder
from reading.workers import Workers

from ontocrawl.graph.interpret import things_in
from ontocrawl.graph.ways import ACCEPT
from ontocrawl.mapping.models import Judges, Linear, shipped_judges

MODELS = Path(__file__).parents[1] / "ontocrawl" / "mapping" / "values.json"
Site = dict[str, list[Example]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("bench", type=Path)
    parser.add_argument("store", type=Path)
    parser.add_argument("corpora", type=Path, nargs="+")
    parser.add_argument("--write", action="store_true", help="fit to all sites, and ship that")
    parser.add_argument("--errors", type=int, default=10, help="how many of the worst to show")
    given = parser.parse_args()
    sites: dict[str, Site] = {}
    for corpus in (Corpus(folder, given.bench, given.store) for folder in given.corpora):
        work = partial(examples_of, bench=given.bench)
        sites |= zip(corpus.names(), Workers(corpus, corpus.names()).each(work), strict=True)
    for kind in Judges._fields:
        report(kind, {name: own[kind] for name, own in sites.items()}, given.errors)
    if given.write:
        models = {
            x: fitted(x, [each for own in sites.values() for each in own[x]]) for x in BELIEFS
        }
        MODELS.write_text(json.dumps(models, indent=1) + "\n")


def examples_of(case: Case, bench: Path) -> Site:
    """Some features rest on earlier decisions, which the shipped models make here."""
    sys.path.append(str(bench))
    from graphscore import same_value

    recorder = Recorder(case, shipped_judges(), same_value)
    findings = things_in(case.survey(), judges=recorder.judges)
    findings.relations.suggestions()
    return recorder.examples()


def report(kind: str, sites: dict[str, list[Example]], shown: int) -> None:
    """Each site is judged by a model that was fitted without it."""
    judged, names = [], list(sites)
    for fold in range(FOLDS):
        others = [each for name in names if name not in names[fold::FOLDS] for each in sites[name]]
        judge = Linear(fitted(kind, others)).judge
        for name in names[fold::FOLDS]:
            judged += ((name, *pair) for pair in zip(sites[name], judge(sites[name]), strict=True))
    judged.sort(key=lambda x: -x[1].weight * abs((x[2] >= ACCEPT) - x[1].right))
    for name, example, score in judged[:shown]:
        print(f"{name:22} {example.right:.0%} right, log-odds {score:5.1f}  {example.shown[:110]}")
    examples = [example for _, example, _ in judged]
    fit, believed = [score for *_, score in judged], Linear(BELIEFS[kind]).judge(examples)
    print(
        f"{kind}: F1 {f1(examples, fit):.3f} cross-validated, {f1(examples, believed):.3f} unfitted"
    )


def f1(examples: Sequence[Example], scores: Sequence[float]) -> float:
    taken = [each for each, score in zip(examples, scores, strict=True) if score >= ACCEPT]
    right, wanted = (sum(each.weight * each.right for each in own) for own in (taken, examples))
    return 2 * right / (wanted + sum(each.weight for each in taken))


if __name__ == "__main__":
    main()
