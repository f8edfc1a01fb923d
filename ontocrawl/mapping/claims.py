"""Settle which pages, sections and rows are about which of the placed names."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial

from ontocrawl.lessons import REJECTED
from ontocrawl.mapping.survey import Survey
from ontocrawl.mapping.values.trust import MIN_PROPERTY_MATCH
from ontocrawl.page.model import HEADING, UNSEEN
from ontocrawl.page.urls import is_in_page, is_web
from ontocrawl.site.cuts import PEOPLE
from ontocrawl.site.fact_model import Fact
from ontocrawl.site.model import Mention, RowRange, Table
from ontocrawl.site.pages import SitePage
from ontocrawl.site.sections import Sections
from ontocrawl.site.site import Site
from ontocrawl.site.tables import name_cell
from ontocrawl.site.trails import TRAILS
from ontocrawl.text.class_words import is_term
from ontocrawl.text.languages import in_any_language
from ontocrawl.text.names import name_key
from ontocrawl.text.naming import names_agree
from ontocrawl.text.text import plain
from ontocrawl.text.vocabulary import Vocabulary

Placed = list[tuple[Table, Mention]]


def placed_mentions(tables: list[Table], survey: Survey) -> Placed:
    """Return the mentions of tables that have a class, and the pages and sections they lead to."""
    placed, site, vocabulary = _claim(tables, survey), survey.site, survey.vocabulary
    _drop_shared_links(placed, site)
    placed += _sections(placed, site, vocabulary)
    _settle_rows(placed, vocabulary)
    _cede_records(placed)
    return placed


def _claim(tables: list[Table], survey: Survey) -> Placed:
    """Return the mentions of tables that have a class, and of the pages that they claim.

    A page that a placed name leads to is included, even if its own set got no class. If tables take
    a page for different kinds of thing, the surest wins.
    """
    vocabulary = survey.vocabulary
    placed = [(table, mention) for table in tables if table.cls for mention in table.mentions]
    surest = {
        m.page: table for table, m in sorted(placed, key=lambda x: x[1].confidence) if m.own_page
    }
    placed = [
        (table, mention)
        for table, mention in placed
        if not mention.own_page or vocabulary.are_kin(str(table.cls), str(surest[mention.page].cls))
    ]
    read = (m for t in tables if t.cls or t.taught == REJECTED for m in t.mentions)
    taken = {mention.page for mention in read if not mention.row}
    for table, listed in list(placed):
        page = listed.own_page
        if page and page not in taken and not is_term(page.name, page.language, vocabulary):
            taken.add(page)
            own = Mention(listed.name, name_cell(page), link=page.url, page=page)
            own.confidence, own.cues = listed.confidence, survey.cues(own)
            own.read_facts = survey.facts
            own.only_adds, own.placed_by = listed.only_adds, listed.placed_by
            placed.append((table, own))
    return placed


def _sections(placed: Placed, site: Site, vocabulary: Vocabulary) -> Placed:
    sections = Sections(site, vocabulary)
    found: dict[tuple[SitePage, int], tuple[Table, Mention]] = {}
    taken = {(mention.host, mention.row.start): mention for _, mention in placed if mention.row}
    for table, listed in placed:
        if (mention := sections.mention_for(listed)) and mention.row:
            if (place := (mention.host, mention.row.start)) not in taken:
                mention.only_adds, mention.placed_by = listed.only_adds, listed.placed_by
                found.setdefault(place, (table, mention))
            elif not taken[place].link and name_key(taken[place].name) == name_key(listed.name):
                taken[place].link = listed.link  # which tells it from a namesake on another page
                if all(fact.at < 0 for fact in taken[place].facts):
                    taken[place].fix_facts(mention.facts)
    return list(found.values())


def _drop_shared_links(placed: Placed, site: Site) -> None:
    """Drop links that several rows share, except for the row whose name the page bears."""

    @cache
    def is_notice(page: SitePage) -> bool:
        """Whether a page has no links of its own, like a login page or a "coming soon".

        Different addresses may all lead to one such page.
        """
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
    """Decide which one of the things named in a row it is about. The others are its fields."""
    rows: dict[object, list[Mention]] = defaultdict(list)
    for _, mention in placed:
        key, properties = mention.column.key, vocabulary.properties(mention.host.language)
        if key.label and not (key.is_header or key == TRAILS or mention.column.runs_across):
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
    """Keep a page's subject from reading the records of other things on that page."""
    taken: dict[SitePage, set[RowRange]] = defaultdict(set)
    for _, mention in placed:
        record, host = mention.row, mention.host
        if (
            record
            and mention.has_its_cell
            and record.end - record.start > mention.cell.end - mention.cell.start
            and name_key(mention.name) != name_key(host.name)
        ):
            if not (host.name_line and record.start <= host.name_line.start < record.end):
                taken[host].add(record)
    for _, mention in placed:
        if not mention.row and mention.host in taken:
            mention.read_facts = partial(_outside, tuple(taken[mention.host]), mention.read_facts)
            mention.forget_facts()


def _outside(
    rows: Sequence[RowRange], read: Callable[[Mention], Iterable[Fact]], mention: Mention
) -> Iterator[Fact]:
    """Yield a mention's facts outside some rows, and links in them whose label is outside."""
    records = {at for row in rows for at in range(*row)}
    for fact in read(mention):
        is_labelled = fact.how in ("label", "heading", "words before") and fact.links
        if fact.at not in records or (is_labelled and fact.group not in records):
            yield fact
