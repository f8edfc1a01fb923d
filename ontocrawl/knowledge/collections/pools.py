"""Pool like records under like headings, across pages."""

import re
import zlib
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from ontocrawl.knowledge.model import Cues
from ontocrawl.knowledge.site import Line, Site, SitePage
from ontocrawl.knowledge.weights import MIN_NAMING
from ontocrawl.matching.labels import LabelMatcher
from ontocrawl.matching.languages import in_any_language
from ontocrawl.matching.text import plain
from ontocrawl.matching.vocabulary import Vocabulary
from ontocrawl.page.model import UNSEEN, Column, Record, Region, Span
from ontocrawl.page.records.fields import looks_like_label
from ontocrawl.page.urls import is_web, segments

_NUMBERING = re.compile(r"\d+|\b\w\b")
_LINK_STEP = re.compile(r"(?:^|/)a(?:\.[^/ ]*)?(?=/|$)")
_MIN_INNER_RECORDS = 4
_MIN_SECTION_ROWS, _MIN_SECTION_SHARE = 3, 0.1


@dataclass(slots=True)
class Row:
    """A record in its place."""

    page: SitePage
    region: Region
    record: Record
    cues: Cues
    share: float
    """How much of the page's own text its list holds."""
    is_furniture: bool
    holds_list: bool

    def field(self, column: Column) -> Span | None:
        """Its value in a column, even where the others are links and it is not, or the reverse."""
        columns, filled = self.region.columns, [f for f in self.record.fields if f.text]
        exact = next((f for f in filled if columns[f.slot] == column), None)
        wanted = _unlinked(column)
        return exact or next((f for f in filled[:1] if _unlinked(columns[f.slot]) == wanted), None)

    def column(self, span: Span) -> Column:
        return self.region.columns[span.slot]

    def slot_of(self, span: Span) -> int:
        """A number for a field's column that is the same on every page."""
        return zlib.crc32((self.column(span).path + self.column(span).label).encode())


@dataclass
class Pool:
    template: tuple[object, ...]
    is_inside_a_thing: bool
    layout: tuple[object, ...]
    rows: list[Row] = field(default_factory=list)
    furniture: set[str] = field(default_factory=set)


def pool_records(site: Site, vocabulary: Vocabulary, about: set[SitePage]) -> dict[object, Pool]:
    """`about` holds the pages that are about one thing; their titles say nothing of their lists."""
    pools: dict[object, Pool] = {}
    for page in site.pages.values():
        _Pooler(page, site, vocabulary.classes(page.language), page in about).add_to(pools)
    return {
        (key, folder): replace(pool, rows=rows, layout=(*pool.layout, folder))
        for key, pool in pools.items()
        for folder, rows in _by_destination(pool.rows, site).items()
    }


def _by_destination(rows: list[Row], site: Site) -> dict[str, list[Row]]:
    """Like records that lead into different sections of the site are different collections."""

    def section(row: Row) -> str:
        link = next((f.link for f in row.record.fields if is_web(f.link)), "")
        folders = segments(link)[:-1] if link and not site.is_outside(link) else ()
        return folders[0] if folders and not folders[0].isdecimal() else ""

    sections = [section(row) for row in rows]
    least = max(_MIN_SECTION_ROWS, _MIN_SECTION_SHARE * len(rows))
    large = [name for name, count in Counter(sections).most_common() if name and count >= least]
    groups: dict[str, list[Row]] = defaultdict(list)
    for row, name in zip(rows, sections, strict=True):
        groups[name if name in large[1:] else ""].append(row)
    return groups


