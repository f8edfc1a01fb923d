"""Work in a process of its own: a query that must be stopped in time, or a crawl."""

import multiprocessing
import signal
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


class Worker:
    def __init__(self) -> None:
        # Ctrl-C is for the app, which then ends its workers.
        deaf = signal.SIGINT, signal.SIG_IGN
        self._pool = multiprocessing.get_context("spawn").Pool(1, signal.signal, deaf)

    def call(self, function: Callable[..., T], *arguments: object, seconds: float | None) -> T:
        """Run a function in the worker's process, and return its result.

        After `seconds` it raises TimeoutError, and the worker is of no more use.
        """
        try:
            return self._pool.apply_async(function, arguments).get(seconds)
        except multiprocessing.TimeoutError:
            self.close()
            raise TimeoutError from None

    def close(self) -> None:
        self._pool.terminate()
