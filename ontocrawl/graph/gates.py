"""What a graph must meet before it may replace the last: least counts, and SHACL shapes."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from io import BytesIO
from pathlib import Path

from rdflib import SH, Graph, URIRef

from ontocrawl.errors import GateError, InputError
from ontocrawl.graph.writers import write_entities
from ontocrawl.items import Entity
from ontocrawl.ontology.crop import Crop
from ontocrawl.ontology.documents import read_file
from ontocrawl.ontology.model import local_name
from ontocrawl.text.terms import find_term
from ontocrawl.text.text import counted, shortened, tidy

_MAX_SHOWN = 5


class Gates:
    """The checks that a graph must pass. Bad ones raise InputError at once, before the crawl."""

    def __init__(self, expect: Mapping[str, int], shapes: str, crop: Crop) -> None:
        classes = [*crop.classes.values(), *crop.value_classes.values()]
        self._least = {find_term(x, classes, "class to expect"): n for x, n in expect.items()}
        self._crop, self._name = crop, Path(shapes).name
        self._shapes = _read_shapes(Path(shapes).expanduser(), crop) if shapes else None

    def check(self, entities: Sequence[Entity], portal: str) -> None:
        if causes := [*self._shortfalls(entities), *self._violations(entities)]:
            raise GateError(f"{portal}: {'; '.join(causes)}; the earlier graph is kept")

    def _shortfalls(self, entities: Sequence[Entity]) -> Iterator[str]:
        above = self._crop.ontology.above
        counts = Counter(cls for entity in entities for cls in above.get(entity.type, ()))
        for cls, least in self._least.items():
            if (count := counts[cls]) < least:
                yield f"expect asks for at least {least} {local_name(cls)}, and it has {count}"

    def _violations(self, entities: Sequence[Entity]) -> Iterator[str]:
        if self._shapes is None:
            return
        write_entities(written := BytesIO(), "nt", entities, [self._crop])
        report = _validated(Graph().parse(data=written.getvalue(), format="nt"), self._shapes)
        results = set(report.subjects(SH.resultSeverity, SH.Violation))
        kinds: dict[str, list[str]] = {}
        for result in results & set(report.objects(None, SH.result)):
            path, shape = report.value(result, SH.resultPath), report.value(result, SH.sourceShape)
            kind = local_name(str(report.value(result, SH.sourceConstraintComponent)))
            said = self._shapes.value(shape, SH.message) or kind.removesuffix("ConstraintComponent")
            on = f" on {local_name(str(path))}" if isinstance(path, URIRef) else ""
            nodes = kinds.setdefault(shortened(tidy(f"{said}{on}"), 120), [])
            nodes.append(str(report.value(result, SH.focusNode)))
        for kind, nodes in sorted(kinds.items(), key=lambda x: (-len(x[1]), x[0]))[:_MAX_SHOWN]:
            count = counted(len(nodes), "violation")
            yield f"{self._name} has {count} of {kind}, as at {min(nodes)}"


def _read_shapes(path: Path, crop: Crop) -> Graph:
    shapes = read_file(path)
    if not any(str(term).startswith(str(SH)) for triple in shapes for term in triple[1:]):
        raise InputError(f"{path} holds no SHACL shapes")
    targets = sorted(map(str, shapes.objects(None, SH.targetClass)))
    if targets and crop.ontology.classes.keys().isdisjoint(targets):
        raise InputError(f"{path} targets no class of the ontology, but such as {targets[0]}")
    for pattern in map(str, shapes.objects(None, SH.pattern)):
        try:
            re.compile(pattern)
        except re.error as error:
            raise InputError(f"{path} has the faulty sh:pattern {pattern!r}: {error}") from None
    _validated(Graph(), shapes, is_trial=True)
    return shapes


def _validated(data: Graph, shapes: Graph, *, is_trial: bool = False) -> Graph:
    """Return pySHACL's report on a graph. With `is_trial`, check the shapes themselves too."""
    from pyshacl import validate
    from pyshacl.errors import ReportableRuntimeError

    try:
        _, report, text = validate(data, shacl_graph=shapes, meta_shacl=is_trial)
    except ReportableRuntimeError as error:
        raise InputError(f"cannot use the shapes: {shortened(tidy(str(error)), 400)}") from None
    if not isinstance(report, Graph):
        raise InputError(f"cannot use the shapes: {shortened(tidy(text), 400)}")
    return report
