"""The tree that a site files its pages under, as their breadcrumb trails show it."""

from collections import Counter
from posixpath import commonpath

from ontocrawl.site.cells import ColumnKey
from ontocrawl.site.model import PAGE
from ontocrawl.site.pages import SitePage, Template
from ontocrawl.site.site import Site

TRAILS = ColumnKey(PAGE, 0, "categories")
"""The key of its column. A menu shows only some of a tree, and never says what it is."""
_MIN_FILED = 5


def filing_pages(templates: list[Template], site: Site) -> list[SitePage]:
    """Return the pages that lie above only some of a template's pages, and their root."""
    found: dict[SitePage, None] = {}
    for pages in (each.pages for each in templates if len(each.pages) >= _MIN_FILED):
        trails = [trail for page in pages if (trail := _trail(page, site))]
        counts = Counter(above for trail in trails for above in trail if above not in pages)
        branches = [page for page, count in counts.items() if count < len(trails)]
        if not branches[1:] or len(trails) < 2 * len(branches):
            continue
        folder = commonpath([page.key for page in branches])
        # A root lies beside its branches, whereas a section's own page lies above them.
        beside = (x for x in counts if folder.startswith(x.key.rpartition("/")[0]))
        roots = (x for x in beside if x.key.count("/") > 1 and not folder.startswith(x.key))
        found |= dict.fromkeys((*branches, *roots))
    return sorted(found, key=lambda page: page.key)


def _trail(page: SitePage, site: Site) -> list[SitePage]:
    links = (span.link for span in page.breadcrumbs if span.link)
    above = dict.fromkeys(filter(None, map(site.page_at, links)))
    return [x for x in above if x.has_own_name and x is not page and x is not site.start]
