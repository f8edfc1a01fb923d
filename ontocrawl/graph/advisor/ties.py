"""The third prompt: which relation, if any, each set of like associations states."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

from ontocrawl.graph import associations as kinds
from ontocrawl.graph.advisor.questions import NONE, PromptQuestion, Questionnaire, Quoter, warm_up
from ontocrawl.graph.advisor.terms import names_for, property_lines
from ontocrawl.graph.associations import Association
from ontocrawl.graph.findings import Findings
from ontocrawl.graph.things import Thing
from ontocrawl.graph.ways import Way, WayChooser
from ontocrawl.lessons import IGNORED, INVERSE, ClassKey, Lesson
from ontocrawl.ontology.model import local_name
from ontocrawl.page.urls import path_of
from ontocrawl.text.text import plain

ROOM_FOR_TIES, _ROOM_FOR_PROPERTIES = 6500, 1500
_SAMPLES, _MAX_SETS, _MAX_LISTED = 2, 200, 8
WayKey = tuple[ClassKey, str]
DirectedPair = tuple[Thing, Thing]
_TASK = """\
A website is being turned into a knowledge graph. Its things are known. A program has found ways \
in which the site puts a thing A and a thing B together. For each way, say which relation it states.
- `name` means "A name B", and `^name` means "B name A".
- Say `none` unless that relation holds in most of the cases: not for menus, related or recent \
items, or passing mentions."""
_WARM_UP = warm_up(
    "Relations: flowsInto (a river flows into another), liesOn (a town lies on a river)",
    ('River A, Town B: B is listed on the page of A, under "Towns on its banks"', "^liesOn"),
    ('River A, River B: B is listed on the page of A, under "Most read today"', NONE),
    ('River A, River B: B is named in a field of A, under "Mouth"', "flowsInto"),
    offered="flowsInto ^flowsInto liesOn ^liesOn",
)
_SAID = {
    kinds.FIELD: "B is named in a field of A",
    kinds.PROSE: "B is named in prose about A",
    kinds.TITLE: "B is named in the name of A",
    kinds.LISTED: "B is listed on the page of A",
    kinds.NESTED: "B is within the entry of A",
    kinds.HEADED: "B is listed under the name of A",
    kinds.BELOW: "the page of B lies below that of A",
    kinds.PART: "B is a section of the page of A",
}


def about_ties(findings: Findings) -> Questionnaire | None:
    chooser, advice, start = findings.relations.chooser, findings.advice, findings.site.start
    quote = Quoter(start.url if start else "")
    sets: dict[WayKey, list[Association]] = defaultdict(list)
    for own in findings.relations.sets:
        sets[advice.key_for(own[0].source.broad_class), chooser.id_of(own[0])] += own
    room, asked = ROOM_FOR_TIES, []
    for twins in _distinct(sets, chooser):
        own = sets[twins[0]]
        text = _line(own, chooser, quote)
        if (room := room - len(text) - 30) < 0:
            break
        new = [(key, part) for key, part in twins if part not in advice.about(key.id, "relation")]
        if new:
            asked.append(
                (text, _ways(own, chooser), [Lesson(x, "relation", "", y) for x, y in new])
            )
    if not asked:
        return None
    properties = sorted({way.prop for _, ways, _ in asked for way in ways}, key=lambda x: x.iri)
    names, crop = names_for(properties), findings.vocabulary.crop
    heading = ["# The site", "Relations:", *property_lines(properties, crop, _ROOM_FOR_PROPERTIES)]
    questions = [_question(text, ways, names, lessons) for text, ways, lessons in asked]
    return Questionnaire(
        "its relations", _TASK, advice.terms, [*_WARM_UP, "\n".join(heading), *questions]
    )


def _distinct(sets: dict[WayKey, list[Association]], chooser: WayChooser) -> Iterator[list[WayKey]]:
    """Yield groups of sets that tie much the same pairs, the one that adds most first."""
    seen: set[DirectedPair] = set()

    def worth(key: WayKey) -> float:
        """Score what a set adds. A menu ties all with all, and so has many cases but few things."""
        new = pairs[key] - seen
        things = min(len({one for one, _ in new}), len({other for _, other in new}))
        weight = 0.5 if sets[key][0].kind == kinds.PROSE else 1
        return weight * math.sqrt(len(new) * things + 0.01 * len(pairs[key]))

    pairs = {
        key: {(x.source, x.target) for x in own} for key, own in sets.items() if _ways(own, chooser)
    }
    waiting = sorted(pairs, key=worth, reverse=True)[:_MAX_SETS]
    while waiting:
        best = max(waiting, key=worth)
        alike = [
            x for x in waiting if x != best and len(pairs[x] & pairs[best]) >= 0.8 * len(pairs[x])
        ]
        # A small part of a large set, under a label of its own, may well mean something else.
        twins = [best, *(x for x in alike if 2 * len(pairs[x]) > len(pairs[best]))]
        waiting = [key for key in waiting if key not in twins]
        seen.update(pairs[best], (pair[::-1] for pair in pairs[best]))
        yield twins


def _ways(own: Sequence[Association], chooser: WayChooser) -> list[Way]:
    pairs = dict.fromkeys((chooser.classes[x.source], chooser.classes[x.target]) for x in own)
    ways = [Way(prop, True) for one, other in pairs for prop in chooser.fitting(one, other)]
    ways += [Way(prop, False) for one, other in pairs for prop in chooser.fitting(other, one)]
    return list(dict.fromkeys(ways))


def _line(own: Sequence[Association], chooser: WayChooser, quote: Quoter) -> str:
    count = min(_SAMPLES, len(own))
    sample = [own[(2 * n + 1) * len(own) // (2 * count)] for n in range(count)]
    first = sample[0]
    one, other = (local_name(chooser.classes[thing]) for thing in first[:2])
    sizes = len(own), len({x.source for x in own}), len({x.target for x in own})
    label = f", under {quote(first.label, 30)}" * bool(first.label)
    cases = [f"A {quote(x.source.name, 36)}, B {quote(x.target.name, 36)}" for x in sample]
    if first.kind in (kinds.FIELD, kinds.PROSE) and plain(first.quote) != plain(first.target.name):
        at = max(0, first.quote.find(first.target.name) - 40)
        cases[0] += f" in {quote(first.quote[at:], 80)}"
    where = f"as on {quote(path_of(first.page.url), 30)}"
    size = "{} cases, {} A, {} B".format(*sizes)
    return f"{one} A, {other} B: {_SAID[first.kind]}{label}, {where} ({size}): {'; '.join(cases)}"


def _question(
    text: str, ways: list[Way], names: dict[str, str], lessons: list[Lesson]
) -> PromptQuestion:
    signed = ((INVERSE * (not forward), prop.iri) for prop, forward in ways)
    choices = {sign + names[iri]: sign + iri for sign, iri in signed}
    listed = f". Offered: {', '.join(choices)}" * (len(choices) <= _MAX_LISTED)
    return PromptQuestion(text + listed, choices | {NONE: IGNORED}, lessons[0], twins=lessons[1:])
