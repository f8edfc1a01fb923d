"""The state of a portal's crawl while it fetches: what waits, and what each answer taught."""

import sys
from collections import Counter
from collections.abc import Iterable
from functools import partial

from ontocrawl.crawl.recrawl import EMPTIED, NOT_REACHED
from ontocrawl.navigation.frontier import Lead
from ontocrawl.navigation.navigator import Navigator
from ontocrawl.navigation.scope import ACTION
from ontocrawl.navigation.turns import Turns
from ontocrawl.site.shelf import Shelf
from ontocrawl.summary import Summary
from ontocrawl.workspace.store import Visit

_MAX_SISTER_HOSTS = 5


class Fetching:
    def __init__(
        self, navigator: Navigator, summary: Summary, shelf: Shelf, requests_at_once: int
    ) -> None:
        self.navigator, self._summary = navigator, summary
        self.turns = Turns(navigator.frontier, requests_at_once, navigator.reconsider)
        self.pages = shelf
        self.redirects: dict[str, str] = {}
        self.answered: set[str] = set()
        """The keys of the links that were followed."""
        self.first_problem = ""
        self.failing = 0
        """How many pages were asked for in vain, and count as the last crawl saw them."""

    def resume(self, visits: Iterable[Visit]) -> None:
        """Rebuild the frontier from the pages of a crawl that was cut off."""
        for visit in visits:
            if visit.observation and not visit.problem:  # what failed is tried again
                lead = self.navigator.frontier.take(visit.lead.key) or visit.lead
                self.navigator.follow_redirect(lead, [lead.url], visit.final_url)
                self._learn(visit._replace(lead=lead))
        self._summary.resumed = len(self.pages)

    def arrive(self, lead: Lead, visits: list[Visit]) -> None:
        def learn() -> None:
            for visit in visits:
                self._learn(visit)

        self.turns.arrive(lead, learn)

    def keep(self, visit: Visit) -> None:
        """Add a page of the last crawl's, once fetching is over."""
        assert visit.observation
        self.pages.add(visit.number, visit.observation.url, visit.observation)
        self.redirects[visit.lead.url] = visit.observation.url
        self._count(visit, is_kept=True)

    def arrive_at_sitemap(self, lead: Lead, pages: list[str], more: list[str], room: int) -> None:
        self.turns.arrive(lead, partial(self.navigator.sitemaps.learn, lead, pages, more, room))

    def finish(self) -> None:
        self.turns.finish()
        navigator, summary = self.navigator, self._summary
        summary.sister_hosts = [h for h, _ in navigator.sister_hosts.most_common(_MAX_SISTER_HOSTS)]
        summary.barren = dict(navigator.barren().most_common())
        summary.repeats = dict(navigator.repeats().most_common())
        summary.unlisted = navigator.sitemaps.unlisted
        summary.actions, summary.withheld = len(navigator.withheld), navigator.withheld.kinds()
        navigator.refused += Counter(
            {ACTION: summary.actions, "gave too little": sum(summary.barren.values())}
        )

    def hand_over_pages(self) -> Shelf:
        """Lets go of all else, since reading the site needs the room."""
        self.navigator.forget()
        return self.pages

    def _learn(self, visit: Visit) -> None:
        lead = visit.lead
        self.answered.add(sys.intern(lead.key))
        final_url = visit.observation.url if visit.observation else visit.final_url
        if final_url != lead.url:
            self.redirects[lead.url] = final_url
        self._count(visit, is_kept=bool(visit.problem and visit.read))
        if visit.observation:
            self.pages.add(visit.number, final_url, visit.observation)
            self.navigator.learn(lead, visit.observation)
        else:
            self.navigator.miss(lead, visit.problem)

    def _count(self, visit: Visit, *, is_kept: bool) -> None:
        summary = self._summary
        summary.kept += is_kept
        summary.pages += bool(visit.observation) and not is_kept
        if visit.problem == EMPTIED:
            summary.emptied.append(visit.lead.url)
        if visit.problem not in ("", NOT_REACHED) and (is_kept or not visit.observation):
            summary.problems[visit.problem] += 1
            self.first_problem = self.first_problem or visit.problem
            self.failing += is_kept
