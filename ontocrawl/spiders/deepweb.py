"""`scrapy crawl deepweb`: query or harvest databases through their search forms."""

from typing import Any

from scrapy import Request
from scrapy.http import Response
from scrapy.settings import BaseSettings

from ontocrawl.crawl.inputs import Setup
from ontocrawl.crawl.search import Search
from ontocrawl.forms.deepweb.source import source_of
from ontocrawl.forms.deepweb.submission import EXPLORING, TYPING
from ontocrawl.page.decoding import decode
from ontocrawl.portals import Portal
from ontocrawl.spiders.portal import PortalSpider
from ontocrawl.workspace.store import Visit


class DeepWebSpider(PortalSpider):
    """Takes the portal spider's arguments, with several addresses in `url`, and `query`."""

    name = "deepweb"

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        super().update_settings(settings)
        # No match is an answer too, and must replace the last one.
        settings.set("FEED_STORE_EMPTY", True, "spider")

    @staticmethod
    def open(portal: Portal, setup: Setup) -> Search:
        return Search(portal, setup)

    async def parse(self, response: Response, **_: Any) -> Request | None:
        lead = response.request and self.lead_of(response.request)
        if not lead or lead.reason not in (EXPLORING, TYPING) or not (source := source_of(lead)):
            return await super().parse(response)
        from ontocrawl.crawl.browser.browser import RenderError
        from ontocrawl.crawl.browser.conditions import write_down_conditions
        from ontocrawl.crawl.browser.searching import typing_in

        content_type = (response.headers.get("Content-Type") or b"").decode("latin-1")
        charset, html = decode(response.body, content_type)
        max_tags = self.settings.getint("ONTOCRAWL_MAX_TAGS")
        work = typing_in(source, max_tags) if source.typing else write_down_conditions
        try:
            html = self.inputs.login.secrets.hide(html)
            html = (await self.scripts.browser.render(response.url, html, work))[0]
        except RenderError as error:
            self.route.record(Visit(lead, response.url, str(error)))
            return None
        return await super().parse(response.replace(body=html.encode(charset, "xmlcharrefreplace")))
