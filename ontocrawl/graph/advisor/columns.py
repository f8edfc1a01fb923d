"""The second prompt: which property each column holds, and which texts show a subclass."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ontocrawl.graph.advisor.offers import Offer, worthiest_columns
from ontocrawl.graph.advisor.questions import NONE, Question, Questionnaire, Quoter, warm_up
from ontocrawl.graph.advisor.subclasses import about_subclasses
from ontocrawl.graph.advisor.terms import names_for, property_lines
from ontocrawl.graph.findings import Findings
from ontocrawl.lessons import IGNORED, Lesson
from ontocrawl.mapping.values.columns import (
    WHOLE,
)
from ontocrawl.mapping.values.destinations import properties_for
from ontocrawl.ontology.model import local_name
from ontocrawl.page.urls import path_of

_ROOM_FOR_PROPERTIES = 4500
_MAX_SURE, _MANY = 4, 60
_TASK = """\
A website is being turned into a knowledge graph. Its things are known. A program has found the \
columns of text that stand with them. For each column, say which property of the thing it holds.
- A column shows how many of the things have it, and its values for a few numbered things. `+3` \
means three more values, and `(link)` that the text is a link.
- Say `none` unless most values are plainly that property of the thing itself: not of a thing \
listed beside it, and not of the site. Several columns may hold one property.
- A column that starts with `part` is cut from the one before it. Prefer the one with the \
cleanest value. Give a property that leads to other things to a column that names those."""
_WARM_UP = warm_up(
    'Properties: height (decimal), planted (date), species\nThings: 1 "Old Tom"; 2 "King Oak"',
    ('100% text: 1 "12 May 1802"; 2 "3 June 1790"', "planted"),
    ('100% text: 1 "Share this"; 2 "Share this"', NONE),
    ('100% label "Höhe": 1 "31 m"; 2 "28 m"', "height"),
    ('100% text: 1 "Taxus baccata"; 2 "Quercus robur"', "species"),
    offered="height planted species",
)


def about_columns(findings: Findings) -> Questionnaire | None:
    start = findings.site.start
    quote = Quoter(start.url if start else "")
    families: dict[str, list[Offer]] = defaultdict(list)
    for offer in worthiest_columns(findings, quote):
        if not findings.advice.about(offer.group.cls, "column").keys() >= set(offer.ids):
            families[findings.advice.key_for(offer.group.cls).id].append(offer)
    parts: list[str | Question] = []
    for family, offers in families.items():
        parts += _family_parts(
            family, offers, findings, quote, _ROOM_FOR_PROPERTIES // len(families)
        )
    sure = [part for part in parts if isinstance(part, Question) and part.sure]
    for question in sure[_MAX_SURE:]:
        question.sure = ()
    parts += about_subclasses(findings, quote)
    return (
        Questionnaire("its columns", _TASK, findings.advice.terms, [*_WARM_UP, *parts])
        if parts
        else None
    )


def _family_parts(
    family: str, offers: Sequence[Offer], findings: Findings, quote: Quoter, room: int
) -> Iterator[str | Question]:
    properties = properties_for(family, findings.vocabulary)
    if len(properties) > _MANY:  # leave out those of the subclasses that no table has
        present = {iri for x in offers for iri in x.group.meanings.destinations.by_property}
        properties = [prop for prop in properties if prop.iri in present]
    names = names_for(properties)
    choices = {name: iri for iri, name in names.items()} | {NONE: IGNORED}
    lines = property_lines(properties, findings.vocabulary.crop, room)
    yield "\n".join((f"# Things of the class {local_name(family)}", "Properties:", *lines))
    key = findings.advice.key_for(family)
    for group in dict.fromkeys(offer.group for offer in offers):
        own = [offer for offer in offers if offer.group is group]
        first = group.mentions[0]
        where = "in lists like that on" if first.row else "on their own pages, like"
        things = "; ".join(f"{n} {quote(x.name, 40)}" for n, x in enumerate(own[0].shown, 1))
        yield (
            f"## {len(group.things)} of {local_name(group.cls)} {where} "
            f"{quote(path_of(first.host.url), 40)}\nThings: {things}"
        )
        for offer in own:
            sure = [names[iri] for iri in _named_by_its_label(offer) if iri in names]
            answered = findings.advice.about(family, "column")
            lesson, *twins = (Lesson(key, "column", "", x) for x in offer.ids if x not in answered)
            yield Question(offer.text, choices, lesson, sure, twins=twins)


def _named_by_its_label(offer: Offer) -> list[str]:
    how, label, _ = offer.column.source.key
    named = offer.group.meanings.named(label, how, offer.group.mentions[0].host)
    is_sure = how == "label" and offer.column.part == WHOLE and max(named.values(), default=0) >= 1
    has_parts = len(offer.column.source.columns()) > 2
    return [each.prop.iri for each in named] if is_sure and not has_parts else []
