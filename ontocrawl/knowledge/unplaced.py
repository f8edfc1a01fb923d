"""The collections that look like things but got no class, for a user to place."""

import math
from dataclasses import dataclass
from statistics import fmean

from ontocrawl.knowledge.collections.keys import key_of
from ontocrawl.knowledge.interpret import Findings
from ontocrawl.knowledge.model import Collection
from ontocrawl.knowledge.naming import clean_name, is_name
from ontocrawl.knowledge.weights import ACCEPT
from ontocrawl.matching.languages import in_any_language
from ontocrawl.matching.text import plain, shortened
from ontocrawl.ontology.model import local_name

MAX_UNPLACED = 8
_MIN_UNPLACED_SIZE = 3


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


def unplaced_collections(findings: Findings) -> list[Unplaced]:
    def is_worth_showing(collection: Collection) -> bool:
        members, things = collection.members, findings.things
        if (
            collection.cls
            or collection.taught
            or len(members) < _MIN_UNPLACED_SIZE
            or sum(collection.traits.values()) < 1
        ):
            return False
        return fmean(bool(things.at(m.link) or things.named(m.name)) for m in members[:50]) < 0.5

    found: list[Unplaced] = []
    shown: set[str] = set()
    for collection in sorted(filter(is_worth_showing, findings.collections), key=_promise):
        names = list(dict.fromkeys(member.name for member in collection.members))
        if 2 * len(shown.intersection(names)) < len(names):
            shown.update(names)
            best = collection.best
            nearest = local_name(best) if best and collection.score(best) > 0.6 * ACCEPT else ""
            samples = [shortened(name, 50) for name in names[:3]]
            url = collection.members[0].host.url
            title, key = title_of(collection)[:60], key_of(collection)
            found.append(Unplaced(key.id, title, url, len(names), samples, nearest))
    return found[:MAX_UNPLACED]


def title_of(collection: Collection) -> str:
    """The nearest words over a collection that could be a class's label."""
    first = collection.members[0]
    texts = [collection.title, *first.cues.get("outer heading", ())]
    texts += [first.host.name] if first.record else first.cues.get("breadcrumb", ())[1:][::-1]
    empty = in_any_language("empty_headings")
    return next((t for t in map(clean_name, texts) if is_name(t) and plain(t) not in empty), "")


def _promise(collection: Collection) -> float:
    return -sum(collection.traits.values()) * math.sqrt(len(collection.members))
