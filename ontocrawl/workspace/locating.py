"""Which file of a workspace is a portal's."""

import hashlib
import re
from contextlib import closing, suppress
from pathlib import Path

from ontocrawl.errors import StorageError
from ontocrawl.portals import Portal
from ontocrawl.workspace.store import StoreReader

SEARCHES = "searches"
"""The folder of the stores that hold each source's latest search."""


def store_path(workspace: Path, key: str, name: str = "") -> Path:
    """Return a portal's file.

    A named portal keeps it when its address, and so its key, is edited.
    """
    own = workspace / f"{_readable(key)}-{hashlib.sha256(key.encode()).hexdigest()[:8]}.sqlite"
    namesakes: dict[Path, tuple[bool, str]] = {}
    for path in workspace.glob(f"{_readable(name)}*.sqlite") if name else ():
        with suppress(StorageError), closing(StoreReader(path)) as store:
            if (crawl := store.kept_crawl()) and crawl.arguments.get("name") == name:
                namesakes[path] = bool(store.graph_info()), crawl.began
    return max(sorted(namesakes), key=namesakes.__getitem__, default=own)


def store_of(portal: Portal, workspace: Path) -> Path:
    return store_path(workspace, portal.key, portal.name)


def search_name(portal: Portal) -> str:
    """Return what `--portal` calls a stored search."""
    return f"search:{portal.url.partition('//')[2].partition('?')[0].rstrip('/')}"


def undelivered_mark(store: Path) -> Path:
    """Return the path of a file that exists while the stored graph has not reached the output.

    The next `diff` then starts from the graph before. Removing a file needs no room on the disk.
    """
    return store.with_suffix(".undelivered")


def _readable(text: str) -> str:
    return re.sub(r"[^A-Za-z0-9.]+", "-", text)[:60].strip("-.")
