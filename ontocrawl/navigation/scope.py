"""The portal's boundary."""

from collections import Counter
from collections.abc import Sequence
from urllib.parse import urlsplit

from ontocrawl.errors import InputError
from ontocrawl.navigation.domains import share_a_domain
from ontocrawl.navigation.endings import FileEndings
from ontocrawl.navigation.orders import is_order
from ontocrawl.page.patterns import Pattern, read_patterns, split_address
from ontocrawl.page.urls import is_web

_MAX_REPEATS = 3
OUTSIDE, ACTION, NO_PAGE = "outside the portal", "an action", "not a page"


def host_of(url: str) -> str:
    return split_address(url).host


class Scope:
    """One host, with or without `www.`, on one port, over http or https."""

    def __init__(
        self,
        start: str,
        allow: Sequence[str] = (),
        deny: Sequence[str] = (),
        trust: Sequence[str] = (),
    ) -> None:
        self._allowed = read_patterns(allow, "allow")
        self._denied = read_patterns(deny, "deny")
        self._trusted = read_patterns(trust, "trust")
        self.files = FileEndings()
        self.move_to(start)
        if self.is_denied(start):
            raise InputError(f"deny={','.join(deny)} rules out the start page {start}")

    def move_to(self, start: str) -> None:
        self.start, self._home = start, Pattern(*split_address(start)[:2])
        self._inside = [self._home, *(each for each in self._allowed if each.host)]

    def __contains__(self, url: str) -> bool:
        return is_web(url) and _covers(self._inside, url) and not self.is_denied(url)

    def is_denied(self, url: str) -> bool:
        return _covers(self._denied, url)

    def is_trusted(self, url: str) -> bool:
        """Whether the user has said that a request for it only reads."""
        return any(each.is_all_of(split_address(url)) for each in self._trusted)

    def names_folder_of(self, url: str) -> bool:
        """Tell whether `allow` names an address by a path or a query, not only by its host."""
        return _covers([each for each in self._allowed if each.path or each.parameters], url)

    def may_act(self, url: str) -> bool:
        """Tell, by its address alone, whether a request may change something.

        This is for addresses that come without a link, such as a redirect's target.
        """
        return is_order(url) and not self.is_trusted(url)

    def refusal(self, url: str) -> str:
        """Return why no link to an address is followed, or "" if one may be."""
        if url not in self:
            return OUTSIDE
        return "" if self.files.may_be_page(url) and not _is_circular(url) else NO_PAGE

    def sister_host(self, url: str) -> str | None:
        """The URL's host, if it lies outside the portal but shares its domain."""
        host, port, *_ = split_address(url)
        if self.is_denied(url) or not share_a_domain(host, self._home.host):
            return None
        return f"{host}:{port}" if port else host


def _covers(patterns: Sequence[Pattern], url: str) -> bool:
    return any(pattern.covers(split_address(url)) for pattern in patterns)


def _is_circular(url: str) -> bool:
    """Whether relative links have sent its path round in circles."""
    repeats = Counter(filter(None, urlsplit(url).path.split("/")))
    return max(repeats.values(), default=0) > _MAX_REPEATS
