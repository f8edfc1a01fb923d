"""The cookies and headers that let a crawl into a portal, and keeping them to that portal."""

import os
import re
from urllib.parse import unquote, urlsplit

from ontocrawl.errors import InputError
from ontocrawl.navigation.scope import Scope
from ontocrawl.portals import Portal

VARIABLE = re.compile(r"\$\{(\w+)\}")
MIN_SECRET_LENGTH = 10
"""A shorter value, such as `lang=en`, is also ordinary text, and is not hidden in pages."""
HIDDEN = "REDACTED"
_WORD = re.compile(r"[A-Z]?[a-z]{1,15}")
"""A cookie with such a value holds a preference."""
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
        values = [value.rpartition(" ")[2] for value in self.headers.values()]
        values += (value for value in self.cookies.values() if not _WORD.fullmatch(value))
        secrets = {v for value in values for v in (value, unquote(value))}
        self._secrets = [
            re.compile("".join(map(_spellings, secret)))
            for secret in sorted(secrets, key=lambda secret: (-len(secret), secret))
            if len(secret) >= MIN_SECRET_LENGTH
        ]

    def __bool__(self) -> bool:
        return bool(self.headers or self.cookies)

    def is_for(self, url: str) -> bool:
        """The start URL's host and port, wherever the boundary moves; never less safely than it."""
        return url in self._site and (urlsplit(url).scheme == "https" or not self._is_secure)

    def hide(self, text: str) -> str:
        """A site may repeat a secret in its pages or its addresses."""
        for secret in self._secrets:
            text = secret.sub(HIDDEN, text)
        return text


def _spellings(character: str) -> str:
    """A pattern for it as it stands, or escaped as in an address, in HTML or in JSON."""
    if character.isascii() and character.isalnum():
        return character
    code = ord(character)
    escaped = [
        "".join(f"%(?:25)?{byte:02x}" for byte in character.encode()),
        f"&#0*{code};|&#x0*{code:x};|&[a-z]{{2,6}};",
        rf"\\u{code:04x}|\\?{re.escape(character)}",
    ]
    return f"(?i:{'|'.join(escaped)})"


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
