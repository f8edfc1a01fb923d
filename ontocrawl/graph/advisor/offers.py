"""Choose the columns that are worth a question, and put each into one line."""

import math
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ontocrawl.graph.advisor.questions import Quoter
from ontocrawl.graph.findings import Findings
from ontocrawl.graph.things import Thing
from ontocrawl.mapping.values.columns import Column, Source, layout_of, sources_of, usual_labels
from ontocrawl.mapping.values.destinations import Destinations
from ontocrawl.mapping.values.meanings import Meanings
from ontocrawl.page.urls import is_web
from ontocrawl.site.model import ABOVE, Fact, Mention
from ontocrawl.site.shapes import TEXT

ROOM_FOR_COLUMNS = 12_000
_SURVEYED, _SAMPLES, _MAX_VALUE = 24, 3, 48
_MIN_FILLED, _MAX_LAYOUTS, _HEADING_SIZE = 0.12, 40, 150
_OWN_PAGES = 2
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
_WORTH = {"label": 1.5, "script": 0.5, "meta": 0.6, "piece": 0.7, "anchor": 0.7, "unit": 0.6}
Content = dict[Thing, tuple[str, ...]]


@dataclass(eq=False)
class Group:
    """Mentions of one family of classes and one layout."""

    cls: str
    things: dict[Thing, list[Mention]]
    meanings: Meanings

    @property
    def mentions(self) -> list[Mention]:
        """The first of each thing."""
        return [own[0] for own in self.things.values()]


@dataclass(eq=False)
class Offer:
    group: Group
    column: Column
    text: str
    worth: float
    shown: list[Mention]
    content: Content
    ids: list[str]
    """Its own, and those of other layouts' columns that say the same of the same things."""


def worthiest_columns(findings: Findings, quote: Quoter) -> list[Offer]:
    """In their order. No column's advice changes the choice."""
    offers: list[Offer] = []
    families: dict[object, list[Offer]] = defaultdict(list)
    for group in _groups(findings):
        earlier, new = families[findings.advice.key_for(group.cls)], []
        for offer in _offers(group, findings, quote):
            if same := next((x for x in earlier if offer.column.id in x.ids), None):
                same.worth = math.hypot(same.worth, offer.worth)
            elif twin := next((x for x in earlier if _are_twins(offer, x)), None):
                twin.ids.append(offer.column.id)
            else:
                new.append(offer)
        earlier += new
        offers += new
    kept, headed, room = set(), set(), ROOM_FOR_COLUMNS
    for offer in sorted(offers, key=lambda offer: -offer.worth):
        if (room := room - len(offer.text) - _HEADING_SIZE * (offer.group not in headed)) < 0:
            break
        kept.add(offer)
        headed.add(offer.group)
    return [offer for offer in offers if offer in kept]


def _are_twins(one: Offer, other: Offer) -> bool:
    both = [thing for thing in one.content if thing in other.content]
    agreeing = [x for thing in both if (x := one.content[thing]) == other.content[thing]]
    return len(set(agreeing)) > 2 and len(agreeing) >= 0.9 * len(both)


def _groups(findings: Findings) -> list[Group]:
    """The weightiest first."""
    vocabulary, key_for = findings.vocabulary, findings.advice.key_for
    found: dict[object, dict[Thing, list[Mention]]] = defaultdict(lambda: defaultdict(list))
    for thing in (each for each in findings.things.all if each.table.kind != "values"):
        for mention in (each for each in thing.mentions if each.row or each.page is each.host):
            found[key_for(thing.broad_class), layout_of(mention)][thing].append(mention)
    groups = []
    for things in sorted(found.values(), key=_weight, reverse=True)[:_MAX_LAYOUTS]:
        cls = Counter(thing.broad_class for thing in things).most_common(1)[0][0]
        groups.append(Group(cls, things, Meanings(Destinations(cls, vocabulary), vocabulary)))
    return [group for group in groups if group.meanings.destinations.by_property]


