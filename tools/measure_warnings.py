"""How well the summary warns of the classes that a crawl misses, on the open sites.

usage: python tools/measure_warnings.py BENCH STORED CORPUS

STORED is a folder in which the sites' pages are kept, as for fit_reading.py.
"""

import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

from reading.cases import Case, Corpus

from ontocrawl.graph.findings import Findings
from ontocrawl.graph.gaps.finding import find_gaps
from ontocrawl.graph.gaps.model import Commands
from ontocrawl.graph.hierarchy import most_specific
from ontocrawl.graph.interpret import things_in
from ontocrawl.ontology.model import local_name

POOR, GOOD = 0.5, 0.9


class Row(NamedTuple):
    site: str
    cls: str
    size: int
    recall: float
    warnings: list[str]


def rows_of(corpus: Corpus, name: str) -> list[Row]:
    """One for each class of the gold. A warning about a superclass is about it too."""
    case = corpus.case(name)
    findings = things_in(case.survey())
    crop, found = findings.vocabulary.crop, _found(case, findings)
    gaps = find_gaps(findings, Commands(), lambda url: False)
    required = {n: x.classes[0] for n, x in enumerate(case.things) if not x.is_optional}
    hits = Counter(cls for n, cls in required.items() if n in found)
    rows = []
    for cls, size in sorted(Counter(required.values()).items()):
        names = set(map(local_name, crop.lineage(crop.stand_in(cls))))
        kinds = [gap.kind for gap in gaps if names.intersection(gap.classes)]
        rows.append(Row(name, local_name(cls), size, hits[cls] / size, kinds))
    return rows


def _found(case: Case, findings: Findings) -> set[int]:
    """As the benchmark pairs them: by name, and by the gold's class or a subclass."""
    crop, found = findings.vocabulary.crop, set()
    for thing in findings.things.all:
        above = crop.ontology.above[most_specific(thing.classes, crop)]
        named = (n for name in (thing.name, *thing.other_names) for n in case.named(name))
        fitting = [
            n for n in named if n not in found and above.intersection(case.things[n].classes)
        ]
        found.update(sorted(fitting, key=lambda n: case.things[n].is_optional)[:1])
    return found


def main() -> None:
    bench, stored, folder = map(Path, sys.argv[1:])
    corpus = Corpus(folder, bench, stored)
    with ProcessPoolExecutor(2) as pool:
        rows = [x for own in pool.map(partial(rows_of, corpus), corpus.names()) for x in own]
    poor, good = [x for x in rows if x.recall < POOR], [x for x in rows if x.recall > GOOD]
    for row in (*(x for x in poor if not x.warnings), *(x for x in good if x.warnings)):
        print(f"{row.site:16}{row.cls:30}{row.size:5}{row.recall:6.2f}  {' '.join(row.warnings)}")
    for title, own in ((f"under {POOR}", poor), (f"over {GOOD}", good)):
        warned = sum(bool(row.warnings) for row in own)
        print(f"recall {title}: warned of {warned} of {len(own)} classes ({warned / len(own):.0%})")


if __name__ == "__main__":
    main()
