"""A crawl's side of Scrapyd: take files out of the egg, and leave results where HTTP reaches them.

Scrapyd gives a job no exit status, and by default it serves only the folder of its logs.
"""

import shutil
import tempfile
from collections.abc import MutableMapping
from contextlib import closing, suppress
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path

from scrapy.settings import BaseSettings

from ontocrawl.crawl.outcome import Outcome, write_json
from ontocrawl.errors import OntocrawlError
from ontocrawl.nodes.egg import SHIPPED, walk
from ontocrawl.outputs import OutputFile, write_graph
from ontocrawl.portals import DEFAULT_CONFIG, FILES, Portal
from ontocrawl.workspace import form_lessons
from ontocrawl.workspace.store import StoreReader

DISPATCHED = "_dispatched"
"""The argument of a job whose workspace came in its egg, and goes back."""


class Job:
    def __init__(self, arguments: MutableMapping[str, str], settings: BaseSettings) -> None:
        self._arguments, self._log = arguments, Path(settings["LOG_FILE"])
        self._is_dispatched = DISPATCHED in arguments
        if self._is_dispatched:
            settings.set("ONTOCRAWL_WORKSPACE", tempfile.mkdtemp(prefix="ontocrawl-"), "cmdline")
        self._workspace = Path(settings["ONTOCRAWL_WORKSPACE"]).expanduser()

    def unpack(self) -> None:
        """Also points the arguments at the files that came in the egg."""
        arguments, folder = self._arguments, self._workspace / "shipped"
        shipped: dict[str, Path] = {}
        for name, source in walk(files(SHIPPED), ".") if find_spec(SHIPPED) else ():
            is_state = name.startswith("./state/")
            shipped[source.name] = self._workspace / source.name if is_state else folder / name
            with OutputFile(shipped[source.name]).replacing() as file, source.open("rb") as content:
                shutil.copyfileobj(content, file)
        if "portal" in arguments and DEFAULT_CONFIG in shipped:
            arguments.setdefault("config", str(shipped[DEFAULT_CONFIG]))
        for name in arguments.keys() & FILES:
            arguments[name] = str(shipped.get(arguments[name], arguments[name]))

    def finish(self, outcome: Outcome | None, error: OntocrawlError | None) -> None:
        """`error` is why there is no outcome. The report comes last, once the rest is there."""
        named = Portal(self._arguments.get("url", ""), "", name=self._arguments.get("portal", ""))
        outcome = outcome or Outcome(named, error)
        try:
            if self._is_dispatched:
                self._leave_state()
            elif outcome.crop and not outcome.error:
                write_graph(self._log.with_suffix(".ttl"), outcome.entities, [outcome.crop])
        except OntocrawlError as failure:
            outcome.error = outcome.error or failure
        finally:
            if self._is_dispatched:
                shutil.rmtree(self._workspace, ignore_errors=True)
        write_json(self._log.with_suffix(".json"), outcome.report())

    def _leave_state(self) -> None:
        for path in self._workspace.glob("*.sqlite"):
            with closing(StoreReader(path)) as store:
                store.copy_to(self._log.with_suffix(".sqlite"))
        with suppress(FileNotFoundError):
            shutil.copy(self._workspace / form_lessons.FILE_NAME, self._log.with_suffix(".forms"))
