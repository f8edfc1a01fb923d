"""From classed tables to things with values."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache, partial
from itertools import islice

from ontocrawl.graph.assembly import assemble
from ontocrawl.graph.associations import loose_facts
from ontocrawl.graph.hierarchy import find_classes, most_specific
from ontocrawl.graph.identity import Things
from ontocrawl.graph.things import Thing
from ontocrawl.items import Attribute
from ontocrawl.lessons import REJECTED
from ontocrawl.mapping.values.candidates import Proposer
from ontocrawl.mapping.values.slots import fill
from ontocrawl.mapping.values.targets import Targets
from ontocrawl.mapping.values.trust import MIN_PROPERTY_MATCH
from ontocrawl.page.model import HEADING, UNSEEN
from ontocrawl.page.urls import is_in_page, is_web
from ontocrawl.site.cues import CueFinder
from ontocrawl.site.cuts import PEOPLE
from ontocrawl.site.mention_facts import FactReader
from ontocrawl.site.model import Mention, Part, Table
from ontocrawl.site.pages import Site, SitePage
from ontocrawl.site.sections import Sections
from ontocrawl.site.tables import name_cell
from ontocrawl.text.class_words import is_term
from ontocrawl.text.languages import in_any_language
from ontocrawl.text.names import name_key
from ontocrawl.text.naming import names_agree
from ontocrawl.text.text import plain
from ontocrawl.text.vocabulary import Vocabulary

MAX_BATCH = 1000
_MAX_EXAMPLES = 50
Placed = list[tuple[Table, Mention]]


def gather(tables: list[Table], things: Things, site: Site, vocabulary: Vocabulary) -> None:
    placed = _claim(tables, site, vocabulary)
    _drop_shared_links(placed, site)
    placed += _sections(placed, site, vocabulary)
    _settle_rows(placed, vocabulary)
    _cede_records(placed)
    groups: dict[tuple[object, str], list[Mention]] = defaultdict(list)
    for table, mention in placed:
        groups[mention.column.key if mention.row else mention.host.template, str(table.cls)].append(
            mention
        )
    proposer, targets = Proposer(site, vocabulary), cache(partial(Targets, vocabulary=vocabulary))
    for (_, broad), mentions in groups.items():
        # Every batch must see the mentions whose known values show what the slots mean.
        known = (mention for mention in mentions if name_key(mention.name) in vocabulary.known)
        examples = list(islice(known, _MAX_EXAMPLES))
        for batch in _batches(mentions):
            find_classes(batch := list(dict.fromkeys((*batch, *examples))), broad, vocabulary)
            by_class = defaultdict(list)
            for mention in batch:
                by_class[most_specific(mention.classes, vocabulary.crop)].append(mention)
            for cls, alike in by_class.items():
                assemble(alike, fill(alike, targets(cls), proposer, vocabulary), cls)
            for mention in batch:
                mention.loose_facts = loose_facts(mention, site)
                mention.forget_facts()
    # Pages say what exists, then links to other addresses; bare names join what is there.
    for table, mention in sorted(
        placed, key=lambda pair: (bool(pair[1].row), not pair[1].page, not pair[1].link)
    ):
        things.place(mention, table)


def _batches(mentions: list[Mention]) -> Iterator[list[Mention]]:
    """So that few facts are held at once. Each is spread over all, and so is a fair sample."""
    count = math.ceil(len(mentions) / MAX_BATCH)
    return (mentions[first::count] for first in range(count))


def _claim(tables: list[Table], site: Site, vocabulary: Vocabulary) -> Placed:
    """A page that a placed name leads to comes along, even if its own set got no class."""
    placed = [(table, mention) for table in tables if table.cls for mention in table.mentions]
    read = (m for t in tables if t.cls or t.taught == REJECTED for m in t.mentions)
    taken = {mention.page for mention in read if not mention.row}
    facts, cues = FactReader(site, vocabulary), CueFinder(site)
    for table, listed in list(placed):
        page = listed.own_page
        if page and page not in taken and not is_term(page.name, page.language, vocabulary):
            taken.add(page)
            own = Mention(listed.name, name_cell(page), link=page.url, page=page)
            own.confidence, own.cues, own.read_facts = listed.confidence, cues.naming(own), facts
            placed.append((table, own))
    return placed


def _sections(placed: Placed, site: Site, vocabulary: Vocabulary) -> Placed:
    sections = Sections(site, vocabulary)
    found: dict[tuple[SitePage, int], tuple[Table, Mention]] = {}
    taken = {(mention.host, mention.row.start): mention for _, mention in placed if mention.row}
    for table, listed in placed:
        if (mention := sections.mention_for(listed)) and mention.row:
            if (place := (mention.host, mention.row.start)) not in taken:
                found.setdefault(place, (table, mention))
            elif not taken[place].link and name_key(taken[place].name) == name_key(listed.name):
                taken[place].link = listed.link  # which tells it from a namesake on another page
                if not taken[place].facts:
                    taken[place].fix_facts(mention.facts)
    return list(found.values())


def _drop_shared_links(placed: Placed, site: Site) -> None:
    """A page that several rows lead to is at most the one's whose name it bears."""

    @cache
    def is_notice(page: SitePage) -> bool:
        """Different addresses may all lead to one login page, or to one "coming soon"."""
        links = (span.link for line in page.lines for span in line.spans if span.link)
        return all(map(site.is_common_link, links))

    def end_of(mention: Mention) -> object:
        is_page = is_web(mention.link) and not is_in_page(mention.link)
        is_dead_end = is_page and (not mention.page or is_notice(mention.page))
        return mention.column, site.key_of(mention.link) if is_dead_end else mention.link

    linked = [mention for _, mention in placed if mention.link and not mention.own_page]
    names = Counter(end for end, _ in {(end_of(mention), mention.key) for mention in linked})
    sharing = [each for each in linked if names[end_of(each)] > 1]
    notices = {each.page for each in sharing if each.page and is_notice(each.page)}
    listed = {mention.own_page for _, mention in placed if mention.row}
    placed[:] = [x for x in placed if x[1].row or x[1].page not in notices or x[1].page in listed]
    for mention in sharing:
        mention.link, mention.page = "", None


