"""The cookies and headers that let a crawl into a portal, and keeping them to that portal."""

import os
import re
from urllib.parse import quote, urlsplit

from ontocrawl.errors import InputError
from ontocrawl.navigation.scope import Scope
from ontocrawl.portals import Portal

VARIABLE = re.compile(r"\$\{(\w+)\}")
MIN_SECRET_LENGTH = 10
"""A shorter value, such as `lang=en`, is also ordinary text, and is not hidden in pages."""
HIDDEN = "REDACTED"
_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)


class Login:
    """No message of this class holds a value."""

    def __init__(self, portal: Portal) -> None:
        self.headers = _pairs(portal.headers, "headers", "\n", ":")
        given = [self.headers.pop(name) for name in list(self.headers) if name.lower() == "cookie"]
        self.cookies = _pairs((*given, *portal.cookies), "cookies", ";", "=")
        self._site, self._is_secure = Scope(portal.url), portal.url.startswith("https:")
        if self and not all(map(self.is_for, portal.more_urls)):
            raise InputError("cookies and headers are for one site; search the others separately")
        # In "Bearer abc", the secret is the last word.
        values = (v.rpartition(" ")[2] for v in (*self.headers.values(), *self.cookies.values()))
        secrets = {value for value in values if len(value) >= MIN_SECRET_LENGTH}
        self._secrets = sorted(secrets | {quote(each, safe="") for each in secrets}, key=len)[::-1]

    def __bool__(self) -> bool:
        return bool(self.headers or self.cookies)

    def is_for(self, url: str) -> bool:
        """The start URL's host and port, wherever the boundary moves; never less safely than it."""
        return url in self._site and (urlsplit(url).scheme == "https" or not self._is_secure)

    def hide(self, text: str) -> str:
        """A site may repeat a secret in its pages or its addresses."""
        for secret in self._secrets:
            text = text.replace(secret, HIDDEN)
        return text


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
