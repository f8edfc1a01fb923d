"""Propose collections from lists: like records under like headings, across pages."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from statistics import fmean

from ontocrawl.knowledge.columns import Row, name_columns
from ontocrawl.knowledge.facts import read_facts, side_facts
from ontocrawl.knowledge.model import Collection, Fact, Member
from ontocrawl.knowledge.naming import clean_name, is_name, is_sentence
from ontocrawl.knowledge.site import Line, Site, SitePage
from ontocrawl.knowledge.traits import weigh_traits
from ontocrawl.knowledge.weights import MIN_NAMING
from ontocrawl.matching.names import name_key
from ontocrawl.matching.text import plain
from ontocrawl.matching.vocabulary import Vocabulary
from ontocrawl.page.model import (
    HEADING,
    STRONG,
    TERM,
    UNSEEN,
    Span,
    lines_of,
    text_of,
)
from ontocrawl.page.urls import is_web, segments

_COUNTED = re.compile(r"\(\s*\d{1,3}\s*\)$")
_SPLITS = (re.compile(r"\s+[-–—|]\s+|:\s+"), re.compile(r"\s+(?=\()"), re.compile(r",\s+"))


@dataclass
class _Pool:
    template: tuple[object, ...]
    rows: list[Row] = field(default_factory=list)
    seen: set[str] = field(default_factory=set)
    shares: list[float] = field(default_factory=list)
    common: int = 0
    holders: int = 0


def list_collections(site: Site, vocabulary: Vocabulary, about: set[SitePage]) -> list[Collection]:
    """`about` holds the pages that are about one thing; their titles say nothing of their lists."""
    pools: dict[object, _Pool] = {}
    for page in site.pages.values():
        _pool_records(page, site, vocabulary, page in about, pools)
    return [c for pool in pools.values() for c in _readings(pool, site, vocabulary, about)]


def _pool_records(
    page: SitePage, site: Site, vocabulary: Vocabulary, is_about: bool, pools: dict[object, _Pool]
) -> None:
    classes = vocabulary.classes(page.language)
    content = sum(len(line.text) for line in page.lines if not site.is_frequent(line.text)) or 1
    page_cues = {} if is_about or page.name == site.name else _page_cues(page)
    regions = page.observation.regions
    inner_starts = sorted(
        r.start for region in regions if region.records[2:] for r in region.records
    )
    for region in regions:
        lines = page.lines_between(region.records[0].start, region.records[-1].end)
        share = sum(len(ln.text) for ln in lines if not site.is_frequent(ln.text)) / content
        contexts: dict[object, tuple[object, dict[str, tuple[str, ...]]]] = {}
        for record in region.records:
            lines = page.lines_between(record.start, record.end)
            common = all(site.is_frequent(line.text) for line in lines if line.text)
            headers = tuple(dict.fromkeys(region.columns[f.slot].header for f in record.fields))
            context = tuple(record.headings), headers[:1], common
            if context not in contexts:
                headings = [h for h in record.headings if not (is_about and _is_own(h, page))]
                headings = [h for h in headings if h != site.name]
                cues = {} if common else dict(page_cues)
                cues |= {"heading": tuple(headings[:1]), "outer heading": tuple(headings[1:3])}
                texts = (*headings[:3], *(text for each in cues.values() for text in each))
                named = next((m for m in map(classes.match, texts) if _best(m)), {})
                section = headings[0] if headings and not _is_own(headings[0], page) else ""
                section = re.sub(r"\d+|\b\w\b", "", plain(section).replace(plain(page.name), ""))
                key: object = (
                    region.place,
                    headers[:1],
                    _best(named),
                    section.strip(),
                    common,
                    is_about,
                )
                contexts[context] = key, cues
            key, cues = contexts[context]
            pool = pools.setdefault(key, _Pool((region.template, headers[:1])))
            if common and record.text in pool.seen:
                continue
            pool.seen |= {record.text} if common else set()
            pool.rows.append(Row(page, region, record, cues))
            pool.shares.append(share)
            pool.common += common
            pool.holders += _holds_list(record.start, record.end, inner_starts)


def _holds_list(start: int, end: int, inner_starts: list[int]) -> bool:
    return bisect_left(inner_starts, end) - bisect_right(inner_starts, start) >= 4


def _best(matches: dict[str, float]) -> str:
    best = max(matches, key=matches.__getitem__, default="")
    return best if best and matches[best] >= MIN_NAMING else ""


def _is_own(heading: str, page: SitePage) -> bool:
    return heading == page.name or bool(page.name_line and heading == page.name_line.text)


def _page_cues(page: SitePage) -> dict[str, tuple[str, ...]]:
    address = [part for part in segments(page.url) if re.search(r"[^\W\d]{3}", part)]
    address = [part for part in address if plain(part) not in ("page", "index", "default")]
    return {
        "page title": tuple({page.name, page.title} - {""}),
        "page address": tuple(address[-2:]),
        "link to the page": tuple(text for text, _ in (page.anchors + page.menus).most_common(3)),
    }


def _readings(
    pool: _Pool, site: Site, vocabulary: Vocabulary, about: set[SitePage]
) -> Iterator[Collection]:
    """One collection for each column that could hold the records' names."""
    columns = (
        []
        if _is_fact_sheet(pool.rows, site, vocabulary)
        else name_columns(pool.rows, site, vocabulary)
    )
    for rank, column in enumerate(columns):
        named = [(row, span) for row in pool.rows if (span := row.field(column))]
        split = _usual_split([span for _, span in named])
        members = [
            m for row, span in named if (m := _member(row, span, column.header, split, site))
        ]
        if not members:
            continue
        first = members[0]
        title = column.header or next(iter(first.cues["heading"]), "") or first.host.name
        is_rich = fmean(len(row.record.fields) for row in pool.rows) >= 1.8
        collection = Collection("list", title, pool.template if is_rich else None, members)
        collection.prominence = fmean(pool.shares)
        collection.has_other_name_column = len(columns) > 1
        count = len(pool.rows)
        marked = HEADING | STRONG
        weigh_traits(
            collection,
            vocabulary,
            {
                "prominent names": fmean(bool(s.link or s.style & marked) for _, s in named)
                or bool(column.header),
                "several fields": is_rich,
                "on every page": pool.common / count,
                "inside a thing's page": first.host in about and not column.header,
                "members hold lists": pool.holders / count,
                "facets": fmean(bool(_COUNTED.search(row.record.text)) for row in pool.rows),
                "second choice of name": rank > 0,
                "mere mentions": fmean(_is_mid_sentence(row, span) for row, span in named),
                "names are sentences": fmean(_ends_sentence(span, split) for _, span in named),
            },
        )
        yield collection


