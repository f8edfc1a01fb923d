"""`ontocrawl teach --pages`: a rule."""

from collections.abc import Sequence

from ontocrawl.cli.collections import one_of
from ontocrawl.cli.effects import decide_and_report
from ontocrawl.cli.terminal import say
from ontocrawl.errors import InputError
from ontocrawl.lessons import Pick, Rule
from ontocrawl.workspace.curation.portal import StoredPortal
from ontocrawl.workspace.curation.ruling import tried_rule


def fields_from(selectors: Sequence[str], patterns: Sequence[str]) -> tuple[tuple[str, Pick], ...]:
    fields: dict[str, Pick] = {}
    for part, pairs in (("select", selectors), ("pattern", patterns)):
        for pair in pairs:
            role, _, text = pair.partition("=")
            if not (role.strip() and text):
                raise InputError(f"write --{part} as PROPERTY=TEXT, not {pair!r}")
            pick = fields.get(role.strip(), Pick())
            if getattr(pick, part):
                raise InputError(f"--{part} names {role.strip()} twice; join the two into one")
            fields[role.strip()] = pick._replace(**{part: text})
    return tuple(fields.items())


def rule_and_report(
    portals: Sequence[StoredPortal], rule: Rule, cls: str, *, is_saved: bool
) -> None:
    if not cls:
        raise InputError("a rule needs --class")
    portal = one_of(portals)
    lesson, news = tried_rule(portal, rule, cls)
    say(news)
    decide_and_report(portal, f"Added the rule {lesson.about.id!r}", [lesson], is_saved=is_saved)
