"""Tell a table again in a later crawl."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from ontocrawl.lessons import CollectionKey
from ontocrawl.page.urls import folder_path_of, is_web, page_key, path_of
from ontocrawl.site.model import Table
from ontocrawl.text.names import name_key

EXAMPLES = 6
_MIN_EXAMPLE_SHARE = 0.5


def key_of(table: Table) -> CollectionKey:
    """Return the key by which a table is known again.

    It is made once, before lessons can rename or drop mentions.
    """
    if not table.key:
        mentions = table.mentions
        page = path_of(mentions[0].host.url)
        names = list(dict.fromkeys(mention.name for mention in mentions))
        layout = _digest(table.kind, table.layout)
        table.key = CollectionKey(
            _digest(layout, page, names[0]),
            table.kind,
            table.title[:80],
            page,
            layout,
            _usual_folder(table),
            tuple(names[:: (len(names) - 1) // EXAMPLES + 1]),
        )
    return table.key


def addresses_of(key: CollectionKey) -> tuple[str, ...]:
    """Return a table's ids, from the one that outlasts most changes to the most exact."""
    return key.layout, _digest(key.layout, key.links), _digest(key.layout, key.page), key.id


def _usual_folder(table: Table) -> str:
    host = page_key(table.mentions[0].host.url).partition("/")[0]
    links = [mention.link for mention in table.mentions if is_web(mention.link)]
    own = (link for link in links if page_key(link).partition("/")[0] == host)
    for folder, count in Counter(map(folder_path_of, own)).most_common(1):
        if 2 * count >= len(table.mentions):
            return folder
    return ""


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:7]


def find_again(
    keys: Iterable[CollectionKey], tables: Sequence[Table]
) -> dict[Table, CollectionKey]:
    """Match stored keys to the tables that they stand for now.

    A redesign changes the layout and a year's news change the mentions, but seldom both at once.
    """
    own, keys = {table: key_of(table) for table in tables}, dict.fromkeys(keys)
    same = [(table, key) for table, key in own.items() if key in keys]
    if len(same) == len(keys) == len({key for _, key in same}):  # the site is as it was
        return dict(same)
    by_name, by_layout = defaultdict[str, list[Table]](list), defaultdict[str, list[Table]](list)
    for table in tables:
        by_layout[own[table].layout].append(table)
        for name in {
            name_key(x) for x in (*own[table].examples, *(m.name for m in table.mentions))
        }:
            by_name[name].append(table)
    fits = []
    for key in keys:
        examples = set(map(name_key, key.examples))
        shared = Counter(table for name in sorted(examples) for table in by_name.get(name, ()))
        for table in dict.fromkeys((*by_layout.get(key.layout, ()), *shared)):
            share = shared[table] / (len(examples) or 1)
            is_there = any(
                path_of(host.url) == key.page for host in {m.host for m in table.mentions}
            )
            is_alike = own[table].layout == key.layout
            # The results of one search are the same list as those of the next.
            is_there |= is_alike and bool(table.mentions[0].host.answers_for)
            # Pages come and go, but a list of that build on other pages is another list.
            is_same = is_alike and (share > 0 or is_there or key.kind != "list")
            if is_same or (share >= _MIN_EXAMPLE_SHARE and (is_there or len(examples) > 2)):
                fit = (
                    own[table].id == key.id,
                    is_alike + is_there + 2 * share,
                    table.kind == key.kind,
                )
                fits.append((fit, len(table.mentions), table, key))
    found: dict[Table, CollectionKey] = {}
    for *_, table, key in sorted(fits, key=lambda each: each[:2], reverse=True):
        if key not in found.values():
            found.setdefault(table, key)
    return found
