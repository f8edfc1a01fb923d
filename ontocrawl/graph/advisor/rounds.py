"""The prompts for a site, in their order. Each rests on the replies to those before it."""

from collections.abc import Callable

from ontocrawl.graph.advisor.columns import about_columns
from ontocrawl.graph.advisor.questions import Questionnaire
from ontocrawl.graph.advisor.tables import about_tables
from ontocrawl.graph.advisor.ties import about_ties
from ontocrawl.graph.findings import Findings

ROUNDS: tuple[Callable[[Findings], Questionnaire | None], ...] = (
    about_tables,
    about_columns,
    about_ties,
)
"""Each gives None if it has no question that is new."""


def next_questionnaire(findings: Findings) -> Questionnaire | None:
    return next(filter(None, (ask(findings) for ask in ROUNDS)), None)
