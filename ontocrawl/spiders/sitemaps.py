"""The addresses in a sitemap, in any of the protocol's formats: XML, RSS, Atom or plain text."""

import zlib
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO

from lxml import etree

from ontocrawl.page.urls import Resolver

MAX_BYTES = 50 * 2**20
"""The protocol's own limit."""


def read_sitemap(body: bytes, url: str) -> tuple[list[str], list[str]]:
    """Return a sitemap's pages and further sitemaps. Of a broken one, return what can be read."""
    pages: list[str] = []
    sitemaps: list[str] = []
    resolve = Resolver(url)
    with suppress(ValueError, OSError, EOFError, zlib.error, etree.LxmlError):
        if body.startswith(b"\x1f\x8b"):
            body = zlib.decompressobj(wbits=31).decompress(body, MAX_BYTES)
        body = body.removeprefix(b"\xef\xbb\xbf").lstrip()
        for kind, address in _xml_entries(body) if b"<" in body[:4] else _text_entries(body):
            if found := address.strip() and resolve(address):
                (sitemaps if kind == "sitemap" else pages).append(found)
    return pages, sitemaps


def _text_entries(body: bytes) -> Iterator[tuple[str, str]]:
    lines = (line.strip() for line in BytesIO(body.replace(b"\r", b"\n")))
    return (("url", x.decode(errors="replace")) for x in lines if x[:4].lower() == b"http")


def _xml_entries(body: bytes) -> Iterator[tuple[str, str]]:
    elements = etree.iterparse(BytesIO(body), recover=True, resolve_entities=False)
    for _, element in elements:
        parent = element.getparent()
        kind = "" if parent is None else str(parent.tag).rpartition("}")[2]
        name = str(element.tag).rpartition("}")[2]
        if (kind, name) in (("url", "loc"), ("sitemap", "loc"), ("item", "link")):
            yield kind, element.text or ""
        elif (kind, name, element.get("rel", "alternate")) == ("entry", "link", "alternate"):
            yield kind, element.get("href", "")
        while parent is not None and element.getprevious() is not None:
            del parent[0]  # so that memory does not grow with the file
