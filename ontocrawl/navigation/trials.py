"""Try one link of a family at a time, and leave the family if its pages only repeat others."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from ontocrawl.navigation.families import EVERY_LIST
from ontocrawl.navigation.frontier import MAX_REPEATS, Lead, Probe
from ontocrawl.navigation.lists import Lists
from ontocrawl.navigation.verdicts import Sample, Verdict, added_by, verdict_on
from ontocrawl.page.urls import folder_of

_MIN_VIEWS = 3
_MORE_TRIES = 0.05
"""The further tries that a family gets for each held link, since a large one has more blanks."""


@dataclass
class _Family:
    held: dict[str, Lead] = field(default_factory=dict)
    sample: Lead | None = None
    size: int = 0
    """For a family of views, how many such links have been seen."""
    misses: int = 0
    is_open: bool = False
    is_refuted: bool = False
    has_values: bool = False
    template: set[str] = field(default_factory=set)
    """The texts that its fruitless samples added, which are taken to be their template's."""

    @property
    def is_closed(self) -> bool:
        return self.is_refuted or self.misses >= MAX_REPEATS + _MORE_TRIES * len(self.held)


class Trials:
    def __init__(self, lists: Lists, offer: Callable[[Lead], None]) -> None:
        self._lists, self._offer = lists, offer
        self._families: dict[object, _Family] = defaultdict(_Family)
        self._probes: dict[str, Probe] = {}
        self._after_pager: dict[str, list[Lead]] = defaultdict(list)
        """The links that wait for a list's last page, by the list's key.

        Until a list is read to its end, another order of it would seem to hold news.
        """
        self._left: dict[str, Lead] = {}
        self._sampled: dict[str, _Family] = {}
        """The family of each sample that gave nothing, by the sample's address."""
        self._views: dict[str, _Family] = {}
        self.with_values: set[str] = set()
        """The keys of views whose family has shown values. Even new figures alone are news."""

    def left(self) -> Iterator[Lead]:
        yield from self._left.values()
        for family in self._families.values():
            yield from family.held.values() if family.is_closed else ()

    def is_view(self, lead: Lead) -> bool:
        """Tell whether a link leads to another view of its page's subject, such as a history.

        A subpage's address extends its parent's too, so the family must have recurred.
        """
        return lead.key in self._views and self._views[lead.key].size >= _MIN_VIEWS

    def offer(self, lead: Lead, probe: Probe | None) -> None:
        if not probe:
            self._offer(lead)
        elif lead.key not in self._probes:
            self._probes[lead.key] = probe
            if probe.kind == "view":
                self._views[lead.key] = self._families[probe.family]
                self._views[lead.key].size += 1
            is_open = self._families[self._placed(lead, probe).family].is_open
            if self._lists.goes_on(probe.list_key) and not is_open:
                self._after_pager[probe.list_key].append(lead)
            else:
                self._hold(lead)

    def after_pagers(self, list_key: str) -> None:
        """Try the links that waited for a list that has now ended. Call it after each page."""
        for key in (list_key, EVERY_LIST):
            for lead in () if self._lists.goes_on(key) else self._after_pager.pop(key, ()):
                self._hold(lead)

    def settle(self) -> None:
        """Stop waiting for samples and pagers. Once the frontier is empty, none will come."""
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
        verdict = Verdict.REFUTED if is_closed and probe.kind == "view" else Verdict.NOTHING
        if sample:
            verdict = verdict_on(sample, probe, family.template, self._lists)
        if verdict in (Verdict.VALUES, Verdict.NEWS):
            family.has_values = verdict == Verdict.VALUES and probe.kind == "view"
            self._open(family)
            if family.has_values and (before := self._sampled.get(lead.parent)):
                self._open(before)  # its pages add nothing, but they lead to those that do
            return True
        is_first = not family.template
        if sample:
            family.template |= {"", *(span.text for span in added_by(sample.page, probe))}
            self._sampled[sample.page.url] = family
        family.misses += 1
        family.is_refuted |= verdict == Verdict.REFUTED
        self._try_next(family)
        if probe.kind == "view" and not family.is_refuted:
            return is_first or not self.is_view(lead)
        return is_first and probe.kind == "row" and not family.is_refuted

    def _placed(self, lead: Lead, probe: Probe) -> Probe:
        """Complete a row link's probe with its row's cells, and its table and folder as family."""
        if probe.kind != "row":
            return probe
        headers, cells = self._lists.row_for(lead)
        return probe._replace(shape=(folder_of(lead.url), headers), shown=frozenset(cells))

    def _hold(self, lead: Lead) -> None:
        if lead.key not in self._probes:
            return
        probe = self._probes[lead.key] = self._placed(lead, self._probes[lead.key])
        family = self._families[probe.family]
        if probe.sorts and self._lists.is_whole(probe.list_key):
            self._left[lead.key] = lead
        elif family.is_open:
            self._release(lead, family)
        else:
            family.held[lead.key] = lead
            self._try_next(family)

    def _release(self, lead: Lead, family: _Family) -> None:
        self._probes.pop(lead.key, None)
        self.with_values.update([lead.key] * family.has_values)
        self._offer(lead)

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
            self._release(lead, family)
