"""A site's tables as examples for each of the models."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ontocrawl.mapping.decoder import vouched_for
from ontocrawl.mapping.features import Observed, stacked
from ontocrawl.mapping.models import Array, Features, Forest
from ontocrawl.mapping.rows import row_features
from ontocrawl.mapping.targets import Targets
from ontocrawl.mapping.weighing import (
    Candidates,
    candidates_of,
    credibilities,
    credible,
    related_targets,
)
from ontocrawl.site.model import Table
from reading.cases import Case, vocabulary_of
from reading.unrelated import unrelated_ontology

_OPTIONAL = 0.3
"""What a name counts for that the labels neither ask for nor forbid."""
_WEIGHTS = {"as it is": 1.0, "known names": 0.4, "no words": 0.1, "unrelated": 0.25}
_ABSENT_CLASS = 0.5
_MAX_ABSENT_CLASSES = 8
_COMPARED_PER_CLASS = 4


@dataclass
class Examples:
    features: Features
    labels: Array
    weights: Array


@dataclass
class Reading:
    """One site under one ontology. Arrays have a row for each table and a column for each class."""

    observed: Observed
    candidates: Candidates
    related: Array
    labels: Array
    """The share of a table's names that are of a class."""
    weights: Array
    as_main: Array
    """How good a table would be as the class's main one, from 0 to 1."""
    importance: Array
    """Of each class."""

    def scaled(self, factor: float) -> "Reading":
        return replace(self, weights=self.weights * factor, importance=self.importance * factor)


@dataclass
class SiteExamples:
    readings: list[Reading]
    kin: list[Examples]
    rows: list[Examples]


def name_examples(case: Case) -> tuple[Examples, float]:
    """Also the ceiling: the F1 of the best choice among the tables."""
    tables = case.tables()
    names = list(map(_names, tables))
    labels = np.array([np.mean([bool(case.named(x)) for x in own]) for own in names])
    weights = np.log1p(np.minimum(100, list(map(len, names)))) ** 2 / 10
    texts = "\n".join(name for thing in case.things for name in thing.names)
    # Names that have nothing to do with the labels may be those of a class that has no labels.
    is_related = [
        share > 0 or any(x in texts for x in own[:5]) or table.traits.get("is furniture", 0) > 0.5
        for share, own, table in zip(labels, names, tables, strict=True)
    ]
    weights *= np.where(is_related, 1, 0.25)
    if case.name.isdecimal():  # a generated site has no unlabelled class, and small sets matter
        weights = 1 + labels
    features = stacked([table.traits for table in tables])
    return Examples(features, labels[:, None], weights[:, None]), _ceiling(case, names)


def _names(table: Table) -> list[str]:
    return list({mention.key: mention.name for mention in table.mentions}.values())


def _ceiling(case: Case, tables: list[list[str]]) -> float:
    required = {n for n, thing in enumerate(case.things) if not thing.is_optional}
    rights = [{n for x in names for n in case.named(x)} & required for names in tables]
    wrongs = [{x for x in names if not case.named(x)} for names in tables]
    right: set[int] = set()
    wrong: set[str] = set()
    best = 0.0
    while True:
        options = [(right | a, wrong | b) for a, b in zip(rights, wrongs, strict=True) if a - right]
        scores = [2 * len(a) / (len(a) + len(b) + len(required)) for a, b in options]
        if max(scores, default=0) <= best:
            return best
        best, (right, wrong) = max(scores), options[int(np.argmax(scores))]


def class_examples(case: Case, names: Forest) -> SiteExamples:
    """For all models but that of names, which chooses the tables."""
    own, known = Targets(case.vocabulary()), Targets(case.vocabulary(with_known=True))
    unrelated = Targets(vocabulary_of(unrelated_ontology(case.name)))
    vouched = vouched_for(found := case.tables(), known)
    if not (tables := credible(found, credibilities(found, names), vouched)):
        return SiteExamples([], [], [])
    given = candidates_of(tables, case.site)
    first = _reading(case, tables, given, own)
    readings = {
        "as it is": first,
        "no words": replace(first, observed=replace(first.observed, evidence={})),
        "unrelated": _reading(case, tables, given, unrelated),
    }
    if known.vocabulary.known:
        is_open = given.is_open | [table in vouched for table in tables]
        readings["known names"] = _reading(case, tables, replace(given, is_open=is_open), known)
    return SiteExamples(
        [reading.scaled(_WEIGHTS[variant]) for variant, reading in readings.items()],
        list(_kin_examples(case, tables, own, first)),
        _row_examples(case, tables, own, first.labels * (first.weights > 0)),
    )


