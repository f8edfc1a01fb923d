"""Pool a site's cells into columns of like texts."""

import math
import re
from bisect import insort
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence

from ontocrawl.memo import remembered
from ontocrawl.page.model import BREADCRUMB, CHROME, ITALIC, STRONG
from ontocrawl.page.urls import folder_of, is_in_page, is_web
from ontocrawl.site.cells import FIRST, LINE, Cell, ColumnKey, cells_by_page
from ontocrawl.site.pages import SitePage, Template
from ontocrawl.site.site import Site
from ontocrawl.site.sorting import Signs, sample_of
from ontocrawl.site.templates import find_templates
from ontocrawl.text.name_kinds import kinds_of_name
from ontocrawl.text.text import plain

MIN_SET = 3
"""So many pages of one template are a set; their lists are pooled."""
_MAX_UNLIKENESS = 0.75
_SAME_HEADERS = 0.6
_PROFILE_SAMPLE = 12
_MAX_GROUPS = 12
_PAGING = re.compile(r"\?.*|\W(?:page|pagina|seite|index)\b|[\d\W_]+")
_NUMBERED_FIELD = re.compile(r"&\w+=\d+$")
_NUMBERING = re.compile(r"\d+|\b\w\b")
_FURNITURE = ""
Cells = list[Cell]


def sampled_templates(site: Site) -> list[Template]:
    """Find the templates, and choose a sample of each. The pages of a menu or a pager are never
    left out, since each may have lists of its own."""
    templates, parts = find_templates(site)
    for template in templates:
        alike = [page for page in template.pages if _family(page, site) is template]
        sample = sample_of(alike, parts)
        template.unsampled = [page for page in alike if page not in sample]
    return templates


def pooled_cells(
    site: Site, templates: Sequence[Template]
) -> Iterator[tuple[ColumnKey, Cells, bool]]:
    """Yield each column's cells, and whether they are the site's furniture."""
    pools = _by_place_and_family(site, {page for each in templates for page in each.unsampled})
    large = (each for each in templates if each.pages[1:])
    kinds_in = Counter(_top_folders(template.pages[0].url) for template in large)
    kin: dict[tuple[ColumnKey, bool, object], list[Cells]] = defaultdict(list)
    for (key, family), cells in pools.items():
        if key.unit == FIRST and cells == pools.get((key._replace(unit=LINE), family)):
            continue  # where lines have one run each, their first runs are the lines
        is_furniture = family == _FURNITURE
        for own in [cells] if cells[0].page.answers_for else _parted(cells, site):
            for part in [own] if key.label else _merge_alike(_grouped(own, _position(own))):
                kinship = not is_furniture and _kinship(key, part, site, kinds_in)
                kin[key, is_furniture, kinship or id(part)].append(part)
    for (key, is_furniture, _), parts in kin.items():
        for cells in _merge_alike(parts):
            alike_parts = _by_other_headers(cells) if key.is_header else [cells]
            yield from ((key, each, is_furniture) for each in alike_parts)


def own_cells(pages: Iterable[SitePage], site: Site) -> Iterator[tuple[ColumnKey, Cell]]:
    """Yield the pages' cells, except the pages' own names and what the whole site repeats."""
    found = (each for _, cells in cells_by_page(pages, site) for each in cells)
    return ((key, x) for key, x in found if not (_names_its_page(x) or _is_repeated(key, x, site)))


