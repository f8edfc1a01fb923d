"""Decide the classes of all of a site's tables together."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ontocrawl.lessons import REJECTED
from ontocrawl.mapping.context import OWN_OPINION, context_features
from ontocrawl.mapping.features import Observed, pair_features, stacked
from ontocrawl.mapping.keys import key_of
from ontocrawl.mapping.models import Array, Features, Forest, Models, logit, sigmoid
from ontocrawl.mapping.rows import TABLE, row_features
from ontocrawl.mapping.targets import Targets
from ontocrawl.site.model import Column, Mention, Table
from ontocrawl.site.pages import Site
from ontocrawl.site.standing import standings
from ontocrawl.site.ties import Ties, find_ties
from ontocrawl.text.names import key_without_titles

ACCEPT = 0.36
"""The probability from which a table is placed. F1 is highest at about half of itself."""
ACCEPT_ROW = 0.2
MIN_CREDIBILITY = 0.05
_MAX_BEHIND_RIVAL = 0.7
"""In log-odds."""
_MIN_COPY_LIKENESS = 0.6
_SHOWN_CLASSES = 4


@dataclass
class Opinion:
    """Of each table as each target."""

    chances: Array
    pairs: Features
    context: Features


def decode(tables: Sequence[Table], site: Site, targets: Targets, models: Models) -> list[Table]:
    """The tables that may hold things, the likeliest first. Those that do have a class."""
    if not (tables and targets.all):
        return []
    tables, credibility, ties, is_open = candidates(
        tables, models.names, vouched_for(tables, targets)
    )
    if not tables:
        return []
    fixed = _fixed_chances(tables, targets)
    fixed[~is_open] = 0
    observed = Observed.of(tables, site, targets)
    opinion = weigh(observed, credibility, ties, related_targets(targets), fixed, models)
    for row, table in enumerate(tables):
        _explain(table, row, opinion, list(targets.all), models)
    tables = [table for table, is_kept in zip(tables, is_open, strict=True) if is_kept]
    tables.sort(key=lambda table: (not table.taught, -round(table.chance, 6)))
    _place(tables, site, targets, models)
    return tables


def vouched_for(tables: Sequence[Table], targets: Targets) -> set[Table]:
    """By a lesson, by a search or by known names."""
    known = targets.vocabulary.known.keys()
    return {t for t in tables if t.lessons or _answers_for(t) or len(t.names & known) > 1}


def candidates(
    tables: Sequence[Table], names: Forest, vouched: set[Table]
) -> tuple[list[Table], Array, list[Ties], NDArray[np.bool]]:
    """The credible tables, their credibility and ties, and which hold against their rivals."""
    chances = sigmoid(names.scores(stacked([table.traits for table in tables]), len(tables)))
    for table, own in zip(tables, chances, strict=True):
        table.credibility = float(own)
    kept = [table for table in tables if table.credibility >= MIN_CREDIBILITY or table in vouched]
    credibility, ties = np.array([table.credibility for table in kept]), find_ties(kept)
    for table, standing in zip(kept, standings(kept, ties), strict=True):
        table.traits |= standing
    scores = logit(credibility)
    best = np.array([scores[list(each.rivals)].max(initial=-np.inf) for each in ties])
    is_vouched = np.array([table in vouched for table in kept], bool)
    return kept, credibility, ties, (scores >= best - _MAX_BEHIND_RIVAL) | is_vouched


def related_targets(targets: Targets) -> Array:
    return np.array(
        [[iri in one.related for iri in targets.all] for one in targets.all.values()], float
    )


def weigh(
    observed: Observed,
    credibility: Array,
    ties: Sequence[Ties],
    related: Array,
    fixed: Array,
    models: Models,
) -> Opinion:
    """`fixed` has the chances that are not the models' to give, and NaN for all others."""
    pairs = pair_features(observed, credibility)
    first = np.where(np.isnan(fixed), sigmoid(models.pairs.scores(pairs)), fixed)
    context = context_features(first, pairs, ties, related)
    return Opinion(
        np.where(np.isnan(fixed), sigmoid(models.context.scores(context)), fixed), pairs, context
    )


def _fixed_chances(tables: Sequence[Table], targets: Targets) -> Array:
    """What a user has decided is certain, and is evidence about the tables that are tied to it."""
    fixed = np.full((len(tables), len(targets.all)), np.nan)
    for row, table in enumerate(tables):
        if table.taught:
            fixed[row] = [iri in targets.targets_of(table.taught) for iri in targets.all]
    return fixed


