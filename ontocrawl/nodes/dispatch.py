"""Spread portals over the nodes, and move them on when a node dies."""

import threading
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, contextmanager

from ontocrawl.crawl.fallback import failed_outcome
from ontocrawl.crawl.inputs import Setup
from ontocrawl.crawl.outcome import Outcome
from ontocrawl.errors import OntocrawlError, UnreachableError
from ontocrawl.nodes.client import NodeError, ScrapydNode
from ontocrawl.nodes.remote import JobDiedError, RemoteCrawl
from ontocrawl.portals import Portal

JOBS_PER_NODE = 4


class Dispatcher:
    def __init__(
        self,
        nodes: Sequence[ScrapydNode],
        setup: Setup,
        settings: Mapping[str, object],
        tell: Callable[[str], None],
    ) -> None:
        self._setup, self._settings, self._tell = setup, settings, tell
        self._load = Counter(dict.fromkeys(nodes, 0))
        """The number of jobs on each node that is alive."""
        self._changed = threading.Condition()
        self._stop = threading.Event()
        self._last_failure = ""

    def crawl(self, portals: Sequence[Portal]) -> list[Outcome]:
        """Crawl the portals on the nodes.

        Ctrl-C stops the jobs and brings home what they have; the same command resumes.
        """
        with ThreadPoolExecutor(JOBS_PER_NODE * len(self._load)) as pool:
            futures = [pool.submit(self._outcome_of, portal) for portal in portals]
            try:
                wait(futures)
            except KeyboardInterrupt:
                self._stop.set()
                self._tell("Stopping the jobs")
        return [future.result() for future in futures]

    def _outcome_of(self, portal: Portal) -> Outcome:
        try:
            with closing(RemoteCrawl(portal, self._setup, self._settings)) as crawl:
                outcome = self._on_some_node(crawl, portal.name or portal.url)
        except OntocrawlError as error:
            outcome = failed_outcome(portal, error, self._setup)
            outcome.interrupted = self._stop.is_set()
        try:
            outcome.write_report(self._setup.workspace)
        except OntocrawlError as error:
            outcome.error = outcome.error or error
        return outcome

    def _on_some_node(self, crawl: RemoteCrawl, name: str) -> Outcome:
        died_on = None
        while True:
            with self._free_node(rather_not=died_on) as node:
                self._tell(f"{name} goes to {node.name}")
                try:
                    return crawl.run_on(node, self._stop)
                except JobDiedError as error:
                    if died_on:  # so it is the portal's doing, and the nodes stay in use
                        raise
                    self._tell(f"{name}: {error}")
                    died_on = node
                except NodeError as error:
                    self._tell(f"{name}: {error}")
                    with self._changed:
                        self._load.pop(node, None)
                        self._last_failure = str(error)

    @contextmanager
    def _free_node(self, rather_not: ScrapydNode | None) -> Iterator[ScrapydNode]:
        load = self._load
        with self._changed:
            self._changed.wait_for(lambda: min(load.values(), default=0) < JOBS_PER_NODE)
            if self._stop.is_set():
                raise OntocrawlError("interrupted before its crawl began")
            if not load:
                raise UnreachableError(f"no Scrapyd node is left: {self._last_failure}")
            free = [node for node in load if load[node] < JOBS_PER_NODE]
            node = min(free, key=lambda node: (node is rather_not, load[node]))
            load[node] += 1
        try:
            yield node
        finally:
            with self._changed:
                if node in load:
                    load[node] -= 1
                self._changed.notify_all()
