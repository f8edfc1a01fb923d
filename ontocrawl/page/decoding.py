"""From a response's bytes to HTML."""

import re

from charset_normalizer import from_bytes
from w3lib.encoding import html_body_declared_encoding, html_encoding, html_to_unicode

_OTHER_DOCUMENT = re.compile(r"\s*(?:%PDF-|PK\x03|[\[{]\s*[\"{\[])")
_MAX_NULS = 20
_DOCUMENT = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)\b", re.IGNORECASE)
_VAGUE_TYPES = ("application/xml", "text/xml", "text/plain")


def decode(body: bytes, content_type: str = "") -> tuple[str, str]:
    """Return the charset and the text.

    The header and the page each name a charset, and one may lie.
    """
    first = html_encoding(content_type, body)
    named = list(dict.fromkeys((first, html_body_declared_encoding(body) or first)))
    fitting = named[1:] and from_bytes(body, cp_isolation=named, threshold=1).best()
    return html_to_unicode(f"charset={fitting.encoding if fitting else first}", body)


def may_be_html(content_type: str) -> bool:
    """Whether a response of this type is worth downloading to see if it is HTML."""
    kind = content_type.partition(";")[0].strip().lower()
    return "html" in kind or kind in ("", "*/*", "unknown/unknown", *_VAGUE_TYPES)


def is_html(text: str, content_type: str = "") -> bool:
    """Whether a body is HTML. Scripts that serve files often leave the default type on them."""
    if content_type.lower().startswith(_VAGUE_TYPES):
        return bool(_DOCUMENT.match(text))
    is_binary = text.count("\0", 0, 1000) > _MAX_NULS
    return may_be_html(content_type) and not is_binary and not _OTHER_DOCUMENT.match(text)
