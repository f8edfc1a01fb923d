"""The links of a page that stand in lists, with the words that head them."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from ontocrawl.page.model import BREADCRUMB, CHROME, Observation
from ontocrawl.page.records.headings import find_headings, headings_above

_HEADINGS = 2
_MIN_SENTENCE = 40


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
        starts_its_line = (at for at in own if spans[at - 1].line != spans[at].line)
        stands_alone = (at for at in own if unlinked[spans[at].line] < _MIN_SENTENCE)
        return len({spans[at].link for at in (*starts_its_line, *stands_alone)}) > 1

    lists = list(filter(is_a_list, places.values()))
    # A linked heading names an entry, and heads none of the later ones.
    headings = [x for x in find_headings(spans) if not spans[x.start].link] if lists else []
    for own in lists:
        for at, above in zip(own, headings_above(spans, headings, own), strict=True):
            header = page.headers.get(spans[at].line, "")
            yield Listed([spans[at].link], above[:_HEADINGS], [header])
