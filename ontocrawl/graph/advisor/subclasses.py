"""Questions about the texts that many things share, and that may show their subclass."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator

from ontocrawl.graph.advisor.questions import NONE, PromptQuestion, Quoter
from ontocrawl.graph.advisor.terms import class_lines, names_for
from ontocrawl.graph.findings import Findings
from ontocrawl.graph.hierarchy import telling_texts
from ontocrawl.graph.things import Thing
from ontocrawl.lessons import IGNORED, Lesson
from ontocrawl.ontology.model import local_name
from ontocrawl.text.text import plain

MAX_TEXTS, _MAX_SUBCLASSES, _SURVEYED = 40, 60, 300
_ROOM = 1500
_TELLING = {
    "heading": 1.3,
    "outer heading": 1,
    "page title": 1,
    "type word": 1,
    "unlabelled field": 0.9,
}
_ASKING = """\
# Subclasses of {family}
Each text below stands with some of these things, as a heading, a role or the like. Give the \
subclass that it shows all of them to have, or `none`.
Subclasses:"""


def about_subclasses(findings: Findings, quote: Quoter) -> Iterator[str | PromptQuestion]:
    crop, advice = findings.vocabulary.crop, findings.advice
    families: dict[str, list[Thing]] = defaultdict(list)
    for thing in findings.things.all:
        if thing.table.kind != "values" and crop.children.get(advice.key_for(thing.broad_class).id):
            families[advice.key_for(thing.broad_class).id].append(thing)
    for family, things in families.items():
        below = [x for iri, x in crop.placeable.items() if family in crop.lineage(iri)[1:]]
        below = sorted(below, key=lambda cls: len(crop.lineage(cls.iri)))[:_MAX_SUBCLASSES]
        choices = {name: iri for iri, name in names_for(below).items()} | {NONE: IGNORED}
        key, answered = advice.key_for(family), advice.about(family, "subclass")
        texts = _shared_texts(things, findings)[: MAX_TEXTS // len(families)]
        asked = [
            PromptQuestion(
                f"{quote(text, 50)} ({kind})", choices, Lesson(key, "subclass", "", plain(text))
            )
            for kind, text in texts
            if plain(text) not in answered
        ]
        if asked and below:
            lines = class_lines(below, crop, _ROOM // len(families))
            yield "\n".join((_ASKING.format(family=local_name(family)), *lines))
            yield from asked


def _shared_texts(things: list[Thing], findings: Findings) -> list[tuple[str, str]]:
    """Return the texts that things share, each with its kind of cue.

    The most shared come first, unless they are mere names.
    """
    counts: Counter[str] = Counter()
    written: dict[str, tuple[str, str]] = {}
    for thing in things[:: len(things) // _SURVEYED + 1]:
        found = {plain(x[1]): x for mention in thing.mentions[:6] for x in telling_texts(mention)}
        counts.update(list(found))
        written.update((key, x) for key, x in found.items() if key not in written)

    classes = findings.vocabulary.classes(things[0].mentions[0].host.language)

    def weight(key: str) -> float:
        kind, text = written[key]
        resembles = classes.best(text) * (counts[key] > 1 or text.count(" ") < 2)
        return math.sqrt(counts[key]) * (3 * resembles + _TELLING.get(kind, 0.3))

    worded = (x for x in counts if x[2:] and x.count(" ") < 6 and not any(map(str.isdigit, x[:2])))
    shared = [x for x in worded if weight(x) > 1.4 and not findings.things.named(x)]
    return [written[key] for key in sorted(shared, key=weight, reverse=True)]
