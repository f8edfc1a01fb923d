"""What a thing's class and names rest on, and when the pages behind its statements were read."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from ontocrawl.graph.hierarchy import advised_text, naming_text
from ontocrawl.graph.things import Thing
from ontocrawl.items import IRI, LABEL, TYPE, Attribute, Decider, Evidence, Relation
from ontocrawl.lessons import NAME
from ontocrawl.mapping.advice import Advice
from ontocrawl.memo import remembered
from ontocrawl.site.model import Mention
from ontocrawl.text.names import name_key
from ontocrawl.text.vocabulary import Vocabulary

_PRECEDENCE: tuple[Decider, ...] = "known", "rule", "lesson", "advisor", "query", "models"
_MAX_QUOTE = 200


def class_ground(thing: Thing, cls: str, vocabulary: Vocabulary, advice: Advice) -> Attribute:
    if cls in thing.known_classes:
        return Attribute(TYPE, cls, IRI, evidence=(Evidence("known"),))
    mention = _surest([x for x in thing.mentions if cls in x.classes] or thing.mentions)
    evidence, quote = mention.placed_by, naming_text(mention, cls, vocabulary)
    if cls != mention.placed_as:  # its own words have narrowed the class of its table
        if text := advised_text(mention, cls, advice.about(mention.placed_as, "subclass")):
            evidence, quote = advice.evidence(mention.placed_as, "subclass", text[0]), text[1]
        elif evidence.by != "models":
            evidence = Evidence("models")
    return Attribute(TYPE, cls, IRI, mention.host.url, quote[:_MAX_QUOTE], (evidence,))


def name_ground(thing: Thing, name: str) -> Attribute:
    key = name_key(name)
    showing = [x for x in thing.mentions if x.name == name]
    showing = showing or [x for x in thing.mentions if key in name_key(x.cell.text)]
    if not showing:  # a translation's title, or a link's text
        return Attribute(LABEL, name, evidence=(Evidence("models"),))
    mention = _surest(showing)
    is_taught = NAME in (mention.roles or {}).values()
    evidence = Evidence("lesson") if is_taught else mention.placed_by
    quote = mention.cell.text[:_MAX_QUOTE] if key in name_key(mention.cell.text) else name
    return Attribute(LABEL, name, None, mention.host.url, quote, (evidence,))


def part_grounds(cls: str, label: str, first: Attribute) -> Iterator[Attribute]:
    """Yield the grounds for the class and label of an offer or an address: its first value."""
    yield replace(first, property=TYPE, value=cls, datatype=IRI)
    yield replace(first, property=LABEL, value=label, datatype=None)


def date(statements: Iterable[Attribute | Relation], times: Mapping[str, str], usual: str) -> None:
    """Give each the time at which its page was read, or else the `usual` one."""
    for each in statements:
        each.evidence = _at(each.evidence, times.get(each.source, usual))


@remembered
def _at(evidence: tuple[Evidence, ...], time: str) -> tuple[Evidence, ...]:
    return tuple(replace(each, time=time) for each in evidence)


def _surest(mentions: Sequence[Mention]) -> Mention:
    return min(
        mentions, key=lambda x: (_PRECEDENCE.index(x.placed_by.by), -(x.placed_by.confidence or 0))
    )
