"""Find a source's search forms."""

from collections.abc import Callable, Iterable

from ontocrawl.forms.added import may_add_conditions
from ontocrawl.forms.deepweb.blocks import lists_records
from ontocrawl.forms.deepweb.pages import FetchedPage, OpenForm, SourceError, Step
from ontocrawl.forms.deepweb.submission import EXPLORING, Fetch
from ontocrawl.forms.submitting import says_only_search
from ontocrawl.page.urls import address_of
from ontocrawl.text.text import plain

_MAX_FORM_PAGES = 3


class FormFinder:
    def __init__(self, url: str, *, may_run_scripts: bool) -> None:
        self._url, self._may_explore = url, may_run_scripts
        self.pages: list[FetchedPage] = []
        """Those on which forms were looked for."""
        self.requests = 0
        self.why_no_form = "it shows no search form"
        self.trouble = ""
        """Why its forms may offer more than was found."""

    @property
    def forms(self) -> list[OpenForm]:
        return [OpenForm(page, x) for page in self.pages for x in page.schemas if x.is_search]

    @property
    def may_have_more(self) -> bool:
        return self._may_explore and any(may_add_conditions(page.html) for page in self.pages)

    def find(self, names_class: Callable[[str], bool]) -> Step[list[OpenForm]]:
        """Find the forms on the start page, and on pages that its links call a search.

        Where there are none, a link that is named after the class may lead to its list.
        """
        start = yield from self._get(Fetch(self._url))
        if not start.observation:
            raise SourceError(f"cannot read it: {start.problem}")
        self.pages = [start]
        links = [link for link in start.observation.links if link.role != "act"]
        searches = [link for link in links if says_only_search(link.text) and "?" not in link.url]
        searches.sort(key=lambda link: "advanc" not in plain(link.text))
        yield from self._visit(link.url for link in searches)
        if not (self.forms or lists_records(start.observation)):
            yield from self._visit(link.url for link in links if names_class(link.text))
        return self.forms

    def explore(self) -> Step[list[OpenForm]]:
        """Run the pages' scripts, and return the forms with what those add to them."""
        for number, page in enumerate(self.pages if self._may_explore else ()):
            if page.observation and may_add_conditions(page.html):
                fetch = Fetch(page.observation.url, self._url, reason=EXPLORING)
                explored = yield from self._get(fetch)
                if explored.schemas:
                    self.pages[number] = page._replace(schemas=explored.schemas)
                elif explored.problem:
                    self.trouble = f"its form may need scripts, but {explored.problem}"
        self._may_explore = False
        return self.forms

    def explained(self, cause: str) -> SourceError:
        return SourceError(f"{cause}; {self.trouble}" if self.trouble else cause)

    def _visit(self, urls: Iterable[str]) -> Step[None]:
        known = [page.observation.url for page in self.pages if page.observation]
        new = [url for url in dict.fromkeys(map(address_of, urls)) if url not in known]
        for url in new[:_MAX_FORM_PAGES]:
            if (page := (yield from self._get(Fetch(url, known[0])))).observation:
                self.pages.append(page)

    def _get(self, fetch: Fetch) -> Step[FetchedPage]:
        self.requests += 1
        return (yield fetch)
