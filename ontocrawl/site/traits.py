"""A table's traits: numbers that describe it, and say nothing of any site or class."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from statistics import fmean, median

from ontocrawl.memo import remembered
from ontocrawl.page import model
from ontocrawl.page.model import Span
from ontocrawl.page.urls import is_in_page, is_web
from ontocrawl.site.cells import LINK, PICTURE, RUN
from ontocrawl.site.cuts import LIST, PEOPLE, WHOLE
from ontocrawl.site.model import PAGE, Column, Mention, Table, Traits
from ontocrawl.site.pages import SitePage
from ontocrawl.site.site import Site
from ontocrawl.text.dates import YEAR
from ontocrawl.text.languages import in_any_language
from ontocrawl.text.lemmas import is_common_word
from ontocrawl.text.name_kinds import kinds_of_name
from ontocrawl.text.naming import is_sentence
from ontocrawl.text.numbers import CURRENCY
from ontocrawl.text.text import plain

_STYLES = {
    "heading": model.HEADING,
    "bold": model.STRONG,
    "term": model.TERM,
    "in navigation": model.CHROME,
    "in a side column": model.ASIDE,
    "hidden": model.HIDDEN,
    "italic": model.ITALIC,
    "listed": model.LISTED,
}
_SHAPES = {
    "year": YEAR,
    "date": re.compile(
        r"\d{4}[-/.年]\d\d?[-/.月]|\d\d?[-/.]\d\d?[-/.]\d\d"
        r"|\d\d?\D{4,16}\d{4}|[A-Z]\w+\.? \d\d?,? \d{4}"
    ),
    "time": re.compile(r"\b\d\d?(?::\d\d|h\d\d|\s?[ap]m\b)"),
    "price": re.compile(rf"{CURRENCY}\s?\d|\d\s?{CURRENCY}"),
    "email": re.compile(r"\w@\w"),
    "number": re.compile(r"^\D{0,3}\d[\d.,]*\D{0,8}$"),
    "count": re.compile(r"^\(?\d{1,3}\)$|\s\(\d{1,3}\)$"),
}
SHAPES = (*_SHAPES, "picture", "prose", "people")
_LABELLED = re.compile(r"[^\W\d][^:：.]{1,25}(?:：|:(?:\s|$))")
_FIGURE_OR_AT = re.compile(r"[\d@]")
_FEW = 12
_MAX_LOOKED_UP = 3
_MAX_ROW = 40
_MAX_PAGE_LINES = 80
_BREAK = re.compile(r"[:(|]|\s[-–—]\s")
_FULL_STOP = re.compile(r"\.(?<=\w{3}\.)\s")
_LIKE_CODE = re.compile(r"\w_\w|[a-z][A-Z]|\w\.\w\w")
_TITLE_WORDS = re.compile(r"[^\W\d_]{4,}")


class Describer:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._page_traits = remembered(self._of_page)
        self._own_text = cache(self._size_of_own_text)

    def traits(self, table: Table) -> Traits:
        site, first = self._site, table.columns[0]
        lists = [column for column in table.columns if column.key.unit != PAGE]
        own = next((column for column in table.columns if column.key.unit == PAGE), None)
        # The list with the longest rows shows the names at their most telling.
        shown = max(lists[:4], key=_row_size, default=None)
        count = len(table.names)
        traits = {
            "size": math.log(count),
            "size by pages": math.log(count / len(site.pages)),
            "site's size": math.log(len(site.pages)),
            "lists": math.log1p(len(lists)),
            "has pages": bool(own),
            "repeats": math.log(len(first.mentions) / len(first.names)),
            **_of_cut(first),
            **_of_names(first.sample),
        }
        if shown:
            traits |= self._of_list(shown) | _means(map(_of_row, few(shown.sample)))
        pages = [page for m in few((own or shown or first).sample) if (page := m.own_page)]
        if pages:
            traits |= _means(map(self._page_traits, pages))
            sizes = Counter(page.template for page in pages)
            template, most = sizes.most_common(1)[0]
            traits["pages share a template"] = most / len(pages)
            traits["share of their template"] = min(1.5, count / len(template.pages))
        return traits

    def _of_list(self, column: Column) -> Traits:
        site, sample, key = self._site, column.sample, column.key
        hosts = Counter(mention.host for mention in column.mentions)
        largest = hosts.most_common(1)[0][0]
        size = sum(len(s.text) for m in column.mentions if m.host is largest for s in row_of(m))
        sampled = len(largest.template.pages) - len(largest.template.unsampled)
        cells = len({(m.host, m.cell.start) for m in column.mentions})

        def share(test: Callable[[Mention], object]) -> float:
            return len(list(filter(test, sample))) / len(sample)

        styles = Counter(mention.cell.style for mention in sample).items()
        name_labels = in_any_language("name_labels")
        return {
            **{
                name: sum(count for style, count in styles if style & bit) / len(sample)
                for name, bit in _STYLES.items()
            },
            "hosts": math.log(len(hosts)),
            "rows a host": math.log(len(column.mentions) / len(hosts)),
            "names a cell": len(column.mentions) / cells,
            "repeats on a host": 1
            - len({(m.host, m.key) for m in column.mentions}) / len(column.mentions),
            "share of its host": min(1.0, size / self._own_text(largest)),
            "is furniture": column.is_furniture,
            "on the start page": share(lambda m: m.host is site.start),
            "host is in the menu": share(lambda m: site.is_in_menu(m.host)),
            "host's template": math.log(len(largest.template.pages)),
            "share of the host's template": min(1.0, len(hosts) / sampled),
            "host's depth": largest.key.count("/"),
            "has a label": bool(key.label),
            "has a header": key.is_header,
            "label says name": not name_labels.isdisjoint(plain(key.label).split()),
            "has a section": share(lambda m: m.cell.section),
            "section is constant": share(lambda m: site.frequency[m.cell.section] > 2),
            "in a table": share(lambda m: site.slots.cell(m.cell.slot)),
            "linked": share(lambda m: m.link),
            "leads outside": share(lambda m: site.is_outside(m.link)),
            "leads into a page": share(lambda m: is_in_page(m.link)),
            "leads to a page": share(lambda m: m.page),
            "leads to its page": share(lambda m: m.own_page),
            "leads into the menu": share(lambda m: m.page and site.is_in_menu(m.page)),
            "share of its cell": sum(len(m.name) / len(m.cell.text) for m in sample) / len(sample),
            "is common text": share(lambda m: site.is_frequent(m.cell.text)),
            "classes say name": share(lambda m: _says_name(site.slots.words(m.cell.slot)[:2])),
        }

    def _of_page(self, page: SitePage) -> Traits:
        site = self._site
        lines = [x for x in page.lines if not site.is_frequent(x.text) or x.text.endswith(":")]
        spans = [span for line in lines[:_MAX_PAGE_LINES] for span in line.spans]
        targets = {site.page_at(s.link) for line in lines for s in line.spans if s.link} - {
            None,
            page,
        }
        listed = max(Counter(each.template for each in targets if each).values(), default=0)
        linked = sum(len(s.text) for line in lines for s in line.spans if s.link)
        labels = sum(site.frequency[x.text] > 2 and bool(x.style & model.TERM) for x in page.lines)
        labels += sum(
            site.label_frequency[x.text.partition(":")[0]] > 2 for x in lines if ":" in x.text
        )
        return {
            **_shapes_in(spans, "page"),
            "page's text": math.log(self._own_text(page)),
            "page lists": math.log1p(listed),
            "page's links": min(1.0, linked / self._own_text(page)),
            "page's labels": math.log1p(labels),
            "page's own lines": math.log1p(len(lines)),
            "page has a type": bool(page.kinds),
            "page is in the menu": site.is_in_menu(page),
            "page has a pager": any(link.role == "next" for link in page.observation.links),
            "page's depth": page.key.count("/"),
        }

    def _size_of_own_text(self, page: SitePage) -> int:
        return 1 + sum(len(x.text) for x in page.lines if not self._site.is_frequent(x.text))


def few(mentions: Sequence[Mention]) -> Sequence[Mention]:
    return mentions[:: len(mentions) // _FEW + 1]


def row_of(mention: Mention) -> Sequence[Span]:
    start, end = mention.row or (0, 0)
    return mention.host.observation.spans[start : min(end, start + _MAX_ROW)]


def _row_size(column: Column) -> float:
    lengths = [min(8, each.row.end - each.row.start) for each in column.sample if each.row]
    return len(column.names) * (not column.is_furniture) * (3 + median(lengths))


def _says_name(classes: Iterable[str]) -> bool:
    return any(word in ("name", "title") for each in classes for word in each.split())


def _of_cut(column: Column) -> Traits:
    cut = column.cut
    return {
        "is whole": cut == WHOLE,
        "is a list's part": cut == LIST,
        "is people's": cut == PEOPLE,
        "is a start": cut.startswith("before"),
        "is an end": cut.startswith("after") and not cut.startswith("after number"),
        "is cut at a comma": "comma" in cut,
        "is a title": cut.startswith(("title", "quoted")),
        "is a run": column.key.unit == RUN,
        "is its page's": column.key.unit == LINK,
        "is a picture's": column.key.unit == PICTURE,
    }


def _of_names(sample: Sequence[Mention]) -> Traits:
    rows = [name_traits(mention.name) for mention in sample]
    traits, lengths = _means(rows), [row["length"] for row in rows]
    traits["lengths vary"] = sum(abs(each - traits["length"]) for each in lengths) / len(lengths)
    # Some people are called "Mark Baker", but no list of people is all of that kind.
    traits["dictionary words"] = common = fmean(map(_is_all_common_words, few(sample)))
    traits["person"] *= min(1, 1.5 * (1 - common))
    names = [plain(mention.name).split() for mention in sample]
    for end, place in (("start", 0), ("end", -1)):
        words = [name[place] for name in names]
        traits[f"names {end} alike"] = (max(map(words.count, words)) - 1) / len(sample)
    return traits


def _is_all_common_words(mention: Mention) -> bool:
    words, code = mention.name.split()[:_MAX_LOOKED_UP], mention.host.language
    return all(is_common_word(word, code) for word in words)


@remembered
def name_traits(name: str) -> Traits:
    kinds, words = kinds_of_name(name), _TITLE_WORDS.findall(name)
    digits = 0 if name.replace(" ", "").isalpha() else sum(map(str.isdigit, name))
    return {
        "length": math.log(len(name.encode())),
        "is one word": " " not in name and name.isascii(),
        "starts small": name[0].islower(),
        "capitals": sum(not word[0].islower() for word in words) / len(words) if words else 0.5,
        "digits": min(1.0, 3 * digits / len(name)),
        "is a sentence": is_sentence(name),
        "is a question": name.endswith("?"),
        "has commas": min(3, name.count(",")) / 3,
        "has a break": bool(_BREAK.search(name)),
        "has a full stop": bool(_FULL_STOP.search(name)),
        "has a year": bool(digits and YEAR.search(name)),
        "is cut off": name.endswith(("…", "...")) or name.count("(") != name.count(")"),
        "is like code": " " not in name and bool(_LIKE_CODE.search(name)),
        "person": kinds.person,
        "organisation": kinds.organisation,
        "place": kinds.place,
    }


def _of_row(mention: Mention) -> Traits:
    cell, start = mention.cell, mention.row.start if mention.row else 0
    row = list(enumerate(row_of(mention), start))
    others = [span for at, span in row if not cell.start <= at < cell.end]
    if len(cell.text) > len(mention.name) + 3:
        others.append(Span(cell.text.replace(mention.name, " "), 0, 0))
    shown = [(at, s) for at, s in row if not s.style & model.UNSEEN and s.text[:1].isalpha()]
    rivals = [s for at, s in shown if not cell.start <= at < cell.end and s.text != mention.name]
    is_marked = bool(cell.style & model.HEADING)
    line = cell.page.observation.spans[cell.start].line
    return {
        **_shapes_in(others, "row"),
        "heads labelled values": (is_marked or not any(at < cell.start for at, _ in shown))
        * (not mention.column.key.label)
        * min(2, sum(bool(_LABELLED.match(s.text) or s.style & model.TERM) for s in rivals)),
        "row's size": math.log1p(len(others)),
        "texts before it": math.log1p(sum(at < cell.start for at, _ in shown)),
        "text on its line": math.log1p(
            sum(len(s.text) for s in others if s.line == line and not s.link)
        ),
        "row has another heading": not is_marked and any(s.style & model.HEADING for s in rivals),
        "row has another link": not cell.link and any(is_web(s.link) for s in rivals),
        "row's links": math.log1p(len({s.link for s in others if s.link} - {cell.link})),
    }


def _shapes_in(spans: Sequence[Span], holder: str) -> Traits:
    found: set[str] = set()
    for span in spans:
        if not span.style & model.UNSEEN:
            found |= _text_shapes(span.text)
        if span.image:
            found.add("picture")
        if span.link.startswith("mailto:"):
            found.add("email")
    return _as_traits(frozenset(found), holder)


@remembered
def _as_traits(shapes: frozenset[str], holder: str) -> Traits:
    return {f"{holder} has {shape}": shape in shapes for shape in SHAPES}


@remembered
def _text_shapes(text: str) -> frozenset[str]:
    if len(text) > 160:
        return frozenset({"prose"})
    shapes = _SHAPES.items() if _FIGURE_OR_AT.search(text) else ()
    found = {shape for shape, pattern in shapes if pattern.search(text)}
    first = text.partition(",")[0].partition("(")[0].rpartition(":")[2]
    if " " in first.strip() and kinds_of_name(first).person > 0.7:
        found.add("people")
    return frozenset(found)


def _means(rows: Iterable[Traits]) -> Traits:
    """Return the mean of each trait. All rows have the same ones, in one order."""
    rows = list(rows)
    sums = map(sum, zip(*map(dict.values, rows), strict=True))
    return {name: total / len(rows) for name, total in zip(rows[0], sums, strict=True)}
