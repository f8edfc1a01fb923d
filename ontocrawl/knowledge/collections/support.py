"""Round two: what collections say about each other."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from statistics import fmean

from ontocrawl.knowledge import weights
from ontocrawl.knowledge.collections.evidence import add_class_fit
from ontocrawl.knowledge.collections.traits import sample_of
from ontocrawl.knowledge.model import Collection, Member
from ontocrawl.knowledge.site import SitePage
from ontocrawl.matching.names import name_key
from ontocrawl.matching.vocabulary import Vocabulary

Support = dict[str, float]
Listings = dict[SitePage, set[str]]
_MAX_WITNESSES = 20
_MIN_LISTING_SHARE, _MIN_LISTING_SIZE = 0.4, 3


def rank(collection: Collection) -> float:
    return -collection.score(best) if (best := collection.best) else 0.0


def exchange_support(collections: list[Collection], vocabulary: Vocabulary) -> None:
    """Add the points for having the members, or the template, of collections with a class."""
    convictions = {c: _conviction(c, vocabulary) for c in collections}
    by_identity: dict[object, dict[Collection, None]] = defaultdict(dict)
    templates: dict[object, Support] = defaultdict(lambda: defaultdict(float))
    sizes: Counter[object] = Counter()
    for collection in sorted(collections, key=rank):
        sizes[collection.template] += len(collection.members)
        for cls, strength in convictions[collection].items():
            templates[collection.template][cls] += strength * len(collection.members)
        for member in collection.members if convictions[collection] else ():
            for identity in _identities(member):
                if len(by_identity[identity]) < _MAX_WITNESSES:
                    by_identity[identity][collection] = None
    for collection in collections:
        members, own = sample_of(collection), convictions[collection]
        shared: Support = defaultdict(float)
        for member in members:
            others = {o: None for i in _identities(member) for o in by_identity.get(i, ())}
            said = [convictions[other] for other in others if not _is_echo(collection, other)]
            for cls in {cls for each in said for cls in each}:
                shared[cls] += max(each.get(cls, 0.0) for each in said) / len(members)
        for cls, share in sorted(shared.items()):
            _points(collection, cls, vocabulary)["same members elsewhere"] = (
                weights.SAME_MEMBERS * share
            )
        count = len(collection.members)
        rest = collection.template and sizes[collection.template] - count
        for cls, total in templates[collection.template].items() if rest else ():
            points = _points(collection, cls, vocabulary)
            # Sites use one template for many things, so it only adds to other signs.
            credit = min(1.0, max(0.0, sum(points.values())) / weights.TEMPLATE_NEEDS)
            share = (total - own.get(cls, 0.0) * count) / (sizes[collection.template] - count)
            points["same template elsewhere"] = weights.SAME_TEMPLATE * share * credit


def discount_claimed(collections: list[Collection], vocabulary: Vocabulary) -> None:
    """Names that a better collection has placed under an unrelated class count against one."""
    claims: dict[object, set[str]] = {}
    for collection in sorted(collections, key=rank):
        members = sample_of(collection) if collection.evidence else []
        held = [next((claims[i] for i in _identities(m) if i in claims), None) for m in members]
        for cls, points in collection.evidence.items() if any(held) else ():
            family = vocabulary.family(cls)
            if share := fmean(bool(claim and claim.isdisjoint(family)) for claim in held):
                points["members are something else"] = weights.CLAIMED * share
        if (best := collection.best) and collection.score(best) >= weights.ACCEPT:
            for identity in (i for member in collection.members for i in _identities(member)):
                claims.setdefault(identity, set(vocabulary.family(best)))


def find_listings(collections: list[Collection], vocabulary: Vocabulary) -> Listings:
    """Pages that are mostly a list, each with the classes of what it lists."""
    listings: Listings = defaultdict(set)
    for collection in collections:
        if (
            collection.cls
            and collection.kind == "list"
            and collection.prominence >= _MIN_LISTING_SHARE
        ):
            for host, count in Counter(member.host for member in collection.members).items():
                if count >= _MIN_LISTING_SIZE:
                    listings[host].update(vocabulary.family(collection.cls))
    return listings


def is_listing(member: Member, cls: str, listings: Listings) -> bool:
    return member.page is not None and cls in listings.get(member.page, ())


def discount_listings(collection: Collection, listings: Listings, vocabulary: Vocabulary) -> None:
    """A page that lists courses is no course, however much its address says so."""
    members = sample_of(collection)
    for cls, points in collection.evidence.items():
        top = vocabulary.family(cls)[-1]
        if share := fmean(is_listing(member, top, listings) for member in members):
            points["members list the class"] = weights.LISTS_THE_CLASS * share


def _points(collection: Collection, cls: str, vocabulary: Vocabulary) -> dict[str, float]:
    if cls not in collection.evidence:
        add_class_fit(collection, cls, vocabulary)
    return collection.evidence[cls]


def _identities(member: Member) -> Iterator[object]:
    yield name_key(member.name)
    if member.page:
        yield member.page


def _conviction(collection: Collection, vocabulary: Vocabulary) -> Support:
    """What a collection can tell others: its best class, and a little more so its superclasses."""
    if not (best := collection.best):
        return {}
    strength = min(1.0, max(0.0, collection.score(best) - 2) / weights.ACCEPT)
    family = vocabulary.family(best) if strength else []
    return {cls: strength * weights.PER_LEVEL**level for level, cls in enumerate(reversed(family))}


def _is_echo(collection: Collection, other: Collection) -> bool:
    """Whether another collection is the same list, or the same kind of list, seen again."""
    return other is collection or bool(
        collection.template and other.template == collection.template
    )
