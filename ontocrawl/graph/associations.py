"""The ways in which a site puts two things together without a field that names the relation."""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from ontocrawl.graph.identity import Things
from ontocrawl.graph.references import Statement
from ontocrawl.graph.things import Thing
from ontocrawl.memo import remembered, shared
from ontocrawl.ontology.model import Property
from ontocrawl.page.model import STRUCK
from ontocrawl.page.urls import address_of, is_in_page
from ontocrawl.site.fact_model import Fact
from ontocrawl.site.fields import column_of, untaught_facts
from ontocrawl.site.model import Mention, RowRange
from ontocrawl.site.pages import SitePage
from ontocrawl.site.shapes import is_prose
from ontocrawl.site.site import Site
from ontocrawl.text.names import split_names, without_lead_in
from ontocrawl.text.naming import clean_name

FIELD, PROSE, TITLE = "named in its field", "named in its prose", "named in its name"
LISTED, NESTED, HEADED = "listed on its page", "within its row", "listed under its name"
BELOW, PART = "a page below it", "a part of its page"
HOLDING = LISTED, NESTED, HEADED, BELOW, PART
"""The kinds in which the source is the larger of the two."""
_MAX_TEXT, _MAX_LABEL = 400, 40
_Links = tuple[tuple[str, str], ...]
_Mentioned = Callable[[str, _Links], list[tuple[Thing, str]]]


class Association(NamedTuple):
    source: Thing
    target: Thing
    kind: str
    place: object
    """A key shared by the associations that one column or one place of a template shows."""
    page: SitePage
    quote: str
    label: str = ""

    def statement(self, prop: Property, *, forward: bool) -> Statement:
        ends = (self.source, self.target) if forward else (self.target, self.source)
        return Statement(ends[0], prop, ends[1], self.page.url, self.quote)


def loose_facts(mention: Mention, site: Site) -> tuple[Fact, ...]:
    """Return a mention's facts that may mention other things.

    A fact whose label names a property is about that property alone.
    """
    used = {a.quote for a in mention.attributes} | {r.fact.quote for r in mention.references}
    return tuple(
        fact
        for fact in untaught_facts(mention)
        if fact.how == "plain" or (fact.how in ("label", "heading") and fact.quote not in used)
        if fact.links or (fact.text and not site.is_common(fact.text))
        if len(fact.text) <= _MAX_TEXT or not is_prose(fact.text)
    )


def associations(things: Things, site: Site) -> Iterator[Association]:
    named = remembered(partial(_mentioned, things, site))
    found = (
        x for thing in things.all for m in thing.mentions for x in _of(thing, m, things, named)
    )
    for each in (*_nestings(things), *found):
        source, target = (things.as_on(end, each.page) for end in each[:2])
        if source is not target:
            is_same = source is each.source and target is each.target
            yield each if is_same else each._replace(source=source, target=target)


def _of(thing: Thing, mention: Mention, things: Things, named: _Mentioned) -> Iterator[Association]:
    page, layout = mention.host, mention.column.key if mention.row else mention.host.template
    if mention.row:
        yield from _holders(thing, mention, things)
    elif mention.page is page:
        yield from _parents(thing, mention, things)
    for fact in mention.loose_facts:
        for target, kind in named(fact.text, fact.links):
            label = fact.label if len(fact.label) <= _MAX_LABEL else ""
            place = layout, label if fact.how == "label" else fact.slot
            yield Association(thing, target, kind, place, page, fact.quote, label)
    if mention is thing.mentions[0]:
        for target in things.named_in(mention.cell.text if mention.has_its_cell else thing.name):
            yield Association(thing, target, TITLE, "", page, thing.name)