class _Pooler:
    def __init__(self, page: SitePage, site: Site, classes: LabelMatcher, is_about: bool) -> None:
        self._page, self._site, self._classes, self._is_about = page, site, classes, is_about
        self._own_text = self._size(page.lines) or 1
        self._cues = {} if is_about or page.name == site.name else _page_cues(page)
        self._contexts: dict[object, tuple[tuple[object, ...], Cues]] = {}

    def add_to(self, pools: dict[object, Pool]) -> None:
        page, regions = self._page, self._page.observation.regions
        inner = _starts_of_listed_things(regions)
        for region in regions:
            share = self._text_in(region.records) / self._own_text
            common = [self._is_furniture(record) for record in region.records]
            is_furniture = not page.answers_for and sum(common) >= 0.8 * len(common)
            for record in region.records:
                header = next(
                    (h for f in record.fields if (h := region.columns[f.slot].header)), ""
                )
                context, cues = self._context(record, is_furniture)
                key = region.place, header, context, self._type_word(record), self._is_about
                if not (pool := pools.get(key)):
                    layout = region.place, header, context[1]
                    pool = pools[key] = Pool((region.template, header), self._is_about, layout)
                if is_furniture:
                    if record.text in pool.furniture:
                        continue
                    pool.furniture.add(record.text)
                held = bisect_left(inner, record.end) - bisect_right(inner, record.start)
                row = Row(
                    page, region, record, cues, share, is_furniture, held >= _MIN_INNER_RECORDS
                )
                pool.rows.append(row)

    def _text_in(self, records: list[Record]) -> int:
        ranges = (self._page.lines_between(record.start, record.end) for record in records)
        return self._size({line.start: line for lines in ranges for line in lines}.values())

    def _size(self, lines: Iterable[Line]) -> int:
        return sum(len(line.text) for line in lines if not self._site.is_frequent(line.text))

    def _is_furniture(self, record: Record) -> bool:
        lines = self._page.lines_between(record.start, record.end)
        links = (self._site.is_common_link(span.link) for span in record.fields if span.link)
        texts = [self._site.is_frequent(line.text) for line in lines if line.text]
        return all(texts) if texts else any(links)

    def _context(self, record: Record, is_furniture: bool) -> tuple[tuple[object, ...], Cues]:
        """What the headings over a record say, and a key that is equal where they say the same."""
        if (known := self._contexts.get((tuple(record.headings), is_furniture))) is not None:
            return known
        page, site = self._page, self._site
        # A banner in a heading's markup heads nothing; a side column's heading heads only its own.
        headings = [
            text
            for number, text in enumerate(record.headings)
            if plain(text) not in in_any_language("empty_headings")
            if text != site.name and not (self._is_about and _is_own(text, page))
            if not (number and site.is_common(text)) and not (is_furniture and _is_own(text, page))
        ]
        cues = {} if is_furniture else dict(self._cues)
        cues |= {"heading": tuple(headings[:1]), "outer heading": tuple(headings[1:3])}
        texts = (*headings[:3], *(text for each in cues.values() for text in each))
        named = next(filter(None, map(self._class_in, texts)), "")
        section = headings[0] if headings and not _is_own(headings[0], page) else ""
        section = _NUMBERING.sub("", plain(section).replace(plain(page.name), "")).strip()
        # With nothing else to go by, each entry of the site's menu has lists of its own.
        is_bare = not (named or section or is_furniture or self._is_about)
        known = (named, section, is_furniture, site.section_of(page) if is_bare else ""), cues
        self._contexts[tuple(record.headings), is_furniture] = known
        return known

    def _class_in(self, text: str) -> str:
        matches = self._classes.match(text)
        best = max(matches, key=matches.__getitem__, default="")
        return best if best and matches[best] >= MIN_NAMING else ""

    def _type_word(self, record: Record) -> str:
        """The class that a record begins with, as in "class Parser" beside "exception Error"."""
        shown = [span for span in record.fields[:4] if not span.style & UNSEEN]
        leads = shown[1:] and not shown[0].link and shown[0].line == shown[1].line
        return self._class_in(shown[0].text) if leads and " " not in shown[0].text else ""


def _starts_of_listed_things(regions: list[Region]) -> list[int]:
    """Records that begin with the same label as others on the page are only some card's fields."""
    records = [record for region in regions if region.records[2:] for record in region.records]
    firsts = {record.start: record.fields[0] for record in records if record.fields}
    uses = Counter(first.text for first in firsts.values() if looks_like_label(first))
    return sorted(r.start for r in records if not r.fields or uses[r.fields[0].text] < 2)


def _unlinked(column: Column) -> tuple[str, str]:
    return _LINK_STEP.sub("", column.path), column.header


def _is_own(heading: str, page: SitePage) -> bool:
    return heading == page.name or bool(page.name_line and heading == page.name_line.text)


def _page_cues(page: SitePage) -> dict[str, tuple[str, ...]]:
    address = [part for part in segments(page.url) if re.search(r"[^\W\d]{3}", part)]
    address = [part for part in address if plain(part) not in ("page", "index", "default")]
    return {
        "page title": tuple(dict.fromkeys(filter(None, (page.name, page.title)))),
        "page address": tuple(address[-2:]),
        "link to the page": page.anchors[:3],
    }
