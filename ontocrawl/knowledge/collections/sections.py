"""Things that have a section of a page to themselves, which a list's link leads to."""

from functools import cache

from ontocrawl.knowledge.model import Fact, Member
from ontocrawl.knowledge.site import Line, Site, SitePage
from ontocrawl.knowledge.values.facts import read_facts
from ontocrawl.matching.labels import LabelMatcher
from ontocrawl.matching.text import plain
from ontocrawl.matching.vocabulary import Vocabulary
from ontocrawl.page.model import HEADING, Record
from ontocrawl.page.urls import is_in_page

_MAX_EXTRA_WORDS = 2


class Sections:
    def __init__(self, site: Site, vocabulary: Vocabulary) -> None:
        self._site, self._vocabulary = site, vocabulary
        self._of_page = cache(_sections_by_name)

    def member_for(self, listed: Member) -> Member | None:
        page = self._site.page_at(listed.link) if is_in_page(listed.link) else None
        sections = self._of_page(page) if page else {}
        if not page or not (lines := sections.get(listed.name) or sections.get(plain(listed.name))):
            return None
        end = lines[-1].start + len(lines[-1].spans)
        record = Record(lines[0].start, end, lines[0].spans, ())
        member = Member(listed.name, page, listed.link, record=record)
        member.fix_facts(_facts(lines[1:], self._vocabulary.properties(page.language)))
        return member


def _sections_by_name(page: SitePage) -> dict[str, list[Line]]:
    """The lines from each heading to the next of its rank. A heading may add a word or two."""
    sections: dict[str, list[Line]] = {}
    open_ones: list[tuple[int, list[Line]]] = []
    for line in page.lines:
        if (level := line.spans[0].style & HEADING) and line.text:
            open_ones = [each for each in open_ones if each[0] < level]
            if line != page.name_line and level > 1:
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
