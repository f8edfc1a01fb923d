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
    """The sitemaps that robots.txt names."""
    refused: Counter[str] = field(default_factory=Counter)
    """How many links were not followed, by reason."""


class Route(Protocol):
    """Says what to request next, and takes what came of it."""

    notes: Notes

    def has_next(self) -> bool: ...

    def has_links_left(self) -> bool:
        """Whether any link is still to be requested, if only once an earlier one is answered."""

    def next_lead(self) -> Lead | None: ...

    def stop_waiting(self) -> None:
        """Stop waiting for answers, since no request is under way any more."""

    def cut_short(self) -> None:
        """Note that scrapy has closed the spider while requests were left."""

    def finds(self) -> int:
        """Return how many things the route seems to have met so far."""

    def covers(self, url: str) -> bool:
        """Whether an address may be requested at all."""

    def follow_redirect(self, lead: Lead, earlier: Sequence[str], url: str) -> str | None:
        """Return why a redirect is refused, or None, in which case its target counts as fetched."""

    def validators_for(self, lead: Lead, url: str) -> Validators | None:
        """Return the validators of the stored page at an address, if a 304 would do for it."""

    async def read_forms(self, lead: Lead, html: str, url: str, charset: str) -> None:
        """Read a page's forms. This is called before the page is recorded."""

    def record(self, visit: Visit) -> None: ...

    def progress(self) -> str: ...


class Crawl(Protocol):
    """Makes a graph of what its route has fetched. Its methods are called in this order."""

    inputs: Inputs
    status: Status

    @property
    def route(self) -> Route: ...

    async def drafts(self) -> list[Draft]:
        """Return a draft graph for each site that was read, or none if the crawl has failed."""

    def combine(self, graphs: Sequence[list[Entity]]) -> list[Entity]:
        """Join the graphs that the stages made of the drafts, for the user's pipelines."""

    def save(self, entities: list[Entity]) -> None:
        """Take the finished graph, before the output is written."""

    def close(self) -> None:
        """End the crawl, once the output is written or has failed."""

    def outcome(self) -> Outcome: ...
