"""The tables that look like things but got no class, for a user to place."""

import math
from dataclasses import dataclass
from statistics import fmean

from ontocrawl.graph.findings import Findings
from ontocrawl.mapping.decoder import ACCEPT
from ontocrawl.mapping.keys import key_of
from ontocrawl.ontology.model import local_name
from ontocrawl.site.model import Table
from ontocrawl.text.languages import in_any_language
from ontocrawl.text.naming import clean_name, is_name
from ontocrawl.text.text import plain, shortened

MAX_UNPLACED = 8
_MIN_UNPLACED_SIZE = 3
_MIN_CREDIBILITY = 0.07


@dataclass
class Unplaced:
    """A list or a set of pages that looks like things, but got no class."""

    id: str
    title: str
    """Empty if the site has no words for it."""
    url: str
    size: int
    samples: list[str]
    nearest: str


def unplaced_tables(findings: Findings) -> list[Unplaced]:
    def is_worth_showing(table: Table) -> bool:
        mentions, things = table.mentions, findings.things
        if (
            table.cls
            or table.taught
            or len(mentions) < _MIN_UNPLACED_SIZE
            or table.credibility < _MIN_CREDIBILITY
        ):
            return False
        return fmean(bool(things.at(m.link) or things.named(m.name)) for m in mentions[:50]) < 0.5

    found: list[Unplaced] = []
    shown: set[str] = set()
    for table in sorted(filter(is_worth_showing, findings.tables), key=_promise):
        names = list(dict.fromkeys(mention.name for mention in table.mentions))
        if 2 * len(shown.intersection(names)) < len(names):
            shown.update(names)
            best = table.best
            nearest = local_name(best) if best and table.chance > ACCEPT / 2 else ""
            samples = [shortened(name, 50) for name in names[:3]]
            url = table.mentions[0].host.url
            title, key = title_of(table)[:60], key_of(table)
            found.append(Unplaced(key.id, title, url, len(names), samples, nearest))
    return found[:MAX_UNPLACED]


def title_of(table: Table) -> str:
    """The nearest words over a table that could be a class's label."""
    first = table.mentions[0]
    texts = [table.title, *first.cues.get("outer heading", ())]
    texts += [first.host.name] if first.row else first.cues.get("breadcrumb", ())[1:][::-1]
    empty = in_any_language("empty_headings")
    return next((t for t in map(clean_name, texts) if is_name(t) and plain(t) not in empty), "")


def _promise(table: Table) -> float:
    return -table.credibility * math.sqrt(len(table.mentions))
