"""`ontocrawl evaluate`: a table of precision, recall and F."""

import json
from collections import Counter
from dataclasses import asdict
from pathlib import Path

from ontocrawl.cli.terminal import complain, say
from ontocrawl.graph.evaluation import Score
from ontocrawl.ontology.model import local_name
from ontocrawl.tools import evaluate


def show(graph: Path, gold: Path, ontology: str | None, *, as_json: bool) -> None:
    result = evaluate(graph, gold, ontology)
    if not any(score.found and score.gold for score in result.classes.values()):
        complain(f"{graph} and {gold} have no class in common; check their namespaces", "warning")
    totals = {n: getattr(result, n) for n in ("instances", "exact", "attributes", "relations")}
    if as_json:
        classes = {iri: _as_data(score) for iri, score in result.classes.items()}
        overall = {name: _as_data(score) for name, score in totals.items()}
        print(json.dumps({"classes": classes, **overall, "grade": result.grade}))
        return
    uses = Counter(map(local_name, result.classes))
    rows = {c if uses[local_name(c)] > 1 else local_name(c): s for c, s in result.classes.items()}
    width = max(map(len, (*rows, *totals)))
    say(f"{'class':{width}}   found    gold correct      P      R      F")
    say(*(_row(name, score, width) for name, score in rows.items()), "")
    say(*(_row(name, score, width) for name, score in totals.items()), "")
    say(f"Grade: {result.grade} (instance recall {result.instances.recall:.3f})")


def _row(name: str, score: Score, width: int) -> str:
    ratios = (score.precision, score.found), (score.recall, score.gold), (score.f, score.gold)
    cells = "".join(f"{ratio:7.3f}" if is_defined else f"{'-':>7}" for ratio, is_defined in ratios)
    return f"{name:{width}}{score.found:8}{score.gold:8}{score.correct:8}{cells}"


def _as_data(score: Score) -> dict[str, float]:
    return asdict(score) | {"precision": score.precision, "recall": score.recall, "f": score.f}
