"""How a portal's crawl went, for the caller and for monitoring."""

import json
from dataclasses import dataclass, field
from io import BytesIO
from pathlib import Path
from typing import Any

from rdflib import Graph

from ontocrawl import __version__
from ontocrawl.errors import INTERRUPTED, OntocrawlError
from ontocrawl.graph.rdf import prefixes_of
from ontocrawl.graph.writers import write_entities
from ontocrawl.items import Entity
from ontocrawl.ontology.crop import Crop
from ontocrawl.outputs import OutputFile
from ontocrawl.portals import Portal
from ontocrawl.workspace.database import now
from ontocrawl.workspace.locating import store_of, undelivered_mark


@dataclass
class Outcome:
    portal: Portal
    error: OntocrawlError | None = None
    interrupted: bool = False
    crop: Crop | None = None
    entities: list[Entity] = field(default_factory=list)
    """The graph's entities; if the crawl failed, those of the last good one."""
    lost_earlier_graph: bool = False
    """Whether it failed, and has an earlier graph that cannot stand in."""
    summary: list[str] = field(default_factory=list)
    figures: dict[str, Any] = field(default_factory=dict)

    @property
    def exit_code(self) -> int:
        return INTERRUPTED if self.interrupted else self.error.exit_code if self.error else 0

    def graph(self) -> Graph:
        """Return the entities as RDF, with the declarations of their classes and properties."""
        graph, crops = Graph(bind_namespaces="none"), [self.crop] if self.crop else []
        write_entities(file := BytesIO(), "nt", self.entities, crops, evidence=self.portal.evidence)
        for prefix, namespace in prefixes_of(crops).items():
            graph.bind(prefix, namespace)
        return graph.parse(data=file.getvalue(), format="nt")

    def report(self) -> dict[str, Any]:
        return {
            "portal": self.portal.name,
            "url": self.portal.url,
            "status": "interrupted" if self.interrupted else "failed" if self.error else "ok",
            "exit_code": self.exit_code,
            "error": self.error and str(self.error),
            "ended": now(),
            "version": __version__,
            "lost_earlier_graph": self.lost_earlier_graph,
            "figures": self.figures,
            "summary": self.summary,
        }

    def write_report(self, workspace: Path) -> None:
        name = store_of(self.portal, workspace).stem
        write_json(workspace / "reports" / f"{name}.json", self.report())

    def mark_delivered(self, workspace: Path) -> None:
        """Record that the graph has reached the output, so that the next diff starts from it."""
        if not self.exit_code:
            undelivered_mark(store_of(self.portal, workspace)).unlink(missing_ok=True)


def write_json(path: Path, data: object) -> None:
    with OutputFile(path).replacing() as file:
        file.write(json.dumps(data, indent=2).encode() + b"\n")
