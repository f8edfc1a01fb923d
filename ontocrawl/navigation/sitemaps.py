"""Turn a portal's sitemaps, and the pages that they list, into leads for the frontier."""

from collections.abc import Callable
from urllib.parse import urljoin

from ontocrawl.navigation.folders import top_folder
from ontocrawl.navigation.frontier import Frontier, Lead
from ontocrawl.navigation.scope import Scope
from ontocrawl.navigation.scores import PageScores
from ontocrawl.page.model import Link
from ontocrawl.page.patterns import split_address
from ontocrawl.page.urls import address_of, folder_of, is_web, page_key

SITEMAP = "a sitemap"
_SITEMAP_SCORE = 0.12
"""The score of a sitemap and of its plain entries. It is low, as a link says more of its page."""


class Sitemaps:
    def __init__(self, scope: Scope, frontier: Frontier, offer: Callable[[Lead], None]) -> None:
        """`offer` takes the lead of each listed page. Sitemaps go straight to the frontier."""
        self._scope, self._frontier, self._offer = scope, frontier, offer
        self.named: list[str] = []
        """The addresses of the sitemaps that robots.txt names."""
        self.unlisted = 0
        """How many entries were left out because the budget had no room for them."""
        self._start_scores: PageScores | None = None

    def begin(self, start: str, scores: PageScores) -> None:
        """Offer the named sitemaps, and `/sitemap.xml` if none of them is on the portal.

        `scores` are the start page's. Entries are scored as if they were links on it.
        """
        self._start_scores = scores
        is_named = any(url in self._scope for url in self.named)
        usual = [] if is_named else [urljoin(start, "/sitemap.xml")]
        self._offer_sitemaps([*self.named, *usual], start)

    def learn(self, lead: Lead, pages: list[str], sitemaps: list[str], room: int) -> None:
        """Offer the pages and further sitemaps that a sitemap lists, until `room` links wait.

        The pages are scored by their addresses, and sampled folder by folder.
        """
        assert self._start_scores
        if len(self._frontier) < room:
            site = split_address(lead.url)[:2]
            near = [url for url in sitemaps if url in self._scope or split_address(url)[:2] == site]
            self._offer_sitemaps(near, lead.url)
        for url in map(address_of, filter(is_web, pages)):
            key = page_key(url)
            if self._frontier.is_taken(key) or self._frontier.score_of(key):
                continue
            if len(self._frontier) >= room:
                self.unlisted += 1
            elif not (self._scope.refusal(url) or self._scope.may_act(url)):
                score, reason = self._start_scores.score(Link(url, ""))
                if reason == "exploring":
                    score, reason = _SITEMAP_SCORE, "in the sitemap"
                kind = SITEMAP, top_folder(key)
                self._offer(Lead(url, key, score, folder_of(url), lead.url, "", reason, kind=kind))

    def _offer_sitemaps(self, urls: list[str], parent: str) -> None:
        for url in urls:
            if not (self._scope.is_denied(url) or self._scope.may_act(url)):
                key = f"{SITEMAP} {page_key(url)}"
                self._frontier.offer(Lead(url, key, _SITEMAP_SCORE, SITEMAP, parent, "", SITEMAP))
