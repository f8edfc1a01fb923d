"""Of a template with many pages, a sample shows the columns; the other pages only fill them."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence

from ontocrawl.site.cells import Cell, ColumnKey
from ontocrawl.site.pages import SitePage, Template

SAMPLED_PAGES = 100
Signs = tuple[Hashable, ...]
"""What tells a cell's column from others in the same place, the surest sign first."""


def sample_of(pages: Iterable[SitePage]) -> set[SitePage]:
    """Sample pages by a checksum of their path, so the sample holds from crawl to crawl."""
    ranked = sorted(pages, key=lambda page: zlib.crc32(page.key.partition("/")[2].encode()))
    return set(ranked[:SAMPLED_PAGES])


class Sorter:
    """Learns from a sample's cells which column a cell of another page belongs in."""

    def __init__(self) -> None:
        self._votes: dict[Hashable, Counter[int]] = defaultdict(Counter)
        self.templates: dict[int, set[Template]] = defaultdict(set)
        """For each column's number, the sampled templates that it is on."""

    def learn(self, key: ColumnKey, number: int, cells: Sequence[tuple[Cell, Signs]]) -> None:
        for (template, signs), count in Counter((x.page.template, y) for x, y in cells).items():
            self.templates[number].add(template)
            for length in range(len(signs) + 1):
                self._votes[key, template, signs[:length]][number] += count

    def column_of(self, key: ColumnKey, cell: Cell, signs: Signs) -> int | None:
        """Return the column with the most cells that share the longest run of these signs."""
        for length in range(len(signs), -1, -1):
            if votes := self._votes.get((key, cell.page.template, signs[:length])):
                return max(votes, key=votes.__getitem__)
        return None
