"""Whole pages, against the record count and the next page that `pages/expected.tsv` gives."""

from pathlib import Path

import pytest

from ontocrawl.page.parser import parse_page
from ontocrawl.page.records.regions import find_regions

PAGES = Path(__file__).parent / "pages"
EXPECTED = [line.split("\t") for line in (PAGES / "expected.tsv").read_text("utf-8").splitlines()]
NAMES = [name.removesuffix(".html") for name, _, _ in EXPECTED]


def parsed(name, url="https://site.test/list"):
    return parse_page((PAGES / name).read_text("utf-8"), url)


def test_every_page_has_its_line():
    assert sorted(name for name, _, _ in EXPECTED) == sorted(p.name for p in PAGES.glob("*.html"))


@pytest.mark.parametrize(("name", "count", "url"), EXPECTED, ids=NAMES)
def test_the_main_list_has_all_its_records(name, count, url):
    regions = find_regions(parsed(name))
    assert (len(regions[0].records) if regions else 0) == int(count)


@pytest.mark.parametrize(("name", "count", "url"), EXPECTED, ids=NAMES)
def test_the_next_page(name, count, url):
    # A link that is only a query stays on its page's path.
    page = parsed(name, url.partition("?")[0]) if "?" in url else parsed(name)
    links = page.observation.links
    assert next((link.url for link in links if link.role == "next"), "-") == url
