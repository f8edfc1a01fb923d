"""What Scrapy's components need of a run, whether it walks a portal or asks search forms."""

import logging
import time
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ontocrawl.crawl.outcome import Outcome
from ontocrawl.errors import OntocrawlError
from ontocrawl.forms.learning import FormLearner
from ontocrawl.items import Entity, Relation
from ontocrawl.lessons import Subject
from ontocrawl.login import Login
from ontocrawl.navigation.frontier import Lead
from ontocrawl.navigation.scope import host_of
from ontocrawl.navigation.withheld import Withheld
from ontocrawl.ontology.crop import Crop
from ontocrawl.portals import Portal
from ontocrawl.sources import load_ontology
from ontocrawl.summary import Rendering
from ontocrawl.text.vocabulary import Vocabulary
from ontocrawl.workspace.curation import lessons_file
from ontocrawl.workspace.decisions import Decisions
from ontocrawl.workspace.form_lessons import KnownSource, remember
from ontocrawl.workspace.store import Validators, Visit

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Setup:
    """What the settings say to a run."""

    workspace: Path
    base_iri: str
    pipelines: str
    """The user's own, as a text that changes when they do."""
    modules: tuple[str, ...]
    """Those that hold them."""
    render: str
    requests_at_once: int

    def base_iri_for(self, url: str) -> str:
        return self.base_iri or f"urn:ontocrawl:{host_of(url)}:"


class Run(ABC):
    def __init__(self, portal: Portal, setup: Setup) -> None:
        self.portal, self._setup = portal, setup
        self.login, self.render = Login(portal), portal.render or setup.render
        self.rendering, self.withheld = Rendering(), Withheld()
        self.sitemaps: list[str] = []
        self.crop = Crop(load_ontology(portal.ontology, portal.known), portal.classes)
        for warning in self.crop.ontology.warnings:
            logger.warning(warning)
        self._vocabulary = Vocabulary(self.crop)
        self._decisions = Decisions(setup.workspace)
        lessons_file.follow(portal, self.crop, self._decisions)
        self.error: OntocrawlError | None = None
        self.interrupted = False
        self.entities: list[Entity] = []
        """The result, as the pipelines left it."""
        self.refused: Counter[str] = Counter()
        """How many links were not followed, by reason."""
        self._is_resumable = False
        self._deadline = time.monotonic() + 60 * portal.max_minutes

    def outcome(self) -> Outcome:
        outcome = Outcome(self.portal, self.error, self.interrupted, self.crop, self.entities)
        outcome.summary = list(self.report())
        return outcome

    def fail(self, error: OntocrawlError, *, resumable: bool = True) -> None:
        """No further page is fetched and no output is replaced. The first cause is the one told."""
        if not self.error:
            self.error, self._is_resumable = error, resumable

    def validators_for(self, lead: Lead, url: str) -> Validators | None:
        """Those of the stored page at an address, if a 304 would do for it."""
        return None

    def record_sitemap(self, lead: Lead, pages: list[str], sitemaps: list[str]) -> None:
        raise NotImplementedError("this run asks for no sitemap")

    def stop_waiting(self) -> None:  # noqa: B027
        """No request is under way any more."""

    def save(self) -> None:  # noqa: B027
        """Comes once the entities are finished, before the output is written."""

    def mark_delivered(self) -> None:  # noqa: B027
        """Comes last, if the crawl has written the output itself."""

    def _subject(self, url: str) -> Subject:
        return Subject(host_of(url), self.crop.ontology.identity)

    def _remember_forms(self, learner: FormLearner) -> None:
        stored = self.portal.as_stored()
        arguments = {name: stored[name] for name in ("ontology", "known", "allow", "deny", "trust")}
        sources = [KnownSource(url, arguments, asked) for url, asked in learner.interfaces.items()]
        remember(self._setup.workspace, self.crop.ontology.identity, learner.lessons, sources)

    @abstractmethod
    def has_next(self) -> bool: ...

    @abstractmethod
    def next_lead(self) -> Lead | None: ...

    @abstractmethod
    def covers(self, url: str) -> bool:
        """Whether an address may be requested at all."""

    @abstractmethod
    def follow_redirect(self, lead: Lead, earlier: Sequence[str], url: str) -> str | None:
        """None if it may be followed, and then its target counts as fetched; else the problem."""

    @abstractmethod
    def read_forms(self, lead: Lead, html: str, url: str, charset: str) -> None:
        """Comes before a page is recorded."""

    @abstractmethod
    def record(self, visit: Visit) -> None: ...

    @abstractmethod
    def conclude(self, *, interrupted: bool) -> list[Entity]:
        """Draft entities, or none if the run has failed."""

    @abstractmethod
    def classes_of(self, iri: str) -> Mapping[str, float]: ...

    @abstractmethod
    def relations_of(self, iri: str) -> list[Relation]: ...

    @abstractmethod
    def validated(self, entity: Entity) -> Entity | None:
        """The entity as reviews have left it; None if it was rejected, or merged into another."""

    @abstractmethod
    def close(self) -> None:
        """Comes once the output is written or has failed."""

    @abstractmethod
    def progress(self) -> str: ...

    @abstractmethod
    def report(self) -> Iterator[str]:
        """Its summary; nothing if it read no page."""
