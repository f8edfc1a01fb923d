"""Decide the classes of all of a site's tables together."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from functools import partial
from itertools import compress
from statistics import fmean

import numpy as np

from ontocrawl.items import Evidence
from ontocrawl.lessons import NAME, REJECTED
from ontocrawl.mapping.context import OWN_OPINION
from ontocrawl.mapping.features import Observed, pair_features
from ontocrawl.mapping.keys import key_of
from ontocrawl.mapping.models import Array, Features, Models, sigmoid
from ontocrawl.mapping.rows import row_features
from ontocrawl.mapping.rules import RULE, place_of
from ontocrawl.mapping.survey import Survey
from ontocrawl.mapping.targets import Targets
from ontocrawl.mapping.weighing import (
    Candidates,
    candidates_of,
    credibilities,
    credible,
    in_context,
    related_targets,
)
from ontocrawl.memo import shared
from ontocrawl.site.model import Column, Mention, Table
from ontocrawl.site.tables import complete_tables

ACCEPT = 0.38
"""The probability from which a table is placed. F1 is highest at about half of itself."""
ACCEPT_ROW = 0.35
"""The chance that one of a table's names needs, given that the table is right."""
_ACCEPT_TAUGHT_ROW = 0.03
_ACCEPT_ADVISED_ROW = 0.2
_ADVISED = 0.9
_BEYOND_ADVICE = 0.98
"""Above this chance, a weak advisor is likelier to be wrong than the models are."""
_PLAINLY_RIGHT = 0.9
_SURE = 0.72
"""Above this chance, a table keeps the names that are left to it, however few."""
_MIN_COPY_LIKENESS, MUCH_SURER = 0.6, 0.1
_SHOWN_CLASSES = 4


def decide_classes(tables: Sequence[Table], survey: Survey, models: Models) -> list[Table]:
    """Give tables their classes, and return all that may hold things, the likeliest first."""
    found = [table for table in tables if table.kind != RULE]
    likely = set(_weigh(found, survey, models) if found and survey.targets.all else ())
    tables = [x for x in tables if x in likely or x.taught or x.advised not in ("", REJECTED)]
    for table in tables:
        if table.defies_advice:
            table.chances = {table.unadvised_class: table.unadvised_chance}
        elif decided := table.taught or table.advised:
            sure = 1.0 if table.taught else _ADVISED
            table.chances, table.reasons = {} if decided == REJECTED else {decided: sure}, dict
    tables.sort(key=_precedence)
    _place(tables, survey, models)
    return tables


def _weigh(tables: Sequence[Table], survey: Survey, models: Models) -> list[Table]:
    """Set the tables' chances of each class, and return the tables that have any."""
    targets, notes = survey.targets, survey.notebook
    vouched = vouched_for(tables, targets)
    as_names = notes.result(credibilities, partial(credibilities, tables, models.names))
    if not (tables := credible(tables, as_names, vouched)):
        return []

    def observed() -> tuple[Candidates, Features, Callable[[int], Array]]:
        given = candidates_of(tables, survey.site)
        seen = Observed.of(tables, survey.site, targets)
        return given, pair_features(seen, given.credibility), given.kin(models.kin)

    given, pairs, kin_of = notes.result(read := tuple(map(_as_read, tables)), observed)
    is_open = given.is_open | [table in vouched for table in tables]
    around = given.ties, related_targets(targets), kin_of

    def weighed(decided: list[str]) -> tuple[Array, Features]:
        fixed = _fixed_chances(decided, targets)
        fixed[~is_open & np.isnan(fixed[:, 0])] = 0
        context = in_context(pairs, fixed, *around, own=models.pairs, main=models.main)
        return np.where(np.isnan(fixed), sigmoid(models.context.scores(context)), fixed), context

    chances, context = notes.result((*read, *is_open), lambda: weighed([""] * len(tables)))
    iris, news = list(targets.all), []
    for table, own in zip(tables, chances, strict=True):
        table.own_chance = float(own.max())
        is_expected = own.max() >= ACCEPT and [iris[own.argmax()]] == targets.targets_of(
            table.taught
        )
        # A no to a sure table says that it is not wanted, and nothing about which table is right.
        is_unwanted = table.taught == REJECTED and own.max() >= _PLAINLY_RIGHT
        news.append("" if is_expected or is_unwanted else table.taught)
    if any(news):
        # A lesson may bring other tables in. None goes out but a rejected one's copies.
        informed, context = weighed(news)
        chances = np.maximum(chances, informed)
    for table, own in zip(tables, chances, strict=True):
        table.unadvised_class, table.unadvised_chance = iris[own.argmax()], float(own.max())
        if (said := table.advised) and table.unadvised_chance >= _BEYOND_ADVICE:
            is_kin = said != REJECTED and targets.vocabulary.are_kin(said, table.unadvised_class)
            table.defies_advice = not is_kin
    if any(table.advice for table in tables):
        decided = [x.unadvised_class if x.defies_advice else x.taught or x.advised for x in tables]
        chances, context = weighed(decided)
        # The advisor has seen the likeliest tables, so a class that it gave to none is not there.
        chances *= np.nan_to_num(_fixed_chances(decided, targets)).max(axis=0)
    for row, table in enumerate(tables):
        best = np.argsort(-chances[row], kind="stable")[:_SHOWN_CLASSES]
        table.chances = {iris[n]: float(chances[row, n]) for n in best}
        table.reasons = partial(_reasons, (row, best[0]), pairs, context, models)
    return list(compress(tables, is_open))


