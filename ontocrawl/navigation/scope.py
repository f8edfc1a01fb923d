"""The portal's boundary, and the links that are never followed inside it."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from ontocrawl.errors import InputError
from ontocrawl.matching.languages import in_any_language
from ontocrawl.matching.text import plain
from ontocrawl.navigation.domains import share_a_domain
from ontocrawl.page.model import Link
from ontocrawl.page.urls import is_web

_FILE = re.compile(
    r"\.(?:pdf|docx?|xlsx?|pptx?|od[tsp]|rtf|ps|epub|txt|csv|tsv|json|xml|rss|atom|bib|ris|ics|vcf"
    r"|zip|gz|tgz|bz2|xz|7z|rar|tar|jar|exe|msi|dmg|deb|rpm|apk|iso|bin|css|woff2?|ttf"
    r"|jpe?g|png|gif|svg|webp|avif|bmp|ico|tiff?|mp[34]|m4[av]|ogg|wav|avi|mov|webm|mkv|wmv)$",
    re.IGNORECASE,
)
# Sites add these to a link only to guard what the link does.
_GUARD = re.compile(r"(?:^|&)\w*(?:nonce|csrf\w*|sesskey)=", re.IGNORECASE)
_ACTING_QUERY = re.compile(
    r"(?:^|&)(?:add|del|rm|(?:action|act|do|op|cmd)=(?:add|del|rm))(?:[=&]|$)"
)
_MAX_REPEATS = 3
OUTSIDE, ACTION, NO_PAGE = "outside the portal", "an action", "not a page"
_RULE = re.compile(r"(?:https?://)?(\*\.)?([\w.-]*)(?::(\d+))?(/.*)?")


class _Rule(NamedTuple):
    host: str
    """Empty for any host."""
    subdomains: bool
    port: int | None
    path: str

    def covers(self, host: str, port: int | None, path: str) -> bool:
        named = host == self.host or (self.subdomains and host.endswith("." + self.host))
        return (not self.host or (named and port == self.port)) and path.startswith(self.path)


def _rule(text: str, argument: str) -> _Rule:
    match = _RULE.fullmatch(text)
    is_host = match and ("." in match[2] or match[2] == "localhost" or match[3])
    if not match or not (is_host or (not match[2] and match[4] and argument == "deny")):
        examples = "docs.example.org, *.example.org" + ", /news/" * (argument == "deny")
        raise InputError(f"cannot read {text!r} in {argument}; write it like {examples}")
    port = int(match[3]) if match[3] and match[3] not in ("80", "443") else None
    host = match[2].lower().removeprefix("www.")
    return _Rule(host, bool(match[1]), port, unquote(match[4] or "").removesuffix("*"))


def _place(url: str) -> tuple[str, int | None, str]:
    parts = urlsplit(url)
    port = None if parts.port in (80, 443) else parts.port
    path = unquote(parts.path + "?" * bool(parts.query) + parts.query)
    return (parts.hostname or "").removeprefix("www."), port, path


def host_of(url: str) -> str:
    return _place(url)[0]


class Scope:
    """One host, with or without `www.`, on one port, over http or https."""

    def __init__(self, start: str, allow: Sequence[str] = (), deny: Sequence[str] = ()) -> None:
        self._allowed = [_rule(text, "allow") for text in allow]
        self._denied = [_rule(text, "deny") for text in deny]
        self.move_to(start)
        if self.is_denied(start):
            raise InputError(f"deny={','.join(deny)} rules out the start page {start}")

    def move_to(self, start: str) -> None:
        host, port, _ = _place(start)
        self.start, self._home = start, _Rule(host, False, port, "")

    def is_denied(self, url: str) -> bool:
        return any(rule.covers(*_place(url)) for rule in self._denied)

    def __contains__(self, url: str) -> bool:
        if not is_web(url):
            return False
        place = _place(url)
        inside = any(rule.covers(*place) for rule in (self._home, *self._allowed))
        return inside and not self.is_denied(url)

    def names_folder_of(self, url: str) -> bool:
        """Whether `allow` asks for it by a path, not only by its host."""
        return any(rule.path and rule.covers(*_place(url)) for rule in self._allowed)

    def refusal(self, link: Link) -> str:
        """Why it is never followed, if it is not."""
        if link.url not in self:
            return OUTSIDE
        if link.role == "act" or acts(link.url, link.text):
            return ACTION
        return "" if is_page(link.url) else NO_PAGE

    def sister_host(self, url: str) -> str | None:
        """The URL's host, if it lies outside the portal but shares its domain."""
        host, port, _ = _place(url)
        if self.is_denied(url) or not share_a_domain(host, self._home.host):
            return None
        return f"{host}:{port}" if port else host


def is_page(url: str) -> bool:
    """False for downloads, and for paths that relative links have sent round in circles."""
    path = urlsplit(url).path
    repeats = Counter(filter(None, path.split("/")))
    return not _FILE.search(path) and max(repeats.values(), default=0) <= _MAX_REPEATS


def acts(url: str, text: str = "") -> bool:
    """Whether following a link would change something: log out, delete, add to a basket."""
    parts, verbs = urlsplit(url), in_any_language("acts")
    if _GUARD.search(parts.query) or _ACTING_QUERY.search(parts.query):
        return True
    path = re.sub(r"\.\w{2,5}$", "", parts.path).split("/")
    pieces = [*path, " ".join(path[-2:]), " ".join(path[-3:-1]), *re.split("[&=]", parts.query)]
    phrases = [plain(re.sub("(?<=[a-z])(?=[A-Z])", " ", unquote(piece))) for piece in pieces]
    # "Delete this photo" is an order, and "Destroy All Monsters" a title.
    phrases += [plain(text)] if text[1:].islower() or text.isupper() or " " not in text else []
    starts = {" ".join(p.split()[:n]) for p in phrases if p.count(" ") < 3 for n in (1, 2, 3)}
    if not in_any_language("leaves").isdisjoint((*starts, plain(text))):
        return True
    if parts.query or any(part.isdecimal() for part in path[-2:]):
        return not verbs.isdisjoint((*starts, *phrases, plain(text)))
    # With nothing to act on, only the bare verb counts, and not as the name of a manual's page.
    return not verbs.isdisjoint((*phrases, plain(text))) and not parts.path.endswith(".html")
