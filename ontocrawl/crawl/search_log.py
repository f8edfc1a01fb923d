"""One source's search in the workspace, stored like a crawl: it resumes, explains and is taught."""

import logging
from dataclasses import replace

from ontocrawl.crawl.collapse import size_of
from ontocrawl.crawl.digests import Digests
from ontocrawl.crawl.inputs import Inputs
from ontocrawl.errors import BusyError
from ontocrawl.forms.deepweb.pages import FetchedPage
from ontocrawl.forms.deepweb.results import Reader
from ontocrawl.forms.deepweb.session import Haul
from ontocrawl.forms.deepweb.submission import Fetch
from ontocrawl.graph.stages import Draft
from ontocrawl.items import Entity
from ontocrawl.workspace.locating import SEARCHES
from ontocrawl.workspace.store import GraphInfo, GraphKind, Visit
from ontocrawl.workspace.writing import PortalStore

logger = logging.getLogger(__name__)


class SearchLog:
    """The store of one source's latest search."""

    def __init__(self, inputs: Inputs, url: str) -> None:
        self._portal = portal = replace(inputs.portal, url=url, more_urls=())
        self._digests, setup = Digests.of(inputs), inputs.setup
        self._store = store = PortalStore(setup.workspace / SEARCHES, portal.key)
        asked = f"{self._digests.inputs} {portal.query}"
        unfinished = None if portal.fresh else store.unfinished_crawl(asked)
        earlier = store.visits(unfinished, with_pages=False) if unfinished else ()
        self._read = {
            (visit.lead.url, visit.lead.text): visit.number
            for visit in earlier
            if not visit.problem
        }
        described = portal.as_stored(), setup.base_iri_for(url), setup.pipelines
        self._crawl = store.begin_crawl(unfinished, asked, *described)

    @classmethod
    def unless_busy(cls, inputs: Inputs, url: str) -> "SearchLog | None":
        try:
            return cls(inputs, url)
        except BusyError:
            logger.warning("Another search of %s is running, so this one is not stored", url)
            return None

    def recall(self, fetch: Fetch) -> FetchedPage | None:
        """Return the page that the interrupted search got for a request, if any."""
        if not (number := self._read.get((fetch.url, fetch.asked))):
            return None
        return FetchedPage(self._store.observation(number), html=self._store.html(number))

    def add(self, visit: Visit) -> None:
        self._store.add_visit(self._crawl, visit)

    def save(self, haul: Haul, reader: Reader, draft: Draft, answers: list[Entity]) -> None:
        """Store the results, even after a failure, since a lesson about them may mend that."""
        digests, found = self._digests, list(draft.found.by_iri.values())
        made_by = digests.aim, digests.recipe, digests.reader, self._portal.reading(draft.lessons)
        pages = [(reader.cls, page) for page in haul.answers or haul.sample]
        pages += [("", page) for page in haul.details]
        graphs: dict[GraphKind, list[Entity]] = {"found": found, "written": answers}
        if pages:
            info = GraphInfo(self._crawl, *made_by, *size_of(found))
            self._store.save_graph(info, graphs, [], pages)
            self._store.mark.unlink()

    def close(self, ending: str, reader: Reader) -> None:
        """Close the store. With no `ending`, the same search can resume from here."""
        try:
            if ending:
                report = {"search": {"class": reader.cls, "columns": reader.adopted}}
                self._store.end_crawl(self._crawl, ending, report)
        finally:
            self._store.close()
