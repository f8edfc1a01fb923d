"""Why an entity has its class, values and relations."""

from collections.abc import Iterator

from ontocrawl.graph.hierarchy import most_specific
from ontocrawl.graph.things import Thing
from ontocrawl.items import Attribute, Relation
from ontocrawl.ontology.model import local_name
from ontocrawl.workspace.explanation.replay import Replay
from ontocrawl.workspace.explanation.scores import described, reasons_and_rivals, verdict

MAX_LISTED = 20
_NOTES = {
    "advisor": " (advised)",
    "lesson": " (taught)",
    "rule": " (taught)",
    "query": " (guessed)",
}


def about_entity(thing: Thing, replay: Replay) -> Iterator[str]:
    cls = most_specific(thing.classes, replay.vocabulary.crop)
    yield f"{thing.name}: {local_name(cls)}, confidence {thing.confidence:.2f}"
    yield f"  {thing.iri}"
    if thing.other_names:
        yield f"  also called: {'; '.join(thing.other_names)}"
    exported = replay.exported.get(thing.iri)
    if replay.exported and (not exported or exported[0] != cls):
        state = f"has it as {local_name(exported[0])}" if exported else "does not have this IRI"
        yield f"  The graph {state}: a review or a pipeline changed it, or the ontology has."
    collection = thing.table
    yield "Class:"
    yield f"  from the {described(collection)}, {verdict(collection)}"
    yield from (f"    {line}" for line in reasons_and_rivals(collection))
    for rule in (x for x in replay.findings.rules if not x.picks.keys().isdisjoint(thing.mentions)):
        yield f"  your rule {rule.checked.rule.id!r} covers it"
    weighed = sorted(thing.classes.items(), key=lambda pair: (-pair[1], pair[0]))
    yield f"  found under: {', '.join(f'{local_name(c)} ({w:.2f})' for c, w in weighed)}"
    yield from section("Seen on:", thing.sources)
    values = [line for each in thing.attributes for line in _stated(each, thing.iri, replay)]
    for part in thing.parts:
        via = f"{local_name(part.property)}/"
        values += [line for a in part.attributes for line in _stated(a, part.iri, replay, via)]
    yield from section("Values:", values, limit=None)
    relations = replay.findings.relations.of(thing)
    stated = [line for each in relations for line in _stated(each, thing.iri, replay)]
    yield from section("Relations:", stated, limit=None)
    yield from section("Suggested, and not in the graph:", _suggestions(thing, cls, replay))


def section(title: str, lines: list[str], limit: int | None = MAX_LISTED) -> Iterator[str]:
    if lines:
        yield title
        yield from (f"  {line}" for line in lines[:limit])
    if limit and lines[limit:]:
        yield f"  and {len(lines) - limit} more"


def _stated(fact: Attribute | Relation, owner: str, replay: Replay, via: str = "") -> list[str]:
    value = fact.value if isinstance(fact, Attribute) else fact.target
    shown = value if isinstance(fact, Attribute) else _name(value, replay)
    exported = replay.exported.get(owner)
    note = " (not in the graph)" if exported and (fact.property, value) not in exported[1] else ""
    note += "".join(_NOTES.get(each.by, "") for each in fact.evidence)
    quote = f'"{fact.quote}" ' if fact.quote else ""
    return [f"{via}{local_name(fact.property)}: {shown}{note}", f"  {quote}on {fact.source}"]


def _suggestions(thing: Thing, cls: str, replay: Replay) -> list[str]:
    own = {thing.iri, *replay.vocabulary.ontology.above[cls]}
    return [
        f"{_name(each.subject, replay)} {local_name(each.property)} {_name(each.value, replay)}: "
        f"{each.reason}"
        for each in replay.findings.suggestions()
        if each.subject in own or each.value in own
    ]


def _name(iri: str, replay: Replay) -> str:
    thing = replay.findings.by_iri.get(iri)
    return thing.name if thing else local_name(iri)
