"""Lists that were read only in part."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from ontocrawl.graph.findings import Findings
from ontocrawl.graph.gaps.model import Commands, Gap
from ontocrawl.ontology.model import local_name
from ontocrawl.page.model import Observation
from ontocrawl.page.patterns import pattern_for, read_patterns, split_address
from ontocrawl.page.totals import stated_total
from ontocrawl.page.urls import page_key, path_of
from ontocrawl.page.views import added_keys
from ontocrawl.site.pages import SitePage
from ontocrawl.text.text import counted, shortened
from ontocrawl.text.vocabulary import Vocabulary

_MIN_ROWS, _MAX_PAGES = 3, 200
_NEARLY_ALL, _NAMES_THE_CLASS = 0.95, 0.85


def unfinished_lists(
    findings: Findings, commands: Commands, is_left: Callable[[str], bool], withheld: Sequence[str]
) -> Iterator[Gap]:
    vocabulary = findings.vocabulary
    found = Counter(vocabulary.family(thing.broad_class)[-1] for thing in findings.things.all)
    listing = _listing_pages(findings)
    for family, pages in listing.items():
        name = local_name(family)
        unread = _unread_pages(findings, pages, is_left)
        remedy = _remedy(unread, commands, withheld)
        names_them = partial(_names_family, vocabulary, family, next(iter(pages)).language)
        stated = ((stated_total(x.observation, rows, names_them), x) for x, rows in pages.items())
        for total, page in sorted(((x, y) for x, y in stated if x), key=lambda x: x[0])[-1:]:
            # A page's total is that of one of the families in its rows.
            if all(found[x] < _NEARLY_ALL * total.number for x in listing if page in listing[x]):
                said = f'{path_of(page.url)} says "{shortened(total.text, 50)}"'
                text = f"{said}, and {found[family]} {name} were found"
                yield Gap("total", text, remedy, [name])
        if unread:
            text = f"Lists of {name} go on at {counted(len(unread), 'address')} that were not read"
            yield Gap("pager", f"{text}, such as {unread[0]}", remedy, [name])


def _remedy(unread: list[str], commands: Commands, withheld: Sequence[str]) -> str:
    if commands.budget or not unread:
        return commands.crawl(*commands.budget or ("--render", "always"))
    if any(each.is_all_of(split_address(unread[0])) for each in read_patterns(withheld, "trust")):
        return commands.crawl("--trust", pattern_for(unread[:1]))
    return commands.stored("explain", unread[0])


def _unread_pages(
    findings: Findings, pages: Iterable[SitePage], is_left: Callable[[str], bool]
) -> list[str]:
    """Return the addresses of the further pages of lists that were not read.

    A list is ignored if it only sorts or filters the rows of another that was read.
    """
    unread = {
        page: {
            link.url
            for link in page.observation.links
            if link.role in ("next", "page")
            if not findings.site.page_at(link.url) and is_left(link.url)
        }
        for page in pages
    }
    finished = [page.observation for page, urls in unread.items() if not urls]
    rows = {row for page in finished for row in _rows_of(page)}

    def only_repeats(page: Observation) -> bool:
        is_varied = any(added_keys(page_key(x.url), page_key(page.url)) for x in finished)
        return is_varied and bool(own := _rows_of(page)) and own <= rows

    going_on = (
        urls for page, urls in unread.items() if urls and not only_repeats(page.observation)
    )
    return sorted({url for urls in going_on for url in urls})


def _rows_of(page: Observation) -> set[str]:
    return {record.text for region in page.regions[:1] for record in region.records}


def _names_family(vocabulary: Vocabulary, family: str, code: str, word: str) -> bool:
    named = vocabulary.classes(code).match(word)
    return any(vocabulary.are_kin(x, family) and named[x] >= _NAMES_THE_CLASS for x in named)


def _listing_pages(findings: Findings) -> dict[str, dict[SitePage, int]]:
    """Return the pages that list each family of classes, each with its number of rows."""
    rows: dict[str, Counter[tuple[SitePage, object]]] = defaultdict(Counter)
    for table in (each for each in findings.tables if each.cls):
        listed = (x for x in table.mentions if x.row and x.has_its_cell)
        own = ((x.host, x.column) for x in listed if not x.column.is_furniture)
        rows[findings.vocabulary.family(str(table.cls))[-1]].update(own)
    longest = {family: counts.most_common(_MAX_PAGES)[::-1] for family, counts in rows.items()}
    pages = {x: {page: n for (page, _), n in own if n >= _MIN_ROWS} for x, own in longest.items()}
    return {family: own for family, own in pages.items() if own}
