"""What a site says about a mention: the rest of its row, or the whole of its page."""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache, partial
from itertools import pairwise

from ontocrawl.page.model import (
    ASIDE,
    BREADCRUMB,
    CHROME,
    ITALIC,
    STRONG,
    TERM,
    Record,
    Region,
    Span,
    lines_of,
    text_of,
)
from ontocrawl.site.cuts import LIST, PEOPLE, WHOLE, people_in, split_citation
from ontocrawl.site.fact_model import Fact
from ontocrawl.site.facts import fact_of, facts_beside_name, read_facts, side_facts
from ontocrawl.site.markup import markup_facts
from ontocrawl.site.model import Mention
from ontocrawl.site.pages import SitePage, Template
from ontocrawl.site.shelf import Line
from ontocrawl.site.site import Site
from ontocrawl.site.trails import TRAILS
from ontocrawl.text.languages import in_any_language
from ontocrawl.text.names import personal, split_names
from ontocrawl.text.naming import clean_name
from ontocrawl.text.text import plain
from ontocrawl.text.vocabulary import Vocabulary

CELL = 100
"""What each column of a table adds to a span's position."""
_MAX_TABLE_SPANS = 1000
_MAX_LABEL_LENGTH, _MAX_AFTER_A_NAME = 40, 150
_MIN_CONSTANT_SHARE = 0.3
_MIN_LABEL_SHARE = 0.9
_YEAR = re.compile(r"\b(?:1[5-9]|20)\d\d(?!\d)")
_AROUND_A_PART = ' ,;:|·•()-–—"“”'


