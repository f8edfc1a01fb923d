"""Try one link of a family at a time, and leave the family if its pages only repeat others."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ontocrawl.navigation.families import EVERY_LIST, main_list, records_of
from ontocrawl.navigation.frontier import MAX_REPEATS, Lead, Probe
from ontocrawl.navigation.lists import Lists
from ontocrawl.navigation.repeats import MIN_NEWS, without_digits
from ontocrawl.page.model import CHROME, HEADING, TERM, Observation, Span
from ontocrawl.text.text import plain

_MORE_TRIES = 0.05
"""The larger a family, the more of its pages may be empty while others are not."""
_MAX_ASIDES = 8
_MAX_ASIDE = 40


class Sample(NamedTuple):
    page: Observation
    is_marked: bool
    """Whether it asks not to be indexed, or names the page that links to it as its original."""
    is_wanted: Callable[[], bool]
    """Whether it shows the ontology's labels."""


@dataclass
class _Family:
    held: dict[str, Lead] = field(default_factory=dict)
    sample: Lead | None = None
    misses: int = 0
    is_open: bool = False
    is_refuted: bool = False
    template: set[str] = field(default_factory=set)
    """The texts of its samples."""

    @property
    def is_closed(self) -> bool:
        return self.is_refuted or self.misses >= MAX_REPEATS + _MORE_TRIES * len(self.held)


class Trials:
    def __init__(self, lists: Lists, offer: Callable[[Lead], None]) -> None:
        self._lists, self._offer = lists, offer
        self._families: dict[object, _Family] = defaultdict(_Family)
        self._probes: dict[str, Probe] = {}
        self._after_pager: dict[str, list[Lead]] = defaultdict(list)
        """By list. Until it is read to its end, another order of it would seem to hold news."""
        self._left: dict[str, Lead] = {}

    def left(self) -> Iterator[Lead]:
        yield from self._left.values()
        for family in self._families.values():
            yield from family.held.values() if family.is_closed else ()

    def offer(self, lead: Lead, probe: Probe | None) -> None:
        if not probe or self._families[probe.family].is_open:
            self._offer(lead)
        elif lead.key not in self._probes:
            self._probes[lead.key] = probe
            if self._lists.goes_on(probe.list_key):
                self._after_pager[probe.list_key].append(lead)
            else:
                self._hold(lead)

    def after_pagers(self, list_key: str) -> None:
        """Call it for each page that is read, with the key of its list."""
        for key in (list_key, EVERY_LIST):
            for lead in () if self._lists.goes_on(key) else self._after_pager.pop(key, ()):
                self._hold(lead)

    def settle(self) -> None:
        """When nothing waits, a pager or a sample that has not come never will."""
        for family in self._families.values():
            if family.sample:
                self._open(family)
        while self._after_pager:
            for lead in self._after_pager.popitem()[1]:
                self._hold(lead)

    def report(self, lead: Lead, sample: Sample | None, *, is_closed: bool = False) -> bool:
        """Learn from a request. False if its page was tried and gave nothing.

        `is_closed` says that it was answered with a login form.
        """
        if not (probe := self._probes.pop(lead.key, None)):
            return True
        family = self._families[probe.family]
        family.held.pop(lead.key, None)
        if family.sample and family.sample.key == lead.key:
            family.sample = None
        if family.is_open:
            return True
        if probe.kind == "row":
            probe = probe._replace(shown=frozenset(self._lists.row_for(lead)))
        is_first = not family.template
        if self._refutes(probe, sample, family) if sample else is_closed and probe.kind == "view":
            family.is_refuted = True
        elif sample and self._gives(probe, sample, family):
            self._open(family)
            return True
        family.misses += 1
        self._try_next(family)
        # On the first, the template's own words cannot be told from news.
        return is_first and probe.kind != "variation" and not family.is_refuted

    def _hold(self, lead: Lead) -> None:
        if not (probe := self._probes.get(lead.key)):
            return
        family = self._families[probe.family]
        if probe.is_discouraged and self._lists.is_whole(probe.list_key):
            self._left[lead.key] = lead
        elif family.is_open:
            self._offer(lead)
        else:
            family.held[lead.key] = lead
            self._try_next(family)

    def _try_next(self, family: _Family) -> None:
        if family.held and not (family.sample or family.is_closed):
            # Lists are sorted, so the first few are no fair sample.
            keys = list(family.held)
            family.sample = family.held.pop(keys[family.misses * 7919 % len(keys)])
            self._offer(family.sample)

    def _open(self, family: _Family) -> None:
        held, family.held, family.sample = family.held, {}, None
        family.is_open, family.template = True, set()
        for lead in held.values():
            self._offer(lead)

    def _refutes(self, probe: Probe, sample: Sample, family: _Family) -> bool:
        """Whether its page is enough to tell that the family has nothing to add."""
        page = sample.page
        if probe.kind == "view":
            return (probe.is_discouraged or sample.is_marked) and not sample.is_wanted()
        if probe.kind == "variation":
            region = main_list(page)
            return bool(region and records_of(region) == probe.shown)
        texts = {plain(span.text) for span in page.spans}
        headers = max(self._lists.headers, key=lambda x: len(x & texts), default=frozenset())
        added = [x for x in _added(page, probe.shown) if plain(x.text) not in headers]
        if 2 * len(headers & texts) <= len(headers) or any(x.style & TERM for x in added):
            return False  # it does not show a row under the list's own labels
        if family.template:
            return all(span.text in family.template for span in added)
        # Beside the list's own table, a few words can be no further field.
        is_bare = len(added) <= _MAX_ASIDES and not any(map(_says_much, added))
        is_bare &= not any(span.line in page.headers for span in added)
        return is_bare and set(map(plain, page.headers.values())) <= headers and bool(page.headers)

    def _gives(self, probe: Probe, sample: Sample, family: _Family) -> bool:
        region = main_list(sample.page)
        if probe.kind == "variation" and region and region.place == probe.place:
            return self._lists.news > 0
        added = _added(sample.page, probe.shown)
        earlier = family.template
        family.template = earlier | {"", *(span.text for span in added)}
        news = [span for span in added if span.text not in earlier]
        if probe.kind == "row":
            return bool(earlier and news)
        if sample.is_wanted() or sample.is_marked:
            return sample.is_wanted() and bool(news)
        worded = {without_digits(span.text) for span in news} - set(map(without_digits, earlier))
        return bool(earlier or probe.kind == "variation") and len(worded) >= MIN_NEWS


def _added(page: Observation, known: Container[int]) -> list[Span]:
    """What it shows beyond the known texts. Headings repeat the subject."""
    own = (span for span in page.spans if not span.style & (CHROME | HEADING))
    return [span for span in own if hash(span.text) not in known]


def _says_much(span: Span) -> bool:
    return len(span.text) > _MAX_ASIDE or bool(span.image)