def _nestings(things: Things) -> Iterator[Association]:
    """Yield an association for each name within the row of another thing."""
    rows: dict[SitePage, list[tuple[RowRange, Mention, Thing]]] = defaultdict(list)
    for thing in things.all:
        for mention in thing.mentions:
            if mention.row and not mention.column.is_furniture:
                own = (
                    mention.row
                    if mention.has_its_cell
                    else RowRange(mention.cell.start, mention.cell.end)
                )
                rows[mention.host].append((own, mention, thing))
    for page, found in rows.items():
        around: list[tuple[RowRange, Mention, Thing]] = []
        found.sort(key=lambda each: (each[0].start, -each[0].end, not each[1].has_its_cell))
        for row, mention, thing in found:
            around = [each for each in around if each[0].end >= row.end]
            if around and not _is_in_a_taught_column(mention, around[-1][1]):
                _, outer, holder = around[-1]
                place, quote = (outer.column.key, mention.column), f"listed under {holder.name}"
                yield Association(
                    holder, thing, NESTED, place, page, quote, mention.column.key.label
                )
            around += [(row, mention, thing)] * mention.has_its_cell


def _is_in_a_taught_column(inner: Mention, outer: Mention) -> bool:
    """Whether a name lies in a column of the outer row whose meaning a user has given."""
    roles = outer.roles or {}
    taught = (fact for fact in (outer.facts if roles else ()) if column_of(fact) in roles)
    return any(inner.name in fact.text for fact in taught)


def _holders(thing: Thing, mention: Mention, things: Things) -> Iterator[Association]:
    """Yield associations with the thing whose page lists a record, and the one that heads it."""
    page, column = mention.host, mention.column
    if is_in_page(mention.link) and (home := things.at(address_of(mention.link))):
        # Whoever lists it, it is part of that page.
        yield Association(home, thing, PART, "", page, f"a part of the page of {home.name}")
    if column.is_furniture or mention.cell.style & STRUCK:
        return
    headings = (*mention.cues.get("heading", ()), *mention.cues.get("outer heading", ()))
    label = column.key.label or "".join(headings[:1])
    if owner := things.at(page.url):
        quote = sys.intern(f"listed under {label or owner.name}")
        yield Association(
            owner, thing, LISTED, shared((column.key, column.cut)), page, quote, label
        )
    for rank, heading in enumerate((*headings, *([] if owner else [page.name]))):
        named = things.named(clean_name(heading)) or things.named_in(heading)
        if len(named) == 1 and named[0] is not owner:
            place, quote = (column, bool(rank)), f"listed under {heading}"
            yield Association(
                named[0], thing, HEADED, place, page, quote, label * (label != heading)
            )
            return


def _parents(thing: Thing, mention: Mention, things: Things) -> Iterator[Association]:
    """Yield an association with the nearest thing above a page, by breadcrumbs or address."""
    page = mention.host
    trail = [span for span in page.breadcrumbs if span.link]
    folder = page.url.partition("?")[0].rstrip("/").rpartition("/")[0]
    found = [things.at(x.link) or next(iter(things.named(x.text)), None) for x in reversed(trail)]
    for above in (*found, things.at(folder), things.at(folder.rpartition("/")[0])):
        if above and above is not thing:
            quote = f"its page lies under {above.name}"
            yield Association(above, thing, BELOW, page.template, page, quote)
            return


def _mentioned(things: Things, site: Site, text: str, links: _Links) -> list[tuple[Thing, str]]:
    kind = PROSE if is_prose(text) else FIELD
    own = (url for _, url in links if not site.is_common_link(url))
    found = [thing for url in own if (thing := things.at(url))]
    if len(text) <= 3 * _MAX_TEXT and not site.is_common(text):
        text = without_lead_in(text)
        if whole := things.named(clean_name(text)):
            found += whole * (len(whole) == 1)
        else:
            named = (things.named(clean_name(name)) for name in split_names(text))
            found += (each[0] for each in named if len(each) == 1)
            found += (x for x in things.named_in(text) if not things.is_outgrown_by(x, text))
    return [(thing, kind) for thing in dict.fromkeys(found)]
