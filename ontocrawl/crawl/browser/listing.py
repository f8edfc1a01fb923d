"""Walk through a list in the browser: scroll it, press its pager, or ask for its JSON directly."""

from copy import deepcopy
from typing import NamedTuple

from lxml import etree

from ontocrawl.crawl.browser.json_paging import JsonList, json_lists_in
from ontocrawl.crawl.browser.json_rows import RowTemplate, shown_records
from ontocrawl.crawl.browser.pressing import ways_on
from ontocrawl.crawl.browser.snapshots import (
    heading_words,
    merge_snapshot,
    shows_another_subject,
    shows_more_rows,
    texts_in,
)
from ontocrawl.crawl.browser.view import View
from ontocrawl.navigation.queries import Press
from ontocrawl.page.tree import Element

_MAX_DIRECT_TRIES = 3
"""How often to try asking for JSON directly.

The request for the first page often lacks the number that the later ones have.
"""
_ROOM = 0.6
"""The share of the limit on tags that a list may fill, since links count for more."""


class _Attempt(NamedTuple):
    """The result of direct paging that did not find the end.

    It is used unless the pager gets further.
    """

    whole: Element
    refusal: str
    was_promised_more: bool


class ListWalk:
    """Gathers a list's rows into one document, `whole`, starting from the view's present state."""

    def __init__(self, view: View, first: Element, max_tags: int) -> None:
        self._view, self.whole, self._max_tags = view, first, max_tags
        self._number, self._direct_tries = 1, 0
        self._attempt: _Attempt | None = None

    async def read_to_the_end(self) -> Element:
        while self._has_room(0) and await self.advance():
            if await self._read_directly(has_grown=True):
                return self.whole
        await self._read_directly(has_grown=False)
        attempt, gate = self._attempt, self._view.gate
        if not attempt or _size(self.whole) > _size(attempt.whole):
            return self.whole
        gate.refusal = gate.refusal or attempt.refusal
        is_further = _size(attempt.whole) > _size(self.whole)
        if is_further or attempt.was_promised_more:
            gate.give_up("the end of its list was not found")
        return attempt.whole

    async def advance(self) -> bool:
        """Bring further rows into view, and into `whole`. False at the end."""
        view = self._view
        if await view.scroll():
            async for snapshot in view.outcomes():
                has_more = shows_more_rows(self.whole, snapshot)
                merge_snapshot(self.whole, snapshot)
                if has_more:
                    break
            return view.may_go_on()
        tried: set[Press] = set()
        controls = await view.controls()
        for control, press in ways_on(controls, self._number, heading_words(self.whole)):
            if press not in tried and await view.adjoins_list(control, press):
                if not view.may_go_on():
                    return False
                tried.add(press)
                await view.press(control, press)
                if await self._take_outcome(press):
                    self._number += press in (Press.NEXT, Press.NUMBER)
                    return True
                if press is not Press.MORE or await view.controls() != controls:
                    break
        return False

    async def _take_outcome(self, press: Press) -> bool:
        async for snapshot in self._view.outcomes():
            if url := self._view.gate.further_page:
                etree.SubElement(self.whole, "link", rel="next", href=url)
                break
            if shows_another_subject(self.whole, snapshot):
                break
            has_more = shows_more_rows(self.whole, snapshot)
            if has_more or press is not Press.UNKNOWN:
                merge_snapshot(self.whole, snapshot)
            if has_more:
                return True
        return False

    async def _read_directly(self, *, has_grown: bool) -> bool:
        """If JSON accounts for the rows, ask for the rest of it. True if that ended the list.

        A list that has not grown may be a taste of another, so it must be the page's main content.
        """
        exchanges = self._view.gate.exchanges
        json_lists = [
            each for each in json_lists_in(exchanges) if bool(each.exchanges[1:]) == has_grown
        ]
        self._direct_tries += bool(json_lists)
        shown = self._direct_tries <= _MAX_DIRECT_TRIES and shown_records(self.whole, json_lists)
        if not shown or len(shown.rows) < len(shown.json_list.records):
            return False
        if not (has_grown or shown.fills(self.whole)) or not (template := shown.template()):
            return False
        gate, json_list = self._view.gate, shown.json_list
        if json_list.is_complete or not json_list.following():
            return False
        refusal, gate.refusal = gate.refusal, ""
        before = deepcopy(self.whole)
        is_over = await self._add_further_rows(json_list, template)
        has_added = _size(self.whole) > _size(before)
        if not (is_over and has_added):
            self._attempt = _Attempt(
                self.whole, gate.refusal, bool(json_list.exchanges[-1].promises)
            )
            self.whole = before
            self._direct_tries = _MAX_DIRECT_TRIES
        gate.refusal = refusal
        return is_over and has_added

    async def _add_further_rows(self, json_list: JsonList, template: RowTemplate) -> bool:
        """Fetch and add the remaining rows.

        Return True if the list ended or a limit was reached.
        """
        view = self._view
        known = {tuple(record.items()) for record in json_list.records}
        shown = set(map(template.shown, json_list.records))
        while not json_list.is_complete:
            if not (asked := json_list.following()):
                return False
            if not (self._has_room(1) and view.may_go_on()):
                return True
            answer = await view.send(asked)
            found = answer.lists.get(json_list.place, []) if answer else []
            if not answer or shown.issuperset(map(template.shown, found)):
                return json_list.ends_with(answer, is_missing=not view.gate.refusal)
            new = [record for record in found if tuple(record.items()) not in known]
            if not all(map(template.fits, new)):
                return False
            for record in new:
                template.add(record)
            known.update(tuple(record.items()) for record in new)
            shown.update(map(template.shown, new))
            json_list.exchanges.append(answer)
        return True

    def _has_room(self, coming: int) -> bool:
        is_full = sum(1 for _ in self.whole.iter()) + coming > _ROOM * self._max_tags
        if is_full and (coming or self._number > 1):
            self._view.gate.give_up("its list was still growing near ONTOCRAWL_MAX_TAGS")
        return not is_full


def _size(root: Element) -> int:
    return sum(1 for _ in texts_in(root))
