"""The tables that look like things but got no class, for a user to place."""

import math
from collections import Counter
from collections.abc import Container
from dataclasses import dataclass
from statistics import fmean

from ontocrawl.graph.findings import Findings
from ontocrawl.mapping.decoder import ACCEPT
from ontocrawl.mapping.keys import key_of
from ontocrawl.ontology.model import local_name
from ontocrawl.page.urls import folder_path_of, path_of
from ontocrawl.site.model import Table
from ontocrawl.text.languages import in_any_language
from ontocrawl.text.naming import clean_name, is_name
from ontocrawl.text.text import counted, plain, shortened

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


def new_names(table: Table, findings: Findings) -> set[str]:
    """Return the keys of a table's names that nothing in the graph has."""
    things = findings.things
    return {x.key for x in table.mentions if not (things.at(x.link) or things.named(x.name))}


def describe_table(table: Table, only: Container[str] | None = None) -> str:
    """Describe a table to a user: its size, its place, its title if useful, and some names."""
    mentions = list({x.key: x for x in table.mentions if only is None or x.key in only}.values())
    some = "; ".join(shortened(x.name, 30) for x in mentions[:: len(mentions) // 3 + 1])
    if table.kind == "pages":
        folder = folder_path_of(mentions[0].host.url)
        return f"the set of {counted(len(mentions), 'page')} in {folder} ({some})"
    title = f' "{shortened(title, 40)}"' if (title := title_of(table)) else ""
    listed = next((x for x in table.mentions if x.row and x.key == mentions[0].key), mentions[0])
    size = "at least " * table.has_unread_rows + str(len(mentions))
    return f"the list{title} of {size} on {path_of(listed.host.url)} ({some})"


def title_of(table: Table) -> str:
    """Return the nearest words that stand over most of a table, and could be a class's label."""
    first = table.mentions[0]
    sections = Counter(each.cell.section for each in table.mentions if each.column is first.column)
    is_over_most = 2 * sections[first.cell.section] > sections.total()
    texts = [table.title] * (is_over_most and table.kind != "pages")
    above = Counter(
        x for each in table.mentions if each.column is first.column for x in each.cell.headings
    )
    # The heading of one card does not stand over the others.
    texts += (
        x for x in first.cues.get("outer heading", ()) if not 0 < 2 * above[x] <= sections.total()
    )
    if first.row:
        hosts = Counter(each.host.name for each in table.mentions if each.column is first.column)
        is_on_one = 2 * hosts[first.host.name] > hosts.total()
        texts += [first.host.name if is_on_one else first.column.key.label]
    else:
        texts += first.cues.get("breadcrumb", ())[1:][::-1]
    empty = in_any_language("empty_headings")
    telling = (x for x in map(clean_name, texts) if is_name(x) and plain(x)[1:])
    return next((x for x in telling if plain(x) not in empty and not _is_a_control(x)), "")


def _is_a_control(text: str) -> bool:
    """Whether a text introduces a choice, as "Sort by" does."""
    return plain(text).rpartition(" ")[2] in in_any_language("function_words")


def _promise(table: Table) -> float:
    return -table.credibility * math.sqrt(len(table.mentions))
