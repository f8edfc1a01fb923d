"""What the workspace's SQLite files share: a format version, and errors in a user's words."""

import json
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import msgspec

from ontocrawl.errors import StorageError
from ontocrawl.items import now as now

_BUSY_SECONDS = 60


def connect(path: Path, *, writable: bool) -> sqlite3.Connection:
    if writable:
        path.parent.mkdir(parents=True, exist_ok=True)
    address = f"{path.resolve().as_uri()}?mode={'rwc' if writable else 'ro'}"
    return sqlite3.connect(address, _BUSY_SECONDS, uri=True)


def version_of(db: sqlite3.Connection, path: Path, newest: int) -> int:
    """Return a file's format version, or 0 if it has no tables yet. Refuse one above `newest`."""
    version: int = db.execute("PRAGMA user_version").fetchone()[0]
    if version > newest:
        raise StorageError(f"{path} was written by a newer ontocrawl; upgrade to use it")
    return version


@contextmanager
def failures(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error, zlib.error, json.JSONDecodeError, msgspec.DecodeError) as error:
        cause = getattr(error, "strerror", None) or error
        if not isinstance(error, OSError | sqlite3.OperationalError):
            cause = f"it is damaged ({cause}); restore it, or move it away to start anew"
        raise StorageError(f"cannot use the workspace file {path}: {cause}") from None


@contextmanager
def writing(path: Path, version: int, tables: tuple[str, ...]) -> Iterator[sqlite3.Connection]:
    """Open one transaction on a file that several processes may write."""
    with failures(path), closing(connect(path, writable=True)) as db, db:
        db.execute("BEGIN IMMEDIATE")
        if (found := version_of(db, path, version)) < version:
            for statement in (*(() if found else tables), f"PRAGMA user_version = {version}"):
                db.execute(statement)
        yield db


@contextmanager
def reading(path: Path, version: int) -> Iterator[sqlite3.Connection | None]:
    """Open one snapshot of such a file, or None if nothing was ever written to it."""
    with failures(path):
        if not path.exists():
            yield None
            return
        # Only a connection that may write can roll back what a killed process left.
        with closing(connect(path, writable=path.with_name(f"{path.name}-journal").exists())) as db:
            db.execute("BEGIN")
            yield db if version_of(db, path, version) else None
