"""Turn what each page shows into leads for the frontier."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from ontocrawl.navigation.directives import Directives
from ontocrawl.navigation.families import Families, varies_a_view
from ontocrawl.navigation.focus import Focus
from ontocrawl.navigation.folders import by_folder, top_folder
from ontocrawl.navigation.frontier import Frontier, Lead
from ontocrawl.navigation.lists import Lists
from ontocrawl.navigation.page_features import features_of
from ontocrawl.navigation.reads import MIN_LIST, LinkJudge
from ontocrawl.navigation.repeats import Aliases, Novelty, Yield, looks_of
from ontocrawl.navigation.roles import PageLinks, ShownLink, folder_shape
from ontocrawl.navigation.sampler import Sampler
from ontocrawl.navigation.scope import ACTION, OUTSIDE, Scope
from ontocrawl.navigation.scores import ALLOW, ALLOWED, MIN_RELEVANCE, TAUGHT, PageScores, site_name
from ontocrawl.navigation.sitemaps import SITEMAP, Sitemaps
from ontocrawl.navigation.trials import Trials
from ontocrawl.navigation.vetting import Vetting
from ontocrawl.navigation.wanted import Wanted
from ontocrawl.navigation.withheld import Withheld
from ontocrawl.page.model import CHROME, Link, Observation
from ontocrawl.page.obstacles import ASKS_LOGIN
from ontocrawl.page.scripted import MAX_STUB_SPANS
from ontocrawl.page.urls import address_of, folder_of, is_web, page_key
from ontocrawl.text.vocabulary import Vocabulary

_NUMBERS = re.compile(r"\d+")


class Navigator:
    def __init__(
        self,
        scope: Scope,
        vocabulary: Vocabulary,
        wanted: Wanted,
        sampler: Sampler,
        withheld: Withheld,
        *,
        is_logged_in: bool,
        was_read: Callable[[str], bool] = lambda _: False,
        focus: Focus | None = None,
    ) -> None:
        """`was_read` tells, by its key, whether a page gave something in the last crawl."""
        self._was_read, self._focus = was_read, focus or Focus()
        self.scope, self.sampler, self.withheld = scope, sampler, withheld
        self._vocabulary, self._wanted, self._is_logged_in = vocabulary, wanted, is_logged_in
        self.frontier = Frontier(self._focus.worth, self._is_void)
        self.sister_hosts: Counter[str] = Counter()
        """Hosts outside the portal that promising links pointed to."""
        self.refused: Counter[str] = Counter()
        """How many links were not followed, by reason."""
        self.sitemaps = Sitemaps(scope, self.frontier, self._offer)
        self.finds = 0
        """How many pages have shown something new that may be a thing."""
        self._site_name = ""
        self._usual_robots: tuple[str, ...] = ()
        self.forget()
        self.frontier.offer(Lead(scope.start, page_key(scope.start), 1.0))

    def forget(self) -> None:
        """Drop all that was learnt about links, to free memory for reading the site."""
        self._novelty, self._yield, self._aliases = Novelty(), Yield(), Aliases()
        self._idle_pages: dict[str, Lead] = {}
        """The leads of pages that have given nothing and led to nothing so far, by address."""
        self._passed: dict[str, Lead] = {}
        """The links that were passed over on a tool, a view or a page that gave nothing, by key."""
        judge = LinkJudge(self._vocabulary, is_logged_in=self._is_logged_in)
        self._vetting = Vetting(judge, self.scope.is_trusted, self._was_read, self.withheld)
        self._lists = Lists()
        self._trials = Trials(self._lists, self._offer)
        self._focus.clear()
        self.sampler.clear()
        self.frontier.clear()

    def barren(self) -> Counter[str]:
        """Count by folder the links that were left because their set's sample held nothing."""
        return by_folder(self.sampler.left.values())

    def repeats(self) -> Counter[str]:
        """Count by folder the links that were left because those like them showed nothing new."""
        passed = {key: x for key, x in self._passed.items() if not self.frontier.score_of(key)}
        left = {key: x for key, x in passed.items() if key not in self.withheld}
        left |= {lead.key: lead for lead in self._trials.left()}
        unread = (lead for key, lead in left.items() if not self.frontier.is_taken(key))
        return by_folder({x.key: x for x in (*self.frontier.repeats(), *unread)}.values())

    def follow_redirect(self, lead: Lead, earlier: Sequence[str], url: str) -> str | None:
        """Mark a redirect's target as fetched and return None, or return why it is not followed.

        The reason is "" if the target has been fetched already. Only the start page's redirect may
        leave the portal, and the boundary moves with it.
        """
        if lead.is_start and not self.scope.is_denied(url):
            self.scope.move_to(address_of(url))
        elif lead.reason == SITEMAP:
            return ACTION if self.scope.may_act(url) else None
        elif refusal := self.scope.refusal(url) or ACTION * self.scope.may_act(url):
            if page_key(url) != lead.key or refusal != ACTION:
                return f"redirected to a link that is {refusal}"
        key = page_key(url)
        # A page may send us round, to set a cookie, and back to itself.
        if self.frontier.is_taken(key) and key not in map(page_key, earlier):
            return ""
        self.frontier.take(key)
        return None

    def learn(self, lead: Lead, page: Observation) -> None:
        """Take in a fetched page: judge what it gave, and offer its links to the frontier."""
        if lead.is_start:
            self._site_name, self._usual_robots = site_name(page), page.robots
        scores = PageScores(page, lead, self._vocabulary, self._wanted, self._site_name)
        self.scope.files.learn(page)
        is_new = self._novelty.is_new(lead, page) or lead.key in self._trials.with_values
        if lead.is_further and scores.names_a_class:
            is_new |= self._novelty.adds_to_its_list(page)
        self._aliases.learn(lead, page)
        self.sampler.learn(lead, page)
        list_key = self._lists.learn(lead, page)
        asks = Directives(lead, page, scores, self._usual_robots)
        gave = self._trials.report(lead, asks.sample)
        is_new, is_idle = is_new and gave, asks.is_tool or not gave
        has_yield = self._yield.is_raised_by(lead, page)
        productive = has_yield and is_new and scores.is_relevant and not is_idle
        self.finds += productive or (lead.is_record and is_new)
        features = features_of(lead, page, scores, self._vocabulary)
        self._focus.learn(lead, page, features | {"new": is_new, "idle": is_idle})
        self.frontier.report(lead, productive=productive, is_repeat=not is_new)
        if productive:
            self._credit_the_way(lead.parent)
        elif is_new:
            self._idle_pages[page.url] = lead
        shown = list(self._links_of(lead, page, is_new=is_new))
        links = [link for link in shown if not is_idle or asks.may_lead_on(link, self._lists)]
        if self._trials.is_view(lead):  # such as a history, which leads to old values
            links = [link for link in links if not varies_a_view(page, link)]
        if len(links) < len(shown):
            self._pass_over({link.url for link in shown} - {link.url for link in links})
        families = Families(page, list_key, scores.is_a_term, is_tool=asks.is_tool)
        self._follow_links(lead, page, scores, links, families)
        self._trials.after_pagers(list_key)
        self.frontier.review()
        if lead.is_start:
            for url in self._wanted.single_pages(page.url):
                if not (self.scope.refusal(url) or self.scope.may_act(url)):
                    self._offer(
                        Lead(url, page_key(url), TAUGHT, url, page.url, "", "a rule names it")
                    )
            self.sitemaps.begin(page.url, scores)

    def miss(self, lead: Lead, problem: str) -> None:
        """Record that a request gave no page, or one that was already read."""
        self._trials.report(lead, None, is_closed=ASKS_LOGIN in problem)
        if problem:
            self.scope.files.miss(lead.url, problem)
            self._focus.miss(lead)
            self.frontier.report(lead, productive=False)

    def reconsider(self) -> None:
        """Judge the links that were held back on what is known now. Call it when nothing waits."""
        self._trials.settle()
        for lead in self._vetting.settle():
            self._try(lead)

    def _links_of(self, lead: Lead, page: Observation, *, is_new: bool) -> Iterator[Link]:
        own_query = page.url.partition("?")[0] + "?"
        for link in page.links:
            is_reload = link.role == "refresh" and link.url.startswith(own_query)
            if not is_web(link.url) or (is_reload and not is_new):
                continue
            url = address_of(link.url)
            if link.role == "refresh" and self._is_start_redirect(lead, page, url):
                self.scope.move_to(url)
                self.frontier.offer(Lead(url, page_key(url), 1.0))
            else:
                yield link if url == link.url else link._replace(url=url)

    def _pass_over(self, urls: set[str]) -> None:
        for url in sorted(urls):
            if not self.scope.refusal(url):
                self._passed.setdefault(key := page_key(url), Lead(url, key, 0.0))

    def _follow_links(
        self, lead: Lead, page: Observation, scores: PageScores, links: list[Link], kin: Families
    ) -> None:
        keyed = [(link, page_key(link.url)) for link in links]
        new = {key for link, key in keyed if self._is_open(link, key, scores)}
        host = page_key(page.url).partition("?")[0].partition("/")[0]
        own = [pair for pair in keyed if pair[1] in new or pair[1].startswith(host)] if new else []
        shown = [each for each in PageLinks(page, own).links if each.key in new]
        found = [(x, each) for each in shown if (x := self._lead_for(each, scores, lead, page))]
        alike = Counter(looks for looks, _ in {(x.looks, x.key) for x, _ in found})
        for each, link in found:
            each.looks = each.looks if alike[each.looks] == 1 else None  # as with many a "Details"
            each.probe = None if self._is_asked_for(each) else kin.probe(link)
        for each in self._vetting.admit(lead, shown, found):
            self._try(each)

    def _is_asked_for(self, lead: Lead) -> bool:
        return lead.score == TAUGHT or self._was_read(lead.key) or self.scope.is_trusted(lead.url)

    def _try(self, lead: Lead) -> None:
        probe, lead.probe = lead.probe, None
        self.withheld.discard(lead.key)
        self._trials.offer(lead, probe)

    def _is_open(self, link: Link, key: str, scores: PageScores) -> bool:
        """Tell whether a link's page is on the portal and not yet fetched. Count it if refused."""
        if self.frontier.is_taken(key):
            return False
        if self.frontier.score_of(key) or not (refusal := self.scope.refusal(link.url)):
            return True
        self.frontier.take(key)
        self.refused[refusal] += 1
        sister = refusal == OUTSIDE and self.scope.sister_host(link.url)
        if sister and scores.score(link)[0] > MIN_RELEVANCE:
            self.sister_hosts[sister] += 1
        return False

    def _lead_for(
        self, shown: ShownLink, scores: PageScores, lead: Lead, page: Observation
    ) -> Lead | None:
        link, key = shown.link, shown.key
        score, reason = scores.score(link)
        if score <= self.frontier.score_of(key):
            return None
        if link.role == "link" and scores.is_translation(link.url):
            shown.link = link._replace(role="translation")
        looks = looks_of(link, key)
        is_row = not shown.span and len(shown.kin) >= MIN_LIST  # one that can be clicked
        is_section = not folder_shape(key) and shown.is_in_menu
        return Lead(
            link.url,
            key,
            score,
            _pattern(link, key, lead, page),
            page.url,
            link.text,
            reason,
            is_record=bool(looks) and (link.url in scores.main_links or is_row),
            is_further=link.role in ("next", "page"),
            looks=looks,
            kind=None if is_section else (shown.place.slot, top_folder(key)),
        )

    def _credit_the_way(self, url: str) -> None:
        """Credit the idle pages that led to a productive one, such as a category's page."""
        while idle := self._idle_pages.pop(url, None):
            self.frontier.credit(idle.pattern)
            url = idle.parent

    def _offer(self, lead: Lead) -> None:
        if lead.score < ALLOWED and self.scope.names_folder_of(lead.url):
            lead.score, lead.reason = ALLOWED, ALLOW
        self.withheld.discard(lead.key)
        if not (self.frontier.is_taken(lead.key) or self.frontier.score_of(lead.key)):
            self._vetting.expect(lead)
        self.sampler.meet(lead)
        if not self.sampler.leaves(lead):
            self.frontier.offer(lead)

    def _is_void(self, lead: Lead) -> bool:
        if self.scope.files.is_file(lead.url):
            return True
        return self._aliases.is_known(lead) or self.sampler.leaves(lead)

    def _is_start_redirect(self, lead: Lead, page: Observation, url: str) -> bool:
        return lead.is_start and len(page.spans) <= MAX_STUB_SPANS and not self.scope.is_denied(url)


def _pattern(link: Link, key: str, lead: Lead, page: Observation) -> object:
    """Return a link's `Lead.pattern`: as a rule, its folder and its slot in the template."""
    span = page.spans[link.span] if link.span >= 0 else None
    if lead.reason == "start" and span and (span.style & CHROME or link.menu):
        return key  # each entry of the start page's menus gets its own chance
    if link.role in ("next", "page"):
        return _NUMBERS.sub("", key)  # where one list ends says nothing of another
    # Filters combine without end, so all that stand in one place of the template count as one.
    return "?" if "?" in key else folder_of(link.url), span.slot if span else link.role
