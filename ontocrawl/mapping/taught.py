"""Apply a user's lessons to the tables that they are about."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from ontocrawl.lessons import NAME, REJECTED, CollectionKey, Lesson
from ontocrawl.mapping.advice import Advice
from ontocrawl.mapping.keys import find_again, key_of
from ontocrawl.mapping.rules import apply_rules
from ontocrawl.mapping.survey import Survey
from ontocrawl.page.urls import is_in_page
from ontocrawl.site.fact_model import Fact
from ontocrawl.site.fields import cells_of, column_named
from ontocrawl.site.model import Mention, Table
from ontocrawl.site.tables import complete_tables
from ontocrawl.text.naming import clean_name
from ontocrawl.text.text import plain

_FORMER_NAME = -3
"""The slot of what was taken for the name before a lesson chose another column."""


class Teacher:
    def __init__(self, lessons: Sequence[Lesson], survey: Survey) -> None:
        self._site, self._vocabulary = survey.site, survey.vocabulary
        self.advice, self.rules = Advice(lessons, survey.vocabulary), apply_rules(lessons, survey)
        self._lessons: dict[str, list[Lesson]] = defaultdict(list)
        for lesson in lessons:
            if isinstance(lesson.about, CollectionKey) and not lesson.by:
                self._lessons[lesson.about.id].append(lesson)
        abouts = (own[0].about for own in self._lessons.values())
        self.rejected_names: set[str] = set()
        """The keys of those in the tables that a user took out of the graph."""
        self._keys = [key for key in abouts if isinstance(key, CollectionKey)]

    def teach(self, tables: Sequence[Table]) -> None:
        """Attach lessons and advice to their tables. Call this before the tables are weighed."""
        found = find_again(self._keys, tables) if self._keys else {}
        self.advice.attach_to(tables)
        # The others are completed once they have a class.
        with_columns = (
            x for x, key in found.items() if any(y.topic == "column" for y in self._lessons[key.id])
        )
        complete_tables(with_columns, self._site)
        for table, key in found.items():
            if not table.lessons:
                table.key, table.lessons = key, self._lessons[key.id]
                self._apply(table)

    def judged(self, table: Table) -> Table:
        """Apply lessons to a table that has its class by definition and may still grow.

        Such a table can only be rejected.
        """
        layout = key_of(table).layout
        for key in (key for key in self._keys if key.layout == layout):
            table.key, table.lessons = key, self._lessons[key.id]
            if any(lesson.answer == REJECTED for lesson in table.lessons):
                table.taught, table.cls = REJECTED, None
        return table

    def _apply(self, table: Table) -> None:
        crop = self._vocabulary.crop
        table.mentions = [mention.unread_copy() for mention in table.mentions]
        for lesson in table.lessons:
            if lesson.topic == "class" and lesson.term in (REJECTED, *crop.classes):
                table.taught, table.is_mixed = lesson.term, lesson.term != lesson.answer
            elif lesson.answer == NAME:
                renamed = (
                    self._renamed(mention, column_named(lesson.part)) for mention in table.mentions
                )
                table.mentions = list(filter(None, renamed)) or table.mentions
                table.names = {mention.key for mention in table.mentions}
        roles = {
            column_named(each.part): each.answer for each in table.lessons if each.topic == "column"
        }
        for mention in table.mentions:
            mention.roles = roles

    def _renamed(self, mention: Mention, column: str) -> Mention | None:
        cell = next(iter(cells_of(mention).get(column, ())), None)
        if not cell or not plain(name := clean_name(cell.text)):
            return None
        header = mention.column.key.label
        links = ((mention.name, mention.link),) if mention.link and mention.row else ()
        former = Fact(header, mention.name, "label" if header else "plain", links, _FORMER_NAME)
        renamed = replace(mention, name=name)
        renamed.fix_facts([*mention.facts, former])
        if mention.row:
            renamed.link = next((url for _, url in cell.links), "")
            renamed.page = None if is_in_page(renamed.link) else self._site.page_at(renamed.link)
        return renamed
