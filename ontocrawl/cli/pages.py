"""Pages named on the command line: files, or addresses."""

import json
from pathlib import Path

from ontocrawl.errors import InputError
from ontocrawl.page.decoding import decode, is_html
from ontocrawl.page.parser import parse_page
from ontocrawl.page.tree import Page
from ontocrawl.page.urls import clean_url, is_web

MAX_BYTES = 16 * 2**20


def read_page(source: str, addresses: dict[str, str]) -> Page:
    """`addresses` says where files came from, so that their links can be resolved."""
    return parse_page(*read_html(source, addresses))


def read_html(source: str, addresses: dict[str, str]) -> tuple[str, str]:
    """A page's text and its address."""
    if is_web(source.lower()):
        from ontocrawl.sources import download

        body, content_type, url = download(source, "text/html", MAX_BYTES)
    else:
        try:
            with Path(source).open("rb") as file:
                body, content_type = file.read(MAX_BYTES + 1), ""
        except OSError as error:
            raise InputError(f"cannot read {source}: {error.strerror}") from None
        url = addresses.get(str(Path(source).resolve())) or addresses.get(Path(source).name, "")
    if len(body) > MAX_BYTES:
        raise InputError(f"{source} is larger than {MAX_BYTES // 2**20} MB")
    html = decode(body, content_type)[1]
    if "<" not in html or not is_html(html):
        raise InputError(f"{source} is not an HTML page")
    return html, url


def read_url_map(path: Path) -> dict[str, str]:
    try:
        pairs = json.loads(path.read_bytes()).items()
        urls = {name: clean_url(url) for name, url in pairs if url}
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except (ValueError, AttributeError, TypeError) as error:
        raise InputError(
            f'{path} must hold JSON like {{"a.html": "https://..."}}: {error}'
        ) from None
    return urls | {str(Path(name).resolve()): url for name, url in urls.items()}
