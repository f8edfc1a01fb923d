"""Pages that were saved earlier, in a folder or a WARC file."""

from pathlib import Path

from ontocrawl.errors import InputError
from ontocrawl.saved.folder import Folder
from ontocrawl.saved.model import SavedPages


def open_saved(source: str, start: str = "") -> SavedPages:
    """Open a folder or a WARC file.

    `start` is the address of the page to begin at, if the user has named one.
    """
    path = Path(source).expanduser()
    try:
        if path.is_dir():
            pages: SavedPages = Folder(path, start)
        else:
            from ontocrawl.saved.warc import Warc

            pages = Warc(path)
    except OSError as error:
        raise InputError(f"cannot read the saved pages {source}: {error.strerror}") from None
    if not (first := next(iter(pages.unread()), "")):
        raise InputError(f"{source} holds no HTML page")
    if start and start not in pages:
        raise InputError(f"{source} does not hold {start}; begin at one of its pages, as {first}")
    return pages