def _as_read(table: Table) -> Hashable:
    """Return a key that a table keeps in each reading that takes its names from one column."""
    renamed = (each.part for each in table.lessons if each.answer == NAME)
    return table.columns[0], table.is_complete, *renamed


def _precedence(table: Table) -> tuple[object, ...]:
    if table.is_mixed:  # a cleaner table may well have the same texts
        return True, True, True, -round(max(ACCEPT, table.own_chance), 6)
    own = (table.unadvised_chance + table.credibility) * bool(table.advised)
    is_decided = bool(table.advised or table.defies_advice)
    return table.kind != RULE, not table.taught, not is_decided, -round(table.chance + own, 6)


def taken_out(tables: Sequence[Table]) -> list[Table]:
    """Return the tables that a user rejected, and that would be in the graph otherwise."""
    return [x for x in tables if x.taught == REJECTED and _unless_taught(x) >= ACCEPT]


def _unless_taught(table: Table) -> float:
    if _answers_for(table):
        return 1.0
    return _ADVISED if table.advice and table.advice.answer != REJECTED else table.own_chance


def vouched_for(tables: Sequence[Table], targets: Targets) -> set[Table]:
    """Return the tables that a lesson, a search or known names vouch for."""
    known = targets.vocabulary.known.keys()
    return {t for t in tables if t.lessons or _answers_for(t) or len(t.names & known) > 1}


def _fixed_chances(decided: Sequence[str], targets: Targets) -> Array:
    """Return chances of 1 or 0 for the tables whose class is decided, and NaN for the rest.

    A decided class is evidence about the tables tied to that one.
    """
    fixed = np.full((len(decided), len(targets.all)), np.nan)
    for row, cls in enumerate(decided):
        if cls:
            fixed[row] = [iri in targets.targets_of(cls) for iri in targets.all]
    return fixed


def _reasons(
    at: tuple[int, int], pairs: Features, context: Features, models: Models
) -> dict[str, float]:
    reasons = models.context.parts(context, at)
    del reasons[OWN_OPINION]
    for name, part in models.pairs.parts(pairs, at).items():
        reasons[name] = reasons.get(name, 0) + part * models.context.weights[OWN_OPINION]
    return reasons


