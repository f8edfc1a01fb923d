"""The pages that a user's lessons make worth fetching."""

from collections.abc import Sequence

from ontocrawl.lessons import REJECTED, CollectionKey, Lesson, Rule
from ontocrawl.page.patterns import PagePatterns
from ontocrawl.page.urls import Resolver, folder_path_of, path_of


class Wanted:
    """The addresses that lessons point to.

    They are the pages of each collection that a user gave a class, its members' pages, and the
    pages that a rule is about.
    """

    def __init__(self, lessons: Sequence[Lesson] = ()) -> None:
        placed = [
            each.about
            for each in lessons
            if isinstance(each.about, CollectionKey) and each.topic == "class"
            if each.answer != REJECTED and not each.by
        ]
        self._pages = {key.page for key in placed}
        # Any page may lie at the top of a site.
        self._folders = {key.links for key in placed} - {"", "/"}
        self._ruled = [PagePatterns(x.about.pages) for x in lessons if isinstance(x.about, Rule)]
        listing = (x.about for x in lessons if isinstance(x.about, Rule) and x.about.rows)
        self._listing = [PagePatterns(rule.pages) for rule in listing]

    def has_rows_on(self, url: str) -> bool:
        return any(url in pages for pages in self._listing)

    def single_pages(self, start: str) -> list[str]:
        """Return the addresses that rules name outright. No link need lead to them."""
        return [Resolver(start)(page) for each in self._ruled for page in each.single_pages]

    def __contains__(self, url: str) -> bool:
        if any(url in pages or pages.lie_below(url) for pages in self._ruled):
            return True
        if not self._pages:
            return False
        return folder_path_of(url) in self._folders or path_of(url) in self._pages
