"""Run crawls for any caller: a script, a coroutine, a thread or a notebook.

Twisted's reactor starts only once in a process, so it gets a thread of its own and is left running.
"""

import asyncio
import logging
import os
import signal
import threading
from collections.abc import Callable, Coroutine, Iterator, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any, TypeVar

from scrapy import signals
from scrapy.crawler import AsyncCrawlerRunner, Crawler
from scrapy.settings import Settings
from scrapy.utils.misc import load_object
from scrapy.utils.reactor import install_reactor, is_reactor_installed

from ontocrawl.crawl.protocols import Crawl
from ontocrawl.errors import OntocrawlError
from ontocrawl.spiders.portal import PortalSpider

T = TypeVar("T")
R = TypeVar("R", bound=Crawl)
Work = Callable[[threading.Event], Coroutine[Any, Any, T]]
"""A coroutine function that ends early, and tidily, once its event is set."""
logger = logging.getLogger(__name__)
_POLL_SECONDS = 0.1
_starting = threading.Lock()


def run_blocking(work: Work[T]) -> T:
    """Run work to its end. Ctrl-C or SIGTERM asks it to stop; a second raises KeyboardInterrupt."""
    if not (loop := _own_loop()):
        raise OntocrawlError(
            "this process has installed a Twisted reactor of its own; "
            "await the function that ends in _async on that, or call this one in another process"
        )
    future = asyncio.run_coroutine_threadsafe(work(stop := threading.Event()), loop)
    with signals_as_interrupts():
        try:
            return future.result()
        except KeyboardInterrupt:
            stop.set()
            logger.warning("Stopping; press Ctrl-C again to force it")
            return future.result()


async def run_async(work: Work[T]) -> T:
    """Await work. If cancelled, first let the work end, so that the same call can resume."""
    loop, stop = _own_loop() or asyncio.get_running_loop(), threading.Event()
    future = asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work(stop), loop))
    try:
        return await asyncio.shield(future)
    except asyncio.CancelledError:
        stop.set()
        await asyncio.gather(future, return_exceptions=True)
        raise


async def run_crawls(
    runs: Sequence[R],
    spider: type[PortalSpider],
    project: Settings,
    stop: threading.Event,
    on_page: Callable[[R], None] = lambda _: None,
) -> None:
    runner, started = AsyncCrawlerRunner(project), list[Crawler]()

    def page_arrived(spider: PortalSpider) -> None:
        on_page(next(run for run in runs if run is spider.crawl))

    def engine_started(sender: Crawler) -> None:
        started.append(sender)

    tasks = []
    for run in runs:
        crawler = runner.create_crawler(spider)
        crawler.signals.connect(page_arrived, signals.response_received)
        crawler.signals.connect(engine_started, signals.engine_started)
        tasks.append(runner.crawl(crawler, run))
    while (await asyncio.wait(tasks, timeout=_POLL_SECONDS))[1]:
        if stop.is_set():
            await asyncio.gather(*(crawler.stop_async() for crawler in started))
    for run, task in zip(runs, tasks, strict=True):
        if error := task.exception():
            url = run.inputs.portal.url
            run.status.fail(OntocrawlError(f"the crawl of {url} could not start: {error}"))
            run.close()


def _own_loop() -> asyncio.AbstractEventLoop | None:
    """Return the loop of our reactor's thread, or None if the program has its own reactor."""
    with _starting:
        if (started_in := _process_of_the_reactor()) != os.getpid():
            raise OntocrawlError(
                f"this process is a fork of {started_in}, whose reactor it cannot use; "
                'start it with multiprocessing.get_context("spawn")'
            )
        return _start_reactor()


@cache
def _process_of_the_reactor() -> int:
    return os.getpid()


@cache
def _start_reactor() -> asyncio.AbstractEventLoop | None:
    if is_reactor_installed():
        return None
    ready: Future[asyncio.AbstractEventLoop] = Future()

    def serve() -> None:
        asyncio.set_event_loop(loop := asyncio.new_event_loop())
        install_reactor("twisted.internet.asyncioreactor.AsyncioSelectorReactor")
        loop.call_soon(ready.set_result, loop)
        load_object("twisted.internet.reactor").run(installSignalHandlers=False)

    threading.Thread(target=serve, name="ontocrawl", daemon=True).start()
    return ready.result()


@contextmanager
def signals_as_interrupts() -> Iterator[None]:
    """Turn SIGINT and SIGTERM into KeyboardInterrupt. Only the main thread is told of signals."""
    with ExitStack() as stack:
        is_main = threading.current_thread() is threading.main_thread()
        for each in (signal.SIGINT, signal.SIGTERM) if is_main else ():
            stack.callback(signal.signal, each, signal.signal(each, signal.default_int_handler))
        yield
