"""All the gaps of a site's graph, the gravest kinds first."""

from collections.abc import Callable, Sequence

from ontocrawl.graph.findings import Findings
from ontocrawl.graph.gaps.classes import ClassGaps
from ontocrawl.graph.gaps.lists import unfinished_lists
from ontocrawl.graph.gaps.model import Commands, Gap
from ontocrawl.graph.gaps.values import empty_properties, unread_values


def find_gaps(
    findings: Findings,
    commands: Commands,
    is_left: Callable[[str], bool],
    withheld: Sequence[str] = (),
) -> list[Gap]:
    """Return what a site's graph probably lacks.

    `is_left` tells the addresses that were not asked for, and that the user has not denied.
    `withheld` has the patterns of the requests that were not sent because they might act.
    """
    return [
        *unfinished_lists(findings, commands, is_left, withheld),
        *ClassGaps(findings, commands),
        *empty_properties(findings, commands),
        *unread_values(findings, commands),
    ]
