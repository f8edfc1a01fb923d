"""A portal whose crawl could not even begin takes part with its last good graph."""

from contextlib import closing, suppress

from ontocrawl.base_run import Setup
from ontocrawl.curation.portal import StoredPortal
from ontocrawl.errors import OntocrawlError
from ontocrawl.outcome import Outcome
from ontocrawl.portals import Portal, stored_portal
from ontocrawl.workspace.decisions import Decisions
from ontocrawl.workspace.store import StoreReader, store_name

_SHAPING = ("ontology", "classes", "allow", "deny", "forms")


def failed_outcome(portal: Portal, cause: OntocrawlError, setup: Setup) -> Outcome:
    error = type(cause)(f"{portal.name or portal.url}: {cause}")
    path = setup.workspace / f"{store_name(portal.key)}.sqlite"
    if not path.exists():
        return Outcome(portal, error)
    with suppress(OntocrawlError):
        with closing(StoreReader(path)) as store:
            if not (store.kept_crawl() and store.graph_info()):
                return Outcome(portal, error)
        stored, asked = (
            StoredPortal(path, Decisions(setup.workspace)),
            stored_portal(portal.as_stored()),
        )
        is_alike = all(getattr(stored.portal, name) == getattr(asked, name) for name in _SHAPING)
        if is_alike and stored.crawl.pipelines == setup.pipelines:
            return Outcome(portal, error, crop=stored.crop, entities=stored.written())
    return Outcome(portal, error, lost_earlier_graph=True)
