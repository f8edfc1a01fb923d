"""Cut names out of a site's columns, and join the columns that hold the same names into tables."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping

from ontocrawl.memo import remembered, shared
from ontocrawl.page.model import HEADING
from ontocrawl.page.urls import folder_path_of, is_in_page, page_key
from ontocrawl.page.views import added_keys
from ontocrawl.site.cells import FIRST, LINE, LINK, PICTURE, RUN, Cell, ColumnKey
from ontocrawl.site.columns import own_cells, pooled_cells, sampled_templates, signs_of
from ontocrawl.site.cuts import LIST, PEOPLE, WHOLE, NameCut, cuts_for
from ontocrawl.site.model import PAGE, Column, Mention, Rest, Table
from ontocrawl.site.page_names import name_pages
from ontocrawl.site.pages import SitePage, Template
from ontocrawl.site.rows import find_rows
from ontocrawl.site.site import Site
from ontocrawl.site.sorting import SAMPLED_PAGES, Sorter
from ontocrawl.site.trails import TRAILS, filing_pages
from ontocrawl.site.traits import Describer
from ontocrawl.text.languages import in_any_language
from ontocrawl.text.naming import MAX_NAME_LENGTH, clean_name, is_name
from ontocrawl.text.text import plain

MIN_ROWS = 2
_SAME_NAMES = 0.7
_MIN_NAME_SHARE = 0.4
_UNITS = (PAGE, LINE, FIRST, RUN, LINK, PICTURE)


def find_tables(site: Site) -> list[Table]:
    """Return every set of names that a site may hold, with its traits. Some are rival readings."""
    name_pages(site)
    templates = sampled_templates(site)
    site.make_room()
    columns = [column for template in templates for column in _page_columns(template, site)]
    sorter, sampled = Sorter(), {x for x in templates if x.unsampled}
    for number, (key, cells, is_furniture) in enumerate(pooled_cells(site, templates)):
        texts, is_answer = [cell.text for cell in cells], bool(cells[0].page.answers_for)
        if in_sample := [x for x in cells if x.page.template in sampled and not is_furniture]:
            sorter.learn(key, number, [(cell, signs_of(cell, site)) for cell in in_sample])
        least = 1 if is_answer else MIN_ROWS
        for cut in cuts_for(texts) if len(set(texts)) >= least else ():
            column = Column(key, cut.name, is_furniture)
            if _are_names(column, cut, cells):
                column.mentions = list(_mentions(column, cut.apply, cells, site))
                column.rest = Rest(sorter, number, cut.apply) if in_sample else None
            if len(column.names) >= least and (cut.name == WHOLE or not is_answer):
                columns.append(column)
    tables = list(map(_table_of, _joined([column for column in columns if column.mentions])))
    tables += _trail_tables(templates, site)
    describer = Describer(site)
    # In the order of their pages, so that few are loaded twice.
    for table in sorted(tables, key=lambda table: table.mentions[0].host.key):
        for column in table.columns:
            find_rows(column, column.mentions, site.slots)
        table.traits = describer.traits(table)
    return tables


def complete_tables(tables: Iterable[Table], site: Site) -> None:
    """Add the mentions from the pages outside the samples, in one pass over those pages."""
    tables = [table for table in tables if table.has_unread_rows]
    unread: dict[int, list[tuple[Column, Rest]]] = defaultdict(list)
    for column in (column for table in tables for column in table.columns):
        if column.rest and column.rest.mentions is None:
            unread[column.rest.number].append((column, column.rest))
    if unread:
        _read_rest(unread, site)
    for table in tables:
        table.is_complete = True
        if more := [x for y in table.columns if y.rest for x in y.rest.mentions or ()]:
            rank = {
                column: n
                for n, column in enumerate(dict.fromkeys(x.column for x in table.mentions))
            }
            table.mentions = sorted(
                (*table.mentions, *more), key=lambda x: (rank.get(x.column, len(rank)), x.host.key)
            )
            table.names = table.names | {mention.key for mention in more}


def _read_rest(wanted: Mapping[int, list[tuple[Column, Rest]]], site: Site) -> None:
    columns = [each for own in wanted.values() for each in own]
    sorter, keys = columns[0][1].sorter, {column.key for column, _ in columns}
    templates = {template for number in wanted for template in sorter.templates[number]}
    pages = sorted((page for each in templates for page in each.unsampled), key=lambda x: x.key)
    found: dict[Column, list[Mention]] = defaultdict(list)
    for first in range(
        0, len(pages), SAMPLED_PAGES
    ):  # so many stay open while their rows are found
        cells: dict[int | None, list[Cell]] = defaultdict(list)
        for key, cell in own_cells(pages[first : first + SAMPLED_PAGES], site):
            if key in keys:
                cell.style, cell.slot = shared(cell.style), shared(cell.slot)
                cells[sorter.column_of(key, cell, signs_of(cell, site))].append(cell)
        for column, rest in columns:
            mentions = list(_mentions(column, rest.cut, cells[rest.number], site))
            find_rows(column, mentions, site.slots)
            found[column] += mentions
    for column, rest in columns:
        rest.mentions = found[column]
        for mention in rest.mentions:
            mention.read_facts = column.mentions[0].read_facts


def _page_columns(template: Template, site: Site) -> Iterator[Column]:
    pages = [page for page in template.pages if page.has_own_name and page is not site.start]
    cells = list(map(name_cell, pages))
    for cut in cuts_for([cell.text for cell in cells]) if cells else ():
        column = Column(ColumnKey(PAGE, cells[0].slot, ""), cut.name)
        for cell in cells:
            link, page = ("", None) if cut.name in (LIST, PEOPLE) else (cell.link, cell.page)
            names = filter(is_name, map(clean_name, cut.apply(cell.text)))
            column.mentions += (
                Mention(name, cell, column, link, page, None, bool(page)) for name in names
            )
        yield column


def _trail_tables(templates: list[Template], site: Site) -> Iterator[Table]:
    """Yield the table of the pages in the site's breadcrumb trails.

    A tree's levels are built unlike each other, so no other table holds them all.
    """
    pages = filing_pages(templates, site)
    if pages:
        column = Column(TRAILS, WHOLE)
        column.mentions = [Mention(x.name, name_cell(x), column, x.url, x) for x in pages]
        yield Table(
            "pages", "breadcrumb trails", column.mentions[:], [column], (*column.key, WHOLE)
        )


def name_cell(page: SitePage) -> Cell:
    if not (line := page.name_line):
        return Cell(page, page.name, link=page.url)
    return Cell(page, page.name, line.start, line.end, page.url, line.style, slot=line.slot)


def _are_names(column: Column, cut: NameCut, cells: list[Cell]) -> bool:
    sample = [name for cell in cells[:: len(cells) // 20 + 1] for name in cut.apply(cell.text)]
    is_few_and_titled = not cells[2:] and _is_titled(column, cells[0])
    return is_few_and_titled or sum(map(_may_be_name, sample)) >= _MIN_NAME_SHARE * len(sample)


def _is_titled(column: Column, cell: Cell) -> bool:
    return bool(column.key.is_header or cell.page.answers_for or cell.style & HEADING)


def _mentions(
    column: Column, cut: Callable[[str], list[str]], cells: list[Cell], site: Site
) -> Iterator[Mention]:
    is_titled = bool(cells) and _is_titled(column, cells[0])
    is_headed = not in_any_language("name_labels").isdisjoint(plain(column.key.label).split())
    for cell in cells:
        names = [name for name in map(clean_name, cut(cell.text)) if plain(name)]
        link = cell.link if len(names) == 1 else ""
        page = None if is_in_page(link) else site.page_at(link)
        if link and not page and _only_filters(link, cell.page):
            link = ""
        leads_to = page if page is not cell.page else None
        for name in names:
            # Among names, even "2001" and "Next" are names, if they are marked as the others are.
            is_named_so = (page and page.name == name) or link.endswith(f"#{name}")
            is_marked = (is_titled or is_named_so) and (link or name.isdecimal())
            is_marked = is_marked or (is_headed and plain(name) not in in_any_language("nothing"))
            if is_name(name) or (
                is_marked and column.cut == WHOLE and len(name) <= MAX_NAME_LENGTH
            ):
                yield Mention(name, cell, column, link, leads_to, has_its_cell=not names[1:])


def _only_filters(link: str, host: SitePage) -> bool:
    """Whether a link only filters the list that it is on.

    A facet names a thing, but its address is that of the list that it narrows.
    """
    return "?" in link and bool(host.observation.headers and added_keys(host.key, page_key(link)))


@remembered
def _may_be_name(text: str) -> bool:
    is_address = " " not in text and ("@" in text or text.count("/") > 1)
    return is_name(text) and 3 * sum(map(str.isalpha, text)) > len(text) and not is_address


def _joined(columns: list[Column]) -> list[list[Column]]:
    """Group columns: each joins the fullest one that has much the same names."""
    columns.sort(key=lambda c: (-len(c.names), c.cut != WHOLE, _UNITS.index(c.key.unit)))
    groups: dict[Column, list[Column]] = {}
    by_name: dict[str, list[Column]] = defaultdict(list)
    for column in columns:
        shared = Counter(first for name in column.names for first in by_name.get(name, ()))
        likeness = {
            first: count / (len(first.names) + len(column.names) - count)
            for first, count in shared.items()
            if count >= _SAME_NAMES * len(first.names)
        }
        best = max(
            likeness,
            key=lambda first: (likeness[first], -groups[first][0].mentions[0].cell.start),
            default=None,
        )
        if best and likeness[best] >= _SAME_NAMES:
            if not any(_are_rivals(column, other) for other in groups[best]):
                groups[best].append(column)
                continue
            if likeness[best] == 1:
                continue
        groups[column] = [column]
        for name in column.names:
            by_name[name].append(column)
    return list(groups.values())


def _are_rivals(one: Column, other: Column) -> bool:
    """Whether two columns are readings of the same text."""
    if (one.key.unit == PAGE) != (other.key.unit == PAGE):
        return False
    places = {(each.host, each.cell.start) for each in other.mentions}
    return 2 * sum((each.host, each.cell.start) in places for each in one.sample) > len(one.sample)


def _table_of(columns: list[Column]) -> Table:
    mentions = [mention for column in columns for mention in column.mentions]
    lists = (each for each in columns if each.key.unit != PAGE and not each.is_furniture)
    shown = next(lists, columns[0])
    first, layout = shown.mentions[0], (*shown.key, shown.cut)
    if shown.key.unit == PAGE:
        title = folder_path_of(first.host.url)
        return Table("pages", title, mentions, columns, (*layout, title))
    mentions.sort(key=lambda each: each.column is not shown)
    title = first.cell.section or (shown.key.label * (not shown.key.is_header)) or first.host.name
    return Table("list", title, mentions, columns, (*layout, plain(first.cell.section)))
