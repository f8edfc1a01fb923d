"""Columns, mentions and tables: sets of like names, and where the site mentions each."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from types import MappingProxyType
from typing import Any, NamedTuple

from ontocrawl.items import Attribute, Evidence
from ontocrawl.lessons import DOUBTFUL, REJECTED, CollectionKey, Lesson
from ontocrawl.site.cells import Cell, ColumnKey
from ontocrawl.site.fact_model import Fact, NearMiss, Part, Reference, Unread
from ontocrawl.site.pages import SitePage
from ontocrawl.site.sorting import Sorter
from ontocrawl.text.names import key_without_titles
from ontocrawl.text.naming import names_agree

SAMPLE = 40
_SECONDED = 0.3
_UNWEIGHED = Evidence("models")
PAGE = "page"
"""The unit of a column whose cells are the names of whole pages."""
Cues = Mapping[str, tuple[str, ...]]
"""The texts around a name that may say what it is, by their kind."""
CueShares = Mapping[tuple[str, tuple[str, ...], str], float]
"""Each kind of cue with its texts and their language, by the share of names that have it."""
Traits = dict[str, float]


class RowRange(NamedTuple):
    """The range of a page's spans that is about one name."""

    start: int
    end: int


@dataclass(eq=False)
class Rest:
    """What a column has on the pages outside the sample, and how to read it."""

    sorter: Sorter
    number: int
    """The number by which the sorter knows the column's cells."""
    cut: Callable[[str], list[str]]
    mentions: list["Mention"] | None = None
    """Once they have been read."""


