"""Cookies without a download of the public suffix list."""

from scrapy.downloadermiddlewares import cookies

from ontocrawl.navigation.domains import domain_splitter


class OfflineCookiesMiddleware(cookies.CookiesMiddleware):
    def __init__(self, debug: bool = False) -> None:
        super().__init__(debug)
        cookies._split_domain = domain_splitter()  # Scrapy offers no setting for this
