"""Read a site with given models, and say how well that went and what went worst."""

from collections import Counter
from dataclasses import dataclass

from ontocrawl.graph.findings import Findings
from ontocrawl.graph.interpret import things_in
from ontocrawl.mapping.models import Models
from ontocrawl.ontology.model import local_name
from ontocrawl.site.model import Table
from ontocrawl.text.vocabulary import Vocabulary
from reading.cases import Case, vocabulary_of
from reading.unrelated import unrelated_ontology


@dataclass
class Judgement:
    precision: float
    recall: float
    errors: list[tuple[float, str, str]]
    """What each costs as a share of the site's things, its kind and an example; largest first."""
    confidences: list[tuple[float, bool]]

    @property
    def f1(self) -> float:
        return 2 * self.precision * self.recall / (self.precision + self.recall or 1)


def read(case: Case, vocabulary: Vocabulary, models: Models) -> Findings:
    return things_in(case.survey(vocabulary), models=models)


def judge(case: Case, models: Models, *, with_known: bool) -> Judgement:
    findings = read(case, case.vocabulary(with_known=with_known), models)
    above = findings.vocabulary.ontology.above
    required = {n for n, thing in enumerate(case.things) if not thing.is_optional}
    found: set[int] = set()
    errors: Counter[tuple[str, Table | None]] = Counter()
    confidences = []
    for thing in findings.things.all:
        named = [n for name in (thing.name, *thing.other_names) for n in case.named(name)]
        classes = {n: case.things[n].classes for n in named}
        fitting = [
            n
            for n in named
            if any(
                c in above[x] or x in above.get(c, ()) for c in classes[n] for x in thing.classes
            )
        ]
        if new := [n for n in fitting if n not in found]:
            found.add(min(new, key=lambda n: n not in required))
            confidences.append((thing.confidence, True))
        elif fitting or any(not above[x].isdisjoint(case.scored) for x in thing.classes):
            kind = "a thing twice" if fitting else "wrong class" if named else "no such things"
            errors[kind, thing.table] += 1
            confidences.append((thing.confidence, False))
    right, wrong = len(found & required), errors.total()
    errors += _misses(case, required - found, findings.tables)
    listed = [(n / len(required), kind, _shown(t)) for (kind, t), n in errors.most_common()]
    return Judgement(right / (right + wrong or 1), right / len(required), listed, confidences)


def _misses(case: Case, missed: set[int], tables: list[Table]) -> Counter[tuple[str, Table | None]]:
    errors: Counter[tuple[str, Table | None]] = Counter()
    held = {t: {n for mention in t.mentions for n in case.named(mention.name)} for t in tables}
    while held:
        best = max(held, key=lambda t: len(held[t] & missed) * len(held[t]) / (len(t.names) or 1))
        if not held[best] & missed:
            break
        errors["placed, but lost" if best.cls else "not placed", best] = len(held[best] & missed)
        missed -= held.pop(best)
    return errors + Counter({("in no credible table", None): len(missed)})


def _shown(table: Table | None) -> str:
    if not table:
        return ""
    names = " | ".join(each.name[:40] for each in table.mentions[:: len(table.mentions) // 3 + 1])
    figures = f"{table.chance:.2f}, names {table.credibility:.2f}, {len(table.names)}"
    return f"{local_name(table.best or '-')} ({figures}) {table.title[:30]!r}: {names}"


def finds_unrelated(case: Case, models: Models) -> bool:
    """Whether an ontology about something else gives anything."""
    vocabulary = vocabulary_of(unrelated_ontology(f"not {case.name}"))
    return bool(read(case, vocabulary, models).things.all)
