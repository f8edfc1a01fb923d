"""Propose collections from pooled records: one for each column that could hold the names."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import partial
from statistics import fmean

from ontocrawl.knowledge.collections.citations import Citation, read_citation
from ontocrawl.knowledge.collections.columns import name_columns
from ontocrawl.knowledge.collections.pools import Pool, Row
from ontocrawl.knowledge.collections.traits import is_counted, is_term, spoiled, weigh_traits
from ontocrawl.knowledge.model import Collection, Cues, Fact, Member
from ontocrawl.knowledge.naming import clean_name, is_name, is_sentence, names_agree
from ontocrawl.knowledge.site import Line, Site
from ontocrawl.knowledge.values.facts import fact_of, facts_beside_name, read_facts, side_facts
from ontocrawl.matching.languages import in_any_language, language
from ontocrawl.matching.names import name_key
from ontocrawl.matching.text import plain
from ontocrawl.matching.vocabulary import Vocabulary
from ontocrawl.page.model import (
    HEADING,
    ITALIC,
    STRONG,
    TERM,
    UNSEEN,
    Column,
    Span,
    lines_of,
    text_of,
)
from ontocrawl.page.urls import is_in_page, is_web, segments

_SPLITS = (re.compile(r"\s+[-–—|]\s+|:\s+"), re.compile(r"\s+(?=\()"), re.compile(r",\s+"))
_MIN_RICH_FIELDS = 1.8
_MOSTLY = 0.7


def readings(pool: Pool, site: Site, vocabulary: Vocabulary) -> Iterator[Collection]:
    if not pool.rows or (
        not pool.rows[0].page.answers_for and _is_fact_sheet(pool.rows, site, vocabulary)
    ):
        return
    if cited := _as_citations(pool.rows):
        members = [_cited_member(row, citation, site) for row, citation in cited]
        yield _collection(pool, members, vocabulary, {"prominent names": 1, "several fields": 1})
        return
    columns = name_columns(pool.rows, site, vocabulary)
    for rank, column in enumerate(columns):
        named = [(row, span) for row in pool.rows if (span := row.field(column))]
        namer = _Namer(column, [span for _, span in named], site, vocabulary)
        if members := _own_links_only([m for pair in named if (m := namer.member(*pair))], site):
            marked = fmean(bool(span.link or span.style & (HEADING | STRONG)) for _, span in named)
            traits = {
                "prominent names": marked or bool(column.header),
                "inside a thing's page": pool.is_inside_a_thing and not column.header,
                "second choice of name": rank > 0,
                "mere mentions": fmean(_is_mid_sentence(row, span) for row, span in named),
                "names are sentences": spoiled(fmean(namer.is_sentence(span) for _, span in named)),
                "names are questions": fmean(span.text.endswith("?") for _, span in named) ** 2,
            }
            collection = _collection(pool, members, vocabulary, traits)
            collection.title = (
                column.header
                if vocabulary.classes(members[0].host.language).best(column.header)
                else collection.title
            )
            collection.layout = *pool.layout, column.path
            collection.has_other_name_column = len(columns) > 1
            yield collection


def _collection(
    pool: Pool, members: list[Member], vocabulary: Vocabulary, traits: dict[str, float]
) -> Collection:
    rows, first = pool.rows, members[0]
    is_rich = fmean(len(row.record.fields) for row in rows) >= _MIN_RICH_FIELDS
    title = next(iter(first.cues["heading"]), "") or first.host.name
    collection = Collection("list", title, pool.template if is_rich else None, members)
    collection.layout = pool.layout
    collection.prominence = fmean(row.share for row in rows)
    found = {
        "several fields": is_rich,
        "on every page": fmean(row.is_furniture for row in rows),
        "members hold lists": fmean(row.holds_list for row in rows),
        "facets": fmean(is_counted(row.record) for row in rows),
    }
    weigh_traits(collection, vocabulary, found | traits)
    return collection


def _is_fact_sheet(rows: list[Row], site: Site, vocabulary: Vocabulary) -> bool:
    """Whether the records are one thing's "label: value" pairs."""

    def starts_with_label(row: Row) -> bool:
        shown = [span for span in row.record.fields if span.text]
        if not shown or shown[0].link or row.column(shown[0]).header:
            return False
        first, (label, colon, _) = shown[0], shown[0].text.partition(":")
        is_constant = first.style & (TERM | STRONG) and not colon and site.frequency[label] > 2
        is_constant = is_constant or (first.style & HEADING and site.is_frequent(first.text))
        named = vocabulary.properties(row.page.language).best(label) >= 0.9
        is_type = (
            vocabulary.classes(row.page.language).best(label)
            and not colon
            and shown[1:]
            and shown[1].line == first.line
        )
        return not is_type and (named or first.text == label + ":" or bool(is_constant))

    return (
        fmean(map(starts_with_label, rows[:60])) >= 0.5
        and len({r.record.fields[0].text for r in rows}) > 1
    )


