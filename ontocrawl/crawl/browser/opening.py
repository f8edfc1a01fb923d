"""Rows that open on a click: learn where they lead, or what they show."""

from collections.abc import Awaitable, Callable, Iterator
from copy import deepcopy
from itertools import islice

from lxml import etree

from ontocrawl.crawl.browser.grids import add_column, header_over
from ontocrawl.crawl.browser.json_paging import JsonRecord
from ontocrawl.crawl.browser.json_rows import ShownRecords, formats
from ontocrawl.crawl.browser.listing import ListWalk
from ontocrawl.crawl.browser.snapshots import heading_words, new_part, texts_in
from ontocrawl.crawl.browser.view import View
from ontocrawl.navigation.orders import says_order
from ontocrawl.page.tree import Element
from ontocrawl.text.text import tidy

SAMPLES = 3
"""How many rows must agree on how their addresses are built, or show that they open nothing."""
_MAX_REMARK = 40
_NAME = "row-name"
"""The element that `view.js` puts around the name of each row that may open on a click."""


class RowOpener:
    def __init__(self, view: View, whole: Element, shown: ShownRecords | None) -> None:
        self._view, self._whole = view, whole
        self._names = {name.get("row", ""): name for name in whole.iter(_NAME)}
        self._rows = dict(_rows_around(self._names))
        fetched = shown.rows if shown else {}
        self._records = {key: _record(row, fetched) for key, row in self._rows.items()}
        self._waiting = {key for key, x in self._names.items() if not says_order("", x.text or "")}
        self._addresses: dict[str, str] = {}
        self._panels: dict[str, Element] = {}
        self._in_vain = 0
        self._is_owed = False
        """Whether a click since the page was loaded has shown nothing yet, and still might."""

    async def open(self, start_over: Callable[[], Awaitable[ListWalk]]) -> None:
        """Open the rows with the fewest clicks.

        `start_over` takes the view back to the list's start.
        """
        while self._waiting and await self._pass_through(await start_over()):
            pass
        if self._panels:
            self._add_panels()
        for name in list(self._whole.iter(_NAME)):
            if url := self._addresses.get(name.get("row", "")):
                _link(name, url)
        etree.strip_tags(self._whole, _NAME)

    def _add_panels(self) -> None:
        """Add the panels to their rows: each labelled value as a column, the rest as a last one."""
        header = header_over(self._rows[next(iter(self._panels))])
        values = {key: dict(_take_pairs(panel)) for key, panel in self._panels.items()}
        for label in dict.fromkeys(label for each in values.values() for label in each):
            column = {row: values.get(key, {}).get(label, "") for key, row in self._rows.items()}
            add_column(header, label, column)
        if header is not None:
            etree.SubElement(header, "th")
        for key, row in self._rows.items():
            place = etree.SubElement(row, "td") if row.tag == "tr" else row
            place.extend([self._panels[key]] if key in self._panels else [])

    async def _pass_through(self, walk: ListWalk) -> bool:
        """Click rows until the list ends or leaves the view.

        Return False if none was left to try.
        """
        view, before, self._is_owed = self._view, len(self._waiting), False
        while self._waiting:
            shown = [key for key in await view.rows() if key in self._names]
            if waiting := [key for key in shown if key in self._waiting]:
                if view.is_overdue():
                    return False
                # Rows from both ends differ in more than the first few do.
                if not await self._click(waiting[-(len(self._waiting) % 2)]):
                    break
            elif not (shown or before == len(self._waiting)) or not await walk.advance():
                break
        return len(self._waiting) < before

    async def _click(self, key: str) -> bool:
        """Click a row.

        Return False if what it showed may be an earlier row's, which needs a fresh page.
        """
        view = self._view
        self._waiting.remove(key)
        before = await view.snapshot()
        words = " ".join((self._names[key].text or "", *heading_words(before)))
        if url := await view.press_row(key, words):
            self._addresses[key] = url
            self._infer_addresses()
        elif (panel := new_part(before, await view.snapshot())) is not None and _tells(panel):
            owner = self._named_by(panel, key)
            if self._is_owed and owner != key:
                self._waiting.add(key)
                return False
            if owner in (key, None):
                self._panels[key] = _as_content(panel)
            else:
                self._is_owed = True
            await view.close_dialog()
        else:
            self._is_owed = True
            self._in_vain += 1
            if self._in_vain >= SAMPLES and not (self._addresses or self._panels):
                self._waiting.clear()
        return True

    def _named_by(self, panel: Element, clicked: str) -> str | None:
        """Return the key of the row whose name a panel starts with, if any."""
        first = next(texts_in(panel)).value
        keys = (clicked, *self._names)
        return next((key for key in keys if tidy(self._names[key].text or "") == first), None)

    def _infer_addresses(self) -> None:
        urls, records = list(self._addresses.values()), [self._records[x] for x in self._addresses]
        for way in formats(urls, records) if len(set(urls)) == SAMPLES else ():
            made = {key: url for key, record in self._records.items() if (url := way.of(record))}
            if len(set(made.values())) == len(made):
                self._addresses = made | self._addresses
                self._waiting -= made.keys()
                return


def _rows_around(names: dict[str, Element]) -> Iterator[tuple[str, Element]]:
    """Yield each name's row: the smallest element around the name that has all the row's text."""
    for key, name in names.items():
        around = (each for each in name.iterancestors() if _length(each) >= len(key))
        row = next(around, name)
        yield key, next(row.iterancestors("tr"), row) if row.tag == "td" else row


def _length(element: Element) -> int:
    return len("".join("".join(map(str, element.itertext())).split()))


def _record(row: Element, fetched: dict[Element, JsonRecord]) -> JsonRecord:
    """Return all that a row's address could be made of: its fetched record, markup and texts."""
    around = (row, *row.iterancestors())
    record = next((dict(fetched[each]) for each in around if each in fetched), {})
    for number, element in enumerate((row, *row.iterchildren(etree.Element))):
        record |= {f"{number} {name!s}": str(value) for name, value in element.items()}
    return record | {f"text {n}": text.value for n, text in enumerate(texts_in(row))}


def _tells(panel: Element) -> bool:
    """Whether a panel is more than a remark such as "1 row selected"."""
    return len(list(texts_in(panel))) > 1 or _length(panel) > _MAX_REMARK


def _as_content(panel: Element) -> Element:
    """Return a copy of a panel without a dialog's buttons or an unfolded row's cell tags."""
    copy = deepcopy(panel)
    copy.tail = None
    copy.attrib.pop("role", "")
    etree.strip_elements(copy, "button", with_tail=False)
    for element in copy.iter("tr", "td", "tbody", "dialog", "li"):
        if element is copy or next(element.iterancestors("table", "ul", "ol"), None) is None:
            element.tag = "div"
    return copy


def _take_pairs(panel: Element) -> Iterator[tuple[str, str]]:
    """Remove and yield each of a panel's terms that has one value, if that value is no link."""
    for term in list(panel.iter("dt", "th")):
        value, *rest = [*islice(term.itersiblings(), 2), None]
        is_pair = value is not None and value.tag in ("dd", "td") and value.find(".//a") is None
        if value is not None and is_pair and all(x is None or x.tag == "dt" for x in rest):
            label, text = (" ".join(x.value for x in texts_in(each)) for each in (term, value))
            term.clear()
            value.clear()
            yield label, text


def _link(name: Element, url: str) -> None:
    anchor = next(name.iterancestors("a", "button"), name)
    anchor.tag = "a"
    anchor.attrib.clear()
    anchor.set("href", url)
