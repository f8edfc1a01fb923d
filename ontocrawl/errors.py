"""Failures that a user can act on. Each kind has its own exit code."""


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


INTERRUPTED = 130
