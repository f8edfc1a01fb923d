"""Send the links that carry the login's own token. Nothing above this ever sees the token."""

import logging

from scrapy import Request
from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import Response

from ontocrawl.redaction import HIDDEN
from ontocrawl.spiders.portal import spider_of


class RevealingHandler(HTTP11DownloadHandler):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._login = spider_of(crawler).inputs.login
        if self._login:
            logging.getLogger(HTTP11DownloadHandler.__module__).addFilter(self._hide)

    async def download_request(self, request: Request) -> Response:
        if not self._login.is_for(request.url):
            return await super().download_request(request)
        reveal, body = self._login.secrets.reveal, request.body
        if HIDDEN not in request.url and HIDDEN.encode() not in body:
            return await super().download_request(request)
        body = reveal(f"?{body.decode('latin-1')}")[1:].encode("latin-1")
        real = request.replace(url=reveal(request.url), body=body)
        response = await super().download_request(real)
        request.meta.update(real.meta)  # the throttle reads the latency there
        return response.replace(url=request.url)

    def _hide(self, record: logging.LogRecord) -> bool:
        record.msg, record.args = self._login.secrets.hide(record.getMessage()), None
        return True
