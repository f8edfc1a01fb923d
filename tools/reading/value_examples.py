"""A site's columns and ties as examples, by comparing what they would give with its gold."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from ontocrawl.graph.ways import Tie
from ontocrawl.json_data import Json
from ontocrawl.mapping.models import Judge, Judges
from ontocrawl.mapping.values.pairings import Pairing
from ontocrawl.mapping.values.reading import Value
from ontocrawl.ontology.model import local_name
from ontocrawl.site.fact_model import Reference
from ontocrawl.site.model import Traits
from ontocrawl.text.values import read_value
from reading.cases import Case

_RIVAL = 0.2
"""What it counts for that a column which is right for one property is wrong for the others."""
_MAX_WEIGHT = 1.5
"""Of all examples of one property on one site."""


class Example(NamedTuple):
    features: Traits
    right: float
    weight: float
    property: str
    shown: str


class Recorder:
    """Judges as the given models do, and keeps what they were asked about as examples."""

    def __init__(self, case: Case, judges: Judges, same: Callable[[str, str], bool]) -> None:
        self._case, self._same = case, same
        self._entities: list[Json] = case.gold["entities"]
        self._scored = set(case.gold["scored_properties"])
        paths = case.gold.get("paths", {})
        self._shortcuts = {tuple(path): [prop] for prop in paths for path in paths[prop]}
        self._found: dict[str, list[Example]] = {"columns": [], "ties": []}
        self.judges = Judges(
            self._recording(judges.columns, "columns", self._of_pairings),
            self._recording(judges.ties, "ties", self._of_ties),
        )

    def examples(self) -> dict[str, list[Example]]:
        """Weighed by their share of a property's true statements."""
        required = [entity for entity in self._entities if not entity.get("optional")]
        sizes = Counter(p for x in required for p in (*x.get("values", ()), *x.get("links", ())))
        weighed = {}
        for kind, found in self._found.items():
            shares = [min(1, x.weight / max(10, sizes[x.property])) for x in found]
            totals: dict[str, float] = defaultdict(float)
            for each, share in zip(found, shares, strict=True):
                totals[each.property] += share
            weighed[kind] = [
                each._replace(weight=share / max(1, totals[each.property] / _MAX_WEIGHT) ** 0.5)
                for each, share in zip(found, shares, strict=True)
            ]
        return weighed

    def _recording(self, judge: Judge, kind: str, label: Callable[..., Iterable[Example]]) -> Judge:
        def recording(cases: Sequence[Any]) -> list[float]:
            self._found[kind] += label(cases)
            return judge(cases)

        return recording

    def _named(self, name: str) -> list[Json]:
        return [self._entities[number] for number in self._case.named(name)]

    def _of_pairings(self, pairings: Sequence[Pairing]) -> Iterator[Example]:
        shares = {each: self._share_right(each) for each in pairings}
        right = {each.column for each, share in shares.items() if (share or 0) > 0.7}
        for each, share in shares.items():
            source, prop = each.column.source, each.destination.prop.iri
            count = len(each.read) / len(source.sample) * len(source.facts)
            first = _text(each.read[0][1][0])
            shown = f"{local_name(prop)} <- {source.key[:2]} {each.column.part}: {first}"
            if share is not None:
                yield Example(each.features, share, count, prop, shown)
            elif each.column in right and not (each.column.source.key.label or each.column.part):
                yield Example(each.features, 0, count * _RIVAL, prop, shown)

    def _share_right(self, pairing: Pairing) -> float | None:
        """None if the gold does not say."""
        prop, via = pairing.destination.prop, pairing.destination.via
        props, inverses = (
            {prop.iri, *self._shortcuts.get((*(via or ())[:1], prop.iri), ())} & self._scored,
            prop.inverses & self._scored,
        )
        shares = []
        for mention, values in pairing.read if props or inverses else ():
            named = [x for x in self._named(mention.name) if not x.get("optional")]
            if named := [x for x in named if props.isdisjoint(x.get("unjudged", ()))]:
                values = values[:1] if pairing.destination.kind == "quantity" else values[:6]
                found = [
                    max((self._verdict(x, props, inverses, v) for x in named), key=_rank)
                    for v in values
                ]
                shares += (
                    [sum(judged) / len(judged)]
                    if (judged := [x for x in found if x is not None])
                    else []
                )
        return sum(shares) / len(shares) if shares else None

    def _verdict(
        self, entity: Json, props: set[str], inverses: set[str], value: Value
    ) -> bool | None:
        for key, verdict in (("values", True), ("optional_values", None)):
            stated = (each for prop in props for each in entity.get(key, {}).get(prop, ()))
            forms = (
                form for each in stated for form in (each if isinstance(each, list) else [each])
            )
            if any(self._is_same(str(form), value) for form in forms):
                return verdict
        others = self._named(value.name) if isinstance(value, Reference) else []
        return max((_linked(entity, x, props, inverses) for x in others), key=_rank, default=False)

    def _is_same(self, gold: str, value: Value) -> bool:
        gold = gold.removeprefix("www.")
        datatype = getattr(value, "datatype", None)
        return self._same(gold, _text(value)) or bool(
            datatype and read_value(gold, datatype, "en") == _text(value)
        )

    def _of_ties(self, ties: Sequence[Tie]) -> Iterator[Example]:
        shares = {}
        for tie in ties:
            prop = tie.way.prop
            props, inverses = {prop.iri} & self._scored, prop.inverses & self._scored
            statements = tie.statements() if props or inverses else []
            verdicts = [
                max(found, key=_rank)
                for each in statements[:: len(statements) // 60 + 1]
                if (
                    found := [
                        _linked(x, y, props, inverses)
                        for x in self._named(each.source.name)
                        for y in self._named(each.target.name)
                    ]
                )
            ]
            if judged := [each for each in verdicts if each is not None]:
                shares[tie] = sum(judged) / len(judged)
        for tie in ties if shares else ():
            prop, first = tie.way.prop, tie.associations[0]
            iri = min({prop.iri, *prop.inverses} & self._scored, default=prop.iri)
            ends = f"{first.source.name[:40]} > {first.target.name[:40]}"
            shown = f"{prop.name} {tie.way.forward} <- {first.kind} {first.label!r}: {ends}"
            if tie in shares or max(shares.values()) > 0.7:
                weight = len(tie.associations) * (1 if tie in shares else _RIVAL)
                yield Example(tie.features, shares.get(tie, 0), weight, iri, shown)


def _linked(source: Json, target: Json, props: set[str], inverses: set[str]) -> bool | None:
    """None where the gold neither asks for a link nor forbids it."""
    for key, verdict in (("links", True), ("optional_links", None)):
        ends = [(source, p, target) for p in props] + [(target, p, source) for p in inverses]
        if any(other["id"] in one.get(key, {}).get(prop, ()) for one, prop, other in ends):
            return verdict
    return None if source.get("optional") or target.get("optional") else False


def _rank(verdict: bool | None) -> float:
    return 0.5 if verdict is None else verdict


def _text(value: Value) -> str:
    return value.name if isinstance(value, Reference) else value.value