def signs_of(cell: Cell, site: Site) -> Signs:
    """Return the signs by which the cells of one place are split into columns."""
    line, block = (cell.position // 1000, cell.position % 10), cell.position // 10 % 100
    section = _unnumbered(cell.section) * (site.frequency.get(cell.section, 0) > 2)
    return section, _destination(cell, site), line, cell.word_before, block


def _names_its_page(cell: Cell) -> bool:
    name = cell.page.name_line
    return bool(cell.style & BREADCRUMB or (name and cell.start == name.start))


def _is_repeated(key: ColumnKey, cell: Cell, site: Site) -> bool:
    return bool(cell.style & CHROME) or (site.is_common(cell.text) and not key.is_header)


def _by_place_and_family(
    site: Site, passed: set[SitePage]
) -> dict[tuple[ColumnKey, object], Cells]:
    pools: dict[tuple[ColumnKey, object], Cells] = defaultdict(list)
    repeated: dict[tuple[ColumnKey, str, str], list[tuple[object, Cell]]] = defaultdict(list)
    for page, cells in cells_by_page((x for x in site.pages.values() if x not in passed), site):
        family, results = _family(page, site), _results_on(page)
        for key, cell in cells:
            if page.answers_for:
                if cell.start in results:
                    pools[key, family].append(cell)
            elif _names_its_page(cell):
                continue
            elif not _is_repeated(key, cell, site):
                pools[key, family].append(cell)
            elif len(seen := repeated[key, cell.text, cell.link]) < MIN_SET:
                seen.append((family, cell))
    for (key, *_), seen in repeated.items():
        # On a small site a name is soon on most pages, but not in one place.
        is_furniture = len(seen) == MIN_SET or seen[0][1].style & CHROME
        for family, cell in [(_FURNITURE, seen[0][1])] if is_furniture else seen:
            insort(pools[key, family], cell, key=_reading_order)
    return pools


def _reading_order(cell: Cell) -> tuple[str, int]:
    return cell.page.key, cell.start


def _results_on(page: SitePage) -> range:
    """Return the spans of the list that a search has kept as a page's results."""
    regions = page.observation.regions if page.answers_for else ()
    return range(regions[0].records[0].start, regions[0].records[-1].end) if regions else range(0)


def _family(page: SitePage, site: Site) -> object:
    """Return a key shared by pages whose lists are parts of one: by template or by pager."""
    if page.answers_for:
        return page.answers_for
    first = site.page_at(_NUMBERED_FIELD.sub("", page.url))
    page = first if first and site.is_in_menu(first) and not site.is_in_menu(page) else page
    is_in_menu = site.is_in_menu(page)
    if len(page.template.pages) >= MIN_SET and not (is_in_menu or page.key in site.further_pages):
        return page.template
    path = _PAGING.sub("", page.key.partition("/")[2])
    return f"/{path}{page.key.partition('?')[2] * is_in_menu}"


def _parted(cells: Cells, site: Site) -> Iterator[Cells]:
    for section in (x for kind in _by_kind_listed(cells, site) for x in _by_section(kind, site)):
        for part in _by_destination(section, site):
            yield from _by_type_word(part)


def _by_kind_listed(cells: Cells, site: Site) -> list[Cells]:
    """Split cells by the kind of page that their own page lists.

    Like pages may each list another kind of page, as a wiki's categories do.
    """
    hosts = _grouped(cells, lambda cell: cell.page)
    kinds: dict[Template | None, Cells] = defaultdict(list)
    for own in hosts if hosts[1:] else ():
        pages = (site.page_at(cell.link) for cell in own[:_PROFILE_SAMPLE] if cell.link)
        templates = Counter(page.template for page in pages if page)
        is_pure = len(templates) == 1 and templates.total() > 1
        kinds[next(iter(templates)) if is_pure else None] += own
    is_mixed = len(kinds.get(None, ())) > len(cells) / 4
    return [cells] if is_mixed or not kinds else list(kinds.values())


def _by_other_headers(cells: Cells) -> list[Cells]:
    """Split cells by the other headers on their page.

    Every table of a database has a "name", but their other columns tell them apart.
    """
    groups: dict[frozenset[str], Cells] = {}
    for own in _grouped(cells, lambda cell: cell.page_headers):
        headers = own[0].page_headers
        alike = (x for x in groups if len(x & headers) >= _SAME_HEADERS * min(len(x), len(headers)))
        groups.setdefault(next(alike, headers), []).extend(own)
    return [sorted(group, key=_reading_order) for group in groups.values()]


def _by_type_word(cells: Cells) -> list[Cells]:
    """Split cells by the word before them, as in "class Reader" and "exception Timeout"."""
    groups = _grouped(cells, lambda cell: cell.word_before)
    is_typed = all(each[0].word_before and each[2:] for each in groups)
    return groups if is_typed and len(groups) <= _MAX_GROUPS // 2 else [cells]


def _by_section(cells: Cells, site: Site) -> list[Cells]:
    """Split cells by their heading, unless it is one of many, or a year or a letter."""
    groups = _grouped(cells, lambda cell: _unnumbered(cell.section))
    if len(groups) == 1:
        return groups
    constant = [g for g in groups if len(g) > 2 and site.frequency[g[0].section] > 2]
    rest = [g for g in groups if not (len(g) > 2 and site.frequency[g[0].section] > 2)]
    if len(rest) >= _MAX_GROUPS // 2 or 2 * len(rest) > sum(map(len, rest)):
        rest = _merge_alike(rest)
    return constant + rest


def _by_destination(cells: Cells, site: Site) -> list[Cells]:
    ends = [_destination(cell, site) for cell in cells]
    counts = Counter(end for end, _ in {(end, c.link) for end, c in zip(ends, cells, strict=True)})
    least = max(MIN_SET, 0.05 * counts.total())
    ranked = sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))
    large = [end for end, count in ranked if end and count >= least][1:]
    groups: dict[str, Cells] = defaultdict(list)
    for cell, end in zip(cells, ends, strict=True):
        groups[end if end in large else ""].append(cell)
    return list(groups.values())


