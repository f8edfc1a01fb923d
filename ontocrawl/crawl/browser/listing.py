"""Walk through a list in the browser: scroll it, press its pager, or ask for its JSON directly."""

from lxml import etree

from ontocrawl.crawl.browser.json_paging import Record, feeds_in
from ontocrawl.crawl.browser.json_rows import shown_records
from ontocrawl.crawl.browser.pressing import ways_on
from ontocrawl.crawl.browser.snapshots import (
    heading_words,
    merge,
    shows_another_subject,
    shows_more_rows,
)
from ontocrawl.crawl.browser.view import View
from ontocrawl.navigation.queries import Press
from ontocrawl.page.tree import Element

_MAX_DIRECT_TRIES = 3
"""The request for the first page often lacks the number that the later ones have."""
_ROOM = 0.6
"""The share of the limit on tags that a list may fill, since links count for more."""


class Listing:
    """From the state that the view is in."""

    def __init__(self, view: View, first: Element, max_tags: int) -> None:
        self._view, self.whole, self._max_tags = view, first, max_tags
        self._number, self._direct_tries = 1, 0

    async def read_to_the_end(self) -> Element:
        while self._has_room(0) and await self.advance():
            if await self._read_directly():
                break
        return self.whole

    async def advance(self) -> bool:
        """Bring further rows into view, and into `whole`. False at the end."""
        view = self._view
        if await view.scroll():
            async for snapshot in view.outcomes():
                has_more = shows_more_rows(self.whole, snapshot)
                merge(self.whole, snapshot)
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
                merge(self.whole, snapshot)
            if has_more:
                return True
        return False

    async def _read_directly(self) -> bool:
        """If JSON accounts for the rows, ask for the rest of it. True if that ended the list."""
        gate = self._view.gate
        feeds = [each for each in feeds_in(gate.exchanges) if each.exchanges[1:]]
        self._direct_tries += bool(feeds)
        if self._direct_tries > _MAX_DIRECT_TRIES or not (
            shown := shown_records(self.whole, feeds)
        ):
            return False
        feed, template = shown.feed, shown.template()
        if not template or len(shown.rows) < len(feed.records):
            return False
        size, row_tags = len(feed.exchanges[0].lists[feed.place]), len(list(template.last.iter()))
        if len(feed.exchanges[-1].lists[feed.place]) < size:
            return False
        known = {tuple(record.items()) for record in feed.records}
        records: list[Record] = []
        for request in feed.further_requests():
            if not (self._has_room(len(records) * row_tags) and self._view.may_go_on()):
                break
            await self._view.send(request)
            answers = (x for x in gate.exchanges if (x.url, x.body) == (request.url, request.body))
            found = next((each.lists.get(feed.place, []) for each in answers), [])
            new = [record for record in found if tuple(record.items()) not in known]
            if not all(map(template.fits, new)):
                self._direct_tries = _MAX_DIRECT_TRIES
                return False
            known.update(tuple(record.items()) for record in new)
            records += new
            if not new or len(found) < size:
                break
        for record in records:
            template.add(record)
        return bool(records)

    def _has_room(self, coming: int) -> bool:
        is_full = sum(1 for _ in self.whole.iter()) + coming > _ROOM * self._max_tags
        self._view.gate.is_still_growing |= is_full and bool(coming or self._number > 1)
        return not is_full
