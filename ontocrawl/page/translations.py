"""Pages that are translations of other pages."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ontocrawl.page.model import Observation
from ontocrawl.page.urls import page_key

_LANGUAGE_IN_ADDRESS = re.compile(
    r"/(?P<folder>[a-z]{2})(?:[-_][a-zA-Z]{2})?(?=/|$|\?)"
    r"|[._-](?P<file>[a-z]{2})(?=\.\w+$)|[?&](?:lang\w*|locale|hl)=(?P<query>[a-z]{2})[\w-]*"
)


class Version(NamedTuple):
    """What a page says of its language."""

    language: str
    declared: str
    translations: tuple[str, ...]

    @classmethod
    def of(cls, page: Observation) -> "Version":
        keys = (page_key(link.url) for link in page.links if link.role == "translation")
        return cls(page.language, page.declared_language, tuple(keys))


def mirrors(pages: Mapping[str, Version], language: str) -> Iterator[tuple[str, str]]:
    """Yield the key of each page that has a version in `language`, with the key of that version.

    Versions declare each other with `hreflang`, or differ only by a language in their address.
    """
    originals = {key for key, page in pages.items() if language in (page.language, page.declared)}
    by_address = {_without_language(key, language): key for key in sorted(originals)}
    for key, page in pages.items():
        for code in sorted(_languages_in(key) - {language}):
            twin = by_address.get(_without_language(key, code))
            if twin and twin != key and code in (page.language, page.declared):
                yield key, twin
        if key not in originals:
            yield from ((key, twin) for twin in page.translations if twin in originals)


def leads_to_translation(page: Observation, url: str) -> bool:
    """Whether an address is this page's own, in another language."""
    here, there = page_key(page.url), page_key(url)
    own = {page.language, page.declared_language}
    return any(
        _without_language(there, code) == _without_language(here, language)
        for code in _languages_in(there) - own
        for language in own & _languages_in(here)
    )


def _languages_in(key: str) -> set[str]:
    return {found[found.lastgroup or 0] for found in _LANGUAGE_IN_ADDRESS.finditer(key)}


def _without_language(key: str, code: str) -> str:
    return _LANGUAGE_IN_ADDRESS.sub(lambda m: "" if m[m.lastgroup or 0] == code else m[0], key)
