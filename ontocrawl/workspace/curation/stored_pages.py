"""The stored pages that show a collection, and the rule for a value that is clicked on one."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from ontocrawl.errors import InputError
from ontocrawl.lessons import Lesson, Rule
from ontocrawl.mapping.rules import document_of
from ontocrawl.ontology.model import local_name
from ontocrawl.page.model import CHROME, Span
from ontocrawl.page.outline import Token, outline
from ontocrawl.page.patterns import pattern_for
from ontocrawl.page.pointing import is_in_another_row, pick_for, row_around, row_selector
from ontocrawl.page.selecting import Document
from ontocrawl.page.tree import Node
from ontocrawl.site.cues import CueFinder
from ontocrawl.site.model import Mention
from ontocrawl.site.pages import SitePage
from ontocrawl.workspace.curation.sheets import Sheet, SheetRow

MAX_SHOWN = 2500
"""The most spans of one page that are shown."""
_LEAD_IN = 100


def pages_showing(row: SheetRow) -> list[SitePage]:
    """Return the pages that list a row's thing, then its own pages."""
    own = (mention.page for mention in row.mentions if mention.page)
    return list(dict.fromkeys((*(mention.host for mention in row.mentions), *own)))


class StoredPage:
    def __init__(self, sheet: Sheet, page: SitePage) -> None:
        self.sheet, self.page = sheet, page
        shown = (x for x in sheet.collection.mentions if x.host is page)
        self._mentions = sorted(shown, key=lambda x: x.cell.start)
        self.is_own = any(x.page is page for x in sheet.collection.mentions)
        """Whether the whole page is about one of the collection's things."""

    @classmethod
    def numbered(cls, sheet: Sheet, number: int) -> "StoredPage":
        for row in (*sheet.rows, *sheet.rows_left_out):
            for page in (page for page in pages_showing(row) if page.number == number):
                return cls(sheet, page)
        raise InputError("that page no longer shows this collection; reload, and click again")

    @cached_property
    def document(self) -> Document | None:
        return document_of(self.page)

    def tokens(self, row: SheetRow) -> Iterator[tuple[Token, str]]:
        """Yield the page's outline without menus; of a very long page, only the part around `row`.

        Each comes with its mark: "name", "row" for the rest of a row, or nothing.
        """
        assert self.document
        spans, marks = self.document.spans, dict[int, str]()
        for mention in self._mentions:
            marks |= dict.fromkeys(range(*mention.row or (0, 0)), "row")
        for cell in (mention.cell for mention in self._mentions):
            marks |= dict.fromkeys(range(cell.start, cell.end), "name")
        shown = [at for at, span in enumerate(spans) if at in marks or not span.style & CHROME]
        wanted = bisect_right(shown, self.start_of(row)) - _LEAD_IN
        first = max(0, min(wanted, len(shown) - MAX_SHOWN))
        for token in outline(self.document.page, shown[first : first + MAX_SHOWN]):
            yield token, marks.get(token.at, "")

    def start_of(self, row: SheetRow) -> int:
        return next((x.cell.start for x in row.mentions if x.host is self.page), 0)

    def text_at(self, at: int) -> str:
        if not (self.document and 0 <= at < len(self.document.spans)):
            raise InputError("that text is no longer on the page; reload, and click again")
        return self.document.spans[at].text

    def check_click(self, at: int) -> None:
        self._about(at)

    def rule_for(self, at: int, cls: str, prop: str) -> Lesson:
        """Return a rule that takes such spans as a property's value, in each row or page."""
        self.text_at(at)
        document, mentions, mention = self.document, self.sheet.collection.mentions, self._about(at)
        assert document
        if mention:
            row: Node | None = self._row_of(mention, at)
            pages: Iterable[SitePage] = (x.host for x in mentions if x.column is mention.column)
        else:
            row, pages = None, (x.page for x in mentions if x.page)
        finder, named = CueFinder(self.sheet.findings.site), {x.cell.text for x in self._mentions}

        def is_label(span: Span) -> bool:
            return span.text not in named and finder.label_in(span) == span.text.rstrip(": ")

        fields = ((prop, pick_for(document, at, row, is_label)),)
        rows = row_selector(document, row, self._names_beside(mention)) if row and mention else ""
        name = f"{local_name(prop)} in {self.sheet.address}"
        return Lesson(Rule(name, _pattern(pages), rows, fields, adds=True), "rule", cls)

    def _about(self, at: int) -> Mention | None:
        """Return the row that a span belongs to, or None if it belongs to the whole page."""
        listed = [x for x in self._mentions if x.row]
        around = [x for x in listed if x.row and x.row.start <= at < x.row.end]
        if around or self.is_own:
            return around[-1] if around and not around[-1].column.is_furniture else None
        before = [x for x in listed if x.cell.start <= at]
        if not before or is_in_another_row(self._row_of(before[-1], at), at):
            raise InputError("that text is in none of the marked rows; click on one that is")
        return before[-1]

    def _row_of(self, mention: Mention, at: int) -> Node:
        assert self.document
        return row_around(self.document, mention.cell.start, at, self._names_beside(mention))

    def _names_beside(self, mention: Mention) -> list[int]:
        return [x.cell.start for x in self._mentions if x.column is mention.column]


def _pattern(pages: Iterable[SitePage]) -> str:
    by_depth = defaultdict(list)
    for url in sorted({page.url.partition("?")[0] for page in pages}):
        by_depth[url.count("/")].append(url)
    return ", ".join(dict.fromkeys(map(pattern_for, by_depth.values())))