def _explain(table: Table, row: int, opinion: Opinion, iris: list[str], models: Models) -> None:
    best = np.argsort(-opinion.chances[row], kind="stable")[:_SHOWN_CLASSES]
    table.chances = {iris[n]: float(opinion.chances[row, n]) for n in best}
    if table.taught:
        table.chances = {} if table.taught == REJECTED else {table.taught: 1.0}
        return
    table.reasons = models.context.parts(opinion.context, (row, best[0]))
    del table.reasons[OWN_OPINION]
    for name, part in models.pairs.parts(opinion.pairs, (row, best[0])).items():
        table.reasons[name] = (
            table.reasons.get(name, 0) + part * models.context.weights[OWN_OPINION]
        )


def _place(tables: Sequence[Table], site: Site, targets: Targets, models: Models) -> None:
    """The likelier table gets a text that two would read as names of one class."""
    rejected = [table for table in tables if table.taught == REJECTED]
    taken: set[object] = set()
    names: set[str] = set()
    _expect_answers(tables)
    for table in tables:
        key_of(table)  # before it loses any mention
        cls = table.best
        if not cls or table.chance < ACCEPT or (not table.taught and _is_copy(table, rejected)):
            continue
        is_person = cls in targets.vocabulary.person_classes
        kept = [
            m
            for m in _likely_rows(table, cls, site, targets, models)
            if taken.isdisjoint(_spots(m, is_person)) and not _is_a_series(m, names)
        ]
        repeated = [mention for mention in kept if mention.key in names]
        if table.chance < 0.5 and 2 * len(repeated) >= len(kept):
            kept = repeated  # its chance is owed to those, and says little of the others
        if (
            table.taught
            or 2 * len(kept) > len(table.mentions)
            or (kept and table.chance >= 2 * ACCEPT)
        ):
            table.cls, table.mentions = cls, kept
            names.update(mention.key for mention in kept)
            taken.update(spot for mention in kept for spot in _spots(mention, is_person))


def _likely_rows(
    table: Table, cls: str, site: Site, targets: Targets, models: Models
) -> list[Mention]:
    """Sets their confidence."""
    columns: dict[Column, list[Mention]] = defaultdict(list)
    for mention in table.mentions:
        columns[mention.column].append(mention)
    for mentions in columns.values():
        features = row_features(mentions, cls, site, targets)
        features[TABLE] = logit(np.full((len(mentions), 1), min(table.chance, 0.99)))
        for mention, chance in zip(
            mentions, sigmoid(models.rows.scores(features))[:, 0], strict=True
        ):
            is_sure = mention.key in targets.vocabulary.known or mention.host.answers_for
            mention.confidence = max(float(chance), table.chance * bool(is_sure))
    return [mention for mention in table.mentions if mention.confidence >= ACCEPT_ROW]


def _spots(mention: Mention, is_person: bool) -> list[object]:
    """People are also named within other things' titles."""
    cell = mention.cell
    is_part = is_person and len(mention.name) < 0.7 * len(cell.text)
    return [(mention.host, n, is_part) for n in range(cell.start, max(cell.end, cell.start + 1))]


def _is_a_series(mention: Mention, names: set[str]) -> bool:
    """Whether it lists things that are already placed: "Calculus, Linear Algebra"."""
    if mention.link or "," not in mention.name or mention.key in names:
        return False
    return all(key_without_titles(part) in names for part in mention.name.split(","))


def _is_copy(table: Table, rejected: Sequence[Table]) -> bool:
    """What is rejected in a list must not come back through another list of the same."""
    return any(
        len(table.names & each.names) >= _MIN_COPY_LIKENESS * len(table.names) for each in rejected
    )


def _answers_for(table: Table) -> str:
    return next((x for column in table.columns if (x := column.mentions[0].host.answers_for)), "")


def _expect_answers(tables: Sequence[Table]) -> None:
    """A search's results are of the class searched for, so only their names are in doubt."""
    answered: set[object] = set()
    answers = [table for table in tables if _answers_for(table) and table.taught != REJECTED]
    for table in sorted(answers, key=_as_results, reverse=True):
        pages = {each.host for each in table.mentions if each.host.answers_for}
        if pages - answered and not table.taught:
            table.mentions = [each for each in table.mentions if each.host not in answered]
        table.chances = {_answers_for(table): 1.0} if pages - answered else {}
        answered |= pages


def _as_results(table: Table) -> tuple[object, ...]:
    traits, cls = table.traits, _answers_for(table)
    is_marked = max(traits.get("heading", 0), traits.get("linked", 0)) > 0.5
    return (
        bool(table.taught),
        traits.get("label says name", 0),
        is_marked,
        -traits.get("texts before it", 0) * is_marked,
        table.chances.get(cls, 0),
    )
