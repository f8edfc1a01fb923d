"""How many rows each rule has filled, and whether it has stopped matching."""

import zlib
from collections.abc import Mapping

from ontocrawl.graph.findings import Findings
from ontocrawl.mapping.rules import AppliedRule, label_for
from ontocrawl.ontology.model import local_name
from ontocrawl.site.model import Mention
from ontocrawl.text.text import counted, shortened

_MIN_KEPT_SHARE = 0.5


class RuleReport:
    def __init__(self, applied: AppliedRule, findings: Findings) -> None:
        self._applied, self.name = applied, applied.checked.rule.id
        self._owners = {x: y for y in findings.things.all for x in y.mentions if x in applied.picks}
        self._stated = {(each.source, each.quote) for each in findings.labelled}
        self._rows = max(applied.rows, len(applied.picks))
        self._filled = {
            prop: sum(self._gives(each, prop) for each in self._owners)
            for prop in applied.checked.properties
        }

    @property
    def waits(self) -> bool:
        return self._applied.waits

    @property
    def has_pages(self) -> bool:
        return bool(self._applied.pages)

    def failures(self, prop: str) -> list[Mention]:
        """Return the rows that a field does not fill."""
        return [x for x in self._applied.picks if not (x in self._owners and self._gives(x, prop))]

    def text_of(self, mention: Mention, prop: str) -> str:
        """Return what a field finds in a row."""
        return "; ".join(x.text for x in self._applied.picks[mention] if x.label == label_for(prop))

    @property
    def shares(self) -> dict[str, float]:
        """The share of the rows that each field fills, under a key that changes with the rule."""
        return {self._key(prop): count / (self._rows or 1) for prop, count in self._filled.items()}

    def __str__(self) -> str:
        applied, found = self._applied, len(set(self._owners.values()))
        if applied.waits:
            return (
                f"Rule {self.name!r}: its pages have no {local_name(applied.checked.cls)} to add to"
            )
        fields = "".join(
            f", {local_name(prop)} {count} of {self._rows}"
            + " (all the same)" * self._is_alike(prop)
            for prop, count in self._filled.items()
        )
        rows = f"{counted(applied.rows, 'row')} on " * bool(applied.checked.rows)
        where = rows + counted(len(applied.pages), "page")
        return f"Rule {self.name!r}: {where} gave {found} {local_name(applied.checked.cls)}{fields}"

    def fault(self, earlier: Mapping[str, float] = {}) -> str:
        """Say which part of the rule matches nothing, or far less than its `earlier` shares."""
        applied, rule = self._applied, self._applied.checked.rule
        pages = counted(len(applied.pages), "page")
        if applied.waits:
            return ""
        if not applied.pages:
            return f"no page that was read is at {rule.pages}"
        if applied.lacks_html and not applied.picks:
            return "the workspace has no HTML of its pages; crawl again with --fresh"
        if rule.rows and not applied.rows:
            what = f"no row with one {local_name(applied.checked.cls)}" if rule.adds else "nothing"
            return f"{rule.rows!r} matches {what} on its {pages}"
        if not applied.picks:
            return f"it finds no {'name' if applied.owns_its_pages else 'field'} on its {pages}"
        faults = (self._fault_of(prop, earlier.get(self._key(prop), 0)) for prop in self._filled)
        return "; ".join(filter(None, faults))

    def _fault_of(self, prop: str, earlier: float) -> str:
        count, name, rows = self._filled[prop], local_name(prop), counted(self._rows, "row")
        if count:
            is_broken = count < _MIN_KEPT_SHARE * earlier * self._rows
            return (
                f"it finds {name} in {count} of {rows}, after {earlier:.0%} last time" * is_broken
            )
        if text := next(filter(None, self._texts(prop)), ""):
            return f"what it finds is no {name}, such as {shortened(text, 60)!r}"
        return f"it finds no {name} in any of its {rows}"

    def _gives(self, mention: Mention, prop: str) -> bool:
        """Whether the rule's own field gave a property, which other columns may fill too."""
        mark, owner = f"{label_for(prop)}:", self._owners[mention]
        values = (*mention.attributes, *(x for part in mention.parts for x in part.attributes))
        quotes = [x.fact.quote for x in mention.references if (owner, x.fact.quote) in self._stated]
        return any(quote.startswith(mark) for quote in (*quotes, *(x.quote for x in values)))

    def _texts(self, prop: str) -> list[str]:
        picks = self._applied.picks.values()
        return [fact.text for facts in picks for fact in facts if fact.label == label_for(prop)]

    def _is_alike(self, prop: str) -> bool:
        """Whether a field finds the same in every row, as when its selector starts at the page."""
        picks = self._applied.picks.values()
        found = {tuple(x.text for x in facts if x.label == label_for(prop)) for facts in picks}
        return len(picks) > 2 and len(found) == 1

    def _key(self, prop: str) -> str:
        return f"{zlib.crc32(repr(self._applied.checked.rule).encode()):08x} {local_name(prop)}"


def rule_reports(findings: Findings) -> list[RuleReport]:
    return [RuleReport(each, findings) for each in findings.rules]
