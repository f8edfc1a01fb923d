"""The addresses in a sitemap."""

import zlib
from contextlib import suppress

from lxml import etree
from scrapy.utils.gz import gunzip
from scrapy.utils.sitemap import Sitemap

from ontocrawl.page.urls import Resolver

MAX_BYTES = 50 * 2**20
"""The protocol's own limit."""


def read_sitemap(body: bytes, url: str) -> tuple[list[str], list[str]]:
    """Its pages, and its further sitemaps. One that is broken has what could be read."""
    found: list[str] = []
    is_index = False
    with suppress(ValueError, OSError, EOFError, StopIteration, zlib.error, etree.LxmlError):
        body = gunzip(body, max_size=MAX_BYTES) if body.startswith(b"\x1f\x8b") else body
        if body.lstrip().startswith(b"http"):
            found += body.decode(errors="replace").split()
        else:
            sitemap = Sitemap(body.lstrip())
            is_index = sitemap.type == "sitemapindex"
            found.extend(entry["loc"] for entry in sitemap)
    urls = list(filter(None, map(Resolver(url), found)))
    return ([], urls) if is_index else (urls, [])
