"""A portal whose crawl has failed takes part with its last good graph."""

from contextlib import closing, suppress

from ontocrawl.crawl.inputs import Setup
from ontocrawl.crawl.outcome import Outcome
from ontocrawl.errors import OntocrawlError
from ontocrawl.portals import Portal, stored_portal
from ontocrawl.workspace.curation.portal import StoredPortal
from ontocrawl.workspace.decisions import Decisions
from ontocrawl.workspace.locating import store_of
from ontocrawl.workspace.store import StoreReader

_SHAPING = ("ontology", "classes", "allow", "deny", "forms")


def failed_outcome(portal: Portal, cause: OntocrawlError, setup: Setup) -> Outcome:
    """Return the outcome of a crawl that could not even begin."""
    outcome = Outcome(portal, type(cause)(f"{portal.name or portal.url}: {cause}"))
    fall_back(outcome, setup)
    return outcome


def fall_back(outcome: Outcome, setup: Setup, recipe: str = "") -> None:
    """Give a failed outcome the last good graph, if that was made alike, less later rejections.

    Without a recipe, as when the ontology cannot be read, the arguments must tell.
    """
    portal = outcome.portal
    path = store_of(portal, setup.workspace)
    outcome.entities, outcome.lost_earlier_graph = [], path.exists()
    with suppress(OntocrawlError):
        with closing(StoreReader(path)) as store:
            if not (info := store.kept_crawl() and store.graph_info()):
                outcome.lost_earlier_graph = False
                return
        stored = StoredPortal(path, Decisions(setup.workspace), portal.ontology if recipe else "")
        if info.recipe == recipe if recipe else _was_asked_alike(stored, portal, setup):
            outcome.crop, outcome.entities = stored.crop, stored.written()
            outcome.lost_earlier_graph = False


def _was_asked_alike(stored: StoredPortal, portal: Portal, setup: Setup) -> bool:
    asked, made = stored_portal(portal.as_stored()), stored.crawl
    return (made.base_iri, made.pipelines) == (
        setup.base_iri_for(portal.url),
        setup.pipelines,
    ) and all(getattr(stored.portal, name) == getattr(asked, name) for name in _SHAPING)
