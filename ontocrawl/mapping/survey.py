"""What every reading of a site by one ontology begins from, whatever its lessons are."""

from collections.abc import Callable, Hashable
from copy import copy
from functools import cached_property

from ontocrawl.mapping.keys import key_of
from ontocrawl.mapping.targets import Targets
from ontocrawl.memo import Notebook
from ontocrawl.site.cues import CueFinder
from ontocrawl.site.fact_model import Fact
from ontocrawl.site.mention_facts import FactReader
from ontocrawl.site.model import Cues, Mention, Table
from ontocrawl.site.site import Site
from ontocrawl.site.tables import find_tables
from ontocrawl.text.vocabulary import Vocabulary


class Survey:
    """A site's tables and an ontology's targets, shared by all readings.

    A reading copies a table or a mention before it changes it, so the survey stays as it is.
    """

    def __init__(
        self,
        site: Site,
        vocabulary: Vocabulary,
        tables: list[Table] | None = None,
        *,
        is_reread: bool = False,
        is_read_once: bool = False,
    ) -> None:
        """With `is_reread`, later readings work out again only what their lessons affect.

        With `is_read_once`, there is no later reading.
        """
        self._is_read_once = is_read_once
        self.site, self.vocabulary, self.notebook = site, vocabulary, Notebook(is_kept=is_reread)
        self.targets, self.cue_finder = Targets(vocabulary), CueFinder(site)
        self._tables = find_tables(site) if tables is None else tables
        facts = self.facts
        for table in self._tables:
            for mention in table.mentions:
                mention.read_facts = facts
            if is_reread:  # once, for all the copies
                table.key, table.names = key_of(table), table.names

    def begin_reading(self) -> list[Table]:
        self.notebook.turn_page()
        return list(map(copy, self._tables))

    def make_room(self) -> None:
        """Once the tables have their classes, let go of what only that step needed."""
        self.site.make_room()
        if self._is_read_once and self.site.is_large:
            self.site.shelf.narrow()
            for rest in (x.rest for table in self._tables for x in table.columns if x.rest):
                rest.mentions = []
                rest.sorter.forget()

    @cached_property
    def facts(self) -> Callable[[Mention], list[Fact]]:
        return self.notebook.keeping(FactReader(self.site, self.vocabulary), _with_headings)

    @cached_property
    def cues(self) -> Callable[[Mention], Cues]:
        return self.notebook.keeping(self.cue_finder.naming, Mention.as_shown)


def _with_headings(mention: Mention) -> Hashable:
    return mention.as_shown(), mention.cues.get("heading")