def _position(cells: Cells) -> Callable[[Cell], Hashable]:
    """Return the function that gives the position by which these cells are grouped.

    A long or lone run of like blocks is a list: only the line within a block matters.
    """
    blocks = {cell.position // 10 % 100 for cell in cells}
    if len(blocks) > _MAX_GROUPS // 2 or (
        len(blocks) > 2 and len(cells) < 2 * len({c.position for c in cells})
    ):
        return lambda cell: (cell.position // 1000, cell.position % 10)
    return lambda cell: cell.position


def _kinship(key: ColumnKey, cells: Cells, site: Site, kinds_in: Counter[str]) -> object:
    """Return a key shared by lists of one build that lead to like pages or have like headings."""
    sample = cells[:: len(cells) // _PROFILE_SAMPLE + 1]
    end = Counter(_destination(cell, site) for cell in sample).most_common(1)[0][0]
    # Each entry of a menu is about something else.
    entry = next((cell.page for cell in cells if site.is_in_menu(cell.page)), None)
    if "/" in end:
        pages = filter(None, (site.page_at(cell.link) for cell in sample))
        templates = Counter(page.template for page in pages).most_common(1)
        return end, (templates[0][0] if kinds_in[end] > 1 else None) if templates else entry
    heading = key.label or _unnumbered(cells[0].section)
    return heading and (
        heading,
        entry,
        cells[0].position % 10,
        *cells[0].page.key.split("/")[1:-1][:2],
    )


def _destination(cell: Cell, site: Site) -> str:
    is_inside = is_web(cell.link) and not site.is_outside(cell.link) and not is_in_page(cell.link)
    return _top_folders(cell.link) if is_inside else ""


@remembered
def _top_folders(url: str) -> str:
    return "/".join(folder_of(url).split("/")[:3])


@remembered
def _unnumbered(heading: str) -> str:
    return _NUMBERING.sub("", plain(heading)).strip()


def _grouped(cells: Cells, key: Callable[[Cell], Hashable]) -> list[Cells]:
    groups: dict[Hashable, Cells] = defaultdict(list)
    for cell in cells:
        groups[key(cell)].append(cell)
    return list(groups.values())


def _merge_alike(groups: list[Cells]) -> list[Cells]:
    """Merge the groups whose texts look alike.

    A small group must differ more to stay apart, since its texts may differ by chance.
    """
    if len(groups) < 2:
        return groups
    merged: list[tuple[list[float], Cells]] = []
    for group in sorted(groups, key=len, reverse=True):
        profile = _profile(group)
        distances = [math.dist(profile, other) for other, _ in merged]
        allowed = _MAX_UNLIKENESS * (0.6 + 1 / math.sqrt(len(group)))
        if merged and (min(distances) <= allowed or len(merged) >= _MAX_GROUPS):
            merged[distances.index(min(distances))][1].extend(group)
        else:
            merged.append((profile, list(group)))
    return [sorted(group, key=_reading_order) for _, group in merged]


def _profile(cells: Cells) -> list[float]:
    sample = cells[:: len(cells) // _PROFILE_SAMPLE + 1]
    rows = [
        (*_text_profile(c.text), bool(c.link), bool(c.style & STRONG), bool(c.style & ITALIC))
        for c in sample
    ]
    return [sum(values) / len(rows) for values in zip(*rows, strict=True)]


@remembered
def _text_profile(text: str) -> tuple[float, ...]:
    digits = sum(map(str.isdigit, text)) / len(text)
    person = (
        kinds_of_name(text.partition(",")[0].partition("(")[0]).person if len(text) < 200 else 0
    )
    marks = 2.0 * ("@" in text), 0.7 * text.isupper(), 0.8 * text.endswith(".")
    return 0.6 * math.log(3 + len(text)), min(1.0, 4 * digits), person, *marks
