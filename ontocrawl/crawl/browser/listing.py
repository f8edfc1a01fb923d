"""Walk through a list in the browser: scroll it, press its pager, or ask for its JSON directly."""

from lxml import etree

from ontocrawl.crawl.browser.json_paging import Feed, Record, feeds_in
from ontocrawl.crawl.browser.json_rows import RowTemplate, shown_records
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
            if await self._read_directly(has_grown=True):
                return self.whole
        await self._read_directly(has_grown=False)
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

    async def _read_directly(self, *, has_grown: bool) -> bool:
        """If JSON accounts for the rows, ask for the rest of it. True if that ended the list.

        A list that has not grown may be a taste of another, so it must be the page's main content.
        """
        exchanges = self._view.gate.exchanges
        feeds = [each for each in feeds_in(exchanges) if bool(each.exchanges[1:]) == has_grown]
        self._direct_tries += bool(feeds)
        shown = self._direct_tries <= _MAX_DIRECT_TRIES and shown_records(self.whole, feeds)
        if not shown or len(shown.rows) < len(shown.feed.records):
            return False
        if not (has_grown or shown.fills(self.whole)) or not (template := shown.template()):
            return False
        records = await self._further_records(shown.feed, template)
        for record in records:
            template.add(record)
        return bool(records)

    async def _further_records(self, feed: Feed, template: RowTemplate) -> list[Record]:
        """None of them, if one turns out not to fit."""
        view, row_tags = self._view, len(list(template.last.iter()))
        size = len(feed.exchanges[0].lists[feed.place])
        known = {tuple(record.items()) for record in feed.records}
        records: list[Record] = []
        while len(feed.exchanges[-1].lists[feed.place]) >= size and (asked := feed.following()):
            if not (self._has_room(len(records) * row_tags) and view.may_go_on()):
                break
            answer = await view.send(asked)
            found = answer.lists.get(feed.place, []) if answer else []
            if not answer or not (new := [x for x in found if tuple(x.items()) not in known]):
                break
            if not all(map(template.fits, new)):
                self._direct_tries = _MAX_DIRECT_TRIES
                return []
            known.update(tuple(record.items()) for record in new)
            records += new
            feed.exchanges.append(answer)
        return records

    def _has_room(self, coming: int) -> bool:
        is_full = sum(1 for _ in self.whole.iter()) + coming > _ROOM * self._max_tags
        self._view.gate.is_still_growing |= is_full and bool(coming or self._number > 1)
        return not is_full
