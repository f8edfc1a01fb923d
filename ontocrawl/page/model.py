"""What is observed on a page. This is what the workspace stores, and all that later steps see."""

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from operator import attrgetter
from typing import Any, Literal, NamedTuple

from ontocrawl.memo import remembered

_LINE = attrgetter("line")
# A span's style is a sum of these. Plain integers keep millions of spans cheap.
HEADING = 7
"""The low bits hold the heading's level, or 0."""
STRONG = 8
TERM = 16
"""In markup that labels something: th, dt, label, caption, legend, summary."""
CHROME = 32
"""In the site's navigation, banner or footer."""
ASIDE = 64
UNSEEN = 128
"""The text only describes an image or an icon."""
HIDDEN = 256
STRUCK = 512
BREADCRUMB = 1024
PREFORMATTED = 2048
ITALIC = 4096
LISTED = 8192
MAIN = 16384


class Span(NamedTuple):
    """A run of text with one style and one link."""

    text: str
    slot: int
    """Spans that fill the same place in a template have the same slot."""
    line: int
    style: int = 0
    link: str = ""
    spaced: bool = True
    """Whether white space parts it from the span before."""
    image: str = ""
    hint: str = ""
    """The words of the classes of the element that holds it, or of one just above."""
    item: int = 0
    """In a record, the number of the repeated part that it is in, such as the second author."""
    join: int = 0
    """The depth of the deepest element that holds both it and the span before."""
    position: int = 0
    """Tells like blocks of a parent apart: its cell's column times 100, plus its own number."""
    anchor: str = ""
    """The `id` of the nearest element around it that has one."""


class SlotStep(NamedTuple):
    """The last step of a slot's path."""

    parent: int
    """The slot of the element above; 0 for the root."""
    tag: str
    classes: str


Role = Literal["link", "frame", "refresh", "translation", "act", "page", "next"]
"""What a link does.

An "act" changes something; a "page" is an entry of a pager, and "next" the next page.
"""


class Link(NamedTuple):
    url: str
    text: str
    role: Role = "link"
    span: int = -1
    """The index of its first span."""
    menu: str = ""
    """The entry that it hangs from in a nested list."""
    icon: str = ""
    """The classes in it, if it shows no text."""
    is_discouraged: bool = False
    """Whether it is marked `nofollow`."""
    is_button: bool = False
    """Whether it is a button, or is styled as one."""


class Record(NamedTuple):
    start: int
    end: int
    """Its range among the page's spans."""
    fields: tuple[Span, ...]
    """Its content; each field's slot is an index into the region's columns."""
    headings: tuple[str, ...] = ()
    """The headings above it, nearest first."""
    parent: int = -1
    """The index of the record that it is nested or indented under."""

    @property
    def text(self) -> str:
        return text_of(visible(self.fields))


class RegionColumn(NamedTuple):
    path: str
    header: str = ""
    label: str = ""
    """For a value that follows a label within each record, that label."""
    is_label: bool = False
    group: str = ""
    """For a child slot, the path of the element that repeats."""


@dataclass(slots=True)
class Region:
    """A list of like records."""

    xpath: str
    score: float
    """How much it looks like the page's main list. From 0 up, it could be that."""
    place: int
    """A key that is the same for the lists at one place of a page template."""
    template: int
    """A key that is the same for lists whose records are built in the same way, wherever they are.
    """
    columns: Sequence[RegionColumn]
    records: list[Record]


@dataclass(slots=True)
class Observation:
    url: str
    title: str
    locale: str
    spans: list[Span]
    links: list[Link]
    regions: list[Region] = field(default_factory=list)
    """The page's lists, the main one first."""
    embedded: Sequence[dict[str, Any]] = ()
    """The things that JSON-LD or microdata describe, in JSON-LD's shape."""
    meta: Mapping[str, str] = field(default_factory=dict)
    declared_language: str = ""
    steps: Mapping[int, SlotStep] = field(default_factory=dict)
    """The step of each slot on the page, and of each slot above one."""
    headers: Mapping[int, str] = field(default_factory=dict)
    """For the lines in a table's cells, the header of their column."""
    stamps: Mapping[int, str] = field(default_factory=dict)
    """For the first span of each `<time>`, its `datetime`."""
    robots: tuple[str, ...] = ()
    """Which of "noindex" and "nofollow" it asks of crawlers."""
    canonical: str = ""

    @property
    def body_classes(self) -> str:
        return next((step.classes for step in self.steps.values() if step.tag == "body"), "")

    @property
    def shuns_crawlers(self) -> bool:
        return self.robots == ("noindex", "nofollow")

    @property
    def language(self) -> str:
        return self.locale.partition("-")[0]


# Menus and labels come again on every page, and all pages are kept.
shared_span, shared_link, shared_column = (
    remembered(Span),
    remembered(Link),
    remembered(RegionColumn),
)
shared_step = remembered(SlotStep)


def text_of(spans: Sequence[Span]) -> str:
    if len(spans) == 1 and not spans[0].style & UNSEEN:
        return sys.intern(spans[0].text)
    parts = [" " + s.text if s.spaced else s.text for s in spans if not s.style & UNSEEN]
    return sys.intern("".join(parts).strip())


def lines_of(spans: Iterable[Span]) -> Iterator[tuple[Span, ...]]:
    return (tuple(line) for _, line in groupby(spans, _LINE))


def visible(spans: Sequence[Span]) -> Sequence[Span]:
    """Return the spans that are not hidden, or all if all are, as on a tab that is not open."""
    return [span for span in spans if not span.style & (HIDDEN | UNSEEN)] or spans
