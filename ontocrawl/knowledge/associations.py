"""The ways in which a site puts two things together without a field that names the relation."""

from collections.abc import Iterator
from typing import NamedTuple

from ontocrawl.knowledge.identity import Things
from ontocrawl.knowledge.model import Fact, Member, Thing
from ontocrawl.knowledge.naming import clean_name
from ontocrawl.knowledge.references import Statement
from ontocrawl.knowledge.site import Site, SitePage
from ontocrawl.knowledge.values.shapes import is_prose
from ontocrawl.matching.names import split_names, without_lead_in
from ontocrawl.ontology.model import Property
from ontocrawl.page.model import BREADCRUMB
from ontocrawl.page.urls import address_of, is_in_page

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


def loose_facts(member: Member, site: Site) -> tuple[Fact, ...]:
    """Those that may mention other things. One whose label names a property is about that alone."""
    used = {a.quote for a in member.attributes} | {r.fact.quote for r in member.references}
    return tuple(
        fact
        for fact in member.facts
        if fact.how == "plain" or (fact.how in ("label", "heading") and fact.quote not in used)
        if fact.links or (fact.text and not site.is_common(fact.text))
        if len(fact.text) <= _MIN_PROSE or not is_prose(fact.text)
    )


def associations(things: Things, site: Site) -> Iterator[Association]:
    for thing in things.all:
        for member in thing.members:
            found = (
                _holders(thing, member, things)
                if member.record
                else _parents(thing, member, things, site)
            )
            yield from (each for each in found if each.source is not each.target)
            for fact in member.loose_facts:
                for target in _mentioned(fact, things, site):
                    if target is not thing:
                        yield Association(thing, target, "", member.host, fact.quote, True)


def _holders(thing: Thing, member: Member, things: Things) -> Iterator[Association]:
    """The thing whose page lists a record, and the thing whose name heads it or nests it."""
    assert member.record
    if member.is_furniture:
        return
    headings = member.cues.get("heading", ())
    label = headings[0] if headings else ""
    page, fragment = address_of(member.link), is_in_page(member.link)
    if fragment and (home := things.at(page)):  # whoever lists it, it is part of that page
        yield Association(home, thing, "", member.host, f"a part of the page of {home.name}")
        return
    if owner := things.at(member.host.url):
        yield Association(owner, thing, label, member.host, f"listed under {label or owner.name}")
    for heading in (*headings, *member.cues.get("outer heading", ())):
        if len(named := things.named(clean_name(heading))) == 1:
            yield Association(named[0], thing, label, member.host, f"listed under {heading}")
            return


def _parents(thing: Thing, member: Member, things: Things, site: Site) -> Iterator[Association]:
    """The nearest thing above a page in its breadcrumb trail, or else in its address."""
    if member.page is not member.host:
        return
    trail = [
        span.link for span in member.host.observation.spans if span.style & BREADCRUMB and span.link
    ]
    folder = member.host.url.partition("?")[0].rstrip("/").rpartition("/")[0]
    for url in (*reversed(trail), folder, folder.rpartition("/")[0]):
        if (above := things.at(url)) and above is not thing:
            yield Association(above, thing, "", member.host, f"its page lies under {above.name}")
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
