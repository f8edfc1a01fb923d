"""Let only reads into the frontier, holding each link back until it can be judged."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

from ontocrawl.navigation.frontier import Lead
from ontocrawl.navigation.reads import BUTTON, CONTROL, UNSURE, LinkJudge
from ontocrawl.navigation.roles import ShownLink
from ontocrawl.navigation.withheld import Withheld

LIKE_PAGES = 3
"""What a template repeats is known once so many of its pages have been read."""
_MAX_SECOND_LOOKS = 2000
Candidate = tuple[Lead, ShownLink]


class Vetting:
    def __init__(
        self,
        judge: LinkJudge,
        is_trusted: Callable[[str], bool],
        was_read: Callable[[str], bool],
        withheld: Withheld,
    ) -> None:
        self._judge, self._is_trusted, self._withheld = judge, is_trusted, withheld
        self._was_read = was_read
        self._expected: Counter[object] = Counter()
        """How many pages of each `Lead.kind` have been offered to the frontier."""
        self._read: Counter[object] = Counter()
        """How many pages of each `Lead.kind` have been read."""
        self._early: dict[object, list[Candidate]] = defaultdict(list)
        """The links that wait until more pages like their own are read, by that page's kind."""
        self._doubtful: dict[str, tuple[Candidate, object]] = {}

    def expect(self, lead: Lead) -> None:
        self._expected[lead.kind] += 1

    def admit(self, page: Lead, links: Sequence[ShownLink], found: list[Candidate]) -> list[Lead]:
        """Learn from a page's new links. Returns the leads that are now known to be reads."""
        kind = page.kind
        self._judge.observe(links, is_start=page.is_start)
        self._read[kind] += 1
        if kind and self._read[kind] < min(LIKE_PAGES, self._expected[kind]):
            self._early[kind] += (each for each in found if not self._judge.is_plain(each[1]))
            found = [each for each in found if self._judge.is_plain(each[1])]
        else:
            found = [*self._early.pop(kind, ()), *found]
        return [each[0] for each in found if self._passes(each, kind)]

    def settle(self) -> list[Lead]:
        """Judge what is still held back, when nothing else is left to fetch."""
        early, self._early = self._early, defaultdict(list)
        waiting = [(each, kind) for kind, found in early.items() for each in found]
        waiting += self._doubtful.values()
        return [each[0] for each, kind in waiting if self._passes(each, kind)]

    def _passes(self, candidate: Candidate, kind: object) -> bool:
        lead, shown = candidate
        like_pages = self._read[kind] if kind else 1
        objection = not self._is_trusted(lead.url) and self._judge.objection(shown, like_pages)
        if not objection or (objection == UNSURE and self._was_read(lead.key)):
            self._doubtful.pop(lead.key, None)
            return True
        self._withheld.add(lead.url, lead.text, objection)
        # Names may yet be found that lead to addresses like this one.
        if objection in (BUTTON, CONTROL, UNSURE) and len(self._doubtful) < _MAX_SECOND_LOOKS:
            self._doubtful.setdefault(lead.key, (candidate, kind))
        return False
