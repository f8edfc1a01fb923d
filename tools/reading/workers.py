"""Processes that each keep some of the sites open, so that a site's tables are found once."""

import gc
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from typing import Any

from reading.cases import Case, Corpus


class Workers:
    def __init__(self, corpus: Corpus, names: Sequence[str]) -> None:
        self._corpus, self._names = corpus, names
        self._pools = [
            ProcessPoolExecutor(1, initializer=gc.disable) for _ in range(os.cpu_count() or 1)
        ]
        by_size = sorted(names, key=corpus.size, reverse=True)
        loads = dict.fromkeys(self._pools, 0)
        self._pool_of = {}
        for name in by_size:
            self._pool_of[name] = pool = min(loads, key=loads.__getitem__)
            loads[pool] += corpus.size(name)

    def each(self, work: Callable[..., Any], *columns: Sequence[Any]) -> list[Any]:
        """Call `work` with each case and its entry in each column, as far as the columns go."""
        futures = [
            self._pool_of[name].submit(_on_case, work, self._corpus, name, *more)
            for name, *more in zip(self._names, *columns, strict=False)
        ]
        return [future.result() for future in futures]


def _on_case(work: Callable[..., Any], corpus: Corpus, name: str, *more: object) -> object:
    return work(_opened(corpus, name), *more)


@cache
def _opened(corpus: Corpus, name: str) -> Case:
    return corpus.case(name)
