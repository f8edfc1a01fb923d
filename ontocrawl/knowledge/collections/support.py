"""Round two: what collections say about each other."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from ontocrawl.knowledge import weights
from ontocrawl.knowledge.collections.evidence import add_class_fit
from ontocrawl.knowledge.collections.traits import sample_of, spoiled
from ontocrawl.knowledge.model import Collection, Member
from ontocrawl.matching.names import name_key
from ontocrawl.matching.vocabulary import Vocabulary
from ontocrawl.page.urls import folders_over, is_web, segments

Support = dict[str, float]
Overlaps = dict[tuple[Collection, ...], float]
"""For each set of other collections, the share of members that are in just those."""
_SAME_MEMBERS = "same members elsewhere"
_UNSHARED = (_SAME_MEMBERS, "known names")
"""A known name speaks only for the collections that hold it."""
_NO_PAGE = re.compile(r"[?#]|\.(?!s?html?$|php$|aspx?$|jsp$)[a-z]{3,4}$")
_MAX_WITNESSES = 20
_MIN_FOLDER_SIZE = 5


def rank(collection: Collection) -> float:
    return -collection.score(best) if (best := collection.best) else 0.0


def exchange_support(collections: list[Collection], vocabulary: Vocabulary) -> None:
    """Add the points for having the members, or the template, of collections with a class."""
    credible = [c for c in sorted(collections, key=rank) if sum(c.traits.values()) > 0]
    witnesses: dict[object, dict[Collection, None]] = defaultdict(dict)
    for collection in credible:
        for identity in (i for member in collection.members for i in _identities(member)):
            if len(witnesses[identity]) < _MAX_WITNESSES:
                witnesses[identity][collection] = None
    overlaps = {collection: _overlaps(collection, witnesses) for collection in collections}
    _share_members(overlaps, vocabulary)
    _share_templates(collections, vocabulary)
    _share_folders(collections, vocabulary)
    _share_members(overlaps, vocabulary)


def _overlaps(collection: Collection, witnesses: dict[object, dict[Collection, None]]) -> Overlaps:
    members = sample_of(collection)
    found: Overlaps = defaultdict(float)
    for member in members:
        others = {
            o: None
            for i in _identities(member)
            for o in witnesses.get(i, ())
            if o is not collection
        }
        found[tuple(others)] += 1 / len(members)
    return found


def _share_members(overlaps: dict[Collection, Overlaps], vocabulary: Vocabulary) -> None:
    """Only evidence that a collection lacks counts, or copies of a menu would prove each other."""
    told = {collection: _telling(collection, vocabulary) for collection in overlaps}
    for collection, groups in overlaps.items():
        shared: Support = defaultdict(float)
        for others, share in groups.items():
            gains: Support = {}
            for cls, points in (pair for other in others for pair in told[other].items()):
                own = collection.evidence.get(cls, {})
                news = sum(max(0.0, value - own.get(kind, 0.0)) for kind, value in points.items())
                gains[cls] = max(gains.get(cls, 0.0), min(1.0, news / weights.FULL_SUPPORT))
            for cls, gain in gains.items():
                shared[cls] += gain * share
        for cls, share in sorted(shared.items()):
            if share > 0.02:
                _points(collection, cls, vocabulary)[_SAME_MEMBERS] = weights.SAME_MEMBERS * share


def _telling(collection: Collection, vocabulary: Vocabulary) -> dict[str, Support]:
    """A collection's evidence for its best class and for that class's superclasses."""
    if not (best := collection.best):
        return {}
    points = {k: v for k, v in collection.evidence[best].items() if k not in _UNSHARED and v > 0}
    trust = min(1.0, max(0.0, collection.score(best)) / weights.ACCEPT) ** 2
    return {cls: {k: v * trust for k, v in points.items()} for cls in vocabulary.family(best)}


def _share_templates(collections: list[Collection], vocabulary: Vocabulary) -> None:
    groups: dict[object, list[Collection]] = defaultdict(list)
    for collection in (each for each in collections if each.template):
        groups[collection.template].append(collection)
    for group in (group for group in groups.values() if group[1:]):
        convictions = {collection: _conviction(collection, vocabulary) for collection in group}
        size = sum(len(collection.members) for collection in group)
        totals: Support = defaultdict(float)
        for collection, conviction in convictions.items():
            for cls, strength in conviction.items():
                totals[cls] += strength * len(collection.members)
        for collection in group:
            count = len(collection.members)
            for cls, total in totals.items():
                points = _points(collection, cls, vocabulary)
                # Sites use one template for many things, so it only adds to other signs.
                credit = min(1.0, max(0.0, collection.own_points(cls)) / weights.TEMPLATE_NEEDS)
                share = (total - convictions[collection].get(cls, 0.0) * count) / (size - count)
                points["same template elsewhere"] = weights.SAME_TEMPLATE * share * credit


def _share_folders(collections: list[Collection], vocabulary: Vocabulary) -> None:
    """A page that was not fetched is probably what the fetched ones in its folder are.

    The folder's name or a fetched neighbour in the list must agree: "/node/" holds anything.
    """
    sizes: Counter[str] = Counter()
    fetched: dict[object, Support] = {}
    totals: dict[str, Support] = defaultdict(lambda: defaultdict(float))
    for collection in (each for each in collections if each.kind == "pages"):
        conviction = _conviction(collection, vocabulary)
        fetched |= dict.fromkeys((member.page for member in collection.members), conviction)
        for folder in (f for member in collection.members for f in folders_over(member.link)):
            sizes[folder] += 1
            for cls, strength in conviction.items():
                totals[folder][cls] += strength
    for collection in (each for each in collections if each.kind == "list"):
        members = sample_of(collection)
        shared: Support = defaultdict(float)
        met = {cls for member in members for cls in fetched.get(member.page, ())}
        for member in filter(_leads_to_unseen_page, members):
            folder = next(
                (f for f in folders_over(member.link) if sizes[f] >= _MIN_FOLDER_SIZE), ""
            )
            words = vocabulary.classes(member.host.language)
            named = {c for part in segments(member.link)[:-1] for c in words.match(part)}
            for cls, total in totals.get(folder, {}).items():
                if cls in met or any(cls in vocabulary.family(each) for each in named):
                    shared[cls] += total / sizes[folder] / len(members)
        for cls, share in sorted(shared.items()):
            _points(collection, cls, vocabulary)["links lead among such pages"] = (
                weights.SAME_FOLDER * share
            )


def _leads_to_unseen_page(member: Member) -> bool:
    """Filters, places in a page and downloads lie in any folder."""
    is_page = is_web(member.link) and not _NO_PAGE.search(member.link)
    return is_page and not member.page and not member.is_furniture


def discount_claimed(collections: list[Collection], vocabulary: Vocabulary) -> None:
    """Names that a better attested collection has under an unrelated class count against one."""
    claims: dict[object, tuple[set[str], float]] = {}
    for collection in sorted(collections, key=rank):
        members = sample_of(collection) if collection.evidence else []
        # One with a page of its own may be a namesake.
        found = (claims.get(member.page or name_key(member.name)) for member in members)
        held = [claim for claim in found if claim]
        for cls, points in collection.evidence.items() if held else ():
            family, own = vocabulary.family(cls), collection.own_points(cls)
            if count := sum(other.isdisjoint(family) and weight > own for other, weight in held):
                points["members are something else"] = weights.CLAIMED * spoiled(
                    count / len(members)
                )
        if (best := collection.best) and collection.score(best) >= weights.ACCEPT:
            claim = set(vocabulary.family(best)), collection.own_points(best)
            for identity in (i for member in collection.members for i in _identities(member)):
                claims.setdefault(identity, claim)


def _points(collection: Collection, cls: str, vocabulary: Vocabulary) -> dict[str, float]:
    if cls not in collection.evidence:
        add_class_fit(collection, cls, vocabulary)
    return collection.evidence[cls]


def _identities(member: Member) -> Iterator[object]:
    yield name_key(member.name)
    if member.page:
        yield member.page


def _conviction(collection: Collection, vocabulary: Vocabulary) -> Support:
    if not (best := collection.best):
        return {}
    evidence = sum(collection.evidence[best].values())
    strength = min(1.0, evidence / weights.FULL_SUPPORT, collection.score(best) / weights.ACCEPT)
    return dict.fromkeys(vocabulary.family(best), strength**2) if strength > 0.3 else {}
