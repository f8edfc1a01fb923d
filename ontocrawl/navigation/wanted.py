"""The pages that a user's lessons make worth fetching."""

from collections.abc import Iterable

from ontocrawl.lessons import REJECTED, CollectionKey, Lesson
from ontocrawl.page.urls import folder_path_of, path_of


class Wanted:
    """Those that show a collection that was given a class, and those of its members."""

    def __init__(self, lessons: Iterable[Lesson] = ()) -> None:
        placed = [
            each.about
            for each in lessons
            if isinstance(each.about, CollectionKey) and each.topic == "class"
            if each.answer != REJECTED
        ]
        self._pages = {key.page for key in placed}
        # Any page may lie at the top of a site.
        self._folders = {key.links for key in placed} - {"", "/"}

    def __contains__(self, url: str) -> bool:
        if not self._pages:
            return False
        return folder_path_of(url) in self._folders or path_of(url) in self._pages
