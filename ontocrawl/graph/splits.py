"""The places where a thing is named, so that a user can say which are another thing."""

from collections.abc import Sequence

from ontocrawl.lessons import Lesson
from ontocrawl.page.model import text_of
from ontocrawl.page.urls import path_of
from ontocrawl.site.model import Mention

_MAX_MENTION = 200


def mention_of(mention: Mention) -> tuple[str, str]:
    """Its page's path and its name; its whole record, if the page has the name several times."""
    page, record = path_of(mention.host.url), mention.row
    spans = mention.host.observation.spans
    places = [n for n, span in enumerate(spans) if mention.name in span.text] if record else []
    if not record or all(record.start <= place < record.end for place in places):
        return page, mention.name
    if (text := text_of(spans[record.start : record.end])) != mention.name:
        return page, text[:_MAX_MENTION]
    return page, f"{mention.name} ({1 + sum(place < record.start for place in places)})"


class Splits:
    def __init__(self, lessons: Sequence[Lesson]) -> None:
        splits = [lesson for lesson in lessons if lesson.topic == "split"]
        self._groups = {(x.part, x.value): (x.about.id, x.answer) for x in splits}
        self._pages = {lesson.part for lesson in splits}

    def group_of(self, mention: Mention) -> object:
        """The same for mentions that were split off together; None for all others."""
        if not self._pages or path_of(mention.host.url) not in self._pages:
            return None
        return self._groups.get(mention_of(mention))
