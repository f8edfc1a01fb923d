"""Leave the rest of a very large set of like pages, if its first few hundred hold nothing."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from ontocrawl.navigation.frontier import Lead
from ontocrawl.page.model import Observation
from ontocrawl.page.urls import folder_of, page_key

SAMPLE = 400
"""So many pages of a set are read, whatever they show."""
MIN_SAVING = 100
"""A set is read whole unless so many of its links could be left."""
STRONG = 0.7
"""A link with this score is always followed, and so are the links on its page."""
_MANY = 10
_DEEP = 4
_NUMBERS = re.compile(r"\d+")
SampleCheck = Callable[[list[str], list[str]], bool]
"""Tells whether the pages at some addresses may hold things, given the pages that led to them."""


@dataclass(eq=False)
class _Set:
    """A set of like links, which one sample of their pages decides on."""

    depth: int
    """How many small sets lie on the way to it, each linked from the one before."""
    size: int = 0
    sample: list[str] = field(default_factory=list)
    is_fruitful: bool = False
    is_barren: bool = False


class Sampler:
    def __init__(self, may_hold_things: SampleCheck, is_spared: Callable[[Lead], bool]) -> None:
        """`is_spared` tells the links that must not be left."""
        self._may_hold_things, self._is_spared = may_hold_things, is_spared
        self.clear()

    def clear(self) -> None:
        self._read: dict[str, str] = {}
        """The address of each read page's parent, by the page's own."""
        self._strong: set[str] = set()
        self._sets: dict[tuple[str, str], _Set] = {}
        self._set_of: dict[str, _Set] = {}
        """The set of each weak link, by its key."""
        self._folders: Counter[str] = Counter()
        self._has_barren = False
        self.left: dict[str, Lead] = {}

    def meet(self, lead: Lead) -> None:
        """Put a weak link into a set.

        One list's links into one folder are a set; so are those of many like pages together.
        """
        if not self._is_weak(lead) or lead.key in self._set_of:
            return
        source, folder = page_key(lead.parent), _section_of(lead.url)
        self._folders[folder] += 1
        above = self._set_of.get(source)
        is_new_folder = self._folders[folder] < _MANY
        if above and is_new_folder and above.depth >= _DEEP:  # or a maze would never end
            own = self._sets.setdefault(("", ""), _Set(_DEEP))
        elif above and above.size >= _MANY:
            own = above if is_new_folder else self._sets.setdefault(("", folder), _Set(above.depth))
        else:
            depth = above.depth + 1 if above else 0
            own = self._sets.setdefault((_NUMBERS.sub("", source), folder), _Set(depth))
        self._set_of[lead.key] = own
        own.size += 1

    def leaves(self, lead: Lead) -> bool:
        """Tell whether a link is left because its set's sample held nothing, and note it if so."""
        if not (self._has_barren and self._is_weak(lead)):
            return False
        own = self._set_of.get(lead.key)
        if not own or not own.is_barren or self._is_spared(lead):
            return False
        self.left.setdefault(lead.key, lead)
        return True

    def learn(self, lead: Lead, page: Observation) -> None:
        self._read[page.url] = lead.parent
        self.left.pop(lead.key, None)
        if lead.score >= STRONG:
            self._strong.add(page.url)
        own = self._set_of.get(lead.key)
        if not own or own.is_fruitful or own.is_barren:
            return
        own.sample.append(page.url)
        if len(own.sample) >= SAMPLE and own.size >= SAMPLE + MIN_SAVING:
            sample, own.sample = own.sample, []
            own.is_fruitful = self._leads_on(sample, own) or self._may_hold_things(
                sample, self._way_to(sample)
            )
            own.is_barren = not own.is_fruitful
            self._has_barren |= own.is_barren

    def _is_weak(self, lead: Lead) -> bool:
        """Tell whether both a link and the link to its page score below STRONG."""
        return lead.score < STRONG and lead.parent not in self._strong

    def _leads_on(self, pages: list[str], own: _Set) -> bool:
        """Tell whether pages lead to things outside their own set, as categories do."""
        below = [url for url, parent in self._read.items() if parent in pages]
        below = [url for url in below if self._set_of.get(page_key(url)) is not own]
        return bool(below) and self._may_hold_things(below[-SAMPLE:], self._way_to(below[-SAMPLE:]))

    def _way_to(self, pages: list[str]) -> list[str]:
        way: list[str] = []
        for page in pages:
            url = self._read[page]
            while url in self._read and url not in pages and url not in way:
                way.append(url)
                url = self._read[url]
        return way


def _section_of(url: str) -> str:
    """Return an address's folder down to the second level, so that an archive's months stay one."""
    return _NUMBERS.sub("0", "/".join(folder_of(url).split("/")[:3]))
