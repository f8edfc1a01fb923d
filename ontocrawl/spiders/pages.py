"""From a response to a parsed page, or to the reason why it is none."""

import hashlib
from dataclasses import dataclass

from scrapy.http import Headers, Response

from ontocrawl.crawl.inputs import Inputs
from ontocrawl.navigation.endings import NOT_HTML
from ontocrawl.navigation.frontier import Lead
from ontocrawl.page.decoding import decode, is_html
from ontocrawl.page.furniture import KnownFurniture
from ontocrawl.page.links import header_links
from ontocrawl.page.parser import count_parts, parse_page
from ontocrawl.page.tree import Page
from ontocrawl.spiders.problems import TOO_DENSE
from ontocrawl.spiders.scripts import Scripts
from ontocrawl.workspace.store import CHECKSUM, Validators


@dataclass
class PageItem:
    """A parsed page on its way to the workspace. Users' pipelines never see one."""

    page: Page
    lead: Lead
    validators: Validators | None
    problem: str
    """Why it may lack its content."""
    html: str
    charset: str

    def __repr__(self) -> str:
        return f"<page {self.lead.url}>"


class PageReader:
    def __init__(self, inputs: Inputs, scripts: Scripts, max_tags: int) -> None:
        self._hide, self._scripts, self._max_tags = inputs.login.secrets.hide, scripts, max_tags
        self._furniture = KnownFurniture()

    async def read(self, response: Response, lead: Lead, url: str) -> PageItem | str:
        """Return the page as its scripts leave it, or else the problem."""
        headers, hide = response.headers, self._hide
        content_type = header(headers, "Content-Type")
        charset, html = decode(response.body, content_type)
        if not is_html(html, content_type):
            return NOT_HTML
        if len(html) > self._max_tags and count_parts(html) > self._max_tags:
            return TOO_DENSE
        page = parse_page(html := hide(html), url, charset, furniture=self._furniture)
        sent = header(headers, "Refresh"), header(headers, "Link")
        page.observation.links += header_links(url, *map(hide, sent)) if any(sent) else ()
        page, html, problem, is_scripted = await self._scripts.run(page, html)
        validators = validators_of(response)
        is_whole = not (is_scripted or (problem and validators[0] == CHECKSUM))
        may_keep = is_whole and hide(validators[0]) == validators[0]
        return PageItem(page, lead, validators if may_keep else None, problem, html, charset)


def validators_of(response: Response) -> Validators:
    headers = response.headers
    if any(sent := (header(headers, "ETag"), header(headers, "Last-Modified"))):
        return sent
    read = repr([header(headers, name) for name in ("Content-Type", "Refresh", "Link")])
    return CHECKSUM, hashlib.sha256(read.encode() + response.body).hexdigest()


def header(headers: Headers, name: str) -> str:
    return (headers.get(name) or b"").decode("latin-1")
