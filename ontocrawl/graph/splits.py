"""The places where a thing is named, so that a user can say which are another thing."""

from collections.abc import Sequence
from typing import NamedTuple

from ontocrawl.lessons import EntityKey, Lesson
from ontocrawl.page.model import text_of
from ontocrawl.page.urls import path_of
from ontocrawl.site.model import Mention

_MAX_MENTION = 200


def mention_of(mention: Mention) -> tuple[str, str]:
    """Return a mention's page path and name, or its whole record if the page repeats the name."""
    page, record = path_of(mention.host.url), mention.row
    spans = mention.host.observation.spans
    places = [n for n, span in enumerate(spans) if mention.name in span.text] if record else []
    if not record or all(record.start <= place < record.end for place in places):
        return page, mention.name
    if (text := text_of(spans[record.start : record.end])) != mention.name:
        return page, text[:_MAX_MENTION]
    return page, f"{mention.name} ({1 + sum(place < record.start for place in places)})"


class Group(NamedTuple):
    """The mentions that were split off together."""

    former: EntityKey
    """The entity that they were split from."""
    number: str


class Splits:
    def __init__(self, lessons: Sequence[Lesson]) -> None:
        self._groups = {
            (x.part, x.value): Group(x.about._replace(page=""), x.answer)
            for x in lessons
            if x.topic == "split" and isinstance(x.about, EntityKey)
        }
        self._pages = {page for page, _ in self._groups}

    def __bool__(self) -> bool:
        return bool(self._groups)

    def group_of(self, mention: Mention) -> Group | None:
        if not self._pages or path_of(mention.host.url) not in self._pages:
            return None
        return self._groups.get(mention_of(mention))