def _place(tables: Sequence[Table], survey: Survey, models: Models) -> None:
    """Give the accepted tables their class and their mentions.

    If two would read a text as names of one class, the likelier gets it. A table that reads it as a
    rule does keeps it too, for `overruling` to settle.
    """
    targets, rejected = survey.targets, taken_out(tables)
    taken: set[object] = set()
    ruled: dict[object, str] = {}

    def is_ruled(mention: Mention, cls: str) -> bool:
        other = ruled.get(place_of(mention)) if ruled else None
        return bool(other and targets.vocabulary.are_kin(other, cls))

    _expect_answers(tables)
    for table in tables:
        key_of(table)  # before it gains or loses any mention
    complete_tables(
        (table for table in tables if table.chance >= ACCEPT or table in rejected), survey.site
    )
    for table in tables:
        cls = table.best
        if not cls or table.chance < ACCEPT:
            continue
        if not table.taught and _is_copy(table, rejected):
            continue
        is_person = cls in targets.vocabulary.person_classes
        kept = table.mentions
        if table.kind != RULE:
            likely = _likely_rows(table, cls, survey, models)
            kept = [x for x in likely if is_ruled(x, cls) or taken.isdisjoint(_spots(x, is_person))]
        if table.taught or 2 * len(kept) > len(table.mentions) or (kept and table.chance >= _SURE):
            table.cls, table.mentions = cls, kept
            taken.update(spot for mention in kept for spot in _spots(mention, is_person))
            ruled.update((place_of(mention), cls) for mention in kept if table.kind == RULE)


def _likely_rows(table: Table, cls: str, survey: Survey, models: Models) -> list[Mention]:
    """Return copies of the mentions that are likely members, each with its confidence."""
    columns: dict[Column, list[Mention]] = defaultdict(list)
    for mention in table.mentions:
        columns[mention.column].append(mention)

    def chances_of(mentions: list[Mention]) -> list[float]:
        features = row_features(mentions, cls, survey.site, survey.targets)
        return list(map(float, sigmoid(models.rows.scores(features))[:, 0]))

    likely, known = {}, survey.vocabulary.known
    needed = _ACCEPT_ADVISED_ROW if table.advised else ACCEPT_ROW
    needed = _ACCEPT_TAUGHT_ROW if table.taught and not table.is_mixed else needed
    for column, mentions in columns.items():
        key = column, cls, *(mention.name for mention in mentions)
        usual = fmean(chances := survey.notebook.result(key, partial(chances_of, mentions)))
        for mention, chance in zip(mentions, chances, strict=True):
            is_sure = mention.host.answers_for or (known and mention.key in known)
            if is_sure or chance >= needed:
                own = likely[mention] = mention.unread_copy()
                # The table's chance is that of its average row.
                own.confidence = min(1.0, table.chance * (1 if is_sure else chance / usual))
                own.placed_by = shared(_placed_by(table, own))
    return [likely[mention] for mention in table.mentions if mention in likely]


def _placed_by(table: Table, mention: Mention) -> Evidence:
    if table.taught:
        return Evidence("lesson")
    if _answers_for(table):
        return Evidence("query")
    if table.advised and table.advice:
        return Evidence("advisor", table.advice.by)
    return Evidence("models", confidence=round(mention.confidence, 3))


def _spots(mention: Mention, is_person: bool) -> list[object]:
    """Return the spans that a mention takes up.

    A person's name inside another thing's title is counted apart, so that both can be read.
    """
    cell = mention.cell
    is_part = is_person and len(mention.name) < 0.7 * len(cell.text)
    return [(mention.host, n, is_part) for n in range(cell.start, max(cell.end, cell.start + 1))]


def _is_copy(table: Table, rejected: Sequence[Table]) -> bool:
    """Whether a table has much the same names as a rejected one, and is not much surer.

    What was rejected must not come back through another list, but a much surer list may be just the
    part that was right.
    """
    size, chance = len(table.names), _unless_taught(table)
    return any(
        len(table.names & each.names) >= _MIN_COPY_LIKENESS * size
        for each in rejected
        if chance <= _unless_taught(each) + MUCH_SURER
    )


def _answers_for(table: Table) -> str:
    return next((x for column in table.columns if (x := column.mentions[0].host.answers_for)), "")


def _expect_answers(tables: Sequence[Table]) -> None:
    """Give a search's results the class that was searched for: only their names are in doubt."""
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
        len(table.names) > 1 or traits.get("heading", 0) > 0.5,  # not each row's "Edit"
        traits.get("label says name", 0),
        is_marked,
        -traits.get("texts before it", 0) * is_marked,
        table.chances.get(cls, 0),
    )
