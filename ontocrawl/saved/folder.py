"""A site as files, as wget, HTTrack, a browser or a static site generator leaves it."""

import mimetypes
import os
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote, urljoin, urlsplit

from ontocrawl.page.decoding import is_html
from ontocrawl.page.urls import page_key
from ontocrawl.saved.model import Reply

_HOST = re.compile(
    r"(?:(?:[a-z\d-]+\.)+(?:[a-z]{2,}|xn--[a-z\d-]+)|\d{1,3}(?:\.\d{1,3}){3}|localhost)(?::\d+)?",
    re.IGNORECASE,
)
_INDEX = re.compile(r"(?<=/)index\.html?$")
_ADDED_ENDING = re.compile(r"\.html?$")
_HEAD_BYTES = 2048


class Folder:
    def __init__(self, folder: Path, start: str) -> None:
        folder = _site_in(folder.resolve(), urlsplit(start).netloc)
        base = urljoin(start, "/") if start else _address_of(folder)
        self._take(folder, base)
        if start and start not in self:  # so it is not the whole site, but the start page's part
            self._take(folder, urljoin(start, "."))

    def __contains__(self, url: str) -> bool:
        return self._file_at(url) is not None

    def unread(self) -> list[str]:
        return list(self._unread.values())

    def read(self, url: str) -> Reply | None:
        if not (file := self._file_at(url)):
            return None
        parts = urlsplit(url)
        if _INDEX.search(file.as_posix()) and not parts.path.endswith(("/", f"/{file.name}")):
            # As a server does, so that its relative links start from its folder.
            return Reply(b"", [("Location", parts._replace(path=f"{parts.path}/").geturl())], 301)
        self._unread.pop(file, None)
        return Reply(file.read_bytes(), [("Content-Type", _type_of(file))])

    def _take(self, folder: Path, base: str) -> None:
        urls = {
            file: base + quote(os.fsencode(file.relative_to(folder).as_posix()), "/?=&,+:@")
            for file in _files_in(folder)
        }
        # Programs that save pages add an ending to those that have none.
        self._files = {page_key(_ADDED_ENDING.sub("", url)): file for file, url in urls.items()}
        self._files |= {page_key(url): file for file, url in urls.items()}
        pages = [(_INDEX.sub("", url), x) for x, url in urls.items() if _type_of(x) == "text/html"]
        pages.sort(key=lambda page: (page[0].rstrip("/").count("/"), page[0]))
        self._unread = {file: url for url, file in pages}

    def _file_at(self, url: str) -> Path | None:
        file = self._files.get(page_key(url.partition("#")[0]))
        if file or "?" not in url:
            return file
        # A version number after a script's name does not change its file; a page's query does.
        file = self._files.get(page_key(url.partition("?")[0]))
        return file if file and _type_of(file) != "text/html" else None


def _site_in(folder: Path, host: str) -> Path:
    """Return the site's folder. A mirror has one for each host, and no page outside those."""
    if host:
        return folder / host if (folder / host).is_dir() else folder
    pages = (file for file in _files_in(folder) if _type_of(file) == "text/html")
    tops = Counter(file.relative_to(folder).parts[0] for file in pages)
    is_mirror = tops and all((folder / x).is_dir() and _HOST.fullmatch(x) for x in tops)
    return folder / tops.most_common(1)[0][0] if is_mirror else folder


def _address_of(folder: Path) -> str:
    if _HOST.fullmatch(folder.name):
        return f"https://{folder.name.lower()}/"
    name = re.sub(r"[^a-z\d]+", "-", folder.name.lower())[:60].strip("-")
    return f"https://{name or 'saved'}.invalid/"


def _files_in(folder: Path) -> Iterator[Path]:
    """Yield a folder's files, except hidden ones and links that lead out of it."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for file in (Path(parent, name) for name in sorted(names) if not name.startswith(".")):
            if file.is_file() and (not file.is_symlink() or file.resolve().is_relative_to(folder)):
                yield file


def _type_of(file: Path) -> str:
    if _ADDED_ENDING.search(file.name):
        return "text/html"
    kind = mimetypes.types_map.get(Path(file.name.partition("?")[0]).suffix.lower())
    if kind and "html" not in kind:
        return kind
    with file.open("rb") as content:  # such as a page that ends in .php
        head = content.read(_HEAD_BYTES).decode("utf-8-sig", "replace")
    return "text/html" if kind or is_html(head, "text/plain") else "application/octet-stream"
