"""Turn what each page shows into leads for the frontier."""

import re
from collections import Counter
from collections.abc import Sequence

from ontocrawl.matching.vocabulary import Vocabulary
from ontocrawl.navigation.frontier import Frontier, Lead
from ontocrawl.navigation.scope import Scope, acts, is_page
from ontocrawl.navigation.scores import MIN_RELEVANCE, PageScores
from ontocrawl.navigation.wanted import Wanted
from ontocrawl.page.model import CHROME, Link, Observation
from ontocrawl.page.urls import folder_of, is_web, page_key

_DIGITS = re.compile(r"\d+")
_REPEAT_COST = 3
"""A page that shows nothing new counts against its pattern like this many barren ones."""
_MAX_SHELL_SPANS = 10


class Navigator:
    def __init__(self, scope: Scope, vocabulary: Vocabulary, wanted: Wanted) -> None:
        self.scope, self._vocabulary, self._wanted = scope, vocabulary, wanted
        self.frontier = Frontier()
        self.sister_hosts: Counter[str] = Counter()
        """Hosts outside the portal that promising links pointed to."""
        self.refused: Counter[str] = Counter()
        """How many links were not followed, by reason."""
        self._seen_content: set[int] = set()
        self.frontier.offer(Lead(scope.start, page_key(scope.start), 1.0))

    def refuse_redirect(self, lead: Lead, earlier: Sequence[str], url: str) -> str | None:
        """Why not to follow a redirect, if so: "" when its target is simply fetched already.

        Only the start page's redirect may leave the portal, and it takes the boundary along.
        """
        if lead.is_start and not self.scope.is_denied(url):
            self.scope.move_to(url.partition("#")[0])
        elif refusal := self._refusal(Link(url, "")):
            return f"redirected to a link that is {refusal}"
        key = page_key(url)
        # A page may send us round, to set a cookie, and back to itself.
        if self.frontier.is_taken(key) and key not in map(page_key, earlier):
            return ""
        self.frontier.take(key)
        return None

    def learn(self, lead: Lead, page: Observation) -> None:
        scores = PageScores(page, lead, self._vocabulary, self._wanted)
        is_new = self._shows_something_new(lead, page, scores)
        productive = is_new and scores.is_relevant
        self.frontier.report(lead, productive=productive, cost=1 if is_new else _REPEAT_COST)
        for link in page.links:
            if not is_web(link.url):
                continue
            url = link.url.partition("#")[0]
            if link.role == "refresh" and self._is_start_redirect(lead, page, url):
                self.scope.move_to(url)
                self.frontier.offer(Lead(url, page_key(url), 1.0))
            elif not self.frontier.is_taken(key := page_key(url)):
                self._consider(link._replace(url=url), key, *scores.score(link), lead, page)

    def _is_start_redirect(self, lead: Lead, page: Observation, url: str) -> bool:
        return (
            lead.is_start and len(page.spans) <= _MAX_SHELL_SPANS and not self.scope.is_denied(url)
        )

    def _consider(
        self, link: Link, key: str, score: float, reason: str, lead: Lead, page: Observation
    ) -> None:
        if score <= self.frontier.score_of(key):
            return
        if refusal := self._refusal(link):
            self.frontier.take(key)
            self.refused[refusal] += 1
            if refusal == "outside the portal" and score > MIN_RELEVANCE:
                self.sister_hosts.update(filter(None, [self.scope.sister_host(link.url)]))
            return
        pattern: object = key  # each entry of the start page's menus gets its own chance
        in_menu = link.span >= 0 and (page.spans[link.span].style & CHROME or link.menu)
        if "?" in key or not (lead.reason == "start" and in_menu):
            folder = folder_of(link.url)
            slot = page.spans[link.span].slot if link.span >= 0 else link.role
            pattern = folder.partition("?")[2] or folder, slot
        self.frontier.offer(Lead(link.url, key, score, pattern, page.url, link.text, reason))

    def _refusal(self, link: Link) -> str:
        if link.url not in self.scope:
            return "outside the portal"
        if link.role == "act" or acts(link.url, link.text):
            return "an action"
        return "" if is_page(link.url) else "not a page"

    def _shows_something_new(self, lead: Lead, page: Observation, scores: PageScores) -> bool:
        """False for copies, re-sorted lists and pages that differ only in a number or date."""
        content = {hash(_DIGITS.sub("", s.text)) for s in page.spans if not s.style & CHROME}
        content |= {hash(url) for url in scores.record_links if "?" not in url}
        if lead.reason != "more of a list":
            content.add(hash(page.title))
        else:
            content |= {hash(record.text) for r in page.regions[:1] for record in r.records}
        before = len(self._seen_content)
        self._seen_content |= content
        return len(self._seen_content) > before
