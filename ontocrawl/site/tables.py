"""Cut names out of a site's columns, and join the columns that hold the same names into tables."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from ontocrawl.page.model import HEADING
from ontocrawl.page.urls import folder_path_of, is_in_page, page_key
from ontocrawl.page.views import added_keys
from ontocrawl.site.cells import FIRST, LINE, LINK, PICTURE, RUN, Cell, ColumnKey
from ontocrawl.site.columns import pooled_cells
from ontocrawl.site.cuts import LIST, PEOPLE, WHOLE, Cut, cuts_for
from ontocrawl.site.model import PAGE, Column, Mention, Table
from ontocrawl.site.page_names import name_pages
from ontocrawl.site.pages import Site, SitePage, Template
from ontocrawl.site.rows import find_rows
from ontocrawl.site.templates import find_templates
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
    """Every set of names that the site may hold, with its traits. Some are rival readings."""
    name_pages(site)
    templates = find_templates(site)
    columns = [column for template in templates for column in _page_columns(template, site)]
    for key, cells, is_furniture in pooled_cells(site, templates):
        texts, is_answer = [cell.text for cell in cells], bool(cells[0].page.answers_for)
        least = 1 if is_answer else MIN_ROWS
        for cut in cuts_for(texts) if len(set(texts)) >= least else ():
            column = _list_column(Column(key, cut.name, is_furniture), cut, cells, site)
            if len(column.names) >= least and (cut.name == WHOLE or not is_answer):
                columns.append(column)
    tables = list(map(_table_of, _joined([column for column in columns if column.mentions])))
    tables += _trail_tables(templates, site)
    describer = Describer(site)
    # In the order of their pages, so that few are loaded twice.
    for table in sorted(tables, key=lambda table: table.mentions[0].host.key):
        for column in table.columns:
            find_rows(column, site.slots)
        table.traits = describer.traits(table)
    return tables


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
    """A tree's levels are built unlike each other, so no other table holds them all."""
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
    end = line.start + len(line.spans)
    return Cell(page, page.name, line.start, end, page.url, line.style, slot=line.spans[0].slot)


def _list_column(column: Column, cut: Cut, cells: list[Cell], site: Site) -> Column:
    sample = [name for cell in cells[:: len(cells) // 20 + 1] for name in cut.apply(cell.text)]
    is_titled = column.key.is_header or cells[0].page.answers_for or cells[0].style & HEADING
    if sum(map(_may_be_name, sample)) < _MIN_NAME_SHARE * len(sample) and (
        cells[2:] or not is_titled
    ):
        return column
    is_headed = not in_any_language("name_labels").isdisjoint(plain(column.key.label).split())
    for cell in cells:
        names = [name for name in map(clean_name, cut.apply(cell.text)) if plain(name)]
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
            if is_name(name) or (is_marked and cut.name == WHOLE and len(name) <= MAX_NAME_LENGTH):
                mention = Mention(name, cell, column, link, leads_to, has_its_cell=not names[1:])
                column.mentions.append(mention)
    return column


def _only_filters(link: str, host: SitePage) -> bool:
    """A facet names a thing, but its address is that of the list that it narrows."""
    return "?" in link and bool(host.observation.headers and added_keys(host.key, page_key(link)))


def _may_be_name(text: str) -> bool:
    is_address = " " not in text and ("@" in text or text.count("/") > 1)
    return is_name(text) and 3 * sum(map(str.isalpha, text)) > len(text) and not is_address


def _joined(columns: list[Column]) -> list[list[Column]]:
    """Each column joins the fullest one that has much the same names."""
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