class FactReader:
    def __init__(self, site: Site, vocabulary: Vocabulary) -> None:
        self._site, self._vocabulary = site, vocabulary
        self._elsewhere, self._records_of = (
            cache(partial(_lines_elsewhere, site)),
            lru_cache(4)(_records_by_span),
        )
        self._is_searched = any(page.answers_for for page in site.pages.values())

    def __call__(self, mention: Mention) -> list[Fact]:
        if not mention.has_its_cell:
            return list(_after_it(mention)) if mention.column.cut in (PEOPLE, LIST) else []
        facts = self._of_row(mention) if mention.row else self._of_page(mention.host)
        return [*facts, *_stamps(mention), *self._filed_under(mention)]

    def _filed_under(self, mention: Mention) -> Iterator[Fact]:
        """Yield what a mention is filed under.

        For a row, that is its heading and its page's name; for a page, the breadcrumb before its
        own.
        """
        page = mention.host
        if not mention.row:
            trail = (x.text for x in page.breadcrumbs if x.link)
            crumbs = [text for text in trail if plain(text) and text != page.name]
            for text in crumbs[1:][-1:]:
                if mention.column.key == TRAILS:
                    yield Fact("parent category", text, "label", whole=f"filed under {text}")
                else:
                    yield Fact("", text, "breadcrumb")
        elif not mention.column.is_furniture:
            yield from (Fact("", clean_name(x), "section") for x in mention.cues.get("heading", ()))
            if page.has_own_name and page is not self._site.start:
                yield Fact("", clean_name(page.name), "list page")

    def _of_row(self, mention: Mention) -> list[Fact]:
        facts = list(_in_its_cell(mention))
        free: list[Span] = []
        cells: dict[str, list[Span]] = defaultdict(list)
        for header, span in self._fields(mention):
            (cells[header] if header else free).append(span)
        for header, spans in cells.items():
            line = Line(spans[0].line, spans, text_of(spans))
            facts.append(fact_of(line)._replace(label=header, how="label"))
            facts += (fact for fact in side_facts(line) if fact.how in ("anchor", "piece"))
        lines = [Line(spans[0].line, spans, text_of(spans)) for spans in lines_of(free)]
        properties = self._vocabulary.properties(mention.host.language)
        italics = [s for s in free if s.style & ITALIC and not s.link and len(s.text) > 3]
        facts += (fact_of(Line(span.line, [span], span.text)) for span in italics[:1] if free[1:])

        def is_label(line: Line) -> bool:
            is_named = properties.best(line.text) >= 0.95
            return is_named and not line.spans[0].link and line is not lines[-1]

        return [*facts, *read_facts(lines, is_label, lambda text: properties.best(text) >= 0.9)]

    def _fields(self, mention: Mention) -> Iterator[tuple[str, Span]]:
        """Yield the other spans of a mention's row, with their headers and slots valid on all
        pages.
        """
        assert mention.row
        cell, spans = mention.cell, mention.host.observation.spans
        own = spans[cell.start : cell.end]
        if below := mention.column.runs_across and list(_below_in_its_column(mention, self._site)):
            yield from below
            return
        for region, record in self._records_of(mention.host).get((own[0].line, own[0].text), ()):
            if _is_its_record(record, mention):
                for span in record.fields:
                    if not any((span.line, span.text) == (each.line, each.text) for each in own):
                        column = region.columns[span.slot]
                        slot = zlib.crc32((column.path + column.label).encode())
                        yield column.header, span._replace(slot=slot)
                return
        headers = mention.host.observation.headers if mention.column.key.is_header else {}
        for span in (*spans[mention.row.start : cell.start], *spans[cell.end : mention.row.end]):
            header = headers.get(span.line, "")
            yield header, span._replace(slot=hash((span.slot, span.position)))

    def _of_page(self, page: SitePage) -> list[Fact]:
        properties = self._vocabulary.properties(page.language)
        values = self._vocabulary.value_classes(page.language)
        elsewhere, size = self._elsewhere(page.template), len(page.template.pages)

        def names_property(text: str) -> bool:
            is_short = len(text) <= _MAX_LABEL_LENGTH
            return is_short and max(properties.best(text), values.best(text)) >= 0.8

        def names_type(text: str) -> bool:
            return plain(text) in in_any_language("type_labels") or values.best(text) >= 0.9

        def is_label(line: Line) -> bool:
            """Whether a line is short text that the template repeats, or that names a property."""
            count, first = self._site.frequency[line.text] - elsewhere[line.text], line.spans[0]
            if count < _MIN_CONSTANT_SHARE * size or first.link or line.text[-1].isdigit():
                return False
            is_template = count > 2 and count >= _MIN_LABEL_SHARE * size
            return properties.best(line.text) >= 0.85 or (is_template and names_type(line.text))

        fields = {
            x.start for pair in pairwise(page.lines) if self._is_field(*pair, page) for x in pair
        }
        lines = [
            line
            for line in page.other_lines
            if not line.style & BREADCRUMB
            if line.start in fields
            or not line.text
            or not self._is_furniture(line, page.template)
            or is_label(line)
        ]
        beside = [fact for text in page.beside_name for fact in facts_beside_name(text)]
        return [*beside, *markup_facts(page), *read_facts(lines, is_label, names_property)]

    def _is_field(self, label: Line, value: Line, page: SitePage) -> bool:
        """Whether two lines are a label and its value, though the site repeats the label.

        Lists repeat a record's labels as headings, and a search repeats the values that it asked
        for.
        """
        if self._is_searched:
            return bool(label.style & (TERM | STRONG))
        is_pair = label.style & TERM and not (label.style & ASIDE or value.style & TERM)
        return bool(is_pair and value.text) and not self._is_furniture(value, page.template)

    def _is_furniture(self, line: Line, template: Template) -> bool:
        site = self._site
        elsewhere = self._elsewhere(template)[line.text]
        outside = len(site.pages) - len(template.pages)
        if any(span.link and not site.is_common_link(span.link) for span in line.spans):
            return False
        if line.style & ASIDE:
            return elsewhere > 2 and site.is_frequent(line.text)
        return site.is_common(line.text) and elsewhere >= max(1, _MIN_CONSTANT_SHARE * outside)


def _below_in_its_column(mention: Mention, site: Site) -> Iterator[tuple[str, Span]]:
    """Yield the cells below a mention, in an HTML table that has a column for each thing.

    Each comes with the first cell of its row as its label.
    """
    assert mention.row
    spans, (start, end) = mention.host.observation.spans, mention.row
    first = spans[start]
    if not site.slots.cell(first.slot) or first.position // CELL != spans[end - 1].position // CELL:
        return
    label, before = "", spans[end - 1]
    for span in spans[end : end + _MAX_TABLE_SPANS]:
        if (
            not site.slots.cell(span.slot)
            or span.join < site.slots.depth(site.slots.cell(first.slot)) - 3
        ):
            return
        if span.position < CELL <= before.position:
            label = span.text.rstrip(": ") if span.style & (TERM | STRONG) else ""
        elif label and span.position // CELL == first.position // CELL > 0:
            yield label, span._replace(slot=zlib.crc32(label.encode()))
        before = span


