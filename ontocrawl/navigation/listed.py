"""The links of a page that stand in lists, with the words that head them."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from ontocrawl.page.model import BREADCRUMB, CHROME, LISTED, Observation
from ontocrawl.page.records.headings import find_headings, headings_above

_HEADINGS = 2
_MAX_BESIDE = 24
"""With more characters than this beside each of its links, a line is a sentence."""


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
    spans, places, unlinked = page.spans, defaultdict[int, list[int]](list), Counter[int]()
    for at, span in enumerate(spans):
        if not span.link:
            unlinked[span.line] += len(span.text)
        elif span.link not in in_records and not span.style & (CHROME | BREADCRUMB):
            places[span.slot].append(at)

    def is_a_list(own: list[int]) -> bool:
        """Tell whether links lead to several pages, and are not the words of a sentence."""
        links = Counter(spans[at].line for at in own)
        entries = (
            spans[at].link
            for at in own
            if spans[at].style & LISTED
            or spans[at - 1].line != spans[at].line
            or unlinked[spans[at].line] < _MAX_BESIDE * links[spans[at].line]
        )
        return len(set(entries)) > 1

    lists = list(filter(is_a_list, places.values()))
    # A linked heading names an entry, and heads none of the later ones.
    headings = [x for x in find_headings(spans) if not spans[x.start].link] if lists else []
    for own in lists:
        for at, above in zip(own, headings_above(spans, headings, own), strict=True):
            header = page.headers.get(spans[at].line, "")
            yield Listed([spans[at].link], above[:_HEADINGS], [header])
