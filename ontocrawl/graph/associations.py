"""The ways in which a site puts two things together without a field that names the relation."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ontocrawl.graph.identity import Things
from ontocrawl.graph.references import Statement
from ontocrawl.graph.things import Thing
from ontocrawl.ontology.model import Property
from ontocrawl.page.model import BREADCRUMB
from ontocrawl.page.urls import address_of, is_in_page
from ontocrawl.site.model import Fact, Mention, Row
from ontocrawl.site.pages import Site, SitePage
from ontocrawl.site.shapes import is_prose
from ontocrawl.text.names import split_names, without_lead_in
from ontocrawl.text.naming import clean_name

_MAX_MENTION_TEXT = 600
_MIN_PROSE = 150


class Association(NamedTuple):
    source: Thing
    target: Thing
    label: str
    page: SitePage
    quote: str
    is_mention: bool = False

    def statement(self, prop: Property, *, forward: bool) -> Statement:
        ends = (self.source, self.target) if forward else (self.target, self.source)
        return Statement(ends[0], prop, ends[1], self.page.url, self.quote)


def loose_facts(mention: Mention, site: Site) -> tuple[Fact, ...]:
    """Those that may mention other things. One whose label names a property is about that alone."""
    used = {a.quote for a in mention.attributes} | {r.fact.quote for r in mention.references}
    return tuple(
        fact
        for fact in mention.facts
        if fact.how == "plain" or (fact.how in ("label", "heading") and fact.quote not in used)
        if fact.links or (fact.text and not site.is_common(fact.text))
        if len(fact.text) <= _MIN_PROSE or not is_prose(fact.text)
    )


def associations(things: Things, site: Site) -> Iterator[Association]:
    yield from _nestings(things)
    for thing in things.all:
        for mention in thing.mentions:
            found = (
                _holders(thing, mention, things)
                if mention.row
                else _parents(thing, mention, things, site)
            )
            yield from (each for each in found if each.source is not each.target)
            for fact in mention.loose_facts:
                for target in _mentioned(fact, things, site):
                    if target is not thing:
                        yield Association(thing, target, "", mention.host, fact.quote, True)


def _nestings(things: Things) -> Iterator[Association]:
    """Each row within the row of another thing."""
    rows: dict[SitePage, list[tuple[Row, Thing]]] = defaultdict(list)
    for thing in things.all:
        for mention in thing.mentions:
            if mention.row and mention.has_its_cell and not mention.column.is_furniture:
                rows[mention.host].append((mention.row, thing))
    for page, own in rows.items():
        around: list[tuple[Row, Thing]] = []
        for row, thing in sorted(own, key=lambda pair: (pair[0].start, -pair[0].end)):
            around = [pair for pair in around if pair[0].end >= row.end]
            if around and (outer := around[-1][1]) is not thing:
                yield Association(outer, thing, "", page, f"listed under {outer.name}")
            around.append((row, thing))


def _holders(thing: Thing, mention: Mention, things: Things) -> Iterator[Association]:
    """The thing whose page lists a record, and the thing whose name heads it."""
    assert mention.row
    if mention.column.is_furniture:
        return
    headings = mention.cues.get("heading", ())
    label = mention.column.key.label or (headings[0] if headings else "")
    is_passing = not (mention.column.is_list and mention.has_its_cell)
    page, fragment = address_of(mention.link), is_in_page(mention.link)
    if fragment and (home := things.at(page)):  # whoever lists it, it is part of that page
        yield Association(home, thing, "", mention.host, f"a part of the page of {home.name}")
        return
    if owner := things.at(mention.host.url):
        yield Association(
            owner, thing, label, mention.host, f"listed under {label or owner.name}", is_passing
        )
    for heading in (*headings, *mention.cues.get("outer heading", ())):
        if len(named := things.named(clean_name(heading))) == 1:
            yield Association(
                named[0], thing, label, mention.host, f"listed under {heading}", is_passing
            )
            return


def _parents(thing: Thing, mention: Mention, things: Things, site: Site) -> Iterator[Association]:
    """The nearest thing above a page in its breadcrumb trail, or else in its address."""
    if mention.page is not mention.host:
        return
    trail = [
        span.link
        for span in mention.host.observation.spans
        if span.style & BREADCRUMB and span.link
    ]
    folder = mention.host.url.partition("?")[0].rstrip("/").rpartition("/")[0]
    for url in (*reversed(trail), folder, folder.rpartition("/")[0]):
        if (above := things.at(url)) and above is not thing:
            yield Association(above, thing, "", mention.host, f"its page lies under {above.name}")
            return


def _mentioned(fact: Fact, things: Things, site: Site) -> Iterator[Thing]:
    links = [url for _, url in fact.links if not site.is_common_link(url)]
    yield from (linked := [thing for url in links if (thing := things.at(url))])
    if len(fact.text) <= _MAX_MENTION_TEXT and not site.is_common(fact.text):
        text = without_lead_in(fact.text)
        whole = things.named(clean_name(text))
        for found in [whole] if whole else (things.named(clean_name(n)) for n in split_names(text)):
            if len(found) == 1 and found[0] not in linked:
                yield found[0]
