"""The places where a thing is named, so that a user can say which are another thing."""

from collections.abc import Sequence

from ontocrawl.knowledge.model import Member
from ontocrawl.lessons.model import Lesson
from ontocrawl.page.urls import path_of


def mention_of(member: Member) -> tuple[str, str]:
    """Its page's path, and its name, numbered if the page has it several times."""
    before = member.host.observation.spans[: member.record.start] if member.record else []
    earlier = sum(member.name in span.text for span in before)
    return path_of(member.host.url), member.name + f" ({earlier + 1})" * bool(earlier)


class Splits:
    def __init__(self, lessons: Sequence[Lesson]) -> None:
        splits = [lesson for lesson in lessons if lesson.topic == "split"]
        self._groups = {(x.part, x.value): (x.about.id, x.answer) for x in splits}
        self._pages = {lesson.part for lesson in splits}

    def group_of(self, member: Member) -> object:
        """The same for mentions that were split off together; None for all others."""
        if not self._pages or path_of(member.host.url) not in self._pages:
            return None
        return self._groups.get(mention_of(member))
