"""Block identification (BIM): of a result page's lists, keep the one that holds the results."""

from collections.abc import Iterable, Sequence

from ontocrawl.forms.words import says
from ontocrawl.page.model import ASIDE, CHROME, HEADING, HIDDEN, TERM, Observation, Region, Span
from ontocrawl.page.parser import parse_page
from ontocrawl.page.records.regions import lone_region
from ontocrawl.page.totals import stated_total
from ontocrawl.page.tree import Node, Page
from ontocrawl.page.urls import is_web, page_key
from ontocrawl.text.paging import direction
from ontocrawl.text.text import plain

_MAX_SPANS_BEFORE_NAME = 2
_MIN_OWN_FIELDS = 2


def keep_data_block(page: Observation, html: str, form_page: Observation) -> None:
    """Keep only the list of a result page that holds the results.

    Noise is what the form's own page shows as well, but for the records that it lists.
    """
    listed = form_page.regions[0].records if lists_records(form_page) else []
    own = range(listed[0].start, listed[-1].end) if listed else range(0)
    noise = {span.text for number, span in enumerate(form_page.spans) if number not in own}
    blocks = [region for region in page.regions if _holds_results(region, noise)]
    if not blocks or blocks[0].score < 0:
        blocks = _lone_result(parse_page(html, page.url), noise, blocks[:1]) or blocks
    page.regions = blocks[:1]
    page.locale = form_page.locale  # whatever language the records themselves are in


def keep_own_record(page: Observation, html: str, form_page: Observation) -> bool:
    """Make a record's own page a list of that one record, and tell whether it was such a page.

    A search with one hit may lead straight to its page: a name over labelled values.
    """
    noise = {span.text for span in form_page.spans}
    content = [(n, x) for n, x in enumerate(page.spans) if not x.style & (CHROME | ASIDE | HIDDEN)]
    headings = [(span.style & HEADING, n) for n, span in content if span.style & HEADING]
    top = min((each for each in headings if page.spans[each[1]].text not in noise), default=None)
    if not top or says(page.spans[top[1]].text, "search") or stated_total(page):
        return False
    labels = [n for n, span in content if n > top[1] and _labels_a_value(page.spans[n : n + 2])]
    texts = {page.spans[n].text for n in labels}
    if len(texts) < _MIN_OWN_FIELDS or len(texts) < len(labels):
        return False
    if any(x.link and x.style & HEADING for x in page.spans[top[1] + 1 : labels[0]]):
        return False  # a card in a list of one
    tree = parse_page(html, page.url)
    if len(tree.observation.spans) != len(page.spans):
        return False
    block = tree.owners[top[1]]
    while block.parent and block.end <= labels[-1] + 1:
        block = block.parent
    page.regions, page.locale = [lone_region(tree, block)], form_page.locale
    page.links = [link for link in page.links if link.role != "next"]  # it is the next record
    return True


def _labels_a_value(pair: Sequence[Span]) -> bool:
    is_label = pair[0].style & TERM or pair[0].text.endswith(":")
    return bool(is_label and pair[1:] and not pair[1].style & TERM)


def _holds_results(region: Region, noise: set[str]) -> bool:
    """Tell whether a list holds results, and not the page's own parts or a "nothing found"."""
    spans = [span for record in region.records for span in record.fields]
    if region.score < 0:  # a poor list must at least have records with something in them
        sizes = [
            sum(1 + bool(s.link) for s in record.fields if s.text) for record in region.records
        ]
        if min(sizes) < 2 or any(span.style & HEADING == 1 for span in spans):
            return False
    return _is_new(spans, noise)


def _is_new(spans: Iterable[Span], noise: set[str]) -> bool:
    worded = [span for span in spans if plain(span.text)]
    is_header = all(span.style & TERM for span in worded)
    return not is_header and sum(span.text not in noise for span in worded) > len(worded) / 2


def lists_records(page: Observation) -> bool:
    """Tell whether a page's main list is more than a menu."""
    return any(main.score > 0 and len(main.records[0].fields) > 2 for main in page.regions[:1])


def _lone_result(page: Page, noise: set[str], rivals: list[Region]) -> list[Region]:
    """Find a single result: a table's only row, or the block around a new link."""
    spans = page.observation.spans
    for table in (node for node in page.nodes if node.tag == "table"):
        rows = [
            n for n in page.nodes[table.index : table.after] if n.tag == "tr" and n.end > n.start
        ]
        if (
            len(rows) == 2
            and rows[1].children[2:]
            and _is_new(spans[rows[1].start : rows[1].end], noise)
        ):
            cells = [cell.tag for cell in rows[0].children if cell.end > cell.start]
            if 2 * cells.count("td") < len(cells):
                return [lone_region(page, rows[1])]
    here = page_key(page.observation.url).partition("?")[0]
    for number, span in enumerate(spans):
        leads_on = is_web(span.link) and page_key(span.link).partition("?")[0] != here
        if (
            leads_on
            and span.text not in noise
            and not (span.style & CHROME or direction(span.text))
        ):
            block = _block_around(page.owners[number], spans)
            # A list inside it is only its own fields, unless that has more links like this one.
            alike = {each.link for each in spans if each.slot == span.slot}
            is_inside = all(block.start <= r.records[0].start < block.end for r in rivals)
            is_lone = is_inside and len(alike) == 1 and block.end - block.start > 1
            return [lone_region(page, block)] if is_lone else []
    return []


def _block_around(node: Node, spans: Sequence[Span]) -> Node:
    first = node.start
    while (parent := node.parent) and first - parent.start <= _MAX_SPANS_BEFORE_NAME:
        before = spans[parent.start : first]
        if any(span.style & HEADING == 1 or span.text[:1].isdigit() for span in before):
            break  # the page's heading, or its count of results
        node = parent
    return node
