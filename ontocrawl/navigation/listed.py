"""The links of a page that stand in lists, with the words that head them."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from ontocrawl.page.model import BREADCRUMB, CHROME, Observation
from ontocrawl.page.records.headings import find_headings, headings_above

_HEADINGS = 2


class Listed(NamedTuple):
    """The links of one entry of a list, with the headings and column headers above it."""

    urls: Collection[str]
    headings: tuple[str, ...]
    headers: Collection[str]


def listed_links(page: Observation) -> Iterator[Listed]:
    """Yield the links of each record, then those that share a place with others on the page.

    The latter make the small lists, such as three people in a side column.
    """
    in_records: set[str] = {""}
    for region in page.regions:
        headers = {column.header for column in region.columns}
        for record in region.records:
            urls = {field.link for field in record.fields if not field.style & CHROME} - {""}
            in_records |= urls
            yield Listed(urls, record.headings[:_HEADINGS], headers)
    spans, places = page.spans, defaultdict[int, list[int]](list)
    for at, span in enumerate(spans):
        if span.link not in in_records and not span.style & (CHROME | BREADCRUMB):
            places[span.slot].append(at)
    lists = [own for own in places.values() if _is_a_list(page, own)]
    headings = find_headings(spans) if lists else []
    for own in lists:
        # A linked heading names an entry, and heads none of the later ones.
        others = [each for each in headings if not spans[each.start].link]
        for at, above in zip(own, headings_above(spans, others, own), strict=True):
            yield Listed(
                [spans[at].link], above[:_HEADINGS], [page.headers.get(spans[at].line, "")]
            )


def _is_a_list(page: Observation, places: list[int]) -> bool:
    """Whether links lead to several pages, and are not the words of a sentence."""
    spans = page.spans
    starting = (spans[at].link for at in places if spans[at - 1].line != spans[at].line)
    return len(set(starting)) > 1
