"""`ontocrawl advise`: the advisor's prompts and replies, carried to and from any chat by hand."""

import sys
from collections.abc import Sequence
from pathlib import Path

from ontocrawl.cli.collections import one_of
from ontocrawl.cli.effects import decide_and_report
from ontocrawl.cli.terminal import say
from ontocrawl.errors import InputError
from ontocrawl.graph.advisor.questions import BadReplyError
from ontocrawl.graph.advisor.rounds import next_questionnaire
from ontocrawl.inputs import read_text
from ontocrawl.text.text import counted
from ontocrawl.workspace.curation.portal import StoredPortal

_NOTHING_OPEN = "No question is open."


def print_prompt(portals: Sequence[StoredPortal]) -> None:
    """Print the advisor's next prompt, and nothing else, to the standard output."""
    if questionnaire := next_questionnaire(one_of(portals).reading.findings):
        say(questionnaire.prompt)
    news = "Save the reply to a file, and give that to ontocrawl advise --reply FILE."
    print(news if questionnaire else _NOTHING_OPEN, file=sys.stderr)


def take_reply(portals: Sequence[StoredPortal], file: Path, model: str) -> None:
    portal, reply = one_of(portals), read_text(file)
    if not (questionnaire := next_questionnaire(portal.reading.findings)):
        raise InputError(f"nothing of {file} is taken: no question is open")
    try:
        lessons = questionnaire.lessons_from(reply, model.strip() or "a chat")
    except BadReplyError as error:
        raise InputError(f"nothing of {file} is taken: {error}") from None
    say(f"Took {counted(len(lessons), 'answer')} about {questionnaire.about}")
    decide_and_report(portal, f"Advice from {lessons[0].by} about {questionnaire.about}", lessons)
    following = next_questionnaire(portal.reading.findings)
    say(
        f"ontocrawl advise prints the next prompt, about {following.about}."
        if following
        else _NOTHING_OPEN
    )


def forget_advice(portals: Sequence[StoredPortal]) -> None:
    portal = one_of(portals)
    if not (advice := [each._replace(answer="") for each in portal.lessons if each.by]):
        raise InputError(f"{portal.name} has no advice")
    say(f"Withdrew {counted(len(advice), 'answer')}")
    decide_and_report(portal, "Withdrew all advice", advice)
