"""Keep a lessons file and a workspace's decisions in step."""

import logging
from collections.abc import Iterable
from pathlib import Path

from ontocrawl.errors import InputError, check_names
from ontocrawl.graph.literals import typed
from ontocrawl.items import MATCHES
from ontocrawl.lessons import ADDED, IGNORED, NAME, REJECTED, Lesson, Subject
from ontocrawl.mapping.rules import CheckedRule
from ontocrawl.navigation.scope import host_of
from ontocrawl.ontology.crop import Crop
from ontocrawl.outputs import OutputFile
from ontocrawl.portals import Portal
from ontocrawl.text.vocabulary import Vocabulary
from ontocrawl.workspace.decisions import Decisions
from ontocrawl.workspace.lessons_format import load_lessons, write_lessons

logger = logging.getLogger(__name__)


def follow(portal: Portal, crop: Crop, decisions: Decisions) -> None:
    """Take over what has changed in the file that a crawl was given."""
    if not portal.lessons:
        return
    path = Path(portal.lessons).expanduser()
    content = load_lessons(path)
    for host in sorted(set(map(host_of, (portal.url, *portal.more_urls)))):
        own = Subject(host, crop.ontology.identity)
        news = decisions.news_in(path, own, content.get(own, []))
        try:
            check(news, crop)
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        decisions.take(path.name, own, news)
        decisions.note(path, own, content.get(own, []))
        if withdrawn := sum(not lesson.answer for lesson in news):
            logger.warning(
                "Lessons that are withdrawn, since %s no longer has them: %d", path, withdrawn
            )
        # One file may serve many portals, but a site's lessons must not be passed over in silence.
        for other in (each for each in content if each.host == host and own not in content):
            logger.warning("%s has lessons for %s only with the ontology %s", path, *other)


def load(path: Path, decisions: Decisions) -> int:
    """Add a file's lessons, and withdraw none. Returns how many were new."""
    count = 0
    for subject, lessons in load_lessons(path).items():
        news = [each for each in decisions.news_in(path, subject, lessons) if each.answer]
        decisions.take(path.name, subject, news)
        decisions.note(path, subject, lessons)
        count += len(news)
    return count


def save(path: Path, decisions: Decisions) -> None:
    """It refuses to replace what someone else has put into the file."""
    held = load_lessons(path) if path.is_file() and path.stat().st_size else {}
    if count := sum(
        bool(x.answer) for each in held.items() for x in decisions.news_in(path, *each)
    ):
        raise InputError(
            f"{path} has lessons that this workspace has not taken ({count}); "
            "load it first, or save to another file"
        )
    output, content = OutputFile(path), decisions.all_lessons()
    output.check("toml", ())
    with output.replacing() as file:
        file.write(write_lessons(content).encode())
    for subject, lessons in content.items():
        decisions.note(path, subject, lessons)


def check(lessons: Iterable[Lesson], crop: Crop) -> None:
    """A slip in a file that was edited by hand must not pass for a lesson that was applied."""
    ontology = crop.ontology
    for lesson in (each for each in lessons if each.answer and not each.by):
        where = f"in the lessons about {lesson.about.id}"
        if lesson.topic == "rule":
            CheckedRule(lesson, Vocabulary(crop))
        elif lesson.topic == "class" and lesson.answer != REJECTED:
            check_names([lesson.answer], ontology.classes, f"class {where}")
        elif lesson.topic == "column" and lesson.answer not in (NAME, IGNORED):
            check_names([lesson.answer], ontology.properties, f"property {where}")
        elif lesson.topic == "statement" and lesson.part in MATCHES:
            if lesson.other or ":" not in lesson.value:
                raise InputError(f"a match takes a known thing's IRI as its value, {where}")
        elif lesson.topic == "statement":
            check_names([lesson.part], ontology.properties, f"property {where}")
            prop = ontology.properties[lesson.part]
            if lesson.other and not prop.takes_things:
                raise InputError(f"{prop.name} takes a value, not a target, {where}")
            if not (lesson.other or prop.datatypes or ":" in lesson.value):
                raise InputError(f"{prop.name} takes a target, not a value, {where}")
            if lesson.answer == ADDED and prop.datatypes and not lesson.other:
                if not typed(lesson.value, prop, "en"):
                    raise InputError(f"{lesson.value!r} does not fit {prop.name}, {where}")
