"""A site's tables as examples for each of the models."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ontocrawl.mapping.decoder import candidates, related_targets, vouched_for
from ontocrawl.mapping.features import Observed, stacked
from ontocrawl.mapping.models import Array, Features, Forest, logit
from ontocrawl.mapping.rows import TABLE, row_features
from ontocrawl.mapping.targets import Targets
from ontocrawl.site.model import Table
from ontocrawl.site.pages import Site
from ontocrawl.site.tables import find_tables
from ontocrawl.site.ties import Ties
from reading.cases import Case, vocabulary_of
from reading.unrelated import unrelated_ontology

_OPTIONAL = 0.3
"""What a name counts for that the labels neither ask for nor forbid."""
_WEIGHTS = {"as it is": 1.0, "known names": 0.4, "no words": 0.1, "unrelated": 0.25}


@dataclass
class Examples:
    features: Features
    labels: Array
    weights: Array


@dataclass
class Reading:
    """One site under one ontology."""

    variant: str
    observed: Observed
    credibility: Array
    ties: Sequence[Ties]
    related: Array
    fixed: Array
    labels: Array
    weights: Array


def name_examples(case: Case) -> tuple[Examples, float]:
    """Also the ceiling: the F1 of the best choice among the tables."""
    tables = find_tables(Site(case.shelf, case.start, case.redirects))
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
    return Examples(features, labels, weights), _ceiling(case, names)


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


def class_examples(case: Case, names: Forest) -> tuple[list[Reading], list[Examples]]:
    """For the models of pairs and their context, and for that of rows."""
    site = Site(case.shelf, case.start, case.redirects)
    found = find_tables(site)
    vocabularies = {
        "as it is": case.vocabulary(),
        "known names": case.vocabulary(with_known=True),
        "unrelated": vocabulary_of(unrelated_ontology(case.name)),
    }
    readings, rows = [], []
    for variant, vocabulary in vocabularies.items():
        targets = Targets(vocabulary)
        tables, credibility, ties, is_open = candidates(found, names, vouched_for(found, targets))
        if not tables or (variant == "known names" and not vocabulary.known):
            continue
        labels, weights = _pair_labels(case, tables, targets, is_unrelated=variant == "unrelated")
        fixed = np.where(is_open[:, None], np.full(labels.shape, np.nan), 0)
        weights *= is_open[:, None]
        given = Observed.of(tables, site, targets), credibility, ties, related_targets(targets)
        readings.append(Reading(variant, *given, fixed, labels, weights))
        if variant == "as it is":
            rows = list(_row_examples(case, site, tables, targets, labels * (weights > 0)))
            wordless = replace(given[0], evidence={})
            readings.append(replace(readings[-1], variant="no words", observed=wordless))
    return [replace(x, weights=x.weights * _WEIGHTS[x.variant]) for x in readings], rows


def fits(case: Case, cls: str, targets: Targets) -> list[bool]:
    """For each labelled thing, whether it may be given this class."""
    above = targets.vocabulary.ontology.above
    return [
        any(cls in above.get(own, ()) or own in above[cls] for own in thing.classes)
        for thing in case.things
    ]


def _pair_labels(
    case: Case, tables: Sequence[Table], targets: Targets, *, is_unrelated: bool
) -> tuple[Array, Array]:
    labels, weights = np.zeros((2, len(tables), len(targets.all)))
    above = targets.vocabulary.ontology.above
    total = sum(not thing.is_optional for thing in case.things)
    named = [[case.named(name) for name in _names(table)] for table in tables]
    for column, cls in enumerate(targets.all):
        fit = fits(case, cls, targets)
        is_whole = is_unrelated or not above[cls].isdisjoint(case.scored)
        is_partly = any(cls in above.get(scored, ()) for scored in case.scored)
        for row, names in enumerate(named):
            right = [[case.things[n].is_optional for n in each if fit[n]] for each in names]
            required = sum(not all(each) for each in right)
            optional = sum(map(bool, right)) - required
            size = len(names) - (1 - _OPTIONAL) * optional
            labels[row, column] = label = (required + _OPTIONAL * optional) / size
            is_labelled = 2 * sum(map(bool, names)) > len(names)
            trust = 1 if is_whole or (is_labelled and (is_partly or not label)) else 0.3 * is_partly
            weights[row, column] = trust * min(1, size / total) ** 0.5
    return labels, weights


def _row_examples(
    case: Case, site: Site, tables: Sequence[Table], targets: Targets, labels: Array
) -> list[Examples]:
    found = []
    for table, shares in zip(tables, labels, strict=True):
        if shares.max() < 0.4:
            continue
        cls, columns = list(targets.all)[int(shares.argmax())], defaultdict(list)
        for mention in table.mentions:
            columns[mention.column].append(mention)
        for mentions in list(columns.values())[:2]:
            features = row_features(mentions, cls, site, targets)
            own = np.array([[bool(case.named(mention.name))] for mention in mentions], float)
            features[TABLE] = logit(np.full(own.shape, min(own.mean(), 0.97)))
            found.append(Examples(features, own, np.full(own.shape, len(own) ** -0.5)))
    return found
