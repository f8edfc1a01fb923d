"""One portal's crawl on a node, from packing its state to taking the new one home."""

import json
import threading
import time
import uuid
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ontocrawl import __version__
from ontocrawl.crawl.fallback import fall_back
from ontocrawl.crawl.inputs import Setup
from ontocrawl.crawl.outcome import Outcome
from ontocrawl.errors import OntocrawlError, error_for
from ontocrawl.lessons import Subject
from ontocrawl.navigation.scope import host_of
from ontocrawl.nodes.client import NodeError, ScrapydNode
from ontocrawl.nodes.egg import write_egg
from ontocrawl.nodes.job import DISPATCHED, differing_versions
from ontocrawl.nodes.shipping import shipment
from ontocrawl.ontology.crop import Crop
from ontocrawl.portals import Portal
from ontocrawl.sources import load_ontology
from ontocrawl.workspace import decisions, form_lessons
from ontocrawl.workspace.curation import lessons_file
from ontocrawl.workspace.curation.portal import StoredPortal
from ontocrawl.workspace.decisions import Decisions
from ontocrawl.workspace.lessons_format import write_lessons
from ontocrawl.workspace.writing import PortalStore

POLL_SECONDS = 1


class JobDiedError(OntocrawlError):
    """A job was killed or crashed, on a node that still answers."""


class RemoteCrawl:
    """A portal's crawl on a node.

    It holds the portal's lock until closed, as a local crawl does.
    """

    def __init__(self, portal: Portal, setup: Setup, settings: Mapping[str, object]) -> None:
        self._portal, self._setup, self._settings = portal, setup, settings
        self._crop = Crop(load_ontology(portal.ontology, portal.known), portal.classes)
        self._decisions = Decisions(setup.workspace)
        self._subject = Subject(host_of(portal.url), self._crop.ontology.identity)
        lessons_file.follow(portal, self._crop, self._decisions)
        self._store = PortalStore(setup.workspace, portal.key, portal.name)
        # Scrapyd keeps only a project's last few logs, and results lie among them.
        self._project = f"ontocrawl-{self._store.path.stem}"

    def close(self) -> None:
        self._store.close()

    def run_on(self, node: ScrapydNode, stop: threading.Event) -> Outcome:
        """Run the crawl on a node. After a NodeError it may be tried on another."""
        job = uuid.uuid4().hex
        with TemporaryDirectory(prefix="ontocrawl-") as name:
            folder = Path(name)
            node.add_version(self._project, job, self._pack(folder))
            try:
                arguments = {"spider": "portal", "portal": self._portal.name}
                arguments[DISPATCHED] = self._setup.commands_for(self._portal).as_json()
                arguments |= {"project": self._project, "_version": job, "jobid": job}
                node.schedule(arguments, self._settings.items())
                self._wait(node, job, stop)
                return self._bring_home(node, job, folder)
            finally:
                with suppress(NodeError):
                    node.cancel(self._project, job)
                    node.remove_version(self._project, job)

    def _pack(self, folder: Path) -> Path:
        subject = self._subject
        lessons, state, egg = folder / "lessons.toml", folder / "state.sqlite", folder / "job.egg"
        lessons.write_text(write_lessons({subject: self._decisions.lessons(subject)}), "utf-8")
        self._store.copy_to(state)
        portal = replace(self._portal, lessons=str(lessons))
        mark = self._store.mark
        files = {self._store.path.name: state} | ({mark.name: mark} if mark.exists() else {})
        write_egg(
            egg,
            shipment([portal], ()),
            self._setup.modules,
            state=files,
            settings=self._setup.settings_module,
        )
        return egg

    def _wait(self, node: ScrapydNode, job: str, stop: threading.Event) -> None:
        is_cancelled = False
        while (state := node.state_of(self._project, job)) != "finished":
            if state is None and is_cancelled:
                raise OntocrawlError("interrupted before its crawl began")
            if state is None:
                raise NodeError(f"the node {node.name} has lost the job")
            if stop.is_set() and not is_cancelled:
                node.cancel(self._project, job)
                is_cancelled = True
            time.sleep(POLL_SECONDS)

    def _bring_home(self, node: ScrapydNode, job: str, folder: Path) -> Outcome:
        def fetched(extension: str, name: str) -> Path | None:
            return (
                folder / name
                if node.fetch(self._project, f"{job}.{extension}", folder / name)
                else None
            )

        if not (file := fetched("json", "report.json")):
            log = fetched("log", "job.log")
            last = (
                log.read_text("utf-8", "replace").strip().rpartition("\n")[2][-300:] if log else ""
            )
            raise JobDiedError(
                f"the job on {node.name} left no report; its log ends: {last or '(no log)'}"
            )
        report: dict[str, Any] = json.loads(file.read_bytes())
        other_version = differing_versions(f"The node {node.name}", report["version"], __version__)
        if not (state := fetched("sqlite", "new.sqlite")) and not report["error"]:
            raise NodeError(f"the node {node.name} has lost the job's workspace")
        if state:
            try:
                self._store.replace_with(state, self._portal.as_stored())
            except OntocrawlError as failure:
                raise NodeError(other_version) if other_version else failure from None
        if fetched("decisions", decisions.FILE_NAME):
            self._take_advice(folder, node)
        if fetched("forms", form_lessons.FILE_NAME):
            self._take_forms(folder)
        where = other_version or f"on {node.name}"
        error = report["error"] and error_for(report["exit_code"], f"{report['error']} ({where})")
        outcome = Outcome(self._portal, error, report["status"] == "interrupted", self._crop)
        outcome.summary, outcome.figures = report["summary"], report["figures"]
        outcome.summary += [other_version] if other_version else []
        if error:
            fall_back(outcome, self._setup)
        elif self._store.graph_info():
            outcome.entities = StoredPortal(self._store.path, self._decisions).written()
        return outcome

    def _take_advice(self, folder: Path, node: ScrapydNode) -> None:
        """Store a job's advice, so that review shows the same graph and no crawl asks again."""
        held = self._decisions.lessons(self._subject)
        decided, known = {x.question for x in held if not x.by}, {x.content for x in held}
        advised = (each for each in Decisions(folder).lessons(self._subject) if each.by)
        if news := [x for x in advised if x.content not in known and x.question not in decided]:
            self._decisions.add(self._subject, f"Advice of {news[0].by}, on {node.name}", news)

    def _take_forms(self, folder: Path) -> None:
        ontology, here = self._crop.ontology.identity, self._portal.as_stored()
        sources = [
            source._replace(arguments={name: here[name] for name in source.arguments})
            for source in form_lessons.known_sources(folder).get(ontology, ())
        ]
        lessons = form_lessons.recall(folder, ontology).items()
        form_lessons.remember(self._setup.workspace, ontology, lessons, sources)
