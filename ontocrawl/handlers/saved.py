"""Answer requests from saved pages, with no network."""

from scrapy import Request
from scrapy.http import Headers, Response
from scrapy.responsetypes import responsetypes

from ontocrawl.navigation.sitemaps import SITEMAP
from ontocrawl.saved.model import Reply, SavedPages


class SavedPagesHandler:
    lazy = True

    def __init__(self, pages: SavedPages) -> None:
        self._pages = pages

    async def download_request(self, request: Request) -> Response:
        reply = None
        if (lead := request.meta.get("lead")) and lead.reason == SITEMAP:
            reply = Reply("\n".join(self._pages.unread()).encode())
        elif request.method == "GET":
            reply = self._pages.read(request.url)
        body, pairs, status = reply or Reply(b"", status=404)
        headers = Headers(pairs)
        kind = responsetypes.from_args(headers, request.url, body=body)
        return kind(request.url, status, headers, body)

    async def close(self) -> None:
        """Do nothing: no file stays open."""
