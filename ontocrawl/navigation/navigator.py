"""Turn what each page shows into leads for the frontier."""

import re
from collections import Counter
from collections.abc import Sequence
from posixpath import commonpath
from urllib.parse import quote, urljoin

from ontocrawl.matching.vocabulary import Vocabulary
from ontocrawl.navigation.frontier import Frontier, Lead
from ontocrawl.navigation.repeats import Aliases, Novelty, Yield, looks_of
from ontocrawl.navigation.sampler import Sampler
from ontocrawl.navigation.scope import OUTSIDE, Scope, acts
from ontocrawl.navigation.scores import (
    ALLOWED,
    IN_TRANSLATION,
    MIN_RELEVANCE,
    PageScores,
    site_name,
)
from ontocrawl.navigation.wanted import Wanted
from ontocrawl.page.model import CHROME, Link, Observation
from ontocrawl.page.scripted import MAX_STUB_SPANS
from ontocrawl.page.urls import address_of, folder_of, is_web, page_key

_NUMBERS = re.compile(r"\d+")
SITEMAP = "a sitemap"
MAX_SITEMAPS = 100
_SITEMAP_SCORE = 0.12
"""Below that of any link that is followed, since a link says more about its page."""


class Navigator:
    def __init__(
        self, scope: Scope, vocabulary: Vocabulary, wanted: Wanted, sampler: Sampler
    ) -> None:
        self.scope, self._vocabulary, self._wanted, self.sampler = (
            scope,
            vocabulary,
            wanted,
            sampler,
        )
        self.frontier = Frontier(self._is_void)
        self._novelty, self._yield, self._aliases = Novelty(), Yield(), Aliases()
        self.sister_hosts: Counter[str] = Counter()
        """Hosts outside the portal that promising links pointed to."""
        self.refused: Counter[str] = Counter()
        """How many links were not followed, by reason."""
        self.sitemaps: list[str] = []
        """Those that robots.txt names."""
        self._idle_pages: dict[str, Lead] = {}
        """By address, those that have given nothing and led to nothing so far."""
        self._sitemap_count, self._site_name = 0, ""
        self._start: PageScores | None = None
        self.frontier.offer(Lead(scope.start, page_key(scope.start), 1.0))

    def left(self) -> Counter[str]:
        """How many links were left for giving too little, by the folder that they lead into."""
        counts: Counter[str] = Counter()
        for leads in (*self.sampler.left(), *self.frontier.given_up()):
            keys = [
                lead.key
                for lead in leads
                if lead.reason not in (SITEMAP, IN_TRANSLATION)
                if not self.scope.names_folder_of(lead.url)
            ]
            if folder := keys and _folder_over(keys):
                counts[folder] += len(keys)
        return counts

    def end(self) -> None:
        """Nothing more is fetched, and reading the site will need the room."""
        self._novelty, self._yield, self._aliases = Novelty(), Yield(), Aliases()
        self._idle_pages.clear()
        self.sampler.clear()
        self.frontier.clear()

    def follow_redirect(self, lead: Lead, earlier: Sequence[str], url: str) -> str | None:
        """Claim a redirect's target. If that cannot be, the problem: "" if it is fetched already.

        Only the start page's redirect may leave the portal, and it takes the boundary along.
        """
        if lead.is_start and not self.scope.is_denied(url):
            self.scope.move_to(address_of(url))
        elif lead.reason == SITEMAP:
            return None if url in self.scope and not acts(url) else OUTSIDE
        elif refusal := self.scope.refusal(Link(url, "")):
            return f"redirected to a link that is {refusal}"
        key = page_key(url)
        # A page may send us round, to set a cookie, and back to itself.
        if self.frontier.is_taken(key) and key not in map(page_key, earlier):
            return ""
        self.frontier.take(key)
        return None

    def learn(self, lead: Lead, page: Observation) -> None:
        if lead.is_start:
            self._site_name = site_name(page)
        scores = PageScores(page, lead, self._vocabulary, self._wanted, self._site_name)
        is_new = self._novelty.is_new(lead, page)
        self._aliases.learn(lead, page)
        self._offer_all(self.sampler.learn(lead, page))
        productive = self._yield.is_raised_by(lead, page) and is_new and scores.is_relevant
        self.frontier.report(lead, productive=productive, is_repeat=not is_new)
        if productive:
            self._credit_the_way(lead.parent)
        elif is_new:
            self._idle_pages[page.url] = lead
        found = []
        for link in page.links:
            is_reload = link.role == "refresh" and link.url.startswith(
                page.url.partition("?")[0] + "?"
            )
            if not is_web(link.url) or (is_reload and not is_new):
                continue
            url = address_of(link.url)
            if link.role == "refresh" and self._is_start_redirect(lead, page, url):
                self.scope.move_to(url)
                self.frontier.offer(Lead(url, page_key(url), 1.0))
            elif not self.frontier.is_taken(key := page_key(url)):
                found.append(self._consider(link._replace(url=url), key, scores, lead, page))
        leads = list(filter(None, found))
        alike = Counter(looks for looks, _ in {(each.looks, each.key) for each in leads})
        for each in leads:
            each.looks = each.looks if alike[each.looks] == 1 else None  # as with many a "Details"
            self._offer(each)
        if lead.is_start:
            self._start = scores
            self._offer_sitemaps(self.sitemaps or [urljoin(page.url, "/sitemap.xml")], page.url)

    def learn_sitemap(self, lead: Lead, pages: list[str], sitemaps: list[str], room: int) -> None:
        """Its pages are scored by their addresses, and sampled folder by folder."""
        assert self._start
        self._offer_sitemaps(sitemaps, lead.url)
        for url in map(address_of, filter(is_web, pages)):
            key = page_key(url)
            if len(self.frontier) < room and not (
                self.frontier.is_taken(key) or self.frontier.score_of(key)
            ):
                score, reason = self._start.score(link := Link(url, ""))
                if reason == "exploring":
                    score, reason = _SITEMAP_SCORE, "in the sitemap"
                if not self.scope.refusal(link):
                    self._offer(Lead(url, key, score, folder_of(url), lead.url, "", reason))

    def _credit_the_way(self, url: str) -> None:
        """A category, or a list's further page, is worth what it leads to."""
        while idle := self._idle_pages.pop(url, None):
            self.frontier.credit(idle.pattern)
            url = idle.parent

    def reconsider(self) -> None:
        """When nothing waits, links that were left may turn out to be wanted."""
        self._offer_all(self.sampler.reconsider())

    def _offer_all(self, leads: list[Lead]) -> None:
        for lead in leads:
            self._offer(lead)

    def _offer(self, lead: Lead) -> None:
        if lead.score < ALLOWED and self.scope.names_folder_of(lead.url):
            lead.score, lead.reason = ALLOWED, "allow names its folder"
        self.sampler.meet(lead)
        if not self.sampler.leaves(lead):
            self.frontier.offer(lead)

    def _is_void(self, lead: Lead) -> bool:
        return self._aliases.is_known(lead) or self.sampler.leaves(lead)

    def _offer_sitemaps(self, urls: list[str], parent: str) -> None:
        for url in urls:
            if url in self.scope and not acts(url) and self._sitemap_count < MAX_SITEMAPS:
                self._sitemap_count += 1
                key = f"{SITEMAP} {page_key(url)}"
                self.frontier.offer(Lead(url, key, _SITEMAP_SCORE, SITEMAP, parent, "", SITEMAP))

    def _is_start_redirect(self, lead: Lead, page: Observation, url: str) -> bool:
        return lead.is_start and len(page.spans) <= MAX_STUB_SPANS and not self.scope.is_denied(url)

    def _consider(
        self, link: Link, key: str, scores: PageScores, lead: Lead, page: Observation
    ) -> Lead | None:
        score, reason = scores.score(link)
        if score <= self.frontier.score_of(key):
            return None
        if refusal := self.scope.refusal(link):
            self.frontier.take(key)
            self.refused[refusal] += 1
            if refusal == OUTSIDE and score > MIN_RELEVANCE:
                self.sister_hosts.update(filter(None, [self.scope.sister_host(link.url)]))
            return None
        looks = looks_of(link, key)
        is_record = bool(looks) and link.url in scores.main_links
        return Lead(
            link.url,
            key,
            score,
            _pattern(link, key, lead, page),
            page.url,
            link.text,
            reason,
            None,
            is_record,
            looks,
        )


def _folder_over(keys: list[str]) -> str:
    """What the addresses start with, as `allow` takes it."""
    scripts = {key.partition("?")[0] for key in keys if "?" in key}
    folder = commonpath([*scripts, *(k.rpartition("/")[0] or k for k in keys if "?" not in k)])
    is_script = folder in scripts and "/" in folder
    return folder and quote(folder, safe="/:") + "/" * (not is_script)


def _pattern(link: Link, key: str, lead: Lead, page: Observation) -> object:
    """Equal for links that are likely to yield alike."""
    span = page.spans[link.span] if link.span >= 0 else None
    if lead.reason == "start" and span and (span.style & CHROME or link.menu):
        return key  # each entry of the start page's menus gets its own chance
    if link.role in ("next", "page"):
        return _NUMBERS.sub("", key)  # where one list ends says nothing of another
    # Filters combine without end, so all that stand in one place of the template count as one.
    return "?" if "?" in key else folder_of(link.url), span.slot if span else link.role
