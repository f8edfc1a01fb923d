"""Make members of records: their names, their links and how their facts are read."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass

from ontocrawl.knowledge.collections.citations import Citation
from ontocrawl.knowledge.collections.pools import Row
from ontocrawl.knowledge.collections.traits import is_term
from ontocrawl.knowledge.model import Cues, Fact, Member
from ontocrawl.knowledge.naming import clean_name, is_name, is_sentence, names_agree
from ontocrawl.knowledge.site import Line, Site
from ontocrawl.knowledge.values.facts import fact_of, facts_beside_name, read_facts, side_facts
from ontocrawl.matching.languages import in_any_language
from ontocrawl.matching.names import name_key
from ontocrawl.matching.text import plain
from ontocrawl.matching.vocabulary import Vocabulary
from ontocrawl.page.model import (
    HEADING,
    ITALIC,
    STRONG,
    UNSEEN,
    Column,
    Span,
    lines_of,
    text_of,
)
from ontocrawl.page.urls import is_in_page, is_web, segments

_SPLITS = (re.compile(r"\s+[-–—|]\s+|:\s+"), re.compile(r"\s+(?=\()"), re.compile(r",\s+"))
_MOSTLY = 0.7


def cited_member(row: Row, citation: Citation, site: Site) -> Member:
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
    member.read_facts = lambda _: [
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


class Namer:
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
        words = tuple(f.text for f in before_on_its_line(row, span)[:2] if " " not in f.text)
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
        if not (is_titled or is_name(member.name)) or _is_language_switch(name, span):
            return None
        member.read_facts = _RowFacts(self, row, span)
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

    def facts(self, row: Row, name: Span) -> list[Fact]:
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


@dataclass(slots=True)
class _RowFacts:
    """A quarter of the size of a `partial`, and every record has one."""

    namer: Namer
    row: Row
    name: Span

    def __call__(self, _: Member) -> list[Fact]:
        return self.namer.facts(self.row, self.name)


def _is_language_switch(name: str, span: Span) -> bool:
    return len(name) in (2, 5) and name.islower() and f"/{name}/" in span.link


def own_links_only(members: list[Member], site: Site) -> list[Member]:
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


def before_on_its_line(row: Row, name: Span) -> list[Span]:
    fields = row.record.fields
    return [field for field in fields[: fields.index(name)] if field.line == name.line]
