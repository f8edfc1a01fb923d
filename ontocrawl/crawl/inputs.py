"""What a crawl or a search starts from: its arguments, its settings and its ontology."""

import logging
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ontocrawl.crawl.endpoint import Endpoint
from ontocrawl.forms.learning import FormLearner
from ontocrawl.graph.gaps.model import Commands
from ontocrawl.graph.gates import Gates
from ontocrawl.hints import Launch, commands_for
from ontocrawl.lessons import Lesson, Subject
from ontocrawl.login import Login
from ontocrawl.mapping.rules import CheckedRule
from ontocrawl.navigation.scope import host_of
from ontocrawl.ontology.crop import Crop
from ontocrawl.portals import Portal
from ontocrawl.saved import open_saved
from ontocrawl.sources import load_ontology
from ontocrawl.text.vocabulary import Vocabulary
from ontocrawl.workspace.curation import lessons_file
from ontocrawl.workspace.decisions import Decisions
from ontocrawl.workspace.form_lessons import KnownSource, remember

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Setup:
    """What the settings say."""

    workspace: Path
    base_iri: str
    pipelines: str
    """The user's own pipelines, as a text that changes when they do."""
    modules: tuple[str, ...]
    """The modules that hold those pipelines."""
    settings_module: str
    """The settings module of the user's Scrapy project, if there is one."""
    render: str
    requests_at_once: int
    advisor: str
    advisor_model: str
    advisor_timeout: float
    output: str = ""
    given: tuple[str, ...] = ()
    spider: str = ""
    """For the commands that the summary suggests: where the graph goes, the settings from the
    command line, and the spider if `scrapy crawl` runs it."""
    at_home: Commands | None = None
    """On a node, the commands to suggest on the machine that sent the job."""

    def commands_for(self, portal: Portal, stopped_by: str = "") -> Commands:
        launch = Launch(self.workspace, self.output, self.given, self.spider)
        here = commands_for(portal, launch, stopped_by)
        return replace(self.at_home, budget=here.budget) if self.at_home else here

    def base_iri_for(self, url: str) -> str:
        return self.base_iri or f"urn:ontocrawl:{host_of(url)}:"


class Inputs:
    """A crawl's login, saved pages, ontology, gates and lessons. A bad one raises InputError."""

    def __init__(self, portal: Portal, setup: Setup) -> None:
        self.portal, self.setup = portal, setup
        self.login, self.render = Login(portal), portal.render or setup.render
        self.saved = open_saved(portal.saved, portal.url) if portal.saved else None
        self.crop = Crop(load_ontology(portal.ontology, portal.known), portal.classes)
        for warning in self.crop.ontology.warnings:
            logger.warning(warning)
        self.vocabulary = Vocabulary(self.crop)
        self.gates = Gates(dict(portal.expect), portal.shapes, self.crop)
        url, model = portal.advisor or setup.advisor, portal.advisor_model or setup.advisor_model
        self.advisor = (
            Endpoint(url, model, setup.advisor_timeout) if url not in ("", "off") else None
        )
        self._decisions = Decisions(setup.workspace)
        lessons_file.follow(portal, self.crop, self._decisions)
        for lesson in (each for each in self.lessons_about(portal.url) if each.topic == "rule"):
            CheckedRule(lesson, self.vocabulary)  # the ontology may have changed under it
        self._deadline = time.monotonic() + 60 * portal.max_minutes

    def lessons_about(self, url: str) -> list[Lesson]:
        """Return the lessons that stand now for a site. Some may be added while a crawl runs."""
        return self._decisions.lessons(self._subject(url))

    def learn(self, url: str, summary: str, lessons: Sequence[Lesson]) -> None:
        self._decisions.add(self._subject(url), summary, lessons)

    def _subject(self, url: str) -> Subject:
        return Subject(host_of(url), self.crop.ontology.identity)

    def seconds_left(self) -> float:
        return self._deadline - time.monotonic()

    def spent_budget(self, requests: int) -> str:
        """Say which budget is spent after so many requests, or return "" if none is."""
        if requests >= self.portal.max_pages:
            return f"max_pages={self.portal.max_pages} was reached"
        if self.seconds_left() < 0:
            return f"max_minutes={self.portal.max_minutes:g} was reached"
        return ""

    def remember_forms(self, learner: FormLearner) -> None:
        stored = self.portal.as_stored()
        arguments = {name: stored[name] for name in ("ontology", "known", "allow", "deny", "trust")}
        sources = [KnownSource(url, arguments, asked) for url, asked in learner.interfaces.items()]
        remember(self.setup.workspace, self.crop.ontology.identity, learner.lessons, sources)
