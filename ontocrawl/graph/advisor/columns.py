"""The second prompt: which property each column holds, and which texts show a subclass."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ontocrawl.graph.advisor.questions import NONE, PromptQuestion, Questionnaire, Quoter, warm_up
from ontocrawl.graph.advisor.subclasses import about_subclasses
from ontocrawl.graph.advisor.terms import names_for, property_lines
from ontocrawl.graph.findings import Findings
from ontocrawl.lessons import IGNORED, Lesson
from ontocrawl.mapping.values.columns import (
    WHOLE,
    FactColumn,
    FactSource,
    layout_of,
    sources_of,
    usual_labels,
)
from ontocrawl.mapping.values.destinations import Destinations, properties_for
from ontocrawl.mapping.values.meanings import Meanings
from ontocrawl.ontology.model import local_name
from ontocrawl.page.urls import is_web, path_of
from ontocrawl.site.fact_model import Fact
from ontocrawl.site.model import Mention
from ontocrawl.site.shapes import TEXT

ROOM_FOR_COLUMNS, _ROOM_FOR_PROPERTIES = 10_000, 4500
_SURVEYED, _SAMPLES, _MAX_VALUE = 24, 3, 48
_MIN_FILLED, _MAX_LAYOUTS, _HEADING_SIZE = 0.12, 36, 150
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
_KINDS = {
    "plain": "text",
    "piece": "piece of a line",
    "heading": "under the heading",
    "unit": "number before",
    "anchor": "address of the link",
    "words before": "link after",
    "markup": "embedded data",
    "meta": "meta tag",
    "script": "script data",
    "time": "time stamp",
    "shape": "citation's",
    "section": "heading above it",
    "list page": "title of the page that lists it",
    "breadcrumb": "breadcrumb above it",
}
Content = dict[Mention, tuple[str, ...]]
_WORTH = {"label": 1.5, "script": 0.5, "meta": 0.6, "piece": 0.7, "anchor": 0.7, "unit": 0.6}


@dataclass(eq=False)
class _Group:
    """Mentions of one family of classes and one layout."""

    cls: str
    mentions: list[Mention]
    meanings: Meanings

    @property
    def sample(self) -> list[Mention]:
        return self.mentions[:: len(self.mentions) // _SURVEYED + 1]


@dataclass(eq=False)
class _Offer:
    group: _Group
    column: FactColumn
    text: str
    worth: float
    shown: list[Mention]


def about_columns(findings: Findings) -> Questionnaire | None:
    start = findings.site.start
    quote = Quoter(start.url if start else "")
    families: dict[str, list[_Offer]] = defaultdict(list)
    for offer in _within_room(findings, quote):
        if offer.column.id not in findings.advice.about(offer.group.cls, "column"):
            families[findings.advice.key_for(offer.group.cls).id].append(offer)
    parts: list[str | PromptQuestion] = []
    for family, offers in families.items():
        parts += _family_parts(
            family, offers, findings, quote, _ROOM_FOR_PROPERTIES // len(families)
        )
    sure = [part for part in parts if isinstance(part, PromptQuestion) and part.sure]
    for question in sure[_MAX_SURE:]:
        question.sure = ()
    parts += about_subclasses(findings, quote)
    return (
        Questionnaire("its columns", _TASK, findings.advice.terms, [*_WARM_UP, *parts])
        if parts
        else None
    )


def _family_parts(
    family: str, offers: Sequence[_Offer], findings: Findings, quote: Quoter, room: int
) -> Iterator[str | PromptQuestion]:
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
            f"## {len(group.mentions)} of {local_name(group.cls)} {where} "
            f"{quote(path_of(first.host.url), 40)}\nThings: {things}"
        )
        for offer in own:
            sure = [names[iri] for iri in _named_by_its_label(offer) if iri in names]
            yield PromptQuestion(
                offer.text, choices, Lesson(key, "column", "", offer.column.id), sure
            )


def _named_by_its_label(offer: _Offer) -> list[str]:
    how, label, _ = offer.column.source.key
    named = offer.group.meanings.named(label, how, offer.group.mentions[0].host)
    is_sure = how == "label" and offer.column.part == WHOLE and max(named.values(), default=0) >= 1
    has_parts = len(offer.column.source.columns()) > 2
    return [each.prop.iri for each in named] if is_sure and not has_parts else []


def _within_room(findings: Findings, quote: Quoter) -> list[_Offer]:
    """Return the worthiest columns that fit in the prompt, in their own order.

    No column's advice changes the choice.
    """
    offers: dict[tuple[object, str], _Offer] = {}
    for group in _groups(findings):
        for offer in _offers(group, findings, quote):
            offers.setdefault((findings.advice.key_for(group.cls), offer.column.id), offer)
    kept, headed, room = set(), set(), ROOM_FOR_COLUMNS
    for offer in sorted(offers.values(), key=lambda offer: -offer.worth):
        if (room := room - len(offer.text) - _HEADING_SIZE * (offer.group not in headed)) < 0:
            break
        kept.add(offer)
        headed.add(offer.group)
    return [offer for offer in offers.values() if offer in kept]


def _groups(findings: Findings) -> list[_Group]:
    vocabulary, key_for = findings.vocabulary, findings.advice.key_for
    found: dict[object, list[tuple[str, Mention]]] = defaultdict(list)
    for thing in findings.things.all:
        for mention in (each for each in thing.mentions if each.row or each.page is each.host):
            found[key_for(thing.broad_class), layout_of(mention)].append(
                (thing.broad_class, mention)
            )
    groups = []
    for pairs in sorted(found.values(), key=len, reverse=True)[:_MAX_LAYOUTS]:
        cls = Counter(cls for cls, _ in pairs).most_common(1)[0][0]
        mentions = sorted((x for _, x in pairs), key=lambda x: (x.host.key, x.cell.start))
        groups.append(_Group(cls, mentions, Meanings(Destinations(cls, vocabulary), vocabulary)))
    return [group for group in groups if group.meanings.destinations.by_property]


def _offers(group: _Group, findings: Findings, quote: Quoter) -> Iterator[_Offer]:
    sample, site = group.sample, findings.site
    kept = usual_labels(sample, group.meanings, site)
    sources = sources_of(sample, group.meanings, site, kept)
    sources = [each for each in sources if len(each.facts) >= _MIN_FILLED * len(sample)]
    shown = _fullest(sample, sources)
    seen: list[Content] = [{each: (each.name,) for each in sample}]
    for source in sorted(sources, key=_place_on_the_page):
        is_first = True
        for column in filter(_is_worth_asking, source.columns()):
            cells = {x: facts for x in sample if (facts := column.facts_of(x))}
            content = {x: texts for x in cells if any(texts := tuple(map(_text, cells[x])))}
            is_labelled = is_first and source.key.how == "label"
            is_new = is_labelled or not any(_repeats(content, other) for other in seen)
            if is_new and content and len(content) >= _MIN_FILLED * len(sample):
                seen.append(content)
                cells, share = {x: cells[x] for x in content}, len(content) / len(sample)
                values = _values(cells, shown, quote)
                text = f"{share:.0%} {_title(column, cells, quote, is_first=is_first)}: {values}"
                worth = _worth(column, cells, group) * share * math.sqrt(len(group.mentions))
                yield _Offer(group, column, text, worth, shown)
                is_first = False


def _is_worth_asking(column: FactColumn) -> bool:
    """Whether a column is worth a question.

    A date gives its year too, and the scraps of running text are no values.
    """
    source = column.source
    if column.part == "year":
        return len(FactColumn(source, "date").cells()) < 0.8 * len(column.cells())
    if column.shape == TEXT:
        return 2 * sum(len(source.facts[x]) > 3 for x in source.sample) < len(source.sample)
    return not column.part or source.key.how != "time"


def _repeats(content: Content, other: Content) -> bool:
    return sum(other.get(mention) == texts for mention, texts in content.items()) >= 0.8 * len(
        content
    )


def _fullest(sample: Sequence[Mention], sources: Sequence[FactSource]) -> list[Mention]:
    """Return the mention with the most columns from each third of the sample."""
    size = math.ceil(len(sample) / _SAMPLES)
    parts = (sample[start : start + size] for start in range(0, len(sample), size))
    return [max(part, key=lambda x: sum(x in source.facts for source in sources)) for part in parts]


def _place_on_the_page(source: FactSource) -> tuple[bool, bool]:
    return source.key.how in ("meta", "script"), source.key.how == "piece"


def _worth(column: FactColumn, cells: dict[Mention, list[Fact]], group: _Group) -> float:
    how, label, _ = column.source.key
    is_constant = len(cells) > 2 and len({_text(facts[0]) for facts in cells.values()}) == 1
    is_named = bool(group.meanings.named(label, how, group.mentions[0].host))
    is_many = sum(len(facts) > 5 for facts in cells.values()) > len(cells) / 2
    worth = _WORTH.get(how, 1) * (1 + is_named) * (0.7 if column.part else 1)
    return worth * (0.2 if is_constant and not is_named else 1) * (0.6 if is_many else 1)


def _title(
    column: FactColumn, cells: dict[Mention, list[Fact]], quote: Quoter, *, is_first: bool
) -> str:
    part = f"part, {column.part}" if column.part else ""
    if not is_first:
        return part
    fact = column.source.facts[next(iter(cells))][0]
    how, label, _ = column.source.key
    words = [_KINDS.get(how, how), quote(fact.label, 30) * bool(label)]
    words += [f"of class {quote(fact.hint.partition(',')[0], 24)}"] * bool(fact.hint and not label)
    return " ".join(filter(None, words)) + f", its {column.part}" * bool(part)


def _values(cells: dict[Mention, list[Fact]], shown: list[Mention], quote: Quoter) -> str:
    numbered = [(f"{n} ", x) for n, x in enumerate(shown, 1) if x in cells]
    numbered += [("", x) for x in cells if x not in shown]
    values: dict[str, str] = {}
    for number, mention in numbered:
        first, *more = cells[mention]
        is_link = first.text and any(is_web(url) for _, url in first.links)
        remarks = " (link)" * bool(is_link) + f" +{len(more)}" * bool(more)
        text = quote(_text(first), _MAX_VALUE)
        values.setdefault(text, f"{number}{text}{remarks}")
    is_long = sum(map(len, list(values)[:_SAMPLES])) > 2 * _MAX_VALUE
    is_constant = len(values) == 1 and len(cells) > 2
    return "; ".join(list(values.values())[: _SAMPLES - is_long]) + " for all" * is_constant


def _text(fact: Fact) -> str:
    return fact.text or fact.image or next((url for _, url in fact.links), "")
