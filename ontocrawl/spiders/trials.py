"""Learn for which templates the browser pays, among pages that have content without it."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from ontocrawl.page.model import CHROME
from ontocrawl.page.obstacles import says_loading
from ontocrawl.page.tree import Page

MAX_IN_VAIN = 3
"""How many pages of a folder may gain nothing by scripts before its pages count as just short."""
MAX_TRIALS_IN_VAIN = 10
_MAX_NOTICE = 100
_MAX_REMEMBERED_TEXTS = 50_000
_DIGITS = re.compile(r"\d+")


class BrowserTrials:
    def __init__(self) -> None:
        self._credit: Counter[tuple[str, str]] = Counter()
        """Browser runs left, by sign and folder.

        One page is tried; each that shows more pays for a few others.
        """
        self._failures: Counter[str] = Counter()
        """Runs in vain, by sign.

        A sign that has failed in two folders is a part of the site's frame.
        """
        self._in_vain = 0
        self._paying: set[str] = set()
        self._added: set[str] = set()
        self._fillings: dict[int, set[str] | None] = {}
        """By slot, what scripts have put there on every page; None once that has varied."""
        self._skipped: Counter[frozenset[str]] = Counter()

    def admit(self, signs: frozenset[str], folder: str) -> bool:
        """Whether a page with these signs is worth the browser."""
        may_try = self._in_vain < MAX_TRIALS_IN_VAIN
        is_worth = any(
            self._credit[sign, folder] >= 0
            and (sign in self._paying or (may_try and self._failures[sign] < 2))
            for sign in signs
        )
        self._skipped[signs] += not is_worth
        return is_worth

    def take_doubtful(self) -> int:
        """Return and reset the count of pages skipped though one with their sign has shown more."""
        doubtful = [signs for signs in self._skipped if signs & self._paying]
        return sum(map(self._skipped.pop, doubtful))

    def shows_more(self, sent: Page, rendered: Page) -> bool:
        """Whether scripts added content. A banner on every page counts once, a value each time."""
        before, after = content_of(sent), content_of(rendered)
        new = after - before
        unseen = new - self._added
        if len(self._added) < _MAX_REMEMBERED_TEXTS:
            self._added |= new
        has_varied = self._fills_a_varying_place(rendered, new)
        return (
            len(unseen) > 1
            or sum(map(len, unseen)) > _MAX_NOTICE
            or has_varied
            or (bool(unseen) and any(map(says_loading, before - after)))
            or any(value in new or label in new for label, value in _fields(rendered))
            or len((_linked(rendered) - _linked(sent)) & before) > 1  # rows that open on a click
            or _leads_on(rendered) > _leads_on(sent)
        )

    def learn(self, signs: frozenset[str], folder: str, *, has_paid: bool) -> None:
        self._in_vain += not has_paid and self._paying.isdisjoint(signs)
        for sign in signs:
            self._credit[sign, folder] += MAX_IN_VAIN if has_paid else -1
            self._failures[sign] += not has_paid
            self._paying.update([sign] * has_paid)

    def _fills_a_varying_place(self, rendered: Page, new: set[str]) -> bool:
        """Whether scripts fill a slot differently between pages, as "In stock" and "Sold out".

        A counter or a clock, which changes only its digits, does not count.
        """
        fillings: dict[int, set[str]] = {}
        for span in (span for span in rendered.observation.spans if span.text in new):
            fillings.setdefault(span.slot, set()).add(_DIGITS.sub("", span.text))
        for slot, texts in fillings.items():
            if self._fillings.setdefault(slot, texts) != texts:
                self._fillings[slot] = None
        return any(self._fillings[slot] is None for slot in fillings)


def content_of(page: Page) -> set[str]:
    return {span.text for span in page.observation.spans if not span.style & CHROME}


def _fields(page: Page) -> Iterator[tuple[str, str]]:
    """Yield each label with the value that follows it."""
    shown = zip(page.observation.spans, page.owners, strict=True)
    for (label, owner), (value, _) in pairwise(shown):
        if (owner.tag in ("dt", "th") or label.text.endswith(":")) and not label.style & CHROME:
            if value.text and not says_loading(value.text):
                yield label.text, value.text


def _linked(page: Page) -> set[str]:
    return {span.text for span in page.observation.spans if span.link and not span.style & CHROME}


def _leads_on(page: Page) -> bool:
    return any(link.role == "next" for link in page.observation.links)
