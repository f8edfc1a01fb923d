"""All the portals of a workspace, and their one graph."""

from contextlib import closing, suppress
from pathlib import Path

from ontocrawl.errors import EmptyResultError, InputError
from ontocrawl.graph.merging import join_portals
from ontocrawl.items import Entity
from ontocrawl.lessons import Subject
from ontocrawl.ontology.crop import Crop
from ontocrawl.workspace.curation.portal import StoredPortal
from ontocrawl.workspace.decisions import Decisions
from ontocrawl.workspace.locating import SEARCHES, store_of
from ontocrawl.workspace.store import StoreReader


class Workspace:
    def __init__(self, folder: Path | str = ".ontocrawl", ontology: str = "") -> None:
        """`ontology` stands in for the one that the crawls used."""
        self.folder, self._ontology = Path(folder).expanduser(), ontology
        self.decisions = Decisions(self.folder)
        self._portals: dict[Path, StoredPortal] = {}

    def portals(self, wanted: str = "") -> list[StoredPortal]:
        """Return the portals that fit `wanted`: a name in `portals.toml`, or a part of a start URL.

        A search counts only where no crawl fits, so that it never mixes with the portals' graph.
        """
        stored = filter(None, map(self._open, sorted(self.folder.glob("*.sqlite"))))
        found = [
            x for x in stored if not x.portal.name or x.path == store_of(x.portal, self.folder)
        ]
        if not wanted:
            return found
        named = [each for each in found if wanted in (each.portal.name, each.id)]
        if chosen := named or [each for each in found if wanted in each.portal.url]:
            return chosen
        searches = self._searches()
        named = [each for each in searches if wanted in (each.name, each.id)]
        if chosen := named or [x for x in searches if wanted in x.name or wanted in x.portal.url]:
            return chosen
        names = ", ".join(each.name for each in (*found, *searches)) or "none"
        raise InputError(f"{self.folder} has no portal {wanted!r}; there are: {names}")

    def crawled(self, wanted: str = "") -> list[StoredPortal]:
        """Return the portals that fit, or with no crawl the searches. Raise InputError if none."""
        if not (self.portals() or self._searches()):
            raise InputError(f"{self.folder} holds no crawl; name the workspace with --workspace")
        return self.portals(wanted) or self._searches()

    def crops(self) -> dict[Subject, Crop]:
        """Return the crop of everything here that lessons can be about."""
        found = {}
        for portal in (*self.portals(), *self._searches()):
            with suppress(InputError):  # its ontology may have moved
                found[portal.subject] = portal.crop
        return found

    def graph(
        self, wanted: str = "", *, accepted_only: bool = False, checks_gates: bool = False
    ) -> tuple[list[Entity], list[Crop]]:
        """Return the portals' merged graph and their crops.

        With `checks_gates`, raise GateError if a portal's whole graph fails its counts or shapes.
        """
        portals = self.crawled(wanted)
        crops = [portal.crop for portal in portals]
        graphs = [portal.graph(accepted_only=accepted_only) for portal in portals]
        if not any(graphs):
            cause = "nothing has been accepted yet" if accepted_only else "no entity was found"
            raise EmptyResultError(f"the graph would be empty: {cause} (see ontocrawl review)")
        if checks_gates and not accepted_only:
            for portal, graph in zip(portals, graphs, strict=True):
                portal.check_gates(graph)
        return join_portals(graphs, crops).entities, crops

    def _searches(self) -> list[StoredPortal]:
        stored = map(self._open, sorted((self.folder / SEARCHES).glob("*.sqlite")))
        return [each for each in stored if each and each.is_search]

    def _open(self, path: Path) -> StoredPortal | None:
        if not (known := self._portals.get(path)) or not known.is_current():
            with closing(StoreReader(path)) as store:
                if not store.kept_crawl():
                    return None
            self._portals[path] = StoredPortal(path, self.decisions, self._ontology)
        return self._portals[path]