@dataclass(eq=False)
class Column:
    """The names that one cut takes from one place of one template."""

    key: ColumnKey
    cut: str = ""
    is_furniture: bool = False
    """Whether it is on every page, and so says nothing about the page that shows it."""
    mentions: list["Mention"] = field(default_factory=list)
    """For a template with many pages, only the mentions on its sampled pages."""
    rest: "Rest | None" = None

    @cached_property
    def names(self) -> set[str]:
        return {mention.key for mention in self.mentions}

    @cached_property
    def is_list(self) -> bool:
        """Whether this is a list, not a field that each page has once or a link in running text."""
        cells = {(each.host, each.cell.start) for each in self.mentions}
        return len(cells) > len({host for host, _ in cells}) or not cells

    @cached_property
    def names_each_once(self) -> bool:
        """Whether names hardly repeat: true of a list of things, but not of their authors."""
        if self.key.unit == PAGE or not self.is_list:
            return self.key.unit == PAGE and bool(self.mentions)
        counts = Counter((each.host, each.key) for each in self.mentions)
        is_whole = all(each.has_its_cell for each in self.sample)
        return is_whole and sum(count > 1 for count in counts.values()) <= 1 + 0.1 * len(counts)

    @cached_property
    def runs_across(self) -> bool:
        """Whether its names stand side by side, in one row of a table."""
        return len({each.cell.position // 1000 for each in self.mentions}) > 1

    @cached_property
    def sample(self) -> list["Mention"]:
        """Mentions with different names, evenly spread over the column."""
        distinct = list({each.key: each for each in reversed(self.mentions)}.values())[::-1]
        return distinct[:: len(distinct) // SAMPLE + 1]


_NOTHING: Mapping[str, Any] = MappingProxyType({})


@dataclass(eq=False, slots=True)
class Mention:
    """One place where a site names a thing: a row of a list, or the thing's own page."""

    name: str
    cell: Cell
    column: Column = field(default_factory=lambda: Column(ColumnKey(PAGE, 0, "")))
    link: str = ""
    """The address that stands for the thing."""
    page: SitePage | None = None
    """The page at that address."""
    row: RowRange | None = None
    """None if the whole page is about it, or nothing but its name is."""
    has_its_cell: bool = True
    """False for one of several names in a line, whose row is about something else."""
    # The rest is filled in once its table has a class.
    confidence: float = 0.0
    cues: Cues = field(default_factory=lambda: _NOTHING)
    read_facts: Callable[["Mention"], Iterable[Fact]] = lambda _: ()
    classes: Mapping[str, float] = field(default_factory=lambda: _NOTHING)
    attributes: Sequence[Attribute] = ()
    scores: Mapping[str, float] = field(default_factory=lambda: _NOTHING)
    """For each property, the log-odds of the column that gave its values."""
    unread: tuple[Unread, ...] = ()
    near_misses: tuple[NearMiss, ...] = ()
    """The near misses of its layout, if this mention stands for that layout."""
    parts: Sequence[Part] = ()
    references: Sequence[Reference] = ()
    loose_facts: Iterable[Fact] = ()
    """The facts that no label tied to a property. They may still mention other things."""
    roles: Mapping[str, str] | None = None
    """What a user said its table's columns are."""
    rules: Mapping[str, str] | None = None
    """For each property that a rule picks, that rule's name."""
    placed_as: str = ""
    placed_by: Evidence = _UNWEIGHED
    """The class of its table, and who gave it that."""
    only_adds: bool = False
    """Where a rule says which things there are, it may join one but is none by itself."""
    _facts: list[Fact] | None = field(default=None, init=False)
    key: str = field(init=False)
    """Its name, as it is compared."""

    def __post_init__(self) -> None:
        self.key = key_without_titles(self.name)

    def rename(self, name: str) -> None:
        self.name, self.key = name, key_without_titles(name)

    @property
    def host(self) -> SitePage:
        """The page that shows the mention."""
        return self.cell.page

    @property
    def own_page(self) -> SitePage | None:
        """The page that the mention links to, if that bears its name."""
        return self.page if self.page and names_agree(self.name, self.page.name) else None

    @property
    def facts(self) -> list[Fact]:
        """Read when needed: most mentions belong to no class."""
        if self._facts is None:
            self._facts = list(self.read_facts(self))
        return self._facts

    def as_shown(self) -> Hashable:
        """Return a key that copies of this mention share while their name, place and link agree."""
        cell, column = self.cell, self.column if self.column.mentions else None
        place = cell.page, cell.start, cell.end, cell.text, column, self.row
        return self.name, *place, self.link, self.page, self.has_its_cell

    def unread_copy(self) -> "Mention":
        """Return a copy without the fields that are filled in once its table has a class."""
        shown = self.name, self.cell, self.column, self.link, self.page, self.row, self.has_its_cell
        return Mention(*shown, read_facts=self.read_facts, roles=self.roles)

    def forget_facts(self) -> None:
        self._facts = None

    def fix_facts(self, facts: list[Fact]) -> None:
        self.read_facts, self._facts = lambda _: facts, None


@dataclass(eq=False)
class Table:
    """A set of like things. Users know it as a collection."""

    kind: str
    """One of `lessons.KINDS`, or "rule"."""
    title: str
    mentions: list[Mention]
    columns: list[Column] = field(default_factory=list)
    """The columns that hold much the same names, the fullest first."""
    layout: object = None
    """Its place in the site, in terms that hold from crawl to crawl."""
    traits: Traits = field(default_factory=dict)
    is_complete: bool = False
    """Whether it has its mentions from the pages outside the samples too."""
    # The rest is the decoder's.
    credibility: float = 0.0
    """The probability that its texts are the names of things, of whatever class."""
    chances: dict[str, float] = field(default_factory=dict)
    """The probability of each of its likeliest classes, the best first."""
    reasons: Callable[[], dict[str, float]] = dict
    """Gives what each feature adds to the log-odds of the best."""
    cls: str | None = None
    key: CollectionKey | None = None
    lessons: Sequence[Lesson] = ()
    taught: str = ""
    """The class that a user gave it, or REJECTED."""
    is_mixed: bool = False
    """Whether the user gave that class only to the rows that are like the rest."""
    own_chance: float = 0.0
    """The chance of its best class, had no lesson been given."""
    advice: Lesson | None = None
    """What the advisor said of its class."""
    unadvised_class: str = ""
    unadvised_chance: float = 0.0
    """Its best class and that class's chance, before any advice."""
    defies_advice: bool = False
    """The models are so sure of another class that the advice is not followed."""

    @cached_property
    def names(self) -> set[str]:
        return {mention.key for mention in self.mentions}

    @property
    def has_unread_rows(self) -> bool:
        """Whether pages outside a sample may have more of its rows."""
        return not self.is_complete and any(column.rest for column in self.columns)

    @property
    def advised(self) -> str:
        """The advisor's class or REJECTED, unless a user has decided.

        Where the advisor has its doubts, the models must see something in the table too.
        """
        is_followed = not (self.taught or self.defies_advice)
        answer = self.advice.answer if self.advice and is_followed else ""
        if answer.endswith(DOUBTFUL):
            return answer[:-1] if self.unadvised_chance >= _SECONDED else REJECTED
        return answer

    @property
    def best(self) -> str | None:
        return self.cls or next(iter(self.chances), None)

    @property
    def chance(self) -> float:
        return self.chances.get(self.best or "", 0.0)