def _as_citations(rows: list[Row]) -> list[tuple[Row, Citation]]:
    sample = rows[:: len(rows) // 20 + 1]
    if fmean(bool(read_citation(row.record, row.page.language)) for row in sample) < _MOSTLY:
        return []
    return [(row, found) for row in rows if (found := read_citation(row.record, row.page.language))]


def _cited_member(row: Row, citation: Citation, site: Site) -> Member:
    fields = row.record.fields
    link = next(
        (
            f.link
            for f in fields
            if f.link and names_agree(f.text, citation.title) and " " in f.text
        ),
        "",
    )
    member = _linked_member(citation.title, row, link, site, {})
    whole = fact_of(Line(row.record.start, fields, row.record.text))
    parts = {"author": citation.authors, "year": citation.year, "venue": citation.venue}
    facts = [
        whole._replace(label=shape, text=text, how="shape") for shape, text in parts.items() if text
    ]
    member.read_facts = lambda: [
        *facts,
        whole._replace(text=citation.rest),
        *side_facts(Line(whole.at, fields, "")),
    ]
    return member


def _linked_member(name: str, row: Row, link: str, site: Site, own_cues: Cues) -> Member:
    page, cues = site.page_at(link), {**row.cues}
    if page is row.page or not is_web(link) or site.is_outside(link):
        page = None
    else:
        folders = segments(link)[:-1]
        cues |= {"folder": folders[-1:], "outer folder": folders[:-1]}
    member = Member(
        name, row.page, link, None if is_in_page(link) else page, row.record, {**cues, **own_cues}
    )
    member.share, member.is_furniture = row.share, row.is_furniture
    return member


class _Namer:
    """Makes members of the records of one pool, by one of its columns."""

    def __init__(
        self, column: Column, names: list[Span], site: Site, vocabulary: Vocabulary
    ) -> None:
        self._column, self._site, self._vocabulary = column, site, vocabulary
        words = plain(column.header).split()
        self._is_name_column = not in_any_language("name_labels").isdisjoint(words[-1:])
        # Where a name in plain text ends, if most records go on with something else.
        unmarked = [
            s.text for s in names if not (s.link or s.style & (HEADING | STRONG) or column.header)
        ]
        usual = (
            s
            for s in _SPLITS
            if sum(bool(s.search(t)) for t in unmarked) >= _MOSTLY * len(names) > 1
        )
        self._split = next(usual, None)

    def is_sentence(self, span: Span) -> bool:
        text = self._parts(span)[0]
        return bool(text) and is_sentence(text) and not (span.link or span.style & HEADING)

    def member(self, row: Row, span: Span) -> Member | None:
        text = self._parts(span)[0]
        name = clean_name(text)
        words = tuple(f.text for f in _before_on_its_line(row, span)[:2] if " " not in f.text)
        cues = {"column header": (self._column.header,), "type word": words}
        member = _linked_member(name, row, self._own_link(row, span, name), self._site, cues)
        if member.page and member.page.has_own_name:
            # "Read more", a logo's description and a shortened title stand for the page's name.
            says_nothing = not is_name(name) or is_term(name, row.page, self._vocabulary)
            if says_nothing or span.style & UNSEEN or text.endswith(("…", "...")):
                member.name = member.page.name
        # Under "Title", even "1984" and "Next" are names.
        is_result = row.page.answers_for and span.link and span.style & (HEADING | STRONG)
        is_titled = (self._is_name_column or is_result) and plain(name) not in (
            "",
            *in_any_language("nothing"),
        )
        if (
            not (is_titled or is_name(member.name))
            or _is_language_switch(name, span)
            or _breaks_off(name, span)
        ):
            return None
        member.read_facts = partial(self._facts, row, span)
        return member

    def _parts(self, span: Span) -> list[str]:
        return self._split.split(span.text, maxsplit=1) if self._split else [span.text]

    def _own_link(self, row: Row, span: Span, name: str) -> str:
        """The name's link, or else one in the record that can only lead to the same thing."""
        if span.link:
            return span.link
        links = {f.link: f for f in row.record.fields if is_web(f.link)}
        for url in links:
            if (page := self._site.page_at(url)) and name_key(page.name) == name_key(name):
                return url
        inside = [
            field
            for url, field in links.items()
            if not self._site.is_outside(url) and plain(field.text) not in in_any_language("acts")
        ]
        is_nameless = len(inside) == 1 and (inside[0].style & UNSEEN or not is_name(inside[0].text))
        return inside[0].link if is_nameless else ""

    def _facts(self, row: Row, name: Span) -> list[Fact]:
        beside_name = [clean_name(part).strip("()") for part in self._parts(name)[1:]]
        facts = [fact for text in beside_name for fact in facts_beside_name(text)]
        free: list[Span] = []
        cells: dict[str, list[Span]] = defaultdict(list)
        for span in row.record.fields:
            if span is not name:
                header = row.column(span).header
                (cells[header] if header else free).append(span._replace(slot=row.slot_of(span)))
        for header, spans in cells.items():
            line = Line(spans[0].line, spans, text_of(spans))
            facts.append(fact_of(line)._replace(label=header, how="label"))
            facts += (fact for fact in side_facts(line) if fact.how in ("anchor", "piece"))
        lines = [Line(spans[0].line, spans, text_of(spans)) for spans in lines_of(free)]
        properties = self._vocabulary.properties(row.page.language)
        italics = [s for s in free if s.style & ITALIC and not s.link and len(s.text) > 3]
        facts += (fact_of(Line(span.line, [span], span.text)) for span in italics[:1] if free[1:])
        return facts + list(
            read_facts(
                lines,
                lambda line: (
                    properties.best(line.text) >= 0.95
                    and not line.spans[0].link
                    and line is not lines[-1]
                ),
                lambda text: properties.best(text) >= 0.9,
            )
        )


def _is_language_switch(name: str, span: Span) -> bool:
    return len(name) in (2, 5) and name.islower() and f"/{name}/" in span.link


def _breaks_off(name: str, span: Span) -> bool:
    """Whether it is the start of a sentence, up to a link: "A registry for"."""
    last = name.rpartition(" ")[2]
    return (
        not span.link and last.islower() and last != name and last in language("en").function_words
    )


def _own_links_only(members: list[Member], site: Site) -> list[Member]:
    """A page that several records lead to is at most the one's whose name it bears."""
    ends = {member: _end_of(member, site) for member in members}
    names_at = Counter(end for end, _ in {(ends[m], name_key(m.name)) for m in members})
    for member in members:
        if member.link and names_at[ends[member]] > 1:
            if not (member.page and names_agree(member.name, member.page.name)):
                member.link, member.page = "", None
    return members


def _end_of(member: Member, site: Site) -> str:
    """Different addresses may all lead to one login page, or to one "coming soon"."""
    links = (
        (s.link for line in member.page.lines for s in line.spans if s.link) if member.page else ()
    )
    is_notice = all(map(site.is_common_link, links))
    is_page = is_web(member.link) and not is_in_page(member.link)
    return site.key_of(member.link) if is_page and is_notice else member.link


def _before_on_its_line(row: Row, name: Span) -> list[Span]:
    fields = row.record.fields
    return [field for field in fields[: fields.index(name)] if field.line == name.line]


def _is_mid_sentence(row: Row, name: Span) -> bool:
    before = _before_on_its_line(row, name)
    return bool(before) and before[-1].text[-1:].islower() and before[-1].text.count(" ") > 3
