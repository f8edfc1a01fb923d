"""Fit the models that read a site, and measure them on sites that they were not fitted to.

    python tools/fit_reading.py CORPUS BENCH STORE [--write] [--known] [--unrelated] [--errors N]

CORPUS has a folder for each labelled site and BENCH the scripts that serve them. Each site is
crawled once, into STORE; all else is offline.
"""

import argparse
import json
from collections import Counter
from dataclasses import asdict
from functools import partial
from pathlib import Path
from statistics import fmean

from reading.cases import FIRST_PLAIN_SEED, Corpus
from reading.examples import class_examples, name_examples
from reading.judging import Judgement, finds_unrelated, judge
from reading.training import FOLDS, Trainer
from reading.workers import Workers

MODELS = Path(__file__).parents[1] / "ontocrawl" / "mapping" / "models.json"
PLAIN_SITES = 300


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for name in ("corpus", "bench", "store"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--write", action="store_true", help="fit to all sites, and ship that")
    parser.add_argument(
        "--known", action="store_true", help="measure with three known names a class"
    )
    parser.add_argument("--unrelated", action="store_true", help="also try unrelated ontologies")
    parser.add_argument("--errors", type=int, default=2, help="how many to show of each site's")
    given = parser.parse_args()
    corpus = Corpus(given.corpus, given.bench, given.store)
    real = corpus.names()
    names = real + [str(FIRST_PLAIN_SEED + number) for number in range(PLAIN_SITES)]
    workers, trainer = Workers(corpus, names), Trainer(len(real))
    examples, ceilings = zip(*workers.each(name_examples), strict=True)
    print(f"ceiling {fmean(ceilings[: len(real)]):.3f}")
    forests = trainer.names(examples)
    sites = workers.each(class_examples, [forests[n % FOLDS] for n in range(len(names))])
    *folds, whole = trainer.others(forests, sites)
    if given.write:
        MODELS.write_text(json.dumps(asdict(whole), separators=",:") + "\n")
    unseen = [folds[number % FOLDS] for number in range(len(real))]
    report(real, workers.each(partial(judge, with_known=given.known), unseen), given.errors)
    if given.unrelated:
        found = workers.each(finds_unrelated, unseen)
        print(f"an unrelated ontology gives something on {sum(found)} of {len(real)} sites")


def report(names: list[str], judgements: list[Judgement], shown: int) -> None:
    costs: Counter[str] = Counter()
    for name, own in zip(names, judgements, strict=True):
        print(f"{name:24} F1 {own.f1:.2f}  P {own.precision:.2f}  R {own.recall:.2f}")
        for share, kind, example in own.errors[:shown]:
            if share > 0.05:
                print(f"    {share:.2f} {kind}: {example}")
        for share, kind, _ in own.errors:
            costs[kind] += min(1, share) / len(names)
    print(
        "errors, as a share of a site's things:", *(f"{x} {n:.3f};" for x, n in costs.most_common())
    )
    for low in (0.2, 0.4, 0.6, 0.8):
        bins = (
            [x for chance, x in own.confidences if low <= chance < low + 0.2] for own in judgements
        )
        shares = [fmean(rights) for rights in bins if len(rights) > 4] or [0]
        print(f"confidence {low:.1f} to {low + 0.2:.1f}: {fmean(shares):.2f} right")
    f1, precision = fmean(x.f1 for x in judgements), fmean(x.precision for x in judgements)
    print(f"cross-validated by site: F1 {f1:.3f}, precision {precision:.3f}")


if __name__ == "__main__":
    main()
