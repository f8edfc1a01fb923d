"""What Scrapy's components need of a run, whether it walks a portal or asks search forms."""

import logging
import re
import time
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from ontocrawl.errors import INTERRUPTED, InputError, OntocrawlError
from ontocrawl.forms.learning import FormLearner
from ontocrawl.items import Entity, Relation
from ontocrawl.lessons.model import Subject
from ontocrawl.matching.vocabulary import Vocabulary
from ontocrawl.navigation.frontier import Lead
from ontocrawl.navigation.scope import host_of
from ontocrawl.ontology.crop import Crop
from ontocrawl.portals import Portal
from ontocrawl.sources import load_lessons, load_ontology
from ontocrawl.workspace.decisions import Decisions
from ontocrawl.workspace.form_lessons import KnownSource, remember
from ontocrawl.workspace.store import Visit

logger = logging.getLogger(__name__)
_BASE_IRI = re.compile(r"[A-Za-z][\w+.-]*:[^\s<>\"{}|\\^`]*[/#:]")


class Run(ABC):
    def __init__(self, portal: Portal, workspace: Path, base_iri: str) -> None:
        if base_iri and not _BASE_IRI.fullmatch(base_iri):
            raise InputError(
                f"ONTOCRAWL_BASE_IRI must be an IRI ending in / # or :, not {base_iri}"
            )
        self.portal, self._workspace, self._own_base_iri = portal, workspace, base_iri
        self.crop = Crop(load_ontology(portal.ontology, portal.known), portal.classes)
        for warning in self.crop.ontology.warnings:
            logger.warning(warning)
        self._vocabulary = Vocabulary(self.crop)
        self._decisions = Decisions(workspace)
        self._follow_lessons_file()
        self.error: OntocrawlError | None = None
        self.interrupted = False
        self.entities: list[Entity] = []
        """The result; if a portal's crawl failed, that of the last one that did not."""
        self.refused: Counter[str] = Counter()
        """How many links were not followed, by reason."""
        self._is_resumable = False
        self._deadline = time.monotonic() + 60 * portal.max_minutes

    @property
    def exit_code(self) -> int:
        return INTERRUPTED if self.interrupted else self.error.exit_code if self.error else 0

    def fail(self, error: OntocrawlError, *, resumable: bool = True) -> None:
        """No further page is fetched and no output is replaced. The first cause is the one told."""
        if not self.error:
            self.error, self._is_resumable = error, resumable

    def _base_iri_for(self, url: str) -> str:
        return self._own_base_iri or f"urn:ontocrawl:{host_of(url)}:"

    def _subject(self, url: str) -> Subject:
        return Subject(host_of(url), self.crop.ontology.identity)

    def _follow_lessons_file(self) -> None:
        portal = self.portal
        if not portal.lessons:
            return
        path = Path(portal.lessons).expanduser()
        content = load_lessons(path)
        subjects = set(map(self._subject, (portal.url, *portal.more_urls)))
        for subject in sorted(subjects):
            self._decisions.follow(path.name, subject, content.get(subject, []))
        # One file may serve many portals, but a site's lessons must not be lost on the quiet.
        for host, ontology in content.keys() - subjects:
            if subjects.isdisjoint(content) and any(host == each.host for each in subjects):
                logger.warning(
                    "%s has lessons for %s only with the ontology %s", path, host, ontology
                )

    def _remember_forms(self, learner: FormLearner) -> None:
        stored = self.portal.as_stored()
        arguments = {name: stored[name] for name in ("ontology", "known", "allow", "deny")}
        sources = [KnownSource(url, arguments, asked) for url, asked in learner.interfaces.items()]
        remember(self._workspace, self.crop.ontology.identity, learner.lessons, sources)

    @abstractmethod
    def has_next(self) -> bool: ...

    @abstractmethod
    def next_lead(self) -> Lead | None: ...

    @abstractmethod
    def covers(self, url: str) -> bool:
        """Whether an address may be requested at all."""

    @abstractmethod
    def refuse_redirect(self, lead: Lead, earlier: Sequence[str], url: str) -> str | None:
        """Why not to follow a redirect, if so."""

    @abstractmethod
    def read_forms(self, lead: Lead, html: str, url: str, charset: str) -> None:
        """Comes before a page is recorded."""

    @abstractmethod
    def record(self, visit: Visit, *, is_passing: bool = False) -> None: ...

    @abstractmethod
    def conclude(self, *, interrupted: bool) -> list[Entity]:
        """Draft entities, or none if the run has failed."""

    @abstractmethod
    def classes_of(self, iri: str) -> dict[str, float]: ...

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
