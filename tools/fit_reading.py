"""Fit the models that read a site, and measure them on sites that they were not fitted to.

    python tools/fit_reading.py CORPUS BENCH STORE [--write] [--known] [--unrelated]

CORPUS has a folder for each labelled site and BENCH the scripts that serve them. Each site is
crawled once, into STORE; all else is offline.
"""

import argparse
import gc
import json
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

from reading.cases import FIRST_PLAIN_SEED, Corpus
from reading.examples import class_examples, name_examples
from reading.fitting import fit_classes, fit_names, fit_rows
from reading.judging import Judgement, finds_unrelated, judge

from ontocrawl.mapping.models import Models

MODELS = Path(__file__).parents[1] / "ontocrawl" / "mapping" / "models.json"
FOLDS = 5
PLAIN_SITES = 300
PLAIN_WEIGHT = 0.2


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for name in ("corpus", "bench", "store"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--write", action="store_true", help="fit to all sites, and ship that")
    parser.add_argument(
        "--known", action="store_true", help="measure with three known names a class"
    )
    parser.add_argument("--unrelated", action="store_true", help="also try unrelated ontologies")
    given = parser.parse_args()
    corpus = Corpus(given.corpus, given.bench, given.store)
    real = corpus.names()
    *folds, whole = fit(corpus, real)
    if given.write:
        linear = {x: getattr(whole, x).weights for x in ("pairs", "context", "rows")}
        MODELS.write_text(
            json.dumps(linear | {"names": asdict(whole.names)}, separators=",:") + "\n"
        )
    unseen = [folds[number % FOLDS] for number in range(len(real))]
    report(real, each_site(partial(judge, with_known=given.known), corpus, real, unseen))
    if given.unrelated:
        found = each_site(finds_unrelated, corpus, real, unseen)
        print(f"an unrelated ontology gives something on {sum(found)} of {len(real)} sites")


def fit(corpus: Corpus, real: list[str]) -> list[Models]:
    """The models without each fold of the sites, and then those with all."""
    names = real + [str(FIRST_PLAIN_SEED + number) for number in range(PLAIN_SITES)]

    def without(fold: int, found: Sequence[Sequence[Any]]) -> list[Any]:
        return [
            replace(each, weights=each.weights * (PLAIN_WEIGHT if number >= len(real) else 1))
            for number, own in enumerate(found)
            if number % FOLDS != fold
            for each in own
        ]

    examples, ceilings = zip(*each_site(name_examples, corpus, names), strict=True)
    print(f"ceiling {fmean(ceilings[: len(real)]):.3f}")
    folds = range(FOLDS + 1)
    forests = [fit_names(without(fold, [[each] for each in examples])) for fold in folds]
    unseen = [forests[number % FOLDS] for number in range(len(names))]
    readings, rows = zip(*each_site(class_examples, corpus, names, unseen), strict=True)
    return [
        Models(forests[fold], *fit_classes(without(fold, readings)), fit_rows(without(fold, rows)))
        for fold in folds
    ]


def each_site(work: Callable[..., Any], corpus: Corpus, *columns: Sequence[Any]) -> list[Any]:
    with ProcessPoolExecutor(initializer=gc.set_threshold, initargs=(200_000, 5)) as pool:
        return list(pool.map(partial(_on_case, work, corpus), *columns))


def _on_case(work: Callable[..., Any], corpus: Corpus, name: str, *more: object) -> object:
    return work(corpus.case(name), *more)


def report(names: list[str], judgements: list[Judgement]) -> None:
    costs: Counter[str] = Counter()
    for name, own in zip(names, judgements, strict=True):
        print(f"{name:24} F1 {own.f1:.2f}  P {own.precision:.2f}  R {own.recall:.2f}")
        for share, kind, example in own.errors[:2]:
            if share > 0.1:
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
