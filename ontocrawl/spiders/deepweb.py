"""`scrapy crawl deepweb`: query or harvest databases through their search forms."""

from scrapy.settings import BaseSettings

from ontocrawl.crawl.search import Search
from ontocrawl.portals import Portal
from ontocrawl.spiders.checks import setup_for
from ontocrawl.spiders.portal import PortalSpider


class DeepWebSpider(PortalSpider):
    """Takes the portal spider's arguments, with several addresses in `url`, and `query`."""

    name = "deepweb"

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        super().update_settings(settings)
        # No match is an answer too, and must replace the last one.
        settings.set("FEED_STORE_EMPTY", True, "spider")

    @staticmethod
    def open(portal: Portal, settings: BaseSettings, *, only_explain: bool = False) -> Search:
        return Search(portal, setup_for(portal, settings), only_explain=only_explain)