def _stamps(mention: Mention) -> Iterator[Fact]:
    page = mention.host.observation
    start, end = mention.row or (0, len(page.spans))
    for at in filter(page.stamps.__contains__, range(start, end)) if page.stamps else ():
        if not (span := page.spans[at]).style & CHROME:
            yield Fact("", page.stamps[at], "time", (), span.slot, at, at, span.style, span.hint)


def _after_it(mention: Mention) -> Iterator[Fact]:
    """Yield facts from what follows one of several names in a line.

    That is the brackets after it and the names next to it, or the text that follows it alone.
    """
    rest = mention.cell.text.partition(mention.name)[2].partition(";")[0]
    others, bracket, inside = rest.partition("(")
    if bracket and all(personal(name) > 0.3 for name in split_names(others)):
        text = inside.partition(")")[0]
    else:
        is_its_own = rest.startswith(",") and len(rest) < _MAX_AFTER_A_NAME and not people_in(rest)
        text = rest.partition(":")[0].strip(_AROUND_A_PART) if is_its_own else ""
    yield from facts_beside_name(text) if plain(text) else ()


def _in_its_cell(mention: Mention) -> Iterator[Fact]:
    """Yield facts from the parts of a mention's cell that were cut off its name."""
    cell = mention.cell
    spans = cell.page.observation.spans[cell.start : cell.end]
    authors, title, rest = split_citation(cell.text) if mention.column.cut != WHOLE else ("",) * 3
    if title and mention.name in title:
        line = Line(cell.start, spans, cell.text)
        whole, year = fact_of(line), _YEAR.search(cell.text.replace(title, ""))
        italic = next((x.text for x in spans if x.style & ITALIC and x.text in rest), "")
        venue, rest = _venue(italic or rest), rest.replace(italic, ",") if italic else rest
        parts = {"author": authors, "year": year[0] if year else "", "venue": venue}
        yield from (whole._replace(label=a, text=b, how="shape") for a, b in parts.items() if b)
        yield from (whole._replace(text=rest), *side_facts(Line(cell.start, spans, "")))
    elif mention.column.cut != WHOLE:
        for part in cell.text.split(mention.name, 1) if mention.name in cell.text else ():
            if plain(text := clean_name(part.strip(_AROUND_A_PART))):
                yield from facts_beside_name(text)


def _venue(rest: str) -> str:
    words = rest.strip(_AROUND_A_PART + ".").removeprefix("In ").removeprefix("In: ")
    return words.partition(",")[0].partition("(")[0].rstrip("0123456789 .")


def _is_its_record(record: Record, mention: Mention) -> bool:
    assert mention.row
    start, end = mention.row
    shared = min(end, record.end) - max(start, record.start)
    return shared >= 0.7 * max(end - start, record.end - record.start)


def _records_by_span(page: SitePage) -> dict[tuple[int, str], Sequence[tuple[Region, Record]]]:
    found = defaultdict(list)
    for region in page.observation.regions:
        for record in region.records:
            for span in record.fields:
                found[span.line, span.text].append((region, record))
    return dict(found)


def _lines_elsewhere(site: Site, template: Template) -> Counter[str]:
    """For each of a template's lines, count the other pages that have it.

    Only the smaller part of the site is loaded for that.
    """
    is_most = 2 * len(template.pages) > len(site.pages)
    pages = (
        (x for x in site.pages.values() if x.template is not template)
        if is_most
        else template.pages
    )
    lines = ({line.text for line in page.lines} for page in pages)
    counts = Counter(text for texts in lines for text in texts if site.frequency[text] > 1)
    shared = {text: count for text, count in counts.items() if count < site.frequency[text]}
    return Counter(shared if is_most else {x: site.frequency[x] - n for x, n in shared.items()})
