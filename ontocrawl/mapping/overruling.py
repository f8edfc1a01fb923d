"""Lay the rules over the tables that lessons, the advisor and the models have placed."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping, Sequence

from ontocrawl.items import Evidence
from ontocrawl.lessons import IGNORED
from ontocrawl.mapping.rules import RULE, AppliedRule, label_for, place_of
from ontocrawl.site.fact_model import Fact
from ontocrawl.site.model import Mention, Table
from ontocrawl.site.pages import SitePage
from ontocrawl.text.text import plain
from ontocrawl.text.vocabulary import Vocabulary


def overrule(tables: Sequence[Table], rules: Sequence[AppliedRule], vocabulary: Vocabulary) -> None:
    others = [each for each in tables if each.cls and each.kind != RULE] if rules else []
    read = {place_of(x): (table, x) for table in others[::-1] for x in table.mentions}
    for rule in rules:
        _lay_over(rule, read, vocabulary)
    ruled = {mention for rule in rules for mention in rule.picks}
    places = set(map(place_of, ruled))
    for table in others:
        table.mentions = [x for x in table.mentions if x in ruled or place_of(x) not in places]
        kin = [each for each in rules if vocabulary.are_kin(each.checked.cls, str(table.cls))]
        _confine(table, kin, ruled)
        table.cls = table.cls if table.mentions else None
    for rule in rules:
        rule.table.cls = rule.table.cls if rule.table.mentions else None


def add_to_things(
    placed: Sequence[tuple[Table, Mention]], rules: Sequence[AppliedRule], vocabulary: Vocabulary
) -> None:
    """Give the values of the rules that only add to the things whose rows or pages they are in."""
    for rule in (each for each in rules if each.checked.rule.adds):
        shown: dict[SitePage, list[Mention]] = defaultdict(list)
        for table, mention in placed:
            if mention.has_its_cell and vocabulary.are_kin(str(table.cls), rule.checked.cls):
                shown[mention.host].append(mention)
        rule.waits = rule.pages.isdisjoint(shown) and bool(rule.pages or not shown)
        for page, additions in rule.additions.items():
            listed = sorted((x for x in shown[page] if x.row), key=_start)
            for row, facts in additions:
                if row:
                    first, end = (bisect_left(listed, at, key=_start) for at in row)
                own = listed[first:end] if row else [x for x in shown[page] if not x.row]
                if len(set(map(_start, own))) == 1:
                    rule.rows += 1
                    # Where it finds nothing, the thing keeps what is found without it.
                    rule.picks[own[0]] = facts
                    if facts:
                        _add_picks(own[0], facts, rule, own[0].roles or {})


def _start(mention: Mention) -> int:
    return mention.cell.start


def _lay_over(
    rule: AppliedRule, read: dict[object, tuple[Table, Mention]], vocabulary: Vocabulary
) -> None:
    """Apply a rule's picks to the mentions that were read already.

    A row that is read rightly stays in its table, with all that was decided about that.
    """
    own, cls, kept = rule.picks, rule.checked.cls, []
    rule.picks = {}
    for mention, facts in own.items():
        table, twin = read.get(place_of(mention)) or (rule.table, mention)
        is_within = not rule.owns_its_pages and vocabulary.ontology.is_a(str(table.cls), cls)
        is_right = (table.cls == cls or is_within) and twin.has_its_cell == mention.has_its_cell
        if twin is not mention and is_right and (twin.link or not mention.link):
            mention = twin
        else:
            kept.append(mention)
        _add_picks(mention, facts, rule, twin.roles or {})
        mention.placed_by, mention.confidence = Evidence("rule", rule.checked.rule.id), 1.0
        rule.picks[mention] = facts
    rule.table.mentions = kept


def _add_picks(
    mention: Mention, facts: list[Fact], rule: AppliedRule, taught: Mapping[str, str]
) -> None:
    """Add a rule's facts to a mention. A column that was taught the same property gives way."""
    fields, automatic = rule.checked.properties, mention.read_facts
    roles = {column: IGNORED if role in fields else role for column, role in taught.items()}
    mention.roles = roles | {plain(label_for(prop)): prop for prop in fields}
    mention.read_facts = lambda it: [*automatic(it), *facts]
    mention.rules = {**(mention.rules or {}), **dict.fromkeys(fields, rule.checked.rule.id)}
    mention.forget_facts()


def _confine(table: Table, kin: Sequence[AppliedRule], ruled: set[Mention]) -> None:
    """Limit a table to the things that rules have found, where they say which there are.

    The table can then only add to those things.
    """
    owned = {page for each in kin if each.owns_its_pages for page in each.pages}
    is_closed = any(each.checked.rule.only for each in kin)
    if owned or is_closed:
        known = {
            x for each in kin for mention in each.picks for x in (mention.key, mention.page) if x
        }
        for mention in table.mentions:
            mention.only_adds = mention not in ruled and (is_closed or mention.host in owned)
        table.mentions = [
            x for x in table.mentions if not x.only_adds or x.key in known or x.page in known
        ]
