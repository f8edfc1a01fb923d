"""The cookies and headers that let a crawl into a portal, and keeping them to that portal."""

import os
import re
from collections.abc import Container, Iterator, Mapping
from urllib.parse import urlsplit

from ontocrawl.errors import InputError
from ontocrawl.navigation.scope import Scope
from ontocrawl.portals import Portal
from ontocrawl.redaction import Secret, Secrets

VARIABLE = re.compile(r"\$\{(\w+)\}")
_PREFERENCE = re.compile(r"accept|content-|user-agent|referer|origin|x-requested", re.IGNORECASE)
_CREDENTIAL = re.compile(r"sess|sid|token|key|auth|secret|pass|pin|csrf", re.IGNORECASE)
_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)


class Login:
    """A portal's headers and cookies. No error message of this class holds one of their values."""

    def __init__(self, portal: Portal) -> None:
        self.headers = _pairs(portal.headers, "headers", "\n", ":")
        given = [self.headers.pop(name) for name in list(self.headers) if name.lower() == "cookie"]
        self.cookies = _pairs((*given, *portal.cookies), "cookies", ";", "=")
        self._site, self._is_secure = Scope(portal.url), portal.url.startswith("https:")
        if self and not all(map(self.is_for, portal.more_urls)):
            raise InputError("cookies and headers are for one site; search the others separately")
        written = (*portal.headers, *portal.cookies)
        declared = {_from_environment(x) for entry in written for x in VARIABLE.finditer(entry)}
        self.secrets = Secrets(
            [*_in_headers(self.headers, declared), *_in_cookies(self.cookies, declared)]
        )

    def __bool__(self) -> bool:
        return bool(self.headers or self.cookies)

    def is_for(self, url: str) -> bool:
        """Whether the login may be sent to an address.

        That must have the start URL's host and port, wherever the boundary moves, and be no less
        secure.
        """
        return url in self._site and (urlsplit(url).scheme == "https" or not self._is_secure)


def _in_headers(headers: Mapping[str, str], declared: Container[str]) -> Iterator[Secret]:
    for name, value in headers.items():
        token = value.rpartition(" ")[2]  # in "Bearer abc", the last word
        if token in declared or value in declared or not _PREFERENCE.match(name):
            yield Secret(name, token, is_declared=True)


def _in_cookies(cookies: Mapping[str, str], declared: Container[str]) -> Iterator[Secret]:
    for name, value in cookies.items():
        # A pasted string of cookies also has the user's name, or the last course that they saw.
        is_credential = len(cookies) == 1 or bool(_CREDENTIAL.search(name))
        yield Secret(name, value.strip('"'), value in declared, is_credential)


def _pairs(entries: tuple[str, ...], what: str, between: str, sign: str) -> dict[str, str]:
    pairs = {}
    for entry in entries:
        for part in filter(str.strip, VARIABLE.sub(_from_environment, entry).split(between)):
            name, has_value, value = (each.strip() for each in part.partition(sign))
            if not (has_value and _NAME.fullmatch(name) and value.isprintable()):
                raise InputError(f"write each of the {what} as NAME{sign}VALUE, on one line")
            pairs[name] = value
    return pairs


def _from_environment(variable: re.Match[str]) -> str:
    if not (value := os.environ.get(variable[1], "").strip()):
        raise InputError(
            f"the login needs the environment variable {variable[1]}, which is not set"
        )
    return value
