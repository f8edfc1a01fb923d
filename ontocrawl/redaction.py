"""Strike a login's secrets from what a site sends, and put them back into its own links."""

import re
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import quote, unquote

HIDDEN = "REDACTED"
_UNMISTAKABLE = 10
"""A value of so many characters is a secret wherever it stands, even inside a word."""
_MIN_TOKEN = 4
_WORD = re.compile(r"[A-Z]?[a-z]{1,15}(?:[-_][A-Z]{2})?|\d{1,4}")
"""What is also ordinary text, such as `en`, `pt-BR`, `dark` or `2024`."""
_PARAMETER = r"(?:(?<=[?&;])([\w.\[\]-]{1,60})=)"
_STRUCK = re.compile(rf"{_PARAMETER}{HIDDEN}(?=&|$)")


class Secret(NamedTuple):
    name: str
    value: str
    is_declared: bool
    """Whether the user has marked it as one: it is a header, or has a variable of its own."""
    is_credential: bool = True


class Secrets:
    def __init__(self, secrets: Iterable[Secret]) -> None:
        ordered = sorted((each for each in secrets if each.value), key=lambda x: -len(x.value))
        self._patterns = [(re.compile(_pattern(each)), each.value) for each in ordered]
        self._by_parameter = {each.name: quote(unquote(each.value), safe="") for each in ordered}
        """The secret for each query parameter.

        Only where the site itself has put one is it sent again.
        """

    def hide(self, text: str) -> str:
        for pattern, value in self._patterns:
            spelled = quote(unquote(value), safe="")

            def strike(found: re.Match[str], spelled: str = spelled) -> str:
                if not found[1]:
                    return HIDDEN
                self._by_parameter[found[1]] = spelled
                return f"{found[1]}={HIDDEN}"

            text = pattern.sub(strike, text)
        return text

    def reveal(self, url: str) -> str:
        return _STRUCK.sub(lambda x: f"{x[1]}={self._by_parameter.get(x[1], HIDDEN)}", url)


def _pattern(secret: Secret) -> str:
    """Return the regular expression that finds a secret.

    The shorter and plainer a value, the more context it takes to tell it from other text.
    """
    value = secret.value
    spellings = sorted({value, unquote(value)}, key=len, reverse=True)
    written = f"(?:{'|'.join(''.join(map(_spellings, each)) for each in spellings)})"
    is_plain = bool(_WORD.fullmatch(value))
    if len(value) >= _UNMISTAKABLE and not is_plain:
        return f"{_PARAMETER}?{written}"
    if len(value) >= _MIN_TOKEN and (secret.is_declared or (secret.is_credential and not is_plain)):
        return rf"(?:{_PARAMETER}|(?<![^\W_])|(?<=%[0-9A-Fa-f]{{2}})){written}(?![^\W_])"
    is_anywhere = secret.is_declared and not value.isdecimal()
    name = _PARAMETER if is_anywhere else rf"(?<=[?&;])({re.escape(secret.name)})="
    return rf"{name}{written}(?![\w%.-])"


def _spellings(character: str) -> str:
    """Return a pattern for a character as it stands, or escaped as in an address, HTML or JSON."""
    if character.isascii() and character.isalnum():
        return character
    code = ord(character)
    escaped = [
        "".join(f"%(?:25)?{byte:02x}" for byte in character.encode()),
        f"&#0*{code};|&#x0*{code:x};|&[a-z]{{2,6}};",
        rf"\\u{code:04x}|\\?{re.escape(character)}",
    ]
    return f"(?i:{'|'.join(escaped)})"
