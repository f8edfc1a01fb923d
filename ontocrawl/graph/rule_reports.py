"""How many rows each rule has filled, and whether it has stopped matching."""

from collections import Counter

from ontocrawl.lessons import NAME
from ontocrawl.mapping.rules import AppliedRule, label_for
from ontocrawl.ontology.model import local_name
from ontocrawl.site.model import Mention, properties_in
from ontocrawl.text.text import counted, shortened


class RuleReport:
    def __init__(self, applied: AppliedRule) -> None:
        self._applied, self.name = applied, applied.checked.rule.id
        self._mentions = applied.table.columns[0].mentions
        properties = [role for role in applied.checked.fields if role != NAME]
        filled = Counter(prop for each in self._mentions for prop in _filled(each))
        self.filled = {prop: filled[prop] for prop in properties}

    @property
    def has_pages(self) -> bool:
        return bool(self._applied.pages)

    def __str__(self) -> str:
        applied, found = self._applied, len(self._mentions)
        fields = "".join(f", {local_name(x)} {n} of {found}" for x, n in self.filled.items())
        rows = f"{counted(applied.rows, 'row')} on " * bool(applied.checked.rows)
        where = rows + counted(len(applied.pages), "page")
        return f"Rule {self.name!r}: {where} gave {found} {local_name(applied.checked.cls)}{fields}"

    @property
    def fault(self) -> str:
        """What of it matches nothing, if anything does not."""
        applied, rule = self._applied, self._applied.checked.rule
        pages = counted(len(applied.pages), "page")
        if not applied.pages:
            return f"no page that was read is at {rule.pages}"
        if applied.lacks_html and not self._mentions:
            return "the workspace has no HTML of its pages; crawl again with --fresh"
        if rule.rows and not applied.rows:
            return f"{rule.rows!r} matches nothing on its {pages}"
        if not self._mentions:
            return f"it finds no {'name' if applied.rows else 'field'} on its {pages}"
        return "; ".join(self._why_empty(prop) for prop, count in self.filled.items() if not count)

    def _why_empty(self, prop: str) -> str:
        facts = (fact for each in self._mentions for fact in each.facts)
        if text := next((x.text for x in facts if x.label == label_for(prop) and x.text), ""):
            return f"what it finds is no {local_name(prop)}, such as {shortened(text, 60)!r}"
        return f"it finds no {local_name(prop)} in any of its {counted(len(self._mentions), 'row')}"


def _filled(mention: Mention) -> set[str]:
    own = properties_in(mention.attributes, mention.parts)
    return own | {each.property for each in mention.references}
