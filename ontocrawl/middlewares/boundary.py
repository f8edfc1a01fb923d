"""Keep every request of ours on the portal, through redirects too."""

import asyncio
from collections.abc import Sequence
from ipaddress import ip_address
from typing import Self
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest

from ontocrawl.navigation.scope import ACTION, host_of
from ontocrawl.navigation.sitemaps import SITEMAP
from ontocrawl.page.urls import clean_url
from ontocrawl.spiders.portal import spider_of

_PRIVATE = "redirected from a public to a private address"


class BoundaryMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        self._spider = spider_of(crawler)
        self._route, self._portal = self._spider.route, self._spider.inputs.portal
        self._rules = self._portal.scope()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        meta, lead, covers = request.meta, self._spider.lead_of(request), self._route.covers
        if self._portal.saved and not lead:
            return  # nothing leaves the machine
        if not (lead or "may_act" in meta or "is_for_robots" in meta):
            return  # a user's code has asked for it
        try:
            url = clean_url(request.url)
        except ValueError:
            raise IgnoreRequest("redirected to a malformed address") from None
        earlier, is_online = meta.get("redirect_urls"), not self._portal.saved
        if earlier and is_online and not covers(url) and await _leads_inside(earlier[0], url):
            raise IgnoreRequest(_PRIVATE)
        if lead and earlier and meta.get("boundary_checked") != url:
            meta["boundary_checked"] = url  # a retry is not a second visit
            if (refusal := self._route.follow_redirect(lead, earlier, url)) is not None:
                raise IgnoreRequest(refusal)
        if meta.get("may_act") is False and self._rules.may_act(url):
            raise IgnoreRequest(ACTION)
        if not covers(url) and not await self._is_excepted(request, url):
            raise IgnoreRequest("outside the portal")

    async def _is_excepted(self, request: Request, url: str) -> bool:
        if page := request.meta.get("needed_by"):  # a script or data, for the browser
            is_open = not self._rules.is_denied(url) and host_of(url) != host_of(page)
            return is_open and may_load(await _addresses(page), await _addresses(url))
        if (lead := request.meta.get("lead")) and lead.reason == SITEMAP:
            start = self._portal.url
            is_near = host_of(url) == host_of(start)
            return not self._rules.is_denied(url) and (
                is_near or may_load(await _addresses(start), await _addresses(url))
            )
        # RFC 9309 has a robots.txt that moved followed to its new place, wherever that is.
        return bool(request.meta.get("is_for_robots"))


def may_load(portal: Sequence[str], other: Sequence[str]) -> bool:
    """Whether a page may load from another host: only if both have public addresses alone."""
    return _is_public(portal) and _is_public(other)


async def _leads_inside(start: str, url: str) -> bool:
    """Whether a redirect leads from a public to a private address.

    A name with no address is not private: behind a proxy, names may have none here at all.
    """
    target = await _addresses(url) if _is_public(await _addresses(start)) else []
    return bool(target) and not _is_public(target)


def _is_public(addresses: Sequence[str]) -> bool:
    return bool(addresses) and all(ip_address(each).is_global for each in addresses)


async def _addresses(url: str) -> list[str]:
    try:
        found = await asyncio.get_running_loop().getaddrinfo(urlsplit(url).hostname, None)
    except (OSError, UnicodeError):
        return []
    return [str(address[0]) for *_, address in found]