def _reading(case: Case, tables: Sequence[Table], given: Candidates, targets: Targets) -> Reading:
    is_unrelated = set(case.scored).isdisjoint(targets.vocabulary.ontology.classes)
    labels, weights = _pair_labels(case, tables, targets, given.is_open, is_unrelated=is_unrelated)
    required = np.array([not thing.is_optional for thing in case.things])
    counts = np.array([(required & fits(case, cls, targets)).sum() for cls in targets.all])
    sizes = np.array([[len(table.names)] for table in tables])
    coverage = np.minimum(1, labels * sizes / np.maximum(1, counts))
    worth = np.clip(2 * labels - 0.8, 0, 1) * np.sqrt(coverage) * given.is_open[:, None]
    worth *= (counts > 0) & (labels > 0.5).any(axis=0) & (worth.max(axis=0) > 0.1)
    as_main = (worth / np.maximum(1e-9, worth.max(axis=0))) ** 2
    above = targets.vocabulary.ontology.above
    is_scored = [is_unrelated or not above[cls].isdisjoint(case.scored) for cls in targets.all]
    is_used = (counts > 0) | (np.cumsum(counts == 0) <= _MAX_ABSENT_CLASSES)
    importance = np.where(counts, np.maximum(0.1, counts / required.sum()) ** 0.5, _ABSENT_CLASS)
    importance *= (as_main.any(axis=0) | is_scored) & is_used
    weights *= given.is_open[:, None] & is_used
    observed = Observed.of(tables, case.site, targets)
    return Reading(observed, given, related_targets(targets), labels, weights, as_main, importance)


def _kin_examples(
    case: Case, tables: Sequence[Table], targets: Targets, reading: Reading
) -> Iterator[Examples]:
    """Given a right table of a class: are the names that another table adds to it right too?"""
    rng = np.random.default_rng(random.Random(case.name).getrandbits(32))
    names = [{mention.key: mention.name for mention in table.mentions} for table in tables]
    for cls, labels, weights in zip(targets.all, reading.labels.T, reading.weights.T, strict=True):
        if not (worth := (labels > 0.6) * (labels * weights) ** 2).any():
            continue
        fit = fits(case, cls, targets)
        right = {k for own in names for k, x in own.items() if any(fit[n] for n in case.named(x))}
        count = min(_COMPARED_PER_CLASS, np.count_nonzero(worth))
        chosen = rng.choice(len(tables), count, replace=False, p=worth / worth.sum())
        for one in chosen:
            added = [own.keys() - names[one].keys() for own in names]
            shares = np.array([len(new & right) / len(new) if new else 1 for new in added])
            novelty = np.array(list(map(len, added))) / list(map(len, names))
            own_weights = weights * np.sqrt(0.1 + 0.9 * novelty) * worth[one] / worth[chosen].sum()
            own_weights[one] = 0
            features = reading.candidates.likeness.to(one)
            yield Examples(features, shares[:, None], own_weights[:, None])


def fits(case: Case, cls: str, targets: Targets) -> list[bool]:
    """For each labelled thing, whether it may be given this class."""
    above = targets.vocabulary.ontology.above
    return [
        any(cls in above.get(own, ()) or own in above[cls] for own in thing.classes)
        for thing in case.things
    ]


def _pair_labels(
    case: Case, tables: Sequence[Table], targets: Targets, is_open: Array, *, is_unrelated: bool
) -> tuple[Array, Array]:
    labels, weights = np.zeros((2, len(tables), len(targets.all)))
    above = targets.vocabulary.ontology.above
    total = sum(not thing.is_optional for thing in case.things)
    named = [[case.named(name) for name in _names(table)] for table in tables]
    parts = _parts_of_names(tables, is_open)
    for column, cls in enumerate(targets.all):
        fit = fits(case, cls, targets)
        is_whole = is_unrelated or not above[cls].isdisjoint(case.scored)
        is_partly = any(cls in above.get(scored, ()) for scored in case.scored)
        for row, names in enumerate(named):
            right = [[case.things[n].is_optional for n in each if fit[n]] for each in names]
            counted = parts[row] * [_OPTIONAL if each and all(each) else 1 for each in right]
            labels[row, column] = label = counted @ list(map(bool, right)) / counted.sum()
            is_labelled = 2 * sum(map(bool, names)) > len(names)
            trust = 1 if is_whole or (is_labelled and (is_partly or not label)) else 0.3 * is_partly
            weights[row, column] = 1.5 * trust * min(1, counted.sum() / total) ** 0.65
    return labels, weights


def _parts_of_names(tables: Sequence[Table], is_open: Array) -> list[Array]:
    """The tables that have a name share its weight. Else copies would be most of the data."""
    keys = [dict.fromkeys(mention.key for mention in table.mentions) for table in tables]
    claims = [max(0.05, table.credibility) for table in tables]
    totals: dict[str, float] = defaultdict(float)
    for own, claim, counts in zip(keys, claims, is_open, strict=True):
        for key in own:
            totals[key] += claim * counts
    return [
        np.array([claim / max(claim, totals[key]) for key in own])
        for own, claim in zip(keys, claims, strict=True)
    ]


def _row_examples(
    case: Case, tables: Sequence[Table], targets: Targets, labels: Array
) -> list[Examples]:
    found = []
    for table, shares in zip(tables, labels, strict=True):
        if shares.max() < 0.5:
            continue
        cls, columns = list(targets.all)[int(shares.argmax())], defaultdict(list)
        for mention in table.mentions:
            columns[mention.column].append(mention)
        for mentions in list(columns.values())[:2]:
            features = row_features(mentions, cls, case.site, targets)
            own = np.array([[bool(case.named(mention.name))] for mention in mentions], float)
            found.append(Examples(features, own, np.full(own.shape, len(own) ** -0.5)))
    return found
