"""One page of a site, and the template that it shares with others."""

import sys
from dataclasses import dataclass, field
from typing import NamedTuple

from ontocrawl.memo import shared
from ontocrawl.page.model import BREADCRUMB, Observation, Span
from ontocrawl.site.shelf import Line, Shelf


@dataclass(eq=False)
class Template:
    """Pages that are built alike."""

    pages: list["SitePage"] = field(default_factory=list)
    unsampled: list["SitePage"] = field(default_factory=list)
    """The pages that are read only for the columns that the sample has shown to matter."""


class NameLine(NamedTuple):
    """The line that shows a page's name. Only this much of it stays in memory."""

    start: int
    end: int
    style: int
    slot: int
    first_text: str

    @classmethod
    def of(cls, line: Line) -> "NameLine":
        first, end = line.spans[0], line.start + len(line.spans)
        return cls(line.start, end, shared(line.style), shared(first.slot), sys.intern(first.text))


@dataclass(eq=False, slots=True)
class SitePage:
    """What is known of a page. Its content is taken from the shelf when it is needed."""

    shelf: Shelf
    number: int
    key: str
    url: str
    language: str
    """The language of its labels."""
    stated_locale: str
    """The locale of its own text."""
    answers_for: str
    """If it shows the results of a search, the class that was searched for."""
    template: Template = field(default_factory=Template)
    anchors: tuple[str, ...] = ()
    """The texts of links to it, the commonest first."""
    menus: tuple[str, ...] = ()
    """The texts of the menu entries that those links hang from."""
    title: str = ""
    """Its title, without the parts that the site puts in every title."""
    name: str = ""
    has_own_name: bool = False
    name_line: NameLine | None = None
    beside_name: tuple[str, ...] = ()
    """What its main heading says besides the name."""
    kinds: tuple[str, ...] = ()
    """What its embedded data says that it is about."""
    translated_titles: tuple[str, ...] = ()
    date_locale: str = ""
    """The locale for its dates, where its own leaves their order open."""
    has_breadcrumbs: bool = False
    has_counts: bool = False
    """Whether any text ends like "Novels (12)"."""
    is_a_list: bool = False
    """Whether most of its own text is links to other pages."""

    @property
    def observation(self) -> Observation:
        return self.shelf.open(self.number).observation

    @property
    def locale(self) -> str:
        """The locale in which the page's numbers and dates are written."""
        return self.date_locale or self.stated_locale

    @property
    def breadcrumbs(self) -> list[Span]:
        spans = self.observation.spans if self.has_breadcrumbs else ()
        return [span for span in spans if span.style & BREADCRUMB]

    @property
    def lines(self) -> list[Line]:
        """The page's lines outside navigation and footers."""
        return self.shelf.open(self.number).lines

    @property
    def other_lines(self) -> list[Line]:
        """Its lines without the one that shows its name."""
        named = self.name_line.start if self.name_line else -1
        return [line for line in self.lines if line.start != named]
