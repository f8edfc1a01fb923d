"""A crawl's side of Scrapyd: take files out of the egg, and leave results where HTTP reaches them.

Scrapyd gives a job no exit status, and by default it serves only the folder of its logs.
"""

import json
import logging
import shutil
import tempfile
from collections.abc import MutableMapping
from contextlib import closing, suppress
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from scrapy.settings import BaseSettings

from ontocrawl import __version__
from ontocrawl.crawl.outcome import Outcome, write_json
from ontocrawl.errors import InputError, OntocrawlError
from ontocrawl.graph.gaps.model import Commands
from ontocrawl.inputs import in_project
from ontocrawl.nodes.shipping import MANIFEST, MIRROR, SHIPPED, walk
from ontocrawl.outputs import OutputFile, write_graph
from ontocrawl.portals import DEFAULT_CONFIG, FILES, Portal
from ontocrawl.workspace import decisions, form_lessons
from ontocrawl.workspace.store import StoreReader

DISPATCHED = "_dispatched"
"""The argument of a job whose workspace came in its egg, and goes back. Its value is the commands
that its summary is to suggest."""
logger = logging.getLogger(__name__)


class Job:
    def __init__(self, arguments: MutableMapping[str, Any], settings: BaseSettings) -> None:
        self._settings, self._log = settings, Path(settings["LOG_FILE"])
        self._named = Portal(arguments.get("url", ""), "", name=arguments.get("portal", ""))
        self._is_dispatched = DISPATCHED in arguments
        self._other_version = ""
        self.at_home: Commands | None = None
        if self._is_dispatched:
            with suppress(ValueError):  # another version may have sent it
                self.at_home = Commands.from_json(arguments[DISPATCHED])
            settings.set("ONTOCRAWL_WORKSPACE", tempfile.mkdtemp(prefix="ontocrawl-"), "cmdline")

    @property
    def _workspace(self) -> Path:
        return Path(self._settings["ONTOCRAWL_WORKSPACE"]).expanduser()

    def unpack(self, arguments: MutableMapping[str, Any]) -> None:
        """Copy the shipped files out of the egg, and point the arguments at them."""
        folder = self._workspace / "shipped" / self._log.parent.parent.name
        targets = []
        for name, source in walk(files(SHIPPED), ".") if find_spec(SHIPPED) else ():
            is_state = name.startswith("./state/")
            targets.append(self._workspace / source.name if is_state else folder / name)
            with OutputFile(targets[-1]).replacing() as file, source.open("rb") as content:
                shutil.copyfileobj(content, file)
        shipped = {target.name: target for target in targets}
        if MANIFEST in shipped:
            self._check(json.loads((folder / MANIFEST).read_bytes()), arguments.get("portal"))
        if "portal" in arguments and DEFAULT_CONFIG in shipped:
            if arguments.get("config", DEFAULT_CONFIG) == DEFAULT_CONFIG:
                arguments["config"] = str(folder / DEFAULT_CONFIG)
        for name in arguments.keys() & FILES:
            found = in_project(given := str(arguments[name]), folder / MIRROR)
            is_current = Path(found) in targets  # and not left by an earlier egg
            arguments[name] = found if is_current else str(shipped.get(given, given))

    def finish(self, outcome: Outcome | None, error: OntocrawlError | None) -> None:
        """Leave the results beside the log, the report last.

        `error` says why there is no outcome.
        """
        outcome = outcome or Outcome(self._named, error)
        try:
            if self._is_dispatched:
                self._leave_state()
            elif outcome.crop and not outcome.error:
                path, evidence = self._log.with_suffix(".ttl"), outcome.portal.evidence
                write_graph(path, outcome.entities, [outcome.crop], evidence=evidence)
        except OntocrawlError as failure:
            outcome.error = outcome.error or failure
        finally:
            if self._is_dispatched:
                shutil.rmtree(self._workspace, ignore_errors=True)
        if self._other_version and not self._is_dispatched:  # else the client says so
            outcome.summary = [*outcome.summary, self._other_version]
        write_json(self._log.with_suffix(".json"), outcome.report())

    def _check(self, manifest: dict[str, Any], portal: str | None) -> None:
        self._other_version = differing_versions("This node", __version__, manifest["version"])
        if self._other_version:
            logger.warning(self._other_version)
        problems = manifest["problems"]
        if portal is not None and (problem := problems.get(portal) or problems.get("*")):
            raise InputError(f"the portal {portal} was not deployed: {problem}")

    def _leave_state(self) -> None:
        for path in self._workspace.glob("*.sqlite"):
            with closing(StoreReader(path)) as store:
                store.copy_to(self._log.with_suffix(".sqlite"))
        for name, ending in (form_lessons.FILE_NAME, ".forms"), (decisions.FILE_NAME, ".decisions"):
            with suppress(FileNotFoundError):
                shutil.copy(self._workspace / name, self._log.with_suffix(ending))


def differing_versions(node: str, on_node: str, on_client: str) -> str:
    """Describe the difference between two versions, or return "" if they are the same."""
    if on_node == on_client:
        return ""
    return f"{node} runs ontocrawl {on_node}, and the job was sent by {on_client}"