def _is_fact_sheet(rows: list[Row], site: Site, vocabulary: Vocabulary) -> bool:
    """Whether the records are one thing's "label: value" pairs."""

    def starts_with_label(row: Row) -> bool:
        first = next((span for span in row.record.fields if span.text), None)
        if not first or first.link:
            return False
        label, colon, _ = first.text.partition(":")
        is_term = first.style & (TERM | STRONG | HEADING) and site.frequency[label] > 2
        named = vocabulary.properties(row.page.language).best(label) >= 0.9
        return (
            named
            or first.text == label + ":"
            or bool(is_term and not colon and len(label) < 30 and not first.style & HEADING)
        )

    return fmean(map(starts_with_label, rows[:60])) >= 0.5


def _ends_sentence(span: Span, split: re.Pattern[str] | None) -> bool:
    text = split.split(span.text)[0] if split else span.text
    return bool(text) and is_sentence(text) and not (span.link or span.style & HEADING)


def _is_mid_sentence(row: Row, name: Span) -> bool:
    before = [f for f in row.record.fields[: row.record.fields.index(name)] if f.line == name.line]
    return bool(before) and before[-1].text[-1:].islower() and before[-1].text.count(" ") > 3


def _usual_split(names: list[Span]) -> re.Pattern[str] | None:
    """Where a name in plain text ends, if most records go on with something else."""
    unmarked = [s.text for s in names if not (s.link or s.style & (HEADING | STRONG))]
    for split in _SPLITS:
        if sum(bool(split.search(text)) for text in unmarked) >= 0.7 * len(names) > 1:
            return split
    return None


def _member(
    row: Row, span: Span, header: str, split: re.Pattern[str] | None, site: Site
) -> Member | None:
    text, *rest = split.split(span.text, maxsplit=1) if split else [span.text]
    if not is_name(name := clean_name(text)):
        return None
    member = Member(name, row.page, _own_link(row, span, name, site), record=row.record)
    page = None if "#" in member.link else site.page_at(member.link)
    member.page = page if page is not row.page else None
    member.cues = row.cues | {"column header": (header,), "word in the name": (name,)}
    if is_web(member.link) and not site.is_outside(member.link) and page is not row.page:
        folders = segments(member.link)[:-1]
        member.cues |= {"folder": folders[-1:], "outer folder": folders[:-1]}
    member.facts = _facts(row, span, [clean_name(part).strip("()") for part in rest])
    return member


def _own_link(row: Row, span: Span, name: str, site: Site) -> str:
    """The name's link, or else one in the record that can only lead to the same thing."""
    if span.link:
        return span.link
    links = {f.link: f for f in row.record.fields if is_web(f.link)}
    for url in links:
        if (page := site.page_at(url)) and name_key(page.name) == name_key(name):
            return url
    nameless = [u for u, f in links.items() if not site.is_outside(u)]
    if len(nameless) == 1 and (
        links[nameless[0]].style & UNSEEN or not is_name(links[nameless[0]].text)
    ):
        return nameless[0]
    return ""


def _facts(row: Row, name: Span, beside_name: list[str]) -> list[Fact]:
    facts = [Fact("", text, slot=-1, how="plain") for text in beside_name]
    free: list[Span] = []
    cells: dict[str, list[Span]] = defaultdict(list)
    for span in row.record.fields:
        if span is not name:
            column = row.region.columns[span.slot]
            slot = row.slot_of(column)
            (cells[column.header] if column.header else free).append(span._replace(slot=slot))
    for header, spans in cells.items():
        line = Line(row.record.start, spans, text_of(spans))
        links = tuple((s.text, s.link) for s in spans if s.link)
        facts += [Fact(header, line.text, links, spans[0].slot, "label", line.start)]
        facts += side_facts(line) if links else ()
    lines = (Line(spans[0].line, spans, text_of(spans)) for spans in lines_of(free))
    return facts + list(read_facts(lines, lambda _: False))


def menu_collections(site: Site, vocabulary: Vocabulary) -> Iterator[Collection]:
    """The pages that hang from one menu entry."""
    groups: dict[str, list[SitePage]] = defaultdict(list)
    for page in site.pages.values():
        for entry in page.menus:
            groups[entry].append(page)
    for entry, pages in groups.items():
        members = [
            Member(page.name, page, page.url, page, cues={"menu entry": (entry,)})
            for page in pages
            if is_name(page.name)
        ]
        if members[1:]:
            collection = Collection("menu", entry, None, members)
            layouts = Counter(page.name_line and page.name_line.spans[0].slot for page in pages)
            alike = layouts.most_common(1)[0][1] / len(pages)
            weigh_traits(collection, vocabulary, {"prominent names": alike})
            yield collection
