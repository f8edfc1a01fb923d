"""Text as it is compared: without case, accents or punctuation."""

import re
import unicodedata

import Levenshtein

from ontocrawl.memo import remembered

_WORD = re.compile(r"[^\W_]+")
# "Post-graduate" is one word, and no kind of "graduate".
_PREFIX = re.compile(r"\b(p[oó]st?|pr[eé]|sub|co|non|vice|under|e)-(?=\w)", re.IGNORECASE)
_ONLY_LETTERS = bytes(code if bytes([code]).isalnum() else ord(" ") for code in range(256))
_TITLE_BREAK = re.compile(r"\s+(?:[-–—|·•»«/>]|::)\s+|\s*\|\s*|:\s+|\s+(?=\([^()]*\)$)")
_UNSPACED = re.compile("[\u0e00-\u109f\u1780-\u17ff\u2e80-\ud7ff]")
_FOOTNOTES = re.compile(r"(?<=[^\W\d⁰¹²³⁴-⁹]{3})[⁰¹²³⁴-⁹]+(?:, ?[⁰¹²³⁴-⁹]+)*[*†‡]?")
_ASIDE = re.compile(r" ?[(\[][^()\[\]]*[)\]]")
_ACCENTS = re.compile("[\u0300-\u036f]")
# Control characters, marks that reorder or hide text, and what XML cannot hold.
_UNSEEN = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u202a-\u202e\u2066-\u2069\ufeff\ud800-\udfff\ufffe\uffff]"
)


def tidy(text: str) -> str:
    """Return what a reader sees: single spaces, composed accents and no control characters."""
    text = " ".join(text.split())
    if not text.isprintable():
        text = " ".join(_UNSEEN.sub("", text).split())
    return text if text.isascii() else unicodedata.normalize("NFC", text)


def fold(text: str) -> str:
    if text.isascii():
        return text.lower()
    parts = unicodedata.normalize("NFKD", text).casefold().replace("œ", "oe")
    return unicodedata.normalize("NFC", _ACCENTS.sub("", parts))


def words(text: str) -> list[str]:
    if "-" in text:
        text = _PREFIX.sub(r"\1", text)
    if text.isascii():  # several times faster than a pattern
        return text.encode().translate(_ONLY_LETTERS).decode().split()
    return _WORD.findall(text)


@remembered
def plain(text: str) -> str:
    """Return the folded words of `text`, with single spaces between them."""
    return " ".join(words(fold(text)))


def is_unspaced(text: str) -> bool:
    """Whether it is in a script that sets no spaces between words, such as Japanese or Thai."""
    return not text.isascii() and bool(_UNSPACED.search(text))


def without_footnotes(text: str) -> str:
    """Remove footnote marks, as in "Ana Reis¹,²". The powers in "m²" and "R²" stay."""
    return text if text.isascii() else _FOOTNOTES.sub("", text)


def without_asides(text: str) -> str:
    return _ASIDE.sub("", text)


def split_title(title: str) -> list[str]:
    return [part for part in _TITLE_BREAK.split(title) if part]


def edit_cost(one: str, other: str) -> float:
    """Return NECOW's measure: the Levenshtein distance over the longer length."""
    return Levenshtein.distance(one, other) / (max(len(one), len(other)) or 1)


def shared_start(one: str, other: str) -> int:
    """Count the letters that two words share at their start."""
    pairs = enumerate(zip(one, other, strict=False))
    return next((at for at, (a, b) in pairs if a != b), min(len(one), len(other)))


def counted(count: int, noun: str) -> str:
    """Return a count with its noun, for messages: "1 link", "2 classes"."""
    plural = re.sub("(?<=[^aeiou])y$", "ie", noun) + ("es" if noun.endswith(("s", "ch")) else "s")
    return f"{count} {noun if count == 1 else plural}"


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"
