"""Pages named on the command line: files, or addresses."""

import json
from pathlib import Path

from ontocrawl.errors import InputError
from ontocrawl.inputs import read_bytes, read_text
from ontocrawl.page.decoding import decode, is_html
from ontocrawl.page.parser import MAX_PARTS, count_parts, parse_page
from ontocrawl.page.tree import Page
from ontocrawl.page.urls import clean_url, is_web

MAX_BYTES = 16 * 2**20


def read_page(source: str, addresses: dict[str, str]) -> Page:
    """Parse a file or a URL. `addresses` says where files came from, to resolve their links."""
    return parse_page(*read_html(source, addresses))


def read_html(source: str, addresses: dict[str, str]) -> tuple[str, str]:
    """Return a page's text and its address."""
    if is_web(source.lower()):
        from ontocrawl.sources import download

        body, content_type, url = download(source, "text/html", MAX_BYTES)
    else:
        body, content_type = read_bytes(Path(source), MAX_BYTES), ""
        url = addresses.get(str(Path(source).resolve())) or addresses.get(Path(source).name, "")
    html = decode(body, content_type)[1]
    if "<" not in html or not is_html(html):
        raise InputError(f"{source} is not an HTML page")
    if count_parts(html) > MAX_PARTS:
        raise InputError(f"{source} has more than {MAX_PARTS:,} tags")
    return html, url


def read_url_map(path: Path) -> dict[str, str]:
    try:
        pairs = json.loads(read_text(path)).items()
        urls = {name: clean_url(url) for name, url in pairs if url}
    except (ValueError, AttributeError, TypeError) as error:
        raise InputError(
            f'{path} must hold JSON like {{"a.html": "https://..."}}: {error}'
        ) from None
    return urls | {str(Path(name).resolve()): url for name, url in urls.items()}
