"""Failures that a user can act on. Each kind has its own exit code."""

import difflib
from collections.abc import Iterable


class OntocrawlError(Exception):
    """A failure whose message says all there is to say: it is shown without a traceback."""

    exit_code = 1


class InputError(OntocrawlError):
    """An argument, the ontology or the portals file cannot be used."""

    exit_code = 2


class UnreachableError(OntocrawlError):
    """The start page could not be fetched."""

    exit_code = 3


class EmptyResultError(OntocrawlError):
    """The portal gave nothing, or far less than it did before."""

    exit_code = 4


class StorageError(OntocrawlError):
    """The output or the workspace cannot be written."""

    exit_code = 5


class BusyError(StorageError):
    """Another process holds the store."""


class GateError(OntocrawlError):
    """The graph does not meet `expect` or `shapes`, or a rule has stopped matching."""

    exit_code = 6


INTERRUPTED = 130


def error_for(exit_code: int, message: str) -> OntocrawlError:
    """Rebuild a failure that another process has reported."""
    kinds = {kind.exit_code: kind for kind in OntocrawlError.__subclasses__()}
    return kinds.get(exit_code, OntocrawlError)(message)


def check_names(names: Iterable[str], allowed: Iterable[str], what: str) -> None:
    for name in names:
        if name not in allowed:
            near = difflib.get_close_matches(name.lower(), list(allowed), 1)
            hint = f"did you mean {near[0]}?" if near else f"there are: {', '.join(allowed)}"
            raise InputError(f"unknown {what}: {name!r}; {hint}")
