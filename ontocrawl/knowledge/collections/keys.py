"""Tell a collection again in a later crawl."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence

from ontocrawl.knowledge.model import Collection
from ontocrawl.lessons.model import CollectionKey
from ontocrawl.matching.names import name_key
from ontocrawl.page.urls import folder_path_of, is_web, page_key, path_of

EXAMPLES = 6
_MIN_EXAMPLE_SHARE = 0.5


def key_of(collection: Collection) -> CollectionKey:
    """Lessons may rename and drop members, so the key is made once, before they do."""
    if not collection.key:
        members = collection.members
        page = path_of(members[0].host.url)
        names = list(dict.fromkeys(member.name for member in members))
        layout = _digest(collection.kind, collection.layout)
        collection.key = CollectionKey(
            _digest(layout, page, names[0]),
            collection.kind,
            collection.title[:80],
            page,
            layout,
            _usual_folder(collection),
            tuple(names[:: (len(names) - 1) // EXAMPLES + 1]),
        )
    return collection.key


def _usual_folder(collection: Collection) -> str:
    host = page_key(collection.members[0].host.url).partition("/")[0]
    links = [member.link for member in collection.members if is_web(member.link)]
    own = (link for link in links if page_key(link).partition("/")[0] == host)
    for folder, count in Counter(map(folder_path_of, own)).most_common(1):
        if 2 * count >= len(collection.members):
            return folder
    return ""


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:7]


def find_again(
    keys: Iterable[CollectionKey], collections: Sequence[Collection]
) -> dict[Collection, CollectionKey]:
    """The collection that each key stands for now.

    A redesign changes the layout and a year's news change the members, but seldom both at once.
    """
    own = {collection: key_of(collection) for collection in collections}
    names = {
        c: {name_key(name) for name in (*own[c].examples, *(m.name for m in c.members))}
        for c in collections
    }
    fits = []
    for key in keys:
        examples = set(map(name_key, key.examples))
        for collection in (each for each in collections if each.kind == key.kind):
            share = len(examples & names[collection]) / (len(examples) or 1)
            is_there = any(path_of(m.host.url) == key.page for m in collection.members)
            is_alike = own[collection].layout == key.layout
            # Pages come and go, but a list of that build on other pages is another list.
            is_same = is_alike and (share > 0 or is_there or key.kind != "list")
            if is_same or (share >= _MIN_EXAMPLE_SHARE and (is_there or len(examples) > 2)):
                fit = own[collection].id == key.id, is_alike + is_there + 2 * share
                fits.append((fit, len(collection.members), collection, key))
    found: dict[Collection, CollectionKey] = {}
    for *_, collection, key in sorted(fits, key=lambda each: each[:2], reverse=True):
        if key not in found.values():
            found.setdefault(collection, key)
    return found