def _weight(things: dict[Thing, list[Mention]]) -> float:
    """Most is said of a thing on its own page, and least where it is named again and again."""
    first = next(iter(things.values()))[0]
    once = len(things) / sum(map(len, things.values()))
    return math.pow(len(things), 0.4) * (math.pow(once, 0.4) if first.row else _OWN_PAGES)


def _offers(group: Group, findings: Findings, quote: Quoter) -> Iterator[Offer]:
    # Every layout takes its sample in one order, so that two can be compared.
    things = sorted(group.things, key=lambda thing: zlib.crc32(thing.name.encode()))[:_SURVEYED]
    owners, site = {group.things[thing][0]: thing for thing in things}, findings.site
    sample = list(owners)
    kept = usual_labels(sample, group.meanings, site)
    sources = sources_of(sample, group.meanings, site, kept)
    sources = [each for each in sources if len(each.facts) >= _MIN_FILLED * len(sample)]
    shown, weight = _fullest(sample, sources), _weight(group.things)
    seen: list[Content] = [{thing: (each.name,) for each, thing in owners.items()}]
    for source in sorted(sources, key=_place_on_the_page):
        is_first = True
        for column in filter(_is_worth_asking, source.columns()):
            cells = {x: facts for x in sample if any(map(_text, facts := column.facts_of(x)))}
            content = {owners[x]: tuple(map(_text, facts)) for x, facts in cells.items()}
            is_labelled = is_first and source.key.how == "label"
            is_new = is_labelled or not any(_repeats(content, other) for other in seen)
            if is_new and content and (share := len(content) / len(sample)) >= _MIN_FILLED:
                seen.append(content)
                values = _values(cells, shown, quote)
                text = f"{share:.0%} {_title(column, cells, quote, is_first=is_first)}: {values}"
                worth = _worth(column, cells, group) * math.sqrt(share) * weight
                yield Offer(group, column, text, worth, shown, content, [column.id])
                is_first = False


def _is_worth_asking(column: Column) -> bool:
    """A date gives its year too, and the scraps of running text are no values."""
    source = column.source
    if column.part == "year":
        return len(Column(source, "date").cells()) < 0.8 * len(column.cells())
    if column.shape == TEXT:
        return 2 * sum(len(source.facts[x]) > 3 for x in source.sample) < len(source.sample)
    return not column.part or source.key.how != "time"


def _repeats(content: Content, other: Content) -> bool:
    return sum(other.get(thing) == texts for thing, texts in content.items()) >= 0.8 * len(content)


def _fullest(sample: Sequence[Mention], sources: Sequence[Source]) -> list[Mention]:
    """From each third of the sample, the one that has the most columns."""
    size = math.ceil(len(sample) / _SAMPLES)
    parts = (sample[start : start + size] for start in range(0, len(sample), size))
    return [max(part, key=lambda x: sum(x in source.facts for source in sources)) for part in parts]


def _place_on_the_page(source: Source) -> tuple[bool, bool]:
    return source.key.how in ("meta", "script"), source.key.how == "piece"


def _worth(column: Column, cells: dict[Mention, list[Fact]], group: Group) -> float:
    how, label, _ = column.source.key
    is_constant = len(cells) > 2 and len({_text(facts[0]) for facts in cells.values()}) == 1
    is_named = bool(group.meanings.named(label, how, group.mentions[0].host))
    is_many = sum(len(facts) > 5 for facts in cells.values()) > len(cells) / 2
    worth = (
        _WORTH.get(how, 0.6 if how in ABOVE else 1) * (1 + is_named) * (0.7 if column.part else 1)
    )
    return worth * (0.2 if is_constant and not is_named else 1) * (0.6 if is_many else 1)


def _title(
    column: Column, cells: dict[Mention, list[Fact]], quote: Quoter, *, is_first: bool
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
