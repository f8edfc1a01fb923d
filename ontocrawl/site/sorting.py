"""Of a template with many pages, a sample shows the columns; the other pages only fill them."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence, Set

from ontocrawl.site.cells import Cell, ColumnKey
from ontocrawl.site.pages import SitePage, Template

SAMPLED_PAGES = 100
_COPIES = 3
Signs = tuple[Hashable, ...]
"""What tells a cell's column from others in its place. The first is surest, and must agree."""


def sample_of(pages: Iterable[SitePage], parts: Mapping[SitePage, Set[object]]) -> set[SitePage]:
    """Choose pages by a checksum of their paths, so that they stay chosen from crawl to crawl.

    Then add some for each of their `parts` that too few of those have: for every place in the
    layout, which is a number, and for the commonest labels as long as there is room.
    """
    ranked = sorted(pages, key=lambda page: zlib.crc32(page.key.partition("/")[2].encode()))
    sample, having = set(ranked[:SAMPLED_PAGES]), defaultdict[object, list[SitePage]](list)
    for page in ranked if len(ranked) > SAMPLED_PAGES else ():
        for part in parts[page]:
            having[part].append(page)
    for part, own in sorted(having.items(), key=lambda pair: (-len(pair[1]), repr(pair[0]))):
        if isinstance(part, int) or (own[1:] and len(sample) < 2 * SAMPLED_PAGES):
            sample.update(own[:_COPIES])
    return sample


class Sorter:
    """Learns from a sample's cells which column a cell of another page belongs in."""

    def __init__(self) -> None:
        self._votes: dict[Hashable, Counter[int]] = defaultdict(Counter)
        self.templates: dict[int, set[Template]] = defaultdict(set)
        """For each column's number, the sampled templates that it is on."""

    def learn(self, key: ColumnKey, number: int, cells: Sequence[tuple[Cell, Signs]]) -> None:
        for (template, signs), count in Counter((x.page.template, y) for x, y in cells).items():
            self.templates[number].add(template)
            for length in range(1, len(signs) + 1):
                self._votes[key, template, signs[:length]][number] += count

    def forget(self) -> None:
        self._votes.clear()

    def column_of(self, key: ColumnKey, cell: Cell, signs: Signs) -> int | None:
        """Return the column with the most cells that share the longest run of these signs."""
        for length in range(len(signs), 0, -1):
            if votes := self._votes.get((key, cell.page.template, signs[:length])):
                return max(votes, key=votes.__getitem__)
        return None
