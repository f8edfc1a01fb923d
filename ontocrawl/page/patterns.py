"""The address patterns that `allow`, `deny`, `trust` and rules take."""

import re
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple
from urllib.parse import quote, unquote, urlsplit

from ontocrawl.errors import InputError
from ontocrawl.memo import remembered

_PATTERN = re.compile(r"(?:https?://)?(\*\.)?([\w.-]*)(?::(\d+))?([/*][^?]*)?(?:\?(.*))?")
_INDEX_FILE = re.compile(r"/index\.html?$")
_EXAMPLES = "docs.example.org, *.example.org, /news/, /archive/*/print or /list?sort=*"


class Address(NamedTuple):
    host: str
    """Without `www.`."""
    port: int | None
    path: str
    parameters: tuple[str, ...]


@remembered
def split_address(url: str) -> Address:
    parts = urlsplit(url)
    port = None if parts.port in (80, 443) else parts.port
    parameters = tuple(unquote(each) for each in parts.query.split("&") if each)
    route = f"#{parts.fragment}" * parts.fragment.startswith(("/", "!"))
    host = (parts.hostname or "").removeprefix("www.")
    return Address(host, port, unquote(parts.path + route), parameters)


class Pattern(NamedTuple):
    host: str = ""
    """Empty for any host."""
    port: int | None = None
    subdomains: bool = False
    path: str = ""
    """A glob for the start of the address after its host."""
    parameters: tuple[str, ...] = ()
    """Globs for parameters that it must have, in any order."""

    def covers(self, address: Address) -> bool:
        is_below = self.subdomains and address.host.endswith("." + self.host)
        if self.host and not (
            (address.host == self.host or is_below) and address.port == self.port
        ):
            return False
        if self.parameters:
            return fnmatchcase(address.path, self.path or "*") and all(
                any(fnmatchcase(given, wanted) for given in address.parameters)
                for wanted in self.parameters
            )
        query = "?" * bool(address.parameters) + "&".join(address.parameters)
        return not self.path or fnmatchcase(address.path + query, self.path + "*")

    def is_all_of(self, address: Address) -> bool:
        """Like `covers`, but with no further folder or parameter, unless it has `**`."""
        if "**" in self.path:
            return self.covers(address)
        wanted, given = self.path.rstrip("/"), address.path.rstrip("/")
        return (
            self._replace(path="").covers(address)
            and len(self.parameters) == len(address.parameters)
            and wanted.count("/") == given.count("/")
            and fnmatchcase(given, wanted)
        )


class PagePatterns:
    """A rule's comma-separated patterns. Each names whole paths, with any further parameters."""

    def __init__(self, text: str) -> None:
        self._texts = [each.strip() for each in text.split(",")]
        if not all(self._texts):
            raise InputError(f"cannot read {text!r} in pages; write it like /courses/*")
        self._patterns = read_patterns(self._texts, "pages")

    def __contains__(self, url: str) -> bool:
        address = split_address(url)
        return any(
            each._replace(path="").covers(address) and _is_path(address.path, each.path)
            for each in self._patterns
        )

    def lie_below(self, url: str) -> bool:
        """Whether an address is a folder of matching pages, and so probably leads to them."""
        path = split_address(url).path
        depth = _INDEX_FILE.sub("", path).rstrip("/").count("/") + 1
        parts = (each.path.split("/") for each in self._patterns)
        return any(_is_path(path, "/".join(x[:depth])) for x in parts if x[depth:])

    @property
    def single_pages(self) -> list[str]:
        """The patterns that name one page each, as references to resolve."""
        return [x for x in self._texts if "*" not in x and x.startswith(("/", "http"))]


def _is_path(path: str, glob: str) -> bool:
    path, glob = (_INDEX_FILE.sub("", each).rstrip("/") for each in (path, glob))
    if "**" in glob:
        return fnmatchcase(path, glob) or fnmatchcase(path + "/", glob)
    return path.count("/") == glob.count("/") and fnmatchcase(path, glob)


def read_patterns(texts: Iterable[str], argument: str) -> list[Pattern]:
    return [_pattern(text, argument) for text in texts]


def _pattern(text: str, argument: str) -> Pattern:
    match = _PATTERN.fullmatch(text)
    if not match or not (_is_host(match[2], match[3]) or not (match[1] or match[2] or match[3])):
        hint = f"/{text.lstrip('/')}" if match else _EXAMPLES
        raise InputError(f"cannot read {text!r} in {argument}; write it like {hint}")
    stars, host, port, path, query = (part or "" for part in match.groups())
    parameters = [_glob(each) + "*" * ("=" not in each[:-1]) for each in query.split("&") if each]
    return Pattern(
        host.lower().removeprefix("www."),
        int(port) if port not in ("", "80", "443") else None,
        bool(stars),
        _glob(path),
        tuple(parameters or ["*"] * (match[5] is not None)),
    )


def pattern_for(urls: Sequence[str]) -> str:
    """Return the narrowest pattern for addresses with the same parts, as a user would type it."""
    addresses = list(map(split_address, urls))
    path = "/".join(map(_common, zip(*(each.path.split("/") for each in addresses), strict=False)))
    parameters = (
        "=".join(map(_common, zip(*(each.split("=", 1) for each in column), strict=False)))
        for column in zip(*(sorted(each.parameters) for each in addresses), strict=False)
    )
    return "?".join(filter(None, (path, "&".join(parameters))))


def _common(parts: Sequence[str]) -> str:
    return quote(parts[0], safe="") if len(set(parts)) == 1 else "*"


def _is_host(name: str, port: str | None) -> bool:
    """Whether a pattern starts with a host.

    `*.pdf`, `index.php` and `news` are paths that lack their slash.
    """
    if name.endswith((".php", ".html", ".htm", ".asp", ".aspx", ".jsp", ".cgi", ".cfm")):
        return False
    return bool(name) and ("." in name or name == "localhost" or bool(port))


def _glob(text: str) -> str:
    """Return an `fnmatch` glob in which only `*` is special, unless it is percent-encoded."""
    parts = (re.sub(r"[*?[]", r"[\g<0>]", unquote(part)) for part in text.split("*"))
    return "*".join(parts)
