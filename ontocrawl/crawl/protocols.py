"""What a portal's crawl and a search through forms both offer to the Scrapy components."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

from ontocrawl.crawl.inputs import Inputs
from ontocrawl.crawl.outcome import Outcome
from ontocrawl.crawl.status import Status
from ontocrawl.graph.stages import Draft
from ontocrawl.items import Entity
from ontocrawl.navigation.frontier import Lead
from ontocrawl.navigation.withheld import Withheld
from ontocrawl.summary import Rendering
from ontocrawl.workspace.store import Validators, Visit

CLOSED_EARLY = "Scrapy closed the spider, as CLOSESPIDER_* or a component asked"


@dataclass
class Notes:
    """What is noticed while pages are fetched."""

    rendering: Rendering = field(default_factory=Rendering)
    withheld: Withheld = field(default_factory=Withheld)
    sitemaps: list[str] = field(default_factory=list)
    """Those that robots.txt names."""
    refused: Counter[str] = field(default_factory=Counter)
    """How many links were not followed, by reason."""


class Route(Protocol):
    """Says what to request next, and takes what came of it."""

    notes: Notes

    def has_next(self) -> bool: ...

    def has_links_left(self) -> bool:
        """Whether any will be asked for, if only once an earlier one is answered."""

    def next_lead(self) -> Lead | None: ...

    def stop_waiting(self) -> None:
        """No request is under way any more."""

    def cut_short(self) -> None:
        """Scrapy has closed the spider while requests were left."""

    def finds(self) -> int:
        """How many things it seems to have met so far."""

    def covers(self, url: str) -> bool:
        """Whether an address may be requested at all."""

    def follow_redirect(self, lead: Lead, earlier: Sequence[str], url: str) -> str | None:
        """None if it may be followed, and then its target counts as fetched; else the problem."""

    def validators_for(self, lead: Lead, url: str) -> Validators | None:
        """Those of the stored page at an address, if a 304 would do for it."""

    async def read_forms(self, lead: Lead, html: str, url: str, charset: str) -> None:
        """Comes before a page is recorded."""

    def record(self, visit: Visit) -> None: ...

    def progress(self) -> str: ...


class Crawl(Protocol):
    """Makes a graph of what its route has fetched. Its methods are called in this order."""

    inputs: Inputs
    status: Status

    @property
    def route(self) -> Route: ...

    async def drafts(self) -> list[Draft]:
        """One for each site that was read; none if it has failed."""

    def combine(self, graphs: Sequence[list[Entity]]) -> list[Entity]:
        """The entities for the user's pipelines, from those that the stages made of each draft."""

    def save(self, entities: list[Entity]) -> None:
        """Takes the finished graph, before the output is written."""

    def close(self) -> None:
        """Comes once the output is written or has failed."""

    def outcome(self) -> Outcome: ...
