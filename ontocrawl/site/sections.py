"""Things that have a section of a page to themselves, which a list's link leads to."""

from functools import cache

from ontocrawl.page.model import HEADING
from ontocrawl.page.urls import is_in_page
from ontocrawl.site.cells import Cell
from ontocrawl.site.fact_model import Fact
from ontocrawl.site.facts import read_facts
from ontocrawl.site.model import Mention, RowRange
from ontocrawl.site.pages import SitePage
from ontocrawl.site.shelf import Line
from ontocrawl.site.site import Site
from ontocrawl.text.labels import LabelMatcher
from ontocrawl.text.text import plain
from ontocrawl.text.vocabulary import Vocabulary

_MAX_EXTRA_WORDS = 2


class Sections:
    def __init__(self, site: Site, vocabulary: Vocabulary) -> None:
        self._site, self._vocabulary = site, vocabulary
        self._of_page = cache(_sections_by_name)

    def mention_for(self, listed: Mention) -> Mention | None:
        page = self._site.page_at(listed.link) if is_in_page(listed.link) else None
        sections = self._of_page(page) if page else {}
        if not page or not (lines := sections.get(listed.name) or sections.get(plain(listed.name))):
            return None
        end = lines[-1].start + len(lines[-1].spans)
        cell = Cell(page, lines[0].text, lines[0].start, lines[0].start + len(lines[0].spans))
        row = RowRange(cell.start, end)
        mention = Mention(
            listed.name, cell, link=listed.link, row=row, confidence=listed.confidence
        )
        mention.fix_facts(_facts(lines[1:], self._vocabulary.properties(page.language)))
        return mention


def _sections_by_name(page: SitePage) -> dict[str, list[Line]]:
    """Return the lines from each heading to the next of its rank.

    A heading may add a word or two.
    """
    sections: dict[str, list[Line]] = {}
    open_ones: list[tuple[int, list[Line]]] = []
    for line in page.lines:
        if (level := line.spans[0].style & HEADING) and line.text:
            open_ones = [each for each in open_ones if each[0] < level]
            if level > 1 and not (page.name_line and line.start == page.name_line.start):
                lines: list[Line] = []
                open_ones.append((level, lines))
                sections.setdefault(line.text, lines)  # "operator<" is not "operator>"
                words = plain(line.text).split()
                for extra in range(min(len(words), _MAX_EXTRA_WORDS + 1)):
                    sections.setdefault(" ".join(words[: len(words) - extra]), lines)
        for _, held in open_ones:
            held.append(line)
    return sections


def _facts(lines: list[Line], properties: LabelMatcher) -> list[Fact]:
    def is_label(line: Line) -> bool:
        return properties.best(line.text) >= 0.95 and not line.spans[0].link

    return list(read_facts(lines, is_label, lambda text: properties.best(text) >= 0.9))
