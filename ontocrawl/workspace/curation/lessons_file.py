"""Keep a lessons file and a workspace's decisions in step."""

import logging
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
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
_OVERRULING = "in place of what was decided here"


def follow(portal: Portal, crop: Crop, decisions: Decisions) -> None:
    """Take over what has changed in the file that a crawl was given."""
    if not portal.lessons:
        return
    path = Path(portal.lessons).expanduser()
    content = load_lessons(path)
    for host in sorted(set(map(host_of, (portal.url, *portal.more_urls)))):
        own = Subject(host, crop.ontology.identity)
        news = decisions.news_in(_known_as(path), own, content.get(own, []))
        try:
            check(news, crop)
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        _take(_known_as(path), own, news, decisions)
        decisions.note(_known_as(path), own, content.get(own, []))
        if withdrawn := sum(not lesson.answer for lesson in news):
            logger.warning(
                "Lessons that are withdrawn, since %s no longer has them: %d", path, withdrawn
            )
        # One file may serve many portals, but a site's lessons must not be passed over in silence.
        for other in (each for each in content if each.host == host and own not in content):
            logger.warning("%s has lessons for %s only with the ontology %s", path, *other)


def load(path: Path, decisions: Decisions, crops: Mapping[Subject, Crop]) -> list[int]:
    return take_in(_known_as(path), load_lessons(path), decisions, crops)


def take_in(
    file: str,
    content: Mapping[Subject, Sequence[Lesson]],
    decisions: Decisions,
    crops: Mapping[Subject, Crop],
) -> list[int]:
    """Follow what has changed in a file. Return the decisions, whose summaries say what it did.

    `crops` are those of the workspace's portals. A file that shares nothing with the last one of
    its name is another's, and withdraws nothing.
    """
    earlier = decisions.noted(file)
    then, now = ({(s, x.question) for s in each for x in each[s]} for each in (earlier, content))
    is_its_successor = not now or not now.isdisjoint(then)
    changes = {}
    for subject in sorted({*content, *earlier}):
        news = decisions.news_in(file, subject, content.get(subject, ()))
        changes[subject] = [each for each in news if each.answer or is_its_successor]
        if crop := crops.get(subject):
            check(changes[subject], crop)
    taken = []
    for subject, news in changes.items():
        unused = f". No portal here is {subject.host} with the ontology {subject.ontology}"
        taken.append(_take(file, subject, news, decisions, "" if subject in crops else unused))
        decisions.note(file, subject, content.get(subject, ()))
    return list(filter(None, taken))


def _take(
    file: str, subject: Subject, news: Sequence[Lesson], decisions: Decisions, remark: str = ""
) -> int:
    if not news:
        return 0
    from_it = {each.content for each in decisions.noted(file).get(subject, ())}
    held = {each.question: each for each in decisions.lessons(subject)}
    kinds: Counter[str] = Counter()
    for lesson in news:
        if not (before := held.get(lesson.question)):
            kinds["new"] += 1
        elif lesson.answer and before.content not in from_it:
            kinds[_OVERRULING] += 1
        else:
            kinds["changed" if lesson.answer else "withdrawn"] += 1
    said = ", ".join(f"{count} {kind}" for kind, count in sorted(kinds.items(), reverse=True))
    return decisions.add(subject, f"Lessons from {Path(file).name}: {said}{remark}", news)


def _known_as(path: Path) -> str:
    return str(path.resolve())


def save(path: Path, decisions: Decisions) -> None:
    """Write all lessons to a file, unless that would replace what someone else has put there."""
    held = load_lessons(path) if path.is_file() and path.stat().st_size else {}
    file = _known_as(path)
    subjects = {*held, *decisions.noted(file)} if path.is_file() and path.stat().st_size else ()
    if count := sum(len(decisions.news_in(file, each, held.get(each, ()))) for each in subjects):
        raise InputError(
            f"{path} has changes that this workspace has not taken ({count}); "
            "load it first, or save to another file"
        )
    output, content = OutputFile(path), decisions.all_lessons()
    output.check("toml", ())
    with output.replacing() as written:
        written.write(write_lessons(content).encode())
    for subject, lessons in content.items():
        decisions.note(file, subject, lessons)


def check(lessons: Iterable[Lesson], crop: Crop) -> None:
    """Check lessons against the ontology, so that a slip in a file does not pass as applied."""
    ontology = crop.ontology
    for lesson in (each for each in lessons if each.answer and not each.by):
        where = f"in the lessons about {lesson.about.id}"
        if lesson.topic == "rule":
            CheckedRule(lesson, Vocabulary(crop))
        elif lesson.topic == "class" and lesson.answer != REJECTED:
            check_names([lesson.term], ontology.classes, f"class {where}")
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