def _settle_rows(placed: Placed, vocabulary: Vocabulary) -> None:
    """A row is about one of the things that it names. The others are its fields."""
    rows: dict[object, list[Mention]] = defaultdict(list)
    for _, mention in placed:
        key, properties = mention.column.key, vocabulary.properties(mention.host.language)
        if key.label and not (key.is_header or mention.column.runs_across):
            is_bare = mention.row == (mention.cell.start, mention.cell.end)
            is_name = plain(key.label) in in_any_language("name_labels")
            is_field = properties.best(key.label) >= MIN_PROPERTY_MATCH and not is_name
            mention.has_its_cell &= not (is_bare or is_field)
        if mention.row and mention.has_its_cell:
            rows[mention.host, mention.row].append(mention)
    for mentions in rows.values():
        first = min(mentions, key=_claim_to_its_row)
        for mention in mentions:
            mention.has_its_cell = names_agree(mention.name, first.name)


def _claim_to_its_row(mention: Mention) -> tuple[object, ...]:
    cell, is_cut_out = mention.cell, mention.column.cut == PEOPLE
    return bool(cell.style & UNSEEN), not cell.style & HEADING, is_cut_out, cell.start


def _cede_records(placed: Placed) -> None:
    """What a page says in another thing's record is about that thing, not the page's own."""
    taken: dict[SitePage, set[int]] = defaultdict(set)
    for _, mention in placed:
        record, host = mention.row, mention.host
        if (
            record
            and mention.has_its_cell
            and record.end - record.start > mention.cell.end - mention.cell.start
            and name_key(mention.name) != name_key(host.name)
        ):
            if not (host.name_line and record.start <= host.name_line.start < record.end):
                taken[host].update(range(record.start, record.end))
    for _, mention in placed:
        if not mention.row and mention.host in taken:
            own = [
                fact
                for fact in mention.facts
                if fact.at not in taken[mention.host]
                or (
                    fact.how in ("label", "heading", "words before")
                    and fact.links
                    and fact.group not in taken[mention.host]
                )
            ]
            mention.fix_facts(own)


def settle_values(thing: Thing, vocabulary: Vocabulary) -> None:
    """Each property's values come from one mention: the thing's own page first.

    A column that a user mapped to the property comes before that.
    """
    ontology, cls = vocabulary.ontology, most_specific(thing.classes, vocabulary.crop)
    parts: dict[tuple[str, str], Part] = {}
    attributes: list[Attribute] = []
    taught = [
        [a for a in mention.attributes if a.property in mention.roles.values()]
        for mention in thing.mentions
        if mention.roles
    ]
    for offered in (*taught, *(mention.attributes for mention in thing.mentions)):
        fitting = [a for a in offered if ontology.in_domain(ontology.properties[a.property], cls)]
        _add_new(attributes, fitting)
    for mention in thing.mentions:
        for part in mention.parts:
            iri = f"{thing.iri}-{plain(ontology.classes[part.cls].name).replace(' ', '-')}"
            merged = parts.setdefault(
                (part.property, part.cls), Part(part.property, part.cls, [], iri)
            )
            _add_new(merged.attributes, part.attributes)
    thing.parts = tuple(parts.values())
    for prop in vocabulary.name_properties(cls):
        attributes.append(
            Attribute(prop.iri, thing.name, None, thing.mentions[0].host.url, thing.name)
        )
    thing.attributes = tuple(sorted(attributes, key=lambda attribute: attribute.property))


def _add_new(settled: list[Attribute], more: list[Attribute]) -> None:
    has = {attribute.property for attribute in settled}
    settled += [attribute for attribute in more if attribute.property not in has]
