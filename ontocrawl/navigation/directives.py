"""What a page asks of crawlers, as evidence of what kind of page it is."""

from ontocrawl.navigation.frontier import Lead
from ontocrawl.navigation.lists import Lists
from ontocrawl.navigation.scores import ALLOW, MORE, TAUGHT, PageScores
from ontocrawl.navigation.verdicts import Sample
from ontocrawl.page.model import CHROME, Link, Observation
from ontocrawl.page.urls import page_key, path_of
from ontocrawl.page.views import view_shape


class Directives:
    """Reads one page's robots directives and canonical link."""

    def __init__(
        self, lead: Lead, page: Observation, scores: PageScores, usual: tuple[str, ...]
    ) -> None:
        """`usual` are the start page's directives. A page that only repeats them asks nothing."""
        self._lead, self._page, self._scores = lead, page, scores
        self._robots = () if page.robots == usual else page.robots
        self._shuns = bool(self._robots) and page.shuns_crawlers

    @property
    def sample(self) -> Sample:
        """The page and its directives, for judging the family of the link to it."""
        page = self._page
        is_copy = bool(page.canonical) and path_of(page.canonical) == path_of(self._lead.parent)
        is_marked = is_copy or "noindex" in self._robots
        return Sample(page, is_marked, self._shuns, self._scores.values)

    @property
    def is_tool(self) -> bool:
        """Whether the page is a program's own tool, such as a log, an editor or a list of changes.

        Programs keep crawlers out of such pages. A page that shows things, or that a trusted kind
        of link led to, is never one.
        """
        lead, scores = self._lead, self._scores
        if not self._shuns or any(x.role in ("frame", "refresh") for x in self._page.links):
            return False
        is_vouched = lead.reason in (MORE, ALLOW) or lead.score == TAUGHT or lead.is_record
        return not (is_vouched or scores.is_a_term(lead.text) or scores.has_things)

    def may_lead_on(self, link: Link, lists: Lists) -> bool:
        """Tell whether a link is worth following although its page gave nothing."""
        if self._shuns:
            span = self._page.spans[link.span] if 0 <= link.span < len(self._page.spans) else None
            return self.is_tool and bool(span and not span.style & CHROME) and "?" not in link.url
        is_row = self._lead.is_record or lists.row_for(self._lead).cells
        if view_shape(page_key(self._page.url), page_key(link.url)):
            return bool(is_row) and not lists.is_at(link.url)
        return "?" not in link.url and link.role != "next"
